"""A file of a folder drive that is open for writing."""

import os
from contextlib import nullcontext, suppress
from pathlib import Path

from n88py.runtime.errors import Error
from n88py.storage import host_files
from n88py.storage.drives.drive import SECTOR, Handle, Mode, end_of_text
from n88py.storage.errors import fault, from_host, host_errors
from n88py.storage.safety import locks
from n88py.storage.safety.changes import Changes
from n88py.storage.safety.drafts import Draft

_APPENDS_ARE_ATOMIC = os.name == "posix"
_SPARE_BYTES = 1 << 20


class FolderFile(Handle):
    """Unbuffered, so that a killed process loses nothing that it was given.

    Output that replaces a file goes to a draft, and the old file stays until the first commit.
    """

    def __init__(self, path: Path, mode: Mode, changes: Changes, writable: bool = True) -> None:
        self._path, self._changes, self._writable = path, changes, writable
        self._draft: Draft | None = None
        self._written = False
        self._needs_lock = mode is Mode.APPEND and not _APPENDS_ARE_ATOMIC
        existed = path.exists()
        if mode is Mode.OUTPUT or not existed:
            changes.keep(path, "replaced")
        if mode is Mode.OUTPUT and existed:
            self._draft = Draft(path)
        access = "rb" if not writable else "r+b" if mode is Mode.RANDOM else "a+b"
        try:
            if not existed:
                path.touch()
            self._file = self._written_path.open(access, buffering=0)
        except OSError:
            if self._draft:
                self._draft.discard()
            raise

    @property
    def size(self) -> int:
        with host_errors(self._path):
            self._reopen()
            return self._file.seek(0, os.SEEK_END)

    @property
    def replacing(self) -> bool:
        return self._draft is not None

    def has_room(self, count: int) -> bool:
        from shutil import disk_usage

        with suppress(OSError):
            is_too_large = self.size + count > host_files.MAX_FILE_BYTES
            return not is_too_large and disk_usage(self._path.parent).free > count + _SPARE_BYTES
        return False

    def read(self, offset: int, count: int) -> bytes:
        try:
            self._file.seek(offset)
            return bytes(self._file.read(count))
        except OSError as error:
            raise from_host(error, self._path) from None

    def write(self, offset: int, data: bytes) -> None:
        self._put(offset, data)

    def append(self, data: bytes) -> None:
        with locks.exclusive(self._path) if self._needs_lock else nullcontext():
            self._put(None, data)

    def drop_end_mark(self, mark: bytes) -> None:
        if self._surplus(mark):
            with locks.exclusive(self._path), host_errors(self._path):
                if surplus := self._surplus(mark):
                    self._prepare()
                    self._file.truncate(self.size - surplus)

    def commit(self) -> None:
        if self._draft:
            with host_errors(self._path):
                self._prepare()
                os.fsync(self._file.fileno())
                self._file.close()  # Windows cannot rename an open file.
                with locks.exclusive(self._path) if self._path.exists() else nullcontext():
                    self._draft.commit()
                self._draft = None

    def release(self) -> None:
        with suppress(OSError):
            self._file.close()
        if self._draft:
            self._draft.discard()

    @property
    def _written_path(self) -> Path:
        return self._draft.path if self._draft else self._path

    def _reopen(self) -> None:
        if self._file.closed:
            self._file = self._written_path.open("a+b", buffering=0)

    def _prepare(self) -> None:
        if not self._writable:
            raise fault(Error.WRITE_PROTECTED, self._path, "the file is read-only")
        self._changes.keep(self._path, "changed")
        if not self._written:
            host_files.drop_executable(self._written_path)
            self._written = True
        self._reopen()

    def _put(self, offset: int | None, data: bytes) -> None:
        try:
            self._prepare()
            size = self._file.seek(0, os.SEEK_END)
            if (size if offset is None else offset) + len(data) > host_files.MAX_FILE_BYTES:
                limit = host_files.MAX_FILE_BYTES >> 20
                raise fault(Error.DISK_FULL, self._path, f"a file holds at most {limit} MB")
            if offset is not None:
                self._file.seek(offset)
            self._write_all(data, size)
        except OSError as error:
            raise from_host(error, self._path) from None

    def _write_all(self, data: bytes, size: int) -> None:
        rest = data
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError:
            # A full disk may take a part. It goes again, unless another process has written too.
            end = self._file.tell()
            if rest != data and end == self.size:
                self._file.truncate(max(size, end - (len(data) - len(rest))))
            raise

    def _surplus(self, mark: bytes) -> int:
        return end_of_text(self.read(max(0, self.size - SECTOR), SECTOR), mark)
