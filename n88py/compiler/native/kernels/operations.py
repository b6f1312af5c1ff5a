"""This module lowers Python's operators on numbers, bytes and the fields of Shared objects."""

import ctypes
from types import CellType

from n88py.compiler.native import cpython, lir
from n88py.compiler.native.kernels.checks import ARENA_BYTES, Checks, is_natural_constant
from n88py.compiler.native.lir import BOOL, FLOAT, I8, INT, POINTER, Opcode, Scalar, Type
from n88py.compiler.native.values import Known, NotInSubset, Record, Span, Value, dynamic

_FIELDS = {ctypes.c_int64: INT, ctypes.c_bool: BOOL, ctypes.py_object: POINTER}
_RANGES = {I8: (0, 255), lir.I16: (-(2**15), 2**15 - 1), lir.I32: (-(2**31), 2**31 - 1)}


class Operations(Checks):
    def scalar(self, value: Value, type: Type | None = None) -> Scalar:
        if not isinstance(number := dynamic(value), Scalar):
            raise NotInSubset("a number is needed")
        if type is FLOAT:
            self.assume_exact(number)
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

    def span(self, value: Value) -> Span:
        if not isinstance(span := dynamic(value), Span):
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

    def _unified(self, left: Value, right: Value) -> tuple[Scalar, Scalar]:
        """Converts two numbers to floats if either is one, and otherwise to integers."""
        a, b = self.scalar(left), self.scalar(right)
        type = FLOAT if FLOAT in (a.type, b.type) else INT
        return self.scalar(a, type), self.scalar(b, type)

    def arithmetic(self, opcode: Opcode, left: Value, right: Value) -> Scalar:
        """`div` and `rem` round down, as Python's // and % do."""
        a, b = self._unified(left, right)
        if a.type is FLOAT:
            if opcode not in ("add", "sub", "mul"):
                raise NotInSubset(f"{opcode} does not take a float")
            return self.op(opcode, a, b)
        self.check_operands(opcode, a, b)
        if opcode in ("div", "rem"):
            return self._divide(opcode, a, b)
        self.estimate(result := self.op(opcode, a, b), opcode, a, b)
        return result

    def _divide(self, opcode: Opcode, a: Scalar, b: Scalar) -> Scalar:
        self.require(self.op("gt", b, 0), "a divisor is not positive")
        rest = self.op("rem", a, b)
        sign = self.op("shr", rest, 63)
        if opcode == "rem":
            return self.op("add", rest, self.op("and", sign, b))
        return self.op("add", sign, self.op("div", a, b))

    def compare(self, relation: Opcode, left: Value, right: Value) -> Scalar:
        return self.op(relation, *self._unified(left, right))

    def extreme(self, relation: Opcode, left: Value, right: Value) -> Scalar:
        """Returns the right operand if it stands in this relation to the left, else the left."""
        a, b = self._unified(left, right)
        return self.select(self.op(relation, b, a), b, a)

    def checked_index(self, span: Span, index: Value) -> Scalar:
        position = self.scalar(index, INT)
        if isinstance(position, lir.Constant) and position.value < 0:
            position = self.op("add", span.length, position)
        self.require(self.op("below", position, span.length), "an index is outside its buffer")
        return position

    def checked_slice(self, span: Span, start: Value | None, stop: Value | None) -> Span:
        bounds = [self.scalar(bound, INT) if bound else None for bound in (start, stop)]
        for bound in bounds:
            if bound and not is_natural_constant(bound):
                self.require(self.op("ge", bound, 0), "a slice has a negative bound")
        return self.slice(span, *bounds)

    def allocate(self, length: Scalar) -> Span:
        self.uses_arena, arena = True, self.memory.arena
        used = self.load(INT, arena)
        after = self.op("add", used, length)
        self.require(self.op("below", after, ARENA_BYTES - 16))
        self.store(arena, after)
        return Span(self.element(self.element(arena, 8), used), length)

    def copy_of(self, cell: CellType) -> Scalar:
        if self.cell is not None and self.cell is not cell:
            raise NotInSubset("a kernel may use only one cell")
        self.cell = cell
        return self.memory.cell_copy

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
        stored = self.scalar(self.truth(value), I8) if type is BOOL else self.scalar(value, INT)
        self.store(pointer, stored)


def _field(holder: object, name: str) -> tuple[Type, Scalar | None]:
    for cls in type(holder).__mro__:
        if c_type := dict(vars(cls).get("_fields_", ())).get(name):
            offset = getattr(cls, name).offset
            return _FIELDS[c_type], cpython.buffer_symbol(holder, type(holder).__name__, offset)
    return INT, None
