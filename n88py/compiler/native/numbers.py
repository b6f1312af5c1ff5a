"""The numeric primitives, in LLVM instructions."""

from n88py.compiler.ir import EXACT_IN_SINGLE, Expr
from n88py.compiler.native.assembly import RELATIONS, TYPES, literal
from n88py.compiler.native.emitter import UNLIKELY
from n88py.compiler.native.values import Primitives, Values
from n88py.compiler.primitives import FLOATS, Kind, Op
from n88py.runtime.numbers import HUGE, TINY, to_single

_FLOAT_OPS = {Op.ADD: "fadd", Op.SUB: "fsub", Op.MUL: "fmul", Op.DIV: "fdiv"}
_INTEGER_OPS = {
    Op.ADD: "add", Op.SUB: "sub", Op.MUL: "mul",
    Op.AND: "and", Op.OR: "or", Op.XOR: "xor", Op.SHIFT: "ashr",
}  # fmt: skip
_DIVISIONS = {Op.QUOTIENT: "sdiv", Op.REMAINDER: "srem"}
_CASTS = {
    Op.INT_TO_FLOAT: "sitofp",
    Op.WIDEN: "fpext",
    Op.EXACT: "fptrunc",
    Op.TRUNCATE: "fptosi",
    Op.TRUTH: "sext",
}
_SUFFIXES = {"float": "f32", "double": "f64"}


def _binary(values: Values, node: Expr) -> str:
    (a, b), instructions = node.args, _FLOAT_OPS if node.kind in FLOATS else _INTEGER_OPS
    return values.out.value(f"{instructions[node.op]} {values.typed(a)}, {values.number(b)}")


def _divide(values: Values, node: Expr) -> str:
    out = values.out
    x, y = (out.value(f"trunc {values.typed(arg)} to i32") for arg in node.args)
    return out.value(f"sext i32 {out.value(f'{_DIVISIONS[node.op]} i32 {x}, {y}')} to i64")


def _compare(values: Values, node: Expr) -> str:
    out, (a, b) = values.out, node.args
    if a.kind is Kind.STRING:
        order = out.value(f"call i64 @compare({values.arguments(node)})")
        return out.value(f"icmp {RELATIONS[node.op]} i64 {order}, 0")
    if a.kind not in FLOATS:
        return out.value(f"icmp {RELATIONS[node.op]} {values.typed(a)}, {values.number(b)}")
    if singles := _singles(values, a, b):
        return out.value(f"fcmp o{node.op} float {singles}")
    return out.value(f"fcmp o{node.op} {values.typed(a)}, {values.number(b)}")


def _cast(values: Values, node: Expr) -> str:
    source, type = node.args[0], TYPES[node.kind]
    return values.out.value(f"{_CASTS[node.op]} {values.typed(source)} to {type}")


def _narrow(values: Values, node: Expr) -> str:
    single = values.out.value(f"sitofp {values.typed(node.args[0])} to float")
    return values.out.value(f"fptosi float {single} to i64")


def _round_to_int(values: Values, node: Expr) -> str:
    out, value, half = values.out, values.typed(node.args[0]), "0.5"
    if node.low < 0:
        half = out.call("llvm.copysign.f64", "double", "double 0.5", value)
    shifted = out.value(f"fadd {value}, {half}")
    return out.call("llvm.fptosi.sat.i64.f64", "i64", f"double {shifted}")


def _floor(values: Values, node: Expr) -> str:
    type = TYPES[node.kind]
    return values.out.call(f"llvm.floor.{_SUFFIXES[type]}", type, values.typed(node.args[0]))


def _abs(values: Values, node: Expr) -> str:
    type, value = TYPES[node.kind], values.typed(node.args[0])
    if node.kind in FLOATS:
        return values.out.call(f"llvm.fabs.{_SUFFIXES[type]}", type, value)
    return values.out.call("llvm.abs.i64", type, value, "i1 false")


def _negate(values: Values, node: Expr) -> str:
    value = values.typed(node.args[0])
    return values.out.value(f"fneg {value}" if node.kind in FLOATS else f"mul {value}, -1")


def _maths(values: Values, node: Expr) -> str:
    arguments = [values.typed(arg) for arg in node.args]
    if node.data == "sqrt":
        return values.out.call("llvm.sqrt.f64", "double", *arguments)
    # The very functions that Python calls, so that the results have the same bits.
    return values.out.call(node.data, "double", *arguments, attributes="nobuiltin nounwind")


def _to_single(values: Values, node: Expr) -> str:
    out, type, exact, rounding = values.out, TYPES[node.kind], node.args[0], node.data
    if exact.op in _FLOAT_OPS and (singles := _singles(values, *exact.args)):
        value = out.value(f"{_FLOAT_OPS[exact.op]} float {singles}")
    else:
        value = out.value(f"fptrunc {values.typed(exact)} to float")
    if not (rounding.overflows or rounding.underflows):
        return value
    size = out.call(f"llvm.fabs.{_SUFFIXES[type]}", type, f"{type} {value}")
    if rounding.overflows:
        values.checks.append(out.value(f"fcmp olt {type} {size}, {literal(HUGE, node.kind)}"))
    if rounding.underflows:
        tiny = out.value(f"fcmp olt {type} {size}, {literal(TINY, node.kind)}")
        value = out.value(f"select i1 {tiny}, {type} 0.0, {type} {value}, {UNLIKELY}")
    return value


def _singles(values: Values, *floats: Expr) -> str:
    """The operands as singles, if they all are singles at heart."""

    def single(node: Expr) -> str:
        if node.constant:
            return literal(node.data, Kind.SINGLE)
        if node.op is Op.WIDEN:
            return values.number(node.args[0])
        return values.out.value(f"sitofp {values.typed(node.args[0])} to float")

    return ", ".join(map(single, floats)) if all(map(_is_single, floats)) else ""


def _is_single(node: Expr) -> bool:
    if node.constant:
        return bool(abs(node.data) < HUGE and to_single(node.data) == node.data)
    if node.op is Op.INT_TO_FLOAT:
        return node.max_abs <= EXACT_IN_SINGLE
    return node.op is Op.WIDEN


PRIMITIVES: Primitives = {
    **dict.fromkeys([*_FLOAT_OPS, *_INTEGER_OPS], _binary),
    **dict.fromkeys(_DIVISIONS, _divide),
    **dict.fromkeys(RELATIONS, _compare),
    **dict.fromkeys(_CASTS, _cast),
    Op.NOT: lambda values, node: values.out.value(f"xor {values.typed(node.args[0])}, true"),
    Op.NEG: _negate,
    Op.ABS: _abs,
    Op.FLOOR: _floor,
    Op.MATHS: _maths,
    Op.NARROW: _narrow,
    Op.TO_SINGLE: _to_single,
    Op.ROUND_TO_INT: _round_to_int,
}
