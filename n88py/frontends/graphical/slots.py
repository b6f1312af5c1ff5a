"""The saved states of one program, as files in the data folder."""

import time
from contextlib import suppress
from pathlib import Path

from n88py.frontends.graphical import remembered
from n88py.storage import state_files
from n88py.storage.backup.drafts import drafting, writing
from n88py.storage.formats.listing import Listing

NUMBERS = range(1, 5)
_MOST_REPLACED, _MOST_LEFT_OFF = 3, 100


class Slots:
    def __init__(self, listing: Listing) -> None:
        self._folder = remembered.place_for("states", listing)
        self.left_off = self._path("left-off")
        """This state is kept without being asked for, when the user leaves the program."""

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

    def write(self, path: Path, data: bytes, spares_old: bool) -> None:
        """Raises OSError, and then the old state is still there."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with drafting(path) as draft:
            with writing(draft.path) as file:
                file.write(data)
            if spares_old:
                self.set_aside(path)
            draft.commit()
        everyones = self._folder.parent.glob(f"*/{self.left_off.name}")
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
