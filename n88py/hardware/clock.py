"""The clock keeps machine time, its timers, and the budget of work between two safepoints.

Compiled code adds the statements it runs to `work`, and reaches a safepoint once that passes
`limit`. Nothing here sleeps: a wait only moves the time at which the program may go on.
"""

import heapq
import itertools
import math
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from datetime import time as time_of_day
from types import CellType

from n88py.hardware.readings import Readings
from n88py.runtime import saved
from n88py.runtime.kernels import Fixed, kernel

TICKS = 1_000_000
"""A second has this many ticks. If the clock is not in real time, each statement takes one."""

_SLACK = 40_000
"""A program in real time may fall this many ticks behind and still catch up."""
_LONGEST_FRAME = 3.0
_BUDGET = 4000
_NATIVE_BUDGET = 2_000_000
_NO_ALARM = math.inf, lambda: None


def seconds_of_day(moment: time_of_day) -> int:
    return (moment.hour * 60 + moment.minute) * 60 + moment.second


def _calendar(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise saved.Unfit from None


class Clock:
    work: Fixed[CellType]

    SAVED = saved.Fields(
        _due=saved.TICK,
        calendar=saved.Converted(
            saved.Text(r"(?!000|999)\d{4}-[-\d]{5}T[:.\d]{8,15}"),
            lambda moment: moment.replace(tzinfo=None).isoformat(),
            _calendar,
        ),
        derived="realtime work limit native_limit waited_at attention _budgeted _origin _held_at "
        "_epoch _skipped _timers _order _alarm readings",
    )
    """Time and work never go back. Each part sets its own timers again."""

    def __init__(self, realtime: bool, start: datetime | None = None) -> None:
        self.realtime = realtime
        self.work = CellType(0.0)
        self.limit = CellType(0.0)
        self.native_limit = 0.0
        """Native code uses this limit for as long as it does not call Python."""
        self.waited_at = -math.inf
        """The program last had to wait at this time, by the host's clock."""
        self.attention: float | None = None
        """A host that needs frequent safepoints sets this to the seconds between them."""
        self._budgeted = 0.0, 0.0
        self._origin = time.perf_counter()
        self._held_at: float | None = None
        self._epoch = start or datetime.now()
        self._skipped = 0
        self._due = 0
        self._timers: list[tuple[int, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self.readings = Readings()
        self._alarm: tuple[float, Callable[[], None]] = _NO_ALARM

    def ticks(self) -> int:
        """Returns the time since power-on as the program sees it, with any wait that it owes."""
        return max(self._due, self._actual() - (_SLACK if self.realtime else 0))

    @saved.repeatable
    def now(self) -> float:
        """Returns the same time as `ticks`, in seconds."""
        return self.ticks() / TICKS

    def elapsed(self) -> float:
        """Returns the seconds that have really passed since power-on."""
        return self._actual() / TICKS

    @property
    def is_paced(self) -> bool:
        """A program is paced if it has lately waited in real time, as a game does in each frame."""
        return self.realtime and time.perf_counter() - self.waited_at < _LONGEST_FRAME

    def skipped(self) -> float:
        """Returns the seconds of waiting that were counted instead of slept."""
        return self._skipped / TICKS

    @property
    def calendar(self) -> datetime:
        return self._epoch + timedelta(seconds=self.elapsed())

    @calendar.setter
    def calendar(self, moment: datetime) -> None:
        self._epoch = moment - timedelta(seconds=self.elapsed())

    def hold(self, held: bool) -> None:
        """Stops real time while the user has paused, so that the music and TIME$ wait too."""
        if held and self._held_at is None:
            self._held_at = time.perf_counter()
        elif not held and self._held_at is not None:
            self._origin += time.perf_counter() - self._held_at
            self._held_at = None

    def at(self, seconds: float, action: Callable[[], None]) -> Callable[[], None]:
        """Has `action` called when `elapsed()` reaches `seconds`. Returns a way to cancel that."""
        timer = (round(seconds * TICKS), next(self._order), action)
        heapq.heappush(self._timers, timer)
        self.request_safepoint()

        def cancel() -> None:
            self._timers[:] = sorted(other for other in self._timers if other is not timer)

        return cancel

    def after_work(self, statements: float, action: Callable[[], None]) -> None:
        """Has `action` called once this much more work is done, in place of any earlier one."""
        self._alarm = self.work.cell_contents + statements, action
        self.request_safepoint()

    def run_timers(self) -> None:
        if self.work.cell_contents > self._alarm[0]:
            action, self._alarm = self._alarm[1], _NO_ALARM
            action()
        while self._timers and self._timers[0][0] <= self._actual():
            heapq.heappop(self._timers)[2]()

    def request_safepoint(self) -> None:
        """Uses up the budget of work. A signal handler or any thread may call this."""
        self.limit.cell_contents = self.native_limit = -1.0

    def set_budget(self, statements: int | None) -> None:
        """Sets the work to be done before the next safepoint. With None, the clock chooses."""
        work = self.work.cell_contents
        if statements is not None:
            self.limit.cell_contents = self.native_limit = min(work + statements, self._alarm[0])
            return
        # If time is simulated, a timer fires at the same statement whichever back end is running.
        exact = self._timers and not self.realtime
        room = self._timers[0][0] - self._actual() - 1 if exact else math.inf
        budget = min(self._longest_budget(work), self._alarm[0] - work)
        self.limit.cell_contents = work + min(room, budget, _BUDGET)
        self.native_limit = work + min(room, budget)

    def _longest_budget(self, work: float) -> float:
        if self.attention is None:
            return _NATIVE_BUDGET
        now, (then, done) = time.perf_counter(), self._budgeted
        self._budgeted = now, work
        return max(1, min((work - done) * self.attention / max(now - then, 1e-6), _NATIVE_BUDGET))

    @kernel
    def spend(self, statements: float) -> None:
        """Counts work whose size is only known at run time, such as the dots of a fill."""
        self.work.cell_contents += math.ceil(statements)

    def wait(self, seconds: float) -> None:
        """Holds the program after the present statement, at any speed."""
        self.wait_until(self.ticks() + round(seconds * TICKS))

    def wait_until(self, ticks: int) -> None:
        self._due = ticks
        self.waited_at = time.perf_counter()
        self.request_safepoint()

    def cancel_wait(self) -> None:
        """Drops any wait that is owed, and any time that could be caught up."""
        self._due = self._actual()

    def owed(self) -> float:
        """Returns the seconds until the program may go on."""
        return (self._due - self._actual()) / TICKS

    def idle(self, seconds: float, sleep: Callable[[float], None]) -> None:
        """Lets time pass, but not beyond the next timer."""
        ticks = round(seconds * TICKS)
        if self._timers:
            ticks = max(0, min(ticks, self._timers[0][0] - self._actual()))
        if self.realtime:
            sleep(ticks / TICKS)
        else:
            self._skipped += ticks

    def _actual(self) -> int:
        if self.realtime:
            return int(((self._held_at or time.perf_counter()) - self._origin) * TICKS)
        return self._skipped + int(self.work.cell_contents)
