"""The changes to the sound that have yet to be played."""

from collections import defaultdict, deque
from collections.abc import Collection, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from n88py.hardware.clock import Clock
from n88py.runtime import saved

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
_INSTANT = 1e-7


class Change(NamedTuple):
    time: float
    action: str
    """This names the method of `Synthesizer` that makes the change."""
    target: int
    """The target is a channel or a register."""
    value: Any


_CHANNEL, _NOTHING = saved.Whole(0, SPEAKER), saved.OneOf(None)
VOICE = saved.Plain(saved.Many(saved.Whole(-32768, 32767), 50, 50))
LEVEL, SHAPE, PERIOD = saved.Whole(0, 127), saved.Whole(0, 15), saved.Whole(1, 65535)
_ACTIONS = {
    "reset": saved.Row(_CHANNEL, _NOTHING),
    "write": saved.Row(saved.BYTE, saved.BYTE),
    "write_extra": saved.Row(saved.Whole(0, 15), saved.BYTE),
    "key": saved.Row(_CHANNEL, saved.FLAG),
    "pitch": saved.Row(_CHANNEL, saved.Real(1, 1e7)),
    "level": saved.Row(_CHANNEL, LEVEL),
    "voice": saved.Row(_CHANNEL, VOICE),
    "envelope": saved.Row(_CHANNEL, saved.Maybe(saved.Row(SHAPE, PERIOD))),
    "lfo": saved.Row(_CHANNEL, saved.FLAG),
    "silence": saved.Row(_CHANNEL, _NOTHING),
}
"""Each action takes a target and a value of these kinds."""


class _SavedChange(saved.Kind):
    is_plain = False

    def give(self, value: Change) -> tuple[Any, ...]:
        return tuple(value)

    def take(self, data: Any, old: Any, receiver: saved.Receiver) -> Change:
        saved.require(type(data) in (tuple, list))
        time, action = _TIME_AND_ACTION.take(data[:2], None, receiver)
        return Change(time, action, *_ACTIONS[action].take(data[2:], None, receiver))


_TIME_AND_ACTION = saved.Row(saved.MOMENT, saved.OneOf(*_ACTIONS))
_CHANGES = saved.Many(_SavedChange())
_Settings = dict[tuple[str, int], Change]
_Tracks = Mapping[int | None, Collection[Change]]


class Timeline:
    """A track for each channel and one for changes made at once, each in order of time."""

    SAVED = saved.Fields(
        _changes=saved.Row(_CHANGES, saved.Table(saved.Maybe(_CHANNEL), _CHANGES)),
        derived="clock end _tracks _unheard _taken _copies",
    )

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.end = -1.0
        """No change comes later than this."""
        self._tracks: defaultdict[int | None, deque[Change]] = defaultdict(deque)
        self._unheard: _Settings = {}
        self._taken: _Settings = {}
        """These are the latest changes of each setting that have left the tracks."""
        self._copies: list[Timeline] = []

    @property
    def _changes(self) -> tuple[Collection[Change], _Tracks]:
        return self._taken.values(), self._tracks

    @_changes.setter
    def _changes(self, changes: tuple[Collection[Change], _Tracks]) -> None:
        """Resets the chips, sets them as the past has left them, and adds what is still to come."""
        (taken, tracks), now = changes, self.clock.elapsed()
        tracks = {at: [c for c in track if c.action != "reset"] for at, track in tracks.items()}
        past = [*taken, *(each for track in tracks.values() for each in track if each.time < now)]
        settings = _latest({}, sorted(past, key=attrgetter("time")))
        was_used, just_before = self.end >= 0, max(now - _INSTANT, 0.0)
        for channel in list(self._tracks):
            self.retract(channel, just_before)
        for table in self._tracks, self._unheard, self._taken:
            table.clear()
        if was_used:
            self.add(None, Change(just_before, "reset", 0, None))
        for change in settings.values():
            if change.action != "reset":
                self.add(None, change._replace(time=just_before))
        for channel, track in tracks.items():
            for change in track:
                if change.time >= now:
                    self.add(channel, change)

    def copy(self) -> "Timeline":
        """Returns a copy for one more listener. The copy receives every later change too."""
        copy = Timeline(self.clock)
        copy._tracks.update({channel: track.copy() for channel, track in self._tracks.items()})
        copy.end, copy._unheard = self.end, self._taken.copy()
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
            setting = past.action, past.target
            self._unheard[setting] = self._taken[setting] = past

    def at_once(self, action: str, target: int, value: object) -> None:
        self.add(None, Change(self.clock.now(), action, target, value))

    def retract(self, channel: int | None, time: float) -> None:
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
        changes.sort(key=attrgetter("time"))
        _latest(self._taken, changes)
        return changes


def _latest(settings: _Settings, changes: list[Change]) -> _Settings:
    """Adds changes to a table that has the latest one of each setting, in order of time."""
    for change in changes:
        settings.pop((change.action, change.target), None)
        settings[change.action, change.target] = change
    return settings
