"""The user's choices, kept as small files in the data folder. Losing one does no harm."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from n88py import folders
from n88py.storage.formats.listing import Listing

VOLUMES = (100, 80, 60, 40, 20)


def place_for(kind: str, listing: Listing) -> Path:
    """The place is named after the program's text, so the program may be moved or renamed."""
    digest = hashlib.sha256(b"\n".join(listing.lines.values())).hexdigest()
    return folders.data() / kind / digest[:32]


def is_edit_of(listing: Listing, earlier: Listing) -> bool:
    return len(listing.lines.items() & earlier.lines.items()) > len(listing.lines) / 2


def recall(path: Path) -> dict[str, Any]:
    """Returns what `remember` stored, or nothing if the file is missing or damaged."""
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(choices := json.loads(path.read_bytes()), dict):
            return choices
    return {}


def remember(path: Path, choices: dict[str, Any]) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(choices), "ascii")


class Preferences:
    """The choices that hold for every program."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._path, self._on_change = folders.data() / "preferences.json", on_change
        stored = recall(self._path)
        self.volume: int = stored["volume"] if stored.get("volume") in VOLUMES else VOLUMES[0]
        self.muted = stored.get("muted") is True
        self.scan_lines = stored.get("scan_lines") is True

    @property
    def gain(self) -> float:
        """Samples are multiplied by this. The square makes the steps sound about equal."""
        return 0.0 if self.muted else (self.volume / 100) ** 2

    def change(self, **choices: int | bool) -> None:
        vars(self).update(choices)
        remember(self._path, recall(self._path) | choices)  # Another window may have written too.
        self._on_change()
