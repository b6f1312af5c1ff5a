"""This module lowers Python's operators on numbers, bytes and the fields of Shared objects."""

import ctypes
from typing import Any

from n88py.compiler.native import cpython, lir
from n88py.compiler.native.kernels import wide
from n88py.compiler.native.kernels.checks import Checks, Faults
from n88py.compiler.native.lir import BOOL, FLOAT, I8, INT, POINTER, Opcode, Scalar, Type
from n88py.compiler.native.values import Known, NotInSubset, Record, Span, Value, Wide, dynamic

ARENA_BYTES = 1 << 16
_FIELDS = {ctypes.c_int64: INT, ctypes.c_bool: BOOL, ctypes.py_object: POINTER}
_RANGES = {I8: (0, 255), lir.I16: (-(2**15), 2**15 - 1), lir.I32: (-(2**31), 2**31 - 1)}
_MAY_WRAP = ("add", "sub", "mul", "shl")


class Operations(Checks):
    def __init__(self, function: lir.Function, arena: Scalar, faults: Faults | None) -> None:
        """New bytes go into the arena, whose first word counts the bytes in use."""
        super().__init__(function, faults)
        self.arena = arena
        self.uses_arena = False

    def number(self, value: Value) -> Scalar | Wide:
        number = dynamic(value)
        if not isinstance(number, Scalar | Wide):
            raise NotInSubset("a number is needed")
        return number

    def scalar(self, value: Value, type: Type | None = None) -> Scalar:
        number = self.number(value)
        if isinstance(number, Wide):
            if type is FLOAT:
                raise NotInSubset("a Wide must become an int before it becomes a float")
            low, high = number.low, number.high
            self.assume(lambda: self.op("eq", high, self.op("shr", low, 63)), "a Wide is too large")
            return self.scalar(low, type)
        if number.type is FLOAT and type is INT:
            self.assume(
                lambda: self.op("lt", self.op("abs", number), 2.0**63), "a float is too large"
            )
        if number.type is INT and type in _RANGES:
            self.assume_within(number, *_RANGES[type], "a number does not fit its buffer")
        return self.convert(number, type or number.type)

    def natural(self, value: Value) -> Scalar:
        number = self.scalar(value, INT)
        self.assume(lambda: self.op("ge", number, 0), "a number is negative")
        return number

    def widened(self, value: Value) -> Wide:
        return wide.extended(self, self.number(value))

    def span(self, value: Value) -> Span:
        span = dynamic(value)
        if not isinstance(span, Span):
            raise NotInSubset("bytes or a buffer is needed")
        return span

    def truth(self, value: Value) -> Known | Scalar:
        match value:
            case Known():
                return Known(bool(value.value))
            case Record():
                return Known(bool(value.items))
            case Span():
                return self.op("ne", value.length, 0)
            case Scalar() if value.type is BOOL:
                return value
        return self.compare("ne", value, Known(0))

    def _unified(self, left: Value, right: Value, is_wide: bool = False) -> tuple[Any, Any]:
        """Converts two numbers to floats, to Wides or to integers."""
        a, b = self.number(left), self.number(right)
        if any(isinstance(each, Scalar) and each.type is FLOAT for each in (a, b)):
            return self.scalar(a, FLOAT), self.scalar(b, FLOAT)
        if is_wide or isinstance(a, Wide) or isinstance(b, Wide):
            return self.widened(a), self.widened(b)
        return self.convert(a, INT), self.convert(b, INT)

    def arithmetic(self, opcode: Opcode, left: Value, right: Value, is_wide: bool = False) -> Value:
        """For integers, `div` and `rem` round down, as Python's // and % do."""
        is_mask = opcode == "and" and any(map(_is_natural_constant, (left, right)))
        if opcode == "shl" or not (opcode in _MAY_WRAP or is_mask):
            self.assume_exact(right)
        if not (opcode in _MAY_WRAP or is_mask):
            self.assume_exact(left)
        a, b = self._unified(left, right, is_wide)
        if isinstance(a, Scalar) and a.type is FLOAT:
            self.assume_exact(left)
            self.assume_exact(right)
            return self.op(opcode, a, b)
        if opcode in ("shl", "shr"):
            count, most = (b.low, 127) if isinstance(b, Wide) else (b, 63)
            self.assume_within(count, 0, most, "a shift is too long or negative")
        if isinstance(a, Wide):
            result: Value = wide.arithmetic(self, opcode, a, b)
        else:
            result = (
                self._divide(opcode, a, b) if opcode in ("div", "rem") else self.op(opcode, a, b)
            )
        if opcode in _MAY_WRAP:
            self.estimate(result, opcode, a, b)
        return result

    def _divide(self, opcode: Opcode, a: Scalar, b: Scalar) -> Scalar:
        self.require(self.op("gt", b, 0), "a divisor is not positive")
        rest = self.op("rem", a, b)
        sign = self.op("shr", rest, 63)
        if opcode == "rem":
            return self.op("add", rest, self.op("and", sign, b))
        return self.op("add", sign, self.op("div", a, b))

    def compare(self, relation: Opcode, left: Value, right: Value) -> Scalar:
        a, b = self._unified(left, right)
        return (
            wide.compare(self, relation, a, b) if isinstance(a, Wide) else self.op(relation, a, b)
        )

    def extreme(self, relation: Opcode, left: Value, right: Value) -> Scalar:
        """Returns the right operand if it stands in this relation to the left, else the left."""
        a, b = map(self.scalar, self._unified(left, right))
        return self.select(self.op(relation, b, a), b, a)

    def checked_index(self, span: Span, index: Value) -> Scalar:
        position = self.scalar(index, INT)
        if _is_negative_constant(index):
            position = self.op("add", span.length, position)
        self.require(self.op("below", position, span.length), "an index is outside its buffer")
        return position

    def checked_slice(self, span: Span, start: Value | None, stop: Value | None) -> Span:
        """Only a constant bound may be negative, and so count from the end."""

        def position(bound: Value) -> Scalar:
            number = self.scalar(bound, INT)
            if _is_negative_constant(bound):
                return self.extreme("gt", self.op("add", span.length, number), Known(0))
            if not isinstance(bound, Known):
                self.require(self.op("ge", number, 0), "a slice has a negative bound")
            return number

        return self.slice(span, *(position(bound) if bound else None for bound in (start, stop)))

    def allocate(self, length: Scalar) -> Span:
        self.uses_arena = True
        used = self.load(INT, self.arena)
        after = self.op("add", used, length)
        self.require(self.op("below", after, ARENA_BYTES - 16))
        self.store(self.arena, after)
        return Span(self.element(self.element(self.arena, 8), used), length)

    def read_field(self, holder: object, name: str) -> Value | None:
        """Returns None unless the holder is a Shared object that has this field."""
        type, pointer = _field(holder, name)
        if pointer is None:
            return None
        if type is BOOL:
            return self.op("ne", self.load(I8, pointer), 0)
        value = self.load(type, pointer)
        return self.span_of(value) if type is POINTER else value

    def write_field(self, holder: object, name: str, value: Value) -> None:
        type, pointer = _field(holder, name)
        if pointer is None or type is POINTER:
            raise NotInSubset(f"{name} is not a Word or a Flag")
        self.store(
            pointer, self.scalar(self.truth(value), I8) if type is BOOL else self.scalar(value, INT)
        )


def _field(holder: object, name: str) -> tuple[Type, Scalar | None]:
    for cls in type(holder).__mro__:
        if c_type := dict(vars(cls).get("_fields_", ())).get(name):
            offset = getattr(cls, name).offset
            return _FIELDS[c_type], cpython.buffer_symbol(holder, type(holder).__name__, offset)
    return INT, None


def _is_negative_constant(value: Value) -> bool:
    return isinstance(value, Known) and isinstance(value.value, int) and value.value < 0


def _is_natural_constant(value: Value) -> bool:
    return isinstance(constant := dynamic(value), lir.Constant) and constant.value >= 0
