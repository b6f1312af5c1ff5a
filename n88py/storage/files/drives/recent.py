"""Remembers the archive that was opened last, and those in it, for the next of its programs."""

from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from n88py.storage import media, os_files
from n88py.storage.errors import os_errors

if TYPE_CHECKING:
    from n88py.storage.files.drives.archive import Archive

_MOST_KEPT = 8
"""Images and archives may lie four deep, and each is named by a relative and an absolute path."""


class RecentArchives:
    """Whoever opens many programs keeps one of these, and passes it along with each path."""

    def __init__(self) -> None:
        self._stamp: Hashable = None
        self._data = b""
        self.open = lru_cache(_MOST_KEPT)(_open)
        """Returns the Archive in a file's bytes, or None. Asking about the same bytes is quick."""

    def read(self, path: Path) -> bytes:
        """Reads an archive or an image of the host, unless it is unchanged since the last call."""
        with os_errors(path):
            status = path.stat()
            stamp = path.absolute(), status.st_ino, status.st_mtime_ns, status.st_size
        if stamp != self._stamp:
            self.open.cache_clear()
            self._data, self._stamp = _read(path), stamp
        return self._data


def _read(path: Path) -> bytes:
    from n88py.storage.media.archives.member import MAX_ARCHIVE_BYTES

    medium = media.of_file(path)
    is_archive = medium and medium.is_archive
    return os_files.read(path, MAX_ARCHIVE_BYTES if is_archive else os_files.MAX_FILE_BYTES)


def _open(path: Path, data: bytes) -> "Archive | None":
    from n88py.storage.files.drives import archive

    medium = media.identify(path.name, data, len(data))
    return archive.unpacked(path, data, medium) if medium and medium.is_archive else None
