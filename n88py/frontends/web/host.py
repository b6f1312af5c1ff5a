"""The page as the computer's host. It cannot block, so the browser has it run a slice at a time."""

import gc
import json
import os
import time
from operator import attrgetter
from pathlib import Path

from n88py import demos
from n88py.charset import printable
from n88py.frontends import typist
from n88py.frontends.graphical.host import WAITING_SHARE, GraphicalHost
from n88py.frontends.graphical.keys import pad_keys
from n88py.frontends.graphical.shortcuts import Keystroke, Shortcut
from n88py.frontends.web.browser import Browser
from n88py.frontends.web.drives import Drives
from n88py.frontends.web.keeping import Storage
from n88py.frontends.web.keystrokes import keystroke
from n88py.hardware import picture
from n88py.hardware.picture import Dots, Palette
from n88py.machine import Machine
from n88py.runtime.errors import Pause

_SLICE = 0.012
_IDLE_NAP = 0.2
_SOUND_CHUNK, _LONGEST_LAG = 0.04, 0.2
_BUTTONS = {0: 1, 2: 2}


class WebHost(GraphicalHost):
    def __init__(
        self, browser: Browser, storage: Storage, contents: str, drive: str, language: str
    ) -> None:
        """`contents` is the folder into which the page's own files have been unpacked."""
        super().__init__()
        self._browser = browser
        self._settings = json.loads(Path(contents, "settings.json").read_text("utf-8"))
        os.environ["LANGUAGE"] = language
        self.drives = Drives(self, storage, Path(contents), Path(drive), self._settings["program"])
        self._slice_end = self._nap = self._heard_to = 0.0
        self._is_covered = False
        self._start(runs=True)
        gc.freeze()
        gc.enable()

    def _start(self, runs: bool) -> None:
        settings = self._settings
        speed, drives = settings["speed"] or "auto", self.drives.mounts()
        machine = Machine(settings["machine"], speed, drives, None, self, settings["encoding"])
        self.pc.clock.attention = _SLICE / 2
        self.attach(machine, machine.prompt())
        if runs:
            self.drives.begin()

    @property
    def machine(self) -> Machine:
        return self._machine

    # The machine calls these methods.

    def refresh(self) -> None:
        if self.attached and time.perf_counter() > self._slice_end and not self.pc.is_interrupted:
            self.pc.interrupt(Pause())

    def sleep(self, seconds: float) -> None:
        pc = self.pc
        is_idle = pc.editor.reading and not (pc.keyboard.down or pc.sound.active)
        self._nap = _IDLE_NAP if is_idle else seconds  # An event ends the nap at once.
        raise Pause

    def show(self, dots: Dots, palette: Palette) -> None:
        colours = b"".join(bytes((*rgb, 255)) for rgb in palette)
        self._browser.show(dots.tobytes(), colours, *self.scene.cursor_box(self.pc)[:2])

    def set_title(self, title: str) -> None:
        self._browser.title(title)

    def toggle_full_screen(self) -> None:
        self._browser.fullScreen()

    def copy(self, text: str) -> str:
        self._browser.copy(text)
        return ""

    def paste(self) -> None:
        """Does nothing, because the browser pastes by itself and then calls `pasted`."""

    def save_picture(self) -> None:
        self._browser.savePicture()

    def take_picture(self) -> bool:
        self.scene.invalidate()
        self.show(*picture.compose(self.pc))
        self.save_picture()
        return True

    # `page.js` calls these methods.

    def call(self, name: str, *values: object) -> object:
        """Passes an event to a method of the host, or of one of its parts."""
        self.active_at = time.perf_counter()
        return attrgetter(name)(self)(*values)

    def cover(self, is_covered: bool) -> None:
        """The machine waits while the user cannot see the screen."""
        self._is_covered = is_covered
        self.keys.release_all()

    def step(self) -> float:
        """Runs one slice, and returns the milliseconds until the next is due."""
        started = time.perf_counter()
        self._slice_end, self._nap = started + _SLICE, 0.0
        self.tick()
        if self.scene.paused or self._is_covered:
            self._nap = _IDLE_NAP
            self.pc.clock.cancel_wait()
        elif not self._prompt.step():  # A page cannot be left, so SYSTEM starts it afresh.
            self._prompt.close()
            self._start(runs=False)
        until = time.perf_counter() + self._nap
        if self._nap:
            self.slept_at = time.perf_counter()
            self.draw(WAITING_SHARE)
        else:
            self.draw_if_busy()
        self._play()
        self.drives.tick()
        return max(0.0, until - time.perf_counter()) * 1000

    def key(
        self, code: str, key: str, control: bool, shift: bool, meta: bool, repeat: bool
    ) -> bool:
        """Handles a key. Returns True if the browser must not act on it, as by typing its text."""
        stroke = keystroke(code, key, control, shift, meta)
        if stroke.shortcut is Shortcut.PASTE:
            return False
        if not repeat:
            self.key_down(stroke)
        is_text = len(key) == 1 and not meta and (not control or not key.isalpha())
        return bool(stroke.shortcut or (stroke.key and not (is_text or meta or stroke.is_modifier)))

    def release(self, code: str, key: str) -> None:
        self.keys.up(code or key)

    def blur(self) -> None:
        self.keys.release_all()

    def composing(self, text: str) -> None:
        self.scene.composition = text

    def pasted(self, text: str) -> None:
        typist.paste(self.pc, text)

    def button(self, x: int, y: int, number: int, down: bool) -> None:
        if number in _BUTTONS:
            self.mouse_button(x, y, _BUTTONS[number], down)

    def pad(self, across: float, down: float, fire: bool, start: bool) -> None:
        self.hold_pad(pad_keys(across, down, fire, start))

    def command(self, name: str) -> None:
        """Does what a button of the page names: RUN, a shortcut, or a key to tap."""
        if name == "RUN":
            self.open(self.drives.program or demos.find("menu"))
        elif name in Shortcut.__members__:
            self.obey(Shortcut[name])
        else:
            self.key_down(Keystroke(name, name))
            self.keys.up(name)

    def listing(self) -> str:
        return "\n".join(map(printable, self._machine.listed()))

    def sample_rate(self) -> int:
        return self.pc.sound.RATE

    def _play(self) -> None:
        sound, now = self.pc.sound, self.pc.clock.elapsed()
        if not sound.active:
            self._heard_to = now
        self._heard_to = max(self._heard_to, now - _LONGEST_LAG)
        if now - self._heard_to >= _SOUND_CHUNK:
            samples = int((now - self._heard_to) * sound.RATE)
            self._browser.play(sound.render(self._heard_to, samples), sound.RATE)
            self._heard_to += samples / sound.RATE
