"""The D88 container: a floppy disk as tracks of sectors, each with a header."""

import struct
from typing import NamedTuple

from n88py.runtime.errors import Error
from n88py.storage.errors import fault, unreadable

SUFFIXES = (".d88", ".88d", ".d98", ".98d")
HEADER_SIZE = 0x2B0

_HEADER = struct.Struct("<17s9xBBI")
_SHORT_HEADER_SIZE = 0x2A0
_SECTOR_HEADER = struct.Struct("<BBBBHBBB5xH")
_MEDIA_BITS, _LAST_MEDIA = 0xF0, 0x4F
_SINGLE_DENSITY = 0x40
_GOOD_STATUSES = (0x00, 0x10)


class _Sector(NamedTuple):
    offset: int
    size: int
    good: bool


def has_header(data: bytes) -> bool:
    if len(data) < _HEADER.size + 4 or data[0x1B] > _LAST_MEDIA:
        return False
    offsets = data[_HEADER.size : _HEADER.size + 16]
    first = next(filter(None, struct.unpack("<4I", offsets.ljust(16, b"\0"))), 0)
    return first in (HEADER_SIZE, _SHORT_HEADER_SIZE)


class Image:
    """The first disk in a file. Any others after it are kept as they are."""

    def __init__(self, data: bytes, name: object) -> None:
        if not has_header(data):
            raise unreadable(name, "not a D88 disk image, or its header is damaged")
        self.data = bytearray(data)
        self._name = name
        _, protected, media, self._size = _HEADER.unpack_from(data)
        self.media = media & _MEDIA_BITS
        self.write_protected = bool(protected)
        self.more_disks = has_header(data[self._size : self._size + HEADER_SIZE])
        if len(data) < max(self._size, HEADER_SIZE):
            cause = f"the disk image is cut short: it has {len(data):,} of {self._size:,} bytes"
            raise unreadable(name, cause)
        self._offsets = struct.unpack_from("<160I", data, _HEADER.size)
        self._tracks: dict[int, dict[int, _Sector]] = {}

    def sector_size(self, track: int, number: int) -> int:
        """0 if there is no such sector. A track is cylinder x 2 + head."""
        sector = self._track(track).get(number)
        return sector.size if sector else 0

    def read(self, track: int, number: int) -> bytes:
        offset, size, _ = self._sector(track, number)
        return bytes(self.data[offset : offset + size])

    def write(self, track: int, number: int, data: bytes) -> None:
        offset, size, _ = self._sector(track, number)
        self.data[offset : offset + size] = data[:size].ljust(size, b"\0")

    def _sector(self, track: int, number: int) -> _Sector:
        sector = self._track(track).get(number)
        place = f"sector {number} of cylinder {track // 2}, side {track % 2}"
        if not sector:
            raise fault(Error.BAD_TRACK_OR_SECTOR, self._name, f"there is no {place}")
        if not sector.good:
            raise unreadable(self._name, f"{place} was unreadable when the image was made")
        return sector

    def _track(self, track: int) -> dict[int, _Sector]:
        if track not in self._tracks:
            offset = self._offsets[track] if 0 <= track < len(self._offsets) else 0
            self._tracks[track] = self._scan(offset) if offset >= _SHORT_HEADER_SIZE else {}
        return self._tracks[track]

    def _scan(self, offset: int) -> dict[int, _Sector]:
        found: dict[int, _Sector] = {}
        for index in range(256):
            start = offset + _SECTOR_HEADER.size
            if start > self._size:
                break
            _, _, number, size_code, count, _, _, status, size = _SECTOR_HEADER.unpack_from(
                self.data, offset
            )
            if not size and status in _GOOD_STATUSES:  # Some tools leave the field empty.
                size = 128 << (size_code & 7)
            offset = start + size
            if index >= count or offset > self._size:
                break
            found.setdefault(number, _Sector(start, size, status in _GOOD_STATUSES))
            if index + 1 == count:
                break
        return found


def blank(media: int, tracks: int, sectors: int, small_first_track: bool) -> bytes:
    """A disk whose sectors are all FFh."""
    offsets, body = [], bytearray()
    for track in range(tracks):
        offsets.append(HEADER_SIZE + len(body))
        code, density = (0, _SINGLE_DENSITY) if small_first_track and not track else (1, 0)
        for number in range(1, sectors + 1):
            place = (*divmod(track, 2), number, code)
            body += _SECTOR_HEADER.pack(*place, sectors, density, 0, 0, 128 << code)
            body += b"\xff" * (128 << code)
    header = _HEADER.pack(b"", 0, media, HEADER_SIZE + len(body))
    return (header + struct.pack(f"<{tracks}I", *offsets)).ljust(HEADER_SIZE, b"\0") + body
