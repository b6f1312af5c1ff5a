"""The primitives that read constants, variables and buffers, in LLVM instructions."""

from n88py.compiler.ir import Expr
from n88py.compiler.native.assembly import TYPES, literal
from n88py.compiler.native.values import Primitives, Text, Values
from n88py.compiler.primitives import Kind, Op


def _const(values: Values, node: Expr) -> str | Text:
    out = values.out
    if node.kind is Kind.STRING:
        return Text(out.bytes(node.data), str(len(node.data)), out.object(node.data))
    return literal(node.data, node.kind) if node.kind in TYPES else out.object(node.data)


def _load(values: Values, node: Expr) -> str | Text:
    out = values.out
    if node.kind in TYPES:
        return out.read(out.variable(node), TYPES[node.kind])
    held = out.value(f"load ptr, ptr {out.slot(node.data)}")
    return values.unpacked(held) if node.kind is Kind.STRING else held


def _item(values: Values, node: Expr) -> str | Text:
    stored, address = values.element(node)
    value = values.out.value(f"load {stored}, ptr {address}")
    if node.kind is Kind.STRING:
        return values.unpacked(value)
    if stored == TYPES[node.kind]:
        return value
    return values.out.value(f"{'zext' if stored == 'i8' else 'sext'} {stored} {value} to i64")


def _seek(values: Values, node: Expr) -> str:
    return values.out.value(f"call i64 @seek(ptr {values.buffer(node)}, {values.arguments(node)})")


PRIMITIVES: Primitives = {Op.CONST: _const, Op.LOAD: _load, Op.ITEM: _item, Op.SEEK: _seek}
