"""Finds what PLAY accepts but a musician would not write: a stray length, or a part out of time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from n88py.hardware.sound import mml
from n88py.hardware.sound.music import Music
from n88py.hardware.sound.timeline import BOARD
from n88py.messages import Message, joined
from n88py.runtime.errors import BasicError
from n88py.syntax import confusions

_LEAST_LENGTHS = 12
"""A tune must write this many lengths before one of them can be called unusual."""
_BARS_FOR_ONE = 3
"""For each bar whose parts differ in length, this many must agree, or else the tune is free."""


class Anomaly(NamedTuple):
    keyword: str
    text: bytes
    position: int
    message: Message


class Rhythm:
    def __init__(self, music: Music) -> None:
        """The music must be that of a spare machine, which nobody hears."""
        self._channels = music.channels
        self._lengths: dict[tuple[str, bytes, int], str] = {}
        """Each length that is written out has its digits here, under its string and position."""
        self._even_bars = 0
        self._uneven: list[tuple[Sequence[bytes], Anomaly]] = []
        self._latest: list[tuple[Sequence[bytes], Anomaly]] = []
        """A short part counts only when another bar follows, as the last may lack its rests."""

    def record(
        self, keyword: str, dialect: mml.Dialect, parts: Sequence[bytes], lookup: mml.Lookup
    ) -> None:
        """Plays the parts of one statement in silence, to see how long each lasts."""
        seconds = []
        for channel, text in zip(self._channels[: len(BOARD)], parts, strict=False):
            reader = mml.Reader(dialect, lookup)
            try:
                reader.run(text)
            except BasicError:
                return
            self._lengths |= {(keyword, text, at): digits for at, digits in reader.lengths.items()}
            start = channel.end
            channel.perform(reader.commands[: len(text)], dialect, start)  # RP may make thousands.
            seconds.append(round(channel.end - start, 3))
        if len(seconds) < 2 or not all(seconds):
            return
        self._uneven += self._latest
        self._latest = []
        (usual, _), *others = Counter(seconds).most_common()
        self._even_bars += not others
        if len(others) == 1:
            odd = seconds.index(others[0][0])
            message = Message(
                "this part lasts {} seconds and another {}, but elsewhere they end together",
                f"{seconds[odd]:g}", f"{usual:g}",
            )  # fmt: skip
            is_long = seconds[odd] > usual and len(seconds) > 2
            bars = self._uneven if is_long else self._latest
            bars.append((parts, Anomaly(keyword, parts[odd], 0, message)))

    def anomalies(self) -> Iterator[Anomaly]:
        counts, noted = Counter(self._lengths.values()), set()
        for (keyword, text, at), digits in self._lengths.items():
            if counts[digits] > 1:
                continue
            if digits.startswith("0"):
                message = Message("{} is read as a length", digits)
                yield Anomaly(keyword, text, at, joined(message, confusions.as_letter("0")))
            elif len(self._lengths) >= _LEAST_LENGTHS and int(digits).bit_count() > 1:
                message = Message(
                    "no other note has a length of {}; the usual ones are 1, 2, 4, 8 and 16", digits
                )
                yield Anomaly(keyword, text, at, message)
            else:
                continue
            noted.add(text)
        if self._even_bars >= _BARS_FOR_ONE * len(self._uneven):
            yield from (anomaly for parts, anomaly in self._uneven if noted.isdisjoint(parts))
