"""The intermediate form's expressions, which are made of the primitives.

No primitive can fail. A `guard` covers whatever may go wrong, and names the Python function to
call instead. Native code takes a side exit there, so no error is implemented twice. Each number
carries bounds, which let the compiler leave out the checks that cannot fail.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from types import CellType
from typing import Any, NamedTuple

from n88py.compiler.primitives import NUMBERS, Kind, Op
from n88py.runtime import doubles
from n88py.runtime.errors import BasicError
from n88py.runtime.kernels import is_kernel
from n88py.runtime.numbers import HUGE, LARGEST_SINGLE, TINY
from n88py.runtime.types import MAX_STRING

RANGES = {
    Kind.INT: (-32768, 32767),
    Kind.SINGLE: (-LARGEST_SINGLE, LARGEST_SINGLE),
    Kind.DOUBLE: (-HUGE, HUGE),
    Kind.FLOAT: (-HUGE, HUGE),
    Kind.STRING: (0, MAX_STRING),
}
_ELEMENTS = {"f": Kind.SINGLE, "#": Kind.DOUBLE, "d": Kind.FLOAT, "$": Kind.STRING}
EXACT_IN_SINGLE = 2**24
_Function = Callable[..., Any]
Bounds = tuple[float, float]
WIDE: Bounds = (-(2**62), 2**62)
ANY: Bounds = (-math.inf, math.inf)


class Buffer(NamedTuple):
    """A cell that holds an `array`, a bytearray (typecode B), doubles (#) or strings ($)."""

    cell: CellType
    typecode: str


class Callee(NamedTuple):
    function: Callable[..., Any]
    pure: bool = True
    """A pure function may be called twice for one result. Any other call is a whole step."""
    needs_native_exit: bool = False
    """This is set if the function touches variables, so that native code must exit first."""
    idle: int | bytes | None = None
    """A poll gives this result when no key is pressed."""
    polls: bool = False


class Rounding(NamedTuple):
    whole: bool
    rounds: bool
    overflows: bool
    underflows: bool
    slow: Callable[[float], float]


class Expr:
    """A node of an expression. A node that is used twice in a step is evaluated once."""

    __slots__ = ("args", "data", "depth", "high", "kind", "low", "min_nonzero", "offset", "op")

    def __init__(
        self,
        op: Op,
        kind: Kind,
        *args: "Expr",
        data: Any = None,
        bounds: Bounds | None = None,
        min_nonzero: float = 0.0,
    ) -> None:
        self.op, self.kind, self.args, self.data = op, kind, args, data
        self.low, self.high = bounds or RANGES.get(kind, (0, 1))
        """These are the bounds of a number, or of a string's length."""
        self.min_nonzero = 1.0 if kind is Kind.INT else min_nonzero
        """No value but zero has a smaller magnitude than this."""
        self.depth: int = 1 + max((arg.depth for arg in args), default=0)
        self.offset: int | None = None
        """The node's source is at this offset in its line, and an error points there."""

    def locate(self, offset: int) -> "Expr":
        """Gives this offset to the nodes that have none yet."""
        if self.offset is None and self.args:
            self.offset = offset
            for arg in self.args:
                arg.locate(offset)
        return self

    @property
    def bounds(self) -> Bounds:
        return self.low, self.high

    @property
    def max_abs(self) -> float:
        return max(-self.low, self.high)

    @property
    def whole(self) -> bool:
        """Says whether the value is sure to have no fraction."""
        if self.kind is Kind.INT or self.op in (Op.FLOOR, Op.INT_TO_FLOAT):
            return True
        if self.op is Op.TO_SINGLE:
            return bool(self.data.whole)
        if self.op in (Op.ADD, Op.SUB, Op.MUL, Op.NEG, Op.ABS, Op.WIDEN):
            return all(arg.whole for arg in self.args)
        return self.constant and self.low % 1 == 0

    @property
    def constant(self) -> bool:
        return self.op is Op.CONST

    # Arithmetic is exact on integers, and otherwise plain IEEE double.

    def __add__(self, other: "Operand") -> "Expr":
        kind, a, b = _paired(self, other)
        if b.constant and not b.data:
            return a
        return _arithmetic(Op.ADD, kind, a, b, (a.low + b.low, a.high + b.high))

    def __sub__(self, other: "Operand") -> "Expr":
        kind, a, b = _paired(self, other)
        if b.constant and not b.data:
            return a
        return _arithmetic(Op.SUB, kind, a, b, (a.low - b.high, a.high - b.low))

    def __mul__(self, other: "Operand") -> "Expr":
        kind, a, b = _paired(self, other)
        corners = [x * y for x in a.bounds for y in b.bounds]
        least = a.min_nonzero * b.min_nonzero
        return _arithmetic(Op.MUL, kind, a, b, (min(corners), max(corners)), least)

    def __truediv__(self, other: "Operand") -> "Expr":
        kind, a, b = _paired(as_float(self), other)
        most = a.max_abs / b.min_nonzero if b.min_nonzero else math.inf
        low = 0 if a.low >= 0 and b.low >= 0 else -most
        least = a.min_nonzero / (b.max_abs or 1)
        return Expr(Op.DIV, kind, a, b, bounds=(low, most), min_nonzero=least)

    def __neg__(self) -> "Expr":
        if self.constant:
            return const(-self.data, self.kind)
        return _unary(Op.NEG, self.kind, self, (-self.high, -self.low))

    def __abs__(self) -> "Expr":
        return self if self.low >= 0 else _unary(Op.ABS, self.kind, self, (0, self.max_abs))

    def __and__(self, other: "Operand") -> "Expr":
        if self.kind is Kind.BOOL and isinstance(other, Expr) and TRUE in (self, other):
            return other if self is TRUE else self
        return _bitwise(Op.AND, self, lift(other))

    def __or__(self, other: "Operand") -> "Expr":
        return _bitwise(Op.OR, self, lift(other))

    def __xor__(self, other: "Operand") -> "Expr":
        return _bitwise(Op.XOR, self, lift(other))

    def __invert__(self) -> "Expr":
        if self.kind is not Kind.BOOL:
            return self ^ -1
        if self.constant:
            return FALSE if self.data else TRUE
        if self.op in _OPPOSITES:
            return Expr(_OPPOSITES[self.op], Kind.BOOL, *self.args)
        return self.args[0] if self.op is Op.NOT else Expr(Op.NOT, Kind.BOOL, self)

    def __rshift__(self, bits: int) -> "Expr":
        bounds = (int(self.low) >> bits, int(self.high) >> bits)
        return Expr(Op.SHIFT, Kind.INT, self, const(bits), bounds=bounds)

    def __lt__(self, other: "Operand") -> "Expr":
        return compare(Op.LT, self, other)

    def __le__(self, other: "Operand") -> "Expr":
        return compare(Op.LE, self, other)

    def __gt__(self, other: "Operand") -> "Expr":
        return compare(Op.GT, self, other)

    def __ge__(self, other: "Operand") -> "Expr":
        return compare(Op.GE, self, other)

    def equals(self, other: "Operand") -> "Expr":
        return compare(Op.EQ, self, other)


Operand = Expr | int | float | bytes
TRUE, FALSE = (Expr(Op.CONST, Kind.BOOL, data=value) for value in (True, False))
_OPPOSITES = {Op.LT: Op.GE, Op.GE: Op.LT, Op.GT: Op.LE, Op.LE: Op.GT, Op.EQ: Op.NE, Op.NE: Op.EQ}
_KINDS = {int: Kind.INT, float: Kind.FLOAT, bytes: Kind.STRING}


def const(value: Any, kind: Kind | None = None) -> Expr:
    kind = kind or _KINDS.get(type(value), Kind.OBJECT)
    if kind is Kind.DOUBLE:
        near = doubles.narrowed(value)
        return Expr(Op.CONST, kind, data=value, bounds=(near, near))
    if kind in NUMBERS:
        least = abs(value) or 1.0
        return Expr(Op.CONST, kind, data=value, bounds=(value, value), min_nonzero=least)
    bounds = (len(value), len(value)) if kind is Kind.STRING else None
    return Expr(Op.CONST, kind, data=value, bounds=bounds)


def lift(value: object) -> Expr:
    return value if isinstance(value, Expr) else const(value)


def load(cell: CellType, kind: Kind, bounds: Bounds | None = None) -> Expr:
    """Reads a cell. The same node can be the destination of an assignment."""
    return Expr(Op.LOAD, kind, data=cell, bounds=bounds)


def item(buffer: Buffer, index: Operand, bounds: Bounds | None = None) -> Expr:
    """Reads an element at an index that is known to be valid. The node can also be assigned to."""
    kind = _ELEMENTS.get(buffer.typecode, Kind.INT)
    return Expr(Op.ITEM, kind, lift(index), data=buffer, bounds=bounds)


def seek(buffer: Buffer, start: Expr, key: int) -> Expr:
    """Walks down from `start` to the first element that is `key` or is not positive."""
    return Expr(Op.SEEK, Kind.INT, start, const(key), data=buffer)


def call(
    function: _Function | Callee, kind: Kind, *args: object, bounds: Bounds | None = None
) -> Expr:
    """Calls a function. A pure kernel whose arguments are constant is called while compiling."""
    callee = function if isinstance(function, Callee) else Callee(function)
    operands = [lift(arg) for arg in args]
    if callee.pure and is_kernel(callee.function) and all(arg.constant for arg in operands):
        with suppress(BasicError):  # The error is raised when the call is reached.
            result = callee.function(*(arg.data for arg in operands))
            return const(int(result) if kind is Kind.INT else result, kind)
    return Expr(Op.CALL, kind, *operands, data=callee, bounds=bounds)


def guard(
    condition: Expr, value: Expr, otherwise: _Function, *args: object, bounds: Bounds | None = None
) -> Expr:
    """Gives `value`, or `otherwise(*args)` if the condition fails. The args are evaluated first."""
    if condition is TRUE:
        return value
    slow = call(otherwise, value.kind, *args)
    bounds, least = bounds or value.bounds, value.min_nonzero
    return Expr(Op.GUARD, value.kind, condition, value, slow, bounds=bounds, min_nonzero=least)


def select(test: Expr, then: Operand, otherwise: Operand, bounds: Bounds | None = None) -> Expr:
    """Chooses between two values, and evaluates only the chosen one."""
    a, b = lift(then), lift(otherwise)
    if test is TRUE:
        return a
    assert a.kind is b.kind, (a.kind, b.kind)
    bounds = bounds or (min(a.low, b.low), max(a.high, b.high))
    least = min(a.min_nonzero, b.min_nonzero)
    return Expr(Op.SELECT, a.kind, test, a, b, bounds=bounds, min_nonzero=least)


def compare(op: Op, a: Expr, b: Operand) -> Expr:
    b = lift(b)
    if Kind.DOUBLE in (a.kind, b.kind):
        a, b = as_double(a), as_double(b)
    elif a.kind is not Kind.STRING:
        _, a, b = _paired(a, b)
    if op is Op.EQ and a.constant and b.constant:
        return TRUE if a.data == b.data else FALSE
    return Expr(op, Kind.BOOL, a, b)


def within(value: Expr, low: float = -math.inf, high: float = math.inf) -> Expr:
    """Tests low <= value <= high, leaving out a comparison that the bounds already settle."""
    above = TRUE if value.low >= low else value >= low
    return above & (TRUE if value.high <= high else value <= high)


def minimum(a: Expr, b: Expr) -> Expr:
    if a.high <= b.low and b.constant:
        return a
    return select(a < b, a, b, (min(a.low, b.low), min(a.high, b.high)))


def truth(condition: Expr) -> Expr:
    """Turns a condition into -1 or 0."""
    return Expr(Op.TRUTH, Kind.INT, condition, bounds=(-1, 0))


def as_float(value: Expr, kind: Kind = Kind.FLOAT) -> Expr:
    """Converts a number to a float. A double is rounded, and any other must fit exactly."""
    if value.kind is kind:
        return value
    if value.kind is Kind.DOUBLE:
        return call(doubles.narrowed, Kind.FLOAT, value, bounds=value.bounds)
    if value.constant:
        return const(float(value.data), kind)
    if value.op in (Op.INT_TO_FLOAT, Op.WIDEN):
        return as_float(value.args[0], kind)
    op = Op.INT_TO_FLOAT if value.kind is Kind.INT else Op.WIDEN
    return _unary(op, kind, value, value.bounds)


def as_double(value: Expr) -> Expr:
    """Converts a number that is in the range of doubles. The conversion is exact."""
    if value.kind is Kind.DOUBLE:
        return value
    convert = doubles.from_integer if value.kind is Kind.INT else doubles.from_float
    return call(convert, Kind.DOUBLE, value)


def to_single(exact: Expr, slow: Callable[[float], float]) -> Expr:
    """Rounds a float to a single. `slow` does that for values near or past a single's limits."""
    low, high = RANGES[Kind.SINGLE]
    # A tiny sum is exact, and is kept. The margin covers the rounding of the bounds themselves.
    is_multiple = exact.op is Op.MUL and any(a.whole for a in exact.args)
    may_shrink = exact.op not in (Op.ADD, Op.SUB) and not is_multiple
    underflows = may_shrink and exact.min_nonzero < 8 * TINY
    rounds = not _keeps_24_bits(exact)
    overflows = exact.max_abs > high * (1 + 2**-30)
    margin = 1 + 2**-20
    bounds = (max(low, min(0, exact.low * margin)), min(high, max(0, exact.high * margin)))
    data = Rounding(exact.whole, rounds, overflows, underflows, slow)
    min_nonzero = max(TINY if underflows else 0, exact.min_nonzero / margin)
    return Expr(Op.TO_SINGLE, Kind.SINGLE, exact, data=data, bounds=bounds, min_nonzero=min_nonzero)


def _keeps_24_bits(exact: Expr) -> bool:
    if exact.whole and exact.max_abs <= EXACT_IN_SINGLE:
        return True
    if exact.op not in (Op.MUL, Op.DIV):
        return False
    a, b = exact.args
    pairs = [(a, b), (b, a)] if exact.op is Op.MUL else [(a, b)]
    return any(x.op is Op.WIDEN and y.constant and math.frexp(y.data)[0] == 0.5 for x, y in pairs)


def exactly(value: Expr, kind: Kind) -> Expr:
    """Changes the kind of a host float that is known to be a value of the narrower kind."""
    return _unary(Op.EXACT, kind, value, value.bounds)


def round_to_int(value: Expr, bounds: Bounds) -> Expr:
    """Rounds a float, with halves away from zero. The result must be known to be within bounds."""
    return Expr(Op.ROUND_TO_INT, Kind.INT, as_float(value), bounds=bounds)


def truncated(value: Expr, bounds: Bounds) -> Expr:
    """Gives the whole part of a float that is known not to be negative."""
    return Expr(Op.TRUNCATE, Kind.INT, value, bounds=bounds)


def floor(value: Expr) -> Expr:
    if value.kind is Kind.DOUBLE:
        return call(doubles.floor, Kind.DOUBLE, value)
    bounds = (value.low // 1, value.high // 1)
    return Expr(Op.FLOOR, value.kind, value, bounds=bounds, min_nonzero=1.0)


def maths(name: str, *args: Expr, bounds: Bounds = ANY) -> Expr:
    """Applies sqrt, sin, cos, tan, atan, exp, log or pow to arguments that are in its domain."""
    return Expr(Op.MATHS, Kind.FLOAT, *map(as_float, args), data=name, bounds=bounds)


def quotient(a: Expr, b: Expr) -> Expr:
    """Divides two integers, and rounds towards zero."""
    low = 0 if a.low >= 0 and b.low >= 0 else -a.max_abs
    return Expr(Op.QUOTIENT, Kind.INT, a, b, bounds=(low, a.max_abs))


def remainder(a: Expr, b: Expr) -> Expr:
    most = min(a.max_abs, max(b.max_abs - 1, 0))
    return Expr(Op.REMAINDER, Kind.INT, a, b, bounds=(0 if a.low >= 0 else -most, most))


# The caller of a string operation must know that its result fits in 255 bytes.


def length(text: Expr) -> Expr:
    if text.constant:
        return const(len(text.data))
    return Expr(Op.LENGTH, Kind.INT, text, bounds=text.bounds)


def byte(text: Expr, index: Operand) -> Expr:
    return Expr(Op.BYTE, Kind.INT, text, lift(index), bounds=(0, 255))


def character(code: Expr) -> Expr:
    if code.constant and 0 <= code.data <= 255:
        return const(bytes([code.data]))
    return Expr(Op.CHARACTER, Kind.STRING, code, bounds=(1, 1))


def part(text: Expr, start: Operand, stop: Operand) -> Expr:
    """Slices a string as Python does. Neither bound may be negative."""
    return Expr(Op.SLICE, Kind.STRING, text, lift(start), lift(stop), bounds=(0, text.high))


def join(a: Expr, b: Expr) -> Expr:
    return Expr(Op.JOIN, Kind.STRING, a, b, bounds=(0, min(MAX_STRING, a.high + b.high)))


def repeat(code: Expr, count: Expr) -> Expr:
    return Expr(Op.REPEAT, Kind.STRING, code, count)


def find(text: Expr, sought: Expr, start: Expr) -> Expr:
    """Searches a string as `bytes.find` does."""
    return Expr(Op.FIND, Kind.INT, text, sought, start, bounds=(-1, MAX_STRING))


def digits(number: Expr, base: int) -> Expr:
    """Writes an integer that is not negative in base 8, 10 or 16."""
    return Expr(Op.DIGITS, Kind.STRING, number, data=base, bounds=(1, 22))


def from_digits(text: Expr) -> Expr:
    """Reads a minus, 1 to 15 digits and a point, between spaces.

    Other text gives infinity, or else the number that VAL reads in it.
    """
    return Expr(Op.FROM_DIGITS, Kind.FLOAT, text, bounds=ANY)


def _unary(op: Op, kind: Kind, value: Expr, bounds: Bounds) -> Expr:
    """Makes a node for an operation that keeps its operand's magnitude."""
    return Expr(op, kind, value, bounds=bounds, min_nonzero=value.min_nonzero)


def _paired(a: Expr, other: Operand) -> tuple[Kind, Expr, Expr]:
    b = lift(other)
    if a.kind is Kind.INT and b.kind is Kind.INT:
        return Kind.INT, a, b
    return Kind.FLOAT, as_float(a), as_float(b)


def _arithmetic(
    op: Op, kind: Kind, a: Expr, b: Expr, bounds: Bounds, min_nonzero: float = 0
) -> Expr:
    if a.constant and b.constant:
        return const(bounds[0], kind)
    return Expr(op, kind, a, b, bounds=bounds, min_nonzero=min_nonzero)


def _bitwise(op: Op, a: Expr, b: Expr) -> Expr:
    if op is Op.AND and a.kind is Kind.INT and a.constant and b.constant:
        return const(a.data & b.data)
    if a.kind is Kind.BOOL:
        return Expr(op, Kind.BOOL, a, b)
    top = 1 << int(max(a.high, b.high, -a.low - 1, -b.low - 1)).bit_length()
    bounds: Bounds = (0 if a.low >= 0 and b.low >= 0 else -top, top - 1)
    if op is Op.AND and (masks := [x.high for x in (a, b) if x.low >= 0]):
        bounds = (0, min(masks))
    return Expr(op, Kind.INT, a, b, bounds=bounds)
