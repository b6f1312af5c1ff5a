"""The string primitives, in LLVM instructions. Only an assignment makes a bytes object."""

from typing import TYPE_CHECKING, NamedTuple

from n88py.compiler.ir import Expr
from n88py.compiler.native import cpython
from n88py.compiler.native.assembly import RELATIONS, SCRATCH_BYTES, TYPES, Assembly

if TYPE_CHECKING:
    from n88py.compiler.native.values import Values

_CHARACTERS = bytes(range(256))
_HALF = SCRATCH_BYTES // 2 - 1


class Text(NamedTuple):
    """A string's bytes. One more byte than its length can always be read."""

    start: str
    length: str
    owner: str | None = None
    """The bytes object that is exactly this string, if there is one."""


def unpacked(out: Assembly, owner: str) -> Text:
    length = out.value(f"load i64, ptr {out.offset(owner, cpython.CONTENTS)}")
    return Text(out.offset(owner, cpython.BYTES), length, owner)


def measure(values: "Values", node: Expr) -> str:
    """A number or a condition that comes from strings."""
    out, text = values.out, values.text(node.args[0])
    match node.op:
        case "length":
            return text.length
        case "byte":
            byte = out.value(f"load i8, ptr {out.offset(text.start, values.number(node.args[1]))}")
            return out.value(f"zext i8 {byte} to i64")
        case "find" | "from_digits":
            return out.value(f"call {TYPES[node.kind]} @{node.op}({values.arguments(node)})")
    order = out.value(f"call i64 @compare({values.arguments(node)})")
    return out.value(f"icmp {RELATIONS[node.op]} i64 {order}, 0")


def make(values: "Values", node: Expr) -> Text:
    out = values.out
    match node.op:
        case "const":
            return Text(out.bytes(node.data), str(len(node.data)), out.object(node.data))
        case "load" | "item":
            slot = values.element(node)[1] if node.args else out.slot(node.data)
            return unpacked(out, out.value(f"load ptr, ptr {slot}"))
        case "character":
            return Text(out.offset(out.bytes(_CHARACTERS), values.number(node.args[0])), "1")
        case "slice":
            text, start, stop = values.text(node.args[0]), *map(values.number, node.args[1:])
            stop = _least(out, stop, text.length)
            start = _least(out, start, stop)
            return Text(out.offset(text.start, start), out.value(f"sub i64 {stop}, {start}"))
        case "join":
            return _join(out, [values.text(arg) for arg in node.args], values.scratch())
        case "repeat":
            code = out.value(f"trunc {values.typed(node.args[0])} to i8")
            text = Text(values.scratch(), values.number(node.args[1]))
            filling = f"ptr {text.start}", f"i8 {code}", f"i64 {text.length}"
            out.call("llvm.memset.p0.i64", "void", *filling, "i1 false")
            return text
    end = out.offset(values.scratch(), _HALF)
    count = out.value(f"call i64 @digits(ptr {end}, {values.arguments(node)}, i64 {node.data})")
    return Text(out.offset(end, out.value(f"sub i64 0, {count}")), count)


def _join(out: Assembly, parts: list[Text], scratch: str) -> Text:
    length = "0"
    for part in parts:
        count = _least(out, part.length, str(_HALF))  # Whatever a keyword may have stored.
        pointers = f"ptr {out.offset(scratch, length)}", f"ptr {part.start}"
        out.call("llvm.memcpy.p0.p0.i64", "void", *pointers, f"i64 {count}", "i1 false")
        length = out.value(f"add i64 {length}, {count}")
    return Text(scratch, length)


def _least(out: Assembly, a: str, b: str) -> str:
    return out.call("llvm.umin.i64", "i64", f"i64 {a}", f"i64 {b}")
