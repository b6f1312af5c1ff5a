"""Follows a program statement by statement, for TRON, the debugger and the profiler."""

import time
from collections import Counter, defaultdict

from n88py.runtime.errors import Break
from n88py.runtime.places import index_of, line_of


class Breakpoint(Break):
    """The statement has not run yet."""


class Profile:
    def __init__(self) -> None:
        self.seconds: defaultdict[int, float] = defaultdict(float)
        self.statements: Counter[int] = Counter()
        self._line: int | None = None
        self._since = 0.0

    def enter(self, line: int | None) -> None:
        if self._line is not None:
            self.seconds[self._line] += time.perf_counter() - self._since
            self.statements[self._line] += 1
        self._line, self._since = line, time.perf_counter()


class Watcher:
    def __init__(self) -> None:
        self.tracing = False
        self.breakpoints: set[int] = set()
        self.steps_left: int | None = None
        """How many statements may still run before the next stop."""
        self.stopped_at: int | None = None
        self.profile: Profile | None = None

    @property
    def active(self) -> bool:
        stepping = self.steps_left is not None
        return bool(self.tracing or self.breakpoints or self.profile or stepping)

    def note(self, where: int) -> None:
        resuming, self.stopped_at = where == self.stopped_at, None
        at_breakpoint = not index_of(where) and line_of(where) in self.breakpoints
        if self.steps_left == 0 or (at_breakpoint and not resuming):
            self.steps_left, self.stopped_at = None, where
            raise Breakpoint
        if self.steps_left:
            self.steps_left -= 1
        if self.profile:
            self.profile.enter(line_of(where))
