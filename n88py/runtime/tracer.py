"""Follows a program statement by statement, for TRON, the debugger and the profiler."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable

from n88py.messages import Message, about
from n88py.runtime.code_address import CodeAddress, index_of, line_of
from n88py.runtime.errors import BasicError, Break, Pause


class Breakpoint(Break):
    """The debugger stopped the program before a statement."""

    def __init__(self, failure: Message | None = None) -> None:
        self.failure = failure
        """This says why the breakpoint's condition could not be evaluated, if it could not."""


class Arrival(Pause):
    """The run has reached its `until` line, which has not run yet."""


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
        """TRON sets this."""
        self.breakpoints: dict[int, bytes] = {}
        """Each line that has a breakpoint maps to its condition, which may be empty."""
        self.holds: Callable[[bytes], bool] = lambda _condition: True
        self.until: int | None = None
        self.statements_left: int | None = None
        """This many statements may still run before the next stop."""
        self.stopped_at: CodeAddress | None = None
        self.profile: Profile | None = None

    @property
    def active(self) -> bool:
        stopping = self.statements_left is not None or self.until is not None
        return bool(self.shows_lines or self.breakpoints or self.profile or stopping)

    def statement_starts(self, address: CodeAddress) -> None:
        resuming, self.stopped_at = address == self.stopped_at, address
        line = None if resuming or index_of(address) else line_of(address)
        if self.statements_left == 0 or (line is not None and self._breaks_at(line)):
            self.statements_left = None
            raise Breakpoint
        if line is not None and line == self.until:
            raise Arrival
        self.stopped_at = None
        if self.statements_left:
            self.statements_left -= 1
        if self.profile:
            self.profile.enter(line_of(address))
        if self.shows_lines and not index_of(address):
            self._write(b"[%d]" % line_of(address))

    def _breaks_at(self, line: int) -> bool:
        condition = self.breakpoints.get(line)
        try:
            return condition is not None and (not condition or self.holds(condition))
        except BasicError as error:  # It is not the program's, so no error routine may take it.
            raise Breakpoint(about(error.message, error.detail)) from None
