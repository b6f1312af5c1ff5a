"""Where control may go from a statement, as far as the text tells."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from n88py.runtime import flow
from n88py.runtime.errors import BasicError
from n88py.runtime.places import LAST_LINE, line_of
from n88py.runtime.program import Program
from n88py.runtime.state import Settings

HORIZON = 200
"""How many statements a search looks at."""
_FINAL = {"END", "STOP", "SYSTEM", "RUN", "CHAIN", "LOAD", "NEW", "RESUME"}


class Stage(NamedTuple):
    """A statement, as it is reached along one route."""

    where: int
    returns: tuple[int, ...] = ()
    """For the GOSUBs made on the way."""


def ways(program: Program, stage: Stage) -> list[Stage]:
    """The stages that can come next. Of an IF's two, the first is the one for true."""
    where, returns = stage
    statement, after = program.statement(where), program.after(where)
    name, arguments = statement.name, statement.arguments
    if statement.fault or name in _FINAL or after == where:
        return []
    if name in ("GOSUB", "ON GOSUB"):
        calls = [Stage(to, (*returns, after)) for to in _targets(program, arguments, name)]
        return calls + [Stage(after, returns)] * (name != "GOSUB")
    if name == "RETURN" and not any(arguments):
        if returns:
            return [Stage(returns[-1], returns[:-1])]
        routine = max((start for start in program.callers if start <= where), default=-1)
        return [Stage(program.after(call)) for call in program.callers.get(routine, [])]
    return [Stage(to, returns) for to in _onward(program, where)]


def _onward(program: Program, where: int) -> list[int]:
    statement, after = program.statement(where), program.after(where)
    match statement.name:
        case "IF":
            return [after, flow.else_part(program, where)]
        case "ELSE":
            return [program.after_line(line_of(where))]
        case "GOTO" | "RETURN":
            return _targets(program, statement.arguments, statement.name)
        case "ON GOTO":
            return [*_targets(program, statement.arguments, statement.name), after]
        case "NEXT" if (opening := flow.likely_for(program, Settings(), where)) is not None:
            return [program.after(opening), after]
        case "WHILE" | "WEND" if (other := flow.partner(program, where)) is not None:
            return [other] if other < where else [after, program.after(other)]
    return [after] if line_of(after) <= LAST_LINE or line_of(where) > LAST_LINE else []


def _targets(program: Program, arguments: tuple[object, ...], name: str) -> list[int]:
    found = []
    for target in arguments[name.startswith("ON") :]:
        try:
            found.append(program.find(target))
        except BasicError:
            continue  # A jump to nowhere is reported when it is reached.
    return found


def search(starts: list[Stage], onward: Callable[[Stage], list[Stage]]) -> Iterator[list[int]]:
    """The shortest route to each stage within the horizon, nearest first."""
    routes = deque((stage, [stage.where]) for stage in starts)
    seen = set(starts)
    for _ in range(HORIZON):
        if not routes:
            return
        stage, route = routes.popleft()
        yield route
        for following in onward(stage):
            if following not in seen:
                seen.add(following)
                routes.append((following, [*route, following.where]))
