"""Runs a file again whenever an editor saves it."""

from contextlib import suppress
from pathlib import Path

from n88py.hardware.clock import Clock
from n88py.interpreter.prompt import Prompt
from n88py.machine import Machine
from n88py.runtime.errors import BasicError
from n88py.storage import os_files
from n88py.storage.files import loading

_INTERVAL = 0.15


class Watch:
    def __init__(self, machine: Machine, prompt: Prompt, clock: Clock, path: Path) -> None:
        self._machine, self._prompt, self._clock, self._path = machine, prompt, clock, path
        self._ran = self._seen = self._stamp()
        self._listing = machine.as_loaded

    def look(self) -> None:
        """Looks at the file now and at intervals. A change counts once it has settled."""
        before, self._seen = self._seen, self._stamp()
        if self._seen != before and self._was_saved_here():
            self._ran = self._seen
        # The file may be missing for a moment: editors often delete it and rename another.
        elif self._seen == before and self._seen not in (None, self._ran):
            self._ran = self._seen
            self._prompt.request_restart(self._path)
        self._listing = self._machine.as_loaded
        self._clock.at(self._clock.elapsed() + _INTERVAL, self.look)

    def _was_saved_here(self) -> bool:
        """Says whether the file holds a program that SAVE has written since the last look."""
        saved = self._machine.as_loaded
        with suppress(BasicError):
            return saved is not self._listing and loading.load(self._path).lines == saved.lines
        return False

    def _stamp(self) -> tuple[int, int, int] | None:
        with suppress(OSError):
            return os_files.stamp(self._path)
        return None
