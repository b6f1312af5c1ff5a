"""Keeps the page's drive and all of its data folder in the browser, from one visit to the next."""

import os
import stat
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from n88py import folders
from n88py.storage.backup import locks

_CLOCK_STEP = 0.002


class _Bytes(Protocol):
    def to_bytes(self) -> bytes: ...


class NamedBytes(Protocol):
    """A file that comes from the browser."""

    name: str
    data: _Bytes


class Record(NamedBytes, Protocol):
    """A stored file or folder. Those that release 0.2.0 stored have no mode and no time."""

    mode: int
    modified: float


class Storage(Protocol):
    """`keeping.js` provides these functions."""

    def read(self) -> Iterable[Iterable[Record]]:
        """Returns the records of this page's store, and then those of each store of 0.2.0."""

    def touched(self) -> bool:
        """Says whether any file may have changed since the last call."""

    def put(self, name: str, data: bytes, mode: int, modified: float) -> None: ...

    def remove(self, name: str) -> None: ...

    def commit(self) -> None:
        """Starts to store the puts and removals as one transaction. `Drives.stored` is told."""

    def warn(self, warning: str) -> None:
        """Shows a warning until an empty one replaces it."""

    def download(self, name: str, data: bytes) -> None: ...


class Keeper:
    def __init__(self, storage: Storage, drive: Path, records: Iterable[Record]) -> None:
        """Puts the stored files back."""
        self._storage = storage
        self._tops = {"drive": drive, "data": folders.data()}
        for top in self._tops.values():
            top.mkdir(parents=True, exist_ok=True)
        for record in records:
            self._put_back(record)
        self._stamps = self._current_stamps()
        self._unstored: set[str] = set()
        """These have changed, and the browser has not yet said that it has stored them."""
        self.pending = 0
        """This many transactions have not ended."""

    def changes(self) -> set[str]:
        """Returns the names that have changed since the last call."""
        before, self._stamps = self._stamps, self._current_stamps()
        changed = {
            name
            for name in before.keys() | self._stamps.keys()
            if not self._stamps.get(name) or self._stamps[name] != before.get(name)
        }
        self._unstored |= changed
        return changed

    def send(self) -> None:
        """Sends all that is unstored as one transaction, so a failed one is made up for."""
        for name in sorted(self._unstored):
            if name in self._stamps:
                status = (path := self._path(name)).stat()
                data = b"" if stat.S_ISDIR(status.st_mode) else path.read_bytes()
                self._storage.put(name, data, status.st_mode, status.st_mtime)
            else:
                self._storage.remove(name)
        self.pending += 1
        self._storage.commit()

    def ended(self, has_succeeded: bool) -> None:
        self.pending -= 1
        if has_succeeded and not self.pending:
            self._unstored.clear()

    def forget_stored(self) -> None:
        """Makes everything count as changed."""
        self._unstored |= self._stamps.keys()

    def work(self) -> list[tuple[str, Path]]:
        return sorted((name, path) for name, path in self._paths() if is_work(name))

    def _paths(self) -> Iterator[tuple[str, Path]]:
        """Yields each file and folder that is kept, with the name that it is stored under."""
        pending, left_out = list(self._tops.items()), locks.folder()
        while pending:
            name, folder = pending.pop()
            for path in folder.iterdir():
                if path != left_out:
                    yield (found := f"{name}/{path.name}", path)
                    if path.is_dir():
                        pending.append((found, path))

    def _path(self, name: str) -> Path:
        top, _, rest = name.partition("/")
        return self._tops[top] / rest

    def _put_back(self, record: Record) -> None:
        path = self._path(record.name)
        if stat.S_ISDIR(record.mode):
            path.mkdir(parents=True, exist_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(record.data.to_bytes())
            os.utime(path, (record.modified, record.modified))
            path.chmod(stat.S_IMODE(record.mode))

    def _current_stamps(self) -> dict[str, object]:
        now = time.time()
        return {name: _stamp(path.stat(), now) for name, path in self._paths()}


def is_work(name: str) -> bool:
    """Says whether a stored name is the visitor's own work, rather than n88py's notes about it."""
    return name.startswith(("drive/", "data/saves/", "data/unsaved/"))


def _stamp(status: os.stat_result, now: float) -> object:
    """A file has no stamp if it is so new that it may change again in the same tick."""
    if stat.S_ISDIR(status.st_mode):
        return "folder"
    is_new = abs(now - status.st_mtime) < _CLOCK_STEP
    return None if is_new else (status.st_ino, status.st_mtime_ns, status.st_size, status.st_mode)
