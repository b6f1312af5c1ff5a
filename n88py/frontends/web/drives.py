"""The page's drives: what is on them, what is dropped on them, and when they are stored."""

import os
import time
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from n88py.frontends.web import arrivals
from n88py.frontends.web.keeping import Keeper, NamedBytes, Storage, is_work
from n88py.frontends.web.opening import Host, LatestWork, Opener
from n88py.messages import Message, translate
from n88py.runtime.errors import BasicError
from n88py.storage import os_files
from n88py.storage.backup import versions
from n88py.storage.errors import located

if TYPE_CHECKING:
    from n88py.frontends.web.files_box import FilesBox

HOME = 8
"""This drive always has the visitor's files, wherever drive 1 has gone."""

_MOST_DROPPED, _MOST_DROPPED_BYTES = 1000, 64 << 20
_VERSION_BYTES = 32 << 20
"""Versions are thinned to this size, because every start reads them all into memory."""
_LONGEST_WAIT = 3.0
_LEAST_INTERVAL, _STORING_SHARE = 0.25, 0.1
"""A program that writes all the time is stopped for storing no more than this."""
_FULL = Message(
    "The browser's storage is full, so your latest changes are not kept. "
    "Use Files to download them, or to make room."
)
_TAKEN = Message("The last changes in this tab are not kept. Download them first.")
_BLOCKED = Message(
    "This browser does not let the page keep anything. Use Files to download what you save."
)
_CLEARED = Message("The browser's storage was cleared. This tab has stored your files again.")
_WARNINGS = {"": Message(), "QuotaExceededError": _FULL, "ConstraintError": _TAKEN}


class Drives:
    def __init__(
        self, host: Host, storage: Storage, contents: Path, drive: Path, program: str
    ) -> None:
        self._host, self._storage, self.home = host, storage, drive
        self.program = drive / program if program else None
        records, *old_stores = storage.read()
        self._keeper = Keeper(storage, drive, records)
        os.chdir(drive)
        for old in old_stores:
            arrivals.adopt_old_store(drive, {each.name: each.data.to_bytes() for each in old})
        self._originals = arrivals.Originals(contents / "files", drive)
        self._originals.give(self.program)
        self._opener = Opener(host, drive, self.program)
        self._latest = LatestWork(self._opener)
        self._sent_at = self._next_at = 0.0
        self._has_unstored_work = False
        self._warning = ""
        versions.thin(_VERSION_BYTES)

    @cached_property
    def box(self) -> "FilesBox":
        from n88py.frontends.web.files_box import FilesBox

        return FilesBox(self._opener, self._originals, self._keeper, self._storage)

    def mounts(self) -> dict[int, Path]:
        return {1: self.home, HOME: self.home}

    def begin(self) -> None:
        """Opens the page's program, or else brings back the work of the last visit."""
        if self.program:
            if self._latest.is_unsaved:
                kept = translate("Your unsaved edits are kept. Stop the program, and type RECOVER.")
                self._host.notify(kept)
            self.run(self.program)
        else:
            welcome = translate("Press Demos for some programs to try.")
            self._host.notify(self._latest.bring_back() or welcome)

    def run(self, path: Path) -> None:
        self._opener.run(path)

    # Dropping

    def admits(self, name: str, size: int, count: int, total: int) -> bool:
        """Says whether a drop is within its limits. `count` and `total` include this file."""
        if size > os_files.MAX_FILE_BYTES:
            limit = os_files.MAX_FILE_BYTES >> 20
            refusal = translate("Nothing was stored: {} is over the limit of {} MB.", name, limit)
        elif count > _MOST_DROPPED or total > _MOST_DROPPED_BYTES:
            most = _MOST_DROPPED, _MOST_DROPPED_BYTES >> 20
            refusal = translate("Nothing was stored: the limit is {} files and {} MB.", *most)
        else:
            return True
        self._host.notify(refusal)
        return False

    def dropped(self, files: Iterable[NamedBytes]) -> None:
        """Stores the files. One that comes alone is opened too, unless it is only data."""
        from n88py.storage.files import catalogue

        paths, fault = [], ""
        try:
            for file in files:
                paths.append(arrivals.store_dropped(self.home, file.name, file.data.to_bytes()))
            is_alone = len(paths) == 1 and paths[0].parent == self.home
            if is_alone and catalogue.can_open(paths[0].name, paths[0].read_bytes()):
                self._host.open(self._opener.mount_for(paths[0]))
        except BasicError as error:
            fault = error.detail.for_user()
        self._host.notify(f"{self._whereabouts(paths)} {fault}".strip())

    def _whereabouts(self, paths: list[Path]) -> str:
        first = self._host.machine.mounts.drive(1).path
        number = 1 if first == self.home else HOME
        if len(paths) != 1:
            return translate("{} files are stored on drive {}.", len(paths), number)
        name = located(paths[0])
        if first.is_relative_to(paths[0]):
            return translate("{} is drive 1 now. Your other files are on drive {}.", name, HOME)
        return translate("{} is stored on drive {}.", name, number)

    # Storing

    @property
    def is_busy(self) -> bool:
        """The machine waits, and the screen stays as it is, while the browser stores a change."""
        return bool(self._keeper.pending) and time.perf_counter() - self._sent_at < _LONGEST_WAIT

    def tick(self) -> None:
        self._latest.follow()
        is_due = not self._host.machine.running or time.perf_counter() > self._next_at
        if is_due and self._storage.touched() and self._find_changes():
            self._send()

    def keep(self) -> None:
        """Stores any changes now. That also finds out whether this tab still owns the files."""
        self._find_changes()
        self._send()

    def stored(self, error: str) -> None:
        """Takes the outcome of a transaction, which is the name of the browser's error if any."""
        self._keeper.ended(has_succeeded=not error)
        now = time.perf_counter()
        self._next_at = now + max(_LEAST_INTERVAL, (now - self._sent_at) / _STORING_SHARE)
        self._has_unstored_work &= bool(error or self._keeper.pending)
        if error == "ConstraintError" and not self._has_unstored_work:
            return
        warning = _WARNINGS.get(error, _BLOCKED).for_user()
        if warning and (warning != self._warning or not self._host.machine.running):
            self._host.notify(warning)
        elif self._warning and not warning:
            self._host.notify(translate("Your files are kept in this browser again."))
        self._warning = warning
        self._storage.warn(warning)

    def cleared(self) -> None:
        self._keeper.forget_stored()
        self.keep()
        self._host.notify(_CLEARED.for_user())

    def is_at_risk(self) -> bool:
        """Says whether closing the tab would lose work."""
        return bool(self._warning) and self._has_unstored_work

    def _find_changes(self) -> bool:
        changes = self._keeper.changes()
        if self._sent_at:  # The first changes are only the files that the page has put there.
            self._has_unstored_work |= any(map(is_work, changes))
        return bool(changes)

    def _send(self) -> None:
        self._sent_at = time.perf_counter()
        self._keeper.send()
