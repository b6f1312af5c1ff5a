"""All the code for one program under one set of settings."""

from collections import Counter

from n88py.compiler.lowering import Lowering
from n88py.compiler.python import Region, Ticker, compile_region
from n88py.runtime.errors import Interruption

_COLD_REGION = 16
"""Statements. Most code runs once or never, so little is compiled ahead."""
_WARM_REGION = 200


class Recompile(Interruption):
    """Makes the running code let go, so that better code can take over."""


class Unit:
    def __init__(self, steps: Lowering, ticker: Ticker) -> None:
        self.steps = steps
        self.ticker = ticker
        self.code: dict[int, Region] = {}
        """What runs at each entry point."""
        self.native: dict[int, Region] = {}
        self.examined: set[int] = set()
        """Places that native code has covered, or cannot usefully cover."""
        self.attempts: Counter[int] = Counter()
        """How often each place has been compiled to native code."""
        self.proven: set[int] = set()
        """Places that have run long enough to be worth optimising."""
        self.warm = False
        self._python: dict[int, Region] = {}

    def python_at(self, where: int) -> Region:
        if where not in self._python:
            size, foreign = (_WARM_REGION, self.native) if self.warm else (_COLD_REGION, self.code)
            self._python[where] = compile_region(self.steps, where, size, foreign, self.ticker)
        return self._python[where]

    def warm_up(self) -> None:
        self.warm = True
        self.relink()

    def relink(self) -> None:
        """Python code is compiled afresh, because it must step out where native code starts."""
        self._python.clear()
        self.code.clear()
        self.code.update(self.native)

    def forget_direct_line(self) -> None:
        stale = self.steps.forget_direct_line()
        if not self.examined.isdisjoint(stale):
            self.examined.clear()
            self.attempts.clear()
            self.proven.clear()
            self.native.clear()
            self.relink()
        for where in stale:
            self.code.pop(where, None)
            self._python.pop(where, None)
