"""Native code uses these in place of functions that rely on Python's built-in methods.

Each must give the same result as its original.
"""

from collections.abc import Callable
from operator import and_, or_, xor

from n88py.compiler.native import cpython
from n88py.compiler.native.kernels.operations import Operations
from n88py.compiler.native.lir import INT, POINTER, VECTOR, Opcode
from n88py.compiler.native.values import Known, Span, Value
from n88py.hardware.graphics import bitmaps, ellipses
from n88py.runtime import scanning, variables
from n88py.runtime.kernels import kernel

_LANES = 16
_BITWISE: dict[object, Opcode] = {and_: "and", or_: "or", xor: "xor"}


def _bytewise(out: Operations, opcode: Opcode, dots: Value, other: Value) -> Span:
    """Combines each byte with a number or with the same byte of `other`, sixteen at a time."""
    source = out.span(dots)
    padded = out.op("add", source.length, _LANES)
    result = out.allocate(padded)
    out.copy(result.start, source)
    if isinstance(other, Span):
        out.require(out.op("eq", source.length, other.length), "two lengths differ")
        operand = out.allocate(padded)
        out.copy(operand.start, other)
    else:
        operand = out.repeat(out.scalar(other, INT), padded)
    index = out.local(INT, 0)
    with out.loop() as done:
        at = out.get(index)
        left, right = (out.element(each.start, at) for each in (result, operand))
        out.store(left, out.op(opcode, out.load(VECTOR, left), out.load(VECTOR, right)))
        out.set(index, following := out.op("add", at, _LANES))
        out.go_on_if(out.op("below", following, source.length), done, likely=False)
    return Span(result.start, source.length)


def _integer_bytes(out: Operations, holder: Known) -> Value:
    """Gives the memory of an integer array as bytes, without copying it."""
    buffer = out.load(POINTER, cpython.cell_symbol(holder.value.cell))
    start = out.load(POINTER, out.element(buffer, cpython.ELEMENTS))
    return Span(start, out.op("shl", out.size_of(buffer), 1))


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


KERNELS: dict[object, Callable[..., object]] = {
    bitmaps.gather: _gather,
    bitmaps.rows_of: _rows_of,
    bitmaps.spread: _spread,
    ellipses.draw_whole: ellipses.step_round,
    scanning.skip: _skip,
}
LOWERED: dict[object, Callable[..., Value]] = {
    bitmaps.combine: lambda out, op, a, b: _bytewise(out, _BITWISE[op.value], a, out.span(b)),
    bitmaps.matching: lambda out, dots, value: _bytewise(out, "matches", dots, value),
    bitmaps.only_bits: lambda out, dots, mask: _bytewise(out, "and", dots, mask),
    variables.integer_bytes: _integer_bytes,
}
WITHOUT_SIDE_EFFECTS = (_rows_of, _spread, _gather)
