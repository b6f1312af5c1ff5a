"""Keeps a copy of unsaved edits, so that a closed window or a killed process loses nothing.

Each instance holds a lock on a file beside its copy. The system drops a lock when its process
dies, in whatever way, so a copy whose lock is free has been left behind.
"""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from n88py.runtime.errors import BasicError
from n88py.storage import host_files, programs
from n88py.storage.errors import host_errors
from n88py.storage.listing import Listing, Report

_REMINDERS = 3
_REPORTED_AT_ONCE = 3


class Recovery:
    def __init__(self, warn: Callable[[str], None] = lambda message: None) -> None:
        """`warn` is told, once, if the copy cannot be written."""
        self._warn: Callable[[str], None] | None = warn
        self._name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.bas"
        self._lock: BinaryIO | None = None
        self._kept: dict[int, bytes] = {}

    @property
    def path(self) -> Path:
        return folder() / self._name

    def keep(self, listing: Listing) -> None:
        if listing.lines == self._kept:
            return
        if not listing.lines:
            self.discard()
            return
        form = programs.UTF8._replace(header=(b"' {8801}",) if listing.model == "pc88" else ())
        try:
            self._claim()
            data, _ = programs.serialise_somehow(listing, form, Report(self._name))
            host_files.replace(self.path, data, durable=False)
            self._kept = dict(listing.lines)
        except BasicError as error:
            if self._warn:
                self._warn(f"Unsaved edits have no safety copy: {error.detail}")
            self._warn = None

    def discard(self) -> None:
        """No unsaved edits remain."""
        if self._kept:
            self._kept = {}
            with suppress(OSError):
                self.path.unlink()

    def close(self) -> None:
        """Leaves the copy, if there is one, for the next start to find."""
        if self._lock:
            self._lock.close()
            self._lock = None
            if not self._kept:
                with suppress(OSError):
                    _lock_of(self.path).unlink()

    def _claim(self) -> None:
        if not self._lock:
            with host_errors(folder()):
                folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock = _lock_of(self.path).open("ab")
                _try_lock(self._lock)


def folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("n88py", appauthor=False) / "unsaved"


def leftovers() -> list[Path]:
    """The newest few copies of instances that have ended, newest first.

    Each is reported a few times. After that it stays in the folder and is not mentioned.
    """
    found: list[Path] = []
    with suppress(OSError):
        # The names begin with the time.
        for lock in sorted(folder().glob("*.lock"), reverse=True):
            with suppress(OSError):
                if len(found) < _REPORTED_AT_ONCE and _remind(lock, lock.with_suffix(".bas")):
                    found.append(lock.with_suffix(".bas"))
    return found


def _remind(lock: Path, copy: Path) -> bool:
    """The lock file grows by a byte for each reminder, and goes with the last."""
    with lock.open("ab") as file:
        if not _try_lock(file):
            return False
        file.write(b".")
    if not copy.exists() or lock.stat().st_size >= _REMINDERS:
        lock.unlink()
    return copy.exists()


def _lock_of(copy: Path) -> Path:
    return copy.with_suffix(".lock")


def _try_lock(file: BinaryIO) -> bool:
    """Locks the file until it is closed, unless another has."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
