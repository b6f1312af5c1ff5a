"""The prompt's care for unsaved edits, and its RECOVER command, which is no keyword."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from n88py.keywords.basic import Basic
from n88py.runtime.errors import BasicError, Error
from n88py.storage import programs, recovery
from n88py.storage.errors import StorageError, printable
from n88py.storage.listing import Listing

_RECOVER = re.compile(rb"\s*RECOVER\s*(\d{1,3})?\s*", re.IGNORECASE)


class UnsavedEdits:
    def __init__(self, basic: Basic) -> None:
        self._basic, self._host = basic, basic.pc.host
        self._recovery = recovery.Recovery(self._host.notify)
        self._kept: int | None = None
        """The count of edits that the copy reflects."""
        self._leftovers: list[Path] = []
        """RECOVER's number is a place in this, from 1."""
        self._reminded = False

    def keep(self) -> None:
        """Brings the copy up to date. Piped lines need none."""
        basic = self._basic
        if not self._host.watched:
            return
        if not basic.unsaved:
            self._recovery.discard()
        elif self._kept != basic.program.edits:
            self._kept = basic.program.edits
            self._recovery.keep(basic.listing)

    def close(self) -> None:
        self.keep()
        if path := self._leave_copy():
            self._host.notify(printable(f"Unsaved edits are kept in {path}"))
            self._host.notify("At the next start, RECOVER brings them back.")

    @contextmanager
    def replacing(self) -> Iterator[None]:
        """For a load that was not typed, which must not take the edits with it."""
        self.keep()
        yield
        if path := self._leave_copy():
            self._leftovers.append(path)
            command = _command(len(self._leftovers))
            self._host.notify(f"That replaced unsaved edits: {command} brings them back.")

    def remind(self) -> None:
        """Tells of the copies that earlier starts have left, once."""
        if self._reminded or not self._host.watched:
            return
        self._reminded = True
        self._leftovers += [path for path in recovery.leftovers() if path not in self._leftovers]
        for number, path in enumerate(self._leftovers, 1):
            with suppress(OSError):
                when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
                reminder = f"Unsaved edits of {when}: {_command(number)} brings them back."
                self._basic.say(reminder.encode())

    def obey(self, line: bytes) -> bool:
        """Says whether the line was RECOVER."""
        if not (match := _RECOVER.fullmatch(line)):
            return False
        index = int(match[1] or 1) - 1
        if index not in range(len(self._leftovers)):
            raise BasicError(Error.FILE_NOT_FOUND, f"any older copies are in {recovery.folder()}")
        self._recover(self._leftovers[index])
        return True

    def _recover(self, path: Path) -> None:
        basic = self._basic
        try:
            listing = programs.load(path)
        except StorageError as error:
            raise BasicError(error.number, str(error)) from None
        with self.replacing():
            basic.load(listing, "")
        basic.origin = Listing({}, graphic=listing.graphic)  # It is still unsaved.
        self.keep()
        if os.path.lexists(self._recovery.path):
            path.unlink(missing_ok=True)
        basic.say(b'The program is back. SAVE "NAME" keeps it for good.')

    def _leave_copy(self) -> Path | None:
        left, kept = self._recovery, self._kept is not None
        left.close()
        self._recovery, self._kept = recovery.Recovery(self._host.notify), None
        return left.path if kept and os.path.lexists(left.path) else None


def _command(number: int) -> str:
    return "RECOVER" if number == 1 else f"RECOVER {number}"
