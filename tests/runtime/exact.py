"""The rules for doubles, in exact fractions.

Source: the measurements of the PC-8801's ROM in uraraworks/PC88Behavior and taroyabuki/pi-repr.
"""

from fractions import Fraction

from n88py.runtime import doubles

HUGE, TINY = Fraction(2) ** 127, Fraction(2) ** -128
LARGEST = HUGE - 2**71


def exponent_of(size):
    """The power of two that is just above it."""
    guess = size.numerator.bit_length() - size.denominator.bit_length()
    return guess + 1 if size >= Fraction(2) ** guess else guess


def rounded(value):
    """To 56 bits, a half away from zero, and into the range."""
    if not value:
        return value
    unit = Fraction(2) ** (exponent_of(abs(value)) - 56)
    size = int(abs(value) / unit + Fraction(1, 2)) * unit
    size = Fraction(0) if size < TINY else min(size, LARGEST)
    return -size if value < 0 else size


def value_of(packed):
    size = abs(packed)
    value = (size % 2**55 + 2**55) * Fraction(2) ** (size // 2**55 - 184) if size else Fraction(0)
    return -value if packed < 0 else value


def read(digits, exponent):
    value = Fraction(0)
    for digit in digits:
        value = rounded(rounded(value * 10) + int(digit))
    for _ in range(abs(exponent)):
        value = rounded(value * 10 if exponent > 0 else value / 10)
    return value


def sixteen_digits(size):
    """The value that is printed: a half goes upward."""
    power = len(str(size.numerator)) - len(str(size.denominator))
    unit = Fraction(10) ** (power + (size >= Fraction(10) ** power) - 16)
    return int(size / unit + Fraction(1, 2)) * unit


def any_double(chance, near=None):
    """Often with few bits, which makes ties, and often at an end of the range."""
    exponent = chance.choice([chance.randint(1, 255), chance.randint(120, 140), 1, 2, 254, 255])
    if near and chance.random() < 0.7:
        exponent = min(
            max((abs(near) >> 55) + chance.randint(-58, 58) // chance.choice([1, 20]), 1), 255
        )
    few = sum({1 << chance.randrange(55) for _ in range(chance.randrange(3))})
    fraction = chance.choice([chance.getrandbits(55), few, doubles.FRACTION - few])
    return chance.choice([1, -1] * 20 + [0]) * (exponent << 55 | fraction)
