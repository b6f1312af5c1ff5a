"""A file is written beside its target and then renamed, so that none is ever half written."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from n88py.storage.backup.locks import Claim
from n88py.storage.retries import retry

_NAME = re.compile(r"\..+\.[0-9a-f]{8}\.part")


class Draft:
    """A new, empty file with its target's permissions. The dot hides it from programs."""

    def __init__(self, target: Path) -> None:
        self._tag = os.urandom(4).hex()
        self.path = target.with_name(f".{target.name[:40]}.{self._tag}.part")
        self._target = target
        self._is_spared = False
        self._claim = Claim(self.path)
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

    @property
    def spare_path(self) -> Path:
        """An unused name beside the target, which the user can see."""
        return self._target.with_stem(f"{self._target.stem}-{self._tag}")

    def spare(self) -> Path:
        """Saves a draft that can be neither committed nor made again. Returns where it is."""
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
    """The draft goes at the end, unless it has been committed."""
    draft = Draft(target)
    try:
        yield draft
    finally:
        draft.discard()


@contextmanager
def writing(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """Unless it is `durable`, a power cut may undo the writing."""
    with path.open("wb") as file:
        yield file
        file.flush()
        if durable:
            os.fsync(file.fileno())


def abandoned(folder: Path) -> Iterator[Path]:
    """The drafts that killed processes have left."""
    with suppress(OSError):
        for name in filter(_NAME.fullmatch, os.listdir(folder)):  # noqa: PTH208
            claim = Claim(folder / name)
            if claim.held:
                yield folder / name
                claim.release()
