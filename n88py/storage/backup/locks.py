"""Locks between the user's processes. The lock files all lie in the data folder."""

import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from n88py import folders
from n88py.messages import Message
from n88py.runtime.errors import Error
from n88py.storage.errors import fault, from_os, located

if TYPE_CHECKING:
    from filelock import BaseFileLock

_TIMEOUT_SECONDS, _POLL_SECONDS = 60, 0.002
_FILE_LOCKS = 256
"""All files share this many locks, which are never deleted, because that would be a race."""


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Keeps other processes from changing a file. Calls must not be nested."""
    number = zlib.crc32(os.fsencode(os.path.realpath(path).casefold())) % _FILE_LOCKS
    try:
        lock = _lock(f"file-{number}")
        lock.acquire(_TIMEOUT_SECONDS, _POLL_SECONDS)
    except TimeoutError:
        raise fault(Error.DISK_OFFLINE, path, "another n88py is still changing it") from None
    except OSError as error:
        outcome = Message("not changed, as it cannot be locked in {}", located(folder()))
        raise from_os(error, path, outcome) from error
    try:
        yield
    finally:
        lock.release()


class Claim:
    """A lock that shows that a file's maker is alive. The system frees it if that process dies."""

    def __init__(self, path: Path) -> None:
        self.lock: BaseFileLock | _PageLock | None = None
        with suppress(OSError):
            lock = _lock(f"claim-{zlib.crc32(os.fsencode(path.name)):08x}")
            lock.acquire(timeout=0)
            self.lock = lock

    def release(self) -> None:
        if lock := self.lock:
            self.lock = None
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink()


def unclaimed(paths: Iterable[Path]) -> Iterator[Path]:
    """Yields the paths that no living process claims, and claims each while the caller has it."""
    for path in paths:
        if (claim := Claim(path)).lock:
            yield path
            claim.release()


class _PageLock:
    """An ordinary file as a lock, for the web page, which lacks filelock. It is never stored."""

    def __init__(self, path: Path) -> None:
        self.lock_file = path

    def acquire(self, timeout: float, poll_interval: float = 0) -> None:
        self.lock_file.touch(exist_ok=False)

    def release(self) -> None:
        self.lock_file.unlink(missing_ok=True)


def _lock(name: str) -> "BaseFileLock | _PageLock":
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform == "emscripten":
        return _PageLock(folder() / name)
    from filelock import FileLock

    return FileLock(folder() / name, thread_local=False)


def folder() -> Path:
    return folders.data() / "locks"
