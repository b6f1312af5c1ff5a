"""The user's keyboard and gamepad as the PC-98's keys: how long each is down, and its repeats."""

import math
import string
import time
from collections.abc import Callable

from n88py.frontends import typist
from n88py.frontends.graphical.shortcuts import Keystroke, Shortcut
from n88py.frontends.signals import StopKey
from n88py.hardware.computer import Computer

_KEYPAD = {f"K{digit}" for digit in string.digits}
_ONCE = ("STOP", "HELP", "INS", "CAPS", *(f"F{number}" for number in range(1, 11)))

_DEAD_ZONE = 0.5
_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 0.035
_SEEN_FOR, _LONGEST_TAP = 0.03, 0.3
"""A tapped key stays down until just after the program has scanned it, but not for ever."""


def pad_keys(across: float, down: float, fire: bool, start: bool) -> set[str]:
    """Returns the keys that a gamepad holds. `across` and `down` go from -1 to 1."""
    pressed = {
        "K4": across < -_DEAD_ZONE,
        "K6": across > _DEAD_ZONE,
        "K8": down < -_DEAD_ZONE,
        "K2": down > _DEAD_ZONE,
        "SPACE": fire,
        "RETURN": start,
    }
    return set(filter(pressed.get, pressed))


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
        self._on_pad: set[str] = set()
        self._repeat_at = math.inf
        self._latest_repeats = self._ignores_text = False

    def down(
        self, stroke: Keystroke, selecting: bool = False, swallow: bool = False
    ) -> Shortcut | None:
        """Handles a key that goes down, and returns its shortcut if it is one.

        While `selecting`, Ctrl+C copies. With `swallow`, only STOP and shortcuts do anything.
        """
        key, shortcut = stroke.key, stroke.shortcut
        if stroke.is_modifier:
            if key:
                self._press(stroke.code, key).lasts_until = 0
            return None
        if stroke.control and len(stroke.label) == 1 and stroke.label in string.ascii_uppercase:
            key = stroke.label  # Control keys go by the letter on them, not by position.
        interrupt = stroke.control and key == "C" and not shortcut
        if interrupt and selecting:
            shortcut = Shortcut.COPY
        stopping = interrupt or key == "STOP"
        swallow &= not stopping
        self._latest, self._repeat_at, self._latest_repeats = stroke.code, math.inf, False
        self._ignores_text = bool(swallow or shortcut or stroke.command)
        if shortcut:
            self._act(shortcut)
        elif key and not self._ignores_text:
            self._press(stroke.code, key)
            self._ignores_text = "GRPH" in self._keyboard.down or key in _KEYPAD
            if key not in _ONCE and not interrupt:
                self._repeat_at = time.perf_counter() + _REPEAT_DELAY
            if stopping:
                self._stop_key.count()
            elif key == "COPY":
                self._act(Shortcut.PICTURE)
        return shortcut

    def up(self, code: object) -> None:
        if code == self._latest:
            self._latest, self._repeat_at, self._ignores_text = None, math.inf, False
        if press := self._presses.get(code):
            press.held = False
            self._let_go(time.perf_counter())

    def hold(self, wanted: set[str]) -> None:
        """Holds exactly these keys for a gamepad, and releases the others that it held."""
        for key in self._on_pad - wanted:
            self.up(("pad", key))
        for key in sorted(wanted - self._on_pad):
            self._on_pad.add(key)
            self.down(Keystroke(("pad", key), key))
        self._on_pad = set(wanted)

    def release_all(self) -> None:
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
        if not self._presses:
            return
        now = time.perf_counter()
        for press in self._presses.values():
            if press.scans != self._keyboard.scans:
                press.lasts_until = min(press.lasts_until, now + _SEEN_FOR)
        self._let_go(now)
        if now >= self._repeat_at and self._latest is not None:
            self._repeat_at = now + _REPEAT_INTERVAL
            self._strike(self._presses[self._latest].key, repeat=True)

    def _press(self, code: object, key: str) -> _Press:
        if (earlier := self._presses.get(code)) and earlier.key != key:
            self._keyboard.release(earlier.key)
        press = self._presses[code] = _Press(key, self._keyboard.scans)
        self._strike(key, repeat=False)
        return press

    def _strike(self, key: str, repeat: bool) -> None:
        self._keyboard.press(key, repeat)
        # Games steer with the keypad's digits, whatever the state of Num Lock.
        if key in _KEYPAD and "GRPH" not in self._keyboard.down:
            self._keyboard.strike(key[1].encode(), repeat)
        elif key == "SPACE" and key in self._on_pad:
            self._keyboard.strike(b" ", repeat)

    def _let_go(self, now: float) -> None:
        for code, press in list(self._presses.items()):
            if not press.held and now >= press.lasts_until:
                del self._presses[code]
                if all(other.key != press.key for other in self._presses.values()):
                    self._keyboard.release(press.key)
