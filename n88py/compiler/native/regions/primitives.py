"""This module lowers the primitives that read memory, choose, or work on strings."""

import math

from n88py.compiler.ir import Expr
from n88py.compiler.native import cpython
from n88py.compiler.native.kernels.builtins import order
from n88py.compiler.native.lir import FLOAT, I8, I16, INT, POINTER, SINGLE, Constant, Scalar, Type
from n88py.compiler.native.regions import kernel_calls, numbers
from n88py.compiler.native.regions.builder import SCRATCH_BYTES, TYPES, Primitives, RegionBuilder
from n88py.compiler.native.values import Known, Span, Value, dynamic
from n88py.compiler.primitives import Kind, Op
from n88py.runtime.kernels import kernel

_ELEMENTS = {"B": I8, "h": I16, "q": INT, "f": SINGLE, "d": FLOAT, "#": INT, "$": POINTER}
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
        return numbers.compare(out, node)
    if node.op not in (Op.EQ, Op.NE):
        return out.op(numbers.RELATIONS[node.op], kernel_calls.call_primitive(out, order, node), 0)
    same = out.same(*map(out.span, node.args))
    return same if node.op is Op.EQ else out.op("xor", same, 1)


def _join(out: RegionBuilder, node: Expr) -> Value:
    """Each part is cut to fit the scratch, in case a keyword has stored too long a string."""
    most = Constant(INT, SCRATCH_BYTES // 2 - 1)
    return out.join([out.slice(out.span(arg), None, most) for arg in node.args])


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
    **numbers.PRIMITIVES,
    **dict.fromkeys(numbers.RELATIONS, _compare),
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
