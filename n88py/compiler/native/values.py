"""While code is lowered, a value is a scalar, a group of scalars or a known Python object."""

from array import array
from collections.abc import Iterator
from typing import Any

from n88py.compiler.native import cpython
from n88py.compiler.native.lir import BOOL, FLOAT, I8, I16, I32, INT, Constant, Scalar, Type

_ELEMENTS = {"B": I8, "h": I16, "i": I32, "q": INT, "d": FLOAT}


class NotInSubset(Exception):
    """A kernel does something that would not mean the same in native code."""


class Known:
    """This Python object is known when compiling."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Span:
    """A span is a string or a buffer. The byte after a string's end can always be read."""

    def __init__(
        self, start: Scalar, length: Scalar, element: Type = I8, owner: Scalar | None = None
    ) -> None:
        self.start, self.length, self.element = start, length, element
        self.owner = owner
        """This is the bytes object that equals the span, if there is one."""


class Record:
    """A record is a tuple or a NamedTuple."""

    def __init__(self, items: list["Value"], type: Any = tuple) -> None:
        self.items, self.type = items, type


Value = Known | Scalar | Span | Record


def dynamic(value: Value) -> Value:
    """Turns a known number, string or buffer into scalars, which a variable can hold."""
    if isinstance(value, Record):
        return Record([dynamic(item) for item in value.items], value.type)
    if not isinstance(value, Known):
        return value
    match known := value.value:
        case float():
            return Constant(FLOAT, known)
        case bool():
            return Constant(BOOL, int(known))
        case int():
            if not -(2**63) <= known < 2**63:
                raise NotInSubset("a constant needs more than 64 bits")
            return Constant(INT, known)
        case bytes():
            start, owner = (cpython.object_symbol(known, at) for at in (cpython.BYTES, 0))
            return Span(start, Constant(INT, len(known)), owner=owner)
        case bytearray() | array() | memoryview():
            element = _ELEMENTS[memoryview(known).format]
            return Span(cpython.buffer_symbol(known), Constant(INT, len(known)), element)
        case tuple() if all(type(item) in (bool, int, float) for item in known):
            return Record([dynamic(Known(item)) for item in known], type(known))
    return value


def python_type(value: Value) -> type:
    if isinstance(value, Scalar):
        return {BOOL: bool, FLOAT: float}.get(value.type, int)
    if isinstance(value, Known):
        return type(value.value)
    return bytes if isinstance(value, Span) else value.type


def shape(value: Value) -> object:
    """Values of one shape fit the same variables and the same compiled kernel."""
    match value:
        case Scalar():
            return (value.type,)
        case Known(value=known):
            # A bound method is a new object each time, so its id would never match.
            return known if isinstance(known, str) or callable(known) else id(known)
        case Span():
            return Span, value.element
    return value.type, *map(shape, value.items)


def scalars(value: Value) -> list[Scalar]:
    match value:
        case Scalar():
            return [value]
        case Known():
            return []
        case Span():
            return [value.start, value.length]
    return [scalar for item in value.items for scalar in scalars(item)]


def rebuilt(like: Value, parts: Iterator[Scalar]) -> Value:
    """Makes a value of the same shape from other scalars."""
    match like:
        case Scalar():
            return next(parts)
        case Known():
            return like
        case Span():
            return Span(next(parts), next(parts), like.element)
    return Record([rebuilt(item, parts) for item in like.items], like.type)
