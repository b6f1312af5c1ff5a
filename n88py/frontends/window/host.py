"""The window as the computer's host: it takes the user's events, and decides when to draw."""

import sys
import time
from pathlib import Path

import pygame

from n88py.frontends.blocking import BlockingHost
from n88py.frontends.window import clipboard
from n88py.frontends.window.audio import Audio
from n88py.frontends.window.display import Display
from n88py.frontends.window.keys import Keys, Shortcut
from n88py.frontends.window.scene import Scene
from n88py.hardware import picture
from n88py.interpreter.prompt import Prompt
from n88py.machine import Machine
from n88py.runtime.errors import Quit

_FRAME = 1 / 100
"""Well under the machine's, whose frames are not all ready at even intervals."""
_STILL_AFTER, _STILL_FRAME = 1.0, 0.04
"""With no event and no change for a while, looking for a change can be done less often."""
_NAP = 0.012
"""pygame's own wait for an event wakes every millisecond, which costs more than this."""
_WHOLE_WAIT = 0.02
"""A wait for the sync is slept in one piece. After a nap, the short rest would be overslept."""
_MID_FRAME = 0.06
"""A program that waited so recently is drawing a frame, which is best shown when it next waits."""
_BUSY_SHARE, _WAITING_SHARE = 0.06, 0.75
"""How much of the time drawing may take, while the program computes and while it waits."""
_PACE_MEMORY = 0.5
_WHEEL_ROWS = 3
_BUTTONS = {pygame.BUTTON_LEFT: 1, pygame.BUTTON_RIGHT: 2}


class WindowHost(BlockingHost):
    realtime = True
    takes = "rows"

    def __init__(self) -> None:
        self._display = Display()
        self._scene = Scene()
        self._audio = Audio()
        self._attached = self._paused = False
        self._usual_speed = "auto"
        self._drawn_at = self._drawing_cost = self._slept_at = self._stirred_at = 0.0
        self._scene.announce("F12 shows the keys")

    def attach(self, machine: Machine, prompt: Prompt) -> None:
        """Shows the window, with this machine in it."""
        self._machine, self._prompt = machine, prompt
        self._keys = Keys(self.pc, self._shortcut)
        self._attached = True
        self._display.open()
        self._draw(1)

    def refresh(self) -> None:
        if not self._attached:
            return
        self._take_events()
        while self._paused:
            self.sleep(_NAP)
            self._take_events()
            self.pc.clock.cancel_wait()
        if time.monotonic() - self._slept_at > _MID_FRAME:
            self._draw(_BUSY_SHARE)

    def sleep(self, seconds: float) -> None:
        until = time.monotonic() + (seconds if seconds <= _WHOLE_WAIT else _NAP)
        if self._attached:
            self._draw(_WAITING_SHARE)
        time.sleep(max(0.0, until - time.monotonic()))
        self._slept_at = time.monotonic()

    def notify(self, message: str) -> None:
        message = "".join(c if c.isprintable() else " " for c in message)
        self._scene.announce(message)
        print(message, file=sys.stderr)

    def rows_scrolled(self, rows: list[bytes]) -> None:
        self._scene.scroll_back.add(rows)

    def _draw(self, share: float) -> None:
        start = time.monotonic()
        interval = _STILL_FRAME if start - self._stirred_at > _STILL_AFTER else _FRAME
        if start - self._drawn_at < max(interval, self._drawing_cost / share):
            return
        self._display.set_title(self._title())
        if frame := self._scene.next_frame(self.pc):
            if not self.pc.editor.reading:  # There, only the cursor changes by itself.
                self._stirred_at = start
            self._display.show(*frame)
            self._display.place_input_method(self._scene.cursor_box(self.pc))
        # The longest pause stays short, even if the process was suspended meanwhile.
        self._drawn_at, self._drawing_cost = start, min(time.monotonic() - start, 0.03)

    def _title(self) -> str:
        pc = self.pc
        if self._paused:
            pace = "paused: press any key"
        elif pc.pace.speed != "auto":
            pace = "full speed" if pc.pace.speed == "max" else "period speed"
        elif pc.editor.reading or not self._machine.running:
            pace = "auto"
        else:
            waited = time.monotonic() - max(pc.clock.waited_at, self._slept_at) < _PACE_MEMORY
            pace = "auto: paced" if waited else "auto: flat out"
        return " - ".join(filter(None, (self._machine.name, "n88py", pace)))

    def _take_events(self) -> None:
        for event in pygame.event.get():
            self._stirred_at = time.monotonic()
            self._handle(event)
        self._keys.tick()
        self._audio.feed(self.pc.sound, self.pc.clock.elapsed())

    def _handle(self, event: pygame.Event) -> None:
        scene = self._scene
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                self._paused = False
                self.pc.interrupt(Quit())
            case pygame.KEYDOWN if not scene.composition:
                self._key_down(event)
            case pygame.KEYUP:
                self._keys.up(event.scancode)
            case pygame.TEXTINPUT:
                scene.composition = ""
                self._keys.text(event.text)
            case pygame.TEXTEDITING:
                scene.composition = event.text
            case pygame.WINDOWFOCUSLOST:
                self._keys.release_all()
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                self._mouse(event)
            case pygame.MOUSEWHEEL:
                self._scroll(event.y * _WHEEL_ROWS)
            case pygame.DROPFILE:
                self._paused, scene.scroll_back.distance = False, 0
                self._prompt.request_restart(Path(event.file))
            case pygame.WINDOWEXPOSED | pygame.WINDOWSIZECHANGED:
                self._display.forget()
                scene.forget()

    def _key_down(self, event: pygame.Event) -> None:
        scene = self._scene
        if self._keys.is_modifier(event.scancode):
            self._keys.down(event)
            return
        helping, paused = scene.helping, self._paused
        self._paused = False
        selecting = scene.selection is not None and self.pc.editor.reading
        shortcut = self._keys.down(event, selecting=selecting, swallow=helping or paused)
        scene.helping &= not helping
        scene.selection = None
        if shortcut not in (Shortcut.PAGE_BACK, Shortcut.PAGE_ON, Shortcut.COPY):
            scene.scroll_back.distance = 0

    def _scroll(self, rows_back: int) -> None:
        self._scene.scroll_back.move(rows_back)
        self._scene.selection = None

    def _mouse(self, event: pygame.Event) -> None:
        pc, scene = self.pc, self._scene
        x, y = self._display.to_picture(*event.pos)
        pc.mouse.move(x, y)
        cell = clipboard.cell_at(pc.text, x, y)
        if event.type == pygame.MOUSEMOTION:
            if event.buttons[0] and scene.anchor is not None:
                scene.selection = range(min(scene.anchor, cell), max(scene.anchor, cell) + 1)
        elif event.button in _BUTTONS:
            down = event.type == pygame.MOUSEBUTTONDOWN
            pc.mouse.button(_BUTTONS[event.button], down)
            if down:
                free = pc.editor.reading or not pc.mouse.started or "SHIFT" in pc.keyboard.down
                scene.anchor, scene.selection = cell if free else None, None

    def _shortcut(self, shortcut: Shortcut) -> None:
        pc, scene = self.pc, self._scene
        match shortcut:
            case Shortcut.HELP:
                scene.helping = True
            case Shortcut.FULL_SCREEN:
                self._display.toggle_full_screen()
            case Shortcut.COPY:
                view = scene.scroll_back.view(pc.text)
                scene.announce(clipboard.copy(pc.text, view, scene.selection))
            case Shortcut.PASTE:
                if problem := clipboard.paste(pc):
                    self.notify(problem)
            case Shortcut.PICTURE:
                try:
                    self.notify(f"Saved the screen as {picture.save_copy(pc)}")
                except OSError as error:
                    self.notify(f"Cannot save the screen: {error.strerror}")
            case Shortcut.SPEED if pc.pace.speed == "max":
                pc.pace.set(self._usual_speed)
                scene.announce(f"Speed: {self._usual_speed}")
            case Shortcut.SPEED:
                self._usual_speed = pc.pace.speed
                pc.pace.set("max")
                scene.announce("Full speed")
            case Shortcut.RESET:
                self._prompt.request_restart()
            case Shortcut.PAGE_BACK:
                self._scroll(pc.text.last_row)
            case Shortcut.PAGE_ON:
                self._scroll(-pc.text.last_row)
            case Shortcut.PAUSE:
                self._paused = not pc.editor.reading
            case Shortcut.MUTE:
                pc.text.muted = not (pc.text.muted or pc.editor.reading)
