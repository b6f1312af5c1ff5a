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
    """A user names the file or folder by this path."""
    drive: Drive
    journal: Journal | None
    """There is no journal if the drive is read-only."""
    recent: RecentArchives
    folder: bytes = b""
    """The folder's name ends in a separator, unless it is the top folder."""
    file: Entry | None = None
    """There is no file if the path names the folder itself."""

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
        drive_path = self
        for part in way:
            drive_path = drive_path.opened()._named(part)
        return drive_path

    def opened(self, data: bytes | None = None) -> "DrivePath":
        """Returns a folder as it is. For a file, returns the top of the drive that it holds."""
        if not self.file:
            return self
        data = self.read() if data is None else data
        copy = self.drive.changed_path(self.name) if isinstance(self.drive, Overlay) else None
        return _top(self.path, data, self.journal, self.recent, Copy(data, copy))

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


def resolve(
    path: Path, journal: Journal | None = None, recent: RecentArchives | None = None
) -> DrivePath:
    """Follows a path to a folder, an image or an archive of the host, or into one of them."""
    recent = recent or RecentArchives()
    outer, way = media.split(path)
    with os_errors(outer):
        is_folder = outer.is_dir()
    if is_folder:
        drive = _diverted(Folder(outer, journal or Journal(), _is_read_only(journal)), journal)
        return DrivePath(outer, drive, journal, recent)
    if journal and Path(os.path.realpath(outer)) in os_files.OwnFolders():
        raise fault(Error.BAD_FILE_NAME, outer, "no drive can be in n88py's own folders")
    data = recent.read(outer)
    copy = Copy(data, _scratch(journal)) if journal and journal.scratch else None
    return _top(outer, data, journal, recent, copy).follow(way)


def resolve_in_container(drive: Drive, name: bytes) -> DrivePath | None:
    """Follows a name on a drive. Returns None unless it leads to or into an image or archive."""
    way: tuple[str, ...] = ()
    folder, last = names.split(name)
    while not (entry := drive.find(folder + last)) and folder:
        way, (folder, last) = (charset.decode(last), *way), names.split(folder[:-1])
    if not entry or entry.size is None or drive.system is System.DISK_BASIC:
        return None
    path = Path(drive.location(folder), charset.decode(last))
    drive_path = DrivePath(path, drive, None, RecentArchives(), folder, entry._replace(name=last))
    return drive_path.follow(way) if way or drive_path.medium() else None


def read(path: Path) -> bytes:
    """Reads a file of the host, or a file in an image or an archive."""
    return resolve(path).read() if media.split(path)[1] else os_files.read(path)


def changed_path(path: Path) -> Path:
    """Returns the file that takes the changes to a member of an archive, or else the same path."""
    if media.split(path)[1]:
        folder = resolve(path.parent).opened()
        if isinstance(folder.drive, Overlay):
            return folder.drive.changed_path(folder.folder + charset.encode_lossy(path.name))
    return path


def mount(path: Path, journal: Journal | None, recent: RecentArchives | None = None) -> Drive:
    """Returns the drive that a path leads to, with the path's folder as its current folder."""
    drive_path = resolve(path, journal, recent).opened()
    if drive_path.folder:
        drive_path.drive.change_folder(drive_path.folder)
    return drive_path.drive


def _top(
    path: Path, data: bytes, journal: Journal | None, recent: RecentArchives, copy: Copy | None
) -> DrivePath:
    """Returns the top folder of the drive that a file holds."""
    if packed := recent.open(path, data):
        saved = Overlay(packed, packed.saves(), journal or Journal(), _is_read_only(journal))
        drive = _diverted(saved, journal)
    elif tape.is_tape(data) and not media.identify(path.name, data, len(data)):
        drive = Tape(path, data)
    else:
        drive = Disk(path, journal or Journal(), journal is None, copy)
    return DrivePath(path, drive, journal, recent)


def _is_read_only(journal: Journal | None) -> bool:
    return journal is None or journal.scratch is not None


def _diverted(drive: Drive, journal: Journal | None) -> Drive:
    """Sends a drive's changes to the scratch folder, if the journal has one."""
    if journal and journal.scratch:
        return Overlay(drive, _scratch(journal), journal, read_only=False)
    return drive


def _scratch(journal: Journal) -> Path:
    assert journal.scratch
    return journal.scratch / os.urandom(8).hex()
