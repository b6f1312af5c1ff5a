"""The compiler decides which loops of a unit become native code, and has them compiled."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import partial

from n88py.compiler.native import selection
from n88py.compiler.native.jobs import Jobs
from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.region import NativeRegion
from n88py.compiler.steps import Steps
from n88py.compiler.tiers import Policy
from n88py.compiler.unit import Unit
from n88py.hardware.computer import Computer
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.stack import GOSUB, Stack

_LEAST_PART = 100
_MOST_STEPS = 20_000
_MOST_ATTEMPTS = 4
_GROWTH = 4
"""After a region that was too small, the next is at least this many times as large."""


class Compiler:
    def __init__(self, unit: Unit, pc: Computer, policy: Policy) -> None:
        self.jobs = Jobs(unit, pc, policy)
        self.library = Library(policy.is_strict, policy.cache)
        self._unit, self._policy = unit, policy
        self._attempts: Counter[CodeAddress] = Counter()
        """This counts how often each step has been compiled."""
        self._kernels: set[tuple[object, bool]] = set()
        """The cost of compiling these has been paid."""
        self._latest_size, self._latest_was_whole = 0, True

    @classmethod
    def of(cls, unit: Unit, pc: Computer, policy: Policy) -> "Compiler":
        if not isinstance(unit.compiler, Compiler):
            unit.compiler = cls(unit, pc, policy)
        return unit.compiler

    def consider(self, hot: CodeAddress, stack: Stack) -> None:
        """Adds the job of choosing what to compile around a hot address."""
        calls = (depth for depth in stack.frames() if stack.tags[depth] == GOSUB)
        return_points = {CodeAddress(stack.addresses[depth]) for depth in calls}
        self.jobs.add(partial(self._choose, dict(self._unit.steps), hot, return_points))

    def _choose(
        self, steps: Steps, hot: CodeAddress, return_points: set[CodeAddress]
    ) -> Callable[[], None] | None:
        """Takes the whole cycle if the budget allows, or else the part that is nearest."""
        unit, is_retry = self._unit, self._attempts[hot] > 0
        cycle, least = selection.hot_cycle(steps, hot, return_points, is_retry)
        if not cycle:
            return partial(unit.examined.add, hot)
        if is_retry or not self._latest_was_whole:
            least = max(least, _GROWTH * self._latest_size)
        whole, part = min(len(cycle), _MOST_STEPS), max(least, _LEAST_PART)
        for size in (whole, part) if 2 * part < whole else (whole,):
            covered = {address: steps[address] for address in cycle[:size]}
            entries, kernels = {hot, *selection.loop_heads(covered)}, selection.kernels_in(covered)
            cost = selection.cost(size, kernels - self._kernels) + unit.cost_of_entering(entries)
            if cost <= unit.budget.available(self._policy):
                unit.budget.wanted = 0
                self._kernels |= kernels
                self._latest_size, self._latest_was_whole = size, size == len(cycle)
                return partial(self.compile, covered, entries)
        unit.budget.wanted = cost
        return None

    def compile(self, steps: Steps, entries: Collection[CodeAddress]) -> None:
        """Adds the job of compiling these steps, which then take over at the entries."""
        steps = {address: steps[address] for address in sorted(steps, key=code_address.order)}
        self._unit.examined.update(steps)
        self._attempts.update(steps.keys())
        may_grow = min(self._attempts[entry] for entry in entries) < _MOST_ATTEMPTS
        self.jobs.add(
            lambda: NativeRegion(self.jobs, self.library, steps, entries, may_grow).take_over
        )
