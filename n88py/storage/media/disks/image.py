"""The interface of every container: numbered sectors in tracks."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from n88py.messages import Message
from n88py.runtime.errors import Error
from n88py.storage.errors import fault, unreadable
from n88py.storage.media import Shape

GOOD_STATUSES = (0x00, 0x10)
"""An image records these answers of the BIOS for a sector that could be read."""
DRIVE_TYPES = {"2d": 0x50, "2dd": 0x10, "2hd": 0x90}
"""These are the BIOS's device addresses for each density."""


class Sector(NamedTuple):
    offset: int
    size: int
    good: bool = True


class Image(ABC):
    """A track's number is cylinder x 2 + side. Writing changes only the contents of sectors."""

    write_protected = False
    more_disks = False

    def __init__(self, data: bytes, name: object) -> None:
        self.data = bytearray(data)
        self.name = name
        self._tracks: dict[int, dict[int, Sector]] = {}

    @abstractmethod
    def _scan(self, track: int) -> dict[int, Sector]:
        """Returns a track's sectors by their numbers, or none if there is no such track."""

    @property
    def density(self) -> str:
        """This is 2d, 2dd or 2hd. The guess holds only for a disk with disk BASIC's sectors."""
        return "2hd" if self.sector_size(2, 26) else "2dd" if self.sector_size(100, 1) else "2d"

    def sector_size(self, track: int, number: int) -> int:
        """Returns 0 if there is no such sector."""
        sector = self._track(track).get(number)
        return sector.size if sector else 0

    def is_usable(self, track: int, number: int, size: int) -> bool:
        sector = self._track(track).get(number)
        return sector is not None and sector.good and sector.size == size

    def read(self, track: int, number: int) -> bytes:
        offset, size, _ = self._sector(track, number)
        return bytes(self.data[offset : offset + size])

    def write(self, track: int, number: int, data: bytes) -> None:
        offset, size, _ = self._sector(track, number)
        self.data[offset : offset + size] = data[:size].ljust(size, b"\0")

    def _check_size(self, size: int) -> None:
        if (actual := len(self.data)) < size:
            cause = Message("the disk image is cut short: it has {:,} of {:,} bytes", actual, size)
            raise unreadable(self.name, cause)

    def _sector(self, track: int, number: int) -> Sector:
        sector = self._track(track).get(number)
        if sector and sector.good:
            return sector
        place = Message("sector {} of cylinder {}, side {}", number, *divmod(track, 2))
        if not sector:
            raise fault(Error.BAD_TRACK_OR_SECTOR, self.name, "there is no {}", place)
        raise unreadable(self.name, "{} was unreadable when the image was made", place)

    def _track(self, track: int) -> dict[int, Sector]:
        if track not in self._tracks:
            self._tracks[track] = self._scan(track) if track >= 0 else {}
        return self._tracks[track]


def sector_ids(shape: Shape, track: int) -> list[tuple[int, int, int, int]]:
    """Returns the cylinder, side, number and size code that formatting gives each sector."""
    code = shape.size_in(track).bit_length() - 8
    return [(*divmod(track, 2), number, code) for number in range(1, shape.sectors + 1)]
