"""This module lowers the primitives that work on numbers."""

from n88py.compiler.ir import EXACT_IN_SINGLE, Expr
from n88py.compiler.native.cpython import C_LIBRARY
from n88py.compiler.native.lir import FLOAT, I32, INT, SINGLE, Constant, Opcode, Scalar
from n88py.compiler.native.regions.builder import TYPES, Primitives, RegionBuilder
from n88py.compiler.primitives import FLOATS, Op
from n88py.runtime.numbers import HUGE, TINY, to_single

RELATIONS: dict[Op, Opcode] = {
    Op.LT: "lt", Op.LE: "le", Op.GT: "gt", Op.GE: "ge", Op.EQ: "eq", Op.NE: "ne",
}  # fmt: skip
_ARITHMETIC: dict[Op, Opcode] = {Op.ADD: "add", Op.SUB: "sub", Op.MUL: "mul", Op.DIV: "div"}
_DIRECT: dict[Op, Opcode] = {
    **_ARITHMETIC, Op.AND: "and", Op.OR: "or", Op.XOR: "xor", Op.SHIFT: "shr",
    Op.NEG: "neg", Op.ABS: "abs", Op.FLOOR: "floor",
}  # fmt: skip


def compare(out: RegionBuilder, node: Expr) -> Scalar:
    singles = _singles(out, *node.args) if node.args[0].kind in FLOATS else []
    return out.op(RELATIONS[node.op], *(singles or map(out.scalar, node.args)))


def _divide(out: RegionBuilder, node: Expr) -> Scalar:
    """BASIC's integers fit 32 bits, which a processor divides more quickly."""
    a, b = (out.convert(out.scalar(arg), I32) for arg in node.args)
    return out.convert(out.op("div" if node.op is Op.QUOTIENT else "rem", a, b), INT)


def _convert(out: RegionBuilder, node: Expr) -> Scalar:
    return out.convert(out.scalar(node.args[0]), TYPES[node.kind])


def _round_to_int(out: RegionBuilder, node: Expr) -> Scalar:
    value, half = out.scalar(node.args[0]), Constant(FLOAT, 0.5)
    shifted = out.op("add", value, out.op("copysign", half, value) if node.low < 0 else half)
    return out.emit("saturate", INT, shifted)


def _maths(out: RegionBuilder, node: Expr) -> Scalar:
    arguments = [out.scalar(arg) for arg in node.args]
    if node.data == "sqrt":
        return out.op("sqrt", *arguments)
    return out.call(C_LIBRARY[node.data], *arguments)


def _to_single(out: RegionBuilder, node: Expr) -> Scalar:
    exact, rounding = node.args[0], node.data
    if exact.op in _ARITHMETIC and (singles := _singles(out, *exact.args)):
        value = out.op(_ARITHMETIC[exact.op], *singles)
    else:
        value = out.convert(out.scalar(exact), SINGLE)
    if not (rounding.overflows or rounding.underflows):
        return value
    size = out.op("abs", value)
    if rounding.overflows:
        out.guards.append(out.op("lt", size, HUGE))
    if rounding.underflows:
        value = out.emit("rarely", SINGLE, out.op("lt", size, TINY), Constant(SINGLE, 0), value)
    return value


def _singles(out: RegionBuilder, *floats: Expr) -> list[Scalar]:
    """Returns the operands as singles if a single holds each exactly, and otherwise nothing."""
    if not all(map(_is_single, floats)):
        return []
    return [
        Constant(SINGLE, node.data)
        if node.constant
        else out.convert(out.scalar(node.args[0]), SINGLE)
        for node in floats
    ]


def _is_single(node: Expr) -> bool:
    if node.constant:
        return bool(abs(node.data) < HUGE and to_single(node.data) == node.data)
    if node.op is Op.INT_TO_FLOAT:
        return node.max_abs <= EXACT_IN_SINGLE
    return node.op is Op.WIDEN


PRIMITIVES: Primitives = {
    **dict.fromkeys(
        _DIRECT, lambda out, node: out.op(_DIRECT[node.op], *map(out.scalar, node.args))
    ),
    **dict.fromkeys([Op.QUOTIENT, Op.REMAINDER], _divide),
    **dict.fromkeys([Op.INT_TO_FLOAT, Op.WIDEN, Op.EXACT, Op.TRUNCATE], _convert),
    Op.NOT: lambda out, node: out.op("xor", out.scalar(node.args[0]), 1),
    Op.TRUTH: lambda out, node: out.op("neg", _convert(out, node)),
    Op.NARROW: lambda out, node: out.convert(out.convert(out.scalar(node.args[0]), SINGLE), INT),
    Op.MATHS: _maths,
    Op.TO_SINGLE: _to_single,
    Op.ROUND_TO_INT: _round_to_int,
}
