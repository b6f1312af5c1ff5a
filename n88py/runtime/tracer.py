"""Follows a program statement by statement, for TRON, the debugger and the profiler."""

from collections.abc import Callable
from typing import NamedTuple

from n88py.messages import Message, about, joined
from n88py.runtime import saved
from n88py.runtime.code_address import CodeAddress, index_of, line_of
from n88py.runtime.errors import BasicError, Break, Pause

StatementTest = Callable[[CodeAddress], bool]


class Breakpoint(Break):
    """The debugger stopped the program before a statement."""

    def __init__(self, failure: Message | None = None) -> None:
        self.failure = failure
        """This says why the breakpoint's condition could not be evaluated, if it could not."""

    @property
    def hint(self) -> Message:
        if self.failure:
            return joined(Message("the breakpoint's condition failed"), self.failure)
        return Message()


class Stepped(Breakpoint):
    """The program has run as many statements as the debugger asked for."""


class Halt(NamedTuple):
    """A program has stopped before a statement, or at one that is STOP or has failed."""

    cause: Break | BasicError
    place: CodeAddress


class Arrival(Pause):
    """The run has reached its `until` line, which has not run yet."""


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
        self.stops_before: StatementTest | None = None
        """If this is set, it chooses the statement at which a step ends."""
        self._goal: int | None = None
        """If this is set, a step can only end at the start of this line."""
        self.stopped_at: CodeAddress | None = None
        """The program goes on at this statement without stopping there again."""
        self.halt: Halt | None = None
        self.on_halt: Callable[[Halt], bool] = lambda _halt: False
        self.profile: Callable[[CodeAddress], None] | None = None

    @property
    def wanted(self) -> bool | frozenset[int]:
        """Every statement must report its start, or only the first statement of these lines."""
        is_stepping = self.statements_left is not None
        if self.shows_lines or self.profile or (is_stepping and self._goal is None):
            return True
        lines = *self.breakpoints, self.until, self._goal if is_stepping else None
        return frozenset(line for line in lines if line is not None) or False

    def step(self, count: int) -> None:
        self.statements_left, self.stops_before, self._goal = count, None, None

    def stop_before(self, test: StatementTest | None, goal: int | None = None) -> None:
        """Makes the run stop at the first statement that passes the test, if there is a test."""
        self.statements_left, self.stops_before, self._goal = 0 if test else None, test, goal

    def holds_at(self, cause: Break | BasicError, place: CodeAddress) -> bool:
        """Notes a stop. Returns True if the debugger holds the program, and nothing is printed."""
        self.halt = Halt(cause, place)
        return self.on_halt(self.halt)

    @saved.repeatable
    def statement_starts(self, address: CodeAddress) -> None:
        resuming, self.stopped_at = address == self.stopped_at, address
        line = None if resuming or index_of(address) else line_of(address)
        if line is not None and self._breaks_at(line):
            raise Breakpoint
        if self.statements_left == 0 and self._ends_step(address, resuming):
            raise Stepped
        if line is not None and line == self.until:
            raise Arrival
        self.stopped_at = None
        if self.statements_left:
            self.statements_left -= 1
        if self.profile:
            self.profile(address)
        if self.shows_lines and not index_of(address):
            self._write(b"[%d]" % line_of(address))

    def _ends_step(self, address: CodeAddress, resuming: bool) -> bool:
        return not self.stops_before or (not resuming and self.stops_before(address))

    def _breaks_at(self, line: int) -> bool:
        condition = self.breakpoints.get(line)
        try:
            return condition is not None and (not condition or self.holds(condition))
        except BasicError as error:  # It is not the program's, so no error routine may take it.
            raise Breakpoint(about(error.message, error.detail)) from None
