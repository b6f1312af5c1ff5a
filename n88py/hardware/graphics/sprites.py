"""Pictures in the layout of GET@ arrays, and characters as pictures."""

import struct
import unicodedata
from array import array
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import and_, or_, xor
from typing import NamedTuple

from n88py import charset
from n88py.hardware import font
from n88py.hardware.graphics import bitmaps
from n88py.hardware.graphics.canvas import Canvas, Operation
from n88py.hardware.graphics.viewport import Box, Dot
from n88py.runtime.errors import illegal
from n88py.runtime.kernels import Fixed, kernel

_SIZE = struct.Struct("<HH")
OPERATIONS = {"XOR": xor, "OR": or_, "AND": and_}
ACTIONS = ("PSET", "PRESET", *OPERATIONS)
_SLOTS, _CACHED_BYTES = 127, 1 << 17
_NO_FACTS = array("q", [-1] * 5 * _SLOTS)
_HALF_WIDTH_KANA = 0xFF61
_cached_unpack = lru_cache(maxsize=512)(bitmaps.unpack)


class Sprite(NamedTuple):
    width: int
    height: int
    planes: int
    dots: bytes

    def coloured(self, foreground: int, background: int) -> "Sprite":
        return self._replace(dots=self.dots.translate(bitmaps.two_tone(foreground, background)))


def stored_size(box: Box, planes: int) -> int:
    return _SIZE.size + bitmaps.row_bytes(box.width) * box.height * planes


def capture(canvas: Canvas, box: Box, planes: int) -> bytes:
    """Returns a box as GET@ stores it: the width, the height, and each plane of each row."""
    _check_inside(canvas, box)
    canvas.clock.spend(box.height)
    return _SIZE.pack(box.width, box.height) + bitmaps.pack(canvas.read(box), box.width, planes)


def decode(read: Callable[[int], bytes], planes: int) -> Sprite:
    """Decodes the picture whose first bytes `read` gives. With too few bytes it has one plane."""
    data = read(_SIZE.size)
    width, height = _SIZE.unpack_from(data) if len(data) >= _SIZE.size else (0, 0)
    plane_size = bitmaps.row_bytes(width) * height
    data = read(_SIZE.size + plane_size * planes)
    room = len(data) - _SIZE.size
    if not 0 < plane_size <= room:
        raise illegal("the array does not hold a whole picture")
    if plane_size * planes > room:
        planes = 1
    return _sprite(data[_SIZE.size : _SIZE.size + plane_size * planes], width, planes)


def put(canvas: Canvas, corner: Dot, sprite: Sprite, action: str) -> None:
    dots = sprite.dots
    if action == "PRESET":
        dots = bitmaps.combine(xor, dots, bytes([(1 << canvas.planes) - 1]) * len(dots))
    put_dots(canvas, corner, sprite.width, dots, OPERATIONS.get(action))


@kernel
def put_dots(
    canvas: Canvas, corner: Dot, width: int, dots: bytes, operation: Operation | None
) -> None:
    x, y = corner
    _check_inside(canvas, Box(x, y, x + width - 1, y + len(dots) // width - 1))
    canvas.write(corner, width, dots, operation)


class Decoded:
    """A cache, which kernels can read, of the pictures that PUT@ has drawn from one array.

    Each picture's bytes and dots follow those of the last. When the cache is full, it starts again.
    """

    _data: Fixed[bytearray]
    _facts: Fixed["array[int]"]
    """A slot has five: the offset, the place in the data, two sizes and the largest colour."""

    def __init__(self) -> None:
        self._data = bytearray(_CACHED_BYTES)
        self._facts = array("q", _NO_FACTS)
        self._used = self._count = 0

    @kernel
    def _slot(self, offset: int) -> int:
        """Returns where the facts of this offset start, or else those of a free slot."""
        slot = offset % _SLOTS
        while self._facts[5 * slot] not in (offset, -1):
            slot = (slot + 1) % _SLOTS
        return 5 * slot

    @kernel
    def find(self, source: memoryview, offset: int, largest: int) -> bytes:
        """Returns the cached dots of the picture at an offset, or nothing if it has changed."""
        facts, slot = self._facts, self._slot(offset)
        at, size = facts[slot + 1], facts[slot + 2]
        if (
            facts[slot + 4] != largest
            or source[offset : offset + size] != self._data[at : at + size]
        ):
            return b""
        return self._data[at + size : at + size + facts[slot + 3]]  # type: ignore[return-value]

    def keep(self, source: memoryview, offset: int, sprite: Sprite) -> None:
        size = stored_size(Box.sized(0, 0, sprite.width, sprite.height), sprite.planes)
        data = bytes(source[offset : offset + size]) + sprite.dots
        if len(data) > _CACHED_BYTES // 4:
            return
        if self._used + len(data) > _CACHED_BYTES or self._count > _SLOTS // 2:
            self._facts[:], self._used, self._count = _NO_FACTS, 0, 0
        at, slot = self._used, self._slot(offset)
        self._data[at : at + len(data)] = data
        facts = offset, at, size, len(sprite.dots), (1 << sprite.planes) - 1
        self._facts[slot : slot + 5] = array("q", facts)
        self._used, self._count = at + len(data), self._count + 1


def character(code: int, user_glyphs: Mapping[int, bytes]) -> Sprite:
    """Codes below 100h are 8x16, those below 200h are 8x8, and JIS codes are 16x16."""
    if code < 0x200:
        rows = _narrow_glyph(code & 0xFF)
        return _sprite(bitmaps.combine(or_, rows[::2], rows[1::2]) if code >> 8 else rows, 8, 1)
    code = as_jis(code)
    if code >> 8 in charset.HALF_WIDTH_ROWS:
        return _sprite(font.kanji(code)[::2], 8, 1)
    return _sprite(user_glyphs.get(code) or font.kanji(code), 16, 1)


def as_jis(code: int) -> int:
    """Returns a two-byte code as JIS, whether it is given as JIS or as Shift-JIS."""
    pair = code.to_bytes(2)
    return charset.to_jis(pair) if len(charset.characters(pair)) == 1 else code


def _sprite(bits: bytes, width: int, planes: int) -> Sprite:
    # Games put the same few small pictures again and again.
    dots = (_cached_unpack if len(bits) <= 2048 else bitmaps.unpack)(bits, width, planes)
    return Sprite(width, len(dots) // width, planes, dots)


def _narrow_glyph(code: int) -> bytes:
    """Hiragana take the place of the graphic characters, 20h away from their katakana."""
    if not (0x86 <= code <= 0x9F or 0xE0 <= code <= 0xFD) or code == 0x90:
        return font.glyph(code + 0x20 if 0x80 < code <= 0x90 else code)
    index = code - (0x81 if code < 0xA0 else 0xC1)
    katakana = unicodedata.normalize("NFKC", chr(_HALF_WIDTH_KANA + index))
    hiragana = chr(ord(katakana) - ord("ア") + ord("あ"))
    return bitmaps.squeeze(font.kanji(charset.to_jis(charset.encode(hiragana))))


@kernel
def _check_inside(canvas: Canvas, box: Box) -> None:
    if not canvas.view.box.encloses(box):
        raise illegal("the whole picture must lie inside the viewport")
