"""Numbers: their ranges and rounding, and how they are read and printed."""

import math
import re
import struct
from decimal import ROUND_HALF_UP, Context
from functools import lru_cache

from n88py.runtime.errors import BasicError, Error
from n88py.runtime.types import Type

HUGE = 2.0**127
"""Floats overflow from here on."""
TINY = 2.0**-128
"""Below this, a product or a quotient is zero."""
LARGEST = {Type.SINGLE: HUGE - 2.0**103, Type.DOUBLE: math.nextafter(HUGE, 0)}
PLAIN = 999_999
"""Whole numbers up to this size print as their digits, whatever their type."""
PLAIN_DOUBLE = 10**15
SINGLE_LITERAL_DIGITS = 7

_SINGLE = struct.Struct("f")
_DOUBLE_DIGITS = Context(16, ROUND_HALF_UP)
_NUMBER = re.compile(
    r"([-+]?)(&H[0-9A-F]+|&O?[0-7]+|(?:\d+\.?\d*|\.\d*)(?:[ED][-+]?\d*)?[%!#]?)?", re.ASCII
)
_DECIMAL = re.compile(r"([\d.]+)(?:([ED])([-+]?)(\d*))?([%!#]?)")


def round_half_away(value: float) -> int:
    return math.floor(value + 0.5) if value >= 0 else -math.floor(0.5 - value)


def to_integer(value: float, low: int = -32768, high: int = 32767) -> int:
    if not low - 0.5 < value < high + 0.5:
        raise BasicError(Error.OVERFLOW, f"{value:.7g} is outside {low} to {high}")
    return round_half_away(value)


def to_signed(word: int) -> int:
    """The integer whose 16 bits these are."""
    return word - 0x10000 if word > 0x7FFF else word


def to_single(value: float) -> float:
    """Rounds to 24 bits. A value that is out of range stays so."""
    return _SINGLE.unpack(_SINGLE.pack(value))[0] if abs(value) < HUGE else value


def power(base: float, exponent: float) -> float:
    """As C's pow, which gives an infinity where Python's raises."""
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return -math.inf if base < 0 and exponent % 2 else math.inf


def parse_literal(text: str) -> tuple[float, Type]:
    """The value and type of an unsigned, upper-case constant. A float may be out of range."""
    value, type = _unrounded(text)
    return to_single(value) if type is Type.SINGLE else value, type


def _unrounded(text: str) -> tuple[float, Type]:
    if text.startswith("&"):
        word = int(text[2:], 16) if text[1] == "H" else int(text.lstrip("&O"), 8)
        if word > 0xFFFF:
            raise BasicError(Error.OVERFLOW, f"{text} has more than 16 bits")
        return to_signed(word), Type.INTEGER
    parts = _DECIMAL.fullmatch(text)
    assert parts, text
    digits, letter, sign, exponent, suffix = parts.groups("")
    value = float(f"0{digits}e{sign}0{exponent}")
    if suffix == "%" or (text.isdigit() and value <= 32767):
        return to_integer(value), Type.INTEGER
    significant = digits.rstrip("0") if "." in digits else digits
    long = len(significant.replace(".", "").lstrip("0")) > SINGLE_LITERAL_DIGITS
    double = suffix == "#" or (not suffix and (letter == "D" or (long and not letter)))
    return value if value >= TINY else 0.0, Type.DOUBLE if double else Type.SINGLE


@lru_cache(maxsize=1024)
def read_number(data: bytes) -> tuple[float, Type, bool]:
    """The number that a string starts with, its type, and whether that was all of the string.

    Only the variable that takes it rounds it, so that .8 is .8# for a double.
    """
    text = data.translate(None, b" \t\n").upper().decode("latin-1")
    match = _NUMBER.match(text)
    assert match, "every part of the pattern is optional"
    value, type = _unrounded(match[2] or "0")
    return -value if match[1] == "-" else value, type, match.end() == len(text)


def scientific(size: float, type: Type, single_digits: int = 6) -> str:
    """A value that is not negative in e-notation, halves rounded up, to the digits that are shown.

    Our doubles are three bits short of the original's. Starting from the shortest decimal that
    reads back exactly hides that, so that 9.3# prints as 9.3.
    """
    if type is Type.DOUBLE:
        return f"{_DOUBLE_DIGITS.create_decimal(repr(size)):e}"
    # Python rounds a half to even, so the value is nudged past it.
    return "%.*e" % (single_digits - 1, size and math.nextafter(size, math.inf))  # noqa: UP031


def format_number(value: float, type: Type) -> bytes:
    """As STR$ gives it: a space or a minus, then the digits."""
    if -PLAIN <= value <= PLAIN and value % 1 == 0:
        return b"% d" % value
    mantissa, _, power = scientific(abs(value), type).partition("e")
    digits, exponent = mantissa.replace(".", "").rstrip("0"), int(power)
    zeros = -exponent - 1
    if type is Type.DOUBLE:
        small = zeros <= 1 or (zeros + len(digits) <= 16 and zeros <= 14)
        fixed, letter = exponent < 16 if exponent >= 0 else small, "D"
    else:
        fixed, letter = exponent < 6 if exponent >= 0 else zeros + len(digits) <= 7, "E"
    if not fixed:
        text = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"{letter}{exponent:+03}"
    elif exponent < 0:
        text = "." + "0" * zeros + digits
    else:
        text = f"{digits[: exponent + 1]:0<{exponent + 1}}.{digits[exponent + 1 :]}".rstrip(".")
    return (("-" if value < 0 else " ") + text).encode()
