"""The D88 container: tracks of sectors, each with a header."""

import struct

from n88py.storage import media
from n88py.storage.errors import unreadable
from n88py.storage.media import Medium, Shape
from n88py.storage.media.disks.image import GOOD_STATUSES, Image, Sector, sector_ids

SHORT_HEADER_SIZE, HEADER_SIZE = media.D88_HEADER_SIZES

_HEADER = struct.Struct("<17s9xBBI")
_SECTOR_HEADER = struct.Struct("<BBBBHBBB5xH")
_DENSITIES = ("2d", "2dd", "2hd")
_SINGLE_DENSITY = 0x40


class D88(Image):
    """Only the first disk in a file is read."""

    def __init__(self, data: bytes, name: object) -> None:
        if not _has_header(data):
            raise unreadable(name, "not a D88 disk image, or its header is damaged")
        super().__init__(data, name)
        _, protected, self._media, self._size = _HEADER.unpack_from(data)
        self._check_size(max(self._size, HEADER_SIZE))
        if self._media >> 4 >= len(_DENSITIES):
            raise unreadable(name, "a one-sided disk; we read 2D, 2DD and 2HD")
        self.write_protected = bool(protected)
        self.more_disks = _has_header(data[self._size : self._size + media.HEAD])
        self._offsets = struct.unpack_from("<160I", data, _HEADER.size)

    @property
    def density(self) -> str:
        return _DENSITIES[int(self._media) >> 4]

    def _scan(self, track: int) -> dict[int, Sector]:
        found: dict[int, Sector] = {}
        offset = self._offsets[track] if track < len(self._offsets) else 0
        for index in range(256 if offset >= SHORT_HEADER_SIZE else 0):
            start = offset + _SECTOR_HEADER.size
            if start > self._size:
                break
            header = _SECTOR_HEADER.unpack_from(self.data, offset)
            _, _, number, size_code, count, _, _, status, size = header
            if not size and status in GOOD_STATUSES:  # Some tools leave the field empty.
                size = 128 << (size_code & 7)
            offset = start + size
            if index >= count or offset > self._size:
                break
            found.setdefault(number, Sector(start, size, status in GOOD_STATUSES))
            if index + 1 == count:
                break
        return found


def blank(shape: Shape, density: str) -> bytes:
    offsets, body = [], bytearray()
    for track in range(shape.tracks):
        offsets.append(HEADER_SIZE + len(body))
        size = shape.size_in(track)
        recording = _SINGLE_DENSITY if size == 128 else 0
        for place in sector_ids(shape, track):
            body += _SECTOR_HEADER.pack(*place, shape.sectors, recording, 0, 0, size)
            body += b"\xff" * size
    header = _HEADER.pack(b"", 0, _DENSITIES.index(density) << 4, HEADER_SIZE + len(body))
    return (header + struct.pack(f"<{shape.tracks}I", *offsets)).ljust(HEADER_SIZE, b"\0") + body


def _has_header(data: bytes) -> bool:
    return media.by_contents(data, len(data)) is Medium.D88
