"""The changes to the sound that have yet to be played."""

from collections import defaultdict, deque
from operator import attrgetter
from typing import Any, NamedTuple

from n88py.hardware.clock import Clock

CHIP_HZ = 3_993_600
RATE = CHIP_HZ // 96
"""This is the number of samples in a second."""

FM = range(3)
SSG = range(3, 6)
BOARD = range(6)
EXTRA_SSG = range(6, 9)
"""The PC-88's music interface board had a second set of square waves."""
SINGER = 9
SPEAKER = 10
"""These numbers are channels. CMD SING and BEEP have one each."""

_LONGEST_PAST = 2048


class Change(NamedTuple):
    time: float
    action: str
    """This names the method of `Synthesizer` that makes the change."""
    target: int
    """The target is a channel or a register."""
    value: Any


class Timeline:
    """A track for each channel and one for changes made at once, each in order of time."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.end = -1.0
        """No change comes later than this."""
        self._tracks: defaultdict[int | None, deque[Change]] = defaultdict(deque)
        self._unheard: dict[tuple[str, int], Change] = {}
        self._copies: list[Timeline] = []

    def copy(self) -> "Timeline":
        """Returns a copy for one more listener. The copy receives every later change too."""
        copy = Timeline(self.clock)
        copy._tracks.update({channel: track.copy() for channel, track in self._tracks.items()})
        copy.end = self.end
        self._copies.append(copy)
        return copy

    def add(self, channel: int | None, change: Change) -> None:
        for copy in self._copies:
            copy.add(channel, change)
        track = self._tracks[channel]
        track.append(change)
        if change.time > self.end:
            self.end = change.time
        # With no listener the past would pile up. Only the last value of each setting matters.
        while len(track) > _LONGEST_PAST and track[0].time <= self.clock.now():
            past = track.popleft()
            self._unheard[past.action, past.target] = past

    def at_once(self, action: str, target: int, value: object) -> None:
        self.add(None, Change(self.clock.now(), action, target, value))

    def retract(self, channel: int, time: float) -> None:
        """Drops a channel's changes that come after `time`."""
        for copy in self._copies:
            copy.retract(channel, time)
        track = self._tracks[channel]
        while track and track[-1].time > time:
            track.pop()
        self.end = max([time, *(track[-1].time for track in self._tracks.values() if track)])

    def first_time(self) -> float | None:
        return min((track[0].time for track in self._tracks.values() if track), default=None)

    def take(self, before: float) -> list[Change]:
        """Removes the changes up to a time, and returns them in order."""
        changes = list(self._unheard.values())
        self._unheard.clear()
        for track in self._tracks.values():
            while track and track[0].time < before:
                changes.append(track.popleft())
        return sorted(changes, key=attrgetter("time"))
