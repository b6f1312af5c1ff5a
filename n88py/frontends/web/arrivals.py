"""Puts files from outside on the page's drive. None takes the place of the visitor's own work.

They are the author's files, dropped files, and the files that release 0.2.0 of the page stored.
"""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, count
from pathlib import Path

from n88py import charset, folders
from n88py.storage import media
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import os_errors
from n88py.storage.files.drives.folder import Folder
from n88py.storage.media import names

_OLD_DRIVE, _OLD_DATA = "/home/pyodide/drive/", "/home/pyodide/.local/share/n88py/"
_OLD_GIVEN = "/home/pyodide/given.json"


class _Digests(dict[str, str]):
    """Remembers what some files held when they arrived, so that a change can be told."""

    def __init__(self, name: str) -> None:
        self._path = folders.data() / name
        super().__init__(json.loads(self._path.read_text()) if self._path.exists() else {})

    def save(self) -> None:
        self._path.write_text(json.dumps(self))


class Originals:
    """The files that the author put in the page."""

    def __init__(self, source: Path, drive: Path) -> None:
        self._drive = drive
        paths = sorted(filter(Path.is_file, source.rglob("*")))
        self.sources = {drive / path.relative_to(source): path for path in paths}
        """This maps each file on the drive to its original."""

    def give(self, program: Path | None) -> None:
        """Puts them on the drive, except where the visitor has changed or deleted them since."""
        given = _Digests("given.json")
        for target, source in self.sources.items():
            name, data = target.relative_to(self._drive).as_posix(), source.read_bytes()
            present, new = _digest_of(target), _digest(data)
            is_missing = target == program and not target.exists()
            if present != new and (present == given.get(name) or is_missing):
                with suppress(OSError):  # The visitor has a file where a folder is needed.
                    _write_as_old(target, data)
            if _digest_of(target) == new and given.get(name) != new:
                given[name] = new
                given.save()

    def changed(self) -> list[Path]:
        return [path for path, old in self.sources.items() if _digest_of(path) != _digest_of(old)]

    def bring_back(self, path: Path, journal: Journal) -> None:
        with os_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_file():
                path.chmod(self.sources[path].stat().st_mode)  # SET may have protected it.
        journal.write(path, self.sources[path].read_bytes())


def store_dropped(drive: Path, name: str, data: bytes) -> Path:
    """Stores a file under a name that programs can use, with a number if that name is taken.

    A file that is there already is left alone. So is a disk image that has been saved on since.
    """
    parts = [charset.decode(charset.encode_lossy(part)) for part in name.split("/") if part]
    wanted = Folder(drive, Journal()).locate(charset.encode("/".join(map(names.portable, parts))))
    images, digest = _Digests("images.json"), _digest(data)
    path = _place(wanted, lambda path: digest in (_digest_of(path), images.get(str(path))))
    with os_errors(path):
        if not path.exists():
            _write(path, data)
            if media.identify(path.name, data, len(data)) or str(path) in images:
                images[str(path)] = digest
                images.save()
    return path


def adopt_old_store(drive: Path, files: Mapping[str, bytes]) -> None:
    """Adds what a page of release 0.2.0 stored. It had a store for each spelling of its address.

    If two files of one name differ, both are kept, unless one is just what the author gave.
    """
    given, old_given = _Digests("given.json"), json.loads(files.get(_OLD_GIVEN, b"{}"))
    for full, data in files.items():
        if full == _OLD_GIVEN:
            continue
        name = full.removeprefix(_OLD_DRIVE)
        path = drive / name if name != full else folders.data() / full.removeprefix(_OLD_DATA)
        digest = _digest(data)
        if not (path.exists() and old_given.get(name) == digest):
            _write(_place(path, partial(_holds, {digest, given.get(name, digest)})), data)
    if old_given:
        given.update(old_given | given)
        given.save()


def _place(wanted: Path, fits: Callable[[Path], bool]) -> Path:
    """Returns the first of NAME, NAME-2 and so on that is free or `fits`.

    Its folders are numbered in the same way, if files have their names.
    """
    folder = wanted.parent if wanted.parent.is_dir() else _place(wanted.parent, Path.is_dir)
    numbered = (f"{wanted.stem}-{number}{wanted.suffix}" for number in count(2))
    paths = (folder / name for name in chain([wanted.name], numbered))
    return next(path for path in paths if not path.exists() or fits(path))


def _holds(digests: set[str], path: Path) -> bool:
    return _digest_of(path) in digests


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _write_as_old(path: Path, data: bytes) -> None:
    """The file must not look just saved. But its time must change, or it may not be stored."""
    moment = 1 if path.exists() and path.stat().st_mtime == 0 else 0
    _write(path, data)
    os.utime(path, (moment, moment))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digest_of(path: Path) -> str | None:
    return _digest(path.read_bytes()) if path.is_file() else None
