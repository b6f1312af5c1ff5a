"""A D88 image as a drive. Each change replaces the whole image file."""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from n88py.runtime.errors import BasicError, Error
from n88py.storage import host_files
from n88py.storage.drives import d88
from n88py.storage.drives.drive import (
    DAMAGED,
    END_MARK,
    SECTOR,
    SETTABLE,
    Attribute,
    Drive,
    Entry,
    Handle,
    Mode,
    end_of_text,
    fold,
    not_found,
    refusal,
)
from n88py.storage.drives.volume import Slot, Volume, pad, padded
from n88py.storage.errors import host_errors
from n88py.storage.safety import locks
from n88py.storage.safety.changes import Changes


class Disk(Drive):
    def __init__(self, path: Path, changes: Changes, read_only: bool = False) -> None:
        super().__init__(Path(os.path.realpath(path)), read_only)
        self._label = str(path)
        self._changes = changes
        self._stamp: Hashable = None
        self._volume = self.volume()

    def volume(self) -> Volume:
        """As the file is now, for another window may have changed it."""
        if (stamp := self._present_stamp()) != self._stamp:
            self._volume = Volume(d88.Image(host_files.read(self.path), self._label), self._label)
            self._stamp = stamp
        return self._volume

    def identity(self, name: bytes) -> Hashable:
        slot = self.volume().find(name)
        return self.path, slot.padded_name if slot else fold(pad(name))

    def entries(self, folder: bytes = b"") -> list[Entry]:
        volume = self.volume()
        entries = []
        for slot in volume.slots():
            size = DAMAGED
            with suppress(BasicError):  # One damaged file must not hide the others.
                size = volume.size(slot)
            entries.append(Entry(slot.name, size, slot.attributes))
        return entries

    def read(self, name: bytes) -> bytes:
        return self.volume().read(self._slot(name))

    def write(
        self, name: bytes, data: bytes, kind: Attribute = Attribute.NONE, by_user: bool = False
    ) -> None:
        self.rewrite(name, lambda: data, kind)

    def rewrite(self, name: bytes, contents: Callable[[], bytes], kind: Attribute) -> None:
        """`contents` is called while no other process can change the image."""
        with self._change() as volume:
            data = contents()
            old = self._unlocked(name) if volume.find(name) else None
            volume.write(name, data, kind | (old.attributes & SETTABLE if old else 0))

    def open(self, name: bytes, mode: Mode) -> Handle:
        existed = mode is Mode.APPEND or self.volume().find(name) is not None
        if not existed:
            with self._change() as volume:
                if not volume.find(name):
                    volume.write(name, b"", Attribute.NONE)
        slot = self._slot(name) if mode is Mode.RANDOM else self._unlocked(name)
        if mode is not Mode.RANDOM:
            self._check_writable()
        kind = Attribute.NONE if mode is Mode.OUTPUT else slot.attributes
        return DiskFile(self, slot.name, kind, replacing=existed and mode is Mode.OUTPUT)

    def room(self, name: bytes) -> int:
        """How large this file may become, if it may be changed at all."""
        self._check_writable()
        return self.volume().room(self._unlocked(name))

    def remove(self, name: bytes) -> None:
        with self._change() as volume:
            volume.remove(self._unlocked(name))

    def rename(self, name: bytes, new_name: bytes) -> None:
        with self._change() as volume:
            slot = self._unlocked(name)
            if volume.find(new_name) not in (None, slot):
                raise refusal(Error.FILE_ALREADY_EXISTS, new_name, "that name is taken")
            volume.update(slot._replace(padded_name=pad(new_name)))

    def attributes(self, name: bytes | None) -> Attribute:
        if name is not None:
            return self._slot(name).attributes
        attributes = self.volume().attributes & SETTABLE
        return attributes | Attribute.READ_ONLY if self._is_sealed() else attributes

    def set_attributes(self, name: bytes | None, attributes: Attribute) -> None:
        with self._change(despite_attribute=name is None) as volume:
            if name is None:
                volume.attributes = attributes
            else:
                slot = self._slot(name)
                kept = int(slot.attributes) & ~int(SETTABLE)
                volume.update(slot._replace(attributes=attributes | kept))

    def free_clusters(self) -> int:
        return len(self.volume().free())

    def write_sector(self, track: int, number: int, data: bytes) -> None:
        with self._change() as volume:
            volume.image.write(track, number, data)
        self._stamp = None  # It may have been the directory.

    def _slot(self, name: bytes) -> Slot:
        if slot := self.volume().find(name):
            return slot
        raise not_found(name)

    def _unlocked(self, name: bytes) -> Slot:
        slot = self._slot(name)
        if Attribute.READ_ONLY in slot.attributes:
            raise refusal(Error.WRITE_PROTECTED, name, "the file is write-protected")
        return slot

    def _is_sealed(self) -> bool:
        """Protected in a way that a program cannot undo."""
        with host_errors(self._label):
            protected = host_files.is_protected(self.path)
        return self.read_only or self.volume().image.write_protected or protected

    def _check_writable(self) -> None:
        if Attribute.READ_ONLY in self.attributes(None):
            raise self.protected()

    @contextmanager
    def _change(self, despite_attribute: bool = False) -> Iterator[Volume]:
        """All of a change reaches the file, or none of it stays in memory."""
        if self._is_sealed():
            raise self.protected()
        with locks.exclusive(self.path):
            self._stamp = None  # It might miss a change within one tick of the host's clock.
            if not despite_attribute:
                self._check_writable()
            volume = self.volume()
            before = bytes(volume.image.data)
            try:
                yield volume
                if volume.image.data != before:
                    self._changes.write_locked(
                        self.path, bytes(volume.image.data), executable=False
                    )
            except BaseException:
                self._stamp = None
                raise
            self._stamp = self._present_stamp()

    def _present_stamp(self) -> Hashable:
        with host_errors(self._label):
            status = self.path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size


class DiskFile(Handle):
    """Held in memory until a commit, which lays what was written over the file as it then is."""

    def __init__(self, disk: Disk, name: bytes, kind: Attribute, replacing: bool) -> None:
        self._disk, self._name, self._kind = disk, name, kind
        self._replacing = replacing
        self._stored = b"" if replacing else disk.read(name)
        """The file on the disk, when it was last seen."""
        self._data = bytearray(self._stored)
        self._records: dict[int, bytes] = {}
        self._appended = bytearray()
        self._end_mark = END_MARK
        self._room = 0

    @property
    def size(self) -> int:
        return len(self._data)

    @property
    def replacing(self) -> bool:
        return self._replacing

    def read(self, offset: int, count: int) -> bytes:
        return bytes(self._data[offset : offset + count])

    def write(self, offset: int, data: bytes) -> None:
        self._check_room(offset + len(data))
        _overwrite(self._data, offset, data)
        self._records[offset] = data

    def append(self, data: bytes) -> None:
        self._check_room(self.size + len(data))
        self._data += data
        self._appended += data

    def drop_end_mark(self, mark: bytes) -> None:
        self._end_mark = mark
        del self._data[self.size - end_of_text(bytes(self._data[-SECTOR:]), mark) :]

    def commit(self) -> None:
        if self._replacing or self._records or self._appended:
            self._disk.rewrite(self._name, self._merged, self._kind)
            self._stored, self._replacing, self._room = padded(bytes(self._data)), False, 0
            self._records.clear()
            self._appended.clear()

    def release(self) -> None:
        """It holds nothing of the host's."""

    def _merged(self) -> bytes:
        if self._replacing or not self._disk.volume().find(self._name):
            return bytes(self._data)
        if (stored := self._disk.read(self._name)) != self._stored:
            self._stored, self._data = stored, bytearray(stored)
            for offset, record in self._records.items():
                _overwrite(self._data, offset, record)
            if self._appended:
                self.drop_end_mark(self._end_mark)
                self._data += self._appended
        return bytes(self._data)

    def _check_room(self, size: int) -> None:
        if size > self._room:
            self._room = self._disk.room(self._name)
        if size > self._room:
            raise self._disk.volume().full()


def _overwrite(data: bytearray, offset: int, record: bytes) -> None:
    data += bytes(max(0, offset - len(data)))
    data[offset : offset + len(record)] = record
