"""Keeps the page's files from one visit to the next.

The browser is told only what has changed, so two tabs do not undo each other's work.
"""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from n88py import folders
from n88py.workspace import recovery

_CLOCK_STEP = 0.002
_KEPT_FOLDERS = ("saves", "speeds", "written")


class Storage(Protocol):
    """`files.js` provides these functions."""

    def store(self, name: str, data: bytes) -> None:
        """Keeps a file for the next visit."""

    def remove(self, name: str) -> None: ...


class Keeper:
    def __init__(self, storage: Storage, drive: Path) -> None:
        """The stored files must already have been put back."""
        self._storage, self._drive = storage, drive
        self._given = drive.with_name("given.json")
        self._stamps = self._current_stamps()

    def give(self, source: Path, program: str) -> None:
        """Puts the page's own files on the drive, except where the user has changed them since."""
        given = json.loads(self._given.read_text()) if self._given.exists() else {}
        for path in sorted(filter(Path.is_file, source.rglob("*"))):
            name = path.relative_to(source).as_posix()
            target, earlier = self._drive / name, given.get(name)
            if _digest(target) == earlier or (name == program and not target.exists()):
                with suppress(OSError):  # The user has a file where it needs a folder.
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(path.read_bytes())
                    given[name] = _digest(path)
        self._given.write_text(json.dumps(given))

    def keep(self) -> None:
        before, self._stamps = self._stamps, self._current_stamps()
        for path in before.keys() - self._stamps.keys():
            self._storage.remove(str(path))
        for path, stamp in self._stamps.items():
            if stamp is None or stamp != before.get(path):
                self._storage.store(str(path), path.read_bytes())

    def _current_stamps(self) -> dict[Path, object]:
        """A file's stamp is None if it is so new that it may change again in the same tick."""
        tops = [self._drive, recovery.folder(), *(folders.data() / name for name in _KEPT_FOLDERS)]
        paths = [self._given, *(path for top in tops for path in top.rglob("*"))]
        found, now = {path: path.stat() for path in paths if path.is_file()}, time.time()
        return {
            path: (stat.st_mtime_ns, stat.st_size) if now - stat.st_mtime > _CLOCK_STEP else None
            for path, stat in found.items()
        }


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
