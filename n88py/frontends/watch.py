"""Runs a file again whenever an editor saves it."""

from pathlib import Path

from n88py.hardware.clock import Clock
from n88py.interpreter.prompt import Prompt

_INTERVAL = 0.15


class Watch:
    def __init__(self, prompt: Prompt, clock: Clock, path: Path) -> None:
        self._prompt, self._clock, self._path = prompt, clock, path
        self._ran = self._seen = self._stamp()

    def look(self) -> None:
        """Goes on looking by itself. A change counts when the file has stopped changing."""
        before, self._seen = self._seen, self._stamp()
        if self._seen == before and self._seen not in (None, self._ran):
            self._ran = self._seen
            self._prompt.request_restart(self._path)
        self._clock.at(self._clock.elapsed() + _INTERVAL, self.look)

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self._path.stat()
        except OSError:  # Editors often delete the file and rename another to take its place.
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino
