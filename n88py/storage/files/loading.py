"""Loads a program by its path, which may lead into a disk image or an archive.

The code for those is imported only when a path needs it.
"""

import os
from pathlib import Path

from n88py.runtime.errors import Error
from n88py.storage import media, os_files
from n88py.storage.errors import fault
from n88py.storage.files.drives.drive import Drive
from n88py.storage.files.drives.recent import RecentArchives
from n88py.storage.formats.listing import MAX_LISTING_BYTES, Listing
from n88py.storage.formats.programs import parse


def load(path: Path, encoding: str | None = None, recent: RecentArchives | None = None) -> Listing:
    """The program in a file, which may be inside an image or an archive. Raises BasicError."""
    if not media.is_packed(path):
        return parse(os_files.read(path, MAX_LISTING_BYTES), str(path), encoding)
    from n88py.storage.files import catalogue
    from n88py.storage.files.drives import mounting

    spot = catalogue.only_program(mounting.reach(path, recent=recent))
    return parse(spot.read(), str(spot.path), encoding)


def resolve(path: Path) -> Path:
    """For an image or an archive, the path of its only program. Raises BasicError."""
    if os.path.isdir(path):  # noqa: PTH112 (Path's may raise)
        raise fault(Error.BAD_FILE_NAME, path, "it is a folder; name a program in it")
    if not media.is_packed(path):
        return path
    from n88py.storage.files import catalogue
    from n88py.storage.files.drives import mounting

    return catalogue.only_program(mounting.reach(path)).path


def load_beyond(drive: Drive, name: bytes, encoding: str | None) -> Listing | None:
    """The program, if a name on a drive is that of an image or an archive, or leads into one."""
    from n88py.storage.files import catalogue
    from n88py.storage.files.drives import mounting

    if not (spot := mounting.beyond(drive, name)):
        return None
    spot = catalogue.only_program(spot)
    return parse(spot.read(), str(spot.path), encoding)
