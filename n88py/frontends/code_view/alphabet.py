"""A program's bytes as text to edit, and back, with nothing lost."""

import re
from functools import cache

from n88py import charset

_STAND_INS = 0xF0000
"""A code that has no character of its own becomes the private character this far above it."""
_STAND_IN = re.compile("([\U000f0000-\U000fffff])")
_PLAIN = re.compile(rb"[ -~]*")


def decode(data: bytes, graphic: bool) -> str:
    """Returns one character for each of the machine's, and never a control code."""
    if _PLAIN.fullmatch(data):
        return data.decode()
    codes = [bytes([code]) for code in data] if graphic else charset.characters(data)
    return "".join([_character(code, graphic) for code in codes])


def encode(text: str, graphic: bool) -> bytes:
    """A character that the machine lacks becomes a look-alike, or a question mark."""
    return b"".join(
        _code(part) if index % 2 else charset.encode_lossy(part, graphic)
        for index, part in enumerate(_STAND_IN.split(text))
    )


def admitted(text: str, graphic: bool) -> str:
    """Returns typed or pasted text as a program can hold it."""
    rows = re.split("\r\n|[\r\n]", text.replace("\t", " "))
    return "\n".join(decode(encode(row, graphic), graphic) for row in rows)


def lacking(text: str, graphic: bool) -> list[str]:
    return charset.lacking(_STAND_IN.sub("", text), graphic)


@cache
def _character(code: bytes, graphic: bool) -> str:
    character = charset.decode(code, graphic)
    if character == charset.printable(character) and encode(character, graphic) == code:
        return character
    return chr(_STAND_INS + int.from_bytes(code))


def _code(stand_in: str) -> bytes:
    code = ord(stand_in) - _STAND_INS
    return code.to_bytes(1 if code < 0x100 else 2)
