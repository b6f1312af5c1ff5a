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
from n88py.storage.media import directory, names
from n88py.storage.media.directory import Attribute, Entry, refusal

_DELETED = ".deleted"
"""This file in the overlay's folder lists the deleted names, one in each line."""


class Overlay(Drive):
    """The folder is made when it is first needed, and a file is copied there before it changes."""

    def __init__(self, below: Drive, path: Path, journal: Journal, read_only: bool) -> None:
        super().__init__(below.path, read_only)
        self._below, self._journal = below, journal
        self._above = Folder(path, journal, read_only, is_own=True)
        self._current = b""

    def changed_path(self, name: bytes) -> Path:
        """Returns the path that a file has once it has been changed."""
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
        self._above.write(self._copy_up(name), data, kind)

    def open(self, name: bytes, mode: Mode) -> Handle:
        return self._above.open(self._copy_up(name), mode)

    def remove(self, name: bytes) -> None:
        self.file_entry(name)
        self._above.remove(self._copy_up(name))
        self._hide(name)

    def rename(self, name: bytes, new_name: bytes) -> None:
        self.file_entry(name)
        if self.find(new_name):
            raise directory.name_taken(new_name)
        self._above.rename(self._copy_up(name), self._copy_up(new_name))
        self._hide(name)

    def attributes(self, name: bytes | None) -> Attribute:
        if name is None:
            return self._above.attributes(None)
        full = self._file(name)
        return self._holder(full).attributes(full)

    def set_attributes(self, name: bytes | None, attributes: Attribute) -> None:
        self._above.set_attributes(None if name is None else self._copy_up(name), attributes)

    def free_clusters(self) -> int:
        return self._above.free_clusters()

    def current_folder(self) -> bytes:
        return self._current and names.TOP + self._current

    def change_folder(self, name: bytes) -> None:
        self._current = self._folder(name)

    def make_folder(self, name: bytes) -> None:
        if self.find(name):
            raise directory.name_taken(name)
        self._above.make_folder(self._copy_up(name))

    def remove_folder(self, name: bytes) -> None:
        if names.is_within(self._current, self._folder(name)):
            raise directory.folder_in_use(name)
        if self.entries(name):
            raise refusal(Error.FILE_ALREADY_EXISTS, name, "the folder is not empty")
        if self._above.find(full := self._copy_up(name)):
            self._above.remove_folder(full)
        self._hide(name)

    def _full_name(self, name: bytes) -> bytes:
        """Returns the name from the top folder, which is the current folder of both drives."""
        return names.join(names.resolve(self._current, name))[1:]

    def _holder(self, full: bytes) -> Drive:
        """Returns the drive, above or below, on which to look for a name."""
        if self._has_changes() and (self._above.find(full) or names.fold(full) in self._deleted()):
            return self._above
        return self._below

    def _has_changes(self) -> bool:
        with os_errors(self._above.path):
            return self._above.path.exists()

    def _file(self, name: bytes) -> bytes:
        self.file_entry(name)
        return self._full_name(name)

    def _folder(self, name: bytes) -> bytes:
        full = self._full_name(name)
        if not _is_folder(self._holder(full), full):
            raise directory.no_folder(name)
        return full

    def _copy_up(self, name: bytes) -> bytes:
        """Copies a name's folder and file to the drive above, and returns the full name."""
        if Attribute.READ_ONLY in self.attributes(None):
            raise self.protected()
        if not (full := self._full_name(name)):
            raise directory.not_a_file(name)
        self._folder(names.split(name)[0])
        path = self._above.locate(full)
        self._journal.divert(self.path, path.parent)
        with os_errors(path):
            if self._holder(full) is self._below and (entry := self._below.find(full)):
                if entry.size is None:
                    path.mkdir()
                else:
                    # The copy has its own journal, so that `restore` can bring the original back.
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
