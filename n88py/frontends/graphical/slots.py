"""The saved states of one program, as files in the data folder."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from n88py.frontends.graphical import remembered
from n88py.storage import state_files
from n88py.storage.backup.drafts import drafting, writing
from n88py.storage.formats.listing import Listing

NUMBERS = range(1, 5)
_MOST_REPLACED, _MOST_LEFT_OFF, _MOST_OTHERS = 3, 100, 5


class Slots:
    def __init__(self, listing: Listing, file: Path | None) -> None:
        self._folder = remembered.place_for("states", listing)
        copy = hashlib.sha256(os.fsencode(file or "")).hexdigest()[:16]
        self.left_off = self._path(f"left-off-{copy}")
        """This state is saved when the user leaves. Each copy of a program has its own."""
        self._versions = file and self._folder.with_name(f"{copy}.json")
        """This file lists the folders of states for each version of the program's file."""

    def numbered(self, number: int) -> Path:
        return self._path(f"slot-{number}")

    @property
    def latest(self) -> int:
        """This slot was the last to be saved to. If all are empty, it is the first."""
        return max(NUMBERS, key=lambda number: saved_at(self.numbered(number)))

    @property
    def replaced(self) -> list[Path]:
        """These states made way for others. The last one to do so comes first."""
        return sorted(self._folder.glob(self._path("replaced-*").name), reverse=True)

    @property
    def others(self) -> list[Path]:
        """These are the latest states of the program's other copies and earlier versions."""
        known = remembered.recall(self._versions) if self._versions else {}
        states = self._folder.parent.glob(f"*/*{state_files.SUFFIX}") if known else ()
        earlier = (p for p in states if p.parent.name in known and p.parent != self._folder)
        found = {*earlier, *self._folder.glob(self._path("left-off-*").name)} - {self.left_off}
        return sorted(found, key=saved_at, reverse=True)[:_MOST_OTHERS]

    def write(self, path: Path, data: bytes, spares_old: bool) -> None:
        """Raises OSError, and then the old state is still there."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with drafting(path) as draft:
            with writing(draft.path) as file:
                file.write(data)
            if spares_old:
                self.set_aside(path)
            draft.commit()
        if versions := self._versions:
            remembered.remember(versions, remembered.recall(versions) | {self._folder.name: True})
        everyones = self._folder.parent.glob(f"*/left-off-*{state_files.SUFFIX}")
        _delete(sorted(everyones, key=saved_at)[:-_MOST_LEFT_OFF])

    def set_aside(self, path: Path) -> None:
        with suppress(FileNotFoundError):
            path.rename(self._path(f"replaced-{time.time_ns()}"))
        _delete(self.replaced[_MOST_REPLACED:])

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}{state_files.SUFFIX}"


def saved_at(path: Path) -> float:
    """Returns the time at which a state was saved, or 0 if there is none."""
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _delete(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()
