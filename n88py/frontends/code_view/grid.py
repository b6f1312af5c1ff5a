"""The cells in which the view is composed, and the dots of the rows that have changed."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from n88py import charset
from n88py.frontends.code_view import alphabet
from n88py.hardware import font
from n88py.hardware.picture import Dots, Palette

CELL_WIDTH, CELL_HEIGHT = 8, font.ANK_BYTES
_CARET = 0b11000000
_WAVE = 0b11001100, 0b00110011


class Colour(IntEnum):
    PAPER = 0x161A26
    BAR = 0x2A3146
    BUTTON = 0x3C4664
    ACTIVE = 0x245CB2
    CURSOR_ROW = 0x22283A
    SELECTED = 0x30508C
    NEXT = 0x60520C
    FAILED = 0x781C24
    TEXT = 0xE4E7F0
    DIM = 0xA4ACC0
    KEYWORD = 0x70BCFF
    STRING = 0xFFBE82
    NUMBER = 0xBEE2A0
    COMMENT = 0x7AAC7A
    LABEL = 0xE2A0FF
    FAULT = 0xFF6E6E
    NOTE = 0xFFD860


PALETTE: Palette = [(colour >> 16, colour >> 8 & 255, colour & 255) for colour in Colour]
_INDEX = {colour: index for index, colour in enumerate(Colour)}


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int = 1

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def centring(self, text: str) -> "Box":
        """Returns the middle part of the first row that the text needs."""
        return Box(self.x + max(self.width - width(text), 0) // 2, self.y, width(text))


class Patch(NamedTuple):
    """A patch is a band of the view's picture, as wide as the view."""

    top: int
    dots: Dots


class Grid:
    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self.glyphs = np.zeros((rows, columns, CELL_HEIGHT), np.uint8)
        self.inks = np.full((rows, columns), _INDEX[Colour.TEXT], np.uint8)
        self.papers = np.full((rows, columns), _INDEX[Colour.PAPER], np.uint8)
        self.caret = 0, 0
        self.written: list[tuple[Box, str]] = []
        self._buttons: list[tuple[Box, Callable[[], object]]] = []

    def write(self, box: Box, text: str, ink: Colour, graphic: bool = False) -> int:
        """Writes as much of the text as fits in a box's first row. Returns the next column."""
        glyphs = _glyphs(text, graphic)[: max(0, min(box.width, self.columns - box.x))]
        end = box.x + len(glyphs)
        self.glyphs[box.y, box.x : end], self.inks[box.y, box.x : end] = glyphs, _INDEX[ink]
        self.written.append((box._replace(width=len(glyphs), height=1), text))
        return end

    def fill(self, box: Box, paper: Colour) -> None:
        self.papers[box.y : box.y + box.height, box.x : box.x + box.width] = _INDEX[paper]

    def tint(self, box: Box, ink: Colour) -> None:
        self.inks[box.y, box.x : box.x + box.width] = _INDEX[ink]

    def underline(self, box: Box, ink: Colour) -> None:
        self.glyphs[box.y, box.x : box.x + box.width, -len(_WAVE) :] = _WAVE
        self.tint(box, ink)

    def put_caret(self, x: int, y: int) -> None:
        self.caret = x, y
        self.glyphs[y, x] |= _CARET
        self.tint(Box(x, y, 1), Colour.TEXT)

    def draw_scroll_bar(self, bar: Box, first: int, end: int, total: int) -> None:
        """Shows which of so many things are in sight."""
        if end - first < total:
            top, bottom = first * bar.height // total, -(-end * bar.height // total)
            self.fill(bar, Colour.BAR)
            self.fill(bar._replace(y=bar.y + top, height=bottom - top), Colour.DIM)

    def put_button(self, box: Box, label: str, action: Callable[[], object]) -> None:
        self.fill(box, Colour.BUTTON)
        self.write(box.centring(label), label, Colour.TEXT)
        self.on_click(box, action)

    def on_click(self, box: Box, action: Callable[[], object]) -> None:
        self._buttons.append((box, action))

    def action_at(self, x: int, y: int) -> Callable[[], object] | None:
        return next((action for box, action in reversed(self._buttons) if box.holds(x, y)), None)

    def patches(self, shown: "Grid | None") -> list[Patch]:
        """Draws the rows in which this grid differs from the one that is shown."""
        changed = np.ones(self.rows, bool)
        if shown and shown.inks.shape == self.inks.shape:
            recoloured = (self.inks != shown.inks) | (self.papers != shown.papers)
            changed = recoloured.any(axis=1) | (self.glyphs != shown.glyphs).any(axis=(1, 2))
        bands = np.flatnonzero(np.diff(changed, prepend=False, append=False)).reshape(-1, 2)
        return [Patch(top * CELL_HEIGHT, self._dots(top, end)) for top, end in bands.tolist()]

    def _dots(self, top: int, end: int) -> Dots:
        lit = np.unpackbits(self.glyphs[top:end].transpose(0, 2, 1), axis=2)
        ink, paper = (a[top:end, None].repeat(CELL_WIDTH, 2) for a in (self.inks, self.papers))
        dots: Dots = (lit * (ink ^ paper) ^ paper).reshape(-1, self.columns * CELL_WIDTH)
        return dots


def width(text: str, graphic: bool = False) -> int:
    """Returns the number of cells that the text takes."""
    return len(text) if text.isascii() else len(_glyphs(text, graphic))


@lru_cache(maxsize=2048)
def _glyphs(text: str, graphic: bool) -> NDArray[np.uint8]:
    cells = b"".join([_cells(character, graphic) for character in text])
    return np.frombuffer(cells, np.uint8).reshape(-1, CELL_HEIGHT)


@cache
def _cells(character: str, graphic: bool) -> bytes:
    """Returns the rows of a character's left cell, and then those of its right cell if any."""
    code = alphabet.encode(character, graphic)
    if len(code) != 2 or len(charset.characters(code)) != 1:
        return font.glyph(code[0] if code else 0)
    both = font.kanji(charset.to_jis(code))
    return (both[::2] + both[1::2])[: charset.span(code) * CELL_HEIGHT]
