"""From numbers to digits, as PRINT and STR$ show them."""

from array import array
from math import floor, frexp

from n88py.runtime import doubles
from n88py.runtime.doubles import Double
from n88py.runtime.kernels import Wide, kernel
from n88py.runtime.types import Type

PLAIN = 999_999
"""Whole numbers up to this size print as their digits."""
TENS = array("q", [10**power for power in range(19)])

_DOUBLE = Type.DOUBLE
_FIVES = array("q", [5**power for power in range(28)])
_SCALES = array("d", [10.0**power for power in range(-40, 50)])
_UNSCALED = 40
_LOG_OF_2 = 0.30102999566398
_MOST_EXACT_SHIFT = 12
"""A single times ten to this power is still exact."""


@kernel
def significant(size: float | Double, type: Type, single_digits: int) -> tuple[int, int]:
    """Returns the digits shown for a positive number, with a half rounded up, and the power of ten
    of the first digit. A double has 16 digits."""
    if type is _DOUBLE:
        digits, exponent = _of_double(int(size))
        count = 16
    else:
        digits, exponent = _of_single(size, single_digits)
        count = single_digits
    return (digits // 10, exponent + 1) if digits == TENS[count] else (digits, exponent)


@kernel
def _of_single(size: float, count: int) -> tuple[int, int]:
    exponent = max(floor((frexp(size)[1] - 1) * _LOG_OF_2), -_UNSCALED)
    if size >= _SCALES[_UNSCALED + exponent + 1]:
        exponent += 1
    shift = count - 1 - exponent
    scaled = size * _SCALES[_UNSCALED + shift] + 0.5
    digits = floor(scaled)
    exact = 0 <= shift <= _MOST_EXACT_SHIFT and exponent > -_UNSCALED
    if not (exact or 1e-7 < scaled - digits < 1 - 1e-7) or exponent == -_UNSCALED:
        return _exactly(*size.as_integer_ratio(), count)
    return digits, exponent


@kernel
def _of_double(size: Double) -> tuple[int, int]:
    mantissa, twos = size & doubles.FRACTION | doubles.LEADING_ONE, (size >> 55) - doubles.BIAS
    exponent = floor((twos + 55) * _LOG_OF_2)
    while 0 <= 15 - exponent < len(_FIVES):
        shift = 15 - exponent
        digits: Wide = (mantissa * _FIVES[shift] << 2 >> 1 - twos - shift) + 1 >> 1
        if digits <= TENS[16]:
            return digits, exponent
        exponent += 1
    return _exactly(mantissa << max(twos, 0), 1 << max(-twos, 0), 16)


def _exactly(numerator: int, denominator: int, count: int) -> tuple[int, int]:
    """Finds the digits with long integers, for the ends of the range and for near ties."""
    text = str(numerator * 10**80 // denominator)
    return (int(text[: count + 1]) + 5) // 10, len(text) - 81


@kernel
def format_number(value: float | Double, type: Type) -> bytes:
    """Returns a number as STR$ gives it: a space or a minus, and then the digits."""
    sign, size = b"-" if value < 0 else b" ", abs(value)
    if not size or (type is not _DOUBLE and size <= PLAIN and size == floor(size)):
        return sign + b"%d" % floor(size)
    number, exponent = significant(size, type, 6)
    digits = (b"%d" % number).rstrip(b"0")
    count, zeros = len(digits), -exponent - 1
    if 0 <= exponent < (16 if type is _DOUBLE else 6):
        if count <= exponent + 1:
            return sign + digits + b"0" * (exponent + 1 - count)
        return sign + digits[: exponent + 1] + b"." + digits[exponent + 1 :]
    if type is _DOUBLE:
        is_fixed = zeros <= 1 or (zeros + count <= 16 and zeros <= 14)
    else:
        is_fixed = zeros + count <= 7
    if exponent < 0 and is_fixed:
        return sign + b"." + b"0" * zeros + digits
    point = b"." if count > 1 else b""
    return sign + digits[:1] + point + digits[1:] + power_of_ten(exponent, type)


@kernel
def power_of_ten(exponent: int, type: Type) -> bytes:
    letter, sign = b"D" if type is _DOUBLE else b"E", b"-" if exponent < 0 else b"+"
    return letter + sign + (b"%d" % abs(exponent)).rjust(2, b"0")
