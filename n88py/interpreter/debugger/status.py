"""Where a program stands, and why."""

from enum import Enum, auto
from typing import NamedTuple

from n88py import charset
from n88py.messages import about
from n88py.runtime.code_address import CodeAddress, index_of, line_of
from n88py.runtime.errors import BasicError
from n88py.runtime.program import Program
from n88py.runtime.tracer import Breakpoint, Halt, Stepped


class Phase(Enum):
    IDLE = auto()
    """There is no run to go on with."""
    RUNNING = auto()
    PAUSED = auto()
    BREAKPOINT = auto()
    ERROR = auto()


class Status(NamedTuple):
    phase: Phase
    line: int | None = None
    start: int = 0
    end: int = 0
    """The statement lies between these characters of the line as LIST shows it."""
    message: str = ""
    hint: str = ""
    stops: int = 0
    """This count tells two stops at the same place apart."""
    is_held: bool = False
    """This is false if the program has stopped at the prompt."""


def describe(halt: Halt, program: Program, graphic: bool) -> Status:
    cause, line = halt.cause, line_of(halt.place)
    status = Status(Phase.PAUSED)
    if line in program.lines:
        status = Status(Phase.PAUSED, line, *_columns(program, halt.place, graphic))
    if isinstance(cause, BasicError):
        hint = about(cause.origin, cause.detail).for_user()
        status = status._replace(phase=Phase.ERROR, message=str(cause), hint=hint)
        if cause.line != status.line:  # A READ has met a faulty item, which is in another line.
            return status._replace(line=cause.line, start=0, end=len(cause.source))
        return status._replace(start=min(cause.column or 0, status.end))
    if isinstance(cause, Breakpoint) and not isinstance(cause, Stepped):
        return status._replace(phase=Phase.BREAKPOINT, hint=cause.hint.for_user())
    return status


def _columns(program: Program, statement: CodeAddress, graphic: bool) -> tuple[int, int]:
    line, start = line_of(statement), program.statement(statement).offset
    later = (other.offset for other in program.line(line).statements[index_of(statement) :])
    end = next((offset for offset in later if offset > start), None)
    before, through = (
        charset.decode(b"%d %s" % (line, program.folded(line, offset)), graphic)
        for offset in (start, end)
    )
    return len(before), max(len(before), len(through.rstrip(" :")))
