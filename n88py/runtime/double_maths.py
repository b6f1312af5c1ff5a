"""SIN, LOG and their kin for doubles, to within a unit of the last place.

The original's recipes are unknown. These work on pairs of floats, whose sum has about 65 good bits.
"""

import math
from array import array
from collections.abc import Iterator
from math import floor, ldexp

from n88py.runtime import doubles
from n88py.runtime.doubles import ONE, Double, OnOverflow, from_sum, largest, split
from n88py.runtime.kernels import kernel, table

_Pair = tuple[float, float]

_BITS = 320
"""The constants are made from fixed-point numbers with this many bits after the point."""
_TURN, _OCTAVE = 256, 64
"""The tables divide 2 pi, and a doubling, into this many steps."""
_TWO = ONE + doubles.LEADING_ONE
_FAR = 2.0**16
_NEAR_A_ZERO = 2.0**-25


def _series(first: int, numerator: int, denominators: Iterator[int]) -> Iterator[int]:
    """Each term is the last one times numerator / denominator."""
    term = first
    while abs(term) > 1:
        yield term
        term = (term * numerator >> _BITS) // next(denominators)


def _inverse_arctangent(n: int, sign: int) -> int:
    """Returns atan(1/n) if the sign is -1, and atanh(1/n) if it is 1."""
    powers = range(1, _BITS * 10 // (n.bit_length() * 10 - 10), 2)
    return sum(sign ** (k // 2) * ((1 << _BITS) // (k * n**k)) for k in powers)


def _parts(fixed: int, *sizes: int) -> list[float]:
    """Splits a number into floats of `sizes` bits and a rest. Short floats multiply exactly."""
    parts = []
    for size in sizes:
        excess = max(abs(fixed).bit_length() - size, 0)
        head = fixed + (1 << excess >> 1) >> excess << excess
        parts.append(ldexp(head, -_BITS))
        fixed -= head
    return [*parts, ldexp(fixed, -_BITS)]


@table
def _step_of_turn() -> int:
    return 8 * (4 * _inverse_arctangent(5, -1) - _inverse_arctangent(239, -1)) // _TURN


@table
def _sines() -> "array[float]":
    """The table holds each step's sine as a pair, and then the step itself in three parts."""
    step, quarter = _step_of_turn(), []
    for index in range(_TURN // 4):
        x = index * step
        quarter.append(sum(_series(x, -(x * x >> _BITS), (k * (k + 1) for k in range(2, 999, 2)))))
    half = [*quarter, 1 << _BITS, *quarter[:0:-1]]
    pairs = [part for sine in (*half, *(-s for s in half)) for part in _parts(sine, 26)]
    return array("d", [*pairs, *_parts(step, 30, 30)])


@table
def _powers() -> "array[float]":
    """The table holds each step's power of two as a pair, and then ln(2)/64 in three parts."""
    step = 2 * _inverse_arctangent(3, 1) // _OCTAVE
    powers = (sum(_series(1 << _BITS, i * step, iter(range(1, 999)))) for i in range(_OCTAVE))
    return array("d", [*(part for p in powers for part in _parts(p, 26)), *_parts(step, 30, 30)])


@kernel
def _sum(a: float, b: float) -> _Pair:
    """Returns the rounded sum and its rounding error."""
    high = a + b
    from_b = high - a
    return high, (a - (high - from_b)) + (b - from_b)


@kernel
def _halves(a: float) -> _Pair:
    """Splits a float into two of 26 bits each."""
    scaled = a * 134217729.0
    high = scaled - (scaled - a)
    return high, a - high


@kernel
def _product(a: float, b: float) -> _Pair:
    """Returns the rounded product and its rounding error."""
    (a1, a2), (b1, b2), high = _halves(a), _halves(b), a * b
    return high, a1 * b1 - high + a1 * b2 + a2 * b1 + a2 * b2


@kernel
def _reduce(high: float, low: float, steps: "array[float]", at: int) -> tuple[int, float, float]:
    """Divides a pair by the step at `steps[at]`. Returns the quotient, and the rest as a pair."""
    count = floor(high / steps[at] + 0.5)
    rest, error = _sum(high - count * steps[at], -count * steps[at + 1])
    rest, more = _sum(rest, low - count * steps[at + 2])
    return count, rest, error + more


def _reduce_exactly(high: float, low: float) -> tuple[int, float, float]:
    step, x = _step_of_turn(), int(ldexp(high, _BITS)) + int(ldexp(low, _BITS))
    count = (x + step // 2) // step
    rest, more = _parts(x - count * step, 53)
    return count % _TURN, rest, more


@kernel
def _angle(high: float, low: float) -> tuple[int, float, float]:
    if abs(high) > _FAR:
        return _reduce_exactly(high, low)
    count, rest, more = _reduce(high, low, _sines(), 2 * _TURN)
    if count and not count % (_TURN // 4) and abs(rest) < _NEAR_A_ZERO:
        return _reduce_exactly(high, low)
    return count, rest, more


@kernel
def _sine(count: int, rest: float, more: float) -> _Pair:
    sines, at, ahead = _sines(), count % _TURN * 2, (count + _TURN // 4) % _TURN * 2
    sine, sine_low, cosine, cosine_low = sines[at], sines[at + 1], sines[ahead], sines[ahead + 1]
    square = rest * rest
    sine_tail = rest * square * (square * (1 / 120 - square / 5040) - 1 / 6) + more
    cosine_tail = square * (square * (1 / 24 - square / 720) - 0.5) - rest * more
    head, tail = _halves(rest)
    high, low = _sum(sine, cosine * head)
    low += sine_low + cosine * tail + cosine_low * rest
    return _sum(high, low + (cosine + cosine_low) * sine_tail + (sine + sine_low) * cosine_tail)


@kernel
def _exponential(high: float, low: float) -> tuple[int, float, float, float]:
    """Returns the exponential as a power of two, and three terms of falling size that it scales."""
    powers = _powers()
    count, rest, more = _reduce(high, low, powers, 2 * _OCTAVE)
    power, power_low = powers[count % _OCTAVE * 2], powers[count % _OCTAVE * 2 + 1]
    curve = 0.5 + rest * (
        1 / 6 + rest * (1 / 24 + rest * (1 / 120 + rest * (1 / 720 + rest / 5040)))
    )
    head, tail = _halves(rest)
    first, second = _sum(power, power * head)
    third = power_low + power * tail + power_low * rest
    third += (power + power_low) * (rest * rest * curve + more + more * rest)
    return count // _OCTAVE, first, second, third


@kernel
def _logarithm(x: Double) -> _Pair:
    """Improves the host's logarithm by one step of Newton's method."""
    high, low = split(x)
    guess = math.log(high) + low / high
    scale, first, second, third = _exponential(guess, 0.0)
    high, low = ldexp(high, -scale), ldexp(low, -scale)
    return _sum(guess, (high - first + low - second - third) / high)


@kernel
def sin(x: Double) -> Double:
    return from_sum(*_sine(*_angle(*split(x))), 0, largest)


@kernel
def cos(x: Double) -> Double:
    count, rest, more = _angle(*split(x))
    return from_sum(*_sine(count + _TURN // 4, rest, more), 0, largest)


@kernel
def tan(x: Double) -> Double:
    count, rest, more = _angle(*split(x))
    sine, sine_low = _sine(count, rest, more)
    cosine, cosine_low = _sine(count + _TURN // 4, rest, more)
    guess = sine / cosine
    high, low = _product(guess, cosine)
    return from_sum(guess, (sine - high - low + sine_low - guess * cosine_low) / cosine, 0, largest)


@kernel
def atan(x: Double) -> Double:
    high, low = split(x)
    guess = math.atan(high)
    count, rest, more = _reduce(guess, 0.0, _sines(), 2 * _TURN)
    sine, sine_low = _sine(count, rest, more)
    cosine, cosine_low = _sine(count + _TURN // 4, rest, more)
    product, error = _product(high, cosine)
    miss = product - sine + error + high * cosine_low + low * cosine - sine_low
    return from_sum(guess, miss / (cosine + high * sine), 0, largest)


@kernel
def log(x: Double) -> Double:
    """The number must be positive."""
    return from_sum(*_logarithm(x), 0, largest)


@kernel
def exp(x: Double, overflow: OnOverflow) -> Double:
    return _exp(*split(x), 1, overflow)


@kernel
def power(base: Double, exponent: Double, overflow: OnOverflow) -> Double:
    """The caller must have checked that the power is defined."""
    if not (base and exponent):
        return 0 if exponent else ONE
    if exponent == _TWO:
        return doubles.multiply(base, base, overflow)
    fraction_bits = doubles.BIAS - (abs(exponent) >> 55)
    mantissa = abs(exponent) & doubles.FRACTION | doubles.LEADING_ONE
    sign = -1 if base < 0 and 0 <= fraction_bits < 56 and mantissa >> fraction_bits & 1 else 1
    (logarithm, logarithm_low), (high, low) = _logarithm(abs(base)), split(exponent)
    product, error = _product(logarithm, high)
    return _exp(product, error + logarithm * low + logarithm_low * high, sign, overflow)


@kernel
def _exp(high: float, low: float, sign: int, overflow: OnOverflow) -> Double:
    if abs(high) > 100:
        return overflow(sign) if high > 0 else 0
    scale, first, second, third = _exponential(high, low)
    return from_sum(sign * first, sign * (second + third), scale, overflow)
