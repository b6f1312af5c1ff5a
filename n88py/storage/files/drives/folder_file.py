"""A file of a folder drive that is open for writing."""

import os
from contextlib import nullcontext, suppress
from pathlib import Path

from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage import os_files
from n88py.storage.backup import locks
from n88py.storage.backup.drafts import Draft
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import fault, from_os, os_errors
from n88py.storage.files.drives.drive import Handle, Mode
from n88py.storage.media.directory import SECTOR, end_of_text

_APPENDS_ARE_ATOMIC = os.name == "posix"
_SPARE_BYTES = 1 << 20


class FolderFile(Handle):
    """The file has no buffer, so a process that is killed loses nothing that it has written.

    Output that replaces a file goes to a draft, and the old file stays until the first commit.
    Another program may replace or delete the file while it is open. Appending then goes on in the
    file that has the name, and any other writing is an error.
    """

    def __init__(
        self, path: Path, mode: Mode, journal: Journal, writable: bool = True, writer: object = None
    ) -> None:
        """`writer` stands for this file in `journal`, if several handles share one old version."""
        self._path, self._mode, self._journal, self._writable = path, mode, journal, writable
        self._writer = writer
        self._draft: Draft | None = None
        self._kept_in_run: int | None = None
        self._written = False
        self._end_mark = b""
        self._needs_lock = mode is Mode.APPEND and not _APPENDS_ARE_ATOMIC
        self._stamp = os_files.stamp(path)
        """The stamp shows whether another program has changed the file since it was opened."""
        if mode is Mode.OUTPUT or not self._stamp:
            journal.keep(path, "replaced", writer or self)
        if not self._stamp:
            path.touch()
        elif mode is Mode.OUTPUT:
            self._draft = Draft(path)
        try:
            self._open()
        except OSError:
            if self._draft:
                self._draft.discard()
            raise

    @property
    def size(self) -> int:
        with os_errors(self._path):
            self._reopen()
            return self._file.seek(0, os.SEEK_END)

    @property
    def replacing(self) -> bool:
        return self._draft is not None

    def has_room(self, count: int) -> bool:
        from shutil import disk_usage

        with suppress(OSError):
            is_too_large = self.size + count > os_files.MAX_FILE_BYTES
            return not is_too_large and disk_usage(self._path.parent).free > count + _SPARE_BYTES
        return False

    def read(self, offset: int, count: int) -> bytes:
        try:
            self._file.seek(offset)
            return bytes(self._file.read(count))
        except OSError as error:
            raise from_os(error, self._path) from None

    def write(self, offset: int | None, data: bytes) -> None:
        """Writes at the end of the file if `offset` is None."""
        try:
            self._prepare()
            if self._mode is not Mode.APPEND and self._is_deleted():
                raise self._gone()
            size = self._file.seek(0, os.SEEK_END)
            if (size if offset is None else offset) + len(data) > os_files.MAX_FILE_BYTES:
                limit = os_files.MAX_FILE_BYTES >> 20
                raise fault(Error.DISK_FULL, self._path, "a file holds at most {} MB", limit)
            if offset is not None:
                self._file.seek(offset)
            self._write_all(data, size)
        except OSError as error:
            raise from_os(error, self._path) from None

    def reserve(self, count: int) -> None:
        """The host's disk has no way to set room aside."""

    def append(self, data: bytes) -> None:
        if self._mode is Mode.APPEND:
            self._follow_name()
        with locks.exclusive(self._path) if self._needs_lock else nullcontext():
            self.write(None, data)

    def drop_end_mark(self, mark: bytes) -> None:
        self._follow_name()
        self._end_mark = mark
        self._cut_at(mark)

    def commit(self) -> None:
        if self._draft:
            with os_errors(self._path):
                self._prepare()
                os.fsync(self._file.fileno())
                self._file.close()  # Windows cannot rename an open file.
                with locks.exclusive(self._path) if self._path.exists() else nullcontext():
                    if os_files.stamp(self._path) not in (None, self._stamp):
                        self._journal.keep_anew(self._path, "replaced")
                    self._draft.commit()
                self._draft = None
            with suppress(OSError):  # The next write would try again.
                self._open()

    def release(self) -> None:
        with suppress(OSError):
            self._file.close()
        if self._draft:
            self._draft.discard()

    @property
    def _written_path(self) -> Path:
        return self._draft.path if self._draft else self._path

    def _open(self) -> None:
        access = "rb" if not self._writable else "r+b" if self._mode is Mode.RANDOM else "a+b"
        self._file = self._written_path.open(access, buffering=0)
        self._opened = os.fstat(self._file.fileno())

    def _reopen(self) -> None:
        if self._file.closed:
            self._open()

    def _has_name(self) -> bool:
        try:
            return os.path.samestat(os.lstat(self._written_path), self._opened)
        except OSError:
            return False

    def _is_deleted(self) -> bool:
        """Some file systems always report no links, so the name is checked too."""
        return not os.fstat(self._file.fileno()).st_nlink and not self._has_name()

    def _follow_name(self) -> None:
        """Moves to the file that has the name now, if that is no longer the open one."""
        if self._has_name():
            return
        if Path(os.path.realpath(self._path)) != self._path:  # A link may lead out of the drive.
            raise self._gone()
        with os_errors(self._path):
            os_files.check_replaceable(self._path)
            old = self._file
            self._open()
            old.close()
        self._written = False
        if self._end_mark:
            self._cut_at(self._end_mark)

    def _gone(self) -> BasicError:
        cause = Message("another program has replaced or deleted the file since it was opened")
        return fault(Error.FILE_NOT_FOUND, self._path, cause)

    def _prepare(self) -> None:
        if not self._writable:
            raise fault(Error.WRITE_PROTECTED, self._path, "the file is read-only")
        if self._kept_in_run != self._journal.runs:
            self._journal.keep(self._path, "changed", self._writer or self)
            self._kept_in_run = self._journal.runs
        if not self._written:
            with suppress(FileNotFoundError):  # Another program has renamed or deleted it.
                os_files.drop_executable(self._written_path)
            self._written = True
        self._reopen()

    def _write_all(self, data: bytes, size: int) -> None:
        rest = data
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError:
            # A full disk may take a part. That part is removed, unless others have written too.
            end = self._file.tell()
            if rest != data and end == self.size:
                self._file.truncate(max(size, end - (len(data) - len(rest))))
            raise

    def _cut_at(self, mark: bytes) -> None:
        if self._surplus(mark):
            with locks.exclusive(self._path), os_errors(self._path):
                if surplus := self._surplus(mark):
                    self._prepare()
                    self._file.truncate(self.size - surplus)

    def _surplus(self, mark: bytes) -> int:
        return end_of_text(self.read(max(0, self.size - SECTOR), SECTOR), mark)
