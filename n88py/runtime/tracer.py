"""Follows a program statement by statement, for TRON, the debugger and the profiler."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable

from n88py.runtime.code_address import CodeAddress, index_of, line_of
from n88py.runtime.errors import Break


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


class Tracer:
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self.shows_lines = False
        """TRON."""
        self.breakpoints: set[int] = set()
        self.statements_left: int | None = None
        """How many statements may still run before the next stop."""
        self.stopped_at: CodeAddress | None = None
        self.profile: Profile | None = None

    @property
    def active(self) -> bool:
        stepping = self.statements_left is not None
        return bool(self.shows_lines or self.breakpoints or self.profile or stepping)

    def statement_starts(self, address: CodeAddress) -> None:
        resuming, self.stopped_at = address == self.stopped_at, None
        at_breakpoint = not index_of(address) and line_of(address) in self.breakpoints
        if self.statements_left == 0 or (at_breakpoint and not resuming):
            self.statements_left, self.stopped_at = None, address
            raise Breakpoint
        if self.statements_left:
            self.statements_left -= 1
        if self.profile:
            self.profile.enter(line_of(address))
        if self.shows_lines and not index_of(address):
            self._write(b"[%d]" % line_of(address))
