"""The layout of an MS-DOS disk, which its boot sector describes."""

import os
import struct
from collections.abc import Iterable
from typing import NamedTuple

from n88py.storage.media import Shape
from n88py.storage.media.disks.image import Image

FIRST_CLUSTER = 2

_PARAMETERS = struct.Struct("<HBHBHHBHH")
_PARAMETERS_AT = 11
_ENTRY_SIZE = 32
_MOST_CLUSTERS = 4084
"""A disk with more is FAT16."""
_HALT = b"\xf4\xeb\xfd"


class Layout(NamedTuple):
    """Sectors are counted through the whole disk, from 0."""

    sector_size: int
    cluster_sectors: int
    reserved_sectors: int
    tables: int
    root_entries: int
    sectors: int
    media: int
    table_sectors: int
    track_sectors: int

    @classmethod
    def of(cls, image: Image) -> "Layout | None":
        size = image.sector_size(0, 1)
        if size not in (512, 1024):
            return None
        stated = cls(*_PARAMETERS.unpack_from(image.read(0, 1), _PARAMETERS_AT))
        if stated._fits(image):
            return stated
        # NEC's MS-DOS 2 wrote no parameters, and went by the first byte of the table.
        start = image.read(0, 2)[:3] if image.sector_size(0, 2) else b""
        usual = (layout for layout in _USUAL if start == bytes([layout.media, 0xFF, 0xFF]))
        return next((layout for layout in usual if layout._fits(image)), None)

    @property
    def shape(self) -> Shape:
        return Shape(self.sectors // self.track_sectors, self.track_sectors, self.sector_size)

    @property
    def cluster_size(self) -> int:
        return self.cluster_sectors * self.sector_size

    @property
    def root(self) -> range:
        start = self.table(self.tables).start
        return range(start, start - (-self.root_entries * _ENTRY_SIZE // self.sector_size))

    @property
    def clusters(self) -> range:
        count = (self.sectors - self.root.stop) // self.cluster_sectors
        return range(FIRST_CLUSTER, FIRST_CLUSTER + count)

    def table(self, copy: int) -> range:
        start = self.reserved_sectors + copy * self.table_sectors
        return range(start, start + self.table_sectors)

    def sectors_of(self, clusters: Iterable[int]) -> list[int]:
        step = self.cluster_sectors
        base = self.root.stop - FIRST_CLUSTER * step
        return [base + cluster * step + index for cluster in clusters for index in range(step)]

    def place(self, sector: int) -> tuple[int, int]:
        """Returns a sector's track, and its number in that track."""
        track, index = divmod(sector, self.track_sectors)
        return track, index + 1

    def format(self, image: Image) -> None:
        """Makes the image an empty data disk."""
        for sector in range(self.root.stop):
            image.write(*self.place(sector), b"")
        for copy in range(self.tables):
            image.write(*self.place(self.table(copy).start), bytes([self.media, 0xFF, 0xFF]))
        sides, signature, serial = 2, 0x29, os.urandom(4)
        boot = b"\xeb\x3c\x90N88PY   " + _PARAMETERS.pack(*self)
        boot += struct.pack("<H10xB4s", sides, signature, serial) + b"NO NAME    FAT12   " + _HALT
        image.write(0, 1, boot.ljust(510, b"\0") + b"\x55\xaa")

    def _fits(self, image: Image) -> bool:
        return (
            all(self)
            and self.media >= 0xF0
            and self.tables <= 2
            and self.cluster_sectors in (1, 2, 4, 8)
            and image.sector_size(0, self.track_sectors) == self.sector_size
            and 0 < len(self.clusters) <= _MOST_CLUSTERS
            and self.clusters[-1] * 3 // 2 + 2 <= self.table_sectors * self.sector_size
        )


LAYOUTS = {
    "2d": Layout(512, 2, 1, 2, 112, 640, 0xFF, 1, 8),
    "2dd": Layout(512, 2, 1, 2, 112, 1280, 0xFB, 2, 8),
    "2hd": Layout(1024, 1, 1, 2, 192, 1232, 0xFE, 2, 8),
}
"""The PC-98 formats each density with these layouts."""
LAYOUT_360_KB = Layout(512, 2, 1, 2, 112, 720, 0xFD, 2, 9)
LAYOUT_720_KB = Layout(512, 2, 1, 2, 112, 1440, 0xF9, 3, 9)
LAYOUT_1200_KB = Layout(512, 1, 1, 2, 224, 2400, 0xF9, 7, 15)
LAYOUT_1386_KB = Layout(1024, 1, 1, 2, 192, 1386, 0xF0, 3, 9)
LAYOUT_1440_KB = Layout(512, 1, 1, 2, 224, 2880, 0xF0, 9, 18)

_USUAL = [LAYOUTS["2dd"], LAYOUTS["2hd"], LAYOUT_360_KB, LAYOUT_1200_KB, LAYOUT_720_KB]
"""A disk with no parameters has one of these. 2D is left out: its table looks unused."""
