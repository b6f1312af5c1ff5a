"""The machine's bytes as Unicode, and back.

The one-byte graphic characters have the codes of Shift-JIS lead bytes, so a text is in one of two
modes: kanji, or graphic. Each is a registered codec.
"""

import codecs
import os
import re
import unicodedata
from functools import cache
from typing import Any

GRAPHICS = {
    **dict(zip(range(0x80, 0xA0), "▁▂▃▄▅▆▇█▏▎▍▌▋▊▉┼┴┬┤├▔─│▕┌┐└┘╭╮╰╯", strict=True)),
    **dict(zip(range(0xE0, 0xF8), "═╞╪╡◢◣◥◤♠♥♦♣●○╱╲╳円年月日時分秒", strict=True)),
}
_LEAD, _TRAIL = rb"[\x81-\x9f\xe0-\xfc]", rb"[\x40-\x7e\x80-\xfc]"
PAIR = _LEAD + _TRAIL
LEADS, TRAILS = (
    bytes(code in members for code in range(256))
    for members in (b"".join(re.findall(each, bytes(range(256)))) for each in (_LEAD, _TRAIL))
)
"""These tables say whether each byte can start, or end, a two-byte character."""

HALF_WIDTH_ROWS = range(0x29, 0x2C)
"""NEC's two-byte characters in these JIS rows take one cell."""

_CHARACTER = re.compile(PAIR + rb"|.", re.DOTALL)
_PAIRS = re.compile(rb"((?:" + PAIR + rb")+)")
_ACCENTED = re.compile(".[\u0300-\u036f\u3099\u309a]")
_KATAKANA = {code: chr(code - 0xA1 + 0xFF61) for code in range(0xA1, 0xE0)}
_SINGLES = dict.fromkeys(range(0x80, 0x100), " ") | _KATAKANA | GRAPHICS | {0xFC: "\\"}
_GRAPHIC_CODES = {character: bytes([code]) for code, character in GRAPHICS.items()}
_CODECS = {False: "pc98", True: "pc98_graphic"}
_SAME = {
    **{"¥": "\\", "‾": "~", "—": "―"},
    **dict.fromkeys(map(chr, [0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F]), " "),
    **dict.fromkeys(map(chr, [*range(0x200B, 0x2010), 0xAD, 0x2060, 0xFE0E, 0xFE0F, 0xFEFF]), ""),
}
"""These are other codes for the machine's characters, and marks that a web page does not show."""
_LOOKALIKES = {
    character: others.split()
    for characters, others in {
        "‐‑‒–―−ー": "-", "•·・": "･", "⚫⏺◉": "●", "⚪◯": "○", "▶►▸": ">", "◀◄◂": "<",
        "≈≃": "≒ =", "≤≦": "≦ <=", "≥≧": "≧ >=", "≠": "<>", "‘’′": "'", "“”„″": "'",
        "❤♡": "♥", "♤": "♠", "♢◆": "♦", "♧": "♣", "■⬛": "■ █", "©": "(C)", "®": "(R)", "×": "x",
    }.items()
    for character in characters
}  # fmt: skip


def characters(data: bytes) -> list[bytes]:
    """Splits Shift-JIS into its one-byte and two-byte characters."""
    return _CHARACTER.findall(data)


def span(character: bytes) -> int:
    """Returns the number of cells that a character takes on the screen."""
    return 1 if len(character) == 1 or to_jis(character) >> 8 in HALF_WIDTH_ROWS else 2


def decode(data: bytes, graphic: bool = False) -> str:
    """Returns text to show. Control codes pass through, and 5Ch is a backslash."""
    if data.isascii():
        return data.decode("ascii")
    parts = [data] if graphic else _PAIRS.split(data)
    return "".join(
        _decode_pairs(part) if i % 2 else part.decode("latin-1").translate(_SINGLES)
        for i, part in enumerate(parts)
    )


def _decode_pairs(data: bytes) -> str:
    try:
        return data.decode("cp932")
    except UnicodeDecodeError:
        if len(data) == 2:
            return nec_characters().get(to_jis(data), "\ufffd")
        return "".join(map(_decode_pairs, characters(data)))


@cache
def nec_characters() -> dict[int, str]:
    """Maps each code of JIS rows 9 to 12 to a character. Windows' Shift-JIS lacks these rows."""
    boxes = "".join(map(chr, range(0x2500, 0x254C)))
    runs = {
        0x2921: bytes(range(0x21, 0x7F)).decode(),
        0x2A21: "".join(_KATAKANA.values()),
        0x2A60: "ヰヱヮヵヶヴガギグゲゴザジズゼゾダヂヅデドバパビピブプベペボポ",
        0x2B21: " ",
        0x2B24: boxes,
        0x2C24: boxes,
    }
    return {code: look for first, run in runs.items() for code, look in enumerate(run, first)}


def encode(text: str, graphic: bool = False) -> bytes:
    """Raises UnicodeEncodeError at a character that the mode lacks."""
    return text.encode("ascii" if text.isascii() else _CODECS[graphic])


def printable(text: str) -> str:
    """Replaces anything that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\u3000" else "?" for c in text)


def file_name(name: str) -> str:
    """Reads as Shift-JIS a file name of the host that the host itself could not decode."""
    return decode(os.fsencode(name)) if re.search("[\udc80-\udcff]", name) else name


def encode_lossy(text: str, graphic: bool = False) -> bytes:
    """Encodes text, with a look-alike or a ? for each character that the mode lacks."""
    others = {ord(c): _lookalike(c, graphic) for c in lacking(text, graphic)}
    return encode(_composed(text).translate(others) if others else text, graphic)


def lacking(text: str, graphic: bool = False) -> list[str]:
    """Returns the characters that the mode does not have, in order, each once."""
    if text.isascii():
        return []
    return [c for c in dict.fromkeys(_composed(text)) if _TABLES[graphic][ord(c)] is None]


class _Table(dict[int, bytes | None]):
    """The codes of one mode, worked out as they are needed."""

    def __init__(self, graphic: bool) -> None:
        self._graphic = graphic

    def __missing__(self, point: int) -> bytes | None:
        character = _SAME.get(chr(point), chr(point))
        code: bytes | None = character.encode("cp932", "ignore")
        # 80h starts no kanji, so both modes have that graphic character.
        if character and (not code or (self._graphic and len(code) > 1)):
            shared = self._graphic or character == GRAPHICS[0x80]
            code = _GRAPHIC_CODES.get(character) if shared else None
        self[point] = code
        return code


_TABLES = {graphic: _Table(graphic) for graphic in _CODECS}


def _composed(text: str) -> str:
    """Joins a separate accent or voicing mark to its letter. NFC alone would change some kanji."""
    return _ACCENTED.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)


def _find_codec(name: str) -> codecs.CodecInfo | None:
    if name not in _CODECS.values():
        return None
    graphic = name == _CODECS[True]

    def to_bytes(text: str, errors: str | None = "strict") -> tuple[bytes, int]:
        table: Any = _TABLES[graphic]
        return codecs.charmap_encode(_composed(text), errors, table)[0], len(text)

    def to_text(data: Any, errors: str | None = "strict") -> tuple[str, int]:
        return decode(bytes(data), graphic), len(data)

    return codecs.CodecInfo(to_bytes, to_text, name=name)


def _lookalike(character: str, graphic: bool) -> str:
    parts = unicodedata.normalize("NFKD", character)
    bare = "".join(part for part in parts if not unicodedata.combining(part))
    # A quotation mark could end the string that it stands in.
    others = [*_LOOKALIKES.get(character, []), bare.replace('"', "'")]
    return next((other for other in others if other and not lacking(other, graphic)), "?")


codecs.register(_find_codec)


def to_jis(pair: bytes) -> int:
    lead, trail = pair
    row = (lead - (0x81 if lead < 0xA0 else 0xC1)) * 2 + 0x21
    if trail >= 0x9F:
        return (row + 1) << 8 | trail - 0x7E
    return row << 8 | trail - (0x1F if trail < 0x80 else 0x20)


def from_jis(code: int) -> bytes:
    """Returns the Shift-JIS for a JIS code whose bytes are both from 21h to 7Eh."""
    row, cell = divmod(code, 256)
    lead = (row + 1) // 2 + (0x70 if row < 0x5F else 0xB0)
    trail = cell + (0x7E if row % 2 == 0 else 0x1F if cell < 0x60 else 0x20)
    return bytes([lead, trail])
