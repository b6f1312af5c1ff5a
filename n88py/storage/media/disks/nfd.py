"""T98-Next's NFD container: a table of all the sectors, and then their contents."""

import struct
from collections.abc import Iterator

from n88py.storage.errors import unreadable
from n88py.storage.media import Shape
from n88py.storage.media.disks.image import DRIVE_TYPES, GOOD_STATUSES, Image, Sector, sector_ids

_R0, _R1 = b"T98FDDIMAGE.R0", b"T98FDDIMAGE.R1"
_HEADER = struct.Struct("<14s258xIBB10x")
_R0_TRACKS, _R0_SECTORS, _R1_TRACKS = 163, 26, 164
_ROW = 16
_SECTOR = struct.Struct("<4BBxB3xB5x")
"""A row has a sector's ID, MFM flag and status, then R0's drive type or R1's count of retries."""
_SPECIAL_READING = struct.Struct("<9xBI2x")
_NO_SECTOR = 0xFF

_Piece = tuple[int, int | None, int, int, int]
"""A piece of the contents has a track, any sector number, a status, a size and a repeat count."""


class Nfd(Image):
    def __init__(self, data: bytes, name: object) -> None:
        super().__init__(data, name)
        self._sectors: dict[int, dict[int, Sector]] = {}
        try:
            revision, offset, protected, _ = _HEADER.unpack_from(data)
            pieces = list({_R0: _revision_0, _R1: _revision_1}[revision](data))
        except (struct.error, KeyError):
            raise unreadable(name, "not an NFD disk image, or its header is damaged") from None
        self.write_protected = bool(protected)
        for track, number, status, size, count in pieces:
            if number is not None:
                sector = Sector(offset, size, status in GOOD_STATUSES)
                self._sectors.setdefault(track, {}).setdefault(number, sector)
            offset += size * count
        self._check_size(offset)

    def _scan(self, track: int) -> dict[int, Sector]:
        return self._sectors.get(track, {})


def _revision_0(data: bytes) -> Iterator[_Piece]:
    for index in range(_R0_TRACKS * _R0_SECTORS):
        row = _SECTOR.unpack_from(data, _HEADER.size + index * _ROW)
        cylinder, _, number, size_code, _, status, _ = row
        if cylinder != _NO_SECTOR:
            yield index // _R0_SECTORS, number, status, 128 << (size_code & 7), 1


def _revision_1(data: bytes) -> Iterator[_Piece]:
    for track, start in enumerate(struct.unpack_from(f"<{_R1_TRACKS}I", data, _HEADER.size)):
        # The counts are words, but no track holds more than a byte's worth.
        sectors, specials = struct.unpack_from("<BxB", data, start) if start else (0, 0)
        for index in range(1, sectors + 1):
            row = _SECTOR.unpack_from(data, start + index * _ROW)
            _, _, number, size_code, _, status, others = row
            yield track, number, status, 128 << (size_code & 7), 1 + others
        for index in range(sectors + 1, sectors + specials + 1):
            others, size = _SPECIAL_READING.unpack_from(data, start + index * _ROW)
            yield track, None, 0, size, 1 + others


def blank(shape: Shape, density: str) -> bytes:
    table, absent = b"", _SECTOR.pack(_NO_SECTOR, 0, 0, 0, 0, 0, 0)
    for track in range(_R0_TRACKS):
        ids = sector_ids(shape, track) if track < shape.tracks else []
        rows = [_SECTOR.pack(*id_, id_[3] > 0, 0, DRIVE_TYPES[density]) for id_ in ids]
        table += b"".join(rows) + absent * (_R0_SECTORS - len(rows))
    table += bytes(_ROW)
    return _HEADER.pack(_R0, _HEADER.size + len(table), 0, 2) + table + b"\xff" * shape.size
