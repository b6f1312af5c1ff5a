"""The user's keys as the PC-98's: how long each is down, and its repeats."""

import math
import string
import time
from collections.abc import Callable
from functools import partial

from n88py.frontends import typist
from n88py.frontends.graphical.shortcuts import Keystroke, Shortcut
from n88py.frontends.signals import StopKey
from n88py.hardware.computer import Computer

_KEYPAD = {f"K{digit}" for digit in string.digits}
_ONCE = ("STOP", "HELP", "INS", "CAPS", *(f"F{number}" for number in range(1, 11)))
_MOVES = ("UP", "DOWN", "ROLLUP", "ROLLDOWN", "BS")
"""Only these keys repeat in the menu and the picker."""

_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 0.035
_SEEN_FOR, _LONGEST_TAP = 0.03, 0.3
"""A tapped key stays down until just after the program has scanned it, but not for ever."""


class _Press:
    def __init__(self, key: str, scans: int) -> None:
        self.key = key
        self.scans = scans
        self.held = True
        self.lasts_until = time.perf_counter() + _LONGEST_TAP


class Keys:
    def __init__(self, pc: Computer, act: Callable[[Shortcut], None]) -> None:
        self._pc, self._keyboard = pc, pc.keyboard
        self._act = act
        self._stop_key = StopKey(pc)
        self._presses: dict[object, _Press] = {}
        self._latest: object = None
        """This is the code of the last key to go down, while that key is held."""
        self._repeat: Callable[[], None] = lambda: None
        self._repeat_at = math.inf
        self._latest_repeats = self._ignores_text = False
        self._modifiers: set[object] = set()
        self._rewinding: set[object] = set()
        """The release of any of these keys ends rewinding. A Mac reports only that of Cmd."""

    @property
    def rewind_is_held(self) -> bool:
        return bool(self._rewinding)

    def down(
        self,
        stroke: Keystroke,
        selecting: bool = False,
        instead: Callable[[str], None] | None = None,
    ) -> Shortcut | None:
        """Handles a key that goes down, and returns its shortcut if it is one.

        While `selecting`, Ctrl+C copies. `instead` takes all keys but STOP and the shortcuts.
        """
        # While rewinding, a player gets ready with Ctrl and Shift still down.
        key, shortcut = stroke.control_key, None if self._rewinding else stroke.shortcut
        if stroke.is_modifier:
            self._modifiers.add(stroke.code)
            if key:
                self._press(stroke.code, key).lasts_until = 0
                self._keyboard.press(key)
            return None
        if selecting and stroke.is_stop and key == "C":
            shortcut = shortcut or Shortcut.COPY
        self._latest, self._repeat_at, self._latest_repeats = stroke.code, math.inf, False
        self._ignores_text = True
        if shortcut:
            if shortcut is Shortcut.REWIND:
                self._rewinding = {stroke.code, *self._modifiers}
            self._act(shortcut)
        elif instead and not stroke.is_stop:
            instead(key or "")
            if key in _MOVES:
                self._start_repeating(partial(instead, key))
        elif key and not stroke.command:
            self._press(stroke.code, key)
            self._strike(key, stroke.text, repeat=False)
            self._ignores_text = "GRPH" in self._keyboard.down or key in _KEYPAD
            if key not in _ONCE and not stroke.is_stop:
                self._start_repeating(partial(self._strike, key, stroke.text, repeat=True))
            if stroke.is_stop:
                self._stop_key.count()
            elif key == "COPY":
                self._act(Shortcut.PICTURE)
        else:
            self._ignores_text = stroke.command
        return shortcut

    def divert(self, stroke: Keystroke, action: Callable[[], None], repeats: bool) -> None:
        """Does an action for a key that the machine never sees, and repeats it if it is held."""
        self._latest, self._repeat_at = stroke.code, math.inf
        action()
        if repeats:  # The delay starts only now, or a slow action would be done twice for one tap.
            self._start_repeating(action)

    def up(self, code: object) -> None:
        self._modifiers.discard(code)
        if code in self._rewinding:
            self._rewinding = set()
        if code == self._latest:
            self._latest, self._repeat_at, self._ignores_text = None, math.inf, False
        if press := self._presses.get(code):
            press.held = False
            self._let_go(time.perf_counter())

    def hold_silently(self, code: object, key: str) -> None:
        """Holds a key for programs that scan the keyboard, and types nothing."""
        self._press(code, key)
        self._keyboard.down.add(key)

    def release_all(self) -> None:
        self._rewinding, self._modifiers, self._repeat_at = set(), set(), math.inf
        for code, press in list(self._presses.items()):
            press.lasts_until = 0
            self.up(code)

    def text(self, text: str) -> None:
        """Types the characters of a key, which the system repeats, or of the input method."""
        if not (self._ignores_text and len(text) == 1):
            typist.strike(self._pc, text, repeat=self._latest_repeats)

    def tick(self) -> None:
        """Releases and repeats keys. Call this after all events, so no released key repeats."""
        self._latest_repeats = self._latest is not None
        now = time.perf_counter()
        for press in self._presses.values():
            if press.scans != self._keyboard.scans:
                press.lasts_until = min(press.lasts_until, now + _SEEN_FOR)
        self._let_go(now)
        if now >= self._repeat_at:
            self._repeat_at = now + _REPEAT_INTERVAL
            self._repeat()

    def _start_repeating(self, repeat: Callable[[], None]) -> None:
        self._repeat, self._repeat_at = repeat, time.perf_counter() + _REPEAT_DELAY

    def _press(self, code: object, key: str) -> _Press:
        if (earlier := self._presses.get(code)) and earlier.key != key:
            self._keyboard.release(earlier.key)
        press = self._presses[code] = _Press(key, self._keyboard.scans)
        return press

    def _strike(self, key: str, text: str, repeat: bool) -> None:
        self._keyboard.press(key, repeat)
        # Games steer with the keypad's digits, whatever the state of Num Lock.
        text = key[1] if key in _KEYPAD else text
        if text and "GRPH" not in self._keyboard.down:
            self._keyboard.strike(text.encode(), repeat)

    def _let_go(self, now: float) -> None:
        for code, press in list(self._presses.items()):
            if not press.held and now >= press.lasts_until:
                del self._presses[code]
                if all(other.key != press.key for other in self._presses.values()):
                    self._keyboard.release(press.key)
