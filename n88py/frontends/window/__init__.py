"""The window. Nothing else imports pygame, and this does so only when a window opens."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from n88py.messages import Message

if TYPE_CHECKING:
    from n88py.frontends.window.host import WindowHost

_SETTINGS = {
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "SDL_IME_SHOW_UI": "1",
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
    "SDL_VIDEO_X11_WMCLASS": "n88py",
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
}
_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")
_DAMAGED = Message(
    "pygame-ce is missing or mixed with pygame: "
    "pip uninstall -y pygame pygame-ce, and then pip install pygame-ce"
)


class NoDisplay(Exception):
    """There is nowhere to show a window."""


@contextmanager
def open_window(model: str | None = None, encoding: str | None = None) -> Iterator["WindowHost"]:
    """Opens a hidden window, or raises NoDisplay. The arguments are for the picker's programs."""
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)
    if sys.platform == "linux" and not os.getenv("WAYLAND_DISPLAY"):
        # Otherwise SDL tries Wayland, whose library complains aloud, and then the bare console.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11")
    try:
        from pygame import IS_CE  # noqa: F401
    except (ImportError, AttributeError):
        # pygame and pygame-ce share a folder, so installing or removing one damages the other.
        raise NoDisplay(_DAMAGED) from None
    import pygame

    from n88py.frontends.window.host import WindowHost

    try:
        try:
            pygame.display.init()
            # SDL silently falls back on drivers that show nothing.
            if pygame.display.get_driver() in _UNSEEN_DRIVERS and not os.getenv("SDL_VIDEODRIVER"):
                raise NoDisplay(Message("there is no display"))
            host = WindowHost(model, encoding)
        except pygame.error as error:
            raise NoDisplay(str(error)) from error
        with closing(host.picker):
            yield host
    finally:
        pygame.quit()
