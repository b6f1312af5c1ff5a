"""A disk image as a drive. Each change replaces the whole image file."""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from n88py import charset
from n88py.runtime.errors import Error
from n88py.storage import os_files
from n88py.storage.backup import locks
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import os_errors
from n88py.storage.files.drives.drive import Drive, Handle, Mode
from n88py.storage.files.drives.space import Space
from n88py.storage.media import directory, names
from n88py.storage.media.directory import (
    END_MARK,
    SECTOR,
    SETTABLE,
    Attribute,
    Entry,
    System,
    refusal,
)
from n88py.storage.media.disks import formats
from n88py.storage.media.disks.volume import Volume


class Copy(NamedTuple):
    """Stands in for an image that must not be changed."""

    original: bytes
    path: Path | None
    """This file takes the image's place at the first change. Without one, the disk is read-only."""


class Disk(Drive):
    def __init__(
        self, path: Path, journal: Journal, read_only: bool = False, copy: Copy | None = None
    ) -> None:
        super().__init__(Path(os.path.realpath(path)), read_only or bool(copy and not copy.path))
        self._label = str(path)
        self._journal = journal
        self._copy = copy
        self.file = copy.path if copy and copy.path else self.path
        """Changes are written to this file."""
        self._current = b""
        self._stamp: Hashable = None
        self._volume: Volume
        self._space: Space | None = None
        self.system = self.volume().system

    def volume(self) -> Volume:
        """Returns the volume, which is read again if another process has changed the image."""
        if (stamp := self._present_stamp()) != self._stamp:
            data = self._copy.original if self._copy and not stamp else os_files.read(self.file)
            self._volume = formats.read(data, self._label)
            self._stamp, self._space = stamp, None
        return self._volume

    @property
    def is_copy(self) -> bool:
        return self._copy is not None

    def full_name(self, name: bytes) -> bytes:
        return self._volume.full_name(self._current, name)

    def identity(self, name: bytes) -> Hashable:
        return self.file, self.volume().key(self.full_name(name))

    def location(self, folder: bytes) -> str:
        inside = names.parts(self.full_name(folder)) if self.system is System.MS_DOS else []
        return str(self.path.joinpath(*map(charset.decode, inside)))

    def entries(self, folder: bytes = b"") -> list[Entry]:
        return self.volume().entries(self.full_name(folder))

    def find(self, name: bytes) -> Entry | None:
        return self.volume().find(self.full_name(name))

    def read(self, name: bytes) -> bytes:
        self.file_entry(name)
        return self._volume.read(self.full_name(name))

    def write(
        self, name: bytes, data: bytes, kind: Attribute = Attribute.NONE, by_user: bool = False
    ) -> None:
        self.rewrite(name, lambda: data, kind)

    def rewrite(
        self,
        name: bytes,
        contents: Callable[[], bytes],
        kind: Attribute,
        writer: "DiskFile | None" = None,
    ) -> None:
        """`contents` is called while no other process can change the image."""
        with self._change(writer=writer) as volume:
            data = contents()
            old = self._unlocked(name) if self.find(name) else None
            kind |= old.attributes & SETTABLE if old else 0
            volume.write(self.full_name(name), data, kind)

    def open(self, name: bytes, mode: Mode) -> Handle:
        existed = mode is Mode.APPEND or self.find(name) is not None
        if not existed:
            with self._change() as volume:
                if not self.find(name):
                    volume.write(self.full_name(name), b"", Attribute.NONE)
        entry = self.file_entry(name) if mode is Mode.RANDOM else self._unlocked(name)
        if mode is not Mode.RANDOM:
            self._check_writable()
        kind = Attribute.NONE if mode is Mode.OUTPUT else entry.attributes
        file = DiskFile(self, self.full_name(name), kind, replacing=existed and mode is Mode.OUTPUT)
        if not existed:  # The version that has just been kept serves for its later writes too.
            self._journal.keep(self.file, "replaced", file)
        self._withdraw_grants()
        self._journal.files_on_images.add(file)
        return file

    def release(self, file: "DiskFile") -> None:
        self._journal.files_on_images.discard(file)

    def grant(self, file: "DiskFile", size: int) -> int:
        """Checks that an open file may have this size. Returns the size that it may grow to."""
        self._check_writable()
        self._unlocked(file.name)
        if others := [other for other in self._open_files() if other is not file]:
            space = self._present_space()
            fits = space.growth(file.name, size) <= max(0, space.free - self._promised(others))
            limit = space.in_whole_clusters(size) if fits else 0
        else:
            limit = self._volume.room(file.name)
        if size > limit:
            raise self._volume.full()
        self._journal.keep(self.file, "replaced", file)  # A refusal must not wait for CLOSE.
        return limit

    def remove(self, name: bytes) -> None:
        with self._change() as volume:
            self._unlocked(name)
            volume.remove(self.full_name(name))

    def rename(self, name: bytes, new_name: bytes) -> None:
        with self._change() as volume:
            entry, other = self._unlocked(name), self.find(new_name)
            # Disk BASIC keeps letter case, so a file may be renamed for that alone.
            if other and (other != entry or self.system is System.MS_DOS):
                raise directory.name_taken(new_name)
            volume.rename(self.full_name(name), self.full_name(new_name))

    def attributes(self, name: bytes | None) -> Attribute:
        if name is not None:
            return self.file_entry(name).attributes
        attributes = self.volume().disk_attributes() & SETTABLE
        return attributes | Attribute.READ_ONLY if self._is_sealed() else attributes

    def set_attributes(self, name: bytes | None, attributes: Attribute) -> None:
        with self._change(despite_attribute=name is None) as volume:
            if name is None:
                volume.set_disk_attributes(attributes)
            else:
                kept = int(self.file_entry(name).attributes) & ~int(SETTABLE)
                volume.set_attributes(self.full_name(name), attributes | kept)

    def free_clusters(self) -> int:
        return len(self.volume().free())

    def current_folder(self) -> bytes:
        return b"" if self._current == names.TOP else self._current

    def change_folder(self, name: bytes) -> None:
        self._current = self._folder(name)

    def make_folder(self, name: bytes) -> None:
        with self._change() as volume:
            if self.system is System.MS_DOS and self.find(name):
                raise directory.name_taken(name)
            volume.make_folder(self.full_name(name))

    def remove_folder(self, name: bytes) -> None:
        with self._change() as volume:
            if names.is_within(self._current, folder := self._folder(name)):
                raise directory.folder_in_use(name)
            volume.remove(folder)

    def write_sector(self, track: int, number: int, data: bytes) -> None:
        with self._change() as volume:
            volume.image.write(track, number, data)
        self._stamp = None  # The sector may be a part of the directory.

    def _folder(self, name: bytes) -> bytes:
        if self.system is System.DISK_BASIC:
            raise directory.has_no_folders(self._label)
        folder = self.full_name(name)
        if folder != names.TOP and (not self.find(name) or self.is_file(name)):
            raise directory.no_folder(name)
        return folder

    def _unlocked(self, name: bytes) -> Entry:
        entry = self.file_entry(name)
        if Attribute.READ_ONLY in entry.attributes:
            raise refusal(Error.WRITE_PROTECTED, name, "the file is write-protected")
        return entry

    def _is_sealed(self) -> bool:
        """Returns whether the disk is protected in a way that a program cannot undo."""
        with os_errors(self._label):
            protected = os_files.is_protected(self.file)
        return self.read_only or self.volume().image.write_protected or protected

    def _check_writable(self) -> None:
        if Attribute.READ_ONLY in self.attributes(None):
            raise self.protected()

    def _present_space(self) -> Space:
        volume = self.volume()
        self._space = self._space or Space(volume)
        return self._space

    def _open_files(self) -> list["DiskFile"]:
        files = (file for file in self._journal.files_on_images if isinstance(file, DiskFile))
        return [file for file in files if file.disk.file == self.file]

    def _promised(self, files: list["DiskFile"]) -> int:
        """Returns how many of the free bytes these files will take when they are committed."""
        return sum(self._present_space().growth(file.name, file.reserved) for file in files)

    def _withdraw_grants(self) -> None:
        for file in self._open_files():
            file.limit = 0

    @contextmanager
    def _change(
        self, despite_attribute: bool = False, writer: "DiskFile | None" = None
    ) -> Iterator[Volume]:
        """Locks the image for a change, which is either stored whole or forgotten."""
        if self._is_sealed():
            raise self.protected()
        with locks.exclusive(self.file):
            self._stamp = None  # A stamp can miss a change within one tick of the host's clock.
            if not despite_attribute:
                self._check_writable()
            volume = self.volume()
            before = bytes(volume.image.data)
            promised = 0 if writer else self._promised(self._open_files())
            must_stay_free = promised and min(promised, volume.room(None))
            self._space = None
            self._withdraw_grants()
            try:
                yield volume
                if must_stay_free and volume.room(None) < must_stay_free:
                    raise volume.full()
                if volume.image.data != before:
                    if not self._stamp:
                        self._journal.divert(self.path, self.file.parent)
                    data = bytes(volume.image.data)
                    self._journal.write_locked(self.file, data, executable=False, writer=writer)
            except BaseException:
                self._stamp = None
                raise
            self._stamp = self._present_stamp()

    def _present_stamp(self) -> Hashable:
        """Returns the image file's stamp, which is empty for a copy that has not been made yet."""
        if self._copy and not (self._copy.path and os.path.lexists(self.file)):
            return ()
        with os_errors(self._label):
            return os_files.stamp_of(self.file.stat())


class DiskFile(Handle):
    """An open file that is held in memory. A commit merges its writes into the file on the disk."""

    replacing = False

    def __init__(self, disk: Disk, name: bytes, kind: Attribute, replacing: bool) -> None:
        self.disk, self.name, self._kind = disk, name, kind
        self.reserved = 0
        """The disk keeps room for the file to have this size."""
        self.limit = 0
        """Up to this size, the file may grow without asking the disk again."""
        self.replacing = replacing
        self._stored = b"" if replacing else disk.read(name)
        """The file on the disk held these bytes when it was last read."""
        self._data = bytearray(self._stored)
        self._records: dict[int, bytes] = {}
        self._appended = bytearray()
        self._end_mark = END_MARK

    @property
    def size(self) -> int:
        return len(self._data)

    def read(self, offset: int, count: int) -> bytes:
        return bytes(self._data[offset : offset + count])

    def write(self, offset: int, data: bytes) -> None:
        self._check_room(offset + len(data))
        _overwrite(self._data, offset, data)
        self._records[offset] = data

    def append(self, data: bytes) -> None:
        self.reserve(len(data))
        self._data += data
        self._appended += data

    def reserve(self, count: int) -> None:
        self._check_room(self.size + count)

    def drop_end_mark(self, mark: bytes) -> None:
        self._end_mark = mark
        del self._data[self.size - directory.end_of_text(bytes(self._data[-SECTOR:]), mark) :]

    def commit(self) -> None:
        if self.replacing or self._records or self._appended:
            self.disk.rewrite(self.name, self._merged, self._kind, self)
            self._stored = self.disk.volume().padded(bytes(self._data))
            self.replacing = False
            self._records.clear()
            self._appended.clear()

    def release(self) -> None:
        self.disk.release(self)

    def _merged(self) -> bytes:
        if self.replacing or not self.disk.find(self.name):
            return bytes(self._data)
        if (stored := self.disk.read(self.name)) != self._stored:
            self._stored, self._data = stored, bytearray(stored)
            for offset, record in self._records.items():
                _overwrite(self._data, offset, record)
            if self._appended:
                self.drop_end_mark(self._end_mark)
                self._data += self._appended
        return bytes(self._data)

    def _check_room(self, size: int) -> None:
        if size > self.limit:
            self.limit = self.disk.grant(self, size)
        self.reserved = max(size, self.reserved)


def _overwrite(data: bytearray, offset: int, record: bytes) -> None:
    data += bytes(max(0, offset - len(data)))
    data[offset : offset + len(record)] = record
