"""Numbers as bytes: little-endian integers and Microsoft Binary Format floats."""

from n88py.runtime import doubles
from n88py.runtime.types import Type

_SIGN = doubles.LEADING_ONE
"""The leading 1 is implied, and the sign takes its place."""


def encode(value: float, type: Type) -> bytes:
    """The bytes of a value that is already within its type's range and precision."""
    if type is Type.INTEGER:
        return int(value).to_bytes(2, "little", signed=True)
    double = int(value) if type is Type.DOUBLE else doubles.from_float(value)
    exponent, fraction = divmod(abs(double), doubles.LEADING_ONE)
    bits = exponent << 56 | (_SIGN if double < 0 else 0) | fraction
    return bits.to_bytes(8, "little")[-type.size :]


def decode(data: bytes) -> float:
    """The integer, the single or the packed double in 2, 4 or 8 bytes."""
    if len(data) == 2:
        return int.from_bytes(data, "little", signed=True)
    bits = int.from_bytes(data.rjust(8, b"\0"), "little")
    size = bits >> 56 << 55 | bits & doubles.FRACTION if data[-1] else 0
    double = -size if bits & _SIGN else size
    return double if len(data) == 8 else doubles.to_float(double)
