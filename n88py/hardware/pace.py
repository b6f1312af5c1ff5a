"""The one policy for how fast a program may run. It turns work into waits on the clock.

The compiler's pacing pass and the devices tell it what the program is doing.
"""

import math
from array import array
from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from types import CellType

from n88py.hardware.clock import TICKS, Clock
from n88py.messages import Message
from n88py.runtime import saved

SPEEDS = ("auto", "period", "max")
SLOWEST, FASTEST = 0.01, 10_000
Speed = str | float
"""A speed is one of SPEEDS, or a number that means `auto` on a machine so many times as fast."""
FRAMES_PER_SECOND = 56.42

_SYNC_PULSE = 1600
_SHORT_FRAME, _LONGEST_FRAME = 0.25, 10.0
"""In seconds at period speed, work between these lengths is a frame only if such work recurs."""
_RECENT_POLLS = 64
_IDLE_WORK = 3
_FRAMES_PER_SYNC = 64
_LONGEST_BATCH = 400


def checked_speed(speed: Speed) -> Speed:
    """Returns a speed in its normal form, even if it is given as text, or raises ValueError."""
    if (word := str(speed).lower()) in SPEEDS:
        return word
    try:
        factor = float(speed)
    except (TypeError, ValueError):
        factor = math.nan
    if not SLOWEST <= factor <= FASTEST:
        raise ValueError(
            Message(
                "a speed is {}, or a number from {} to {:,}", ", ".join(SPEEDS), SLOWEST, FASTEST
            )
        )
    return "auto" if factor == 1 else factor


class Poll(Enum):
    """The reason why a program looks at the keys."""

    STEERS = auto()
    STOPS = auto()
    """A key can only stop a computation."""
    WAITS = auto()
    """The loop waits for a key, or nothing more is known of it."""


class Pace:
    SAVED = saved.Fields(
        _paid=saved.WORK,
        unpaid_passes=saved.Cell(saved.Whole(0, _LONGEST_BATCH)),
        _long_frames=saved.Many(saved.Row(saved.COUNT, saved.Real(0)), 2),
        _polls=saved.COUNT,
        _free_frames=saved.Whole(0, _FRAMES_PER_SYNC),
        _clock_read_at=saved.Shifted(saved.STATEMENTS, "work", never=-math.inf),
        _sync_seen=saved.FLAG,
        _first_sync=saved.TICK,
        derived="_clock rate delay_batch next_poll on_frame _resting setting speed factor",
    )

    def __init__(self, clock: Clock, setting: Speed) -> None:
        self.rate = 1
        """The model sets this to its statements a second at period speed."""
        self.delay_batch = 32 if clock.realtime else _LONGEST_BATCH
        """An empty loop is delayed once for this many passes."""
        self.unpaid_passes = CellType(0)
        self.next_poll = Poll.WAITS
        self.on_frame: Callable[[], None] = lambda: None
        """The profile sets this, to learn where the frames of a game end."""
        self._clock = clock
        self._resting: dict[int, array[float]] = {}
        self._long_frames: deque[tuple[int, float]] = deque(maxlen=2)
        """These are the latest long frames, each with the count of polls at its end."""
        self._polls = self._free_frames = 0
        self._clock_read_at = -math.inf
        self._sync_seen, self._first_sync = False, 0
        self.set(setting)

    def set(self, setting: Speed) -> None:
        self.setting = setting
        self.speed, self.factor = (setting, 1.0) if isinstance(setting, str) else ("auto", setting)
        self._clock.cancel_wait()
        self.start_afresh()

    def start_afresh(self) -> None:
        """Forgets the work so far. Work before a wait for the user belongs to no frame."""
        self._paid = self._work
        self._long_frames.clear()
        self.wake_cues()

    @property
    def budget(self) -> int | None:
        return self.rate // 100 if self.speed == "period" else None

    def settle(self) -> None:
        """At period speed, waits as long as the original machine took for the work so far."""
        if self.speed == "period" and (unpaid := self._work - self._paid):
            self._paid += unpaid
            self.sleep(unpaid / self.rate)

    def sleep(self, seconds: float) -> None:
        """Waits for this many seconds, scaled by the speed."""
        self._clock.wait(seconds / self.factor)

    def delay(self, statements: float) -> None:
        """Waits as long as the original machine took for this much work in an empty loop."""
        if self.speed == "auto":
            self._paid += statements
            self.sleep(statements / self.rate)

    def poll(self) -> bool:
        """Paces a look at the keys, and returns whether the program did next to nothing else."""
        self._clock.spend(1)
        kind, self.next_poll = self.next_poll, Poll.WAITS
        stretch = self._work - self._paid
        idle = stretch <= _IDLE_WORK
        self._polls += 1
        if self.speed == "period":
            self.settle()
        elif kind is Poll.STEERS or (kind is Poll.WAITS and stretch <= _SHORT_FRAME * self.rate):
            self.end_frame(at_any_speed=idle)
        elif kind is Poll.WAITS:
            self.start_afresh()
        return idle

    def end_frame(self, at_any_speed: bool = False, most: float = math.inf) -> None:
        """Waits as long as the original took for this frame's work, up to `most` statements."""
        self.on_frame()
        statements = min(self._work - self._paid, most)
        self._paid += statements
        seconds = statements / self.rate
        if self._free_frames:  # A loop that waits for the sync has chosen its own pace.
            self._free_frames -= 1
        elif self.speed == "auto" or at_any_speed:
            self.sleep(seconds if seconds <= _SHORT_FRAME else self._long_frame_wait(seconds))

    def _long_frame_wait(self, seconds: float) -> float:
        """Cuts the wait short for one-off work, such as setting up a game or choosing a move."""
        recent = [length for at, length in self._long_frames if self._polls - at <= _RECENT_POLLS]
        self._long_frames.append((self._polls, seconds))
        return min(seconds, _LONGEST_FRAME, *recent) if len(recent) == 2 else _SHORT_FRAME

    def rest(self, due: "array[float]", statements: int) -> None:
        """Turns a pacing cue off for so much work, or until a key comes or the program waits."""
        due[0] = self._work + statements
        self.wake_later(due)

    def wake_later(self, due: "array[float]") -> None:
        self._resting[id(due)] = due

    def wake_cues(self) -> None:
        while self._resting:
            self._resting.popitem()[1][0] = 0.0

    def end_timed_pass(self) -> None:
        """Ends a frame in a loop that watches the clock. Only work since its last look counts."""
        self.end_frame(most=self._work - self._clock_read_at)

    def read_clock(self) -> None:
        """Notes a reading of the clock. A loop that does nothing else waits, even at full speed."""
        if self.speed == "max" and self._work - self._clock_read_at < _IDLE_WORK:
            self._clock.wait(1 / self.rate)
        self._clock_read_at = self._work

    def await_sync(self) -> None:
        """Holds the program until the next vertical sync starts."""
        self.on_frame()
        self._free_frames = _FRAMES_PER_SYNC
        if self.speed != "max":
            self._clock.wait_until(self.sync_after(self._clock.ticks()))

    def sync_after(self, ticks: int) -> int:
        """Returns the time at which the next vertical sync starts."""
        frames = (ticks - self._first_sync) // self.sync_period + 1
        return self._first_sync + math.ceil(frames * self.sync_period)

    def read_sync(self) -> bool:
        """Returns the vertical sync signal to a loop that is waiting for it to change."""
        self._free_frames, pulse = _FRAMES_PER_SYNC, _SYNC_PULSE / self.factor
        if self.speed == "max" or pulse < _SYNC_PULSE / 64:
            self._clock.spend(1)
            self._sync_seen = not self._sync_seen
            return self._sync_seen
        self._clock.wait_until(self._clock.ticks() + int(pulse / 2))
        return (self._clock.ticks() - self._first_sync) % self.sync_period < pulse

    @property
    def sync_period(self) -> float:
        return TICKS / FRAMES_PER_SECOND / self.factor

    @property
    def _work(self) -> float:
        work: float = self._clock.work.cell_contents
        return work
