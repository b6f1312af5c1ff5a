"""These functions work on integers of 128 bits, using only operations on their two halves."""

from typing import NamedTuple

from n88py.compiler.native.builder import Builder
from n88py.compiler.native.lir import FLOAT, INT, Constant, Opcode, Scalar
from n88py.compiler.native.values import NotInSubset


class Wide(NamedTuple):
    low: Scalar
    high: Scalar


def to_float(out: Builder, value: Wide) -> Scalar:
    """The result may be wrong in its last bit."""
    high = out.convert(out.op("add", value.high, out.op("ushr", value.low, 63)), FLOAT)
    return out.op("add", out.op("mul", high, 2.0**64), out.convert(value.low, FLOAT))


def arithmetic(out: Builder, opcode: Opcode, a: Wide, b: Wide) -> Wide:
    op = out.op
    if opcode in ("shl", "shr"):
        return _shift(out, opcode, a, b.low)
    low = op(opcode, a.low, b.low)
    if opcode in ("add", "sub"):
        carry = op("below", low, a.low) if opcode == "add" else op("below", a.low, b.low)
        return Wide(low, op(opcode, op(opcode, a.high, b.high), out.convert(carry, INT)))
    if opcode == "mul":
        crossed = op("add", op("mul", a.low, b.high), op("mul", a.high, b.low))
        return Wide(low, op("add", op("mul_high", a.low, b.low), crossed))
    raise NotInSubset(f"{opcode} does not take a Wide")


def _shift(out: Builder, opcode: Opcode, a: Wide, count: Scalar) -> Wide:
    op = out.op
    near, is_far = op("and", count, 63), op("ge", count, 64)
    rest = op("xor", near, 63)  # The bits that cross move in two steps, as 64 at once is undefined.
    if opcode == "shl":
        low = op("shl", a.low, near)
        high = op("or", op("shl", a.high, near), op("ushr", op("ushr", a.low, 1), rest))
        return Wide(out.select(is_far, Constant(INT, 0), low), out.select(is_far, low, high))
    high = op("shr", a.high, near)
    low = op("or", op("ushr", a.low, near), op("shl", op("shl", a.high, 1), rest))
    return Wide(out.select(is_far, high, low), out.select(is_far, op("shr", a.high, 63), high))
