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
"""This stands for the first cluster of the root folder, which has none."""
_ITSELF, _PARENT = b".".ljust(11), b"..".ljust(11)

_Place = tuple[int, int]
"""A place is a sector, and an offset in that sector."""


class DirEntry(NamedTuple):
    """A directory entry. The fields between `place` and `long_name` are those on the disk."""

    place: _Place
    padded_name: bytes
    flags: int = 0
    others: bytes = b""
    """Later systems keep the letter case and more dates here."""
    time: int = 0
    date: int = 0
    first: int = 0
    size: int = 0
    long_name: tuple[_Place, ...] = ()
    """Later systems keep a longer name in the entries at these places."""

    @property
    def name(self) -> bytes:
        return short_names.unpad(self.padded_name)

    @property
    def is_folder(self) -> bool:
        return bool(self.flags & _FOLDER)


class Fat(Volume):
    system = System.MS_DOS

    def __init__(self, image: Image, layout: Layout) -> None:
        super().__init__(image)
        self._layout = layout
        self._packed = b"".join(map(self._read, layout.table(0)))
        self._table = [self._link(cluster) for cluster in range(layout.clusters.stop)]
        self._directories: dict[int, dict[bytes, DirEntry]] = {}
        self._chains: dict[int, tuple[list[int], int]] = {}
        self._owners: dict[int, _Place] = {}
        """This gives the entry through which each folder was first entered, to detect loops."""

    def full_name(self, folder: bytes, name: bytes) -> bytes:
        return names.join(map(short_names.shorten, names.resolve(folder, name)))

    def entries(self, folder: bytes) -> list[Entry]:
        return [self._entry(file) for file in self._directory(self._folder(folder)).values()]

    def find(self, name: bytes) -> Entry | None:
        file = self._find(name)
        return self._entry(file) if file else None

    def read(self, name: bytes) -> bytes:
        file = self._existing(name)
        count = -(-file.size // self._layout.sector_size)
        sectors = self._layout.sectors_of(self._chain(file))[:count]
        return b"".join(map(self._read, sectors))[: file.size]

    def write(self, name: bytes, data: bytes, attributes: Attribute) -> None:
        file = self._find(name) or self._new_entry(name)
        self._release(file)
        first, flags = self._allocate(data), file.flags | _CHANGED
        self._store(_dated(file)._replace(flags=flags, first=first, size=len(data)))

    def remove(self, name: bytes) -> None:
        file = self._existing(name)
        if file.is_folder and self.entries(name):
            raise refusal(Error.FILE_ALREADY_EXISTS, file.name, "the folder is not empty")
        self._release(file)
        self._erase(file)

    def rename(self, name: bytes, new_name: bytes) -> None:
        file = self._existing(name)
        self._erase(file)
        new = self._new_entry(new_name)
        self._store(file._replace(place=new.place, padded_name=new.padded_name, others=b""))

    def set_attributes(self, name: bytes, attributes: Attribute) -> None:
        file = self._existing(name)
        protected = _READ_ONLY if Attribute.READ_ONLY in attributes else 0
        self._store(file._replace(flags=file.flags & ~_READ_ONLY | protected))

    def make_folder(self, name: bytes) -> None:
        new = _dated(self._new_entry(name))
        parent, first = self._folder(names.split(name)[0]), self._allocate(b"\0")
        sector, new = self._layout.sectors_of([first])[0], new._replace(flags=_FOLDER, first=first)
        self._store(new._replace(place=(sector, 0), padded_name=_ITSELF))
        self._store(new._replace(place=(sector, _ENTRY.size), padded_name=_PARENT, first=parent))
        self._store(new)

    def free(self) -> list[int]:
        unused = (cluster for cluster in self._layout.clusters if self._table[cluster] == _FREE)
        return list(filter(self._is_usable, unused))

    def room(self, name: bytes | None) -> int:
        own = self._chain(self._existing(name)) if name else []
        return (len(self.free()) + len(own)) * self._layout.cluster_size

    def _is_usable(self, cluster: int) -> bool:
        places = map(self._layout.place, self._layout.sectors_of([cluster]))
        return all(self.image.is_usable(*place, self._layout.sector_size) for place in places)

    def _entry(self, file: DirEntry) -> Entry:
        if file.is_folder:
            return Entry(file.name, None)
        size = DAMAGED
        with suppress(BasicError):  # One damaged file must not hide the others.
            self._chain(file)
            size = file.size
        protected = file.flags & _READ_ONLY
        return Entry(file.name, size, Attribute.READ_ONLY if protected else Attribute.NONE)

    def _find(self, name: bytes) -> DirEntry | None:
        folder, last = names.split(name)
        first = self._enter(folder)
        return None if first is None else self._directory(first).get(last)

    def _existing(self, name: bytes) -> DirEntry:
        file = self._find(name)
        assert file
        return file

    def _enter(self, folder: bytes) -> int | None:
        """Returns a folder's first cluster, or None if there is no such folder."""
        first = _ROOT
        for part in filter(None, names.parts(folder)):
            file = self._directory(first).get(part)
            if not file or not file.is_folder:
                return None
            first = file.first
            if not self._chain(file) or self._owners.setdefault(first, file.place) != file.place:
                cause = Message("the folder {} leads back into another", charset.decode(file.name))
                raise unreadable(self.image.name, cause)
        return first

    def _folder(self, name: bytes) -> int:
        if (first := self._enter(name)) is None:
            raise no_folder(name)
        return first

    def _all_entries(self, folder: int) -> list[DirEntry]:
        """Returns every entry of a directory, even those that are deleted or unused."""
        layout = self._layout
        sectors = layout.sectors_of(self._follow(folder)[0]) if folder else layout.root
        entries = [
            DirEntry((sector, index * _ENTRY.size), *fields)
            for sector in sectors
            for index, fields in enumerate(_ENTRY.iter_unpack(self._read(sector)))
        ]
        return entries if folder else entries[: layout.root_entries]

    def _directory(self, folder: int) -> dict[bytes, DirEntry]:
        if folder not in self._directories:
            files: dict[bytes, DirEntry] = {}
            long_name: list[_Place] = []
            for entry in self._all_entries(folder):
                start = entry.padded_name[0]
                if start == _UNUSED:
                    break
                if start != _DELETED and entry.flags == _LONG_NAME:
                    long_name.append(entry.place)
                    continue
                is_link = entry.padded_name in (_ITSELF, _PARENT)
                if start != _DELETED and not entry.flags & _LABEL and not is_link:
                    file = entry._replace(long_name=tuple(long_name))
                    files.setdefault(names.fold(file.name), file)
                long_name.clear()
            self._directories[folder] = files
        return self._directories[folder]

    def _new_entry(self, name: bytes) -> DirEntry:
        """Finds a place for a new name. Any folder but the root grows if it is full."""
        folder_name, last = names.split(name)
        folder, padded_name = self._folder(folder_name), short_names.pad(last)
        entries = self._all_entries(folder)
        for index, old in enumerate(entries):
            if old.padded_name[0] == _UNUSED and entries[index + 1 :]:
                # Old systems left rubbish after the first unused entry, so the end is marked again.
                self._patch(entries[index + 1].place, bytes([_UNUSED]))
            if old.padded_name[0] in (_UNUSED, _DELETED):
                return DirEntry(old.place, padded_name)
        if folder == _ROOT:
            raise self._directory_full()
        last_cluster = self._follow(folder)[0][-1]
        self._table[last_cluster] = more = self._allocate(b"\0")
        return DirEntry((self._layout.sectors_of([more])[0], 0), padded_name)

    def _erase(self, file: DirEntry) -> None:
        for place in file.long_name:
            self._patch(place, bytes([_DELETED]))
        self._store(file._replace(padded_name=bytes([_DELETED]) + file.padded_name[1:]))

    def _store(self, entry: DirEntry) -> None:
        """Writes one entry of a directory, and every copy of the table."""
        self._patch(entry.place, _ENTRY.pack(*entry[1:-1]))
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
        """Returns the clusters that are linked from `first`, and the link that ends the chain."""
        if first not in self._chains:
            chain: dict[int, None] = {}
            cluster, clusters = first, self._layout.clusters
            while cluster in clusters and cluster not in chain:
                chain[cluster] = None
                cluster = self._table[cluster]
            self._chains[first] = list(chain), cluster
        return self._chains[first]

    def _chain(self, file: DirEntry) -> list[int]:
        chain, end = self._follow(file.first)
        size = 0 if file.is_folder else file.size
        if (end >= _LOWEST_END or not chain) and len(chain) * self._layout.cluster_size >= size:
            return chain
        raise self._bad_chain(FIRST_CLUSTER <= end < len(self._table), file.name)

    def _release(self, file: DirEntry) -> None:
        for cluster in self._chain(file):
            self._table[cluster] = _FREE

    def _allocate(self, data: bytes) -> int:
        """Writes the data to free clusters, and returns the first of them."""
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


def _dated(entry: DirEntry) -> DirEntry:
    year, month, day, hour, minute, second = localtime()[:6]
    date = min(max(year - 1980, 0), 127) << 9 | month << 5 | day
    return entry._replace(time=hour << 11 | minute << 5 | second // 2, date=date)
