"""Switches the window between the picker and the machine. The picker is loaded when first used."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from n88py.frontends import shelf
from n88py.frontends.graphical import panels
from n88py.frontends.graphical.host import WHEEL_ROWS
from n88py.frontends.graphical.scene import Scene
from n88py.frontends.graphical.shortcuts import Command, Commands, Shortcut
from n88py.hardware.picture import Dots, Palette
from n88py.messages import translate

if TYPE_CHECKING:
    from n88py.frontends.readme import Readme
    from n88py.frontends.window.picker import Picker
    from n88py.frontends.window.previews import Previews

_Opener = Callable[[Path | None, bytes], None]
_OVER_PICKER = (
    Shortcut.MENU,
    Shortcut.HELP,
    Shortcut.README,
    Shortcut.FULL_SCREEN,
    Shortcut.SCAN_LINES,
    Shortcut.MUTE,
    Shortcut.RECORD,
)


class PickerController:
    def __init__(
        self, open: _Opener, scene: Scene, model: str | None, encoding: str | None
    ) -> None:
        self.is_shown = False
        self._model, self._encoding = model, encoding
        self._open, self._scene = open, scene
        self._picker: Picker | None = None
        self._previews: Previews | None = None
        self._drawn: object = None

    def show_collection(self, path: Path) -> bool:
        """Shows the picker if the path is a collection, and says whether it is one."""
        self.is_shown = False
        self._scene.invalidate()
        if not shelf.is_collection(path):
            return False
        from n88py.frontends.window.picker import Picker
        from n88py.frontends.window.previews import Previews

        self._path = path
        self._previews = self._previews or Previews(self._model, self._encoding)
        self._picker = Picker(shelf.Shelf(path, self._encoding), self._previews, self._choose)
        self.show()
        return True

    def show(self) -> None:
        if self._picker:
            self._open(None, b"")
            self.is_shown, self._drawn = True, None
        else:
            self._scene.panels.announce(
                translate("Drop a folder, an archive or a disk image here for a list")
            )

    def restrict(self, commands: Commands) -> Commands:
        """Makes the commands for the machine impossible while the picker hides it."""

        def restricted(command: Command) -> Command:
            return command._replace(is_possible=lambda: not self.is_shown and command.is_possible())

        return {
            shortcut: command if shortcut in _OVER_PICKER else restricted(command)
            for shortcut, command in commands.items()
        }

    def close(self) -> None:
        if self._previews:
            self._previews.close()

    def invalidate(self) -> None:
        self._drawn = None

    def work(self) -> None:
        if self.is_shown and self._picker:
            self._picker.work()

    def readme(self) -> "Readme | None":
        return self._picker.readme if self._picker else None

    def press(self, key: str) -> None:
        if self.is_shown and self._picker:
            self._picker.press(key)

    def next_frame(self) -> tuple[Dots, Palette] | None:
        assert self._picker
        words = self._scene.panels.words(over_program=False)
        if self._drawn == (state := (self._picker.state, words)):
            return None
        self._drawn = state
        dots, palette = self._picker.draw()
        panels.draw_in_corner(dots, words)
        return dots, palette

    def takes(
        self, event: pygame.Event, to_picture: Callable[[float, float], tuple[int, int]]
    ) -> bool:
        """Handles text and the mouse if they are for the picker, and says whether they were."""
        if not (self.is_shown and (picker := self._picker)):
            return False
        match event.type:
            case pygame.TEXTINPUT:
                self._scene.composition = ""
                picker.type(event.text)
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                picker.click(*to_picture(*event.pos))
            case pygame.MOUSEWHEEL:
                picker.move(-event.y * WHEEL_ROWS)
            case _:
                return False
        return True

    def _choose(self, item: shelf.Item | None, command: bytes) -> None:
        self.is_shown = False
        self._scene.invalidate()
        self._scene.panels.announce(translate("Ctrl+Shift+L goes back to the list"))
        self._open(item.path if item else self._path, command)
