"""What the bytes of a listing mean: Shift-JIS, JIS between KI and KO, or graphic characters."""

import re
from collections.abc import Collection
from itertools import filterfalse

from n88py import charset
from n88py.storage.formats.tokens.dialects import RESERVED
from n88py.syntax.lexer import TokenKind, scan

KANJI_RUN = rb"\x1b(?:K|\$[@B])((?:[!-~]{2})*+)(?:\x1b(?:H|\([BJ])|(?![^\r\n]))"
"""A run is KI or its ISO 2022 equivalent, then JIS codes, then KO or the end of the line."""

_TAG = re.compile(rb"\{(8801|9801|GRPH|SJIS)\}")
_BRACE = ord("{")
_TAGGED_MODELS = {b"8801": "pc88", b"9801": "pc98"}
_JIS_PAIRS = rb"((?:[\x81-\x9f\xe0-\xef][\x40-\x7e\x80-\xfc])+)"
_SHIFTED = b"\x1bK%s\x1bH"
_NEC_PAIR = rb"[\x85\x86][\x40-\x7e\xa1-\xdf]"
"""These are NEC's half-width letters and box parts that cannot be two graphic characters."""


def has_graphics_beside_kanji(data: bytes) -> bool:
    """Disk BASIC shows both at once, because its kanji are not Shift-JIS."""
    has_kanji = b"\x1b" in data and re.search(KANJI_RUN, data)
    return bool(has_kanji and re.search(rb"[\x80-\x9f\xe0-\xf7]", data))


def from_jis(data: bytes, graphic: bool = False) -> bytes:
    """Converts kanji to Shift-JIS. Among graphic characters, KI and KO stay for PRINT to obey."""

    def convert(run: re.Match[bytes]) -> bytes:
        codes = re.findall(rb"..", run[1])
        kanji = b"".join(charset.from_jis(int.from_bytes(code)) for code in codes)
        return _SHIFTED % kanji if graphic else kanji

    return re.sub(KANJI_RUN, convert, data) if b"\x1b" in data else data


def to_jis(data: bytes, graphic: bool) -> bytes:
    def convert(run: re.Match[bytes]) -> bytes:
        codes = (charset.to_jis(pair).to_bytes(2) for pair in charset.characters(run[1]))
        return _SHIFTED % b"".join(codes)

    return re.sub(_SHIFTED % _JIS_PAIRS if graphic else _JIS_PAIRS, convert, data)


def tags(lines: Collection[bytes]) -> tuple[str | None, bool | None]:
    """Returns the model and the graphic mode that tags such as `' {8801} {GRPH}` ask for."""
    found = []
    for line in lines:
        if _BRACE in line and (last := scan(line, RESERVED)[-1]).kind is TokenKind.COMMENT:
            found += _TAG.findall(line, last.start)
    model = next((_TAGGED_MODELS[tag] for tag in found if tag in _TAGGED_MODELS), None)
    graphic = next((tag == b"GRPH" for tag in found if tag not in _TAGGED_MODELS), None)
    return model, graphic


def must_be_graphic(lines: Collection[bytes]) -> bool:
    return _graphic_lines_less_kanji(lines) > 0


def must_be_kanji(lines: Collection[bytes]) -> bool:
    return _graphic_lines_less_kanji(lines) < 0


def _graphic_lines_less_kanji(lines: Collection[bytes]) -> int:
    """Counts the lines that cannot be Shift-JIS, less those that plainly are Shift-JIS."""
    balance = 0
    for line in filterfalse(bytes.isascii, lines):
        known = re.sub(rb"%s|(%s)" % (_NEC_PAIR, charset.PAIR), rb"\1", line)
        text = known.decode("cp932", "replace")
        # Python's codec passes 80h, and puts leads from F0h in the private use area.
        if re.search("[\ufffd\x80\ue000-\ue757]", text):
            balance += 1
        elif re.search("[ぁ-ヶ]", text):
            balance -= 1
    return balance
