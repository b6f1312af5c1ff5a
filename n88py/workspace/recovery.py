"""Keeps a copy of unsaved edits, so that a closed window or a killed process loses nothing.

An instance claims its copy, so a copy that is not claimed has been left behind. Beside each copy
that is still to be mentioned lies NAME.lock, which grows by a byte for each reminder.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from n88py import folders
from n88py.runtime.errors import BasicError
from n88py.storage.backup import drafts
from n88py.storage.backup.locks import Claim
from n88py.storage.errors import os_errors
from n88py.storage.formats import programs
from n88py.storage.formats.listing import Listing, Report
from n88py.syntax.parser import Parser

_REMINDERS = 3
_REPORTED_AT_ONCE = 3


class Recovery:
    def __init__(self, parser: Parser, warn: Callable[[str], None] = lambda message: None) -> None:
        """`warn` is told, once, if the copy cannot be written."""
        self._parser = parser
        self._warn: Callable[[str], None] | None = warn
        self._name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.bas"
        self._claim: Claim | None = None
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
            self._begin()
            data, _ = programs.serialise_somehow(listing, form, Report(self._name), self._parser)
            with os_errors(self.path), drafts.drafting(self.path) as draft:
                draft.path.write_bytes(data)
                draft.commit()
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
        if self._claim:
            if not self._kept:
                with suppress(OSError):
                    _counter_of(self.path).unlink()
            self._claim.release()
            self._claim = None

    def _begin(self) -> None:
        self._claim = self._claim or Claim(self.path)
        with os_errors(folder()):
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            _counter_of(self.path).touch()


def folder() -> Path:
    return folders.data() / "unsaved"


def leftovers() -> list[Path]:
    """The newest few copies of instances that have ended, newest first.

    Each is reported a few times. After that it stays in the folder and is not mentioned.
    """
    found: list[Path] = []
    with suppress(OSError):
        for draft in drafts.abandoned(folder()):
            draft.unlink()
        # The names begin with the time.
        for counter in sorted(folder().glob("*.lock"), reverse=True):
            with suppress(OSError):
                if len(found) < _REPORTED_AT_ONCE and _remind(counter.with_suffix(".bas")):
                    found.append(counter.with_suffix(".bas"))
    return found


def _remind(copy: Path) -> bool:
    claim, counter = Claim(copy), _counter_of(copy)
    if not claim.held:
        return False
    claim.release()
    with counter.open("ab") as file:
        file.write(b".")
    if not copy.exists() or counter.stat().st_size >= _REMINDERS:
        counter.unlink()
    return copy.exists()


def _counter_of(copy: Path) -> Path:
    return copy.with_suffix(".lock")
