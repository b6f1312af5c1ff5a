"""BASIC's double: a mantissa of 56 bits, where the host's float has 53.

It is held as one integer: the exponent's byte above the 55 bits of the fraction, negated for a
negative number, and 0 for zero. So doubles compare, and change their sign, as those integers do.
Each operation gives the exact result rounded to 56 bits, a half away from zero.
"""

import math
from collections.abc import Callable
from math import frexp, ldexp, sqrt

from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import Wide, kernel

Double = int
OnOverflow = Callable[[int], Double]
"""An overflow handler takes the sign, and raises or returns the number to go on with."""

FRACTION = (1 << 55) - 1
LEADING_ONE = 1 << 55
BIAS = 184
"""A double's value is mantissa * 2 ** (exponent - BIAS), with the mantissa as a whole number."""
LARGEST = 2**63 - 1
ONE = 129 << 55
TEN = 132 << 55 | 1 << 53


@kernel
def _packed(exponent: int, bits: int, sign: int, overflow: OnOverflow) -> Double:
    """Makes a double of a mantissa with one extra bit for rounding. An exponent below 0 gives 0.

    The usual path has no branch, so that the next operation can start before the sign is on.
    """
    if not exponent or exponent >= 255:
        return _at_an_end(exponent, bits, sign, overflow)
    size = ((exponent - 1 << 55) + (bits + 1 >> 1)) & (LARGEST if exponent > 0 else 0)
    return -size if sign < 0 else size


def _at_an_end(exponent: int, bits: int, sign: int, overflow: OnOverflow) -> Double:
    size = (exponent - 1 << 55) + (bits + 1 >> 1)
    if size > LARGEST:
        return overflow(sign)
    return 0 if size < LEADING_ONE else -size if sign < 0 else size


@kernel
def add(a: Double, b: Double, overflow: OnOverflow) -> Double:
    x, y = abs(a), abs(b)
    large, small, sign = (x, y, a) if x >= y else (y, x, b)
    exponent = large >> 55
    gap = exponent - (small >> 55)
    # Six more bits are enough, since cutting off the rest never carries the sum past a half.
    other = (small & FRACTION | (LEADING_ONE if small else 0)) << 6
    other = (-other if a ^ b < 0 else other) >> (gap if gap < 63 else 63)
    total = ((large & FRACTION | LEADING_ONE) << 6) + other
    length = total.bit_length()
    exponent = exponent + length - 62 if a != -b else -1
    return _packed(exponent, total << 63 - length >> 6, sign, overflow)


@kernel
def add_short(a: Double, value: float) -> Double:
    """Adds a float of at most 48 bits. Returns 0 instead if that may change the exponent.

    A running total seldom does, so the value need only be counted in units of its last place.
    """
    size = abs(a)
    exponent = size >> 55
    units = ldexp(-value if a < 0 else value, BIAS - exponent)
    if not 0 < exponent < 255 or abs(units) >= 2.0**55:
        return 0
    size += math.floor(units + 0.5)
    return (-size if a < 0 else size) if size >> 55 == exponent and size & FRACTION else 0


@kernel
def multiply(a: Double, b: Double, overflow: OnOverflow) -> Double:
    x, y = abs(a), abs(b)
    left, right = (x & FRACTION | LEADING_ONE) << 5, (y & FRACTION | LEADING_ONE) << 5
    bits: Wide = left * right >> 64
    carry = bits >> 57
    exponent = (x >> 55) + (y >> 55) + carry - 129 if a and b else -1
    return _packed(exponent, bits >> carry, a ^ b, overflow)


@kernel
def scale(a: Double, twos: int, overflow: OnOverflow) -> Double:
    """Multiplies by 2 ** twos."""
    x = abs(a)
    exponent = (x >> 55) + twos if a else -1
    return _packed(exponent, (x & FRACTION | LEADING_ONE) << 1, a, overflow)


@kernel
def divide(a: Double, b: Double, overflow: OnOverflow) -> Double:
    """The divisor must not be zero."""
    x, y = abs(a), abs(b)
    dividend, divisor = x & FRACTION | LEADING_ONE, y & FRACTION | LEADING_ONE
    borrow = 1 if dividend < divisor else 0
    # The guess is out by so little that the remainder fits 64 bits, even if its terms do not.
    guess = int(float(dividend) / float(divisor) * (2.0**57 if borrow else 2.0**56))
    bits = guess + ((dividend << 56 + borrow) - guess * divisor) // divisor
    exponent = (x >> 55) - (y >> 55) - borrow + 129 if a else -1
    return _packed(exponent, bits, a ^ b, overflow)


@kernel
def square_root(a: Double) -> Double:
    """The number must not be negative."""
    exponent = a >> 55
    square = (a & FRACTION | LEADING_ONE) << (~exponent & 1)
    root = sqrt(float(square) * 2.0**55)
    guess = int(root)
    miss = float((square << 55) - guess * guess) * (0.5 / root)
    size = ((exponent + 129 >> 1) - 1 << 55) + guess + math.floor(miss + 0.5)
    return size & (LARGEST if a else 0)


@kernel
def floor(a: Double) -> Double:
    size = abs(a)
    fraction_bits = BIAS - (size >> 55)
    if fraction_bits <= 0:
        return a
    if fraction_bits > 55:
        return -ONE if a < 0 else 0
    return a >> fraction_bits << fraction_bits


@kernel
def from_integer(value: int) -> Double:
    """The integer must have at most 56 bits."""
    if not value:
        return 0
    length = abs(value).bit_length()
    size = (length + 127 << 55) + (abs(value) << 56 - length)
    return -size if value < 0 else size


@kernel
def from_float(value: float) -> Double:
    """The float must not be too large for a double."""
    if abs(value) < 2.0**-128:
        return 0
    fraction, exponent = frexp(abs(value))
    size = (exponent + 127 << 55) + int(fraction * 2.0**56)
    return -size if value < 0 else size


@kernel
def from_sum(high: float, low: float, scale: int, overflow: OnOverflow) -> Double:
    """Rounds (high + low) * 2**scale to a double. `low` must be much smaller than `high`."""
    if not high:
        return 0
    fraction, exponent = frexp(high)
    total = abs(int(fraction * 2.0**61) + int(ldexp(low, 61 - exponent)))
    length = total.bit_length()
    sign = -1 if high < 0 else 1
    return _packed(exponent + scale + length + 67, total >> length - 57, sign, overflow)


@kernel
def split(a: Double) -> tuple[float, float]:
    """Returns two floats that add up to the double: its first 53 bits, and its last three."""
    if not a:
        return 0.0, 0.0
    size = abs(a)
    unit = ldexp(-1.0 if a < 0 else 1.0, (size >> 55) - BIAS)
    return (size & FRACTION - 7 | LEADING_ONE) * unit, (size & 7) * unit


@kernel
def narrowed(a: Double) -> float:
    """Returns a float that rounds to the same single, or the same integer, as the double.

    It has 48 bits, the last of which stands for all the rest.
    """
    if not a:
        return 0.0
    size = abs(a)
    bits = (size & FRACTION | LEADING_ONE) >> 8 | (1 if size & 255 else 0)
    return ldexp(float(-bits if a < 0 else bits), (size >> 55) - BIAS + 8)


@kernel
def to_float(a: Double) -> float:
    high, low = split(a)
    return high + low


def largest(sign: int) -> Double:
    """Handles an overflow silently, with the largest double of that sign."""
    return -LARGEST if sign < 0 else LARGEST


def refuse(sign: int) -> Double:
    raise BasicError(Error.OVERFLOW)
