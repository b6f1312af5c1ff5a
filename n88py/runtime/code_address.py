"""A place in a program, as one integer: a line, a statement in it, and a step in that.

The step has the highest bits, so that the addresses of statements stay small enough for Python to
compare quickly.
"""

from typing import NewType

CodeAddress = NewType("CodeAddress", int)

LAST_LINE = 65529
TEMPLATE = 65531
"""Code that stands for many statements has this line number."""
EXPRESSION = 65532
"""An expression that is evaluated by itself has this line number."""
END_OF_PROGRAM = 65534
DIRECT = 65535
"""A line typed at the prompt has this number, which ERL shows."""

_STATEMENT_BITS = 10
_STEP_SHIFT = _STATEMENT_BITS + 16
END_OF_LINE = (1 << _STATEMENT_BITS) - 1
HALT = CodeAddress(65533 << _STATEMENT_BITS)
"""A program jumps here when it is over."""


def at(line: int, statement: int = 0) -> CodeAddress:
    return CodeAddress(line << _STATEMENT_BITS | statement)


def with_step(statement: CodeAddress, step: int) -> CodeAddress:
    return CodeAddress(step << _STEP_SHIFT | statement)


def statement_of(address: int) -> CodeAddress:
    return CodeAddress(address & (1 << _STEP_SHIFT) - 1)


def line_of(address: int) -> int:
    return (address & (1 << _STEP_SHIFT) - 1) >> _STATEMENT_BITS


def step_of(address: int) -> int:
    return address >> _STEP_SHIFT


def index_of(address: CodeAddress) -> int:
    return address & END_OF_LINE


def order(address: CodeAddress) -> tuple[CodeAddress, CodeAddress]:
    """Returns a key that sorts addresses as they stand in the text."""
    return statement_of(address), address


def show(address: CodeAddress) -> str:
    return f"{line_of(address)}:{index_of(address)}.{step_of(address)}"
