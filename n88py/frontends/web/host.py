"""The page as the computer's host. It cannot block, so the browser has it run a slice at a time."""

import gc
import json
import os
import time
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from n88py import demos
from n88py.frontends.graphical.host import WAITING_SHARE, GraphicalHost
from n88py.frontends.graphical.menu import Item
from n88py.frontends.graphical.shortcuts import Command, Commands, Keystroke, Shortcut
from n88py.frontends.web.browser import Browser
from n88py.frontends.web.code_canvas import CodeCanvas
from n88py.frontends.web.drives import Drives
from n88py.frontends.web.events import Events
from n88py.frontends.web.keeping import Storage
from n88py.frontends.web.menu_view import MenuView
from n88py.frontends.web.narrator import Narrator
from n88py.frontends.web.notices import Notices
from n88py.frontends.web.spare_time import SpareTime
from n88py.frontends.web.speakers import Speakers
from n88py.hardware import picture
from n88py.hardware.picture import Dots, Palette
from n88py.machine import Machine
from n88py.messages import translate
from n88py.runtime.errors import Pause

_SLICE = 0.012
_IDLE_NAP, _REWINDING_NAP = 0.2, 0.01
_KEEP_EVERY, _KEEPING_SHARE = 60, 0.005
"""A tab may be killed without warning, so a program's place is kept this often if that is cheap."""


class WebHost(GraphicalHost):
    def __init__(
        self, browser: Browser, storage: Storage, contents: str, drive: str, language: str
    ) -> None:
        """`contents` is the folder into which the page's own files have been unpacked."""
        super().__init__()
        self._browser = browser
        self._settings = json.loads(Path(contents, "settings.json").read_text("utf-8"))
        os.environ["LANGUAGE"] = language
        self.scene.panels = self._notices = Notices()
        self.events = Events(self)
        self.code_canvas = CodeCanvas(browser, self)
        self._menu_view = MenuView(browser, self.menu)
        self._narrator, self._speakers = Narrator(browser), Speakers(browser)
        self._spare_time = SpareTime()
        self._slice_end = self._nap = 0.0
        self._has_begun = self._is_covered = self._is_hidden = self._waits_to_be_seen = False
        self._cursor, self._words = (0, 0), list[str]()
        self._opened: Path | None = None
        self._keep_at = time.perf_counter() + _KEEP_EVERY
        self.drives = Drives(self, storage, Path(contents), Path(drive), self._settings["program"])
        self._power_on()
        gc.freeze()
        gc.enable()

    def _power_on(self) -> None:
        settings = self._settings
        speed, drives = settings["speed"] or "auto", self.drives.mounts()
        machine = Machine(settings["machine"], speed, drives, None, self, settings["encoding"])
        self.pc.clock.attention = _SLICE / 2
        self.attach(machine, machine.prompt())

    @property
    def machine(self) -> Machine:
        return self._machine

    # The machine calls these methods.

    def refresh(self) -> None:
        if self.attached and time.perf_counter() > self._slice_end and not self.pc.is_interrupted:
            self.pc.interrupt(Pause())

    def sleep(self, seconds: float) -> None:
        pc = self.pc
        has_work = pc.keyboard.down or pc.sound.active or self.code.has_work
        is_idle = pc.editor.reading and not has_work
        self._nap = _IDLE_NAP if is_idle else seconds  # An event ends the nap at once.
        raise Pause

    def compute_aside(self, job: Iterator[None]) -> None:
        self._spare_time.add(job)

    def take_picture(self) -> bool:
        self.scene.invalidate()
        self.show(*picture.compose(self.pc))
        self.save_picture()
        return True

    # These methods complete the graphical host.

    def show(self, dots: Dots, palette: Palette) -> None:
        self._browser.show(dots.data, b"".join(bytes((*rgb, 255)) for rgb in palette))
        if self.pc.cursor and (cursor := self.scene.cursor_box(self.pc)[:2]) != self._cursor:
            self._cursor = cursor
            self._browser.placeCursor(*cursor)

    def set_title(self, title: str) -> None:
        self._browser.title(title)

    def toggle_full_screen(self) -> None:
        self._browser.fullScreen()

    def copy(self, text: str) -> str:
        self._browser.copy(text)
        return ""

    def paste(self) -> None:
        self._browser.paste()

    def has_keyboard(self) -> bool:
        return not self._browser.isTouchScreen()

    def has_room_for_code(self) -> bool:
        return self._browser.hasRoomForCode()

    def save_picture(self) -> None:
        self._browser.savePicture()

    def apply_preferences(self) -> None:
        self._browser.setClass("screen", "scan-lines", self.preferences.scan_lines)

    def make_commands(self) -> Commands:
        commands = super().make_commands()
        commands[Shortcut.RECORD] = Command(self._toggle_recording, self._browser.isRecording)
        if not self.has_keyboard():
            del commands[Shortcut.HELP]
        return commands

    def own_items(self) -> list[Item]:
        stop = Item(translate("Stop the program"), self.stop, shortcut="Ctrl+C")
        return [*super().own_items(), stop]

    @property
    def is_held(self) -> bool:
        is_unseen = self._is_covered or self._waits_to_be_seen or not self._has_begun
        return is_unseen or super().is_held

    def open(self, path: Path | None, command: bytes = b"RUN", offers: bool = True) -> None:
        """Opening the same program twice running means starting it again."""
        self._reveal()
        is_again, self._opened = path == self._opened, path or self._opened
        super().open(path, command, offers and not is_again)

    def hold_pad(self, names: set[str]) -> None:
        """Any button of a pad serves as Play."""
        if names and not (self._has_begun or self._is_covered or self.menu.is_open):
            self.begin()
        else:
            super().hold_pad(set() if self._is_covered else names)

    # The scripts call these methods.

    def call(self, name: str, *values: object) -> object:
        """Passes an event to a method of the host, or of one of its parts."""
        self.active_at = time.perf_counter()
        result = attrgetter(name)(self)(*values)
        self._menu_view.update()
        return result

    def step(self) -> float:
        """Runs one slice, and returns the milliseconds until the next is due."""
        self._slice_end, self._nap = time.perf_counter() + _SLICE, 0.0
        if not self.drives.is_busy:
            self._run()
            self.drives.tick()
        if self.drives.is_busy:  # Nothing may say "saved" until the browser has stored the file.
            return _IDLE_NAP * 1000
        until = time.perf_counter() + self._nap
        self._present()
        self._spare_time.use(until)
        return max(0.0, until - time.perf_counter()) * 1000

    def begin(self) -> None:
        if not self._has_begun:
            self._reveal()
            self.drives.begin()

    def cover(self, is_covered: bool) -> None:
        """The machine waits while a box is open."""
        self._is_covered = is_covered

    def hide(self, is_hidden: bool) -> None:
        """A game waits while its tab is hidden, but a calculation goes on."""
        self._is_hidden, self._waits_to_be_seen = is_hidden, False
        if is_hidden:  # The tab may be closing, and this is the last that the page hears of it.
            self.keep()

    def keep(self) -> None:
        """Stores all that the next visit, or another tab, needs to go on from here."""
        self.code.keep()
        self.keep_place()
        self.drives.keep()

    def command(self, name: str) -> None:
        self.obey(Shortcut[name])

    def restart(self) -> None:
        """Runs the page's program from its start, with any changes that the visitor has made."""
        debugger, is_from_state = self._machine.debugger, not self._machine.as_loaded.form
        self.code.leave()
        if self._has_own_program and (debugger.unsaved or is_from_state):
            self.scene.paused = False
            debugger.soon(debugger.restart)
            self.notify(translate("This has your changes. Files can bring back the original."))
        else:
            self.drives.run(self.drives.program or demos.find("menu"))

    def stop(self) -> None:
        self.code.leave()
        self.key_down(Keystroke("STOP", "STOP"))
        self.keys.up("STOP")

    def _toggle_recording(self) -> None:
        self._browser.toggleRecording(self.pc.sound.RATE)
        self._notices.is_recording = self._browser.isRecording()

    def _reveal(self) -> None:
        self._has_begun = True
        self._browser.reveal()

    def _run(self) -> None:
        self._waits_to_be_seen |= self._is_hidden and self.pc.clock.is_paced
        self.tick()
        if self.is_held:
            self._machine.states.attend()
            self._nap = _REWINDING_NAP if self.is_rewinding else _IDLE_NAP
        elif self._prompt.step():
            self._speakers.play(self.pc, self.preferences.gain)
            self._keep_place_if_due()
        else:  # A page cannot be left, so SYSTEM starts it afresh.
            self._prompt.close()
            self._power_on()

    def _keep_place_if_due(self) -> None:
        if (start := time.perf_counter()) > self._keep_at:
            self.keep_place()
            cost = time.perf_counter() - start
            self._keep_at = start + max(_KEEP_EVERY, cost / _KEEPING_SHARE)

    def _present(self) -> None:
        if self._nap:
            self.slept_at = time.perf_counter()
            self.draw(WAITING_SHARE)
        else:
            self.draw_if_busy()
        self._menu_view.update()
        self.code_canvas.present()
        self._narrator.look(self.pc)
        words, has_stopped = self._notices.current(), self._has_stopped
        if has_stopped:
            words.append(translate("The program has stopped. Press Restart to play it again."))
        if needs_keyboard := self._needs_keyboard:
            words.append(translate("Press Type to answer."))
        if words != self._words:
            self._words = words
            self._browser.setText("notice", "\n".join(words))
            self._browser.setClass("restart", "primary", has_stopped)
            self._browser.setClass("type", "primary", needs_keyboard)

    @property
    def _needs_keyboard(self) -> bool:
        """Says whether the program waits for a line that the visitor has no keys for yet."""
        editor = self.pc.editor
        return bool(editor.reading and not editor.whole_screen and not self._browser.canType())

    @property
    def _has_stopped(self) -> bool:
        """Says whether the page's own program is in memory, and has ended at Ok."""
        editor = self.pc.editor
        return bool(editor.reading and editor.whole_screen and self._has_own_program)

    @property
    def _has_own_program(self) -> bool:
        program = self.drives.program
        return bool(program and self._machine.name == program.name)
