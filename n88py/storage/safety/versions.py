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
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from n88py import folders
from n88py.runtime.errors import Error
from n88py.storage.errors import fault, from_host, host_errors, unreadable
from n88py.storage.safety import drafts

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
        return _time_of(self.archive.name) / 1e9

    def is_current(self) -> bool:
        """Whether the file is as it was then."""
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

    def extract(self, to: Path) -> None:
        """Replaces the empty file `to`."""
        try:
            with host_errors(self.path), zipfile.ZipFile(self.archive) as archive:
                if stat.S_ISLNK(self.mode):
                    to.unlink()
                    to.symlink_to(os.fsdecode(archive.read(archive.filelist[0])))
                    return
                with archive.open(archive.filelist[0]) as old, drafts.writing(to) as new:
                    shutil.copyfileobj(old, new, _BLOCK)
        except _DAMAGE:
            raise unreadable(self.path, f"its old version {self.archive} is damaged") from None
        with suppress(OSError):  # Some volumes have no permissions.
            os.utime(to, ns=(self.modified_ns, self.modified_ns))
            to.chmod(stat.S_IMODE(self.mode))


class Store:
    """Reads the folder once, when it first keeps a version."""

    def __init__(self) -> None:
        self._used: int | None = None
        self._latest = 0

    def keep(self, path: Path, cause: str) -> Version:
        """Raises BasicError if that is impossible."""
        refusal = f"{path}: not changed, as its old version cannot be kept in {folder()}"
        try:
            status = path.lstat()
            used = self._prune() if self._used is None else self._used
            if used + status.st_size > MAX_BYTES:
                cause = f"that holds {MAX_BYTES >> 30} GB at most; delete what you do not need"
                raise fault(Error.DISK_FULL, refusal, cause)
            # The clock may be coarse, or be set back.
            self._latest = max(time.time_ns(), self._latest + 1)
            archive = folder() / f"{self._latest:020}-{_key(path)}.zip"
            version = Version(archive, path, cause, status.st_mode, status.st_mtime_ns)
            _write(version)
            self._used = used + archive.stat().st_size
        except OSError as error:
            raise from_host(error, refusal) from error
        return version

    def _prune(self) -> int:
        """Deletes what has expired, and returns the size of the rest."""
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        for draft in drafts.abandoned(folder()):
            draft.unlink(missing_ok=True)
        expired, used = time.time_ns() - DAYS * 86400 * 10**9, 0
        for archive in _archives():
            self._latest = max(self._latest, kept_at := _time_of(archive.name))
            with suppress(FileNotFoundError):  # Another process was here first.
                if kept_at < expired:
                    archive.unlink()
                else:
                    used += archive.stat().st_size
        return used


def folder() -> Path:
    return folders.data() / "versions"


def find(path: Path | None = None) -> list[Version]:
    """The versions of one file, or of all, newest first."""
    found = []
    for archive in sorted(_archives("*" if path is None else _key(path)), reverse=True):
        with suppress(OSError, *_DAMAGE), zipfile.ZipFile(archive) as opened:
            facts = json.loads(opened.comment)
            found.append(Version(archive, **facts | {"path": Path(facts["path"])}))
    # Letter case counts only if it tells two files apart.
    return [version for version in found if version.path == path] or found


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
    return [path for path in folder().glob(f"*-{key}.zip") if path.name[:20].isdecimal()]


def _key(path: Path) -> str:
    return hashlib.sha256(os.fsencode(str(path).casefold())).hexdigest()[:16]


def _time_of(name: str) -> int:
    return int(name[:20])
