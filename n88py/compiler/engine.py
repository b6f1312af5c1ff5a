"""The engine runs a program in tiers: templates, cold and warm Python code, and native code."""

import time
from collections.abc import Callable

from n88py.compiler.builder import Context
from n88py.compiler.python.region import TRANSFER, Region, locate
from n88py.compiler.steps import Location, Safepoint, StepOp
from n88py.compiler.templates import Instance
from n88py.compiler.tiers import Policy
from n88py.compiler.unit import Recompile, Unit
from n88py.hardware.computer import Computer
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.settings import Settings

_SLOWEST_STATEMENT = 50e-6
_MOST_HEAT = 0.05
_MOST_UNITS = 64


class Stopped(Exception):
    """A step has raised an exception."""

    def __init__(
        self, cause: Exception, location: Location, resume_at: CodeAddress, at_safepoint: bool
    ) -> None:
        self.cause = cause
        self.location = location
        self.resume_at = resume_at
        """The program can carry on here as if nothing had happened."""
        self.at_safepoint = at_safepoint
        """This is false if the program stopped in a wait or at an error."""


class Engine:
    def __init__(self, context: Context) -> None:
        self.policy = Policy()
        self.first_code: Callable[[Unit, CodeAddress], Region] = Unit.python_at
        """This compiles an entry point that has no code yet."""
        self._context = context
        self._pc = pc = context.part(Computer)
        self.safepoint = Safepoint(pc.clock.work, pc.clock.limit, self._serve)
        self._units: dict[Settings, Unit] = {}
        self.unit = Unit(context, self.safepoint)
        self._compiled_for = (-1, -1)
        self._direct_lines = -1
        self._heat = 0.0
        """The program has lately been busy for this many seconds more than it has waited."""
        self._busy_in_same_code = 0.0
        """The program has been busy for this long since code was last compiled or chosen."""
        self._served_at = self._work_when_served = 0.0

    def run(self, address: CodeAddress, from_safepoint: bool = False) -> None:
        """Runs until the program halts, or raises Stopped."""
        if from_safepoint:
            try:
                self._pc.safepoint()
                if self._wants_better_code():  # A page pauses a game at nearly every safepoint.
                    self._tier_up(self._select_unit(), address)
            except Exception as cause:
                raise Stopped(cause, Location(address), address, at_safepoint=True) from None
        else:
            self._pc.clock.request_safepoint()
        self._served_at = time.perf_counter()
        state = self._context.state
        while address != code_address.HALT:
            # Traced code has other steps, so tracing only starts or stops between two statements.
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
                    is_long = len(unit.steps) >= self.policy.templates_after
                    if is_long and (region := unit.cold_at(address)):
                        self._served_at = time.perf_counter()
                        address = region()
                    else:
                        unit.code[address] = self.first_code(unit, address)
                    # Compiling is not a sign of a hot loop, and more of the loop may follow.
                    self._busy_in_same_code, self._served_at = 0.0, time.perf_counter()
                address = CodeAddress(address ^ TRANSFER)
            except Exception as cause:
                address = self._recover(unit, cause, address, region)

    def _recover(
        self, unit: Unit, cause: Exception, entry: CodeAddress, running: Region | None
    ) -> CodeAddress:
        in_native_code = getattr(running, "failed_at", None)
        location = in_native_code or locate(cause.__traceback__) or Location(entry)
        if isinstance(running, Instance):
            location = running.located(location)
            location = location._replace(address=unit.steps.leave_template(location.address))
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
        """Runs between two steps, just after a safepoint."""
        from n88py.compiler import native

        if not (unit.compiler or native.available()):
            self.policy.native_after = None
        is_hot = not unit.compiler_is_waiting
        if is_hot and self._should_warm_up():
            unit.warm_up()
        if unit.compiler_is_waiting or self._may_go_native():
            from n88py.compiler.native.compiler import Compiler

            compiler = Compiler.of(unit, self._pc, self.policy)
            if is_hot and hot not in unit.examined and not compiler.jobs.is_busy:
                compiler.consider(hot, self._context.state.stack)
            compiler.jobs.attend()
            if hot not in unit.code and hot in unit.steps:
                unit.code[hot] = unit.bridge_from(hot)
            if not compiler.jobs.can_compile:
                self.policy.native_after = None
        self._busy_in_same_code, self._served_at = 0.0, time.perf_counter()

    def _wants_better_code(self) -> bool:
        return self.unit.compiler_is_waiting or self._should_warm_up() or self._may_go_native()

    def _should_warm_up(self) -> bool:
        """Warming up would freeze a game for a moment, so a game waits for native code instead."""
        is_spared = self._pc.clock.is_paced and self.policy.native_after is not None
        return not (self.unit.is_warm or is_spared) and self._heat >= self.policy.warm_after

    def _may_go_native(self) -> bool:
        """A game that has time to spare in each frame would gain nothing.

        A page's waits lie between two runs and do not cool a game. So only the budget decides
        there, which spares a phone's battery.
        """
        after, budget = self.policy.native_after, self.unit.budget
        if after is None or min(self._heat, self._busy_in_same_code) < after:
            return False
        keeps_up = self._pc.clock.is_paced and self._heat < self.policy.warm_after
        return not keeps_up and budget.available(self.policy) >= budget.wanted

    def _left_over_elapsed(self) -> float:
        """Divides the machine time that is left by the time that has passed.

        Only an unwatched animation is likely to run until its deadline, so any other gets 0. A game
        that is being played is taken to be half over.
        """
        if self._pc.clock.is_paced:
            return 1.0
        now, deadline = self._pc.clock.elapsed(), self._pc.deadline
        is_animation = self._pc.clock.skipped() > now / 2
        return (deadline - now) / now if deadline and is_animation else 0.0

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
        done = work - self._work_when_served
        # Time beyond what the work can explain was a wait for a key. Any wait cools a program down.
        busy = min(started - self._served_at, done * _SLOWEST_STATEMENT)
        self._heat = min(self._heat + busy, _MOST_HEAT)
        self._busy_in_same_code += busy
        budget, state = self.unit.budget, self._context.state
        budget.ran_in_python(done, busy)
        if self._heat and self.policy.native_after is not None:
            budget.forecast(state.stack, state.variables, self._left_over_elapsed())
        try:
            self._pc.safepoint()
        finally:
            now = time.perf_counter()
            self._heat = max(0.0, self._heat - (now - self._served_at - busy))
            self._served_at, self._work_when_served = now, work
        if self._wants_better_code():
            raise Recompile
