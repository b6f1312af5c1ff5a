"""Disk BASIC's file system: a directory and a table with one byte for each cluster."""

from collections.abc import Iterator
from typing import NamedTuple

from n88py import charset
from n88py.runtime.errors import BasicError, Error
from n88py.storage.drives import d88
from n88py.storage.drives.drive import END_MARK, SECTOR, Attribute, fold, refusal, sectors
from n88py.storage.errors import fault, unreadable

_LAST, _RESERVED, _FREE = 0xC0, 0xFE, 0xFF
_DELETED, _UNUSED = 0x00, 0xFF
_ENTRY = 16
_TABLE_COPIES = 3


class Geometry(NamedTuple):
    media: int
    cylinders: int
    sectors: int
    """To a track."""
    cluster: int
    """Sectors to a cluster."""
    system_track: int
    boot_clusters: int

    @property
    def clusters(self) -> int:
        return self.cylinders * 2 * self.sectors // self.cluster

    @property
    def id_sector(self) -> int:
        """The directory lies before it, and the copies of the table after it."""
        return self.sectors - _TABLE_COPIES

    @property
    def reserved(self) -> set[int]:
        first = self.system_track * self.sectors // self.cluster
        return {*range(self.boot_clusters), *range(first, first + self.sectors // self.cluster)}

    def facts(self) -> list[int]:
        """In the order of DSKF's second argument."""
        per_track, table = self.sectors // self.cluster, self.id_sector + 1
        return [
            self.cylinders - 1, self.sectors, 1, per_track, self.clusters, self.system_track // 2,
            self.cluster, table, self.sectors, _TABLE_COPIES, self.id_sector,
        ]  # fmt: skip


GEOMETRIES = {
    "2d": Geometry(0x00, 40, 16, 8, system_track=37, boot_clusters=0),
    "2dd": Geometry(0x10, 80, 16, 16, system_track=80, boot_clusters=0),
    "2hd": Geometry(0x20, 77, 26, 26, system_track=70, boot_clusters=2),
}


class Slot(NamedTuple):
    """A file's entry in the directory."""

    place: int
    padded_name: bytes
    attributes: Attribute
    first: int

    @property
    def name(self) -> bytes:
        stem, extension = self.padded_name[:6].rstrip(b" "), self.padded_name[6:].rstrip(b" ")
        return stem + b"." + extension if extension else stem


class Volume:
    """Changes the image in memory only."""

    def __init__(self, image: d88.Image, name: object) -> None:
        self.image = image
        self._name = name
        self.geometry = shape = self._recognise()
        self._table = bytearray(self._system(shape.id_sector + 1))
        self._directory = bytearray().join(map(self._system, range(1, shape.id_sector)))

    def slots(self) -> Iterator[Slot]:
        for place in range(0, len(self._directory), _ENTRY):
            entry = bytes(self._directory[place : place + _ENTRY])
            if entry[0] == _UNUSED:
                return
            if entry[0] != _DELETED:
                yield Slot(place, entry[:9], Attribute(entry[9]), entry[10])

    def find(self, name: bytes) -> Slot | None:
        """In this letter case if there is such a file, and else in any."""
        spelt = b".".join(part.rstrip(b" ") for part in _parts(name)).rstrip(b".")
        matches = [s for s in self.slots() if fold(s.name) in (fold(name), fold(spelt))]
        return min(matches, key=lambda slot: slot.name not in (name, spelt), default=None)

    def size(self, slot: Slot) -> int:
        return len(self._sectors(slot)) * SECTOR

    def read(self, slot: Slot) -> bytes:
        return b"".join(self.image.read(*place) for place in self._sectors(slot))

    def free(self) -> list[int]:
        """The usable clusters, nearest to the directory first, as the machine takes them."""
        shape, reserved = self.geometry, self.geometry.reserved
        unused = (c for c in range(shape.clusters) if self._table[c] == _FREE and c not in reserved)
        usable = (c for c in unused if self.image.sector_size(*self._place(c, 0)) == SECTOR)
        return sorted(usable, key=lambda cluster: abs(cluster - max(reserved)))

    def room(self, slot: Slot | None) -> int:
        """How many bytes a file may have if it replaces that one."""
        clusters = len(self.free()) + (len(self._chain(slot)) if slot else 0)
        return clusters * self.geometry.cluster * SECTOR

    def write(self, name: bytes, data: bytes, attributes: Attribute) -> None:
        old = self.find(name)
        slot = old or Slot(self._vacancy(), pad(name), attributes, 0)
        if max(len(data), 1) > self.room(old):
            raise self.full()
        if old:
            self._release(old)
        step = self.geometry.cluster
        count = sectors(len(data))
        chain = self.free()[: max(1, -(-count // step))]
        last = _LAST + count - (len(chain) - 1) * step
        for cluster, following in zip(chain, [*chain[1:], last], strict=True):
            self._table[cluster] = following
        data = padded(data)
        for index in range(count):
            place = self._place(chain[index // step], index % step)
            self.image.write(*place, data[index * SECTOR : (index + 1) * SECTOR])
        self.update(slot._replace(attributes=attributes, first=chain[0]))

    def remove(self, slot: Slot) -> None:
        self._release(slot)
        self.update(slot._replace(padded_name=bytes([_DELETED]) + slot.padded_name[1:]))

    def update(self, slot: Slot) -> None:
        """Writes one entry of the directory, and the table."""
        entry = slot.padded_name + bytes([slot.attributes, slot.first])
        self._directory[slot.place : slot.place + len(entry)] = entry
        index, shape = slot.place // SECTOR, self.geometry
        sector = self._directory[index * SECTOR : (index + 1) * SECTOR]
        self.image.write(shape.system_track, index + 1, bytes(sector))
        _write_table(self.image, shape, bytes(self._table))

    @property
    def attributes(self) -> Attribute:
        first = self._system(self.geometry.id_sector)[0]
        return Attribute(0 if first == 0xFF else first)

    @attributes.setter
    def attributes(self, attributes: Attribute) -> None:
        shape = self.geometry
        sector = bytes([attributes]) + self._system(shape.id_sector)[1:]
        self.image.write(shape.system_track, shape.id_sector, sector)

    def full(self) -> BasicError:
        return fault(Error.DISK_FULL, self._name, "the disk is full")

    def _recognise(self) -> Geometry:
        image = self.image
        shape = next((g for g in GEOMETRIES.values() if g.media == image.media), None)
        if not shape:
            raise unreadable(self._name, "a one-sided disk; we read 2D, 2DD and 2HD")
        if image.sector_size(shape.system_track, 1) > SECTOR:
            cause = "an MS-DOS disk or one with its own format; we read only disk BASIC's"
            raise unreadable(self._name, cause)
        sizes = {image.sector_size(shape.system_track, n + 1) for n in range(shape.sectors)}
        table = image.read(shape.system_track, shape.id_sector + 1) if sizes == {SECTOR} else b""
        if not table or table[max(shape.reserved)] not in (_RESERVED, _FREE):
            cause = "the disk has no N88-BASIC directory; it is damaged or boots its own system"
            raise unreadable(self._name, cause)
        return shape

    def _system(self, sector: int) -> bytes:
        return self.image.read(self.geometry.system_track, sector)

    def _place(self, cluster: int, index: int) -> tuple[int, int]:
        track, sector = divmod(cluster * self.geometry.cluster + index, self.geometry.sectors)
        return track, sector + 1

    def _chain(self, slot: Slot) -> list[int]:
        chain: list[int] = []
        cluster, shape = slot.first, self.geometry
        while cluster < shape.clusters and cluster not in chain:
            chain.append(cluster)
            cluster = self._table[cluster]
        if chain and _LAST <= cluster <= _LAST + shape.cluster:
            return chain
        how = "loops" if cluster in chain else "is broken"
        cause = f"the allocation table {how} in the file {charset.decode(slot.name)}"
        raise fault(Error.BAD_ALLOCATION_TABLE, self._name, cause)

    def _sectors(self, slot: Slot) -> list[tuple[int, int]]:
        chain, step = self._chain(slot), self.geometry.cluster
        count = (len(chain) - 1) * step + self._table[chain[-1]] - _LAST
        return [self._place(chain[index // step], index % step) for index in range(count)]

    def _release(self, slot: Slot) -> None:
        for cluster in self._chain(slot):
            self._table[cluster] = _FREE

    def _vacancy(self) -> int:
        for place in range(0, len(self._directory), _ENTRY):
            if self._directory[place] in (_DELETED, _UNUSED):
                return place
        raise fault(Error.DISK_FULL, self._name, "the disk's directory is full")


def blank(shape: Geometry) -> bytes:
    """The image of a formatted data disk. A 2HD one has the PC-98's first track."""
    data = d88.blank(shape.media, shape.cylinders * 2, shape.sectors, bool(shape.boot_clusters))
    image = d88.Image(data, "")
    image.write(shape.system_track, shape.id_sector, b"")
    table = bytes(_RESERVED if cluster in shape.reserved else _FREE for cluster in range(SECTOR))
    _write_table(image, shape, table)
    return bytes(image.data)


def padded(data: bytes) -> bytes:
    """In whole sectors, as the disk holds it."""
    return (
        (data + END_MARK).ljust(sectors(len(data)) * SECTOR, b"\0") if len(data) % SECTOR else data
    )


def pad(name: bytes) -> bytes:
    """A name as the directory holds it."""
    stem, extension = _parts(name)
    if not stem.strip() or len(stem) > 6 or len(extension) > 3:
        cause = "a name on a disk has 1 to 6 characters, and up to 3 in its extension"
        raise refusal(Error.BAD_FILE_NAME, name, cause)
    if min(name) < 0x20 or name[0] == _UNUSED or b":" in name:
        raise refusal(Error.BAD_FILE_NAME, name, "a file cannot have such a name")
    return stem.ljust(6) + extension.ljust(3)


def _parts(name: bytes) -> tuple[bytes, bytes]:
    """A long name without a full stop runs on into the extension."""
    stem, stop, extension = name.partition(b".")
    return (stem, extension) if stop else (name[:6], name[6:])


def _write_table(image: d88.Image, shape: Geometry, table: bytes) -> None:
    for copy in range(1, _TABLE_COPIES + 1):
        image.write(shape.system_track, shape.id_sector + copy, table)
