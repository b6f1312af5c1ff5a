"""A record of the times of day that a program has read, so that a replay can read the same."""

from bisect import bisect_right
from collections import deque
from datetime import datetime
from operator import itemgetter

_MOST_KEPT = 600


class Readings:
    """A reading's turn is the work done before it, and the count of readings since that work."""

    def __init__(self, original: "Readings | None" = None) -> None:
        """With an original, each reading gives what that one gave at the same turn."""
        self._script = list(original._changes) if original else []
        self._changes: deque[tuple[tuple[float, int], datetime]] = deque(maxlen=_MOST_KEPT)
        self._turn = -1.0, 0

    def take(self, work: float, now: datetime) -> datetime:
        self._turn = work, self._turn[1] + 1 if self._turn[0] == work else 0
        if passed := bisect_right(self._script, self._turn, key=itemgetter(0)):
            return self._script[passed - 1][1]
        now = now.replace(microsecond=0)
        if not self._changes or self._changes[-1][1] != now:
            self._changes.append((self._turn, now))
        return now
