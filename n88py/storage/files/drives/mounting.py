"""Follows a path into images and archives, and makes a drive of what it leads to."""

import os
from pathlib import Path
from typing import NamedTuple

from n88py import charset
from n88py.runtime.errors import Error
from n88py.storage import media, os_files
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import fault, os_errors
from n88py.storage.files.drives.disk import Copy, Disk
from n88py.storage.files.drives.drive import Drive
from n88py.storage.files.drives.folder import Folder
from n88py.storage.files.drives.overlay import Overlay
from n88py.storage.files.drives.recent import RecentArchives
from n88py.storage.files.drives.tape import Tape
from n88py.storage.media import names, tape
from n88py.storage.media.directory import Entry, System


class DrivePath(NamedTuple):
    """A file or a folder on a drive."""

    path: Path
    """The path by which a user names it."""
    drive: Drive
    changes: Journal | None
    """None if the drive is only read."""
    recent: RecentArchives
    folder: bytes = b""
    """It ends in a separator, unless it is the top folder."""
    file: Entry | None = None
    """None for the folder itself."""

    @property
    def name(self) -> bytes:
        return self.folder + (self.file.name if self.file else b"")

    def read(self) -> bytes:
        return self.drive.read(self.name)

    def medium(self) -> media.Medium | None:
        data = self.read()
        return media.identify(self.path.name, data, len(data))

    def children(self) -> list["DrivePath"]:
        return [self._child(entry) for entry in self.drive.entries(self.folder)]

    def follow(self, way: tuple[str, ...]) -> "DrivePath":
        spot = self
        for part in way:
            spot = spot.opened()._named(part)
        return spot

    def opened(self, data: bytes | None = None) -> "DrivePath":
        """Gives a folder as it is, and for a file the top of the drive that it holds."""
        if not self.file:
            return self
        data = self.read() if data is None else data
        copy = self.drive.changed_path(self.name) if isinstance(self.drive, Overlay) else None
        return _top(self.path, data, self.changes, self.recent, Copy(data, copy))

    def _child(self, entry: Entry) -> "DrivePath":
        path = self.path / names.portable(charset.decode(entry.name))
        if entry.size is None:
            return self._replace(path=path, folder=self.folder + names.as_folder(entry.name))
        return self._replace(path=path, file=entry)

    def _named(self, text: str) -> "DrivePath":
        """Finds a child by the name that a program would use, or else by the one in its path."""
        drive, name = self.drive, self.folder + charset.encode_lossy(text)
        is_plain = names.is_portable(text) or drive.system is System.DISK_BASIC
        if is_plain and (entry := drive.find(name) or drive.find(drive.program_name(name))):
            return self._child(entry)
        if alike := [child for child in self.children() if child.path.name == text]:
            return alike[0]
        raise fault(Error.FILE_NOT_FOUND, self.path / text, "there is no such file")


def reach(
    path: Path, changes: Journal | None = None, recent: RecentArchives | None = None
) -> DrivePath:
    """The path is that of a folder, an image or an archive of the host, or leads into one."""
    recent = recent or RecentArchives()
    outer, way = media.split(path)
    with os_errors(outer):
        is_folder = outer.is_dir()
    if is_folder:
        drive = _diverted(Folder(outer, changes or Journal(), _is_left_alone(changes)), changes)
        return DrivePath(outer, drive, changes, recent)
    if changes and Path(os.path.realpath(outer)) in os_files.OwnFolders():
        raise fault(Error.BAD_FILE_NAME, outer, "no drive can be in n88py's own folders")
    data = recent.read(outer)
    copy = Copy(data, _scratch(changes)) if changes and changes.scratch else None
    return _top(outer, data, changes, recent, copy).follow(way)


def beyond(drive: Drive, name: bytes) -> DrivePath | None:
    """Where a program's name for a file leads, if that is an image or an archive, or is in one."""
    way: tuple[str, ...] = ()
    folder, last = names.split(name)
    while not (entry := drive.find(folder + last)) and folder:
        way, (folder, last) = (charset.decode(last), *way), names.split(folder[:-1])
    if not entry or entry.size is None or drive.system is System.DISK_BASIC:
        return None
    path = Path(drive.location(folder), charset.decode(last))
    spot = DrivePath(path, drive, None, RecentArchives(), folder, entry._replace(name=last))
    return spot.follow(way) if way or spot.medium() else None


def read(path: Path) -> bytes:
    """The bytes of a file of the host, or of one in an image or an archive."""
    return reach(path).read() if media.split(path)[1] else os_files.read(path)


def mount(path: Path, changes: Journal | None, recent: RecentArchives | None = None) -> Drive:
    """The drive that a path leads to, in the folder that it names."""
    spot = reach(path, changes, recent).opened()
    if spot.folder:
        spot.drive.change_folder(spot.folder)
    return spot.drive


def _top(
    path: Path, data: bytes, changes: Journal | None, recent: RecentArchives, copy: Copy | None
) -> DrivePath:
    """The top folder of the drive that a file holds."""
    if packed := recent.open(path, data):
        saved = Overlay(packed, packed.saves(), changes or Journal(), _is_left_alone(changes))
        drive = _diverted(saved, changes)
    elif tape.is_tape(data) and not media.identify(path.name, data, len(data)):
        drive = Tape(path, data)
    else:
        drive = Disk(path, changes or Journal(), changes is None, copy)
    return DrivePath(path, drive, changes, recent)


def _is_left_alone(changes: Journal | None) -> bool:
    return changes is None or changes.scratch is not None


def _diverted(drive: Drive, changes: Journal | None) -> Drive:
    if changes and changes.scratch:
        return Overlay(drive, _scratch(changes), changes, read_only=False)
    return drive


def _scratch(changes: Journal) -> Path:
    assert changes.scratch
    return changes.scratch / os.urandom(8).hex()
