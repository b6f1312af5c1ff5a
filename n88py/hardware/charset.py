"""The machine's bytes as Unicode, and back.

The one-byte graphic characters have the codes of Shift-JIS lead bytes, so a text is in one of two
modes: kanji, or graphic.
"""

import re
from functools import cache

GRAPHICS = {
    **dict(zip(range(0x80, 0xA0), "▁▂▃▄▅▆▇█▏▎▍▌▋▊▉┼┴┬┤├▔─│▕┌┐└┘╭╮╰╯", strict=True)),
    **dict(zip(range(0xE0, 0xF8), "═╞╪╡◢◣◥◤♠♥♦♣●○╱╲╳円年月日時分秒", strict=True)),
}
PAIR = rb"[\x81-\x9f\xe0-\xfc][\x40-\x7e\x80-\xfc]"
"""The pattern of one two-byte character."""

HALF_WIDTH_ROWS = range(0x29, 0x2C)
"""The first JIS bytes of NEC's two-byte characters that take one cell."""

_CHARACTER = re.compile(PAIR + rb"|.", re.DOTALL)
_PAIRS = re.compile(rb"((?:" + PAIR + rb")+)")
_KATAKANA = {code: chr(code - 0xA1 + 0xFF61) for code in range(0xA1, 0xE0)}
_SINGLES = dict.fromkeys(range(0x80, 0x100), " ") | _KATAKANA | GRAPHICS | {0xFC: "\\"}
_GRAPHIC_CODES = {character: bytes([code]) for code, character in GRAPHICS.items()}
_LOOKALIKES = str.maketrans({"¥": "\\", "‾": "~", "\xa0": " ", "—": "―"})


def characters(data: bytes) -> list[bytes]:
    """Splits Shift-JIS into its one-byte and two-byte characters."""
    return _CHARACTER.findall(data)


def span(character: bytes) -> int:
    """How many cells a character takes."""
    return 1 if len(character) == 1 or to_jis(character) >> 8 in HALF_WIDTH_ROWS else 2


def decode(data: bytes, graphic: bool = False) -> str:
    """Unicode for showing. Control codes pass through, and 5Ch is a backslash."""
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
    """What JIS rows 9 to 12 look like, by code. Windows left them out of its Shift-JIS."""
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
    """The machine's bytes. Raises UnicodeEncodeError at a character that the mode lacks."""
    if text.isascii():
        return text.encode("ascii")
    data = bytearray()
    for index, character in enumerate(text.translate(_LOOKALIKES)):
        code = character.encode("cp932", "ignore")
        if (graphic and len(code) != 1) or character == GRAPHICS[0x80]:  # 80h starts no kanji.
            code = _GRAPHIC_CODES.get(character, b"")
        if not code:
            raise UnicodeEncodeError("pc98", text, index, index + 1, "not a PC-98 character")
        data += code
    return bytes(data)


def encode_lossy(text: str, graphic: bool = False) -> bytes:
    """For messages, in which a ? may stand for what the mode lacks."""
    while True:
        try:
            return encode(text, graphic)
        except UnicodeEncodeError as error:
            text = text.replace(text[error.start], "?")


def to_jis(pair: bytes) -> int:
    """The JIS code of a two-byte character."""
    lead, trail = pair
    row = (lead - (0x81 if lead < 0xA0 else 0xC1)) * 2 + 0x21
    if trail >= 0x9F:
        return (row + 1) << 8 | trail - 0x7E
    return row << 8 | trail - (0x1F if trail < 0x80 else 0x20)


def from_jis(code: int) -> bytes:
    """The two-byte character of a JIS code whose bytes are both from 21h to 7Eh."""
    row, cell = divmod(code, 256)
    lead = (row + 1) // 2 + (0x70 if row < 0x5F else 0xB0)
    trail = cell + (0x7E if row % 2 == 0 else 0x1F if cell < 0x60 else 0x20)
    return bytes([lead, trail])
