"""The numeric primitives, in LLVM instructions."""

import struct
from typing import TYPE_CHECKING

from n88py.compiler.ir import EXACT_IN_SINGLE, FLOATS, Expr, Fit, Kind
from n88py.compiler.native.assembly import RELATIONS, TYPES, UNLIKELY
from n88py.runtime.numbers import HUGE, TINY, to_single

if TYPE_CHECKING:
    from n88py.compiler.native.values import Values

_FLOAT_OPS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "div": "fdiv"}
_CASTS = {"float": "sitofp", "widen": "fpext", "exact": "fptrunc", "truncate": "fptosi"}
_CASTS["truth"] = "sext"
_SUFFIXES = {"float": "f32", "double": "f64"}


def literal(value: float, kind: Kind) -> str:
    return f"0x{struct.pack('>d', value).hex()}" if kind in FLOATS else str(value).lower()


def make(values: "Values", node: Expr) -> str:
    out, op, type = values.out, node.op, TYPES.get(node.kind, "ptr")
    match op:
        case "const":
            return out.object(node.data) if type == "ptr" else literal(node.data, node.kind)
        case "load" if type == "ptr":
            return out.value(f"load ptr, ptr {out.slot(node.data)}")
        case "load":
            return out.read(out.variable(node), type)
        case "item":
            stored, address = values.element(node)
            value = out.value(f"load {stored}, ptr {address}")
            widen = "zext" if stored == "i8" else "sext"
            return value if stored == type else out.value(f"{widen} {stored} {value} to i64")
        case "fit":
            return _fit(values, node, node.data)
        case "maths" if node.data == "sqrt":
            return out.call("llvm.sqrt.f64", type, values.typed(node.args[0]))
        case "maths":
            # The very functions that Python calls, so that the results have the same bits.
            arguments = [values.typed(arg) for arg in node.args]
            return out.call(node.data, type, *arguments, attributes="nobuiltin nounwind")
        case "seek":
            arguments = [f"ptr {values.buffer(node)}", values.arguments(node)]
            return out.value(f"call i64 @seek({', '.join(arguments)})")
    return _unary(values, node, type) if len(node.args) == 1 else _binary(values, node)


def _unary(values: "Values", node: Expr, type: str) -> str:
    out, a = values.out, values.typed(node.args[0])
    match node.op:
        case "narrow":
            return out.value(f"fptosi float {out.value(f'sitofp {a} to float')} to i64")
        case "round":
            half = "0.5"
            if node.low < 0:
                half = out.call("llvm.copysign.f64", "double", "double 0.5", a)
            shifted = out.value(f"fadd {a}, {half}")
            return out.call("llvm.fptosi.sat.i64.f64", type, f"double {shifted}")
        case "floor":
            return out.call(f"llvm.floor.{_SUFFIXES[type]}", type, a)
        case "abs" if node.kind is Kind.INT:
            return out.call("llvm.abs.i64", type, a, "i1 false")
        case "abs":
            return out.call(f"llvm.fabs.{_SUFFIXES[type]}", type, a)
        case "neg":
            return out.value(f"fneg {a}" if node.kind in FLOATS else f"mul {a}, -1")
        case "not":
            return out.value(f"xor {a}, true")
    return out.value(f"{_CASTS[node.op]} {a} to {type}")


def _binary(values: "Values", node: Expr) -> str:
    out, op, (a, b) = values.out, node.op, node.args
    if op in ("quotient", "remainder"):
        x, y = (out.value(f"trunc {values.typed(arg)} to i32") for arg in node.args)
        result = out.value(f"{'sdiv' if op == 'quotient' else 'srem'} i32 {x}, {y}")
        return out.value(f"sext i32 {result} to i64")
    if a.kind not in FLOATS:
        instruction = f"icmp {RELATIONS[op]}" if op in RELATIONS else op.replace("shift", "ashr")
    elif op not in RELATIONS:
        instruction = _FLOAT_OPS[op]
    elif singles := _singles(values, a, b):
        return out.value(f"fcmp o{op} float {singles}")
    else:
        instruction = f"fcmp o{op}"
    return out.value(f"{instruction} {values.typed(a)}, {values.number(b)}")


def _fit(values: "Values", node: Expr, fit: Fit) -> str:
    out, type, exact = values.out, TYPES[node.kind], node.args[0]
    if node.kind is Kind.DOUBLE:
        value = values.number(exact)
    elif exact.op in _FLOAT_OPS and (singles := _singles(values, *exact.args)):
        value = out.value(f"{_FLOAT_OPS[exact.op]} float {singles}")
    else:
        value = out.value(f"fptrunc {values.typed(exact)} to float")
    if not (fit.overflows or fit.underflows):
        return value
    size = out.call(f"llvm.fabs.{_SUFFIXES[type]}", type, f"{type} {value}")
    if fit.overflows:
        values.checks.append(out.value(f"fcmp olt {type} {size}, {literal(HUGE, node.kind)}"))
    if fit.underflows:
        tiny = out.value(f"fcmp olt {type} {size}, {literal(TINY, node.kind)}")
        value = out.value(f"select i1 {tiny}, {type} 0.0, {type} {value}, {UNLIKELY}")
    return value


def _singles(values: "Values", *doubles: Expr) -> str:
    """The operands as singles, if they all are singles at heart."""

    def single(node: Expr) -> str:
        if node.constant:
            return literal(node.data, Kind.SINGLE)
        if node.op == "widen":
            return values.number(node.args[0])
        return values.out.value(f"sitofp {values.typed(node.args[0])} to float")

    return ", ".join(map(single, doubles)) if all(map(_is_single, doubles)) else ""


def _is_single(node: Expr) -> bool:
    if node.constant:
        return bool(abs(node.data) < HUGE and to_single(node.data) == node.data)
    return node.op == "widen" or (node.op == "float" and node.most <= EXACT_IN_SINGLE)
