"""A file is written beside its target and then renamed, so that none is ever half written."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from n88py.storage.backup import locks
from n88py.storage.retries import retry

_NAME = re.compile(r"\..+\.[0-9a-f]{8}\.part")


class Draft:
    """A new, empty file with its target's permissions. Its leading dot hides it from programs."""

    def __init__(self, target: Path) -> None:
        tag = os.urandom(4).hex()
        self.path = target.with_name(f".{target.name[:40]}.{tag}.part")
        self.spare_path = target.with_name(f"{target.stem}-{tag}{target.suffix}")
        """This is an unused name beside the target, which is not hidden."""
        self._target = target
        self._is_spared = False
        self._claim = locks.Claim(self.path)
        try:
            self.path.touch(exist_ok=False)
        except OSError:
            self._claim.release()
            raise
        with suppress(OSError):  # There may be no such file yet, or no permissions on its volume.
            self.path.chmod(stat.S_IMODE(target.stat().st_mode) | stat.S_IWUSR)

    def commit(self) -> None:
        retry(lambda: self.path.replace(self._target))
        self._claim.release()

    def spare(self) -> Path:
        """Keeps a draft that can be neither committed nor made again, and returns its path."""
        self._is_spared = True
        with suppress(OSError):
            return self.path.rename(self.spare_path)
        return self.path

    def discard(self) -> None:
        if not self._is_spared:
            with suppress(OSError):
                retry(self.path.unlink)
        self._claim.release()


@contextmanager
def drafting(target: Path) -> Iterator[Draft]:
    """Yields a draft, and deletes it afterwards unless it has been committed or spared."""
    draft = Draft(target)
    try:
        yield draft
    finally:
        draft.discard()


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Opens a file to write, and makes sure that it is on the disk when the block ends."""
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def abandoned(folder: Path) -> Iterator[Path]:
    """Yields the drafts that killed processes have left."""
    with suppress(OSError):
        names = filter(_NAME.fullmatch, os.listdir(folder))  # noqa: PTH208
        yield from locks.unclaimed(folder / name for name in names)
