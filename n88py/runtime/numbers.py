"""Integers and singles: their ranges and rounding."""

import math
import struct

from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import kernel

HUGE = 2.0**127
"""Floats overflow from here on."""
TINY = 2.0**-128
"""Below this, a product or a quotient is zero."""
LARGEST_SINGLE = HUGE - 2.0**103
SMALLEST_NORMAL = 2.0**-126
"""Below this, the host's singles have fewer bits."""
SPLITTER = 2.0**29 + 1
"""Veltkamp's splitting rounds a float to 24 bits, ties to even, in three operations."""

_SINGLE = struct.Struct("f")


@kernel
def round_half_away(value: float) -> int:
    return math.floor(value + 0.5) if value >= 0 else -math.floor(0.5 - value)


@kernel
def to_integer(value: float, low: int = -32768, high: int = 32767) -> int:
    if not low - 0.5 < value < high + 0.5:
        raise BasicError(Error.OVERFLOW, "{:.7g} is outside {} to {}", value, low, high)
    return round_half_away(value)


@kernel
def to_signed(word: int) -> int:
    """Reads 16 bits as a signed integer."""
    return word - 0x10000 if word > 0x7FFF else word


@kernel
def to_24_bits(value: float) -> float:
    scaled = value * SPLITTER
    return scaled - (scaled - value)


@kernel
def to_single(value: float) -> float:
    """Rounds to 24 bits. A value that is out of range stays so."""
    if SMALLEST_NORMAL <= abs(value) < HUGE or not value:
        return to_24_bits(value)
    return _SINGLE.unpack(_SINGLE.pack(value))[0] if abs(value) < HUGE else value


def power(base: float, exponent: float) -> float:
    """Works as C's pow, which gives an infinity where Python's raises."""
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return -math.inf if base < 0 and exponent % 2 else math.inf
