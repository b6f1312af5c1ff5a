"""The functions and methods of Python's own that a kernel may call."""

import ast
import math
from collections.abc import Callable
from functools import partial, reduce
from types import BuiltinFunctionType

from n88py.compiler.native import cpython
from n88py.compiler.native.kernels.model import FLOAT, INT, Known, Record, Scalar, Span, Value
from n88py.compiler.native.kernels.operations import VECTOR, Operations
from n88py.hardware.graphics import bitmaps, ellipses
from n88py.runtime import scanning, variables
from n88py.runtime.kernels import kernel

_FRACTION_BITS, _BIAS = 52, 1023


def _abs(out: Operations, value: Value) -> Value:
    number = out.scalar(value)
    if number.type == FLOAT:
        return out.intrinsic("fabs", number)
    return out.intrinsic("abs", number, flag="i1 false")


def _extreme(relation: type[ast.AST], out: Operations, *values: Value) -> Value:
    return reduce(partial(out.extreme, relation), values)


def _rounded(name: str, out: Operations, value: Value) -> Value:
    number = out.scalar(value)
    return out.scalar(out.intrinsic(name, number), INT) if number.type == FLOAT else number


def _library(name: str, out: Operations, value: Value) -> Value:
    """The very function that Python calls, so that the result has the same bits."""
    argument = str(out.scalar(value, FLOAT))
    return Scalar(FLOAT, out.call(name, FLOAT, argument, attributes="nobuiltin nounwind"))


def _ldexp(out: Operations, value: Value, exponent: Value) -> Value:
    """For a power of two that is a normal float."""
    biased = out.make(INT, f"add i64 {out.integer(exponent)}, {_BIAS}")
    power = out.make(FLOAT, f"bitcast {out.make(INT, f'shl {biased}, {_FRACTION_BITS}')} to double")
    return out.arithmetic(ast.Mult, value, power)


def _frexp(out: Operations, value: Value) -> Value:
    """Of a normal float that is not zero."""
    bits = out.make(INT, f"bitcast {out.scalar(value, FLOAT)} to i64")
    biased = out.make(INT, f"and {out.make(INT, f'lshr {bits}, {_FRACTION_BITS}')}, 2047")
    exponent = out.make(INT, f"sub {biased}, {_BIAS - 1}")
    rest = out.make(INT, f"sub {bits}, {out.value(f'shl {exponent}, {_FRACTION_BITS}')}")
    return Record([out.make(FLOAT, f"bitcast {rest} to double"), exponent])


def _bit_length(out: Operations, value: Value) -> Value:
    """Of an integer that is not negative."""
    zeros = out.intrinsic("ctlz", out.scalar(value, INT), flag="i1 false")
    return out.arithmetic(ast.Sub, Known(64), zeros)


def _bytes(out: Operations, value: Value) -> Value:
    """Of a list of codes, or a copy of a buffer's slice."""
    if not isinstance(value, Record):
        return out.join([out.span(value)])
    result: Span = out.allocate(str(len(value.items)))
    for index, code in enumerate(value.items):
        out.emit(f"store {out.scalar(code, 'i8')}, ptr {out.offset(result.start, index)}")
    return result


def _divmod(out: Operations, a: Value, b: Value) -> Value:
    return Record([out.arithmetic(ast.FloorDiv, a, b), out.arithmetic(ast.Mod, a, b)])


@kernel
def _rstrip(text: bytes, one: bytes) -> bytes:
    end = len(text)
    while end and text[end - 1] == one[0]:
        end -= 1
    return text[:end]


@kernel
def _rjust(text: bytes, width: int, fill: bytes = b" ") -> bytes:
    return fill * (width - len(text)) + text


@kernel
def _ljust(text: bytes, width: int, fill: bytes = b" ") -> bytes:
    return text + fill * (width - len(text))


def _find(
    out: Operations, text: Value, code: Value, start: Value, stop: Value | None = None
) -> Value:
    whole = out.span(text)
    part = out.slice(whole, start, stop)
    operands = f"ptr {part.start}", str(out.scalar(code, "i32")), f"i64 {part.length}"
    found, first = (
        out.value(f"ptrtoint ptr {p} to i64")
        for p in (out.call("memchr", "ptr", *operands), whole.start)
    )
    index = out.make(INT, f"sub i64 {found}, {first}")
    return out.make(INT, f"select i1 {out.value(f'icmp eq i64 {found}, 0')}, i64 -1, {index}")


def _combine(out: Operations, operation: Value, dots: Value, others: Value) -> Value:
    assert isinstance(operation, Known) and isinstance(operation.value, BuiltinFunctionType)
    instruction = operation.value.__name__.rstrip("_")
    return out.bytewise(
        out.span(dots), out.span(others), lambda a, b: out.value(f"{instruction} {VECTOR} {a}, {b}")
    )


def _only_bits(out: Operations, dots: Value, mask: Value) -> Value:
    return out.bytewise(
        out.span(dots), out.scalar(mask), lambda a, b: out.value(f"and {VECTOR} {a}, {b}")
    )


def _matching(out: Operations, dots: Value, value: Value) -> Value:
    def instructions(a: str, b: str) -> str:
        same = out.value(f"icmp eq {VECTOR} {a}, {b}")
        return out.value(f"zext {VECTOR.replace('i8', 'i1')} {same} to {VECTOR}")

    return out.bytewise(out.span(dots), out.scalar(value), instructions)


def _integer_bytes(out: Operations, holder: Value) -> Value:
    assert isinstance(holder, Known) and isinstance(holder.value, variables.Array)
    out.objects.append(holder.value)
    buffer = out.value(f"load ptr, ptr {cpython.slot(holder.value.cell)}")
    count = out.value(f"load i64, ptr {out.offset(buffer, cpython.CONTENTS)}")
    start = out.value(f"load ptr, ptr {out.offset(buffer, cpython.ELEMENTS)}")
    return Span(start, out.value(f"shl i64 {count}, 1"))


@kernel
def _rfind(text: bytes, code: int, start: int = 0, stop: int = 2**62) -> int:
    for index in range(min(stop, len(text)) - 1, start - 1, -1):
        if text[index] == code:
            return index
    return -1


@kernel
def _translate(text: bytes, table: bytes) -> bytes:
    result = bytearray(text)
    for index in range(len(text)):
        result[index] = table[text[index]]
    return result  # type: ignore[return-value]


@kernel
def _skip(data: bytes, start: int, stop: int, members: scanning.ByteSet) -> int:
    end = min(stop, len(data))
    while start < end and members.table[data[start]]:
        start += 1
    return start


@kernel
def _rows_of(memory: bytes, start: int, width: int, height: int, stride: int) -> bytes:
    result = bytearray(memory[start : start + width * height])
    for row in range(1, height):
        at = start + row * stride
        result[row * width : (row + 1) * width] = memory[at : at + width]
    return result  # type: ignore[return-value]


@kernel
def _spread(bits: bytes) -> bytes:
    dots = bytearray(b"\0" * (8 * len(bits)))
    for index in range(len(dots)):
        dots[index] = bits[index >> 3] >> (~index & 7) & 1
    return dots  # type: ignore[return-value]


@kernel
def _gather(dots: bytes, plane: int) -> bytes:
    bits = bytearray(b"\0" * (len(dots) >> 3))
    for index in range(len(dots)):
        bits[index >> 3] |= (dots[index] >> plane & 1) << (~index & 7)
    return bits  # type: ignore[return-value]


@kernel
def scatter(buffer: bytearray, start: int, step: int, source: bytes) -> None:
    """An assignment to a slice with a step."""
    if step == 1:
        buffer[start : start + len(source)] = source
        return
    for index in range(len(source)):
        buffer[start + index * step] = source[index]


STAND_INS: dict[object, object] = {
    bitmaps.gather: _gather,
    bitmaps.rows_of: _rows_of,
    bitmaps.spread: _spread,
    ellipses.draw_whole: ellipses.step_round,
    scanning.skip: _skip,
}
"""For functions that have a quicker way in Python than the loop that they take here."""
FUNCTIONS: dict[object, Callable[..., Value]] = {
    abs: _abs,
    bitmaps.combine: _combine,
    bitmaps.matching: _matching,
    bitmaps.only_bits: _only_bits,
    bytes.find: _find,
    variables.integer_bytes: _integer_bytes,
    bool: Operations.truth,
    bytearray: _bytes,
    bytes: _bytes,
    divmod: _divmod,
    float: lambda out, value: out.scalar(value, FLOAT),
    int: lambda out, value: out.scalar(value, INT),
    int.bit_length: _bit_length,
    len: lambda out, value: Scalar(INT, out.span(value).length),
    max: partial(_extreme, ast.Gt),
    min: partial(_extreme, ast.Lt),
    math.atan: partial(_library, "atan"),
    math.ceil: partial(_rounded, "ceil"),
    math.floor: partial(_rounded, "floor"),
    math.frexp: _frexp,
    math.ldexp: _ldexp,
    math.log: partial(_library, "log"),
    math.sqrt: lambda out, value: out.intrinsic("sqrt", out.scalar(value, FLOAT)),
}
METHODS: dict[str, object] = {
    "bit_length": int.bit_length,
    "find": bytes.find,
    "ljust": _ljust,
    "rfind": _rfind,
    "rjust": _rjust,
    "rstrip": _rstrip,
    "translate": _translate,
}
WRITE_ONLY_THEIR_OWN = (_translate, _rows_of, _spread, _gather)
