"""Numbers as bytes: little-endian integers and Microsoft Binary Format floats."""

from n88py.runtime import doubles
from n88py.runtime.kernels import kernel
from n88py.runtime.types import Type


def encode(value: float, type: Type) -> bytes:
    """Encodes a value that is already within its type's range and precision."""
    if type is Type.INTEGER:
        return integer_bytes(int(value))
    double = int(value) if type is Type.DOUBLE else doubles.from_float(value)
    return double_bytes(double)[-type.size :]


def decode(data: bytes) -> float:
    """Returns the integer, the single or the packed double in 2, 4 or 8 bytes."""
    if len(data) == 2:
        return integer_in(data)
    return double_in(data) if len(data) == 8 else doubles.to_float(double_in(data))


@kernel
def integer_bytes(value: int) -> bytes:
    return bytes([value & 255, value >> 8 & 255])


@kernel
def integer_in(data: bytes) -> int:
    return (data[1] << 8 ^ 0x8000 | data[0]) - 0x8000


@kernel
def double_bytes(double: doubles.Double) -> bytes:
    """The sign takes the place of the implied leading 1. A single is the last four bytes."""
    n = abs(double)
    top = n >> 48 & 127 | (128 if double < 0 else 0)
    low = bytes([n & 255, n >> 8 & 255, n >> 16 & 255, n >> 24 & 255])
    return low + bytes([n >> 32 & 255, n >> 40 & 255, top, n >> 55])


@kernel
def double_in(data: bytes) -> doubles.Double:
    """Reads the 4 bytes of a single, or the 8 of a double."""
    size = data[-1] << 55 | (data[-2] & 127) << 48
    for index in range(len(data) - 2):
        size |= data[index] << 8 * (index + 8 - len(data))
    return 0 if not data[-1] else -size if data[-2] & 128 else size
