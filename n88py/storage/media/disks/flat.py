"""The containers whose sectors simply follow one another: raw images, and FDI with its header."""

import struct

from n88py.storage.errors import unreadable
from n88py.storage.media import RAW_SHAPES, Shape
from n88py.storage.media.disks.image import DRIVE_TYPES, Image, Sector

_FDI_HEADER = struct.Struct("<4x7I")
_FDI_HEADER_SIZE = 0x1000


class Flat(Image):
    def __init__(self, data: bytes, name: object, shape: Shape, start: int = 0) -> None:
        super().__init__(data, name)
        self._shape, self._start = shape, start
        self._check_size(start + shape.size)

    def _scan(self, track: int) -> dict[int, Sector]:
        shape = self._shape
        start, size = self._start + shape.start_of(track), shape.size_in(track)
        count = shape.sectors if track < shape.tracks else 0
        return {index + 1: Sector(start + index * size, size) for index in range(count)}


def raw(data: bytes, name: object) -> list[Image]:
    """Returns an image for each shape that has this size."""
    size = len(data)
    if shapes := [shape for shape in RAW_SHAPES if shape.size == size]:
        return [Flat(data, name, shape) for shape in shapes]
    raise unreadable(name, "no raw floppy disk image has {:,} bytes; it may be cut short", size)


def fdi(data: bytes, name: object) -> Image:
    header = data[: _FDI_HEADER.size].ljust(_FDI_HEADER.size, b"\0")
    _, start, _, size, sectors, sides, cylinders = _FDI_HEADER.unpack(header)
    is_floppy = size in (256, 512, 1024) and 0 < sectors < 256 and 0 < cylinders < 128
    if not is_floppy or sides != 2 or start < _FDI_HEADER.size:
        raise unreadable(name, "not an FDI image of a two-sided disk, or its header is damaged")
    return Flat(data, name, Shape(cylinders * 2, sectors, size), start)


def blank_raw(shape: Shape, _density: str) -> bytes:
    return b"\xff" * shape.size


def blank_fdi(shape: Shape, density: str) -> bytes:
    body = blank_raw(shape, density)
    facts = len(body), shape.sector_size, shape.sectors, 2, shape.tracks // 2
    header = _FDI_HEADER.pack(DRIVE_TYPES[density], _FDI_HEADER_SIZE, *facts)
    return header.ljust(_FDI_HEADER_SIZE, b"\0") + body
