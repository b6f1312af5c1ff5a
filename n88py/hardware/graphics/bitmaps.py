"""Conversions between planes of bits, which a program sees, and our byte for each dot.

Python's long integers do the work on whole pictures at once.
"""

from collections.abc import Callable
from functools import cache
from operator import or_

from n88py.runtime.kernels import kernel

_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


@cache
def masked(mask: int, unit: int = 1) -> bytes:
    """Returns a `translate` table that picks out the bits of `mask * unit` and shifts them down."""
    return bytes(value // unit & mask for value in range(256))


@cache
def two_tone(one: int, zero: int, bits: int = 0xFF) -> bytes:
    """Returns a table that gives `one` for dots that have any of `bits`, and `zero` for others."""
    return bytes(one if value & bits else zero for value in range(256))


def combine(operation: Callable[[int, int], int], dots: bytes | bytearray, others: bytes) -> bytes:
    """Applies a bitwise operation, dot by dot."""
    return operation(int.from_bytes(dots), int.from_bytes(others)).to_bytes(len(dots))


def only_bits(dots: bytes | bytearray, mask: int) -> bytes | bytearray:
    return dots.translate(masked(mask))


def matching(dots: bytes | bytearray, value: int) -> bytes | bytearray:
    """Returns 1 for each dot that has this value, and 0 for the rest."""
    return dots.translate(_only(value))


@cache
def _only(value: int) -> bytes:
    return bytes(value) + b"\1" + bytes(255 - value)


def spread(bits: bytes) -> bytes:
    """Returns a dot of 0 or 1 for each bit, the highest first."""
    return f"{int.from_bytes(bits):0{8 * len(bits)}b}".encode().translate(_DIGIT_VALUES)


def gather(dots: bytes | bytearray, plane: int) -> bytes:
    """Returns the bits of one plane. The number of dots must be a multiple of eight."""
    digits = dots.translate(two_tone(ord("1"), ord("0"), 1 << plane))
    return int(digits, 2).to_bytes(len(dots) // 8)


def squeeze(bits: bytes) -> bytes:
    """Returns a one-plane picture at half its width."""
    dots = spread(bits)
    return gather(combine(or_, dots[::2], dots[1::2]), 0)


def cut(data: bytes, size: int, stride: int, start: int = 0) -> list[bytes]:
    """Returns pieces of `size` bytes, one every `stride` bytes."""
    return [data[at : at + size] for at in range(start, len(data), stride)]


def rows_of(memory: memoryview, start: int, width: int, height: int, stride: int) -> bytes:
    return b"".join(
        [memory[at : at + width] for at in range(start, start + height * stride, stride)]
    )


@kernel
def row_bytes(width: int) -> int:
    return (width + 7) // 8


def unpack(data: bytes, width: int, planes: int) -> bytes:
    """Returns the dots of an image in which each row holds each plane in turn."""
    size = row_bytes(width)
    total = 0
    for plane in range(planes):
        bits = b"".join(cut(data, size, size * planes, size * plane))
        total |= int.from_bytes(spread(bits)) << plane
    return b"".join(cut(total.to_bytes(8 * len(data) // planes), width, 8 * size))


def pack(dots: bytes, width: int, planes: int) -> bytes:
    """Reverses `unpack`."""
    size = row_bytes(width)
    padded = b"".join(row.ljust(8 * size, b"\0") for row in cut(dots, width, width))
    layers = [cut(gather(padded, plane), size, size) for plane in range(planes)]
    return b"".join(map(b"".join, zip(*layers, strict=True)))
