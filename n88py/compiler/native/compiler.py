"""The compiler decides which loops of a unit become native code, and has them compiled."""

import time
from collections import Counter
from collections.abc import Callable, Collection

from n88py.compiler.native import selection
from n88py.compiler.native.jobs import Jobs
from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.region import NativeRegion
from n88py.compiler.tiers import Policy
from n88py.compiler.unit import Unit
from n88py.hardware.computer import Computer
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.stack import Stack

_MOST_STEPS = 20_000
_MOST_ATTEMPTS = 4
_GROWTH = 4
"""A region that covers only part of its cycle is this many times as large as the last such."""


class Compiler:
    def __init__(self, unit: Unit, pc: Computer, policy: Policy) -> None:
        self.jobs = Jobs(unit, pc, policy)
        self.library = Library(policy.is_strict, policy.cache)
        self._unit, self._policy = unit, policy
        self._attempts: Counter[CodeAddress] = Counter()
        self._kernels: set[tuple[object, bool]] = set()
        self._least_part = 0

    @classmethod
    def of(cls, unit: Unit, pc: Computer, policy: Policy) -> "Compiler":
        if not isinstance(unit.compiler, Compiler):
            unit.compiler = cls(unit, pc, policy)
        return unit.compiler

    def consider(self, hot: CodeAddress, stack: Stack) -> None:
        """Compiles as much of the loops around an address as the budget allows."""
        unit, started = self._unit, time.perf_counter()
        cycle, shortest = selection.hot_cycle(unit.steps, hot, stack, self._attempts[hot] > 0)
        size = min(len(cycle), _MOST_STEPS)
        least = min(size, max(shortest, self._least_part))
        available = unit.budget.available(self._policy)
        while size:
            entries = {hot, *selection.loop_heads(unit.steps, cycle[:size])}
            kernels = selection.kernels_in(unit.steps, cycle[:size]) - self._kernels
            cost = selection.cost(size, kernels) + unit.cost_of_entering(entries)
            if cost <= available or size == least:
                break
            size = max(least, size * 2 // 3)
        unit.budget.spent(time.perf_counter() - started)
        unit.budget.wanted = cost if size and cost > available else 0
        if not size:
            unit.examined.add(hot)
        elif cost <= available:
            self.compile(cycle[:size], entries)
            self._kernels |= kernels
            if size < len(cycle):
                self._least_part = _GROWTH * size

    def compile(self, covered: Collection[CodeAddress], entries: Collection[CodeAddress]) -> None:
        """Adds the job of compiling these steps, which then take over at the entries."""
        unit = self._unit
        steps = {address: unit.steps[address] for address in selection.in_order(covered)}
        unit.examined.update(steps)
        self._attempts.update(steps.keys())
        may_grow = min(self._attempts[entry] for entry in entries) < _MOST_ATTEMPTS

        def job() -> Callable[[], None]:
            return NativeRegion(self.jobs, self.library, steps, entries, may_grow).take_over

        self.jobs.add(job)
