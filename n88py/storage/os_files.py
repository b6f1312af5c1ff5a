"""Reads the operating system's files within a limit, and checks their permissions."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from n88py import folders
from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import fault, os_errors
from n88py.storage.retries import retry

MAX_FILE_BYTES = 32 << 20


def read(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with os_errors(path), retry(lambda: path.open("rb")) as file:
        # A pipe has no size, so the reading itself is bounded too.
        size = os.fstat(file.fileno()).st_size
        if size <= limit and len(data := file.read(size or limit + 1)) <= limit:
            return data
    raise too_large(path, limit)


def too_large(name: object, limit: int) -> BasicError:
    return fault(Error.OUT_OF_MEMORY, name, "larger than the limit of {} MB", limit >> 20)


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Returns a value that changes when the file does, or None if there is no such file."""
    try:
        return stamp_of(path.stat())
    except FileNotFoundError:
        return None


def stamp_of(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_mtime_ns, status.st_size


def is_protected(path: Path) -> bool:
    """Says whether a file is read-only. Renaming another file over it would ignore that."""
    return path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def check_writable(path: Path) -> None:
    if is_protected(path):
        raise fault(Error.WRITE_PROTECTED, path, "the file is read-only")


def check_replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise fault(Error.BAD_FILE_NAME, path, "not an ordinary file")
    check_writable(path)


def drop_executable(path: Path) -> None:
    """Stops a file that a BASIC program has written from running as the user's own script."""
    mode = stat.S_IMODE(path.stat().st_mode)
    if mode & ~0o666:
        with suppress(PermissionError):  # Some volumes call every file executable.
            path.chmod(mode & 0o666)


class OwnFolders:
    """The data and cache folders. `path in own` needs a path whose links are resolved."""

    def __init__(self) -> None:
        self._paths = [Path(os.path.realpath(path)) for path in (folders.data(), folders.cache())]

    def __contains__(self, path: Path) -> bool:
        # Some systems ignore letter case, and a mount can give a folder a second path.
        name = f"{path}{os.sep}".casefold()
        for own in self._paths:
            if name.startswith(f"{own}{os.sep}".casefold()):
                return True
            if own.name.casefold() == path.name.casefold():
                with suppress(OSError):
                    if path.samefile(own):
                        return True
        return False
