"""Disk BASIC's file system: a directory and a table with one byte for each cluster."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage.media import Shape, directory
from n88py.storage.media.directory import DAMAGED, SECTOR, Attribute, Entry, System, refusal
from n88py.storage.media.disks.image import Image
from n88py.storage.media.disks.volume import Volume
from n88py.storage.media.names import fold

_LAST, _RESERVED, _FREE = 0xC0, 0xFE, 0xFF
_DELETED, _UNUSED = 0x00, 0xFF
_ENTRY = 16
_TABLE_COPIES = 3


class Geometry(NamedTuple):
    """The layout of one density of disk. `sectors` counts those of one track."""

    cylinders: int
    sectors: int
    cluster_sectors: int
    system_track: int
    boot_clusters: int

    @property
    def shape(self) -> Shape:
        """A disk with room for a boot program has the PC-98's small first track."""
        return Shape(self.cylinders * 2, self.sectors, SECTOR, bool(self.boot_clusters))

    @property
    def clusters(self) -> int:
        return self.cylinders * 2 * self.sectors // self.cluster_sectors

    @property
    def id_sector(self) -> int:
        """The directory lies before this sector, and the copies of the table after it."""
        return self.sectors - _TABLE_COPIES

    @property
    def reserved(self) -> set[int]:
        per_track = self.sectors // self.cluster_sectors
        first = self.system_track * per_track
        return {*range(self.boot_clusters), *range(first, first + per_track)}

    def facts(self) -> list[int]:
        """Returns what DSKF gives for each value of its second argument."""
        per_track, table = self.sectors // self.cluster_sectors, self.id_sector + 1
        return [
            self.cylinders - 1, self.sectors, 1, per_track, self.clusters, self.system_track // 2,
            self.cluster_sectors, table, self.sectors, _TABLE_COPIES, self.id_sector,
        ]  # fmt: skip

    def format(self, image: Image) -> None:
        """Makes an empty data disk out of an image whose sectors are all FFh."""
        image.write(self.system_track, self.id_sector, b"")
        table = (_RESERVED if cluster in self.reserved else _FREE for cluster in range(SECTOR))
        self.write_table(image, bytes(table))

    def write_table(self, image: Image, table: bytes) -> None:
        for copy in range(1, _TABLE_COPIES + 1):
            image.write(self.system_track, self.id_sector + copy, table)


GEOMETRIES = {
    "2d": Geometry(40, 16, 8, system_track=37, boot_clusters=0),
    "2dd": Geometry(80, 16, 16, system_track=80, boot_clusters=0),
    "2hd": Geometry(77, 26, 26, system_track=70, boot_clusters=2),
}


class DirEntry(NamedTuple):
    place: int
    padded_name: bytes
    attributes: Attribute
    first: int

    @property
    def name(self) -> bytes:
        stem, extension = self.padded_name[:6].rstrip(b" "), self.padded_name[6:].rstrip(b" ")
        return stem + b"." + extension if extension else stem


class DiskBasic(Volume):
    system = System.DISK_BASIC

    def __init__(self, image: Image, geometry: Geometry) -> None:
        super().__init__(image)
        self.geometry = geometry
        self._table = bytearray(self._read_system(geometry.id_sector + 1))
        self._directory = bytearray().join(map(self._read_system, range(1, geometry.id_sector)))

    def full_name(self, folder: bytes, name: bytes) -> bytes:
        return name

    def key(self, name: bytes) -> bytes:
        file = self._find(name)
        return fold(file.padded_name if file else pad(name))

    def entries(self, folder: bytes) -> list[Entry]:
        return list(map(self._entry, self._files()))

    def find(self, name: bytes) -> Entry | None:
        file = self._find(name)
        return self._entry(file) if file else None

    def read(self, name: bytes) -> bytes:
        return b"".join(self.image.read(*place) for place in self._sectors(self._existing(name)))

    def free(self) -> list[int]:
        """The machine takes the clusters nearest to the directory first."""
        clusters, reserved = range(self.geometry.clusters), self.geometry.reserved
        unused = (c for c in clusters if self._table[c] == _FREE and c not in reserved)
        usable = (c for c in unused if self.image.is_usable(*self._place(c, 0), SECTOR))
        return sorted(usable, key=lambda cluster: abs(cluster - max(reserved)))

    def room(self, name: bytes | None) -> int:
        clusters = len(self.free()) + (len(self._chain(self._existing(name))) if name else 0)
        return clusters * self.geometry.cluster_sectors * SECTOR

    def write(self, name: bytes, data: bytes, attributes: Attribute) -> None:
        old = self._find(name)
        file = old or DirEntry(self._free_place(), pad(name), attributes, 0)
        if max(len(data), 1) > self.room(name if old else None):
            raise self.full()
        if old:
            self._release(old)
        step = self.geometry.cluster_sectors
        count = directory.sectors(len(data))
        chain = self.free()[: max(1, -(-count // step))]
        last = _LAST + count - (len(chain) - 1) * step
        for cluster, following in zip(chain, [*chain[1:], last], strict=True):
            self._table[cluster] = following
        data, file = self.padded(data), file._replace(attributes=attributes, first=chain[0])
        for index, place in enumerate(self._sectors(file)):
            self.image.write(*place, data[index * SECTOR : (index + 1) * SECTOR])
        self._update(file)

    def remove(self, name: bytes) -> None:
        file = self._existing(name)
        self._release(file)
        self._update(file._replace(padded_name=bytes([_DELETED]) + file.padded_name[1:]))

    def rename(self, name: bytes, new_name: bytes) -> None:
        self._update(self._existing(name)._replace(padded_name=pad(new_name)))

    def set_attributes(self, name: bytes, attributes: Attribute) -> None:
        self._update(self._existing(name)._replace(attributes=attributes))

    def padded(self, data: bytes) -> bytes:
        """The disk stores whole sectors, so an end mark and zeros fill the last one."""
        size = directory.sectors(len(data)) * SECTOR
        return (data + directory.END_MARK)[:size].ljust(size, b"\0")

    def disk_attributes(self) -> Attribute:
        first = self._read_system(self.geometry.id_sector)[0]
        return Attribute(0 if first == 0xFF else first)

    def set_disk_attributes(self, attributes: Attribute) -> None:
        geometry = self.geometry
        sector = bytes([attributes]) + self._read_system(geometry.id_sector)[1:]
        self.image.write(geometry.system_track, geometry.id_sector, sector)

    def _files(self) -> Iterator[DirEntry]:
        for place in range(0, len(self._directory), _ENTRY):
            entry = bytes(self._directory[place : place + _ENTRY])
            if entry[0] == _UNUSED:
                return
            if entry[0] != _DELETED:
                yield DirEntry(place, entry[:9], Attribute(entry[9]), entry[10])

    def _find(self, name: bytes) -> DirEntry | None:
        """Prefers a file whose name has this letter case, but takes one in any case."""
        spelt = b".".join(part.rstrip(b" ") for part in _parts(name)).rstrip(b".")
        folded = fold(name), fold(spelt)
        matches = [file for file in self._files() if fold(file.name) in folded]
        return min(matches, key=lambda file: file.name not in (name, spelt), default=None)

    def _existing(self, name: bytes) -> DirEntry:
        file = self._find(name)
        assert file
        return file

    def _entry(self, file: DirEntry) -> Entry:
        size = DAMAGED
        with suppress(BasicError):  # One damaged file must not hide the others.
            size = len(self._sectors(file)) * SECTOR
        return Entry(file.name, size, file.attributes)

    def _update(self, file: DirEntry) -> None:
        """Writes one entry of the directory, and the table."""
        entry = file.padded_name + bytes([file.attributes, file.first])
        self._directory[file.place : file.place + len(entry)] = entry
        index, geometry = file.place // SECTOR, self.geometry
        sector = self._directory[index * SECTOR : (index + 1) * SECTOR]
        self.image.write(geometry.system_track, index + 1, bytes(sector))
        geometry.write_table(self.image, bytes(self._table))

    def _read_system(self, sector: int) -> bytes:
        return self.image.read(self.geometry.system_track, sector)

    def _place(self, cluster: int, index: int) -> tuple[int, int]:
        """Returns the track and the number of one of a cluster's sectors."""
        geometry = self.geometry
        track, sector = divmod(cluster * geometry.cluster_sectors + index, geometry.sectors)
        return track, sector + 1

    def _chain(self, file: DirEntry) -> list[int]:
        chain: list[int] = []
        cluster, geometry = file.first, self.geometry
        while cluster < geometry.clusters and cluster not in chain:
            chain.append(cluster)
            cluster = self._table[cluster]
        if chain and _LAST <= cluster <= _LAST + geometry.cluster_sectors:
            return chain
        raise self._bad_chain(cluster in chain, file.name)

    def _sectors(self, file: DirEntry) -> list[tuple[int, int]]:
        chain, step = self._chain(file), self.geometry.cluster_sectors
        count = (len(chain) - 1) * step + self._table[chain[-1]] - _LAST
        return [self._place(chain[index // step], index % step) for index in range(count)]

    def _release(self, file: DirEntry) -> None:
        for cluster in self._chain(file):
            self._table[cluster] = _FREE

    def _free_place(self) -> int:
        for place in range(0, len(self._directory), _ENTRY):
            if self._directory[place] in (_DELETED, _UNUSED):
                return place
        raise self._directory_full()


def recognise(image: Image) -> DiskBasic | None:
    geometry = GEOMETRIES[image.density]
    track = geometry.system_track
    if {image.sector_size(track, n + 1) for n in range(geometry.sectors)} != {SECTOR}:
        return None
    mark = image.read(track, geometry.id_sector + 1)[max(geometry.reserved)]
    return DiskBasic(image, geometry) if mark in (_RESERVED, _FREE) else None


def pad(name: bytes) -> bytes:
    """Returns a name as the directory holds it."""
    stem, extension = _parts(name)
    if not stem.strip() or len(stem) > 6 or len(extension) > 3:
        cause = Message("a name on a disk has 1 to 6 characters, and up to 3 in its extension")
        raise refusal(Error.BAD_FILE_NAME, name, cause)
    if min(name) < 0x20 or name[0] == _UNUSED or b":" in name:
        raise refusal(Error.BAD_FILE_NAME, name, "a file cannot have such a name")
    return stem.ljust(6) + extension.ljust(3)


def _parts(name: bytes) -> tuple[bytes, bytes]:
    """A long name without a full stop runs on into the extension."""
    stem, stop, extension = name.partition(b".")
    return (stem, extension) if stop else (name[:6], name[6:])
