"""The one policy for how fast a program may run. It turns work into waits on the clock.

The compiler's pacing pass and the devices tell it what the program is doing.
"""

import math
from types import CellType

from n88py.hardware.clock import TICKS, Clock

SPEEDS = ("auto", "period", "max")
FRAMES_PER_SECOND = 56.42

_FRAME = TICKS / FRAMES_PER_SECOND
_SYNC_PULSE = 1600
_LONGEST_GAME_FRAME = 0.25
_IDLE_WORK = 3
_POLLS_PER_SYNC = 64
_RARE_POLL_INTERVAL = 20_000
"""Statements: far more than a game's frame, yet only milliseconds when running flat out."""


class Pace:
    def __init__(self, clock: Clock, speed: str) -> None:
        self.speed = speed
        self.rate = 1
        """Statements a second at period speed, which the model sets."""
        self.delay_batch = 32 if clock.realtime else 400
        """Passes of an empty loop that are paid for at once."""
        self._clock = clock
        self._next_poll_at: dict[int, CellType] = {}
        self._paid = 0.0
        self._time_read_at = -math.inf
        self._sync_seen = False
        self._free_polls = 0

    @property
    def budget(self) -> int | None:
        return self.rate // 100 if self.speed == "period" else None

    def set_speed(self, speed: str) -> None:
        self.speed = speed
        self._paid = self._work
        self._clock.cancel_wait()

    def settle(self) -> None:
        """At period speed, all work takes as long as it did."""
        if self.speed == "period" and (unpaid := self._work - self._paid):
            self._paid += unpaid
            self._clock.wait(unpaid / self.rate)

    def delay(self, statements: float) -> None:
        """An empty loop did this much work, which takes as long as it did."""
        if self.speed == "auto":
            self._paid += statements
            self._clock.wait(statements / self.rate)

    def poll(self) -> bool:
        """The program looked at the keys. Says whether it did next to nothing else."""
        self._clock.spend(1)
        stretch = self._work - self._paid
        idle = stretch <= _IDLE_WORK
        if self.speed == "period":
            self.settle()
            return idle
        self._paid = self._work
        if self._free_polls:
            self._free_polls -= 1
        elif idle or (self.speed == "auto" and stretch <= _LONGEST_GAME_FRAME * self.rate):
            self._clock.wait(stretch / self.rate)
        return idle

    def next_poll_at(self, poll: int) -> CellType:
        """The work at which a poll that can only stop the program next looks at the keys."""
        return self._next_poll_at.setdefault(poll, CellType(0.0))

    def rare_poll_interval(self) -> int:
        return 0 if self.speed == "period" else _RARE_POLL_INTERVAL

    def poll_soon(self) -> None:
        """Keys may have been typed while no program ran."""
        for cell in self._next_poll_at.values():
            cell.cell_contents = 0.0

    def read_time(self) -> None:
        """A loop that does nothing but read the time is waiting for it to change."""
        if self._work - self._time_read_at < _IDLE_WORK:
            self._clock.wait(1 / self.rate)
        self._time_read_at = self._work

    def await_sync(self) -> None:
        """Holds the program until the next vertical sync starts."""
        self._free_polls = _POLLS_PER_SYNC
        if self.speed != "max":
            self._clock.wait_until(math.ceil((self._clock.ticks() // _FRAME + 1) * _FRAME))

    def read_sync(self) -> bool:
        """One look at the sync signal, by a loop that is waiting for it to change."""
        self._free_polls = _POLLS_PER_SYNC
        if self.speed == "max":
            self._clock.spend(1)
            self._sync_seen = not self._sync_seen
            return self._sync_seen
        self._clock.wait_until(self._clock.ticks() + _SYNC_PULSE // 2)
        return self._clock.ticks() % _FRAME < _SYNC_PULSE

    @property
    def _work(self) -> float:
        work: float = self._clock.work.cell_contents
        return work
