"""Notices when an editor saves a file."""

import time
from pathlib import Path

_INTERVAL = 0.15


class Watch:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._reported = self._seen = self._stamp()
        self._looked_at = 0.0

    def was_saved(self) -> bool:
        """True once for each change, when the file has stopped changing."""
        now = time.monotonic()
        if now - self._looked_at < _INTERVAL:
            return False
        self._looked_at = now
        before, self._seen = self._seen, self._stamp()
        if self._seen != before or self._seen in (None, self._reported):
            return False
        self._reported = self._seen
        return True

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:  # Editors often delete the file and rename another to take its place.
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino
