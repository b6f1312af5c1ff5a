"""The page has no threads, so it does slow jobs in the time that a game spends waiting."""

import time
from collections.abc import Iterator
from itertools import chain

_LEAST_SECONDS = 0.004
"""A game that has no time to spare needs the job most, so each turn lasts at least this long."""
_MOST_SECONDS = 0.012


class SpareTime:
    def __init__(self) -> None:
        self._slices: Iterator[None] = iter(())

    def add(self, job: Iterator[None]) -> None:
        self._slices = chain(self._slices, job)

    def use(self, until: float) -> None:
        now = time.perf_counter()
        end = now + min(max(until - now, _LEAST_SECONDS), _MOST_SECONDS)
        for _ in self._slices:
            if time.perf_counter() > end:
                return
        self._slices = iter(())
