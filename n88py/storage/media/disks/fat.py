"""MS-DOS's file system for floppy disks, FAT12."""

import struct
from contextlib import suppress
from time import localtime
from typing import NamedTuple

from n88py import charset
from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import unreadable
from n88py.storage.media import names
from n88py.storage.media.directory import DAMAGED, Attribute, Entry, System, no_folder, refusal
from n88py.storage.media.disks import short_names
from n88py.storage.media.disks.boot_sector import FIRST_CLUSTER, Layout
from n88py.storage.media.disks.image import Image
from n88py.storage.media.disks.volume import Volume

_ENTRY = struct.Struct("<11sB10sHHHI")
_READ_ONLY, _LABEL, _FOLDER, _CHANGED = 0x01, 0x08, 0x10, 0x20
_LONG_NAME = 0x0F
_UNUSED, _DELETED = 0x00, 0xE5
_FREE, _LOWEST_END, _END = 0x000, 0xFF8, 0xFFF
_ROOT = 0
"""In place of a folder's first cluster."""
_ITSELF, _PARENT = b".".ljust(11), b"..".ljust(11)

_Place = tuple[int, int]
"""A sector, and an offset in it."""


class _Record(NamedTuple):
    padded_name: bytes
    flags: int
    others: bytes = b""
    """Later systems keep the letter case and more dates here."""
    time: int = 0
    date: int = 0
    first: int = 0
    size: int = 0


class _Slot(NamedTuple):
    """A file's entry in a directory."""

    place: _Place
    record: _Record
    long_name: tuple[_Place, ...] = ()
    """The entries in which a later system keeps a longer name."""

    @property
    def name(self) -> bytes:
        return short_names.unpad(self.record.padded_name)

    @property
    def is_folder(self) -> bool:
        return bool(self.record.flags & _FOLDER)


class Fat(Volume):
    system = System.MS_DOS

    def __init__(self, image: Image, layout: Layout) -> None:
        super().__init__(image)
        self._layout = layout
        self._packed = b"".join(map(self._read, layout.table(0)))
        self._table = [self._link(cluster) for cluster in range(layout.clusters.stop)]
        self._directories: dict[int, dict[bytes, _Slot]] = {}
        self._chains: dict[int, tuple[list[int], int]] = {}
        self._owners: dict[int, _Place] = {}
        """The entry through which each folder was first entered."""

    def full_name(self, folder: bytes, name: bytes) -> bytes:
        return names.join(map(short_names.shorten, names.resolve(folder, name)))

    def entries(self, folder: bytes) -> list[Entry]:
        return [self._entry(slot) for slot in self._directory(self._folder(folder)).values()]

    def find(self, name: bytes) -> Entry | None:
        slot = self._find(name)
        return self._entry(slot) if slot else None

    def read(self, name: bytes) -> bytes:
        slot = self._slot(name)
        count = -(-slot.record.size // self._layout.sector_size)
        sectors = self._layout.sectors_of(self._chain(slot))[:count]
        return b"".join(map(self._read, sectors))[: slot.record.size]

    def write(self, name: bytes, data: bytes, attributes: Attribute) -> None:
        slot = self._find(name) or self._new_slot(name, _Record(b"", 0))
        self._release(slot)
        first = self._allocate(data)
        flags, (time, date) = slot.record.flags | _CHANGED, _now()
        self._store(slot, flags=flags, first=first, size=len(data), time=time, date=date)

    def remove(self, name: bytes) -> None:
        slot = self._slot(name)
        if slot.is_folder and self.entries(name):
            raise refusal(Error.FILE_ALREADY_EXISTS, slot.name, "the folder is not empty")
        self._release(slot)
        self._erase(slot)

    def rename(self, name: bytes, new_name: bytes) -> None:
        slot = self._slot(name)
        self._erase(slot)
        self._store(self._new_slot(new_name, slot.record._replace(others=b"")))

    def set_attributes(self, name: bytes, attributes: Attribute) -> None:
        slot = self._slot(name)
        protected = _READ_ONLY if Attribute.READ_ONLY in attributes else 0
        self._store(slot, flags=slot.record.flags & ~_READ_ONLY | protected)

    def make_folder(self, name: bytes) -> None:
        slot = self._new_slot(name, _Record(b"", _FOLDER, b"", *_now()))
        parent, first = self._folder(names.split(name)[0]), self._allocate(b"\0")
        sector = self._layout.sectors_of([first])[0]
        self._store(_Slot((sector, 0), slot.record), padded_name=_ITSELF, first=first)
        self._store(_Slot((sector, _ENTRY.size), slot.record), padded_name=_PARENT, first=parent)
        self._store(slot, first=first)

    def free(self) -> list[int]:
        layout, usable = self._layout, self.image.is_usable
        return [
            cluster
            for cluster in layout.clusters
            if self._table[cluster] == _FREE
            and all(
                usable(*layout.place(s), layout.sector_size) for s in layout.sectors_of([cluster])
            )
        ]

    def room(self, name: bytes | None) -> int:
        own = self._chain(self._slot(name)) if name else []
        return (len(self.free()) + len(own)) * self._layout.cluster_size

    def _entry(self, slot: _Slot) -> Entry:
        if slot.is_folder:
            return Entry(slot.name, None)
        size = DAMAGED
        with suppress(BasicError):  # One damaged file must not hide the others.
            self._chain(slot)
            size = slot.record.size
        protected = slot.record.flags & _READ_ONLY
        return Entry(slot.name, size, Attribute.READ_ONLY if protected else Attribute.NONE)

    def _find(self, name: bytes) -> _Slot | None:
        folder, last = names.split(name)
        first = self._enter(folder)
        return None if first is None else self._directory(first).get(last)

    def _slot(self, name: bytes) -> _Slot:
        slot = self._find(name)
        assert slot
        return slot

    def _enter(self, folder: bytes) -> int | None:
        """The folder's first cluster, if there is such a folder."""
        first = _ROOT
        for part in filter(None, names.parts(folder)):
            slot = self._directory(first).get(part)
            if not slot or not slot.is_folder:
                return None
            first = slot.record.first
            if not self._chain(slot) or self._owners.setdefault(first, slot.place) != slot.place:
                cause = Message("the folder {} leads back into another", charset.decode(slot.name))
                raise unreadable(self.image.name, cause)
        return first

    def _folder(self, name: bytes) -> int:
        if (first := self._enter(name)) is None:
            raise no_folder(name)
        return first

    def _records(self, folder: int) -> list[tuple[_Place, _Record]]:
        layout = self._layout
        sectors = layout.sectors_of(self._follow(folder)[0]) if folder else layout.root
        records = [
            ((sector, index * _ENTRY.size), _Record(*fields))
            for sector in sectors
            for index, fields in enumerate(_ENTRY.iter_unpack(self._read(sector)))
        ]
        return records if folder else records[: layout.root_entries]

    def _directory(self, folder: int) -> dict[bytes, _Slot]:
        if folder not in self._directories:
            slots: dict[bytes, _Slot] = {}
            long_name: list[_Place] = []
            for place, record in self._records(folder):
                start = record.padded_name[0]
                if start == _UNUSED:
                    break
                if start != _DELETED and record.flags == _LONG_NAME:
                    long_name.append(place)
                    continue
                is_link = record.padded_name in (_ITSELF, _PARENT)
                if start != _DELETED and not record.flags & _LABEL and not is_link:
                    slot = _Slot(place, record, tuple(long_name))
                    slots.setdefault(names.fold(slot.name), slot)
                long_name.clear()
            self._directories[folder] = slots
        return self._directories[folder]

    def _new_slot(self, name: bytes, record: _Record) -> _Slot:
        folder_name, last = names.split(name)
        folder = self._folder(folder_name)
        record = record._replace(padded_name=short_names.pad(last))
        records = self._records(folder)
        for index, (place, old) in enumerate(records):
            if old.padded_name[0] == _UNUSED and records[index + 1 :]:
                # Old systems filled the rest with anything, which must stay past the end.
                self._patch(records[index + 1][0], bytes([_UNUSED]))
            if old.padded_name[0] in (_UNUSED, _DELETED):
                return _Slot(place, record)
        if folder == _ROOT:
            raise self.full("the disk's directory")
        last_cluster = self._follow(folder)[0][-1]
        self._table[last_cluster] = more = self._allocate(b"\0")
        return _Slot((self._layout.sectors_of([more])[0], 0), record)

    def _erase(self, slot: _Slot) -> None:
        for place in slot.long_name:
            self._patch(place, bytes([_DELETED]))
        self._store(slot, padded_name=bytes([_DELETED]) + slot.record.padded_name[1:])

    def _store(self, slot: _Slot, **fields: int | bytes) -> None:
        """Writes an entry with these fields changed, and the table."""
        self._patch(slot.place, _ENTRY.pack(*(slot.record._asdict() | fields).values()))
        packed, layout = bytearray(self._packed), self._layout
        for cluster in layout.clusters:
            offset, shift = cluster * 3 // 2, cluster % 2 * 4
            word = int.from_bytes(packed[offset : offset + 2], "little") & ~(0xFFF << shift)
            struct.pack_into("<H", packed, offset, word | self._table[cluster] << shift)
        for copy in range(layout.tables):
            self._write(list(layout.table(copy)), bytes(packed))
        self._directories.clear()
        self._chains.clear()
        self._owners.clear()

    def _patch(self, place: _Place, data: bytes) -> None:
        sector, offset = place
        old = self._read(sector)
        self._write([sector], old[:offset] + data + old[offset + len(data) :])

    def _link(self, cluster: int) -> int:
        (word,) = struct.unpack_from("<H", self._packed, cluster * 3 // 2)
        return int(word) >> cluster % 2 * 4 & 0xFFF

    def _follow(self, first: int) -> tuple[list[int], int]:
        """As far as the links hold, and the link at which that ends."""
        if first not in self._chains:
            chain: dict[int, None] = {}
            cluster, clusters = first, self._layout.clusters
            while cluster in clusters and cluster not in chain:
                chain[cluster] = None
                cluster = self._table[cluster]
            self._chains[first] = list(chain), cluster
        return self._chains[first]

    def _chain(self, slot: _Slot) -> list[int]:
        chain, end = self._follow(slot.record.first)
        size = 0 if slot.is_folder else slot.record.size
        if (end >= _LOWEST_END or not chain) and len(chain) * self._layout.cluster_size >= size:
            return chain
        raise self._bad_chain(FIRST_CLUSTER <= end < len(self._table), charset.decode(slot.name))

    def _release(self, slot: _Slot) -> None:
        for cluster in self._chain(slot):
            self._table[cluster] = _FREE

    def _allocate(self, data: bytes) -> int:
        """Puts it in free clusters, and gives the first of them."""
        count = -(-len(data) // self._layout.cluster_size)
        chain = self.free()[:count]
        if len(chain) < count:
            raise self.full()
        for cluster, following in zip(chain, [*chain[1:], _END], strict=False):
            self._table[cluster] = following
        self._write(self._layout.sectors_of(chain), data)
        return chain[0] if chain else 0

    def _read(self, sector: int) -> bytes:
        size = self._layout.sector_size
        data = self.image.read(*self._layout.place(sector))
        if len(data) != size:
            raise unreadable(self.image.name, "sector {} does not have {} bytes", sector, size)
        return data

    def _write(self, sectors: list[int], data: bytes) -> None:
        size = self._layout.sector_size
        for index, sector in enumerate(sectors):
            self.image.write(*self._layout.place(sector), data[index * size : (index + 1) * size])


def recognise(image: Image) -> Fat | None:
    layout = Layout.of(image)
    return Fat(image, layout) if layout else None


def _now() -> tuple[int, int]:
    """The time and the date."""
    year, month, day, hour, minute, second = localtime()[:6]
    years = min(max(year - 1980, 0), 127)
    return hour << 11 | minute << 5 | second // 2, years << 9 | month << 5 | day
