"""BASIC's conversions and operators, written with the primitives.

An integer sum or product that needs more than 16 bits is a single in BASIC. Here it stays an INT
with wider bounds, rounded to 24 bits, which has the same value and prints the same.
"""

import math
from collections.abc import Callable

from n88py.compiler import ir
from n88py.compiler.ir import EXACT_IN_SINGLE, Callee, Expr
from n88py.compiler.primitives import Kind, Op
from n88py.runtime import double_maths, doubles, numbers, reading
from n88py.runtime.errors import BasicError, Error, illegal, too_long
from n88py.runtime.overflow import Overflow
from n88py.runtime.types import MAX_STRING, Type

_EXACT_IN_FLOAT = 2**53
_RELATIONS = {"<": Op.LT, "<=": Op.LE, ">": Op.GT, ">=": Op.GE, "=": Op.EQ, "<>": Op.NE}
_LOGIC: dict[str, Callable[[Expr, Expr], Expr]] = {
    "AND": lambda a, b: a & b,
    "OR": lambda a, b: a | b,
    "XOR": lambda a, b: a ^ b,
    "EQV": lambda a, b: ~(a ^ b),
    "IMP": lambda a, b: ~a | b,
}


def type_of(value: Expr) -> Type:
    return Type(value.kind.value)


def kind_of(type: Type) -> Kind:
    return Kind(type.value)


def number(value: Expr) -> Expr:
    if value.kind is Kind.STRING:
        raise BasicError(Error.TYPE_MISMATCH, "a string stands where a number is needed")
    return value


def host_number(value: Expr) -> Expr:
    """Converts a double to a float, since Python code expects an int or a float."""
    return ir.as_float(value) if number(value).kind is Kind.DOUBLE else value


def string(value: Expr) -> Expr:
    if value.kind is not Kind.STRING:
        raise BasicError(Error.TYPE_MISMATCH, "a number stands where a string is needed")
    return value


def condition(value: Expr) -> Expr:
    return value.args[0] if value.op is Op.TRUTH else ~number(value).equals(0)


def integer(value: Expr, low: int = -32768, high: int = 32767) -> Expr:
    """Rounds a number to an integer. A result outside the limits is an Overflow."""
    value = host_number(value)
    while value.op in (Op.NARROW, Op.INT_TO_FLOAT, Op.WIDEN):
        value = value.args[0]
    if value.constant and low <= value.data <= high:
        return ir.const(numbers.round_half_away(value.data))
    bounds = (max(low, value.low // 1), min(high, -(-value.high // 1)))
    if value.kind is Kind.INT:
        inside, result = ir.within(value, low, high), value
    else:
        above = ir.TRUE if value.low >= low else value > low - 0.5
        inside = above & (ir.TRUE if value.high <= high else value < high + 0.5)
        result = ir.round_to_int(value, bounds)
    return ir.guard(inside, result, numbers.to_integer, value, low, high, bounds=bounds)


def between(value: Expr, low: int, high: int) -> Expr:
    """Rounds a number to an integer. A result outside the limits is an Illegal function call."""
    value = host_number(value)
    if value.kind is not Kind.INT and (value.constant or low < 0):
        value = integer(value, min(low, -32768), max(high, 32767))
    if value.kind is Kind.INT:
        inside, result = ir.within(value, low, high), value
    else:
        # A half rounds away from zero.
        above = value >= low - 0.5 if low > 0 else value > low - 0.5
        inside, result = above & (value < high + 0.5), ir.round_to_int(value, (low, high))
    bounds = (max(low, result.low), min(high, result.high))
    return ir.guard(inside, result, _refuse, value, low, high, bounds=bounds)


def unsigned(value: Expr) -> Expr:
    return integer(value, -32768, 65535) & 0xFFFF


def _refuse(value: float, low: int, high: int) -> int:
    rounded = numbers.to_integer(value, -32768, max(high, 32767))
    raise illegal("{} is outside {} to {}", rounded, low, high)


def _no_divisor(dividend: int) -> int:
    raise BasicError(
        Error.DIVISION_BY_ZERO, "the divisor is 0, after it is rounded to a whole number"
    )


def _too_long(a: bytes, b: bytes) -> bytes:
    raise too_long(a + b)


class Arithmetic:
    """The operations that can overflow. The running program decides what an overflow does."""

    def __init__(self, overflow: Overflow) -> None:
        self._overflow = overflow

    def to_single(self, exact: Expr) -> Expr:
        exact = ir.as_float(exact)
        if exact.constant and exact.max_abs <= numbers.LARGEST_SINGLE:
            return ir.const(self._overflow.to_single(exact.data), Kind.SINGLE)
        return ir.to_single(exact, self._overflow.to_single)

    def double(self, operation: Callable[..., int], *args: Expr) -> Expr:
        """Calls a kernel whose last argument is what to do on overflow."""
        if (folded := ir.call(operation, Kind.DOUBLE, *args, doubles.refuse)).constant:
            return folded
        return self._unfolded(operation, *args)

    def _unfolded(self, operation: Callable[..., int], *args: Expr) -> Expr:
        """Leaves the call to run time, where a guard can check even constant arguments first."""
        on_overflow = ir.const(self._overflow.of_double)
        return Expr(Op.CALL, Kind.DOUBLE, *args, on_overflow, data=Callee(operation))

    def convert(self, value: Expr, kind: Kind) -> Expr:
        if kind is Kind.STRING:
            return string(value)
        if kind is Kind.INT:
            return integer(value)
        if kind is Kind.DOUBLE:
            return ir.as_double(number(value))
        if number(value).kind in (Kind.FLOAT, Kind.DOUBLE):
            return self.to_single(value)
        return ir.as_float(value, kind)

    def read(self, text: Expr, kind: Kind) -> Expr:
        """Reads a value for a variable of this kind. The caller still has to check its range."""
        if kind is Kind.STRING:
            return text
        if kind is Kind.DOUBLE:
            return self.double(reading.read_double, text)
        plain = ir.from_digits(text)
        general = ir.call(reading.read_float, Kind.FLOAT, text, bounds=ir.ANY)
        return ir.select(plain < math.inf, plain, general)

    def unary(self, operator: str, value: Expr) -> Expr:
        if operator == "NOT":
            return ir.truth(~value.args[0]) if value.op is Op.TRUTH else ~integer(value)
        return -number(value) if operator == "-" else value

    def binary(self, operator: str, a: Expr, b: Expr) -> Expr:
        if (a.kind is Kind.STRING) != (b.kind is Kind.STRING):
            raise BasicError(Error.TYPE_MISMATCH, "{} has a string and a number", operator)
        if operator in _RELATIONS:
            return ir.truth(ir.compare(_RELATIONS[operator], a, b))
        if operator == "<=>":  # This relation is true of any two values.
            return ir.truth((a <= b) | (a > b))
        if operator == "+" and a.kind is Kind.STRING:
            fits = ir.within(ir.length(a) + ir.length(b), high=MAX_STRING)
            return ir.guard(fits, ir.join(a, b), _too_long, a, b)
        if operator in ("\\", "MOD"):
            a, b = integer(a), integer(b)
            result = ir.remainder(a, b) if operator == "MOD" else ir.quotient(a, b)
            return ir.guard(~b.equals(0), result, _no_divisor, a)
        if operator in _LOGIC:
            return _logic(operator, a, b)
        if Kind.DOUBLE in (number(a).kind, b.kind):
            general = self._of_doubles(operator, ir.as_double(a), ir.as_double(b))
            if operator not in ("+", "-") or general.constant or not _is_short(b):
                return general
            addend = ir.as_float(b if operator == "+" else -b)
            quick = ir.call(doubles.add_short, Kind.DOUBLE, a, addend)
            return ir.select(~quick.equals(0), quick, general)
        return self._of_singles(operator, a, b)

    def _of_singles(self, operator: str, a: Expr, b: Expr) -> Expr:
        by_zero = self._overflow.single_by_zero
        if operator == "/":
            quotient = self.to_single(a / b)
            return ir.guard(~b.equals(0), quotient, by_zero, a, bounds=ir.RANGES[Kind.SINGLE])
        if operator == "^":
            if b.constant and b.low == 2:
                return self.to_single(ir.as_float(a) * ir.as_float(a))
            return _guarded_power(a, b, self.to_single(ir.maths("pow", a, b)), by_zero)
        exact = a + b if operator == "+" else a - b if operator == "-" else a * b
        if exact.kind is not Kind.INT:
            return self.to_single(exact)
        if exact.max_abs > _EXACT_IN_FLOAT:
            return self._of_singles(operator, ir.as_float(a, Kind.SINGLE), b)
        return _narrowed(exact)

    def _of_doubles(self, operator: str, a: Expr, b: Expr) -> Expr:
        by_zero = self._overflow.double_by_zero
        if operator == "*" and _is_power_of_two(a):
            a, b = b, a
        if operator in ("*", "/") and _is_power_of_two(b):
            twos = math.frexp(b.low)[1] - 1
            return self.double(doubles.scale, a, ir.const(twos if operator == "*" else -twos))
        if operator == "/":
            if b.constant and not b.data:
                return ir.call(by_zero, Kind.DOUBLE, a)
            return ir.guard(~b.equals(0), self.double(doubles.divide, a, b), by_zero, a)
        if operator == "^":
            if b.constant and b.low == 2:
                return self.double(doubles.multiply, a, a)
            return _guarded_power(a, b, self._unfolded(double_maths.power, a, b), by_zero)
        if operator == "*":
            return self.double(doubles.multiply, a, b)
        return self.double(doubles.add, a, b if operator == "+" else -b)


def _is_short(value: Expr) -> bool:
    return value.kind is Kind.SINGLE or (value.kind is Kind.INT and value.max_abs < 2**48)


def _is_power_of_two(double: Expr) -> bool:
    return double.constant and double.data > 0 and not double.data & doubles.FRACTION


def _guarded_power(base: Expr, exponent: Expr, power: Expr, by_zero: Callable[..., float]) -> Expr:
    whole = ir.TRUE if exponent.kind is Kind.INT else ir.floor(exponent).equals(exponent)
    defined = (base > 0) | (base < 0) & whole | base.equals(0) & (exponent >= 0)

    def undefined(base: float, exponent: float) -> float:
        if base:
            raise illegal("a negative number has no fractional power")
        return by_zero(1)

    return ir.guard(defined, power, undefined, base, exponent)


def _narrowed(exact: Expr) -> Expr:
    if exact.max_abs <= EXACT_IN_SINGLE:
        return exact
    if exact.constant:
        return ir.const(int(numbers.to_single(exact.data)))
    low, high = (int(numbers.to_single(bound)) for bound in exact.bounds)
    return Expr(Op.NARROW, Kind.INT, exact, bounds=(low, high))


def _logic(operator: str, a: Expr, b: Expr) -> Expr:
    """Applies a logical operator. Two comparisons give a condition, rather than -1 or 0."""
    conditions = a.op is b.op is Op.TRUTH
    a, b = (a.args[0], b.args[0]) if conditions else (integer(a), integer(b))
    result = _LOGIC[operator](a, b)
    return ir.truth(result) if conditions else result
