"""Finds the older versions of the files in a folder, an archive or a disk image."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from n88py.runtime.errors import BasicError
from n88py.storage.backup import versions
from n88py.storage.backup.journal import Journal
from n88py.storage.backup.versions import Version
from n88py.storage.files.drives.disk import Copy, Disk
from n88py.storage.files.drives.mounting import DrivePath
from n88py.storage.files.drives.overlay import Overlay

_MOST_IMAGES = 30
"""Only this many of an image's versions are searched, as each has to be unpacked."""


class Older(NamedTuple):
    path: Path
    """The path may lead into an image or an archive."""
    version: Version
    """For a file on a disk, this is a version of the whole image."""
    restore: Callable[[], object]


def of_folder(folder: DrivePath, journal: Journal) -> list[Older]:
    """Returns the versions, newest first. Those of deleted folders' files are among them."""
    drive = folder.drive
    if isinstance(drive, Disk):
        return list(_on_disk(folder, drive))
    top = drive.changed_path(folder.folder) if isinstance(drive, Overlay) else folder.path
    found = []
    for version in versions.find():
        if version.path.is_relative_to(top) and version.path != top:
            way = version.path.relative_to(top).parts
            if (len(way) == 1 or not (top / way[0]).is_dir()) and not way[-1].startswith("."):
                restore = partial(journal.restore, version)
                found.append(Older(folder.path.joinpath(*way), version, restore))
    return found


def _on_disk(folder: DrivePath, disk: Disk) -> Iterator[Older]:
    """Yields each file of the image's versions that differs from the next newer one of its name."""
    newer = {file.path: data for file, data in _files(folder)}
    for version in versions.find(disk.file)[:_MOST_IMAGES]:
        with suppress(BasicError):
            old = Disk(disk.path, Journal(), read_only=True, copy=Copy(version.read(), None))
            for file, data in _files(folder._replace(drive=old)):
                if file.file and newer.get(file.path) != data:
                    newer[file.path] = data
                    restore = partial(disk.write, file.name, data, file.file.attributes)
                    yield Older(file.path, version, restore)


def _files(folder: DrivePath) -> Iterator[tuple[DrivePath, bytes]]:
    for child in folder.children():
        if child.file:
            with suppress(BasicError):
                yield child, child.read()
