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
    """Where it starts, in the line's bytes."""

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
    """Its name is as typed, so without a suffix if DEFINT or its kin decides the type."""

    name: str
    subscripts: "tuple[Expression, ...]" = ()


@_node
class Call(Node):
    """Of a keyword, or of FN and a name."""

    name: str
    arguments: "tuple[Expression, ...]"


@_node
class Unary(Node):
    """A sign, or NOT."""

    operator: str
    operand: "Expression"


@_node
class Binary(Node):
    """Any other operator."""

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
    """As typed. A full stop stands for the latest line."""

    text: str


@_node
class Label(Node):
    """Its name has no star."""

    name: str


@_node
class Word(Node):
    """A keyword or a mark that is an option: XOR, NEXT, a semicolon, or 0 for "no line"."""

    text: str


@_node
class Point(Node):
    """(x,y), or STEP(x,y) if it is relative."""

    relative: bool
    x: "Expression"
    y: "Expression"


@_node
class LineRange(Node):
    """An open end is None. A single line is both ends."""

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


class Fault(NamedTuple):
    detail: Message
    offset: int
    missing_operand: bool = False


@_node
class Statement(Node):
    """If it could not be parsed it has a fault, and its name is its first token."""

    name: str
    arguments: tuple[Node | None, ...] = ()
    """None for whatever was left out."""
    fault: Fault | None = None
    tokens: Sequence[Token] = ()
    shape: tuple[str, ...] = ()
    """Its tokens, less what names and constants they are. The grammar sees no more than this."""


class DeferredStatement(Statement):
    """One of a shape that is known to parse. Its tree is built when it is first wanted."""

    _parse: Callable[[], Statement]

    def __init__(
        self,
        name: str,
        tokens: Sequence[Token],
        shape: tuple[str, ...],
        parse: Callable[[], Statement],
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
    """Keywords had to be split out of longer words."""

    @property
    def faults(self) -> list[Fault]:
        return [statement.fault for statement in self.statements if statement.fault]

    def tokens_of(self, statement: Statement) -> list[Token]:
        start = statement.offset
        end = min((other.offset for other in self.statements if other.offset > start), default=None)
        return [t for t in self.tokens if start <= t.start and (end is None or t.start < end)]


def walk(roots: Iterable[Node | None]) -> Iterator[Node]:
    """These nodes and everything in them."""
    pending: list[object] = list(roots)
    for item in pending:
        if isinstance(item, Node):
            yield item
            pending.extend(vars(item).values())
        elif isinstance(item, tuple):
            pending.extend(item)
