"""Runs a program: compiles each region as it is reached, and the hot ones again, better."""

import time

from n88py.compiler import python
from n88py.compiler.builder import Context
from n88py.compiler.lowering import Lowering
from n88py.compiler.python import Region, Ticker
from n88py.compiler.translator import Keywords
from n88py.compiler.unit import Recompile, Unit
from n88py.hardware.computer import Computer
from n88py.runtime import places
from n88py.runtime.state import Settings

_HOT_SECONDS = 0.03
_HOT_AGAIN_SECONDS = 0.01
"""Once llvmlite is loaded, more native code is cheap."""
_SLOWEST_STATEMENT = 50e-6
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


class Engine:
    def __init__(self, context: Context, keywords: Keywords, pc: Computer) -> None:
        self.native_after: float | None = _HOT_SECONDS
        """Busy seconds after which a loop is compiled to native code. None is never."""
        self._context = context
        self._keywords = keywords
        self._pc = pc
        self._ticker = Ticker(pc.clock.work, pc.clock.limit, self._tick)
        self._units: dict[Settings, Unit] = {}
        self.unit = Unit(self.lowering(), self._ticker)
        self._edits = self._direct_lines = -1
        self._heat = 0.0
        self._ticked = self._worked = 0.0

    def lowering(self) -> Lowering:
        return Lowering(self._context, self._keywords)

    def run(self, where: int) -> None:
        """Runs until the program halts, or raises Stopped."""
        self._ticked = time.perf_counter()
        self._pc.clock.hurry()
        while where != places.HALT:
            unit = self._select_unit()
            find, region = unit.code.get, None
            try:
                while where >= 0:
                    while region := find(where):
                        where = region()
                    if where >= 0:
                        unit.code[where] = self.compile_at(unit, where)
                where = ~where
            except Exception as cause:
                where = self._recover(unit, cause, where, region)

    def compile_at(self, unit: Unit, where: int) -> Region:
        if where == places.statement_of(where):
            self._pc.serve()  # A long program with no loop would otherwise never be looked at.
        region = unit.python_at(where)
        self._ticked = time.perf_counter()  # Compiling is no sign of a hot loop.
        return region

    def _recover(self, unit: Unit, cause: Exception, entry: int, running: Region | None) -> int:
        where = python.locate(cause.__traceback__)
        if where is None:
            where = getattr(running, "failed_at", entry)
        step = unit.steps.get(where)
        ticking = step is not None and step.op == "tick"
        onward = step.next if step and ticking and step.next is not None else where
        try:
            if not isinstance(cause, Recompile):
                raise cause
            self._improve(unit, onward)
        except Exception as error:
            raise Stopped(error, where, ticking, onward) from None
        return onward

    def _improve(self, unit: Unit, hot: int) -> None:
        if not unit.warm:
            unit.warm_up()
        if hot not in unit.examined and self.native_after is not None:
            from n88py.compiler import native

            works = native.install(unit, hot, self._context.state.stack, self._pc)
            self.native_after = min(self.native_after, _HOT_AGAIN_SECONDS) if works else None
        self._heat, self._ticked = 0.0, time.perf_counter()

    def _select_unit(self) -> Unit:
        state = self._context.state
        if self._edits != state.program.edits:
            self._edits = state.program.edits
            self._units.clear()
        if self._direct_lines != state.program.direct_lines:
            self._direct_lines = state.program.direct_lines
            for unit in self._units.values():
                unit.forget_direct_line()
        if state.settings not in self._units:
            if len(self._units) >= _MOST_UNITS:
                del self._units[next(iter(self._units))]
            self._units[state.settings] = Unit(self.lowering(), self._ticker)
        self.unit = self._units[state.settings]
        return self.unit

    def _tick(self) -> None:
        """Serves the machine, and notices a program that keeps the processor busy."""
        started = time.perf_counter()
        self._pc.attend()
        now, work = time.perf_counter(), self._ticker.work.cell_contents
        # Time beyond what the work can explain was a wait for a key. Any wait cools a program down.
        busy = min(started - self._ticked, (work - self._worked) * _SLOWEST_STATEMENT)
        self._heat = max(0.0, self._heat + busy - (now - self._ticked - busy))
        self._ticked, self._worked = now, work
        threshold = self.native_after
        if threshold is None and not self.unit.warm:
            threshold = _HOT_SECONDS
        if threshold is not None and self._heat >= threshold:
            raise Recompile
