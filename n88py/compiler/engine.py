"""Runs a program in tiers: cold Python code, warm Python code, and native code for hot loops."""

import time

from n88py.compiler.builder import Context
from n88py.compiler.python.region import TRANSFER, Region, locate
from n88py.compiler.steps import Location, Safepoint, StepOp
from n88py.compiler.templates import Instance
from n88py.compiler.unit import Recompile, Unit
from n88py.hardware.computer import Computer
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.settings import Settings

_HOT_SECONDS = 0.03
_HOT_SOONER_SECONDS = 0.01
"""Once llvmlite is loaded, more native code is cheap. And a long count will repay loading it."""
_LONG_COUNT = 300_000
"""Passes, which take Python about as long as a first compiling."""
_SLOWEST_STATEMENT = 50e-6
_MOST_UNITS = 64


class Stopped(Exception):
    """Something was raised in a step."""

    def __init__(
        self, cause: Exception, location: Location, resume_at: CodeAddress, at_safepoint: bool
    ) -> None:
        self.cause = cause
        self.location = location
        self.resume_at = resume_at
        """Where the program carries on as if nothing had happened."""
        self.at_safepoint = at_safepoint
        """Rather than in a wait or a fault."""


class Engine:
    def __init__(self, context: Context) -> None:
        self.native_after: float | None = _HOT_SECONDS
        """Busy seconds after which a loop is compiled to native code. None is never."""
        self._context = context
        self._pc = pc = context.part(Computer)
        self.safepoint = Safepoint(pc.clock.work, pc.clock.limit, self._serve)
        self._units: dict[Settings, Unit] = {}
        self.unit = Unit(context, self.safepoint)
        self._compiled_for = (-1, -1)
        self._direct_lines = -1
        self._heat = 0.0
        self._served_at = self._work_when_served = 0.0

    def run(self, address: CodeAddress, from_safepoint: bool = False) -> None:
        """Runs until the program halts, or raises Stopped."""
        if from_safepoint:
            try:
                self._pc.safepoint()
            except Exception as cause:
                raise Stopped(cause, Location(address), address, at_safepoint=True) from None
        else:
            self._pc.clock.request_safepoint()
        self._served_at = time.perf_counter()
        state = self._context.state
        while address != code_address.HALT:
            # Traced code has other steps, so it takes over or gives way between two statements.
            stale = state.tracing_is_stale and not state.run.suspended
            if stale and not code_address.step_of(address):
                state.sync_tracing()
                stale = False
            unit = self._select_unit()
            find, region = unit.code.get, None
            try:
                if stale:
                    address = CodeAddress(unit.rest_of_statement(address)() & ~TRANSFER)
                    continue
                while not address & TRANSFER:
                    while region := find(address):
                        address = region()
                    if address & TRANSFER:
                        break
                    if address == code_address.statement_of(address):
                        self._pc.pump_events()  # A long program with no loop has no safepoint.
                    if region := unit.cold_at(address):
                        self._served_at = time.perf_counter()
                        address = region()
                    else:
                        unit.code[address] = self.compile_at(unit, address)
                    self._served_at = time.perf_counter()  # Compiling is no sign of a hot loop.
                address = CodeAddress(address ^ TRANSFER)
            except Exception as cause:
                address = self._recover(unit, cause, address, region)

    def compile_at(self, unit: Unit, address: CodeAddress) -> Region:
        return unit.python_at(address)

    def _recover(
        self, unit: Unit, cause: Exception, entry: CodeAddress, running: Region | None
    ) -> CodeAddress:
        in_native_code = getattr(running, "failed_at", None)
        location = in_native_code or locate(cause.__traceback__) or Location(entry)
        if isinstance(running, Instance):
            location = running.located(location)
            location = location._replace(address=unit.steps.lower_generally(location.address))
        step = unit.steps.get(location.address)
        after = step.next if step and step.op is StepOp.SAFEPOINT else None
        resume_at = location.address if after is None else after
        try:
            if not isinstance(cause, Recompile):
                raise cause
            self._tier_up(unit, resume_at)
        except Exception as error:
            raise Stopped(error, location, resume_at, at_safepoint=after is not None) from None
        return resume_at

    def _tier_up(self, unit: Unit, hot: CodeAddress) -> None:
        if not unit.warm:
            unit.warm_up()
        if hot not in unit.examined and self.native_after is not None:
            from n88py.compiler import native

            works = native.install(unit, hot, self._context.state.stack, self._pc)
            self.native_after = min(self.native_after, _HOT_SOONER_SECONDS) if works else None
        self._heat, self._served_at = 0.0, time.perf_counter()

    def _select_unit(self) -> Unit:
        state = self._context.state
        if self._compiled_for != (state.program.edits, self._pc.power_cycles):
            self._compiled_for = state.program.edits, self._pc.power_cycles
            self._units.clear()
        if self._direct_lines != state.program.direct_lines:
            self._direct_lines = state.program.direct_lines
            for unit in self._units.values():
                unit.forget_direct_line()
        if state.settings not in self._units:
            if len(self._units) >= _MOST_UNITS:
                del self._units[next(iter(self._units))]
            self._units[state.settings] = Unit(self._context, self.safepoint)
        self.unit = self._units[state.settings]
        return self.unit

    def _serve(self) -> None:
        """Serves the machine, and notices a program that keeps the processor busy."""
        started = time.perf_counter()
        work = self.safepoint.work.cell_contents
        # Time beyond what the work can explain was a wait for a key. Any wait cools a program down.
        busy = min(started - self._served_at, (work - self._work_when_served) * _SLOWEST_STATEMENT)
        self._heat += busy
        try:
            self._pc.safepoint()
        finally:
            now = time.perf_counter()
            self._heat = max(0.0, self._heat - (now - self._served_at - busy))
            self._served_at, self._work_when_served = now, work
        threshold = self.native_after
        if threshold is None and not self.unit.warm:
            threshold = _HOT_SECONDS
        if threshold is not None and (self._heat >= threshold or self._has_far_to_go()):
            raise Recompile

    def _has_far_to_go(self) -> bool:
        state = self._context.state
        is_busy = self._heat >= _HOT_SOONER_SECONDS
        return is_busy and state.stack.passes_left(state.variables) >= _LONG_COUNT
