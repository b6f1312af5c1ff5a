"""The window as the computer's host: it turns SDL's events into the user's actions."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from n88py.charset import printable
from n88py.frontends.blocking import BlockingHost
from n88py.frontends.graphical.host import WAITING_SHARE, WHEEL_ROWS, GraphicalHost
from n88py.frontends.graphical.shortcuts import Command, Commands, Shortcut
from n88py.frontends.recording.recorder import Recorder
from n88py.frontends.window import gamepads
from n88py.frontends.window.audio import Audio
from n88py.frontends.window.code_area import CodeArea
from n88py.frontends.window.display import Display
from n88py.frontends.window.events import Events
from n88py.frontends.window.keystrokes import keystroke
from n88py.frontends.window.menu_view import MenuView
from n88py.frontends.window.picker_controller import PickerController
from n88py.hardware import picture
from n88py.hardware.picture import Dots, Palette
from n88py.interpreter.prompt import Prompt
from n88py.machine import Machine
from n88py.messages import localised, reason, translate
from n88py.runtime.errors import Quit

if TYPE_CHECKING:
    from n88py.frontends.readme import Readme

_NAP = 0.012
"""The host sleeps in naps, because pygame's own wait for an event wakes every millisecond."""
_WHOLE_WAIT = 0.02
"""A wait this short, as for the vertical sync, is slept whole. A nap's rest would be overslept."""
_BUTTONS = {pygame.BUTTON_LEFT: 1, pygame.BUTTON_RIGHT: 2}


class WindowHost(GraphicalHost, BlockingHost):
    def __init__(self, model: str | None = None, encoding: str | None = None) -> None:
        super().__init__()
        self._display = Display()
        self._code_area = CodeArea(self._display)
        self._is_composing = False
        self._events = Events()
        self._audio = Audio()
        self._gamepads = gamepads.Gamepads()
        self._menu_view = MenuView(self.menu)
        self._menu_drawn: object = None
        self.picker = PickerController(self.open, self.scene, model, encoding)
        self.scene.panels.announce(translate("F12 opens the menu"))

    def attach(self, machine: Machine, prompt: Prompt, recalls_speed: bool = True) -> None:
        """Shows the window, with this machine in it."""
        super().attach(machine, prompt, recalls_speed)
        self._display.open()
        self.draw(1)

    def refresh(self) -> None:
        if not self.attached:
            return
        self._take_events()
        while self.is_held and not self.pc.is_interrupted:
            self.sleep(_NAP)
            self._take_events()
        self.draw_if_busy()

    def sleep(self, seconds: float) -> None:
        until = time.perf_counter() + (seconds if seconds <= _WHOLE_WAIT else _NAP)
        if self.attached:
            self.draw(WAITING_SHARE)
        time.sleep(max(0.0, until - time.perf_counter()))
        self.slept_at = time.perf_counter()

    def notify(self, message: str) -> None:
        super().notify(message)
        print(printable(localised(message)), file=sys.stderr)

    def show(self, dots: Dots, palette: Palette) -> None:
        self._display.show(dots, palette)
        if not self.code.typed_into:
            self._display.place_input_method(self.scene.cursor_box(self.pc))

    def next_frame(self) -> tuple[Dots, Palette] | None:
        if self._menu_drawn != self._menu_view.state:
            self._menu_drawn = self._menu_view.state
            self._invalidate()
        frame = self.picker.next_frame() if self.picker.is_shown else super().next_frame()
        if frame:
            self._menu_view.draw(*frame)
        return frame

    def make_commands(self) -> Commands:
        recorder = self._recorder = Recorder(self.pc, self._machine.changes)
        commands = super().make_commands() | {
            Shortcut.PICKER: Command(self._show_picker),
            Shortcut.RECORD: Command(self._toggle_recording, lambda: recorder.is_on),
        }
        return self.picker.restrict(commands)

    def readme(self) -> "Readme | None":
        return self.picker.readme() if self.picker.is_shown else super().readme()

    def close(self) -> None:
        """Finishes what must not be lost. Call this once the prompt has ended."""
        self.keep_place()
        self._recorder.stop()

    @property
    def open_list(self) -> Callable[[str], None] | None:
        return super().open_list or (self.picker.press if self.picker.is_shown else None)

    def apply_preferences(self) -> None:
        self._audio.gain = self.preferences.gain
        self._display.set_scan_lines(self.preferences.scan_lines)
        self._invalidate()

    def set_title(self, title: str) -> None:
        self._display.set_title(
            translate("{} - recording", title) if self._recorder.is_on else title
        )

    def toggle_full_screen(self) -> None:
        self._display.toggle_full_screen()

    def has_room_for_code(self) -> bool:
        return self._code_area.has_room

    def copy(self, text: str) -> str:
        try:
            pygame.scrap.put_text(text)
        except pygame.error as error:
            return translate("Cannot copy: {}", error)
        return ""

    def paste(self) -> None:
        try:
            self.pasted(pygame.scrap.get_text())
        except (pygame.error, UnicodeError):
            self.notify(translate("The clipboard holds no text that can be read"))

    def save_picture(self) -> None:
        try:
            self.notify(translate("Saved the screen as {}", picture.save_copy(self.pc)))
        except OSError as error:
            self.notify(translate("Cannot save the screen: {}", reason(error)))

    def _toggle_recording(self) -> None:
        self._recorder.toggle()
        self.set_title(self._title())
        started = translate("Recording. {} stops it.", Shortcut.RECORD.keys[0])
        self.scene.panels.announce(
            started if self._recorder.is_on else translate("Stopped recording")
        )

    def _show_picker(self) -> None:
        self.keys.release_all()
        self.picker.show()

    def _invalidate(self) -> None:
        self.picker.invalidate()
        self.scene.invalidate()

    def _take_events(self) -> None:
        for event in self._events.take():
            self.active_at = time.perf_counter()
            if self.menu.is_open:
                is_taken = self._menu_takes(event)
            else:
                is_taken = self.picker.takes(event, self._display.to_picture)
            if not (is_taken or self._code_area.takes(event, self.code.view)):
                self._handle(event)
        self.tick()
        if self._code_area.arrange(self.code.view, may_cover=not self.open_list):
            self._invalidate()
        self._code_area.draw(self.code.view)
        self.picker.work()
        if not self.is_held:
            self._audio.feed(self.pc.sound, self.pc.clock)

    def _menu_takes(self, event: pygame.Event) -> bool:
        """Handles the mouse for the open menu, and says whether the event was the mouse's."""
        match event.type:
            case pygame.MOUSEMOTION:
                self._menu_view.point(*self._display.to_picture(*event.pos))
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self._menu_view.click(*self._display.to_picture(*event.pos))
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_RIGHT:
                self.menu.close()
            case pygame.MOUSEWHEEL:
                self.menu.select(self.menu.selected - event.y * WHEEL_ROWS)
            case _:
                return False
        return True

    def _handle(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                self.code.keep()
                self.pc.interrupt(Quit())
            case pygame.KEYDOWN if not self._is_composing:
                self.key_down(keystroke(event))
            case pygame.KEYUP:
                self.keys.up(event.scancode)
            case pygame.TEXTINPUT:
                self._is_composing = False
                self.text_typed(event.text)
            case pygame.TEXTEDITING:
                self._is_composing = bool(event.text)
                self.composing(event.text)
            case pygame.WINDOWFOCUSLOST:
                self.keys.release_all()
            case pygame.MOUSEMOTION:
                self.mouse_moved(*self._display.to_picture(*event.pos), bool(event.buttons[0]))
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button in _BUTTONS:
                down = event.type == pygame.MOUSEBUTTONDOWN
                x, y = self._display.to_picture(*event.pos)
                self.mouse_button(x, y, _BUTTONS[event.button], down)
            case pygame.MOUSEWHEEL:
                self.wheel_turned(event.y)
            case pygame.DROPFILE:
                if not self.picker.show_collection(Path(event.file)):
                    self.open(Path(event.file))
            case pygame.WINDOWEXPOSED | pygame.WINDOWSIZECHANGED:
                self._display.invalidate()
                self._code_area.invalidate()
                self._invalidate()
            case kind if kind in gamepads.EVENTS:
                self.hold_pad(self._gamepads.held_after(event))
