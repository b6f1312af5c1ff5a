"""BASIC's conversions and operators, in terms of the primitives.

An integer sum or product that leaves 16 bits is a single in BASIC. Here it stays an INT with wider
bounds, rounded to 24 bits: that is the same value, and it prints the same.
"""

from functools import partial

from n88py.compiler import ir
from n88py.compiler.ir import EXACT_IN_SINGLE, Expr
from n88py.compiler.primitives import Kind, Op
from n88py.runtime import numbers
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.overflow import Overflow
from n88py.runtime.types import MAX_STRING, Type

_EXACT_IN_DOUBLE = 2**53
_RELATIONS = {"<": Op.LT, "<=": Op.LE, ">": Op.GT, ">=": Op.GE, "=": Op.EQ, "<>": Op.NE}


def type_of(value: Expr) -> Type:
    return Type(value.kind.value)


def kind_of(type: Type) -> Kind:
    return Kind(type.value)


def number(value: Expr) -> Expr:
    if value.kind is Kind.STRING:
        raise BasicError(Error.TYPE_MISMATCH, "a string stands where a number is needed")
    return value


def string(value: Expr) -> Expr:
    if value.kind is not Kind.STRING:
        raise BasicError(Error.TYPE_MISMATCH, "a number stands where a string is needed")
    return value


def condition(value: Expr) -> Expr:
    return value.args[0] if value.op is Op.TRUTH else ~number(value).equals(0)


def integer(value: Expr, low: int = -32768, high: int = 32767) -> Expr:
    """Rounded, or else Overflow."""
    while value.op in (Op.NARROW, Op.INT_TO_FLOAT, Op.WIDEN):
        value = value.args[0]
    if number(value).constant and low <= value.data <= high:
        return ir.const(numbers.round_half_away(value.data))
    bounds = (max(low, value.low // 1), min(high, -(-value.high // 1)))
    if value.kind is Kind.INT:
        inside, result = ir.within(value, low, high), value
    else:
        inside = (ir.TRUE if value.low >= low else value > low - 0.5) & (
            ir.TRUE if value.high <= high else value < high + 0.5
        )
        result = ir.round_to_int(value, bounds)
    return ir.guard(inside, result, numbers.to_integer, value, low, high, bounds=bounds)


def between(value: Expr, low: int, high: int) -> Expr:
    """Rounded, or else Illegal function call."""
    if number(value).kind is not Kind.INT and (value.constant or low < 0):
        value = integer(value, min(low, -32768), max(high, 32767))
    if value.kind is Kind.INT:
        inside, result = ir.within(value, low, high), value
    else:
        inside, result = (
            (value > low - 0.5) & (value < high + 0.5),
            ir.round_to_int(value, (low, high)),
        )
    bounds = (max(low, result.low), min(high, result.high))
    return ir.guard(inside, result, _refuse, value, low, high, bounds=bounds)


def unsigned(value: Expr) -> Expr:
    return integer(value, -32768, 65535) & 0xFFFF


def _refuse(value: float, low: int, high: int) -> int:
    raise illegal(
        f"{numbers.to_integer(value, -32768, max(high, 32767))} is outside {low} to {high}"
    )


def _no_divisor(dividend: int) -> int:
    raise BasicError(Error.DIVISION_BY_ZERO)


def _too_long(a: bytes, b: bytes) -> bytes:
    raise BasicError(Error.STRING_TOO_LONG, f"{len(a + b)} bytes is more than {MAX_STRING}")


class Arithmetic:
    """The operations that can overflow softly, which is the running program's business."""

    def __init__(self, overflow: Overflow) -> None:
        self._overflow = overflow

    def round_to(self, exact: Expr, kind: Kind) -> Expr:
        slow = partial(self._overflow.round_to, type=Type(kind.value))
        if exact.constant and exact.max_abs <= numbers.LARGEST[Type(kind.value)]:
            return ir.const(slow(float(exact.data)), kind)
        return ir.round_to(ir.as_float(exact), kind, slow)

    def convert(self, value: Expr, kind: Kind) -> Expr:
        if kind is Kind.STRING:
            return string(value)
        if kind is Kind.INT:
            return integer(value)
        if number(value).kind is Kind.FLOAT or (value.kind, kind) == (Kind.DOUBLE, Kind.SINGLE):
            return self.round_to(value, kind)
        return ir.as_float(value, kind)

    def unary(self, operator: str, value: Expr) -> Expr:
        if operator == "NOT":
            return ir.truth(~value.args[0]) if value.op is Op.TRUTH else ~integer(value)
        return -number(value) if operator == "-" else value

    def binary(self, operator: str, a: Expr, b: Expr) -> Expr:
        if (a.kind is Kind.STRING) != (b.kind is Kind.STRING):
            raise BasicError(Error.TYPE_MISMATCH, f"{operator} has a string and a number")
        if operator in _RELATIONS:
            return ir.truth(ir.compare(_RELATIONS[operator], a, b))
        if operator == "+" and a.kind is Kind.STRING:
            fits = ir.within(ir.length(a) + ir.length(b), high=MAX_STRING)
            return ir.guard(fits, ir.join(a, b), _too_long, a, b)
        kind = Kind.DOUBLE if Kind.DOUBLE in (number(a).kind, b.kind) else Kind.SINGLE
        match operator:
            case "+" | "-" | "*":
                exact = a + b if operator == "+" else a - b if operator == "-" else a * b
                if exact.kind is not Kind.INT:
                    return self.round_to(exact, kind)
                if exact.max_abs > _EXACT_IN_DOUBLE:
                    return self.binary(operator, ir.as_float(a, kind), b)
                return _narrowed(exact)
            case "/":
                return self._divide(a, b, kind)
            case "^":
                return self._power(a, b, kind)
            case "\\" | "MOD":
                a, b = integer(a), integer(b)
                result = ir.remainder(a, b) if operator == "MOD" else ir.quotient(a, b)
                return ir.guard(_nonzero(b), result, _no_divisor, a)
        return _logic(operator, a, b)

    def _divide(self, a: Expr, b: Expr, kind: Kind) -> Expr:
        slow = partial(self._overflow.divide_by_zero, type=Type(kind.value))
        return ir.guard(_nonzero(b), self.round_to(a / b, kind), slow, a, bounds=ir.limits(kind))

    def _power(self, a: Expr, b: Expr, kind: Kind) -> Expr:
        if b.constant and b.data == 2:
            base = ir.as_float(a)
            return self.round_to(base * base, kind)
        whole = ir.TRUE if b.kind is Kind.INT else ir.floor(b).equals(b)
        defined = (a > 0) | (a < 0) & whole | a.equals(0) & (b >= 0)

        def undefined(base: float, exponent: float) -> float:
            if base:
                raise illegal("a negative number has no fractional power")
            return self._overflow.divide_by_zero(1.0, Type(kind.value))

        return ir.guard(defined, self.round_to(ir.maths("pow", a, b), kind), undefined, a, b)


def _nonzero(value: Expr) -> Expr:
    return ir.TRUE if value.constant and value.data else ~value.equals(0)


def _narrowed(exact: Expr) -> Expr:
    if exact.max_abs <= EXACT_IN_SINGLE:
        return exact
    if exact.constant:
        return ir.const(int(numbers.to_single(exact.data)))
    low, high = (int(numbers.to_single(bound)) for bound in exact.bounds)
    return Expr(Op.NARROW, Kind.INT, exact, bounds=(low, high))


def _logic(operator: str, a: Expr, b: Expr) -> Expr:
    """Between two comparisons it stays a condition, with no detour through -1 and 0."""
    conditions = a.op is b.op is Op.TRUTH
    a, b = (a.args[0], b.args[0]) if conditions else (integer(a), integer(b))
    match operator:
        case "AND":
            result = a & b
        case "OR":
            result = a | b
        case "XOR":
            result = a ^ b
        case "EQV":
            result = ~(a ^ b)
        case _:
            result = ~a | b
    return ir.truth(result) if conditions else result
