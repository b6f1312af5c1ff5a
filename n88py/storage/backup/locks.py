"""Locks between the user's processes. They lie in the data folder, so that others stay clean."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from n88py import folders
from n88py.runtime.errors import Error
from n88py.storage.errors import fault, from_os

if TYPE_CHECKING:
    from filelock import BaseFileLock

_TIMEOUT_SECONDS, _POLL_SECONDS = 60, 0.002
_FILE_LOCKS = 256
"""Files share so many locks, which are never deleted: that would be a race."""


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Keeps other processes from changing a file. It must not be nested."""
    number = zlib.crc32(os.fsencode(os.path.realpath(path).casefold())) % _FILE_LOCKS
    try:
        lock = _lock(f"file-{number}")
        lock.acquire(_TIMEOUT_SECONDS, _POLL_SECONDS)
    except TimeoutError:
        raise fault(Error.DISK_OFFLINE, path, "another n88py is still changing it") from None
    except OSError as error:
        refusal = f"{path}: not changed, as it cannot be locked in {_folder()}"
        raise from_os(error, refusal) from error
    try:
        yield
    finally:
        lock.release()


class Claim:
    """Shows that the process which made a file is alive: the system frees a dead one's locks."""

    def __init__(self, path: Path) -> None:
        self._lock: BaseFileLock | _PageLock | None = None
        with suppress(OSError):
            lock = _lock(f"claim-{zlib.crc32(os.fsencode(path.name)):08x}")
            lock.acquire(timeout=0)
            self._lock = lock

    @property
    def held(self) -> bool:
        return self._lock is not None

    def release(self) -> None:
        if lock := self._lock:
            self._lock = None
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink()


class _PageLock:
    """A web page has no filelock and is alone with its files, so an ordinary file is its lock.

    That file is not stored, so it goes when the page does.
    """

    def __init__(self, path: Path) -> None:
        self.lock_file = path

    def acquire(self, timeout: float, poll_interval: float = 0) -> None:
        self.lock_file.touch(exist_ok=False)

    def release(self) -> None:
        self.lock_file.unlink(missing_ok=True)


def _lock(name: str) -> "BaseFileLock | _PageLock":
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform == "emscripten":
        return _PageLock(_folder() / name)
    from filelock import FileLock

    return FileLock(_folder() / name, thread_local=False)


def _folder() -> Path:
    return folders.data() / "locks"
