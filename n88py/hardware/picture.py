"""The picture on the monitor: the text layer over the graphics."""

import errno
import struct
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from n88py import charset
from n88py.hardware import font
from n88py.hardware.computer import Computer
from n88py.hardware.graphics import registers
from n88py.hardware.graphics.palette import Rgb, rgb
from n88py.hardware.text import cells
from n88py.messages import Message

if TYPE_CHECKING:
    from PIL.Image import Image

WIDTH, HEIGHT = registers.WIDTH, registers.HEIGHT
TEXT_COLOURS = 16
"""The eight text colours start here in the palette. They come last, so a maximum picks them."""

Dots = NDArray[np.uint8]
Palette = list[Rgb]

_TEXT_PALETTE = [rgb(code, 1) for code in range(8)]
_LABEL_COLUMNS: tuple[int, ...] = (4, 11, 18, 25, 32, 42, 49, 56, 63, 70)


class Cursor(NamedTuple):
    column: int
    row: int
    half: bool


class TextLayer(NamedTuple):
    """All that decides how the text looks, so that equal layers need drawing only once."""

    rows: bytes
    width: int
    height: int
    user_glyphs: tuple[tuple[int, bytes], ...]
    visible: bool
    blinked: bool
    cursor: Cursor | None


def text_layer(pc: Computer, blinked: bool = False, cursor: Cursor | None = None) -> TextLayer:
    text = pc.text
    rows = bytes(text.cells[: (text.last_row + 1) * cells.STRIDE])
    if text.keys_shown:
        rows += _key_row(pc)
    glyphs = tuple(text.user_glyphs.items())
    layer = TextLayer(rows, text.width, text.height, glyphs, text.visible, False, cursor)
    has_gone_dark = blinked and (_fields(layer)[2] & cells.BLINK).any()
    return layer._replace(blinked=True) if has_gone_dark else layer


def draw_text(layer: TextLayer) -> Dots:
    """Returns a palette number for each dot, with 0 where the graphics show through."""
    low, high, attributes = _fields(layer)
    rows = _one_byte_glyphs()[low]
    mosaic = attributes & cells.MOSAIC != 0
    rows[mosaic] = _mosaic_glyphs()[low[mosaic]]
    _draw_kanji(rows, low, high, dict(layer.user_glyphs))
    margin = (HEIGHT // layer.height - font.ANK_BYTES) // 2
    if margin:
        rows = np.pad(rows, ((0, 0), (0, 0), (margin, margin)))
    hidden = attributes & cells.VISIBLE == 0
    if layer.blinked:
        hidden = hidden | (attributes & cells.BLINK != 0)
    rows[hidden] = 0
    rows[attributes & cells.UNDERLINE != 0, -1] = 0xFF
    rows[attributes & cells.REVERSE != 0] ^= 0xFF
    if cursor := layer.cursor:
        at = cursor.row, cursor.column
        code = cells.jis_code(low.item(at), high.item(at))
        span = _span(code) if code & 0xFF else 1
        top = rows.shape[2] // 2 if cursor.half else 0
        rows[cursor.row, cursor.column : cursor.column + span, top:] ^= 0xFF
    dots = np.unpackbits(rows.transpose(0, 2, 1), axis=2)
    dots *= _cell_colours(attributes).repeat(8, axis=1)[:, None, :] if layer.visible else 0
    flat = dots.reshape(HEIGHT, -1)
    return flat if layer.width == cells.COLUMNS else flat.repeat(2, axis=1)


def overlay(pc: Computer, displayed: bytes, layer: TextLayer, text: Dots) -> tuple[Dots, Palette]:
    graphics = np.frombuffer(displayed, np.uint8).reshape(HEIGHT, WIDTH)
    if pc.graphics.monochrome:
        colours = _cell_colours(_fields(layer)[2])
        colours = colours.repeat(WIDTH // layer.width, 1).repeat(HEIGHT // layer.height, 0)
        graphics = graphics * colours
    return np.maximum(graphics, text), pc.graphics.palette_rgb() + _TEXT_PALETTE


def written_area(layer: TextLayer) -> NDArray[np.bool_]:
    """Marks the dots of cells that hold text other than black, and of gaps of up to four cells."""
    low, high, attributes = _fields(layer)
    written = ((low > ord(" ")) | (high > 0)) & (attributes >> cells.COLOUR_SHIFT > 0)
    near = sliding_window_view(np.pad(written, ((0, 0), (4, 4))), 5, axis=1).any(axis=2)
    closed = np.asarray(sliding_window_view(near, 5, axis=1).all(axis=2))
    return closed.repeat(HEIGHT // layer.height, 0).repeat(WIDTH // layer.width, 1)


def compose(pc: Computer) -> tuple[Dots, Palette]:
    """Returns 400 rows of 640 palette numbers, and their colours."""
    layer = text_layer(pc)
    return overlay(pc, pc.graphics.displayed(), layer, draw_text(layer))


def image(pc: Computer) -> "Image":
    from PIL import Image

    dots, palette = compose(pc)
    picture = Image.fromarray(dots)
    picture.putpalette([level for colour in palette for level in colour])
    return picture.convert("RGB")


def png(pc: Computer) -> bytes:
    """Returns the picture as a PNG with a palette. The web page has no Pillow to do that."""
    dots, palette = compose(pc)
    chunks = (
        b"IHDR" + struct.pack(">2I5B", WIDTH, HEIGHT, 8, 3, 0, 0, 0),
        b"PLTE" + b"".join(map(bytes, palette)),
        b"IDAT" + zlib.compress(np.pad(dots, ((0, 0), (1, 0))).tobytes()),
        b"IEND",
    )
    framed = ((len(each) - 4).to_bytes(4) + each + zlib.crc32(each).to_bytes(4) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def save_copy(pc: Computer) -> Path:
    """Saves a PNG in the current folder, under a name that no file has."""
    picture = image(pc)
    for number in range(1, 1000):
        path = (pc.host.scratch or Path.cwd()) / f"n88py-{number:03}.png"
        with suppress(FileExistsError), path.open("xb") as file:
            picture.save(file, "PNG")
            return path
    raise FileExistsError(errno.EEXIST, Message("the folder has 999 pictures already"))


def _key_row(pc: Computer) -> bytes:
    text, keys = pc.text, pc.keyboard.function_keys
    columns, size = _LABEL_COLUMNS, 6
    if text.width < cells.COLUMNS:
        columns = columns[:5]
    elif pc.model.key_labels < len(keys):
        columns, size = tuple(2 * column for column in columns[: pc.model.key_labels]), 12
    # Ctrl+Shift starts a shortcut, such as the one that saves this picture.
    if len(columns) < len(keys) and pc.keyboard.down & {"SHIFT", "CTRL"} == {"SHIFT"}:
        keys = keys[len(columns) :]
    row = cells.Cells()
    for column, key in zip(columns, keys, strict=False):
        low, high, _ = zip(*map(cells.spell, text.split(key.ljust(size))), strict=True)
        label = b"".join(low)[:size], b"".join(high)[:size]
        row.put(0, column, *label, cells.PLAIN | cells.REVERSE)
    return bytes(row[: cells.STRIDE])


def _fields(layer: TextLayer) -> list[Dots]:
    """Returns the low bytes, the high bytes and the attributes of the cells."""
    rows = np.frombuffer(layer.rows, np.uint8).reshape(layer.height, cells.STRIDE)
    return [rows[:, start : start + layer.width] for start in (0, cells.HIGH, cells.ATTRIBUTE)]


def _cell_colours(attributes: Dots) -> Dots:
    return (attributes >> cells.COLOUR_SHIFT) + np.uint8(TEXT_COLOURS)


@cache
def _one_byte_glyphs() -> Dots:
    return np.frombuffer(b"".join(map(font.glyph, range(256))), np.uint8).reshape(256, -1)


@cache
def _mosaic_glyphs() -> Dots:
    """The low four bits run down the left of the cell, and the high four down the right."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
    return (bits[:, :4] * np.uint8(0xF0) | bits[:, 4:] * np.uint8(0x0F)).repeat(4, axis=1)


def _span(jis: int) -> int:
    return 1 if jis >> 8 in charset.HALF_WIDTH_ROWS else 2


def _draw_kanji(rows: Dots, low: Dots, high: Dots, user_glyphs: dict[int, bytes]) -> None:
    covered = None
    for row, column in np.argwhere(high).tolist():
        if (row, column) != covered:
            code = cells.jis_code(low.item(row, column), high.item(row, column))
            halves = np.frombuffer(user_glyphs.get(code) or font.kanji(code), np.uint8)
            room = rows[row, column : column + _span(code)]
            room[:] = halves.reshape(-1, 2).T[: len(room)]
            covered = row, column + len(room) - 1
