"""The glyphs. tools/build_font.py makes the data file, and NOTICE says where they come from."""

import zlib
from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("glyphs.zlib")
ANK_BYTES, KANJI_BYTES = 16, 32
JIS_BYTES = range(0x21, 0x7F)


@cache
def _table() -> bytes:
    """Returns the glyphs of 256 one-byte characters, and then of 94 rows of 94 kanji."""
    return zlib.decompress(DATA.read_bytes())


def glyph(code: int) -> bytes:
    """Returns the 16 rows of a one-byte character, with bit 7 leftmost."""
    return _table()[code * ANK_BYTES : (code + 1) * ANK_BYTES]


def kanji(jis: int) -> bytes:
    """Returns the 16 two-byte rows of a JIS character, which are blank if there is none.

    A half-width character is in the left bytes.
    """
    row, cell = divmod(jis, 256)
    if row not in JIS_BYTES or cell not in JIS_BYTES:
        return bytes(KANJI_BYTES)
    index = JIS_BYTES.index(row) * len(JIS_BYTES) + JIS_BYTES.index(cell)
    start = 256 * ANK_BYTES + index * KANJI_BYTES
    return _table()[start : start + KANJI_BYTES]
