"""Keeps a copy of unsaved edits, so that a closed window or a killed process loses nothing.

A running n88py claims its copy, so a copy that is not claimed has been left behind.
"""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from n88py import folders
from n88py.messages import Message
from n88py.runtime.errors import BasicError
from n88py.storage.backup import drafts, locks
from n88py.storage.errors import os_errors
from n88py.storage.formats import programs
from n88py.storage.formats.listing import Listing, Report
from n88py.syntax.parser import Parser


class Recovery:
    def __init__(self, parser: Parser, warn: Callable[[str], None] = lambda message: None) -> None:
        """`warn` is called the first time that the copy cannot be written."""
        self._parser = parser
        self._warn: Callable[[str], None] | None = warn
        self.path = folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.bas"
        self._claim: locks.Claim | None = None
        self._kept: dict[int, bytes] = {}

    def keep(self, listing: Listing) -> None:
        if listing.lines == self._kept:
            return
        form = programs.UTF8._replace(header=(b"' {8801}",) if listing.model == "pc88" else ())
        self._claim = self._claim or locks.Claim(self.path)
        try:
            with os_errors(self.path.parent):
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            report = Report(self.path.name)
            data, _ = programs.serialise_somehow(listing, form, report, self._parser)
            with os_errors(self.path), drafts.drafting(self.path) as draft:
                draft.path.write_bytes(data)
                draft.commit()
            self._kept = dict(listing.lines)
        except BasicError as error:
            if self._warn:
                self._warn(Message("Unsaved edits have no safety copy: {}", error.detail))
            self._warn = None

    def discard(self) -> None:
        if self._kept:
            self._kept = {}
            with suppress(OSError):
                self.path.unlink()

    def close(self) -> None:
        """Leaves the copy, if there is one, for the next start to find."""
        if self._claim:
            self._claim.release()
            self._claim = None


def folder() -> Path:
    return folders.data() / "unsaved"


def leftovers(days: float = math.inf) -> list[Path]:
    """Returns the copies that were left behind in the last `days`, newest first."""
    recent = []
    with suppress(OSError):
        for draft in drafts.abandoned(folder()):
            draft.unlink()
        for copy in folder().glob("*.bas"):
            with suppress(OSError):
                if time.time() - (edited := copy.stat().st_mtime) < days * 86400:
                    recent.append((edited, copy))
    return list(locks.unclaimed(copy for _, copy in sorted(recent, reverse=True)))
