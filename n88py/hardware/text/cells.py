"""The character cells, in one buffer so that a scroll or a comparison is one operation.

A row is 80 low bytes, 80 high bytes, 80 attributes and a link, with the values of the PC-98's text
memory: the high byte is 0 but for kanji, whose right half has the top bit of its low byte set.
"""

from functools import lru_cache

from n88py import charset
from n88py.runtime.kernels import kernel

ROWS = 25
COLUMNS = 80
HIGH, ATTRIBUTE, LINK = COLUMNS, 2 * COLUMNS, 3 * COLUMNS
STRIDE = LINK + 1

VISIBLE, BLINK, REVERSE, UNDERLINE, MOSAIC = 1, 2, 4, 8, 16
"""A mosaic cell shows its code's bits as 2x4 blocks."""
COLOUR_SHIFT = 5
WHITE = 7 << COLOUR_SHIFT
PLAIN = WHITE | VISIBLE
RIGHT_HALF = 0x80

ENDS, WRAPS, WRAPS_EARLY = range(3)
"""These are the values of a link. A row wraps early if a kanji does not fit in its last cell."""

BLANK_ROW = b" " * COLUMNS + bytes(COLUMNS) + bytes([PLAIN]) * COLUMNS + bytes([ENDS])

# A bytearray takes a slice from one of its own kind twice as fast as from bytes.
ONE_BYTE = bytearray(COLUMNS)
"""These are the high bytes of a row of one-byte characters."""
_BLANKS = bytearray(BLANK_ROW)
_RUNS = bytearray().join(bytes([code]) * COLUMNS for code in range(256))
"""This holds a whole row of each attribute."""
_CONTROL_PICTURES = {code: 0x2400 + code for code in range(1, 0x20)} | {0: 0x20, 0x7F: 0x20}


@lru_cache(maxsize=4096)
def as_text(character: bytes) -> str:
    """Returns a character as Unicode, with a visible symbol in place of a control code."""
    return charset.decode(character).translate(_CONTROL_PICTURES)


def jis_code(low: int, high: int) -> int:
    return (low & 0x7F) + 0x20 << 8 | high & 0x7F


@lru_cache(maxsize=4096)
def spell(character: bytes) -> tuple[bytes, bytes, str]:
    """Returns a character's low bytes, high bytes and Unicode text."""
    if len(character) == 1:
        return character, b"\0", as_text(character)
    row, cell = divmod(charset.to_jis(character) - 0x2000, 256)
    span = charset.span(character)
    return bytes([row, row | RIGHT_HALF][:span]), bytes([cell] * span), as_text(character)


class Cells(bytearray):
    def __init__(self) -> None:
        super().__init__(BLANK_ROW * ROWS)

    @kernel
    def put(
        self, row: int, column: int, low: bytes, high: bytes | bytearray, attribute: int
    ) -> None:
        at = row * STRIDE + column
        count = len(low)
        end = at + count
        # If this overwrites half of a kanji, the other half is blanked.
        if column and self[at + HIGH] and self[at] & RIGHT_HALF:
            self[at - 1], self[at - 1 + HIGH] = 0x20, 0
        if self[end + HIGH] and self[end] & RIGHT_HALF and column + count < COLUMNS:
            self[end], self[end + HIGH] = 0x20, 0
        self[at:end] = low
        self[at + HIGH : end + HIGH] = high
        run = attribute * COLUMNS
        self[at + ATTRIBUTE : end + ATTRIBUTE] = _RUNS[run : run + count]

    def blank(self, row: int, start: int, end: int) -> None:
        self.put(row, start, b" " * (end - start), bytes(end - start), PLAIN)

    def characters(self, row: int, width: int) -> list[bytes]:
        """Returns a character for each cell. The right half of a kanji gives an empty one."""
        at = row * STRIDE
        found: list[bytes] = []
        for low, high in zip(self[at : at + width], self[at + HIGH : at + ATTRIBUTE], strict=False):
            if found and len(found[-1]) == 2 == charset.span(found[-1]):
                found.append(b"")
            elif not high:
                found.append(bytes([low]))
            elif 0 < low & 0x7F <= 0x78 and 0x20 < high & 0x7F < 0x7F:
                character = charset.from_jis(jis_code(low, high))
                found.append(character if len(found) + charset.span(character) <= width else b" ")
            else:
                found.append(b" ")
        return found

    def attributes(self, row: int) -> bytearray:
        return self[row * STRIDE + ATTRIBUTE : row * STRIDE + LINK]

    def restyle(self, row: int, column: int, attributes: bytes) -> None:
        at = row * STRIDE + ATTRIBUTE + column
        self[at : at + len(attributes)] = attributes

    def link(self, row: int) -> int:
        """Returns whether and how a row wraps into the next."""
        return self[row * STRIDE + LINK] if row >= 0 else ENDS

    @kernel
    def set_link(self, row: int, link: int) -> None:
        if row >= 0:
            self[row * STRIDE + LINK] = link

    def erase(self, top: int, bottom: int) -> None:
        self[top * STRIDE : (bottom + 1) * STRIDE] = BLANK_ROW * (bottom + 1 - top)
        self.set_link(top - 1, ENDS)

    @kernel
    def scroll_up(self, top: int, bottom: int) -> None:
        first, last = top * STRIDE, bottom * STRIDE
        self[first:last] = self[first + STRIDE : last + STRIDE]
        self[last : last + STRIDE] = _BLANKS

    def scroll_down(self, top: int, bottom: int) -> None:
        self[top * STRIDE : (bottom + 1) * STRIDE] = (
            BLANK_ROW + self[top * STRIDE : bottom * STRIDE]
        )
        self.set_link(bottom, ENDS)
