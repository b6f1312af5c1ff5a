"""A place in a program, as one integer: a line, a statement in it, and a step in that.

The step has the highest bits, so that the places of statements, which the control stack holds,
stay small enough for Python to compare quickly.
"""

LAST_LINE = 65529
END_OF_PROGRAM = 65534
DIRECT = 65535
"""The line number of what is typed at the prompt, as ERL gives it."""

_STATEMENT_BITS = 10
_STEP_SHIFT = _STATEMENT_BITS + 16
END_OF_LINE = (1 << _STATEMENT_BITS) - 1
HALT = 65533 << _STATEMENT_BITS
"""Where a program goes when it is over."""


def place(line: int, statement: int = 0) -> int:
    return line << _STATEMENT_BITS | statement


def with_step(statement: int, step: int) -> int:
    return step << _STEP_SHIFT | statement


def statement_of(where: int) -> int:
    """The place of the statement that holds this one."""
    return where & (1 << _STEP_SHIFT) - 1


def line_of(where: int) -> int:
    return statement_of(where) >> _STATEMENT_BITS


def index_of(where: int) -> int:
    return where & END_OF_LINE


def order(where: int) -> tuple[int, int]:
    """A key that sorts places as they stand in the text."""
    return statement_of(where), where
