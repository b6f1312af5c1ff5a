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
    if not media.is_packed(path):
        return parse(os_files.read(path, MAX_LISTING_BYTES), str(path), encoding)
    from n88py.storage.files import catalogue
    from n88py.storage.files.drives import mounting

    program = catalogue.only_program(mounting.resolve(path, recent=recent))
    return parse(program.read(), str(program.path), encoding)


def program_path(path: Path) -> Path:
    """Returns the path of the only program in an image or an archive, or else `path` itself."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may raise)
        raise fault(Error.BAD_FILE_NAME, path, "it is a folder; name a program in it")
    if not media.is_packed(path):
        return path
    from n88py.storage.files import catalogue
    from n88py.storage.files.drives import mounting

    return catalogue.only_program(mounting.resolve(path)).path


def load_from_container(drive: Drive, name: bytes, encoding: str | None) -> Listing | None:
    """Returns None unless the name is that of an image or an archive, or leads into one."""
    from n88py.storage.files import catalogue
    from n88py.storage.files.drives import mounting

    if not (drive_path := mounting.resolve_in_container(drive, name)):
        return None
    program = catalogue.only_program(drive_path)
    return parse(program.read(), str(program.path), encoding)
