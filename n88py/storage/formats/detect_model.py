"""Tells from its statements that a listing with no tag was written for the PC-8801."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from n88py.runtime.errors import BasicError
from n88py.runtime.reading import read_float
from n88py.storage.formats import characters
from n88py.storage.formats.tokens.dialects import RESERVED
from n88py.syntax.lexer import Token, TokenKind, may_have, scan

Part = str | float
"""A part is the text of a token, the value of a number, or a quotation mark for any string."""
_Phrase = tuple[Part, ...]

MACHINE_CODE = frozenset(["CALL", "USR", "BLOAD"])
_TEXT_ADDRESS = 0xF3C8
_PC88_KEYS = {*range(12), 0x40}
_PC88_PORTS = {0x40, 0x44, 0x45, 0x51, *range(0x53, 0x5F)}
_PC98_KEYS = range(0xE0, 0xED)
_PC98_PORTS = {*range(0x60, 0x70), *range(0xA0, 0xB0)}
_EXTENSIONS = {"PLAY", "SING", "TURTLE", "PAL", "VOICE", "BGM", "TEXT", "CLS"}
_PC88_WORDS = frozenset(["CMD", "SCREEN", "INP", "OUT", "WAIT"])
_OTHER_WORDS = _PC88_WORDS | MACHINE_CODE | {"SEG", "ALLOC", "WIDTH", "CONSOLE", "CLEAR"}
_CRUNCHED = (_OTHER_WORDS | {"DEF", "NEW"}) - MACHINE_CODE
"""These are also found inside a name, as in DEFSEG. CALL is not, because of RECALL."""


def is_for_pc88(lines: Collection[bytes]) -> bool:
    """Needs two signs of the PC-8801 and none of the PC-98, as one sign could be a mistake."""
    if any(map(_reserves_z80_memory, _phrases(lines, frozenset(["CLEAR"])))):
        phrases = list(_phrases(lines, _OTHER_WORDS))
        if any(map(_uses_machine_code, phrases)):
            return not any(map(_is_only_pc98, phrases))
    words = _PC88_WORDS | {f"&H{_TEXT_ADDRESS:X}", str(_TEXT_ADDRESS)}
    signs = set(filter(None, map(_sign_of_pc88, _phrases(lines, words))))
    phrases = list(_phrases(lines, _OTHER_WORDS)) if signs else []
    if not signs or any(map(_is_only_pc98, phrases)):
        return False
    # The PC-8801 shows kanji only in its SCREEN 3 and 4.
    if ("SCREEN", 4) not in signs and characters.must_be_kanji(lines):
        return False
    return len(signs) > 1 or any(_sets_up_screen(p) or _uses_machine_code(p) for p in phrases)


def _phrases(lines: Collection[bytes], words: frozenset[str]) -> Iterator[_Phrase]:
    if may_have(b"\n".join(lines), words):
        for line in lines:
            if may_have(line, words):
                parts = tuple(map(part_of, scan(line, RESERVED, _CRUNCHED)))
                yield from (parts[start : start + 4] for start in range(len(parts)))


def part_of(token: Token) -> Part:
    if token.kind is TokenKind.STRING:
        return '"'
    if token.kind is TokenKind.NUMBER:
        with suppress(BasicError):
            return float(read_float(token.text.encode()) % 0x10000)
    return token.text if token.spelling or token.kind is TokenKind.NAME else ""


def _sign_of_pc88(phrase: _Phrase) -> _Phrase:
    match phrase:
        case ("NEW", "CMD", *_) | ("SCREEN", 4, *_):
            return phrase[:2]
        case ("CMD", word, *_) if word in _EXTENSIONS:
            return phrase[:2]
        case ("INP", "(", port, ")") if port in _PC88_KEYS:
            return phrase
        case ("OUT" | "WAIT", port, ",", *_) if port in _PC88_PORTS:
            return phrase[:2]
    return phrase[:1] if phrase[0] == _TEXT_ADDRESS else ()


def _reserves_z80_memory(phrase: _Phrase) -> bool:
    """CLEAR takes the last free address on the Z80, and a segment up to A000h on the PC-98."""
    match phrase:
        case ("CLEAR", ",", float(top), *_) | ("CLEAR", float(), ",", float(top)):
            return top > 0xA000 or (top > 0x8000 and top % 0x100 == 0xFF)
    return False


def _uses_machine_code(phrase: _Phrase) -> bool:
    return phrase[0] in MACHINE_CODE


def _is_only_pc98(phrase: _Phrase) -> bool:
    match phrase:
        case ("DEF", "SEG", *_) | ("SCREEN", 3, *_) | ("PLAY", "ALLOC", *_):
            return True
        case ("INP", "(", port, ")"):
            return port in _PC98_KEYS
        case ("OUT" | "WAIT", port, *_):
            return port in _PC98_PORTS
    return False


def _sets_up_screen(phrase: _Phrase) -> bool:
    match phrase:
        case ("WIDTH", 40 | 80, *_) | ("CONSOLE", *_) | ("SCREEN", 0 | 1 | 2, *_):
            return True
    return False
