"""The prompt's care for unsaved edits, and its RECOVER command, which is no keyword."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from n88py.keywords.basic import Basic
from n88py.machine import as_basic_error
from n88py.runtime.errors import BasicError, Error
from n88py.storage import programs
from n88py.storage.errors import printable
from n88py.storage.listing import Listing
from n88py.storage.safety import recovery

_RECOVER = re.compile(rb"\s*RECOVER\s*(\d{1,3})?\s*", re.IGNORECASE)


class UnsavedEdits:
    def __init__(self, basic: Basic) -> None:
        self._basic, self._host = basic, basic.pc.host
        self._recovery = recovery.Recovery(self._host.notify)
        self._kept: Listing | None = None
        """What the copy holds."""
        self._edits, self._origin = -1, basic.origin
        """How the program stood when the copy was last brought up to date."""
        self._leftovers: list[Path] = []
        """RECOVER's number is a place in this, from 1."""
        self._reminded = False

    def keep(self) -> None:
        """Brings the copy up to date. Piped lines need none."""
        basic = self._basic
        if not self._host.watched:
            return
        if self._was_replaced() and (path := self._leave_copy()):
            self._leftovers.append(path)
            command = _command(len(self._leftovers))
            self._host.notify(f"That replaced unsaved edits: {command} brings them back.")
        if not basic.unsaved:
            self._recovery.discard()
            self._kept = None
        elif self._edits != basic.program.edits or not self._kept:
            self._kept = basic.listing
            self._recovery.keep(self._kept)
        self._edits, self._origin = basic.program.edits, basic.origin

    def _was_replaced(self) -> bool:
        """By another program. SAVE and NEW give a new origin too, but the user means those."""
        origin, kept = self._basic.origin, self._kept
        from_file = bool(self._basic.name or origin.lines)
        return (
            origin is not self._origin and from_file and bool(kept and kept.lines != origin.lines)
        )

    def close(self) -> None:
        self.keep()
        if path := self._leave_copy():
            self._host.notify(printable(f"Unsaved edits are kept in {path}"))
            self._host.notify("At the next start, RECOVER brings them back.")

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
        with as_basic_error():
            listing = programs.load(path)
        basic.load(listing, "")
        self.keep()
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
