"""Makes the data file. It needs `pcffont`, and Debian's xfonts-shinonome and xfonts-jisx0213.

Run it from the top of the project: python -m tools.build_font /usr/share/fonts/X11/misc
"""

import gzip
import re
import sys
import unicodedata
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from pcffont import PcfFont  # type: ignore[import-untyped,import-not-found,unused-ignore]

from n88py import charset
from n88py.hardware.font import ANK_BYTES, DATA, JIS_BYTES, KANJI_BYTES
from n88py.hardware.graphics import bitmaps

Shape = Callable[[int, int], bool]
"""A shape says whether the dot at (x, y) of an 8x16 cell is set."""

_MIDDLE_X, _MIDDLE_Y = 4, 8
_NEC_SYMBOLS = 0x2D
_IBM_KANJI = range(0x79, 0x7D)
_CONTROLS = "SH SX EX ET EQ AK BL BS HT LF HM CL CR SO SI DE D1 D2 D3 D4 NK SN EB CN EM SB EC"


def _pack(dots: Iterable[Iterable[object]]) -> bytes:
    bits = "".join("1" if dot else "0" for row in dots for dot in row)
    return int(bits, 2).to_bytes(len(bits) // 8)


def _read(path: Path) -> dict[int, bytes]:
    font = PcfFont.parse(gzip.decompress(path.read_bytes()))
    return {code: _pack(font.bitmaps[index]) for code, index in font.bdf_encodings.items()}


def _drawings() -> dict[str, list[str]]:
    """Returns the pictures in font_drawings.txt, by the name above each."""
    found: dict[str, list[str]] = {}
    text = Path(__file__).with_name("font_drawings.txt").read_text("utf-8")
    for block in text.split("\n\n")[1:]:
        columns = zip(*(line.split() for line in block.splitlines()), strict=True)
        found |= {name: rows for name, *rows in columns}
    return found


def _rules(arms: str, rows: tuple[int, ...] = (_MIDDLE_Y,), rounded: bool = False) -> Shape:
    def dot(x: int, y: int) -> bool:
        right, down = x - _MIDDLE_X, y - _MIDDLE_Y
        across, along = (right if "R" in arms else -right), (down if "D" in arms else -down)
        if rounded and 0 <= across < 2 and 0 <= along < 2:
            return across == along == 1
        if y in rows and (("L" in arms and right <= 0) or ("R" in arms and right >= 0)):
            return True
        return right == 0 and (("U" in arms and down <= 0) or ("D" in arms and down >= 0))

    return dot


def _shapes() -> dict[str, Shape]:
    """Returns the shapes of the characters that must join up with their neighbours."""
    arms = {"┼": "LRUD", "┴": "LRU", "┬": "LRD", "┤": "LUD", "├": "RUD", "─": "LR", "│": "UD"}
    corners = ("RD", "LD", "RU", "LU")
    shapes = {name: _rules(ways) for name, ways in arms.items()}
    shapes |= {name: _rules(ways) for name, ways in zip("┌┐└┘", corners, strict=True)}
    shapes |= {name: _rules(ways, rounded=True) for name, ways in zip("╭╮╰╯", corners, strict=True)}
    doubled = {"═": "LR", "╞": "RUD", "╪": "LRUD", "╡": "LUD"}
    shapes |= {name: _rules(ways, (_MIDDLE_Y - 2, _MIDDLE_Y + 2)) for name, ways in doubled.items()}

    def block(width: int, height: int) -> Shape:
        return lambda x, y: x < width and y >= 16 - height

    shapes |= {name: block(8, 2 * size) for size, name in enumerate("▁▂▃▄▅▆▇█", 1)}
    shapes |= {name: block(size, 16) for size, name in enumerate("▏▎▍▌▋▊▉", 1)}
    return shapes | {
        "▔": lambda x, y: y == 0,
        "▕": lambda x, y: x == 7,
        "◢": lambda x, y: 7 - x <= y // 2,
        "◣": lambda x, y: x <= y // 2,
        "◥": lambda x, y: x >= y // 2,
        "◤": lambda x, y: 7 - x >= y // 2,
        "╱": lambda x, y: 7 - x == y // 2,
        "╲": lambda x, y: x == y // 2,
        "╳": lambda x, y: y // 2 in (x, 7 - x),
    }


def _one_byte_characters(folder: Path) -> bytes:
    source = _read(folder / "shnm8x16r.pcf.gz")
    glyphs = {code: source[code] for code in (*range(0x20, 0x7F), *range(0xA1, 0xE0))}
    codes = {name: code for code, name in charset.GRAPHICS.items()}
    codes |= {"→": 0x1C, "←": 0x1D, "↑": 0x1E, "↓": 0x1F, "0": 0x30, "~": 0x7E, "\\": 0xFC}
    drawings = _drawings()
    shapes = _shapes()
    for name, code in codes.items():
        if name in shapes:
            glyphs[code] = _pack([shapes[name](x, y) for x in range(8)] for y in range(16))
        else:
            glyphs[code] = _pack([dot == "#" for dot in row] for row in drawings[name])
    for code, (first, second) in enumerate(map(list, _CONTROLS.split()), 1):
        upper = [row.ljust(8) for row in drawings[first]]
        lower = [row.rjust(7).ljust(8) for row in drawings[second]]
        rows = [*[" " * 8] * 2, *upper, " " * 8, *lower, *[" " * 8] * 3]
        glyphs[code] = _pack([dot == "#" for dot in row] for row in rows)
    return b"".join(glyphs.get(code, bytes(ANK_BYTES)) for code in range(256))


def _box(character: str, width: int) -> Shape:
    """Draws a box part from its Unicode name, such as BOX DRAWINGS DOWN HEAVY AND RIGHT LIGHT."""
    name = unicodedata.name(character)
    name = name.replace("VERTICAL", "UP DOWN").replace("HORIZONTAL", "LEFT RIGHT")
    weights = re.findall("LIGHT|HEAVY", name)
    thickness: dict[str, int] = {}
    for index, part in enumerate(name.split(" AND ")):
        heavy = weights[index % len(weights)] == "HEAVY"
        thickness |= dict.fromkeys(re.findall(r"\b(?:UP|DOWN|LEFT|RIGHT)\b", part), 1 + heavy)
    dashes = 3 if "TRIPLE" in name else 4 if "QUADRUPLE" in name else 0

    def on_arm(arm: str, along: int, length: int, aside: int) -> bool:
        reached = along <= length // 2 if arm in ("UP", "LEFT") else along >= length // 2
        gap = (along + 1) * dashes // length != along * dashes // length
        return reached and not gap and -thickness.get(arm, 0) < aside <= 0

    return lambda x, y: (
        any(on_arm(arm, x, width, y - _MIDDLE_Y) for arm in ("LEFT", "RIGHT"))
        or any(on_arm(arm, y, 16, x - width // 2) for arm in ("UP", "DOWN"))
    )


def _nec_glyph(code: int, character: str, narrow: bytes, wide: dict[int, bytes]) -> bytes:
    """Draws a glyph of rows 9 to 12: a box part, or a narrow character in the left half."""
    if "─" <= character <= "╋":
        width = 8 * charset.span(charset.from_jis(code))
        shape = _box(character, width)
        return _pack([x < width and shape(x, y) for x in range(16)] for y in range(16))
    twin = charset.encode(character)
    if len(twin) == 1:
        rows = narrow[twin[0] * ANK_BYTES :][:ANK_BYTES]
    else:
        rows = bitmaps.squeeze(wide[charset.to_jis(twin)])
    return bytes(byte for row in rows for byte in (row, 0))


def _kanji(folder: Path, narrow: bytes) -> bytes:
    glyphs = _read(folder / "shnmk16.pcf.gz")
    for code, character in charset.nec_characters().items():
        glyphs[code] = _nec_glyph(code, character, narrow, glyphs)
    symbols = _read(folder / "jiskan16-2004-1.pcf.gz")
    planes = {2: symbols, 3: _read(folder / "jiskan16-2000-2.pcf.gz")}  # By length in EUC.
    for code in (row << 8 | cell for row in _IBM_KANJI for cell in JIS_BYTES):
        euc = charset.decode(charset.from_jis(code)).encode("euc_jis_2004", "ignore")
        if found := planes.get(len(euc), {}).get(int.from_bytes(euc[-2:]) & 0x7F7F):
            glyphs[code] = found
    for code in (_NEC_SYMBOLS << 8 | cell for cell in JIS_BYTES):
        character = charset.from_jis(code).decode("cp932", "ignore")
        if character and not character.isascii() and not "｡" <= character <= "ﾟ":
            twin = charset.to_jis(character.replace("∑", "Σ").encode("cp932"))
            glyphs[code] = glyphs[twin] if twin in glyphs else symbols[code]
    codes = (row << 8 | cell for row in JIS_BYTES for cell in JIS_BYTES)
    return b"".join(glyphs.get(code, bytes(KANJI_BYTES)) for code in codes)


if __name__ == "__main__":
    fonts = Path(sys.argv[1])
    one_byte = _one_byte_characters(fonts)
    DATA.write_bytes(zlib.compress(one_byte + _kanji(fonts, one_byte), 9))
