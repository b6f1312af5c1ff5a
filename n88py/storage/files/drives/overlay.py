"""A drive whose changes go to a folder of their own, so that the drive itself stays as it is."""

from collections.abc import Hashable
from pathlib import Path

from n88py import charset
from n88py.runtime.errors import Error
from n88py.storage import os_files
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import os_errors
from n88py.storage.files.drives.drive import Drive, Handle, Mode
from n88py.storage.files.drives.folder import Folder
from n88py.storage.media import names
from n88py.storage.media.directory import (
    Attribute,
    Entry,
    folder_in_use,
    name_taken,
    no_folder,
    not_a_file,
    not_found,
    refusal,
)

_DELETED = ".deleted"
"""A file in that folder, with a name in each line."""


class Overlay(Drive):
    """The folder is made when it is first needed, and a file is copied there before it changes."""

    def __init__(self, below: Drive, path: Path, changes: Journal, read_only: bool) -> None:
        super().__init__(below.path, read_only)
        self._below, self._changes = below, changes
        self._above = Folder(path, changes, read_only, is_own=True)
        self._current = b""

    def changed_path(self, name: bytes) -> Path:
        """Where the file lies once it has been changed."""
        return self._above.locate(self._full_name(name))

    def identity(self, name: bytes) -> Hashable:
        return self._above.identity(self._full_name(name))

    def location(self, folder: bytes) -> str:
        way = names.resolve(self._current, folder)
        return str(self.path.absolute().joinpath(*map(charset.decode, way)))

    def entries(self, folder: bytes = b"") -> list[Entry]:
        full, deleted = self._folder(folder), self._deleted()
        found: dict[bytes, Entry] = {}
        if _is_folder(self._below, full):
            way = names.resolve(full, b"")
            for entry in self._below.entries(full):
                if not deleted or names.fold(names.join([*way, entry.name])[1:]) not in deleted:
                    found[names.fold(entry.name)] = entry
        if self._has_changes() and _is_folder(self._above, full):
            found |= {names.fold(entry.name): entry for entry in self._above.entries(full)}
        return [found[name] for name in sorted(found)]

    def find(self, name: bytes) -> Entry | None:
        full = self._full_name(name)
        return self._holder(full).find(full)

    def read(self, name: bytes) -> bytes:
        full = self._file(name)
        return self._holder(full).read(full)

    def write(
        self, name: bytes, data: bytes, kind: Attribute = Attribute.NONE, by_user: bool = False
    ) -> None:
        self._above.write(self._prepare(name), data, kind)

    def open(self, name: bytes, mode: Mode) -> Handle:
        return self._above.open(self._prepare(name), mode)

    def remove(self, name: bytes) -> None:
        self._file(name)
        self._above.remove(self._prepare(name))
        self._hide(name)

    def rename(self, name: bytes, new_name: bytes) -> None:
        self._file(name)
        if self.find(new_name):
            raise name_taken(new_name)
        self._above.rename(self._prepare(name), self._prepare(new_name))
        self._hide(name)

    def attributes(self, name: bytes | None) -> Attribute:
        if name is None:
            return self._above.attributes(None)
        full = self._file(name)
        return self._holder(full).attributes(full)

    def set_attributes(self, name: bytes | None, attributes: Attribute) -> None:
        self._above.set_attributes(None if name is None else self._prepare(name), attributes)

    def free_clusters(self) -> int:
        return self._above.free_clusters()

    def change_folder(self, name: bytes) -> None:
        self._current = self._folder(name)

    def make_folder(self, name: bytes) -> None:
        if self.find(name):
            raise name_taken(name)
        self._above.make_folder(self._prepare(name))

    def remove_folder(self, name: bytes) -> None:
        if names.is_within(self._current, self._folder(name)):
            raise folder_in_use(name)
        if self.entries(name):
            raise refusal(Error.FILE_ALREADY_EXISTS, name, "the folder is not empty")
        if self._above.find(full := self._prepare(name)):
            self._above.remove_folder(full)
        self._hide(name)

    def _full_name(self, name: bytes) -> bytes:
        """From the top, where both drives stay."""
        return names.join(names.resolve(self._current, name))[1:]

    def _holder(self, full: bytes) -> Drive:
        """Where that name is to be looked for."""
        if self._has_changes() and (self._above.find(full) or names.fold(full) in self._deleted()):
            return self._above
        return self._below

    def _has_changes(self) -> bool:
        with os_errors(self._above.path):
            return self._above.path.exists()

    def _file(self, name: bytes) -> bytes:
        if not self.is_file(name):
            raise not_a_file(name) if self.find(name) else not_found(name)
        return self._full_name(name)

    def _folder(self, name: bytes) -> bytes:
        full = self._full_name(name)
        if not _is_folder(self._holder(full), full):
            raise no_folder(name)
        return full

    def _prepare(self, name: bytes) -> bytes:
        """Puts the name's folder above, and any file of that name. Gives the full name."""
        if Attribute.READ_ONLY in self.attributes(None):
            raise self.protected()
        if not (full := self._full_name(name)):
            raise not_a_file(name)
        self._folder(names.split(name)[0])
        path = self._above.locate(full)
        self._changes.divert(self.path, path.parent)
        with os_errors(path):
            if self._holder(full) is self._below and (entry := self._below.find(full)):
                if entry.size is None:
                    path.mkdir()
                else:
                    # Apart from this run's changes, so that `restore` can bring the original back.
                    path = path.with_name(charset.decode(entry.name))
                    Journal().write(path, self._below.read(full))
        return full

    def _hide(self, name: bytes) -> None:
        if self._below.find(full := self._full_name(name)):
            path = self._above.path / _DELETED
            with os_errors(path), path.open("ab") as file:
                file.write(names.fold(full) + b"\n")

    def _deleted(self) -> set[bytes]:
        path = self._above.path / _DELETED
        with os_errors(path):
            return set(os_files.read(path).splitlines() if path.exists() else ())


def _is_folder(drive: Drive, full: bytes) -> bool:
    return not full or (drive.find(full) is not None and not drive.is_file(full))
