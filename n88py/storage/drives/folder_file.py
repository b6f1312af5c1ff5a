"""A file of a folder drive that is open for writing."""

import os
from pathlib import Path

from n88py.runtime.errors import BasicError, Error
from n88py.storage import host_files
from n88py.storage.drives.drive import SECTOR, Handle, Mode, end_of_text
from n88py.storage.errors import fault, from_host, host_errors


class FolderFile(Handle):
    """Unbuffered, so that a killed process loses nothing that it was given.

    Output that replaces a file goes to a draft, and the old file stays until the first commit.
    """

    def __init__(self, path: Path, mode: Mode, writable: bool) -> None:
        self._path = path
        self._writable = writable
        self._failed = False
        replacing = mode is Mode.OUTPUT and path.exists()
        self._draft = host_files.draft_for(path) if replacing else None
        access = "rb" if not writable else "r+b" if path.exists() else "x+b"
        self._file = (self._draft or path).open(access, buffering=0)
        self.size = self._file.seek(0, os.SEEK_END)
        if mode is Mode.APPEND and (surplus := end_of_text(self._tail())):
            self.size = self._file.truncate(self.size - surplus)

    def read(self, offset: int, count: int) -> bytes:
        with host_errors(self._path):
            self._file.seek(offset)
            return bytes(self._file.read(count))

    def write(self, offset: int, data: bytes) -> None:
        try:
            self._write(offset, data)
        except (OSError, BasicError) as error:
            self._failed = True
            raise (from_host(error, self._path) if isinstance(error, OSError) else error) from None

    def commit(self) -> None:
        if self._draft and not self._failed:
            with host_errors(self._path):
                os.fsync(self._file.fileno())
                self._file.close()  # Windows cannot rename an open file.
                try:
                    self._draft.replace(self._path)
                    self._draft = None
                finally:
                    self._file = (self._draft or self._path).open("r+b", buffering=0)

    def close(self) -> None:
        try:
            self.commit()
        finally:
            with host_errors(self._path):
                self._file.close()
                if self._draft and self._failed:
                    self._draft.unlink(missing_ok=True)

    def _write(self, offset: int, data: bytes) -> None:
        end = offset + len(data)
        if not self._writable:
            raise fault(Error.WRITE_PROTECTED, self._path, "the file is read-only")
        if end > host_files.MAX_FILE_BYTES:
            limit = host_files.MAX_FILE_BYTES >> 20
            raise fault(Error.DISK_FULL, self._path, f"a file holds at most {limit} MB")
        self._file.seek(offset)
        while data:
            data = data[self._file.write(data) :]
        self.size = max(self.size, end)

    def _tail(self) -> bytes:
        return self.read(max(0, self.size - SECTOR), SECTOR)
