"""The numbers in a tokenised line."""

from itertools import chain

from n88py.runtime import mbf
from n88py.runtime.code_address import LAST_LINE
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.numbers import HUGE, format_number, parse_literal
from n88py.runtime.types import Type
from n88py.storage.forms import dialects
from n88py.storage.forms.dialects import Dialect

PATTERN = rb"[\x0b-\x0e\x1c]..|\x0f.|[\x10-\x1b]|\x1d.{4}|\x1f.{8}"

_RADIX_FORMATS = {dialects.OCTAL: "&O{:o}", dialects.HEXADECIMAL: "&H{:X}"}
_FLOAT_TOKENS = {Type.SINGLE: dialects.SINGLE, Type.DOUBLE: dialects.DOUBLE}


def encode(text: str, dialect: Dialect, is_line_number: bool = False) -> bytes:
    if is_line_number and int(text) <= LAST_LINE:
        return bytes([dialects.LINE_NUMBER]) + int(text).to_bytes(2, "little")
    value, type = parse_literal(text)
    if value >= HUGE:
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
    """Text that reads back as the same value and type, even if that takes an extra digit."""
    token, rest = data[0], data[1:]
    if not rest:
        return str(abs(token - dialect.zero))
    if token in (dialects.SINGLE, dialects.DOUBLE):
        value = mbf.decode(rest)
        type = Type.DOUBLE if token == dialects.DOUBLE else Type.SINGLE
        return ("-" if value < 0 else "") + _spell(abs(value), type)
    number = int.from_bytes(rest, "little", signed=token == dialects.INTEGER)
    return _RADIX_FORMATS.get(token, "{}").format(number)


def _spell(value: float, type: Type) -> str:
    letter = "D" if type is Type.DOUBLE else "E"
    longer = (f"{value:.{digits}G}".replace("E", letter).lstrip("0") for digits in range(7, 18))
    for text in chain([format_number(value, type).decode().strip()], longer):
        if letter not in text and (type is Type.DOUBLE or parse_literal(text)[1] is not type):
            text += type.value
        if parse_literal(text)[0] == value:
            break
    return text
