"""Keeps the copy of unsaved edits up to date, and tells of those that were left."""

import os
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from n88py.charset import printable
from n88py.hardware.computer import Computer
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.storage.files import loading
from n88py.storage.formats.listing import Listing
from n88py.workspace import recovery
from n88py.workspace.workspace import Workspace


class UnsavedEdits:
    def __init__(self, workspace: Workspace, program: Program, pc: Computer) -> None:
        self._workspace, self._program, self._pc, self._host = workspace, program, pc, pc.host
        self._recovery = recovery.Recovery(self._program.parser, self._host.notify)
        self._kept: Listing | None = None
        """What the copy holds."""
        self._edits, self._origin = -1, workspace.origin
        """How the program stood when the copy was last brought up to date."""
        self._leftovers: dict[int, Path] = {}
        """By RECOVER's number."""
        self._reminded = False

    def keep(self) -> None:
        """Brings the copy up to date. Piped lines need none."""
        workspace = self._workspace
        if not self._host.realtime:
            return
        if self._was_replaced() and (path := self._leave_copy()):
            command = _command(self._offer(path))
            self._host.notify(f"That replaced unsaved edits: {command} brings them back.")
        if not workspace.unsaved:
            self._recovery.discard()
            self._kept = None
        elif self._edits != self._program.edits or not self._kept:
            self._kept = workspace.listing
            self._recovery.keep(self._kept)
        self._edits, self._origin = self._program.edits, workspace.origin

    def _was_replaced(self) -> bool:
        """By another program. SAVE and NEW give a new origin too, but the user means those."""
        origin, kept = self._workspace.origin, self._kept
        from_file = bool(self._workspace.name or origin.lines)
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
        if self._reminded or not self._host.realtime:
            return
        self._reminded = True
        for path in recovery.leftovers():
            if path not in self._leftovers.values():
                self._offer(path)
        for number, path in self._leftovers.items():
            with suppress(OSError):
                when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
                reminder = f"Unsaved edits of {when}: {_command(number)} brings them back."
                self._pc.text.say(reminder.encode())

    def recover(self, number: int) -> None:
        if number not in self._leftovers:
            raise BasicError(Error.FILE_NOT_FOUND, "any older copies are in {}", recovery.folder())
        path, workspace = self._leftovers[number], self._workspace
        listing = loading.load(path)
        workspace.replace(listing, "")
        self.keep()
        workspace.origin = Listing({}, graphic=listing.graphic)  # It is still unsaved.
        self.keep()
        if os.path.lexists(self._recovery.path):
            path.unlink(missing_ok=True)
            del self._leftovers[number]
        self._pc.text.say(b'The program is back. SAVE "NAME" keeps it for good.')

    def _offer(self, path: Path) -> int:
        number = next(number for number in count(1) if number not in self._leftovers)
        self._leftovers[number] = path
        return number

    def _leave_copy(self) -> Path | None:
        left, kept = self._recovery, self._kept is not None
        left.close()
        self._recovery, self._kept = (
            recovery.Recovery(self._program.parser, self._host.notify),
            None,
        )
        return left.path if kept and os.path.lexists(left.path) else None


def _command(number: int) -> str:
    return "RECOVER" if number == 1 else f"RECOVER {number}"
