"""Recognises a look at the keyboard that can only stop the program, as in a fractal that checks
for ESC at each dot. Such a poll must not slow the program down to the pace of a game.
"""

import re

from n88py.runtime import flow
from n88py.runtime.errors import BasicError
from n88py.runtime.numbers import parse_literal
from n88py.runtime.places import DIRECT, END_OF_PROGRAM, line_of
from n88py.runtime.program import Program
from n88py.syntax import tree

_KEY_PORTS = (*range(0x0F), *range(0xE0, 0xED))
_HORIZON = 24
_DECIDING = {"IF", "NEXT", "WHILE", "WEND", "RETURN", "ON GOTO", "RESUME", "RUN"}
_STEERING = {"IF", "GOTO", "WHILE", "WEND", "ELSE", "REM"}
_PASTIMES = {"LET", "PRINT", "LOCATE"}


def can_only_stop(program: Program, where: int) -> bool:
    try:
        test = _test_of(program, where)
        if test is None:
            return False
        ways = _ways(program, test)
        onward = [way for way in ways if not _stops(program, way)]
        return len(onward) == 1 and not _only_waits(program, onward[0], where)
    except BasicError:  # A jump to nowhere is reported when it is reached.
        return False


def is_key_port(port: tree.Expression) -> bool:
    return isinstance(port, tree.Number) and parse_literal(port.text)[0] in _KEY_PORTS


def _test_of(program: Program, where: int) -> int | None:
    """The one IF or WHILE that sees the key."""
    statement = program.statement(where)
    if statement.name in ("IF", "WHILE"):
        return where
    test = program.after(where)
    if statement.name != "LET" or program.statement(test).name != "IF":
        return None
    variable = statement.arguments[0]
    if variable not in tree.walk(program.statement(test).arguments):
        return None
    # Wherever else the variable is read, it must just have been given another value.
    previous: tree.Statement | None = None
    mention = re.compile(re.escape(variable.name.encode()), re.IGNORECASE)
    for _, other in program.search(mention):
        if variable in tree.walk(other.arguments):
            if not _assigns(other, variable) and not (previous and _assigns(previous, variable)):
                return None
            previous = other
    return test


def _assigns(statement: tree.Statement, variable: tree.Variable) -> bool:
    if statement.name == "LET":
        return statement.arguments[:1] == (variable,)
    return "INPUT" in statement.name


def _ways(program: Program, where: int) -> list[int]:
    """Where control may go from a statement."""
    statement = program.statement(where)
    match statement.name if not statement.fault else "":
        case "IF":
            return [program.after(where), flow.else_part(program, where)]
        case "ELSE":
            return [program.after_line(line_of(where))]
        case "GOTO":
            return [program.find(statement.arguments[0])]
        case "WHILE" | "WEND":
            other = flow.partner(program, where) or where
            return [other] if other < where else [program.after(where), program.after(other)]
    return [program.after(where)]


def _stops(program: Program, where: int) -> bool:
    for _ in range(_HORIZON):
        name = program.statement(where).name
        if name in ("END", "STOP", "SYSTEM") or line_of(where) == END_OF_PROGRAM:
            return True
        if name in _DECIDING or "INPUT" in name:
            return False
        where, previous = _ways(program, where)[0], where
        if where == previous:
            return line_of(where) == DIRECT and name != "GOTO"
    return False


def _only_waits(program: Program, where: int, poll: int) -> bool:
    """Whether the loop is back at its poll having done next to nothing."""
    pastimes = 0
    for _ in range(_HORIZON):
        name = program.statement(where).name
        if where == poll:
            return pastimes <= 2
        if name == "NEXT":
            previous = next(program.walk(poll, backwards=True), None)
            return not pastimes and previous is not None and previous[1].name == "FOR"
        if name not in _STEERING | _PASTIMES:
            return False
        pastimes += name in _PASTIMES
        where = _ways(program, where)[0]
    return False
