"""This module lowers each primitive to the low-level IR."""

import math

from n88py.compiler.ir import EXACT_IN_SINGLE, Expr
from n88py.compiler.native import cpython, lir
from n88py.compiler.native.lir import FLOAT, INT, POINTER, SINGLE, Constant, Opcode, Scalar, Type
from n88py.compiler.native.regions import kernel_calls
from n88py.compiler.native.regions.builder import SCRATCH_BYTES, TYPES, Primitives, RegionBuilder
from n88py.compiler.native.values import Known, Span, Value, dynamic
from n88py.compiler.primitives import FLOATS, Kind, Op
from n88py.runtime.kernels import kernel
from n88py.runtime.numbers import HUGE, TINY, to_single

_RELATIONS: dict[Op, Opcode] = {
    Op.LT: "lt", Op.LE: "le", Op.GT: "gt", Op.GE: "ge", Op.EQ: "eq", Op.NE: "ne",
}  # fmt: skip
_ARITHMETIC: dict[Op, Opcode] = {Op.ADD: "add", Op.SUB: "sub", Op.MUL: "mul", Op.DIV: "div"}
_DIRECT: dict[Op, Opcode] = {
    **_ARITHMETIC, Op.AND: "and", Op.OR: "or", Op.XOR: "xor", Op.SHIFT: "shr",
    Op.NEG: "neg", Op.ABS: "abs", Op.FLOOR: "floor",
}  # fmt: skip
_ELEMENTS = {"B": lir.I8, "h": lir.I16, "q": INT, "f": SINGLE, "d": FLOAT, "#": INT, "$": POINTER}
_CHARACTERS = cpython.object_symbol(bytes(range(256)), cpython.BYTES)
_SPACE, _MINUS, _POINT, _ZERO = b" -.0"


def element(out: RegionBuilder, node: Expr, index: Scalar) -> tuple[Type, Scalar]:
    """Returns the type of the elements in the node's buffer, and a pointer to one of them."""
    type = _ELEMENTS[node.data.typecode]
    buffer = out.read_slot(out.slot_of(node.data.cell, POINTER), POINTER)
    return type, out.element(buffer, index, type)


def _const(out: RegionBuilder, node: Expr) -> Value:
    if node.kind in TYPES:
        return Constant(TYPES[node.kind], int(node.data) if node.kind is Kind.BOOL else node.data)
    is_string = node.kind is Kind.STRING
    return dynamic(Known(node.data)) if is_string else cpython.object_symbol(node.data)


def _load(out: RegionBuilder, node: Expr) -> Value:
    if type := TYPES.get(node.kind):
        return out.read_slot(out.slot_of(node.data, type), type)
    held = out.load(POINTER, cpython.cell_symbol(node.data))
    return out.span_of(held) if node.kind is Kind.STRING else held


def _item(out: RegionBuilder, node: Expr) -> Value:
    value = out.load(*element(out, node, out.scalar(node.args[0])))
    return out.span_of(value) if node.kind is Kind.STRING else out.convert(value, TYPES[node.kind])


def _seek(out: RegionBuilder, node: Expr) -> Value:
    start, key = map(out.scalar, node.args)
    index = out.local(INT, start)
    with out.loop() as done:
        at = out.get(index)
        found = out.load(*element(out, node, at))
        out.set(index, out.op("sub", at, 1))
        is_other = out.op("and", out.op("ne", found, key), out.op("gt", found, 0))
        out.go_on_if(is_other, done, likely=False)
    return at


def _guard(out: RegionBuilder, node: Expr) -> Value:
    condition, value, otherwise = node.args
    for operand in otherwise.args:
        out.value(operand)
    out.emit_pending_guards(out.scalar(condition))
    return out.value(value)


def _select(out: RegionBuilder, node: Expr) -> Value:
    condition, yes, no = node.args
    return out.either(out.scalar(condition), lambda: out.value(yes), lambda: out.value(no))


def _compare(out: RegionBuilder, node: Expr) -> Value:
    if node.args[0].kind is not Kind.STRING:
        singles = _singles(out, *node.args) if node.args[0].kind in FLOATS else []
        return out.op(_RELATIONS[node.op], *(singles or map(out.scalar, node.args)))
    if node.op not in (Op.EQ, Op.NE):
        return out.op(_RELATIONS[node.op], kernel_calls.call_primitive(out, _order, node), 0)
    same = out.same(*map(out.span, node.args))
    return same if node.op is Op.EQ else out.op("xor", same, 1)


def _direct(out: RegionBuilder, node: Expr) -> Scalar:
    return out.op(_DIRECT[node.op], *map(out.scalar, node.args))


def _divide(out: RegionBuilder, node: Expr) -> Scalar:
    """BASIC's integers fit 32 bits, which a processor divides more quickly."""
    a, b = (out.convert(out.scalar(arg), lir.I32) for arg in node.args)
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
    return out.call(cpython.C_LIBRARY[node.data], *arguments)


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


def _join(out: RegionBuilder, node: Expr) -> Value:
    """Each part is cut to fit the scratch, in case a keyword has stored too long a string."""
    most = Constant(INT, SCRATCH_BYTES // 2 - 1)
    return out.join([out.slice(out.span(arg), None, most) for arg in node.args])


@kernel
def _order(a: bytes, b: bytes) -> int:
    """The result is negative, zero or positive, as `a` sorts before, with or after `b`."""
    for index in range(min(len(a), len(b))):
        if a[index] != b[index]:
            return a[index] - b[index]
    return len(a) - len(b)


@kernel
def _find(text: bytes, sought: bytes, start: int) -> int:
    for at in range(start, len(text) - len(sought) + 1):
        if not sought or (text[at] == sought[0] and text[at : at + len(sought)] == sought):
            return at
    return -1


@kernel
def _from_digits(text: bytes) -> float:
    """Fifteen digits and their power of ten are exact, so the quotient is rounded correctly."""
    value = count = scale = 0
    sign = 1.0
    for code in text:
        if _ZERO <= code <= _ZERO + 9 and count < 15:
            value, count, scale = value * 10 + code - _ZERO, count + 1, scale * 10
        elif code == _POINT and not scale:
            scale = 1
        elif code == _MINUS and not (count or scale) and sign > 0:
            sign = -1.0
        elif code != _SPACE:
            return math.inf
    return value / max(scale, 1) * sign if count else math.inf


PRIMITIVES: Primitives = {
    **dict.fromkeys(_DIRECT, _direct),
    **dict.fromkeys(_RELATIONS, _compare),
    **dict.fromkeys([Op.QUOTIENT, Op.REMAINDER], _divide),
    **dict.fromkeys([Op.INT_TO_FLOAT, Op.WIDEN, Op.EXACT, Op.TRUNCATE], _convert),
    Op.NOT: lambda out, node: out.op("xor", out.scalar(node.args[0]), 1),
    Op.TRUTH: lambda out, node: out.op("neg", _convert(out, node)),
    Op.NARROW: lambda out, node: out.convert(out.convert(out.scalar(node.args[0]), SINGLE), INT),
    Op.MATHS: _maths,
    Op.TO_SINGLE: _to_single,
    Op.ROUND_TO_INT: _round_to_int,
    Op.CONST: _const,
    Op.LOAD: _load,
    Op.ITEM: _item,
    Op.SEEK: _seek,
    Op.CALL: kernel_calls.call,
    Op.GUARD: _guard,
    Op.SELECT: _select,
    Op.LENGTH: lambda out, node: out.span(node.args[0]).length,
    Op.BYTE: lambda out, node: out.item(out.span(node.args[0]), out.scalar(node.args[1])),
    Op.CHARACTER: lambda out, node: Span(
        out.element(_CHARACTERS, out.scalar(node.args[0])), Constant(INT, 1)
    ),
    Op.SLICE: lambda out, node: out.slice(out.span(node.args[0]), *map(out.scalar, node.args[1:])),
    Op.JOIN: _join,
    Op.REPEAT: lambda out, node: out.repeat(*map(out.scalar, node.args)),
    Op.DIGITS: lambda out, node: out.digits(out.scalar(node.args[0]), node.data),
    Op.FIND: lambda out, node: kernel_calls.call_primitive(out, _find, node),
    Op.FROM_DIGITS: lambda out, node: kernel_calls.call_primitive(out, _from_digits, node),
}
