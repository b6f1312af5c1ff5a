"""What the parser makes of a line. A node is equal only to itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar, dataclass_transform

from n88py.messages import Message
from n88py.syntax.lexer import Token

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def _node(cls: _Class) -> _Class:
    # Every method that a dataclass generates slows every start, so only mypy keeps these frozen.
    dataclass(eq=False, repr=False)(cls)
    return cls


@_node
class Node:
    """A part of a statement."""

    offset: int = field(kw_only=True)
    """The node starts at this offset in the line's bytes."""

    def __repr__(self) -> str:
        parts = (repr(value) for name, value in vars(self).items() if name != "offset")
        return f"{type(self).__name__}({', '.join(parts)})"


@_node
class Number(Node):
    """An unsigned constant, in upper case."""

    text: str


@_node
class String(Node):
    """A constant, without its quotes; or the items of a DATA statement."""

    value: bytes


@_node
class Variable(Node):
    """A variable or an element. Its name is as typed, so it may have no suffix."""

    name: str
    subscripts: "tuple[Expression, ...]" = ()


@_node
class Call(Node):
    """A call of a built-in function, or of FN and a name."""

    name: str
    arguments: "tuple[Expression, ...]"


@_node
class Unary(Node):
    """A sign, or NOT."""

    operator: str
    operand: "Expression"


@_node
class Binary(Node):
    """An operator between two operands, other than IMP and EQV."""

    operator: str
    left: "Expression"
    right: "Expression"


@_node
class Implications(Node):
    """Operands with IMP or EQV between them, whose ranks depend on the machine."""

    operators: tuple[str, ...]
    operands: "tuple[Expression, ...]"


@_node
class LineNumber(Node):
    """A line number as it was typed. A full stop stands for the latest line."""

    text: str


@_node
class Label(Node):
    """A label, whose name is kept without the star."""

    name: str


@_node
class Word(Node):
    """A keyword or a mark that is an option: XOR, NEXT, a semicolon, or 0 for "no line"."""

    text: str


@_node
class Coordinates(Node):
    """(x,y), or STEP(x,y) if it is relative."""

    relative: bool
    x: "Expression"
    y: "Expression"


@_node
class LineRange(Node):
    """A range of lines. An open end is None, and a single line is both ends."""

    first: "Target | None"
    last: "Target | None"


@_node
class Modifier(Node):
    """TAB(n), SPC(n) or USING format, among the items of PRINT."""

    name: str
    value: "Expression"


@_node
class Prompt(Node):
    """INPUT's string, and the semicolon or comma after it."""

    text: bytes
    separator: str


@_node
class Event(Node):
    """What a trap is for, such as KEY or PLAY(1,8)."""

    name: str
    numbers: "tuple[Expression, ...]"


@_node
class Letters(Node):
    """A range for DEFINT and its kin."""

    first: str
    last: str


@_node
class Declaration(Node):
    """A name for DEF FN or COMMON. Without brackets, its parameters are None."""

    name: str
    parameters: tuple[str, ...] | None


Expression = Number | String | Variable | Call | Unary | Binary | Implications
Target = LineNumber | Label
Shape = tuple[str, ...]
"""A shape is all that the grammar sees: the tokens, with names and constants made alike."""


class Fault(NamedTuple):
    detail: Message
    offset: int
    missing_operand: bool = False


@_node
class Statement(Node):
    """A statement. If it could not be parsed, it has a fault and is named by its first token."""

    name: str
    arguments: tuple[Node | None, ...] = ()
    """An argument that was left out is None."""
    fault: Fault | None = None
    tokens: Sequence[Token] = ()
    shape: Shape = ()


class DeferredStatement(Statement):
    """A statement whose shape is known to parse. Its tree is built when it is first wanted."""

    _parse: Callable[[], Statement]

    def __init__(
        self, name: str, tokens: Sequence[Token], shape: Shape, parse: Callable[[], Statement]
    ) -> None:
        vars(self).update(
            name=name, tokens=tokens, shape=shape, offset=tokens[0].start, _parse=parse
        )

    @cached_property
    def arguments(self) -> tuple[Node | None, ...]:
        return self._parse().arguments


class Line(NamedTuple):
    """IF, its THEN part, ELSE and its part are simply consecutive statements."""

    statements: tuple[Statement, ...]
    tokens: tuple[Token, ...] = ()
    is_split: bool = False
    """This is true if keywords had to be split out of longer words."""

    @property
    def faults(self) -> list[Fault]:
        return [statement.fault for statement in self.statements if statement.fault]

    def tokens_of(self, statement: Statement) -> list[Token]:
        start = statement.offset
        end = min((other.offset for other in self.statements if other.offset > start), default=None)
        return [t for t in self.tokens if start <= t.start and (end is None or t.start < end)]


def walk(roots: Iterable[Node | None]) -> Iterator[Node]:
    """Yields these nodes and every node inside them."""
    pending: list[object] = list(roots)
    for item in pending:
        if isinstance(item, Node):
            yield item
            pending.extend(vars(item).values())
        elif isinstance(item, tuple):
            pending.extend(item)
