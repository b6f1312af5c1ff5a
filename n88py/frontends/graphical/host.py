"""The part of a graphical host that handles keys and the mouse, and decides when to draw."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from n88py.charset import printable
from n88py.frontends import typist
from n88py.frontends.graphical import dial, selection, viewing
from n88py.frontends.graphical.code_pane import CodePane
from n88py.frontends.graphical.keys import Keys
from n88py.frontends.graphical.menu import Item, Menu, Page
from n88py.frontends.graphical.pad import Pad
from n88py.frontends.graphical.pages import Pages
from n88py.frontends.graphical.remembered import Preferences
from n88py.frontends.graphical.rewinding import Rewinding
from n88py.frontends.graphical.saving import Saving
from n88py.frontends.graphical.scene import Scene
from n88py.frontends.graphical.shortcuts import Command, Commands, Keystroke, Shortcut
from n88py.hardware.picture import Dots, Palette
from n88py.interpreter.frontend import Frontend
from n88py.interpreter.prompt import Prompt
from n88py.machine import Machine
from n88py.messages import localised, translate

if TYPE_CHECKING:
    from n88py.frontends.readme import Readme

BUSY_SHARE, WAITING_SHARE = 0.06, 0.75
"""Drawing may take these shares of the time while the program computes and while it waits."""
_FRAME = 1 / 100
"""This is much shorter than the machine's frame, because its frames come at uneven intervals."""
_STILL_AFTER, _STILL_FRAME = 1.0, 0.04
"""After this long with no event and no change, the screen is checked less often."""
_MID_FRAME = 0.06
"""A program that waited this recently is drawing a frame, which is shown at its next wait."""
_PACE_MEMORY = 0.5
WHEEL_ROWS = 3


class GraphicalHost(Frontend, ABC):
    realtime = True
    takes = "rows"
    is_scripted = False
    """If this is set before `attach`, nothing is offered and no place is kept."""

    def __init__(self) -> None:
        self.scene = Scene()
        self.menu = Menu()
        self.preferences = Preferences(self.apply_preferences)
        self.attached = False
        self._title_shown = ""
        self.slept_at = self.active_at = self._drawn_at = self._drawing_cost = 0.0

    @abstractmethod
    def show(self, dots: Dots, palette: Palette) -> None: ...

    @abstractmethod
    def set_title(self, title: str) -> None: ...

    @abstractmethod
    def toggle_full_screen(self) -> None: ...

    @abstractmethod
    def copy(self, text: str) -> str:
        """Puts text on the clipboard. Returns what went wrong, if anything."""

    @abstractmethod
    def paste(self) -> None: ...

    @abstractmethod
    def save_picture(self) -> None: ...

    def has_keyboard(self) -> bool:
        return True

    def has_room_for_code(self) -> bool:
        """Says whether the code view would lie beside the screen."""
        return False

    def apply_preferences(self) -> None:
        """Makes the sound and the picture agree with `preferences`. Each change calls this."""

    def own_items(self) -> list[Item]:
        """Returns the items that this host adds near the top of the menu."""
        return []

    def attach(self, machine: Machine, prompt: Prompt, recalls_speed: bool = True) -> None:
        self._machine, self._prompt = machine, prompt
        self.keys = Keys(self.pc, self.obey)
        self._dial = dial.Dial(self.pc.pace, self.scene.panels.announce, recalls_speed)
        self._pad = Pad(self.keys, self._pad_key_down)
        self._saving = Saving(machine, self.menu, self.scene.panels, self.is_scripted)
        self._rewinding = Rewinding(machine, self.keys, self.scene)
        self.code = CodePane(machine, self.pc, self.keys, self.scene, self)
        self.commands = self.make_commands()
        self.pages = Pages(self.commands, self.preferences, self.scene.panels, self.pc.pace)
        self.attached = True
        self.apply_preferences()
        self.tick()

    def make_commands(self) -> Commands:
        """A host adds its own commands to these, and takes out those that do not apply to it."""
        return {
            Shortcut.MENU: Command(partial(self._open_menu, self._main_page)),
            Shortcut.HELP: Command(partial(self._open_menu, lambda: self.pages.keys())),
            Shortcut.README: Command(self._open_readme),
            Shortcut.CODE: Command(self.code.toggle),
            Shortcut.FULL_SCREEN: Command(self.toggle_full_screen),
            Shortcut.PASTE: Command(self.paste),
            Shortcut.PICTURE: Command(self.save_picture),
            Shortcut.RESET: Command(partial(self.open, None)),
            Shortcut.REWIND: Command(self._rewinding.start),
            **self._saving.commands(),
            **self._dial.commands(),
            **viewing.commands(self.pc, self.scene, self.preferences, self.copy),
        }

    @property
    def is_held(self) -> bool:
        """The program must not run while this is true."""
        return self.scene.paused or self.menu.is_open or self.is_rewinding

    @property
    def is_rewinding(self) -> bool:
        return self._rewinding.is_on

    @property
    def open_list(self) -> Callable[[str], None] | None:
        """If the menu or another list is in front, this takes the keys in the machine's place."""
        return self.menu.press if self.menu.is_open else None

    def notify(self, message: str) -> None:
        self.scene.panels.notify(printable(localised(message)))

    def program_failed(self) -> None:
        self.code.show_error()

    def rows_scrolled(self, rows: bytes) -> None:
        self.scene.scroll_back.add(rows)

    def tick(self) -> None:
        """Repeats keys and notices a new program. Call this after handling all pending events."""
        self.keys.tick()
        self.code.tick()
        self._dial.follow(self._machine.as_loaded)
        self._pad.follow(self._machine.as_loaded)
        self._saving.tick()
        self._rewinding.tick()
        self.pc.clock.hold(self.is_held or self.code.holds_program)

    def draw_if_busy(self) -> None:
        if time.perf_counter() - self.slept_at > _MID_FRAME:
            self.draw(BUSY_SHARE)

    def draw(self, share: float) -> None:
        start = time.perf_counter()
        interval = _STILL_FRAME if start - self.active_at > _STILL_AFTER else _FRAME
        if start - self._drawn_at < max(interval, self._drawing_cost / share):
            return
        if (title := self._title()) != self._title_shown:
            self._title_shown = title
            self.set_title(title)
        if frame := self.next_frame():
            if not self.pc.editor.reading:  # A blinking cursor does not count as activity.
                self.active_at = start
            self.show(*frame)
        # The cost is capped, in case the process was suspended while it drew.
        self._drawn_at, self._drawing_cost = start, min(time.perf_counter() - start, 0.03)

    def next_frame(self) -> tuple[Dots, Palette] | None:
        return self.scene.next_frame(self.pc)

    def _title(self) -> str:
        pc = self.pc
        pace = dial.describe(pc.pace.setting)
        if self.is_held:
            pace = translate("paused: press any key") if self.scene.paused else translate("paused")
        elif pc.pace.speed == "auto" and self._machine.running and not pc.editor.reading:
            waited = time.perf_counter() - max(pc.clock.waited_at, self.slept_at) < _PACE_MEMORY
            pace = translate("{}: paced", pace) if waited else translate("{}: flat out", pace)
        return " - ".join(filter(None, (self._machine.name, "n88py", pace)))

    def key_down(self, stroke: Keystroke) -> None:
        scene = self.scene
        if stroke.is_modifier:
            self.keys.down(stroke)
            return
        if not self.open_list and self.code.takes(stroke):
            return
        selecting = scene.selection is not None and self.pc.editor.reading
        was_paused = scene.paused
        instead = self.open_list or ((lambda key: None) if was_paused else None)
        shortcut = self.keys.down(stroke, selecting, instead)
        if shortcut is None and was_paused:
            scene.paused = False
        if shortcut is None and stroke.is_stop:
            self.menu.close()
        if self.menu.is_open:  # The menu can copy the selection, and scroll further back.
            return
        scene.selection = None
        if shortcut not in (Shortcut.BACK, Shortcut.FORWARD, Shortcut.COPY):
            scene.scroll_back.distance = 0

    def hold_pad(self, names: set[str]) -> None:
        """Holds exactly these controls and keys of a pad. See `pad.py` for their names."""
        self._pad.hold(names, self.open_list is not None, self.pc.editor.reading)

    def _pad_key_down(self, stroke: Keystroke) -> None:
        """A pad is for playing, so it never types or edits in the code view."""
        self.code.leave()
        self.key_down(stroke)

    def text_typed(self, text: str) -> None:
        self.scene.composition = ""
        if view := not self.open_list and self.code.typed_into:
            view.type(text)
        elif not self.menu.is_open:
            self.keys.text(text)

    def composing(self, text: str) -> None:
        """Shows text that the input method has not confirmed yet."""
        if view := self.code.typed_into:
            view.compose(text)
        else:
            self.scene.composition = text

    def pasted(self, text: str) -> None:
        if view := self.code.typed_into:
            view.type(text)
        else:
            typist.paste(self.pc, text)

    def mouse_moved(self, x: int, y: int, dragging: bool) -> None:
        self.pc.mouse.move(x, y)
        scene, cell = self.scene, selection.cell_at(self.pc.text, x, y)
        if dragging and scene.anchor is not None:
            scene.selection = range(min(scene.anchor, cell), max(scene.anchor, cell) + 1)

    def mouse_button(self, x: int, y: int, button: int, down: bool) -> None:
        pc, scene = self.pc, self.scene
        if down and button == 1:
            self.code.leave()
        free = pc.editor.reading or not pc.mouse.started or "SHIFT" in pc.keyboard.down
        if down and button == 2 and free:
            self.obey(Shortcut.MENU)
            return
        pc.mouse.move(x, y)
        pc.mouse.button(button, down)
        cell = selection.cell_at(pc.text, x, y)
        if down:
            scene.anchor, scene.selection = cell if free else None, None
        elif button == 1 and cell == scene.anchor and not scene.scroll_back.distance:
            scene.selection = None
            row, column = divmod(cell, pc.text.width)
            pc.editor.point_at(column, row)

    def wheel_turned(self, notches_back: int) -> None:
        self.scene.scroll(notches_back * WHEEL_ROWS)

    def open(self, path: Path | None, command: bytes = b"RUN", offers: bool = True) -> None:
        """With `offers`, the user may go on from where the program was left."""
        self.scene.paused, self.scene.scroll_back.distance = False, 0
        self.code.leave()
        restart = partial(self._prompt.request_restart, path, command)
        self._saving.leave(restart, path, offers and command == b"RUN")
        self.menu.close()

    def keep_place(self) -> None:
        """Keeps a running program's state for next time. Call this only between two steps."""
        self._saving.keep_place()

    def obey(self, shortcut: Shortcut) -> None:
        was_open = self.menu.is_open
        self.menu.close()
        command = self.commands.get(shortcut)
        if command and command.is_possible() and not (was_open and shortcut is Shortcut.MENU):
            command.do()

    def _open_menu(self, page: Callable[[], Page]) -> None:
        """If a notice was cut short, the menu opens on the whole of it."""
        self.keys.release_all()
        self.menu.open(page)
        self.scene.paused = False  # The menu holds the program now, and closing it goes on.
        if (panels := self.scene.panels).has_unread:
            panels.mark_read()
            self.menu.enter(self.pages.notices)

    def _main_page(self) -> Page:
        states = self.pages.submenus(self._saving.pages())
        return self.pages.main(self.own_items() + states, self._pad.page)

    def _open_readme(self) -> None:
        if found := self.readme():
            self._open_menu(partial(Page.of_text, *found))
        else:
            self.scene.panels.announce(translate("No text file lies beside this program"))

    def readme(self) -> "Readme | None":
        from n88py.frontends.readme import beside_loaded

        return beside_loaded(self._machine)
