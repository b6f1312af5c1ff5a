"""The window. Nothing else imports pygame, and this does so only when a window opens."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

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
_REMEDY = "pip uninstall -y pygame pygame-ce, and then pip install pygame-ce"


class NoDisplay(Exception):
    """There is nowhere to show a window."""


@contextmanager
def open_window() -> Iterator["WindowHost"]:
    """The window stays hidden until a machine is attached to it. Raises NoDisplay."""
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)
    if sys.platform == "linux" and not os.getenv("WAYLAND_DISPLAY"):
        # Otherwise SDL tries Wayland, whose library complains aloud, and then the bare console.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11")
    _check_pygame()
    import pygame

    from n88py.frontends.window.host import WindowHost

    try:
        try:
            pygame.display.init()
            # SDL falls back on these without a word.
            if pygame.display.get_driver() in _UNSEEN_DRIVERS and not os.getenv("SDL_VIDEODRIVER"):
                raise NoDisplay("there is no display")
            host = WindowHost()
        except pygame.error as error:
            raise NoDisplay(str(error)) from error
        with closing(host.browser):
            yield host
    finally:
        pygame.quit()


def _check_pygame() -> None:
    """pygame and pygame-ce share a folder, so installing or removing one damages the other."""
    try:
        from pygame import IS_CE  # noqa: F401
    except (ImportError, AttributeError):
        raise NoDisplay(f"pygame-ce is missing or mixed with pygame: {_REMEDY}") from None
