"""Keeps the copy of unsaved edits up to date, and offers earlier copies to RECOVER."""

import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from n88py.folders import in_page
from n88py.hardware.computer import Computer
from n88py.messages import Message, off_the_web
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.storage.files import loading
from n88py.storage.formats.listing import Listing
from n88py.workspace import recovery
from n88py.workspace.workspace import Workspace

_REMINDER_DAYS, _MOST_REMINDERS = 7, 3


class UnsavedEdits:
    def __init__(self, workspace: Workspace, program: Program, pc: Computer) -> None:
        self._workspace, self._program, self._pc, self._host = workspace, program, pc, pc.host
        self._recovery = recovery.Recovery(self._program.parser, self._host.notify)
        self._copied: Listing | None = None
        self._edits, self._loads = -1, workspace.loads
        self._copied_draft: Mapping[int, bytes] = {}
        """These tell how the program stood when the copy was last brought up to date."""
        self._leftovers: dict[int, Path] = {}
        """RECOVER's number chooses one of these copies."""
        self._reminded = False
        self._unasked: dict[int, bytes] | None = None
        """These lines came back without RECOVER, so NEW must not be the end of them."""
        self.draft: Mapping[int, bytes] = {}
        """An editor has these lines, which are not in the program yet. The copy has them too."""
        self.collect_draft: Callable[[], None] = lambda: None
        """This has the editor bring `draft` up to date, which it otherwise does only at rests."""

    @property
    def copy(self) -> Path | None:
        """This file holds the unsaved edits, if there are any."""
        return self._recovery.path if self._copied else None

    def keep(self) -> None:
        """Brings the copy up to date. Lines that come from a pipe need no copy."""
        workspace = self._workspace
        if not self._host.realtime:
            return
        if self._loads != workspace.loads:
            self._note_load()
        stands = self._program.edits, self.draft
        if not (workspace.unsaved or self.draft):
            self._recovery.discard()
            self._copied = None
        elif stands != (self._edits, self._copied_draft) or not self._copied:
            listing, self._copied_draft = workspace.listing, dict(self.draft)
            lines = dict(sorted({**listing.lines, **self.draft}.items()))
            self._copied = listing._replace(lines=lines)
            self._recovery.keep(self._copied)
        self._edits = self._program.edits

    def keep_all(self) -> None:
        """Copies even what was typed a moment ago. Call this before the program is replaced."""
        self.collect_draft()
        self.keep()

    def _note_load(self) -> None:
        """Leaves the copy for RECOVER if another program has replaced the edits. NEW does not."""
        workspace, copied = self._workspace, self._copied
        self._loads, self.draft = workspace.loads, {}
        if not copied or copied.lines == self._program.lines:
            return
        from_file = workspace.name or workspace.origin.lines
        if (from_file or copied.lines == self._unasked) and (path := self._leave_copy()):
            command = _command(self._offer(path))
            self._host.notify(Message("That replaced unsaved edits: {} brings them back.", command))

    def close(self) -> None:
        self.keep()
        if (path := self._leave_copy()) and not in_page():  # A page reminds of them at once.
            self._host.notify(Message("Unsaved edits are kept in {}", path))
            self._host.notify(Message("At the next start, RECOVER brings them back."))

    def remind(self) -> None:
        """Mentions the recent copies that were left behind, the first time that it is called."""
        if self._reminded or not self._host.realtime:
            return
        self._reminded = True
        for path in recovery.leftovers(_REMINDER_DAYS)[:_MOST_REMINDERS]:
            self._offer(path)
        for number, path in self._leftovers.items():
            with suppress(OSError):
                when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
                reminder = Message(
                    "Unsaved edits of {}: {} brings them back.", when, _command(number)
                )
                self._pc.text.say(reminder.for_screen(self._pc.text.graphic))

    def recover(self, number: int) -> None:
        """Loads a copy. Those that were not mentioned take the numbers that are still free."""
        if number not in self._leftovers and self._reminded:
            for older in recovery.leftovers():
                self._offer(older)
        if number not in self._leftovers:
            advice = off_the_web(Message("any older copies are in {}", recovery.folder()))
            raise BasicError(Error.FILE_NOT_FOUND, advice)
        if self._take_up(self._leftovers[number]):
            del self._leftovers[number]
        done = Message('The program is back. SAVE "NAME" keeps it for good.')
        self._pc.text.say(done.for_screen(self._pc.text.graphic))

    def resume(self, path: Path) -> None:
        """Loads a copy that the user has not asked for."""
        self._take_up(path)
        self._unasked = self._workspace.listing.lines

    def _take_up(self, path: Path) -> bool:
        """Loads a copy, and deletes it once it has been copied anew. Says whether that was done."""
        workspace, listing = self._workspace, loading.load(path)
        workspace.replace(listing, "")
        self.keep()
        workspace.origin = Listing({}, graphic=listing.graphic)  # The program is unsaved.
        self.keep()
        if is_copied := os.path.lexists(self._recovery.path):
            path.unlink(missing_ok=True)
        return is_copied

    def _offer(self, path: Path) -> int:
        """Returns RECOVER's number for a copy, and gives it one if it has none."""
        numbers = (number for number, known in self._leftovers.items() if known == path)
        number = next(numbers, 0) or next(n for n in count(1) if n not in self._leftovers)
        self._leftovers[number] = path
        return number

    def _leave_copy(self) -> Path | None:
        """Starts a new copy, and returns the path of the old one if that holds edits."""
        left, had_edits, self._copied = self._recovery, self._copied is not None, None
        left.close()
        self._recovery = recovery.Recovery(self._program.parser, self._host.notify)
        return left.path if had_edits and os.path.lexists(left.path) else None


def _command(number: int) -> str:
    return "RECOVER" if number == 1 else f"RECOVER {number}"
