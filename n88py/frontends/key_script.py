"""A script that presses keys at set machine times: `RUN{RETURN}{2s}{LEFT SPACE 0.5s}`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from n88py.frontends import typist
from n88py.hardware.computer import Computer
from n88py.hardware.keyboard import KEYS
from n88py.messages import Message

_TAP, _GAP, _REPEAT = 0.08, 0.02, 0.1
_START = 0.1
"""The script starts a little late, because programs often begin by emptying the key buffer."""
_PART = re.compile(r"\{\{|\{([^{}]*)\}(?:[ \t]*\n)?|.", re.DOTALL)
_TIME = re.compile(r"(\d{1,6}(?:\.\d*)?|\.\d+)S", re.ASCII)
_ALIASES = {"ENTER": "RETURN", "ESCAPE": "ESC", "BACKSPACE": "BS", "DELETE": "DEL"}
_MODIFIERS = ("CTRL", "GRPH", "SHIFT", "CAPS", "KANA")


class Stroke(NamedTuple):
    keys: tuple[str, ...]
    text: str
    """This text is typed too, since pressing a key gives no character by itself."""
    seconds: float


class KeyScript:
    def __init__(self, source: str) -> None:
        """Raises ValueError, saying what is wrong."""
        parts = _PART.finditer(re.sub(r"\r\n?", "\n", source))
        self._strokes = [_stroke(part) for part in parts if not part[0].startswith("{#")]
        self.seconds = _START + sum(_duration(stroke) for stroke in self._strokes)

    def play(self, pc: Computer) -> None:
        moments = self._moments(pc)

        def step() -> None:
            if (moment := next(moments, None)) is not None:
                pc.clock.at(moment, step)

        step()

    def _moments(self, pc: Computer) -> Iterator[float]:
        """Presses and releases the keys, and yields each machine time that it has to wait for."""
        start = _START
        for stroke in self._strokes:
            for count in range(int((stroke.seconds - _GAP) / _REPEAT) + 1 if stroke.keys else 1):
                yield start + count * _REPEAT
                typist.press(pc, stroke.keys, stroke.text, repeat=count > 0)
            yield start + stroke.seconds
            for key in stroke.keys:
                pc.keyboard.release(key)
            start += _duration(stroke)


def _duration(stroke: Stroke) -> float:
    return stroke.seconds + _GAP if stroke.keys or stroke.text else stroke.seconds


def _stroke(part: re.Match[str]) -> Stroke:
    if part[1] is None:
        if part[0] == "{":
            raise ValueError(Message("a {} is not closed; {} types one", "{", "{{"))
        return Stroke(*typist.keys_for(part[0][0]), _TAP)
    keys, seconds = [], _TAP
    for word in part[1].upper().split():
        if time := _TIME.fullmatch(word):
            seconds = float(time[1])
        elif (key := _ALIASES.get(word, word)) in KEYS:
            keys.append(key)
        else:
            raise ValueError(
                Message("{!r} is neither a key, such as LEFT, nor a time, such as 1.5s", word)
            )
    keys.sort(key=lambda key: key not in _MODIFIERS)
    text = "" if {"CTRL", "GRPH"} & set(keys) else "".join(map(typist.character_of, keys))
    return Stroke(tuple(keys), text.upper() if "SHIFT" in keys else text, seconds)
