"""What the parser makes of a line."""

from typing import Any, NamedTuple

from n88py.syntax.words import Word


class Number(NamedTuple):
    text: str


class String(NamedTuple):
    value: bytes


class Variable(NamedTuple):
    name: str
    """As typed, so without a suffix if DEFINT or its kin decides the type."""
    subscripts: "tuple[Expression, ...]" = ()


class Call(NamedTuple):
    name: str
    """A keyword, or FN and a name."""
    arguments: "tuple[Expression, ...]"


class Operation(NamedTuple):
    operator: str
    operands: "tuple[Expression, ...]"


Expression = Number | String | Variable | Call | Operation


class Label(NamedTuple):
    name: str


class Group(NamedTuple):
    """A part of a statement that has a rule of its own, such as `point` or `prompt`."""

    rule: str
    parts: tuple[Any, ...]


class Fault(NamedTuple):
    detail: str
    offset: int
    """In the line's bytes."""
    missing_operand: bool = False


class Statement(NamedTuple):
    name: str
    arguments: tuple[Any, ...]
    """Expressions, labels, groups, bare words as str, and None for whatever was left out."""
    offset: int
    fault: Fault | None = None
    """If it could not be parsed. `name` is then its first word."""


class Line(NamedTuple):
    """IF, its THEN part, ELSE and its part are simply consecutive statements."""

    statements: tuple[Statement, ...]
    split: tuple[Word, ...] = ()
    """Its words, if keywords had to be split out of longer ones."""

    @property
    def faults(self) -> list[Fault]:
        return [statement.fault for statement in self.statements if statement.fault]


def walk(node: object) -> "list[Any]":
    """A node and everything in it."""
    found = [node]
    for item in found:
        if isinstance(item, tuple):
            found.extend(item)
    return found
