"""Reads the host's files within a limit, and replaces them so that none is ever half written."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from n88py.runtime.errors import Error
from n88py.storage.errors import fault, host_errors

MAX_FILE_BYTES = 32 << 20


def read(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with host_errors(path), path.open("rb") as file:
        # A pipe has no size, so the reading itself is bounded too.
        size = os.fstat(file.fileno()).st_size
        if size <= limit and len(data := file.read(size or limit + 1)) <= limit:
            return data
    raise fault(Error.OUT_OF_MEMORY, path, f"larger than the limit of {limit >> 20} MB")


def is_protected(path: Path) -> bool:
    """Renaming over a file ignores its permissions, so they are looked at first."""
    return path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def check_writable(path: Path) -> None:
    if is_protected(path):
        raise fault(Error.WRITE_PROTECTED, path, "the file is read-only")


def draft_for(path: Path) -> Path:
    """A new, empty file beside `path` with its permissions. The dot hides it from programs."""
    draft = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.part")
    draft.touch(exist_ok=False)
    with suppress(OSError):  # There may be no such file yet, or no permissions on its volume.
        draft.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)
    return draft


def replace(path: Path, data: bytes, *, backup: bool = False, durable: bool = True) -> None:
    """Writes beside the target and then renames. Unless `durable`, a power cut may undo it."""
    with host_errors(path):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise fault(Error.BAD_FILE_NAME, path, "not an ordinary file")
        check_writable(target)
        draft = draft_for(target)
        try:
            _fill(draft, data, durable)
            if backup and target.exists() and (old := read(target)) != data:
                _back_up(target, old)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _back_up(path: Path, data: bytes) -> None:
    """NAME.bak is what was last replaced. The first of those moves to NAME.orig, and stays."""
    latest, first = (path.with_name(path.name + suffix) for suffix in (".bak", ".orig"))
    draft = draft_for(path)
    try:
        _fill(draft, data, durable=True)
        if latest.is_file() and not os.path.lexists(first):
            latest.rename(first)
        draft.replace(latest)
    finally:
        draft.unlink(missing_ok=True)


def _fill(path: Path, data: bytes, durable: bool) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        if durable:
            os.fsync(file.fileno())
