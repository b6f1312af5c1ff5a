"""Variables and arrays as Python's own numbers, strings and lists."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from n88py import charset
from n88py.interpreter.parts import Parts
from n88py.messages import Message
from n88py.runtime import doubles, numbers
from n88py.runtime.errors import BasicError, Error, illegal, too_long
from n88py.runtime.types import MAX_STRING, Type, Value
from n88py.runtime.variables import Array, Holder
from n88py.syntax import tree


class Access:
    """Reads and sets variables. A value that does not fit raises an error, and changes nothing."""

    def __init__(self, parts: Parts) -> None:
        self._state, self._text = parts.state, parts.pc.text

    def get(self, name: str) -> Any:
        holder = self._holder(name)
        values = [self._to_python(value, holder.type) for value in holder.values()]
        if not isinstance(holder, Array):
            return values[0]
        if not holder.shape:
            raise KeyError(f"the array {holder.name} has had no DIM")
        return _nested(values, holder.shape)

    def set(self, name: str, value: Any) -> None:
        holder = self._holder(name)
        if not isinstance(holder, Array):
            holder.store(0, [self._to_basic(value, holder.type)])
            return
        shape, elements = _flattened(value)
        values = [self._to_basic(element, holder.type) for element in elements]
        if not shape:
            raise TypeError(f"the array {holder.name} takes a list")
        if not holder.shape:
            base = self._state.settings.base or 0
            self._state.variables.dimension(holder, base, *(extent - 1 + base for extent in shape))
        elif shape != holder.shape:
            raise ValueError(f"the array {holder.name} has the shape {holder.shape}, not {shape}")
        holder.store(0, values)

    def _holder(self, name: str) -> Holder:
        if not isinstance(name, str):
            raise TypeError(f"a variable's name is a str, not {name!r}")
        state, stem = self._state, name.rstrip().removesuffix("()")
        match state.program.parser.parse_expression(charset.encode_lossy(stem)):
            case tree.Variable(bare, ()):
                find = state.variables.scalar if stem == name.rstrip() else state.variables.array
                return find(state.settings.typed(bare))
        raise KeyError(f"{name!r} names neither a variable, as X# does, nor an array, as A() does")

    def _to_python(self, value: Value, type: Type) -> int | float | str:
        if isinstance(value, bytes):
            return charset.decode(value, self._text.graphic)
        return doubles.to_float(int(value)) if type is Type.DOUBLE else value

    def _to_basic(self, value: Any, type: Type) -> Value:
        wanted: Any = str if type is Type.STRING else Real
        if not isinstance(value, wanted):
            kind = Message("string") if type is Type.STRING else Message("number")
            raise BasicError(Error.TYPE_MISMATCH, "{!r:.40} is not a {}", value, kind)
        if isinstance(value, str):
            data = encode(value, self._text.graphic)
            if len(data) > MAX_STRING:
                raise too_long(data)
            return data
        # The range is tested first, as an int may be too large for a float. NaN fails it too.
        number = float(value) if abs(value) < numbers.HUGE else numbers.HUGE
        if type is Type.SINGLE:
            number = numbers.to_single(number)
        if abs(number) >= numbers.HUGE:
            raise BasicError(Error.OVERFLOW, "a number must be finite, and below 1.7E+38")
        if type is Type.INTEGER:
            return numbers.to_integer(number)
        if type is Type.DOUBLE:
            return doubles.from_float(number)
        return number if abs(number) >= numbers.TINY else 0.0


def encode(text: str, graphic: bool) -> bytes:
    try:
        return charset.encode(text, graphic)
    except UnicodeEncodeError as error:
        raise illegal("the machine has no character {!r}", error.object[error.start]) from None


def _nested(values: list[Any], shape: tuple[int, ...]) -> list[Any]:
    """Makes nested lists. The first subscript varies fastest, and indexes the outermost list."""
    extent, *inner = shape
    return [_nested(values[i::extent], shape[1:]) for i in range(extent)] if inner else values


def _flattened(value: Any) -> tuple[tuple[int, ...], list[Any]]:
    """Returns the shape and the elements of nested lists, as the reverse of `_nested`."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return (), [value]
    rows = [_flattened(row) for row in value]
    if len({shape for shape, _ in rows}) != 1:
        raise ValueError("an array's lists cannot be empty, or differ in length")
    columns = zip(*(elements for _, elements in rows), strict=True)
    return (len(rows), *rows[0][0]), [element for column in columns for element in column]
