"""Numbers as bytes: little-endian integers and Microsoft Binary Format floats."""

import math

from n88py.runtime.types import Type

_BIAS = 128


def encode(value: float, type: Type) -> bytes:
    """The bytes of a value that is already within its type's range and precision."""
    if type is Type.INTEGER:
        return int(value).to_bytes(2, "little", signed=True)
    fraction, exponent = math.frexp(abs(value))
    if not fraction or exponent <= -_BIAS:
        return bytes(type.size)
    bits = 8 * (type.size - 1)
    leading_one = 1 << (bits - 1)
    # The leading 1 is implied, and the sign takes its place.
    mantissa = int(math.ldexp(fraction, bits)) - (leading_one if value > 0 else 0)
    return mantissa.to_bytes(type.size - 1, "little") + bytes([exponent + _BIAS])


def decode(data: bytes) -> float:
    """The value of 2, 4 or 8 bytes."""
    if len(data) == 2:
        return int.from_bytes(data, "little", signed=True)
    if not data[-1]:
        return 0.0
    bits = 8 * (len(data) - 1)
    leading_one = 1 << (bits - 1)
    mantissa = int.from_bytes(data[:-1], "little")
    # Rounding 56 bits to 53 must not carry the largest double out of range.
    size = min(
        math.ldexp(mantissa | leading_one, data[-1] - _BIAS - bits),
        math.nextafter(2.0**127, 0),
    )
    return -size if mantissa & leading_one else size
