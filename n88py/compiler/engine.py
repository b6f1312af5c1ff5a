"""Runs a program: compiles each region as it is reached, and the hot ones again, better."""

import time
from collections.abc import Callable

from n88py.compiler import python
from n88py.compiler.builder import Context
from n88py.compiler.lowering import Lowering
from n88py.compiler.python import Region, Ticker
from n88py.compiler.translator import Keywords
from n88py.hardware.computer import Computer
from n88py.runtime import places
from n88py.runtime.errors import Interruption
from n88py.runtime.state import Settings

_COLD_REGION = 16
"""Statements. Most code runs once or never, so little is compiled ahead."""
_WARM_REGION = 200
_WARM_SECONDS = 0.01
_HOT_SECONDS = 0.04
_MOST_UNITS = 64


class Stopped(Exception):
    """Something was raised in a step."""

    def __init__(self, cause: Exception, where: int, ticking: bool, onward: int) -> None:
        self.cause = cause
        self.where = where
        self.ticking = ticking
        """It came between two steps' work, and not in a wait or a fault."""
        self.onward = onward
        """Where the program carries on as if nothing had happened."""


class _Recompile(Interruption):
    """Makes the running code let go, so that better code can take over."""


class Unit:
    """All the code for one program under one set of settings."""

    def __init__(self, steps: Lowering) -> None:
        self.steps = steps
        self.code: dict[int, Region] = {}
        self.python: dict[int, Region] = {}
        self.native: dict[int, Region] = {}
        self.examined: set[int] = set()
        """Places that native code has covered, or cannot."""
        self.size = _COLD_REGION

    def relink(self) -> None:
        """Python code is compiled afresh, because it must step out where native code starts."""
        self.python.clear()
        self.code.clear()
        self.code.update(self.native)


class Engine:
    def __init__(self, context: Context, keywords: Keywords, pc: Computer) -> None:
        self.native_after: float | None = _HOT_SECONDS
        """Busy seconds after which a loop is compiled to native code. None is never."""
        self._context = context
        self._keywords = keywords
        self._pc = pc
        self._ticker = Ticker(pc.clock.work, pc.clock.limit, self._tick)
        self._units: dict[Settings, Unit] = {}
        self._unit = Unit(self.lowering())
        self._edits = self._direct_lines = -1
        self._heat = 0.0
        self._ticked = 0.0

    def lowering(self) -> Lowering:
        return Lowering(self._context, self._keywords)

    def run(self, where: int) -> None:
        """Runs until the program halts, or raises Stopped."""
        self._ticked = time.perf_counter()
        self._pc.clock.hurry()
        while where != places.HALT:
            unit = self._select_unit()
            find = unit.code.get
            try:
                while where >= 0:
                    while region := find(where):
                        where = region()
                    if where >= 0:
                        unit.code[where] = self._python(unit, where)
                where = ~where
            except Exception as cause:
                where = self._recover(unit, cause, where)

    def _recover(self, unit: Unit, cause: Exception, entry: int) -> int:
        where = python.locate(cause.__traceback__)
        if where is None:
            where = getattr(unit.native.get(entry), "failed_at", entry)
        step = unit.steps.get(where)
        ticking = step is not None and step.op == "tick"
        onward = step.next if step and ticking and step.next is not None else where
        if not isinstance(cause, _Recompile):
            raise Stopped(cause, where, ticking, onward) from None
        if unit.size == _COLD_REGION:
            unit.size = _WARM_REGION
            unit.relink()
        if self.native_after is not None and self._heat >= self.native_after:
            self._heat = 0.0
            if onward not in unit.examined:
                self._go_native(unit, onward)
        self._ticked = time.perf_counter()
        return onward

    def _go_native(self, unit: Unit, hot: int) -> None:
        try:
            from n88py.compiler import native
        except ImportError:
            self.native_after = None
            return
        fallback: Callable[[int], int] = lambda where: self._python(unit, where)()  # noqa: E731
        native.install(unit, hot, self._context.state.stack, self._pc, self._ticker, fallback)

    def _python(self, unit: Unit, where: int) -> Region:
        if where not in unit.python:
            region = python.compile_region(unit.steps, where, unit.size, unit.native, self._ticker)
            unit.python[where] = region
            self._ticked = time.perf_counter()  # Compiling is no sign of a hot loop.
        return unit.python[where]

    def _select_unit(self) -> Unit:
        state = self._context.state
        if self._edits != state.program.edits:
            self._edits = state.program.edits
            self._units.clear()
        if self._direct_lines != state.program.direct_lines:
            self._direct_lines = state.program.direct_lines
            for unit in self._units.values():
                _forget_direct_line(unit)
        if state.settings not in self._units:
            if len(self._units) >= _MOST_UNITS:
                del self._units[next(iter(self._units))]
            self._units[state.settings] = Unit(self.lowering())
        self._unit = self._units[state.settings]
        return self._unit

    def _tick(self) -> float:
        """Serves the machine, and notices a program that keeps the processor busy."""
        started = time.perf_counter()
        self._pc.attend()
        now = time.perf_counter()
        # One long gap is a wait for a key, and time spent waiting cools the program down.
        self._heat = max(0.0, self._heat + min(started - self._ticked, 0.01) - (now - started))
        self._ticked = now
        warm = self._unit.size == _COLD_REGION and self._heat >= _WARM_SECONDS
        if warm or (self.native_after is not None and self._heat >= self.native_after):
            raise _Recompile
        return self._pc.clock.native_limit


def _forget_direct_line(unit: Unit) -> None:
    stale = {where for where in unit.steps if places.line_of(where) == places.DIRECT}
    if stale & unit.examined:
        unit.examined.clear()
        unit.native.clear()
        unit.relink()
    for where in stale:
        del unit.steps[where]
        unit.code.pop(where, None)
        unit.python.pop(where, None)
