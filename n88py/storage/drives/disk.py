"""A D88 image as a drive. Each change replaces the whole image file."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from n88py.runtime.errors import BasicError, Error
from n88py.storage import host_files
from n88py.storage.drives import d88
from n88py.storage.drives.drive import (
    DAMAGED,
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
from n88py.storage.drives.volume import Slot, Volume, pad
from n88py.storage.errors import host_errors


class Disk(Drive):
    def __init__(self, path: Path, read_only: bool = False) -> None:
        super().__init__(path.absolute(), read_only)
        self._label = str(path)
        self._backed_up = False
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
        return self.path.resolve(), slot.padded_name if slot else fold(pad(name))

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

    def write(self, name: bytes, data: bytes, kind: Attribute = Attribute.NONE) -> None:
        with self._change() as volume:
            old = self._unlocked(name) if volume.find(name) else None
            volume.write(name, data, kind | (old.attributes & SETTABLE if old else 0))

    def open(self, name: bytes, mode: Mode) -> Handle:
        existed = mode is Mode.APPEND or self.volume().find(name) is not None
        if existed:
            slot = self._slot(name) if mode is Mode.RANDOM else self._unlocked(name)
        else:
            self.write(name, b"")
            slot = self._slot(name)
        data = b"" if mode is Mode.OUTPUT else self.read(name)
        if mode is Mode.APPEND:
            data = data[: len(data) - end_of_text(data[-SECTOR:])]
        if mode is not Mode.RANDOM:
            self._check_writable()
        kind = Attribute.NONE if mode is Mode.OUTPUT else slot.attributes
        return DiskFile(self, slot.name, data, kind, replacing=existed and mode is Mode.OUTPUT)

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
        return self.volume().attributes & SETTABLE | Attribute.READ_ONLY * self._is_sealed()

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
        if not despite_attribute or self._is_sealed():
            self._check_writable()
        volume = self.volume()
        before = bytes(volume.image.data)
        try:
            yield volume
            if volume.image.data == before:
                return
            host_files.replace(self.path, bytes(volume.image.data), backup=not self._backed_up)
        except BaseException:
            self._stamp = None
            raise
        self._backed_up = True
        self._stamp = self._present_stamp()

    def _present_stamp(self) -> Hashable:
        with host_errors(self._label):
            status = self.path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size


class DiskFile(Handle):
    """Held in memory until it is committed."""

    def __init__(
        self, disk: Disk, name: bytes, data: bytes, kind: Attribute, replacing: bool
    ) -> None:
        self._disk = disk
        self._name = name
        self._kind = kind
        self._data = bytearray(data)
        self._changed = self._replacing = replacing
        self._room = 0
        self.size = len(data)

    def read(self, offset: int, count: int) -> bytes:
        return bytes(self._data[offset : offset + count])

    def write(self, offset: int, data: bytes) -> None:
        end = offset + len(data)
        if end > self._room:
            self._room = self._disk.room(self._name)
        if end > self._room:
            # Half of a new file must not replace the whole of an old one.
            self._changed &= not self._replacing
            raise self._disk.volume().full()
        self._data += bytes(max(0, offset - self.size))
        self._data[offset:end] = data
        self.size = len(self._data)
        self._changed |= not self._replacing

    def commit(self) -> None:
        if self._changed:
            self._disk.write(self._name, bytes(self._data), self._kind)
            self._changed = self._replacing = False
            self._room = 0
