"""The string primitives, in LLVM instructions. Only an assignment makes a bytes object."""

from n88py.compiler.ir import Expr
from n88py.compiler.native.assembly import SCRATCH_BYTES, TYPES, Assembly
from n88py.compiler.native.values import Primitives, Text, Values
from n88py.compiler.primitives import Op

_CHARACTERS = bytes(range(256))
_HALF = SCRATCH_BYTES // 2 - 1


def _byte(values: Values, node: Expr) -> str:
    out, text = values.out, values.text(node.args[0])
    byte = out.value(f"load i8, ptr {out.offset(text.start, values.number(node.args[1]))}")
    return out.value(f"zext i8 {byte} to i64")


def _routine(values: Values, node: Expr) -> str:
    return values.out.value(f"call {TYPES[node.kind]} @{node.op}({values.arguments(node)})")


def _character(values: Values, node: Expr) -> Text:
    out = values.out
    return Text(out.offset(out.bytes(_CHARACTERS), values.number(node.args[0])), "1")


def _slice(values: Values, node: Expr) -> Text:
    out = values.out
    text, start, stop = values.text(node.args[0]), *map(values.number, node.args[1:])
    stop = _minimum(out, stop, text.length)
    start = _minimum(out, start, stop)
    return Text(out.offset(text.start, start), out.value(f"sub i64 {stop}, {start}"))


def _join(values: Values, node: Expr) -> Text:
    out, parts = values.out, [values.text(arg) for arg in node.args]
    scratch, length = values.scratch(), "0"
    for part in parts:
        count = _minimum(out, part.length, str(_HALF))  # Whatever a keyword may have stored.
        pointers = f"ptr {out.offset(scratch, length)}", f"ptr {part.start}"
        out.call("llvm.memcpy.p0.p0.i64", "void", *pointers, f"i64 {count}", "i1 false")
        length = out.value(f"add i64 {length}, {count}")
    return Text(scratch, length)


def _repeat(values: Values, node: Expr) -> Text:
    out = values.out
    code = out.value(f"trunc {values.typed(node.args[0])} to i8")
    text = Text(values.scratch(), values.number(node.args[1]))
    filling = f"ptr {text.start}", f"i8 {code}", f"i64 {text.length}"
    out.call("llvm.memset.p0.i64", "void", *filling, "i1 false")
    return text


def _digits(values: Values, node: Expr) -> Text:
    out = values.out
    end = out.offset(values.scratch(), _HALF)
    count = out.value(f"call i64 @digits(ptr {end}, {values.arguments(node)}, i64 {node.data})")
    return Text(out.offset(end, out.value(f"sub i64 0, {count}")), count)


def _minimum(out: Assembly, a: str, b: str) -> str:
    return out.call("llvm.umin.i64", "i64", f"i64 {a}", f"i64 {b}")


PRIMITIVES: Primitives = {
    Op.LENGTH: lambda values, node: values.text(node.args[0]).length,
    Op.BYTE: _byte,
    Op.FIND: _routine,
    Op.FROM_DIGITS: _routine,
    Op.CHARACTER: _character,
    Op.SLICE: _slice,
    Op.JOIN: _join,
    Op.REPEAT: _repeat,
    Op.DIGITS: _digits,
}
