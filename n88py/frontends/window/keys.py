"""The user's keyboard as the PC-98's, and the window's own shortcuts."""

import math
import string
import time
from collections.abc import Callable
from enum import Enum, auto

import pygame

from n88py.frontends import typist
from n88py.frontends.signals import StopKey
from n88py.hardware.computer import Computer
from n88py.hardware.keyboard import KEYS

GUIDE = """\
 THE WINDOW  (on a Mac, Cmd serves for Ctrl+Shift)
  Ctrl+V          Paste               Ctrl+Shift+C    Copy the selection
  Ctrl+Shift+S    Save a PNG          Ctrl+Shift+T    Full speed and back
  Ctrl+Shift+F    Full screen (F11)   Ctrl+Shift+H    These keys (F12)
  Ctrl+Shift+R    Reset the screen and the sound; the program stays
  Shift+PgUp/PgDn Scroll back through the text, as the mouse wheel does
  Drag to select text. Drop a file on the window to run it.

 THE PC-98'S KEYS
  Ctrl+C, Pause   STOP                End, Ctrl+A     HELP: go to the error
  Left Alt        GRPH                Home            Clear (Shift: home)
  PgUp, PgDn      Earlier, later program lines
  Ctrl+S          Pause a program     Ctrl+O          Text output off, on
  Arrows          Also keypad 2 4 6 8 in games that scan the keys

 THE EDITOR  (move to any line, change it and press Return)
  Insert, Ctrl+R  Insert mode         Ctrl+X          End of the line
  Ctrl+B, Ctrl+F  Word left, right    Ctrl+D          Delete a word
  Ctrl+E          Erase to the end    Ctrl+U          Erase the line
  Ctrl+J          Join two lines; in insert mode, split one

 Press any key."""


class Shortcut(Enum):
    HELP = auto()
    FULL_SCREEN = auto()
    COPY = auto()
    PASTE = auto()
    PICTURE = auto()
    SPEED = auto()
    RESET = auto()
    PAGE_BACK = auto()
    PAGE_ON = auto()
    PAUSE = auto()
    MUTE = auto()


_ALONE = {pygame.K_F12: Shortcut.HELP, pygame.K_F11: Shortcut.FULL_SCREEN}
_WITH_SHIFT = {
    pygame.K_INSERT: Shortcut.PASTE,
    pygame.K_PAGEUP: Shortcut.PAGE_BACK,
    pygame.K_PAGEDOWN: Shortcut.PAGE_ON,
}
_WITH_CTRL = {pygame.K_v: Shortcut.PASTE, pygame.K_s: Shortcut.PAUSE, pygame.K_o: Shortcut.MUTE}
_WITH_CTRL_SHIFT = {
    pygame.K_h: Shortcut.HELP,
    pygame.K_f: Shortcut.FULL_SCREEN,
    pygame.K_c: Shortcut.COPY,
    pygame.K_v: Shortcut.PASTE,
    pygame.K_s: Shortcut.PICTURE,
    pygame.K_t: Shortcut.SPEED,
    pygame.K_r: Shortcut.RESET,
}

# By position, as on a Japanese keyboard. The right Alt is left alone: many layouts type with it.
_RENAMED = r"""
    ESCAPE ESC  BACKSPACE BS  INSERT INS  DELETE DEL  PAGEDOWN ROLLUP  PAGEUP ROLLDOWN  END HELP
    PAUSE STOP  PRINTSCREEN COPY  CAPSLOCK CAPS  KP_ENTER RETURN
    LSHIFT SHIFT  RSHIFT SHIFT  LCTRL CTRL  RCTRL CTRL  LALT GRPH
    MINUS -  EQUALS ^  LEFTBRACKET @  RIGHTBRACKET [  BACKSLASH ]  NONUSHASH ]  GRAVE \
    SEMICOLON ;  APOSTROPHE :  COMMA ,  PERIOD .  SLASH /  NONUSBACKSLASH _
    INTERNATIONAL1 _  INTERNATIONAL2 KANA  INTERNATIONAL3 \  INTERNATIONAL4 XFER INTERNATIONAL5 NFER
    KP_MULTIPLY K*  KP_PLUS K+  KP_EQUALS K=  KP_PERIOD K.  KP_MINUS K-  KP_DIVIDE K/
"""
_WORDS = _RENAMED.split()
_KEYPAD = {f"KP_{digit}": f"K{digit}" for digit in string.digits}
_BY_SCANCODE: dict[int, str] = {
    getattr(pygame, f"KSCAN_{name}"): key
    for name, key in (
        *zip(KEYS, KEYS, strict=True),
        *zip(_WORDS[::2], _WORDS[1::2], strict=True),
        *_KEYPAD.items(),
    )
    if hasattr(pygame, f"KSCAN_{name}")
}
_MODIFIERS = range(pygame.KSCAN_LCTRL, pygame.KSCAN_RGUI + 1)
_ONCE = ("STOP", "HELP", "INS", "CAPS", *(f"F{number}" for number in range(1, 11)))

_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 0.035
_SEEN_FOR, _LONGEST_TAP = 0.03, 0.3
"""However short a tap, the key stays down a little after a scan has seen it, or waits for one."""


class _Press:
    def __init__(self, key: str, scans: int) -> None:
        self.key = key
        self.scans = scans
        self.held = True
        self.lasts_until = time.monotonic() + _LONGEST_TAP


class Keys:
    def __init__(self, pc: Computer, act: Callable[[Shortcut], None]) -> None:
        self._pc, self._keyboard = pc, pc.keyboard
        self._act = act
        self._stop_key = StopKey(pc)
        self._presses: dict[int, _Press] = {}
        self._latest: int | None = None
        """The scancode of the last key to go down, while it is held."""
        self._repeat_at = math.inf
        self._held_over = self._textless = False
        """That key was down at the last tick already; it is to give no characters."""

    def is_modifier(self, scancode: int) -> bool:
        return scancode in _MODIFIERS

    def down(
        self, event: pygame.Event, selecting: bool = False, swallow: bool = False
    ) -> Shortcut | None:
        """Returns the shortcut that it is, if any.

        While `selecting`, Ctrl+C copies. Of keys to `swallow`, only STOP gets through.
        """
        key = _BY_SCANCODE.get(event.scancode)
        if self.is_modifier(event.scancode):
            if key:
                self._press(event.scancode, key).lasts_until = 0
            return None
        if event.mod & pygame.KMOD_CTRL and pygame.K_a <= event.key <= pygame.K_z:
            key = chr(event.key).upper()  # Control keys go by the letter on them, not by position.
        shortcut = _shortcut(event.key, event.mod)
        interrupt = bool(event.mod & pygame.KMOD_CTRL) and key == "C" and not shortcut
        if interrupt and selecting:
            shortcut = Shortcut.COPY
        stopping = interrupt or key == "STOP"
        swallow &= not stopping
        self._latest, self._repeat_at, self._held_over = event.scancode, math.inf, False
        self._textless = bool(swallow or shortcut or event.mod & pygame.KMOD_GUI)
        if shortcut and not swallow:
            self._act(shortcut)
        elif key and not self._textless:
            self._press(event.scancode, key)
            self._textless = "GRPH" in self._keyboard.down or key in _KEYPAD.values()
            if key not in _ONCE and not interrupt:
                self._repeat_at = time.monotonic() + _REPEAT_DELAY
            if stopping:
                self._stop_key.count()
            elif key == "COPY":
                self._act(Shortcut.PICTURE)
        return shortcut

    def up(self, scancode: int) -> None:
        if scancode == self._latest:
            self._latest, self._repeat_at, self._textless = None, math.inf, False
        if press := self._presses.get(scancode):
            press.held = False
            self._let_go(time.monotonic())

    def release_all(self) -> None:
        for scancode, press in list(self._presses.items()):
            press.lasts_until = 0
            self.up(scancode)

    def text(self, text: str) -> None:
        """The characters of a key, which the system repeats, or from the input method."""
        if self._textless and len(text) == 1:
            return
        typist.strike(self._pc, text, repeat=self._held_over)

    def tick(self) -> None:
        """Call it with no event left, so that a key that has come up cannot repeat."""
        self._held_over = self._latest is not None
        if not self._presses:
            return
        now = time.monotonic()
        for press in self._presses.values():
            if press.scans != self._keyboard.scans:
                press.lasts_until = min(press.lasts_until, now + _SEEN_FOR)
        self._let_go(now)
        if now >= self._repeat_at and self._latest is not None:
            self._repeat_at = now + _REPEAT_INTERVAL
            self._strike(self._presses[self._latest].key, repeat=True)

    def _press(self, scancode: int, key: str) -> _Press:
        if (earlier := self._presses.get(scancode)) and earlier.key != key:
            self._keyboard.release(earlier.key)
        press = self._presses[scancode] = _Press(key, self._keyboard.scans)
        self._strike(key, repeat=False)
        return press

    def _strike(self, key: str, repeat: bool) -> None:
        self._keyboard.press(key, repeat)
        # Games steer with the keypad's digits, whatever the state of Num Lock.
        if key in _KEYPAD.values() and "GRPH" not in self._keyboard.down:
            self._keyboard.strike(key[1].encode(), repeat)

    def _let_go(self, now: float) -> None:
        for scancode, press in list(self._presses.items()):
            if not press.held and now >= press.lasts_until:
                del self._presses[scancode]
                if all(other.key != press.key for other in self._presses.values()):
                    self._keyboard.release(press.key)


def _shortcut(key: int, modifiers: int) -> Shortcut | None:
    control, shift = modifiers & pygame.KMOD_CTRL, modifiers & pygame.KMOD_SHIFT
    if (control and shift) or modifiers & pygame.KMOD_GUI:
        return _WITH_CTRL_SHIFT.get(key)
    return (_WITH_CTRL if control else _WITH_SHIFT if shift else _ALONE).get(key)
