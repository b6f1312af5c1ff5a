"""A file is written beside its target and then renamed, so that none is ever half written."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from n88py.storage.safety.locks import Claim

_NAME = re.compile(r"\..+\.[0-9a-f]{8}\.part")


class Draft:
    """A new, empty file with its target's permissions. The dot hides it from programs."""

    def __init__(self, target: Path) -> None:
        self.path = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
        self._target = target
        self._claim = Claim(self.path)
        try:
            self.path.touch(exist_ok=False)
        except OSError:
            self._claim.release()
            raise
        with suppress(OSError):  # There may be no such file yet, or no permissions on its volume.
            self.path.chmod(stat.S_IMODE(target.stat().st_mode) | stat.S_IWUSR)

    def commit(self) -> None:
        self.path.replace(self._target)
        self._claim.release()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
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
