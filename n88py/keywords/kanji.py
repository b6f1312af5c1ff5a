"""String functions that count characters, of one byte or of two."""

import re
from functools import cache
from typing import Annotated
from unicodedata import normalize

from n88py import charset
from n88py.charset import characters
from n88py.compiler.declarations import Between, Byte, Position, function
from n88py.runtime.errors import BasicError, Error, illegal, too_long
from n88py.runtime.kanji import is_pair, offset_of
from n88py.runtime.kernels import kernel
from n88py.runtime.types import MAX_STRING

_ONE_BYTE, _FULL_WIDTH, _HALF_WIDTH = range(3)
_COUNTED = bytes([0b111, 0b001, 0b110, 0b010, 0b100, 0])
"""Each kind of KLEN has a byte here, with a bit for each kind of character that it counts."""
_HALF_WIDTH_CODES = 0x8540, 0x869E
"""These are the Shift-JIS codes of the JIS rows 29h to 2Bh."""
_SHIFT_CODES = (0x1B4B, 0x1B48)
# For these characters, the PC-98's full-width form is not the one that Unicode gives.
_OWN_FORMS = {"\\": "￥", '"': "”", "'": "’", "~": "￣", "ﾞ": "゛", "ﾟ": "゜", " ": "　"}


@kernel
def _kind(text: bytes, at: int) -> int:
    if not is_pair(text, at):
        return _ONE_BYTE
    code = text[at] << 8 | text[at + 1]
    return _HALF_WIDTH if _HALF_WIDTH_CODES[0] <= code <= _HALF_WIDTH_CODES[1] else _FULL_WIDTH


@function("KLEN", "KLEN(text$[,kind])", example='PRINT KLEN("N88漢字")')
@kernel
def klen(text: bytes, kind: Annotated[int, Between(0, 5)] = 0) -> int:
    """Counts characters: 0 all, 1 one-byte, 2 two-byte, 3 full-width, 4 two-byte half-width."""
    at = count = 0
    while at < len(text):
        found = _kind(text, at)
        count += _COUNTED[kind] >> found & 1
        at += 2 if found else 1
    return count


@function("KMID$", "KMID$(text$,position[,count])", example='PRINT KMID$("日本語",2,1)')
@kernel
def kmid(text: bytes, position: Position, count: Byte = MAX_STRING) -> bytes:
    """Works like MID$, but counts characters."""
    start = offset_of(text, position - 1)
    return text[start : offset_of(text, count, start)]


@function("KINSTR", "KINSTR([position,]text$,sought$)", example='PRINT KINSTR("日本語","語")')
@kernel
def kinstr(first: Position | bytes, second: bytes, third: bytes | None = None) -> int:
    """Works like INSTR, but counts characters."""
    if third is not None and isinstance(first, int):
        return _find(second, third, first)
    if third is None and isinstance(first, bytes):
        return _find(first, second, 1)
    raise BasicError(Error.TYPE_MISMATCH, "KINSTR takes two strings, after any position")


@kernel
def _find(text: bytes, sought: bytes, position: int) -> int:
    at, last = offset_of(text, position - 1), len(sought) - 1
    if not sought:
        return position if at < len(text) else 0
    # The last byte is compared first, because many kanji share their first byte.
    code, stop = sought[last], len(text) - last
    while at < stop:
        if text[at + last] == code and _stands_at(text, sought, at):
            return position
        at, position = at + (2 if is_pair(text, at) else 1), position + 1
        while at < stop and text[at + last] != code and is_pair(text, at):
            at, position = at + 2, position + 1
    return 0


@kernel
def _stands_at(text: bytes, sought: bytes, at: int) -> bool:
    """Returns whether `sought` is at that offset, and ends where a character ends."""
    is_trail = False
    for code in sought:
        if text[at] != code:
            return False
        at, is_trail = at + 1, not is_trail and is_pair(text, at)
    return not is_trail


@function("KPOS", "KPOS(text$,n)", example='PRINT KPOS("日本語",2)')
@kernel
def kpos(text: bytes, position: Position) -> int:
    """Gives the position, in bytes, of the nth character, or 0."""
    at = offset_of(text, position - 1)
    return at + 1 if at < len(text) else 0


@function("KTYPE", "KTYPE(text$,position)", example='PRINT KTYPE("A漢",2)')
@kernel
def ktype(text: bytes, position: Position) -> int:
    """Gives a character's kind: 0 one-byte, 1 full-width, 2 two-byte half-width."""
    at = offset_of(text, position - 1)
    if at >= len(text):
        raise illegal("the string has no character {}", position)
    return _kind(text, at)


@function("KEXT$", "KEXT$(text$,0|1)", example='PRINT KEXT$("N88漢字",1)')
def kext(text: bytes, wide: Annotated[int, Between(0, 1)]) -> bytes:
    """Keeps only the one-byte characters (0), or only the two-byte ones (1)."""
    return b"".join(character for character in characters(text) if len(character) == wide + 1)


@function("KNJ$", "KNJ$(hex$)", example='PRINT KNJ$("3441")')
def knj(digits: bytes) -> bytes:
    """Gives the character whose JIS or Shift-JIS code is these four hexadecimal digits."""
    if not re.match(rb"[0-9A-Fa-f]{4}", digits):
        raise illegal("four hexadecimal digits are needed")
    code = int(digits[:4], 16)
    pair = code.to_bytes(2, "big")
    if code in _SHIFT_CODES:
        return b""  # Shift-JIS needs no shift codes.
    return charset.from_jis(code) if all(0x21 <= byte <= 0x7E for byte in pair) else pair


@function("JIS$", "JIS$(text$)", example='PRINT JIS$("漢")')
def jis(text: bytes) -> bytes:
    """Gives the JIS code of the first two bytes, as four hexadecimal digits."""
    if len(text) < 2:
        raise illegal("two bytes are needed")
    pair = text[:2]
    return b"%04X" % (charset.to_jis(pair) if len(characters(pair)) == 1 else int.from_bytes(pair))


@function("AKCNV$", "AKCNV$(text$)", example='PRINT AKCNV$("N88")')
def akcnv(text: bytes) -> bytes:
    """Converts one-byte characters to full-width ones."""
    converted = b"".join(_full_widths().get(c, c) for c in characters(text))
    if len(converted) > MAX_STRING:
        raise too_long(converted)
    return converted


@function("KACNV$", "KACNV$(text$)", example='PRINT KACNV$("Ｎ８８")')
def kacnv(text: bytes) -> bytes:
    """Converts full-width characters to one-byte ones, where those exist."""
    return b"".join(_half_widths().get(c, c) for c in characters(text))


@cache
def _full_widths() -> dict[bytes, bytes]:
    table = {}
    for code in [*range(0x20, 0x7F), *range(0xA1, 0xE0)]:
        narrow = charset.decode(bytes([code]))
        usual = chr(code + 0xFEE0) if code < 0x7F else normalize("NFKC", narrow)
        table[bytes([code])] = charset.encode(_OWN_FORMS.get(narrow, usual))
    return table


@cache
def _half_widths() -> dict[bytes, bytes]:
    table = {wide: narrow for narrow, wide in _full_widths().items()}
    for kana in "ｳｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾊﾋﾌﾍﾎ":
        for mark in "ﾞﾟ":
            if len(voiced := normalize("NFKC", kana + mark)) == 1:
                table[charset.encode(voiced)] = charset.encode(kana + mark)
    return table
