"""The numbers in a tokenised line."""

from collections.abc import Iterator
from itertools import chain

from n88py.runtime import doubles, mbf
from n88py.runtime.code_address import LAST_LINE
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.formatting import format_number
from n88py.runtime.numbers import HUGE
from n88py.runtime.reading import parse_literal, read_double
from n88py.runtime.types import Type
from n88py.storage.formats.tokens import dialects
from n88py.storage.formats.tokens.dialects import Dialect

PATTERN = rb"[\x0b-\x0e\x1c]..|\x0f.|[\x10-\x1b]|\x1d.{4}|\x1f.{8}"

_RADIX_FORMATS = {dialects.OCTAL: "&O{:o}", dialects.HEXADECIMAL: "&H{:X}"}
_FLOAT_TOKENS = {Type.SINGLE: dialects.SINGLE, Type.DOUBLE: dialects.DOUBLE}


def encode(text: str, dialect: Dialect, is_line_number: bool = False) -> bytes:
    if is_line_number and int(text) <= LAST_LINE:
        return bytes([dialects.LINE_NUMBER]) + int(text).to_bytes(2, "little")
    value, type = parse_literal(text)
    if type is Type.SINGLE and value >= HUGE:
        raise BasicError(Error.OVERFLOW)
    data = mbf.encode(value, type)
    if text.startswith("&"):
        return bytes([dialects.HEXADECIMAL if text[1] == "H" else dialects.OCTAL]) + data
    if type is not Type.INTEGER:
        return bytes([_FLOAT_TOKENS[type]]) + data
    if value < 10:
        return bytes([dialect.zero + data[0]])
    return bytes([dialects.BYTE, data[0]]) if value < 256 else bytes([dialects.INTEGER]) + data


def decode(data: bytes, dialect: Dialect) -> str:
    """Returns text that reads back as the same value and type, even if it needs an extra digit."""
    token, rest = data[0], data[1:]
    if not rest:
        return str(abs(token - dialect.zero))
    if token in (dialects.SINGLE, dialects.DOUBLE):
        value = mbf.decode(rest)
        size = _spell_double(int(abs(value))) if token == dialects.DOUBLE else _spell(abs(value))
        return f"-{size}" if value < 0 else size
    number = int.from_bytes(rest, "little", signed=token == dialects.INTEGER)
    return _RADIX_FORMATS.get(token, "{}").format(number)


def _spell(single: float) -> str:
    longer = (f"{single:.{digits}G}".lstrip("0") for digits in range(7, 10))
    for text in chain([format_number(single, Type.SINGLE).decode().strip()], longer):
        if parse_literal(text)[1] is not Type.SINGLE:
            text += "!"
        if parse_literal(text)[0] == single:
            break
    return text


def _spell_double(double: int) -> str:
    """Searches for digits that give exactly these bits, since reading rounds at each digit."""

    def miss(text: str) -> int:
        return abs(read_double(text.encode(), doubles.largest) - double)

    shown = format_number(double, Type.DOUBLE).decode().strip()
    if miss(shown):
        shortest = f"{doubles.to_float(double):.15G}".replace("E", "D").lstrip("0")
        # Release 0.1.0 stored the nearest 53 bits.
        has_53_bits = doubles.from_float(float(shortest.replace("D", "E"))) == double
        spellings = chain([shortest], [] if has_53_bits else _spellings_near(double))
        shown = next((text for text in spellings if has_53_bits or not miss(text)), "")
        shown = shown or min(_spellings_near(double), key=miss)
    return shown if "D" in shown else f"{shown}#"


def _spellings_near(double: int) -> Iterator[str]:
    from decimal import Context, Decimal

    high, low = map(Decimal, doubles.split(double))
    for count in range(15, 21):
        context = Context(count)
        below = above = context.add(high, low)
        for _ in range(min(4 ** (count - 15), 40)):
            for number in (below, above):
                yield f"{number:G}".replace("E", "D").lstrip("0")
            below, above = context.next_minus(below), context.next_plus(above)
