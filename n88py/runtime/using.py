"""The formats of PRINT USING. A position is an offset in the format.

Where `kanji` is true, a byte that starts a kanji takes the next with it, and neither is a field.
"""

from typing import NamedTuple

from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.formatting import TENS, power_of_ten, significant
from n88py.runtime.kanji import is_pair
from n88py.runtime.kernels import kernel, remembered
from n88py.runtime.types import Type

_DIGIT, _POINT, _COMMA, _PLUS, _STAR, _YEN, _SPACE = b"#.,+*\\ "
_FIRST, _WHOLE_STRING, _BRACKET, _ESCAPE = b"!@&_"


class NumberField(NamedTuple):
    plus: bool
    stars: bool
    yen: bool
    grouped: bool
    room: int
    """The field has this many columns before the point."""
    point: bool
    decimals: int
    scientific: bool
    trailing: int
    """This is the code of a sign at the end of the field, or 0."""
    end: int


@remembered
def text_before_field(form: bytes, at: int, kanji: bool) -> bytes:
    """Returns the text up to the next field. After its last field, the format starts again."""
    text, found = _text(form, at, kanji)
    return text + _text(form, 0, kanji)[0] if at and found == len(form) else text


@remembered
def next_field(form: bytes, at: int, kanji: bool) -> int:
    found = _text(form, at, kanji)[1]
    if found == len(form):
        found = _text(form, 0, kanji)[1]
    if found == len(form):
        raise illegal("the format has no field")
    return found


@remembered
def text_after_values(form: bytes, at: int, kanji: bool) -> bytes:
    """Returns the text up to the next field that needs a value. An @ needs none."""
    text, at = _text(form, at, kanji)
    while _at(form, at) == _WHOLE_STRING:
        more, at = _text(form, at + 1, kanji)
        text += more
    return text


@remembered
def field_end(form: bytes, at: int) -> int:
    """Returns the end of the field at a position, or that position if no field starts there."""
    first = _at(form, at)
    if first in (_FIRST, _WHOLE_STRING):
        return at + 1
    if first == _BRACKET:
        end = at + 1
        while _at(form, end) == _SPACE:
            end += 1
        return end + 1 if _at(form, end) == _BRACKET else at
    return _parse_number(form, at).end if _starts_number(form, at) else at


@kernel
def string_field(form: bytes, at: int, value: bytes) -> bytes:
    if _starts_number(form, at):
        raise _mismatch()
    if form[at] == _WHOLE_STRING:
        return value
    width = field_end(form, at) - at
    return value[:width].ljust(width)


@remembered
def number_field(form: bytes, at: int) -> NumberField:
    if not _starts_number(form, at):
        raise _mismatch()
    return _parse_number(form, at)


@kernel
def format_field(field: NumberField, value: float | int, type: Type) -> bytes:
    plus, stars, yen, grouped, room, point, decimals, scientific, trailing, _ = field
    negative, digits, unit = value < 0, 0, 0
    if value:
        digits, exponent = significant(abs(value), type, 7)
        unit = exponent - (15 if type is Type.DOUBLE else 6)
    sign = b"-" if negative else b"+"
    before = sign if plus or (negative and not trailing) else b""
    after = (sign if trailing == _PLUS or negative else b" ") if trailing else b""
    if yen:
        before += b"\\"
    if scientific:
        taken = (0 if trailing else 1) + (1 if yen else 0)
        places = max(room - taken, 0 if decimals else 1)
        digits, unit = _rounded(digits, unit, unit + len(b"%d" % digits) - places - decimals)
        power = unit + len(b"%d" % digits) - places if digits else 0
        unit -= power
        after = power_of_ten(power, type) + after
    digits, unit = _rounded(digits, unit, -decimals)
    text = b"%d" % digits
    if digits and unit + decimals:
        text += b"0" * (unit + decimals)
    if len(text) <= decimals:
        text = text.rjust(decimals + 1, b"0")
    whole, fraction = text[: len(text) - decimals], text[len(text) - decimals :]
    if grouped and not scientific:
        for comma in range(len(whole) - 3, 0, -3):
            whole = whole[:comma] + b"," + whole[comma:]
    if decimals and len(before) >= room and whole == b"0":
        whole = b""
    if before:
        whole = before + whole
    fill = b"%" if len(whole) > room else (b"*" if stars else b" ") * (room - len(whole))
    text = fill + whole + b"." + fraction if point else fill + whole
    return text + after if after else text


@kernel
def _rounded(digits: int, unit: int, wanted: int) -> tuple[int, int]:
    """Rounds digits * 10**unit to a multiple of 10**wanted, and returns the new digits and unit."""
    dropped = wanted - unit
    if dropped <= 0:
        return digits, unit
    return (digits + TENS[dropped] // 2) // TENS[dropped] if dropped < 18 else 0, wanted


@kernel
def _at(form: bytes, at: int) -> int:
    return form[at] if at < len(form) else 0


@kernel
def _text(form: bytes, at: int, kanji: bool) -> tuple[bytes, int]:
    """Returns the plain text from a position on, and where it ends."""
    text, start = b"", at
    while at < len(form) and not (form[at] in b"!@&+#.*\\" and _starts_field(form, at)):
        if form[at] == _ESCAPE and at + 1 < len(form):
            text, start, at = text + form[start:at], at + 1, at + 2
        else:
            at += 2 if kanji and is_pair(form, at) else 1
    return text + form[start:at] if text else form[start:at], at


@kernel
def _starts_field(form: bytes, at: int) -> bool:
    return _starts_number(form, at) or field_end(form, at) > at


@remembered
def _starts_number(form: bytes, at: int) -> bool:
    if form[at] == _PLUS:
        at += 1
    first, second = _at(form, at), _at(form, at + 1)
    doubled = first == second and first in (_STAR, _YEN)
    return first == _DIGIT or (first == _POINT and second == _DIGIT) or doubled


@kernel
def _parse_number(form: bytes, start: int) -> NumberField:
    plus = form[start] == _PLUS
    at = start + 1 if plus else start
    stars, yen, grouped = form[at] == _STAR, form[at] == _YEN, False
    if stars or yen:
        at += 2
    if stars and _at(form, at) == _YEN:
        yen, at = True, at + 1
    while at < len(form) and form[at] in b"#,":
        grouped, at = grouped or form[at] == _COMMA, at + 1
    room, point, decimals = at - start, _at(form, at) == _POINT, 0
    if point:
        at += 1
        while _at(form, at) == _DIGIT:
            at, decimals = at + 1, decimals + 1
    scientific = form[at : at + 4] == b"^^^^"
    if scientific:
        at += 4
    trailing = _at(form, at) if not plus and _at(form, at) in b"+-" else 0
    end = at + 1 if trailing else at
    return NumberField(plus, stars, yen, grouped, room, point, decimals, scientific, trailing, end)


def _mismatch() -> BasicError:
    return BasicError(Error.TYPE_MISMATCH, "a value does not suit its field")
