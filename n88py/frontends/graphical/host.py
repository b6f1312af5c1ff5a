"""The part of a graphical host that handles keys and the mouse, and decides when to draw."""

import time
from abc import ABC, abstractmethod
from pathlib import Path

from n88py.charset import printable
from n88py.frontends.graphical import dial, selection
from n88py.frontends.graphical.keys import Keys
from n88py.frontends.graphical.scene import Scene
from n88py.frontends.graphical.shortcuts import Keystroke, Shortcut
from n88py.hardware.picture import Dots, Palette
from n88py.interpreter.frontend import Frontend
from n88py.interpreter.prompt import Prompt
from n88py.machine import Machine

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

    def __init__(self) -> None:
        self.scene = Scene()
        self.attached = False
        self._title_shown = ""
        self.slept_at = self.active_at = self._drawn_at = self._drawing_cost = 0.0
        self.scene.panels.announce("F12 shows the keys")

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

    def attach(self, machine: Machine, prompt: Prompt, recalls_speed: bool = True) -> None:
        self._machine, self._prompt = machine, prompt
        self.keys = Keys(self.pc, self.obey)
        self._dial = dial.Dial(self.pc.pace, self.scene.panels.announce, recalls_speed)
        self.attached = True
        self.tick()

    def notify(self, message: str) -> None:
        self.scene.panels.notify(printable(message))

    def rows_scrolled(self, rows: bytes) -> None:
        self.scene.scroll_back.add(rows)

    def tick(self) -> None:
        """Repeats keys and notices a new program. Call this after handling all pending events."""
        self.keys.tick()
        self._dial.follow(self._machine.as_loaded)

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
        if self.scene.paused:
            pace = "paused: press any key"
        elif pc.pace.speed == "auto" and self._machine.running and not pc.editor.reading:
            waited = time.perf_counter() - max(pc.clock.waited_at, self.slept_at) < _PACE_MEMORY
            pace += ": paced" if waited else ": flat out"
        return " - ".join(filter(None, (self._machine.name, "n88py", pace)))

    def key_down(self, stroke: Keystroke) -> None:
        scene = self.scene
        if stroke.is_modifier:
            self.keys.down(stroke)
            return
        awaits_any_key = scene.paused or scene.panels.sheet is not None
        if stroke.shortcut is not Shortcut.HELP:
            scene.panels.sheet = None
        selecting = scene.selection is not None and self.pc.editor.reading
        shortcut = self.keys.down(stroke, selecting=selecting, swallow=awaits_any_key)
        if shortcut is None:
            scene.paused = False
        scene.selection = None
        if shortcut not in (Shortcut.BACK, Shortcut.FORWARD, Shortcut.COPY):
            scene.scroll_back.distance = 0

    def hold_pad(self, keys: set[str]) -> None:
        self.scene.paused &= not keys
        self.keys.hold(keys)

    def text_typed(self, text: str) -> None:
        self.scene.composition = ""
        self.keys.text(text)

    def mouse_moved(self, x: int, y: int, dragging: bool) -> None:
        self.pc.mouse.move(x, y)
        scene, cell = self.scene, selection.cell_at(self.pc.text, x, y)
        if dragging and scene.anchor is not None:
            scene.selection = range(min(scene.anchor, cell), max(scene.anchor, cell) + 1)

    def mouse_button(self, x: int, y: int, button: int, down: bool) -> None:
        pc, scene = self.pc, self.scene
        pc.mouse.move(x, y)
        pc.mouse.button(button, down)
        cell = selection.cell_at(pc.text, x, y)
        if down:
            free = pc.editor.reading or not pc.mouse.started or "SHIFT" in pc.keyboard.down
            scene.anchor, scene.selection = cell if free else None, None
        elif button == 1 and cell == scene.anchor and not scene.scroll_back.distance:
            scene.selection = None
            row, column = divmod(cell, pc.text.width)
            pc.editor.point_at(column, row)

    def wheel_turned(self, notches_back: int) -> None:
        self._scroll(notches_back * WHEEL_ROWS)

    def open(self, path: Path | None, command: bytes = b"RUN") -> None:
        self.scene.paused, self.scene.scroll_back.distance = False, 0
        self._prompt.request_restart(path, command)

    def obey(self, shortcut: Shortcut) -> None:
        pc, scene = self.pc, self.scene
        match shortcut:
            case Shortcut.HELP:
                scene.panels.turn_sheet()
            case Shortcut.FULL_SCREEN:
                self.toggle_full_screen()
            case Shortcut.COPY:
                self._copy()
            case Shortcut.PASTE:
                self.paste()
            case Shortcut.PICTURE:
                self.save_picture()
            case Shortcut.FASTER | Shortcut.SLOWER:
                self._dial.step(1 if shortcut is Shortcut.FASTER else -1)
            case Shortcut.FULL_SPEED:
                self._dial.toggle("max")
            case Shortcut.PERIOD_SPEED:
                self._dial.toggle("period")
            case Shortcut.USUAL_SPEED:
                self._dial.choose("auto")
            case Shortcut.RESET:
                self.open(None)
            case Shortcut.BACK:
                self._scroll(pc.text.last_row)
            case Shortcut.FORWARD:
                self._scroll(-pc.text.last_row)
            case Shortcut.PAUSE:
                scene.paused = not (scene.paused or pc.editor.reading)
            case Shortcut.MUTE:
                pc.text.muted = not (pc.text.muted or pc.editor.reading)

    def _copy(self) -> None:
        text, scene = self.pc.text, self.scene
        chosen = scene.selection or range(text.width * text.height)
        problem = self.copy(selection.selected_text(text, scene.scroll_back.view(text), chosen))
        done = "Copied" if scene.selection else "Copied the whole screen"
        scene.panels.announce(problem or done)

    def _scroll(self, rows_back: int) -> None:
        self.scene.scroll_back.move(rows_back)
        self.scene.selection = None
