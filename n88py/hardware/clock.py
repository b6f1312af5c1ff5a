"""Machine time, and how fast a program may run.

Compiled code adds the statements it runs to `work`, and calls for attention once that passes
`limit`. Nothing here sleeps: a wait only moves `due`, and the computer then idles until that time.
"""

import heapq
import itertools
import math
import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from types import CellType

SPEEDS = ("auto", "period", "max")
FRAMES_PER_SECOND = 56.42

_TICKS = 1_000_000
"""To the second. Unwatched, free work costs one tick a statement."""
_FRAME = _TICKS / FRAMES_PER_SECOND
_SYNC_PULSE = 1600
_SLACK = 40_000
"""How far a watched program may fall behind and still catch up."""
_LONGEST_GAME_FRAME = 0.25
_IDLE_WORK = 3
_POLLS_PER_SYNC = 64
_HEARTBEAT_SECONDS = 0.03
_SLICE = 4000
_NATIVE_SLICE = 2_000_000


class Clock:
    def __init__(self, rate: int, watched: bool, speed: str, start: datetime | None) -> None:
        self.rate = rate
        """Statements a second at period speed."""
        self.speed = speed
        self.watched = watched
        self.work = CellType(0.0)
        self.limit = CellType(0.0)
        self.native_limit = 0.0
        """The limit for native code, for as long as it calls nothing."""
        self.paced_at = -math.inf
        """When the program last had to wait."""
        self._origin = time.monotonic()
        self._epoch = start or datetime.now()
        self._waited = 0
        self._due = 0
        self._paid = 0.0
        self._watched_at = -math.inf
        self._sync_seen = False
        self._free_polls = 0
        self._timers: list[tuple[int, int, Callable[[], None]]] = []
        self._order = itertools.count()

    def now(self) -> float:
        """Seconds since power-on as the program sees them, with any wait that it still owes."""
        return self._logical() / _TICKS

    def elapsed(self) -> float:
        """Seconds since power-on that have really passed."""
        return self._actual() / _TICKS

    def skipped(self) -> float:
        """Seconds of waiting that were counted instead of slept."""
        return self._waited / _TICKS

    @property
    def calendar(self) -> datetime:
        return self._epoch + timedelta(seconds=self.elapsed())

    @calendar.setter
    def calendar(self, moment: datetime) -> None:
        self._epoch = moment - timedelta(seconds=self.elapsed())

    def at(self, seconds: float, action: Callable[[], None]) -> Callable[[], None]:
        """Has `action` called when `elapsed()` reaches `seconds`. Returns a way to cancel that."""
        timer = (round(seconds * _TICKS), next(self._order), action)
        heapq.heappush(self._timers, timer)
        self.hurry()

        def cancel() -> None:
            self._timers[:] = sorted(other for other in self._timers if other is not timer)

        return cancel

    def hurry(self) -> None:
        """Asks for attention after the present statement. Safe in a signal handler."""
        self.limit.cell_contents = self.native_limit = -1.0

    def start_heartbeat(self) -> Callable[[], None]:
        """Keeps a watched program attentive, however slow its statements. Returns how to stop."""
        stopped = threading.Event()

        def beat() -> None:
            while not stopped.wait(_HEARTBEAT_SECONDS):
                self.hurry()

        if self.watched:
            threading.Thread(target=beat, daemon=True).start()
        return stopped.set

    def spend(self, statements: float) -> None:
        """Counts work whose size is only known at run time, such as the dots of a fill."""
        self.work.cell_contents += math.ceil(statements)

    def wait(self, seconds: float) -> None:
        """Holds the program after the present statement, at any speed."""
        self._wait_until(self._logical() + round(seconds * _TICKS))

    def set_speed(self, speed: str) -> None:
        self.speed = speed
        self._paid = self.work.cell_contents
        self.forgive()

    def forgive(self) -> None:
        """Drops any wait that is owed, and any time that could be caught up."""
        self._due = self._actual()

    def delay(self, statements: float) -> None:
        """An empty loop did this much work, which takes as long as it did."""
        if self.speed == "auto":
            self._paid += statements
            self.wait(statements / self.rate)

    def poll(self) -> bool:
        """The program looked at the keys. Says whether it did next to nothing else."""
        self.spend(1)
        stretch = self.work.cell_contents - self._paid
        idle = bool(stretch <= _IDLE_WORK)
        if self.speed == "period":
            self._pay()
            return idle
        self._paid = self.work.cell_contents
        if self._free_polls:
            self._free_polls -= 1
        elif idle or (self.speed == "auto" and stretch <= _LONGEST_GAME_FRAME * self.rate):
            self.wait(stretch / self.rate)
        return idle

    def watch(self) -> None:
        """The program read the time. A loop that does nothing else is waiting for it to change."""
        work = self.work.cell_contents
        if work - self._watched_at < _IDLE_WORK:
            self.wait(1 / self.rate)
        self._watched_at = work

    def await_sync(self) -> None:
        """Holds the program until the next vertical sync starts."""
        self._free_polls = _POLLS_PER_SYNC
        if self.speed != "max":
            self._wait_until(math.ceil((self._logical() // _FRAME + 1) * _FRAME))

    def read_sync(self) -> bool:
        """One look at the sync signal, by a loop that is waiting for it to change."""
        self._free_polls = _POLLS_PER_SYNC
        if self.speed == "max":
            self.spend(1)
            self._sync_seen = not self._sync_seen
            return self._sync_seen
        self._wait_until(self._logical() + _SYNC_PULSE // 2)
        return self._logical() % _FRAME < _SYNC_PULSE

    def run_timers(self) -> None:
        if self.speed == "period":
            self._pay()
        while self._timers and self._timers[0][0] <= self._actual():
            heapq.heappop(self._timers)[2]()

    def owed(self) -> float:
        """Seconds until the program may go on."""
        return (self._due - self._actual()) / _TICKS

    def idle(self, seconds: float, sleep: Callable[[float], None]) -> None:
        """Lets time pass, but not beyond the next timer."""
        ticks = round(seconds * _TICKS)
        if self._timers:
            ticks = max(0, min(ticks, self._timers[0][0] - self._actual()))
        if self.watched:
            sleep(ticks / _TICKS)
        else:
            self._waited += ticks

    def grant(self) -> None:
        """Sets how much work may be done before the next call for attention."""
        work = self.work.cell_contents
        if self.speed == "period":
            self.limit.cell_contents = self.native_limit = work + self.rate // 100
            return
        # Unwatched, a timer fires at the same statement whichever back end is running.
        exact = self._timers and not self.watched
        room = self._timers[0][0] - self._actual() - 1 if exact else math.inf
        self.limit.cell_contents = work + min(room, _SLICE)
        self.native_limit = work + min(room, _NATIVE_SLICE)

    def _actual(self) -> int:
        if self.watched:
            return int((time.monotonic() - self._origin) * _TICKS)
        return self._waited + int(self.work.cell_contents)

    def _logical(self) -> int:
        return max(self._due, self._actual() - (_SLACK if self.watched else 0))

    def _wait_until(self, due: int) -> None:
        self._due = due
        self.paced_at = time.monotonic()
        self.hurry()

    def _pay(self) -> None:
        unpaid = self.work.cell_contents - self._paid
        if unpaid:
            self._paid += unpaid
            self.wait(unpaid / self.rate)
