"""The old versions of the user's files.

Each is a ZIP archive in the data folder, named by its time and by a hash of the file's path. It has
the file as its one member, and the path, cause, mode and modification time as JSON in its comment.
"""

import hashlib
import json
import os
import shutil
import stat
import time
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from n88py import folders
from n88py.messages import Message, joined, off_the_web
from n88py.runtime.errors import BasicError, Error
from n88py.storage.backup import drafts
from n88py.storage.errors import fault, from_os, located, os_errors, unreadable

DAYS = 30
MAX_BYTES = 2 << 30

_BLOCK = 1 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError)


class Version(NamedTuple):
    archive: Path
    path: Path
    cause: str
    mode: int
    modified_ns: int

    @property
    def kept_at(self) -> float:
        return _time_of(self.archive) / 1e9

    @property
    def size(self) -> int:
        return _size([self.archive])

    def is_current(self) -> bool:
        """Says whether the file is still the same as this version."""
        with suppress(OSError, *_DAMAGE), zipfile.ZipFile(self.archive) as archive:
            if self.path.lstat().st_mode != self.mode:
                return False
            if stat.S_ISLNK(self.mode):
                return archive.read(archive.filelist[0]) == os.fsencode(self.path.readlink())
            if self.path.stat().st_size != archive.filelist[0].file_size:
                return False
            with archive.open(archive.filelist[0]) as old, self.path.open("rb") as new:
                blocks = iter(lambda: old.read(_BLOCK), b"")
                return all(block == new.read(_BLOCK) for block in blocks)
        return False

    def read(self) -> bytes:
        with self._opened() as archive:
            return archive.read(archive.filelist[0])

    def extract(self, to: Path) -> None:
        """Writes this version over the empty file `to`."""
        with self._opened() as archive:
            if stat.S_ISLNK(self.mode):
                to.unlink()
                to.symlink_to(os.fsdecode(archive.read(archive.filelist[0])))
                return
            with archive.open(archive.filelist[0]) as old, drafts.writing(to) as new:
                shutil.copyfileobj(old, new, _BLOCK)
        with suppress(OSError):  # Some volumes have no permissions.
            os.utime(to, ns=(self.modified_ns, self.modified_ns))
            to.chmod(stat.S_IMODE(self.mode))

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        try:
            with os_errors(self.path), zipfile.ZipFile(self.archive) as archive:
                yield archive
        except _DAMAGE:
            damaged = located(self.archive)
            raise unreadable(self.path, "its old version {} is damaged", damaged) from None


class Store:
    """Keeps the versions of one run. It reads the folder when it keeps the first of them."""

    def __init__(self) -> None:
        self._used_bytes: int | None = None
        self._dispensable_bytes = 0
        """At least this many of the used bytes are in versions that `thin` may delete."""
        self._newest_ns = 0

    def keep(self, path: Path, cause: str) -> Version:
        """Adds a version. Raises BasicError if thinning could not make room for it."""
        if self._used_bytes is None:
            delete(drafts.abandoned(folder()))
            delete(older_than(DAYS, archives := _archives()))
            self._used_bytes, self._newest_ns = _size(archives), _newest_time(archives)
        version = self.add(path, cause)
        used = self._used_bytes + version.size
        if used - self._dispensable_bytes > MAX_BYTES:
            dispensable = sum(each.size for each in _dispensable())
            if used - dispensable > MAX_BYTES:
                delete([version.archive])
                limit = MAX_BYTES >> 30
                full = Message("the old versions have reached their limit of {} GB", limit)
                advice = off_the_web(Message("`n88py restore --forget` makes room"))
                raise _refusal(path, joined(full, advice))
            self._dispensable_bytes = dispensable
        self._used_bytes = used
        return version

    def add(self, path: Path, cause: str) -> Version:
        """Keeps a version however full the store is, and deletes none. Raises BasicError."""
        try:
            status = path.lstat()
            if status.st_size > MAX_BYTES:
                reason = Message("it is larger than the limit of {} GB", MAX_BYTES >> 30)
                raise _refusal(path, reason)
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            latest = self._newest_ns or _newest_time(_archives())
            self._newest_ns = max(time.time_ns(), latest + 1)  # The clock may stop or go back.
            archive = folder() / f"{self._newest_ns:020}-{_key(path)}.zip"
            version = Version(archive, path, cause, status.st_mode, status.st_mtime_ns)
            _write(version)
        except OSError as error:
            where = located(folder())
            outcome = Message("not changed, as its old version cannot be kept in {}", where)
            raise from_os(error, path, outcome) from error
        return version

    def thin(self) -> None:
        """Deletes versions to fit the limit. Only after a run is it known which new ones stay."""
        if self._used_bytes is not None and self._used_bytes > MAX_BYTES:
            thin(MAX_BYTES)


def thin(limit: int) -> None:
    """Deletes versions until they fit in `limit` bytes, but never a file's oldest or newest."""
    used = _size(_archives())
    for version in _dispensable() if used > limit else ():
        if used > limit:
            used -= delete([version.archive])


def folder() -> Path:
    return folders.data() / "versions"


def find(path: Path | None = None) -> list[Version]:
    """Returns the versions of one file, or of all files, newest first."""
    found = []
    for archive in sorted(_archives("*" if path is None else _key(path)), reverse=True):
        with suppress(OSError, *_DAMAGE), zipfile.ZipFile(archive) as opened:
            facts = json.loads(opened.comment)
            found.append(Version(archive, **facts | {"path": Path(facts["path"])}))
    # Letter case counts only if it tells two files apart.
    return [version for version in found if version.path == path] or found


def by_file() -> list[list[Version]]:
    """Returns each file's versions, newest first, starting with the file that takes most room."""
    files = defaultdict(list)
    for version in find():
        files[version.path].append(version)
    return sorted(files.values(), key=lambda found: -sum(version.size for version in found))


def older_than(days: float, among: list[Path] | None = None) -> list[Path]:
    """Returns the archives of that age or more, even those that are too damaged for `find`."""
    now, age = time.time_ns(), days * 86400e9
    return [archive for archive in among or _archives() if now - _time_of(archive) > age]


def delete(archives: Iterable[Path]) -> int:
    """Deletes the files that it can, and returns how many bytes that has freed."""
    freed = 0
    for archive in archives:
        with suppress(OSError):
            size = archive.stat().st_size
            archive.unlink()
            freed += size
    return freed


def _dispensable() -> list[Version]:
    """Returns the versions between each file's oldest and newest, in the order to delete them."""
    return [version for found in by_file() for version in reversed(found[1:-1])]


def _newest_time(archives: list[Path]) -> int:
    return max(map(_time_of, archives), default=0)


def _size(archives: Iterable[Path]) -> int:
    size = 0
    for archive in archives:
        with suppress(OSError):  # Another process may have deleted it meanwhile.
            size += archive.stat().st_size
    return size


def _refusal(path: Path, cause: Message) -> BasicError:
    return fault(Error.DISK_FULL, path, "not changed, as its old version cannot be kept: {}", cause)


def _write(version: Version) -> None:
    path = version.path
    facts = version._asdict() | {"path": str(path)}
    del facts["archive"]
    member = path.name.encode(errors="replace").decode()
    with drafts.drafting(version.archive) as draft:
        with (
            drafts.writing(draft.path) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.comment = json.dumps(facts).encode()
            if stat.S_ISLNK(version.mode):
                archive.writestr(member, os.fsencode(path.readlink()))
            else:
                with path.open("rb") as old, archive.open(member, "w", force_zip64=True) as new:
                    shutil.copyfileobj(old, new, _BLOCK)
        draft.commit()


def _archives(key: str = "*") -> list[Path]:
    with suppress(OSError):
        return [path for path in folder().glob(f"*-{key}.zip") if path.name[:20].isdecimal()]
    return []


def _key(path: Path) -> str:
    return hashlib.sha256(os.fsencode(str(path).casefold())).hexdigest()[:16]


def _time_of(archive: Path) -> int:
    return int(archive.name[:20])
