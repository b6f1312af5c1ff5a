"""What the values of a kernel are while it is compiled."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass

from n88py.compiler.native import cpython
from n88py.compiler.native.emitter import Emitter, float_literal

BOOL, INT, WIDE, FLOAT = "i1", "i64", "i128", "double"
"""In the order in which they widen."""
_ELEMENTS = {"B": "i8", "h": "i16", "i": "i32", "q": INT, "d": FLOAT}
_SCALARS = {bool: BOOL, int: INT, float: FLOAT}


class NotInSubset(Exception):
    """The kernel is at fault."""


@dataclass(eq=False)
class Known:
    """A Python object that is known when compiling."""

    value: object


@dataclass(eq=False)
class Scalar:
    type: str
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


@dataclass(eq=False)
class Span:
    """Bytes, or a buffer."""

    start: str
    length: str
    element: str = "i8"


@dataclass(eq=False)
class Record:
    """A tuple or a NamedTuple."""

    items: list["Value"]
    type: type = tuple


Value = Known | Scalar | Span | Record


def dynamic(out: Emitter, value: Value) -> Value:
    """As something that a variable can hold, if it is of such a type."""
    if isinstance(value, Record):
        return Record([dynamic(out, item) for item in value.items], value.type)
    if not isinstance(value, Known):
        return value
    known = value.value
    if isinstance(known, float):
        return Scalar(FLOAT, float_literal(known))
    if isinstance(known, bool):
        return Scalar(BOOL, str(known).lower())
    if isinstance(known, int):
        return Scalar(INT if -(2**63) <= known < 2**63 else WIDE, str(int(known)))
    if isinstance(known, bytes):
        return Span(out.bytes(known), str(len(known)))
    if isinstance(known, bytearray | array | memoryview):
        view = memoryview(known)  # While it lasts, the buffer cannot move.
        out.objects.append(view)
        return Span(cpython.pointer(cpython.elements(view)), str(len(view)), _ELEMENTS[view.format])
    if isinstance(known, tuple) and all(type(item) in _SCALARS for item in known):
        return Record([dynamic(out, Known(item)) for item in known], type(known))
    return value


def shape(value: Value) -> object:
    """Values of one shape fit the same variables, and the same compiled kernel."""
    match value:
        case Known(known):
            # A bound method is a new object each time.
            return known if isinstance(known, str) or callable(known) else id(known)
        case Scalar(type):
            return (type,)
        case Span(element=element):
            return "span", element
    return value.type, *map(shape, value.items)


def registers(value: Value) -> list[Scalar]:
    match value:
        case Known():
            return []
        case Scalar():
            return [value]
        case Span(start, length):
            return [Scalar("ptr", start), Scalar(INT, length)]
    return [register for item in value.items for register in registers(item)]


def rebuilt(like: Value, names: Iterator[str]) -> Value:
    """A value of the same shape, in other registers."""
    match like:
        case Known():
            return like
        case Scalar(type):
            return Scalar(type, next(names))
        case Span(element=element):
            return Span(next(names), next(names), element)
    return Record([rebuilt(item, names) for item in like.items], like.type)
