"""Reads the Music Macro Language into a flat list of checked commands."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from n88py.hardware.sound.voices import PARAMETERS, flip
from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error, illegal

MOST_COMMANDS = 10_000
"""One string may hold this many commands, with its substrings and repeats written out."""
DEEPEST_NESTING = 8

Lookup = Callable[[bytes], int | float | bytes | None]
"""A lookup returns the value of a variable, or None for a number that is not known."""
Bounds = tuple[int, int]


class Command(NamedTuple):
    name: str
    """The name is as it was written, except that every note is NOTE or K and every rest is R."""
    value: int = 0
    """For a NOTE, this counts semitones above C."""
    second: int = 0
    """This is the second argument of Y and Z."""
    length: float = 0
    """The length is a fraction of a whole note, or 0 for the default."""
    stretch: float = 1
    """Dots and tuplets multiply the length by this."""
    tied: bool = False


class Dialect(NamedTuple):
    arguments: Mapping[str, tuple[Bounds, ...]]
    """This gives the bounds of the arguments of each command but notes, rests and brackets."""
    shortest: int
    volume: int
    gate: int
    background: bool


_BYTE = (0, 255)
_LAST_MIDI_VOICE = 127
"""The board's voices end at 81, but music that was written for a clone may name any of MIDI's."""
_BOARD_COMMANDS: dict[str, tuple[Bounds, ...]] = {
    "O": ((1, 8),), "L": ((1, 64),), "T": ((32, 255),), "Q": ((1, 8),),
    "V": ((0, 15),), "@V": ((0, 127),), "@": ((0, _LAST_MIDI_VOICE),),
    "S": ((0, 15),), "M": ((1, 65535),), "K": ((0, 96),), "N": ((0, 96),),
    "Y": (_BYTE, _BYTE), "Z": ((0, PARAMETERS - 1), (-32768, 32767)),
    "<": (), ">": (), "!": (), "*": (), "MF": (), "MB": (),
}  # fmt: skip
_SINGER_COMMANDS: dict[str, tuple[Bounds, ...]] = {
    "O": ((3, 6),), "L": ((1, 32),), "T": ((48, 255),), "X": ((0, 1),), "RP": ((1, 255),),
}  # fmt: skip
PLAY = Dialect(_BOARD_COMMANDS, shortest=64, volume=7, gate=7, background=False)
CMD_PLAY = Dialect(_BOARD_COMMANDS, shortest=64, volume=8, gate=8, background=True)
CMD_SING = Dialect(_SINGER_COMMANDS, shortest=32, volume=15, gate=7, background=False)

TIMED = ("NOTE", "K", "R", "@W")
_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_ACCIDENTALS = {"": 0, "+": 1, "#": 1, "-": -1}
_NAME = re.compile(r"[A-G][-+#]?|@[VW]|M[FB]|RP(?=[\d(=])|.", re.DOTALL | re.ASCII)
_NUMBER = re.compile(
    r"(?P<decimal>\d+);?|&H(?P<hex>[\dA-F]+);?|=(?P<name>[^;]+);"
    r"|\((?P<bracketed>[^()]+(?:\([^()]*\))?)\)",
    re.ASCII,
)
_SUBSTRING = re.compile(r"=?([^;]+);")
_DOTS = re.compile(r"\.*")


def parse(text: bytes, dialect: Dialect, lookup: Lookup) -> list[Command]:
    reader = Reader(dialect, lookup)
    reader.run(text)
    return reader.commands


class Reader:
    def __init__(self, dialect: Dialect, lookup: Lookup) -> None:
        self.commands: list[Command] = []
        self._dialect, self._lookup = dialect, lookup
        self._text, self._position = "", 0
        self._allowance = MOST_COMMANDS
        self._typed = b""
        self._command_at = 0
        self._lengths: list[tuple[int, int]] = []

    def run(self, text: bytes) -> None:
        self._typed = text
        self._read_string(text, 0)

    @property
    def command_at(self) -> int:
        """The latest command starts at this position in the text."""
        return self._positions()[self._command_at]

    @property
    def lengths(self) -> dict[int, str]:
        """Returns the digits of each note's length that is written out, by their position."""
        positions, text = self._positions(), b"".join(self._typed.split()).decode("latin-1")
        found = {positions[start]: text[start:end] for start, end in self._lengths}
        return {position: digits for position, digits in found.items() if digits.isdecimal()}

    def _positions(self) -> list[int]:
        """Says where each character is in the text as it was typed, with its blanks."""
        text = self._typed
        return [at for at in range(len(text) + 1) if not text[at : at + 1].isspace()]

    def _read_string(self, text: bytes, depth: int) -> None:
        outer = self._text, self._position
        self._text, self._position = b"".join(text.upper().split()).decode("latin-1"), 0
        self._read_until("", depth)
        self._text, self._position = outer

    def _read_until(self, closer: str, depth: int) -> None:
        if depth > DEEPEST_NESTING:
            raise illegal("music nests at most {} deep", DEEPEST_NESTING)
        while (name := self._take(_NAME)) != closer:
            self._command_at = self._position - len(name)
            if not name:
                raise illegal("the music lacks a {}", closer)
            self._spend(1)
            self._read_command(name, depth)

    def _read_command(self, name: str, depth: int) -> None:
        if name[0] in _SEMITONES:
            self._add_timed(Command("NOTE", _semitone(name)))
        elif name in ("R", "P", "@W"):
            self._add_timed(Command("R" if name == "P" else name))
        elif name in self._dialect.arguments:
            self._read_setting(name, depth)
        elif name in ("&", "^"):
            self._read_tie()
        elif name == "{":
            self._read_tuplet(depth)
        elif name == "X":
            self._read_substring(depth)
        elif name == "_":
            note = self._take(_NAME)
            if note[:1] not in _SEMITONES:
                raise illegal("_ needs a note")
            self.commands.append(Command("_", _semitone(note)))
        elif name != ";":
            raise illegal("{!a} is not a music command", name)

    def _read_setting(self, name: str, depth: int) -> None:
        values: list[int] = []
        for bounds in self._dialect.arguments[name]:
            value = self._number(name, bounds) if not values or self._skip(",") else None
            if value is None:
                raise illegal("{} needs a number", name)
            values.append(value)
        if name == "RP":
            self._read_repeat(values[0], depth)
        elif name in ("K", "N"):
            self.commands.append(Command("K", values[0], stretch=self._dots()))
        elif name == "Z":
            self.commands.append(Command("Z", values[0], flip(*values)))
        else:
            first, second, *_ = (*values, 0, 0)
            self.commands.append(Command(name, first, second))

    def _add_timed(self, command: Command) -> None:
        start, length = self._position, self._length()
        self._lengths.append((start, self._position))
        self.commands.append(command._replace(length=length, stretch=self._dots()))

    def _read_tie(self) -> None:
        for index in reversed(range(len(self.commands))):
            if (last := self.commands[index]).name in TIMED:
                self.commands[index] = last._replace(tied=True)
                if self._text[self._position : self._position + 1].isdigit():
                    self._add_timed(last)  # C4^8 is C4^C8.
                return
            self._spend(1)

    def _read_tuplet(self, depth: int) -> None:
        first = len(self.commands)
        self._read_until("}", depth + 1)
        length, stretch, inside = self._length(), self._dots(), self.commands[first:]
        count = sum(command.name in TIMED for command in inside)
        if not count:
            raise illegal("{ } needs a note")
        self.commands[first:] = [c._replace(length=length, stretch=stretch / count) for c in inside]

    def _read_repeat(self, times: int, depth: int) -> None:
        if not self._skip("["):
            raise illegal("RP needs [ ]")
        first = len(self.commands)
        self._read_until("]", depth + 1)
        self._spend((len(self.commands) - first) * (times - 1))
        self.commands[first:] *= times

    def _read_substring(self, depth: int) -> None:
        name = self._take(_SUBSTRING).strip("=;")
        if not name:
            raise illegal("X needs the form X=A$;")
        text = self._lookup(name.encode("latin-1"))
        if not isinstance(text, bytes):
            raise BasicError(Error.TYPE_MISMATCH, "X needs a string variable")
        self._read_string(text, depth + 1)

    def _length(self) -> float:
        divisor = self._number(Message("a length"), (1, self._dialect.shortest))
        return 1 / divisor if divisor else 0

    def _dots(self) -> float:
        return 2 - 0.5 ** len(self._take(_DOTS))

    def _number(self, what: str, bounds: Bounds) -> int | None:
        low, high = bounds
        sign = -1 if low < 0 and self._skip("-") else 1
        match = _NUMBER.match(self._text, self._position)
        if not match:
            return None
        self._position = match.end()
        if name := match["name"] or match["bracketed"]:
            variable = self._lookup(name.encode("latin-1"))
            if variable is None:
                return low
            if isinstance(variable, bytes):
                raise BasicError(Error.TYPE_MISMATCH, "{} needs a number", what)
            value = int((variable + 0.5) // 1)
        else:
            value = int(match["decimal"]) if match["decimal"] else int(match["hex"], 16)
        if not low <= sign * value <= high:
            raise illegal("in music, {} takes {} to {}", what, low, high)
        return sign * value

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._position)
        found = match[0] if match else ""
        self._position += len(found)
        return found

    def _skip(self, mark: str) -> bool:
        found = self._text.startswith(mark, self._position)
        self._position += found
        return found

    def _spend(self, commands: int) -> None:
        self._allowance -= commands
        if self._allowance < 0:
            raise illegal("a string of music holds at most {} commands", MOST_COMMANDS)


def _semitone(note: str) -> int:
    return _SEMITONES[note[0]] + _ACCIDENTALS[note[1:]]
