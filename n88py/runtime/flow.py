"""What the text of a program says about its flow: which NEXT ends a FOR, and the like."""

import re
from itertools import islice

from n88py.runtime.places import LAST_LINE, index_of, line_of, place
from n88py.runtime.program import Program
from n88py.runtime.state import Settings
from n88py.syntax import tree

_COUNTED = re.compile(rb"FOR|NEXT", re.IGNORECASE)
_CONDITIONAL = re.compile(rb"WHILE|WEND", re.IGNORECASE)
_CHARGING = {"GOTO", "GOSUB", "RETURN", "FOR", "NEXT", "WEND"}
_LONGEST_RUN = 40


def counter(statement: tree.Statement, settings: Settings) -> str | None:
    """The variable that a FOR or a NEXT names."""
    named = statement.arguments[0] if statement.arguments else None
    return settings.typed(named.name) if isinstance(named, tree.Variable) else None


def closing_next(program: Program, settings: Settings, where: int) -> int | None:
    """The NEXT after which a FOR goes on when it has no pass to make."""
    own = counter(program.statement(where), settings)
    inner: list[str | None] = []
    for found, statement in program.walk(where, _COUNTED):
        name = counter(statement, settings)
        if statement.name == "FOR" and name != own:
            inner.append(name)
        elif statement.name == "NEXT":
            if name == own or not (name or inner):
                return found
            if name is None:
                inner.pop()
            elif name in inner:
                del inner[inner.index(name) :]
    return None


def has_earlier_next(program: Program, settings: Settings, where: int) -> bool:
    own = counter(program.statement(where), settings)
    return any(
        statement.name == "NEXT" and counter(statement, settings) == own
        for _, statement in program.walk(where, _COUNTED, backwards=True)
    )


def likely_for(program: Program, settings: Settings, where: int) -> int | None:
    """The FOR that a NEXT will usually find on the stack. Only speed depends on the guess."""
    own = counter(program.statement(where), settings)
    nearest, closed = None, 0
    for found, statement in program.walk(where, _COUNTED, backwards=True):
        if statement.name == "NEXT":
            closed += 1
        elif statement.name == "FOR" and not statement.fault:
            if counter(statement, settings) == own or not (own or closed):
                return found
            nearest, closed = nearest or found, closed - 1
    return None if own else nearest


def partner(program: Program, where: int) -> int | None:
    """The WEND of a WHILE, or the WHILE of a WEND."""
    own, depth = program.statement(where).name, 0
    for found, statement in program.walk(where, _CONDITIONAL, backwards=own == "WEND"):
        if statement.name in ("WHILE", "WEND"):
            depth += 1 if statement.name == own else -1
            if depth < 0:
                return found
    return None


def else_part(program: Program, where: int) -> int:
    """Where an IF goes when its condition is false."""
    line, depth = line_of(where), 0
    for index, statement in enumerate(program.line(line).statements):
        if index > index_of(where):
            depth += (statement.name == "IF") - (statement.name == "ELSE")
            if depth < 0:
                return program.after(place(line, index))
    return program.after_line(line)


def is_conditional(program: Program, where: int) -> bool:
    before = program.line(line_of(where)).statements[: index_of(where)]
    return any(statement.name == "IF" for statement in before)


def run_length(program: Program, where: int, target: int | None = None) -> int:
    """About how many statements have run since the last one that counted them.

    Only jumps count work, so each pays for the straight run that leads to it.
    """
    count = 1
    for found, statement in islice(program.walk(where, backwards=True), _LONGEST_RUN):
        if target is not None and found < target <= where:
            break
        if line_of(found) == line_of(where) or not is_conditional(program, found):
            if statement.name in _CHARGING:
                break
            count += 1
    return count


def past_comments(program: Program, where: int) -> int:
    while program.statement(where).name == "REM" and line_of(where) <= LAST_LINE:
        where = program.after(where)
    return where
