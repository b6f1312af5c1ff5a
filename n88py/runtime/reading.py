"""From digits to numbers: constants, VAL, DATA and answers. Blanks among them do not count."""

import re
from functools import lru_cache
from typing import NamedTuple

from n88py.runtime import doubles
from n88py.runtime.doubles import Double, OnOverflow
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import kernel
from n88py.runtime.numbers import TINY, to_integer, to_signed, to_single
from n88py.runtime.types import Type

SINGLE_DIGITS = 7
"""A constant with more digits is a double."""

_NUMBER = re.compile(
    r"([-+]?)(?:&H([0-9A-F]+)|&O?([0-7]+)|(\d+\.?\d*|\.\d*)(?:[ED]([-+]?)(\d*))?([%!#]?))?",
    re.ASCII,
)
_BLANKS = b" \t\n"
_ZERO, _NINE, _POINT, _MINUS, _RADIX, _D, _DOUBLE, _INTEGER, _SINGLE = b"09.-&D#%!"
_UPPER_CASE = 0xDF
_MOST_EXACT = 2**56 // 10 - 1


class Reading(NamedTuple):
    value: float
    """This is the nearest float, and may be out of range. The variable that takes it rounds it."""
    is_integer: bool
    is_complete: bool


class _Layout(NamedTuple):
    negative: bool
    start: int
    end: int
    """The digits and the point lie between `start` and `end`."""
    exponent: int
    """This is the written exponent, less the number of digits after the point."""
    is_double: bool
    is_decimal: bool


@lru_cache(maxsize=1024)
def read_number(data: bytes) -> Reading:
    """Reads the number that a string starts with."""
    text = data.translate(None, _BLANKS).upper().decode("latin-1")
    match = _NUMBER.match(text)
    assert match, "every part of the pattern is optional"
    sign, hexadecimal, octal, digits, exponent_sign, exponent, suffix = match.groups("")
    value: float
    if hexadecimal or octal:
        word = int(hexadecimal, 16) if hexadecimal else int(octal, 8)
        if word > 0xFFFF:
            raise BasicError(Error.OVERFLOW, "{} has more than 16 bits", match[0].lstrip("+-"))
        value = to_signed(word)
    else:
        value = float(f"0{digits}e{exponent_sign}0{exponent}")
        if suffix == "%" or (match[0].lstrip("+-").isdigit() and value <= 32767):
            value = to_integer(value)
        elif value < TINY:
            value = 0.0
    is_complete = match.end() == len(text)
    return Reading(-value if sign == "-" else value, isinstance(value, int), is_complete)


def read_float(text: bytes) -> float:
    return read_number(text).value


@kernel
def is_double(text: bytes) -> bool:
    """Says whether the number is written as a double."""
    return _layout(text).is_double


@kernel
def read_double(text: bytes, overflow: OnOverflow) -> Double:
    """Reads a digit at a time, then a power of ten at a time, rounding as the original does."""
    negative, start, end, exponent, _, is_decimal = _layout(text)
    if not is_decimal:
        return doubles.from_float(read_float(text))
    whole = size = 0
    for code in text[start:end]:
        if not _ZERO <= code <= _NINE:
            continue
        if not size and whole <= _MOST_EXACT:
            whole = whole * 10 + code - _ZERO
        else:
            size = size or doubles.from_integer(whole)
            size = doubles.multiply(size, doubles.TEN, doubles.largest)
            size = doubles.add(size, doubles.from_integer(code - _ZERO), doubles.largest)
    size = size or doubles.from_integer(whole)
    while exponent and 0 < size < doubles.LARGEST:
        if exponent > 0:
            size, exponent = doubles.multiply(size, doubles.TEN, doubles.largest), exponent - 1
        else:
            size, exponent = doubles.divide(size, doubles.TEN, doubles.largest), exponent + 1
    if size == doubles.LARGEST:
        return overflow(-1 if negative else 1)
    return -size if negative else size


def parse_literal(text: str) -> tuple[float, Type]:
    """Returns a constant's value and type. Too large a double raises, but a single does not."""
    data = text.encode()
    if is_double(data):
        return read_double(data, doubles.refuse), Type.DOUBLE
    value, is_integer, _ = read_number(data)
    return (value, Type.INTEGER) if is_integer else (to_single(value), Type.SINGLE)


@kernel
def _next(text: bytes, at: int) -> tuple[int, int]:
    """Returns the offset and the code of the next byte that is not blank. The end has code 0."""
    while at < len(text):
        if text[at] not in _BLANKS:
            return at, text[at]
        at += 1
    return at, 0


@kernel
def _signed(text: bytes, at: int) -> tuple[bool, int, int]:
    at, code = _next(text, at)
    if code not in b"+-":
        return False, at, code
    return code == _MINUS, *_next(text, at + 1)


@kernel
def _layout(text: bytes) -> _Layout:
    negative, start, first = _signed(text, 0)
    end, count, places, has_point = start, 0, 0, False
    for code in text[start:]:
        if _ZERO <= code <= _NINE:
            count += 1 if count or code != _ZERO else 0
            places += 1 if has_point else 0
        elif code == _POINT and not has_point:
            has_point = True
        elif code not in _BLANKS:
            break
        end += 1
    at, code = _next(text, end)
    exponent, double = 0, count > SINGLE_DIGITS
    if end > start and code & _UPPER_CASE in b"DE":
        double = double or code & _UPPER_CASE == _D
        falling, at, code = _signed(text, at + 1)
        while _ZERO <= code <= _NINE:
            exponent = min(exponent * 10 + code - _ZERO, 9999)
            at, code = _next(text, at + 1)
        exponent = -exponent if falling else exponent
    double = end > start and (code == _DOUBLE or (double and code not in (_INTEGER, _SINGLE)))
    is_decimal = first != _RADIX and code != _INTEGER
    return _Layout(negative, start, end, exponent - places, double, is_decimal)
