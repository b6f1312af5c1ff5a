"""Follows a path into images and archives, and makes a drive of what it leads to."""

import os
from pathlib import Path
from typing import NamedTuple

from n88py import charset
from n88py.runtime.errors import Error
from n88py.storage import host_files, media
from n88py.storage.archives.member import MAX_ARCHIVE_BYTES
from n88py.storage.drives import archive, names
from n88py.storage.drives.disk import Copy, Disk
from n88py.storage.drives.drive import Drive, Entry, System
from n88py.storage.drives.folder import Folder
from n88py.storage.drives.overlay import Overlay
from n88py.storage.drives.tape import Tape
from n88py.storage.errors import fault, host_errors
from n88py.storage.forms import tape
from n88py.storage.safety.changes import Changes


class Spot(NamedTuple):
    """A file or a folder on a drive."""

    path: Path
    """As a user names it."""
    drive: Drive
    changes: Changes | None
    """None if the drive is only read."""
    folder: bytes = b""
    """With its separator, unless it is the top."""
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

    def children(self) -> list["Spot"]:
        return [self._child(entry) for entry in self.drive.entries(self.folder)]

    def follow(self, way: tuple[str, ...]) -> "Spot":
        spot = self
        for part in way:
            spot = spot.opened()._named(part)
        return spot

    def opened(self, data: bytes | None = None) -> "Spot":
        """A folder as it is, and a file as the top of the drive that it holds."""
        if not self.file:
            return self
        data = self.read() if data is None else data
        copy = self.drive.changed_path(self.name) if isinstance(self.drive, Overlay) else None
        return Spot(
            self.path, _drive(self.path, data, self.changes, Copy(data, copy)), self.changes
        )

    def _child(self, entry: Entry) -> "Spot":
        path = self.path / names.portable(charset.decode(entry.name))
        if entry.size is None:
            return self._replace(path=path, folder=self.folder + names.as_folder(entry.name))
        return self._replace(path=path, file=entry)

    def _named(self, text: str) -> "Spot":
        """As a program would name it, or else as a path shows it."""
        drive, name = self.drive, self.folder + charset.encode_lossy(text)
        is_plain = names.is_portable(text) or drive.system is System.DISK_BASIC
        if is_plain and (entry := drive.find(name) or drive.find(drive.program_name(name))):
            return self._child(entry)
        if alike := [child for child in self.children() if child.path.name == text]:
            return alike[0]
        raise fault(Error.FILE_NOT_FOUND, self.path / text, "there is no such file")


def reach(path: Path, changes: Changes | None = None) -> Spot:
    """For a folder, an image or an archive of the host, or a path that leads into one."""
    outer, way = media.split(path)
    with host_errors(outer):
        is_folder = outer.is_dir()
    if is_folder:
        drive = _diverted(Folder(outer, changes or Changes(), _is_left_alone(changes)), changes)
    else:
        if changes and Path(os.path.realpath(outer)) in host_files.OwnFolders():
            raise fault(Error.BAD_FILE_NAME, outer, "no drive can be in n88py's own folders")
        medium = media.of_file(outer)
        limit = MAX_ARCHIVE_BYTES if medium and medium.is_archive else host_files.MAX_FILE_BYTES
        data = host_files.read(outer, limit)
        copy = Copy(data, _scratch(changes)) if changes and changes.scratch else None
        drive = _drive(outer, data, changes, copy)
    return Spot(outer, drive, changes).follow(way)


def beyond(drive: Drive, name: bytes) -> Spot | None:
    """Where a program's name for a file leads, if that is an image or an archive, or is in one."""
    way: tuple[str, ...] = ()
    folder, last = names.split(name)
    while not (entry := drive.find(folder + last)) and folder:
        way, (folder, last) = (charset.decode(last), *way), names.split(folder[:-1])
    if not entry or entry.size is None or drive.system is System.DISK_BASIC:
        return None
    path = Path(drive.location(folder), charset.decode(last))
    spot = Spot(path, drive, None, folder, entry._replace(name=last))
    return spot.follow(way) if way or spot.medium() else None


def read(path: Path) -> bytes:
    """Of a file of the host, or of one in an image or an archive."""
    return reach(path).read() if media.split(path)[1] else host_files.read(path)


def mount(path: Path, changes: Changes | None) -> Drive:
    """The drive that a path leads to, in the folder that it names."""
    spot = reach(path, changes).opened()
    if spot.folder:
        spot.drive.change_folder(spot.folder)
    return spot.drive


def _drive(path: Path, data: bytes, changes: Changes | None, copy: Copy | None) -> Drive:
    medium = media.identify(path.name, data, len(data))
    if medium and medium.is_archive:
        packed = archive.unpacked(path, data, medium)
        saved = Overlay(packed, packed.saves(), changes or Changes(), _is_left_alone(changes))
        return _diverted(saved, changes)
    if tape.is_tape(data) and not medium:
        return Tape(path, data)
    return Disk(path, changes or Changes(), changes is None, copy)


def _is_left_alone(changes: Changes | None) -> bool:
    return changes is None or changes.scratch is not None


def _diverted(drive: Drive, changes: Changes | None) -> Drive:
    if changes and changes.scratch:
        return Overlay(drive, _scratch(changes), changes, read_only=False)
    return drive


def _scratch(changes: Changes) -> Path:
    assert changes.scratch
    return changes.scratch / os.urandom(8).hex()
