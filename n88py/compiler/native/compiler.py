"""The compiler decides which loops of a unit become native code, and has them compiled."""

import math
from collections.abc import Collection
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from n88py.compiler.native import selection
from n88py.compiler.native.jobs import Job, Jobs
from n88py.compiler.native.targets import TARGET
from n88py.compiler.steps import Steps
from n88py.compiler.tiers import Policy
from n88py.compiler.unit import Unit
from n88py.hardware.computer import Computer
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.stack import GOSUB, Stack

if TYPE_CHECKING:
    from n88py.compiler.native.kernels.library import Library

_SAMPLES = 6
"""In a long program, this many hot addresses show how far the hot code reaches."""
_SMALL_PROGRAM = 400
"""With fewer steps than this, one hot address is enough."""
_MOST_STEPS = 20_000
_MOST_ATTEMPTS = 4
_SECONDS_BETWEEN_LOOKS = 0.0001
"""For each step of a cycle, the budget must gain this much before the next search."""


class Compiler:
    def __init__(self, unit: Unit, pc: Computer, policy: Policy) -> None:
        self.jobs = Jobs(unit, pc, policy)
        self._unit, self._policy = unit, policy
        self._samples: list[CodeAddress] = []
        self._kernels: set[tuple[object, bool]] = set()
        """Earlier regions have already paid for these kernels."""

    @classmethod
    def of(cls, unit: Unit, pc: Computer, policy: Policy) -> "Compiler":
        if not isinstance(unit.compiler, Compiler):
            unit.compiler = cls(unit, pc, policy)
        return unit.compiler

    @cached_property
    def library(self) -> "Library":
        from n88py.compiler.native.kernels.library import Library

        return Library(self._policy.is_strict, self._policy.cache)

    def consider(self, hot: CodeAddress, stack: Stack) -> None:
        """Notes a hot address. With enough of them, adds the job of choosing what to compile."""
        self._samples.append(hot)
        if len(self._samples) >= _SAMPLES or len(self._unit.steps) < _SMALL_PROGRAM:
            calls = (depth for depth in stack.frames() if stack.tags[depth] == GOSUB)
            returning = {CodeAddress(stack.addresses[depth]) for depth in calls}
            self.jobs.add(self._choose(dict(self._unit.steps), self._samples, returning))
            self._samples = []

    def _choose(self, steps: Steps, samples: list[CodeAddress], returning: set[CodeAddress]) -> Job:
        """Takes the whole cycle if the budget allows, or else a loop that holds the samples."""
        unit, hot = self._unit, samples[-1]
        earlier = unit.attempts.get(hot, ())
        cycle = selection.hot_cycle(steps, hot, returning, is_retry=bool(earlier))
        if not cycle:
            return partial(unit.examined.add, hot)
        available = unit.budget.available(self._policy)
        whole = {address: steps[address] for address in cycle}
        loops = (
            {address: steps[address] for address in loop}
            for loop in selection.inner_loops(whole, hot)
            if max(earlier, default=0) < len(loop) < len(whole) / 2 and set(samples) <= set(loop)
        )
        cost = math.inf
        for covered in chain([whole], islice(loops, 1)):
            if len(covered) > _MOST_STEPS:
                continue
            yield
            entries, kernels = {hot, *selection.loop_heads(covered)}, selection.kernels_in(covered)
            cost = selection.cost(len(covered), kernels - self._kernels)
            cost += unit.cost_of_entering(entries)
            if cost <= available:
                unit.budget.wanted = 0
                self._kernels |= kernels
                return partial(self.compile, covered, entries)
        unit.budget.wanted = min(cost, available + _SECONDS_BETWEEN_LOOKS * len(cycle))
        return None

    def compile(self, steps: Steps, entries: Collection[CodeAddress]) -> None:
        """Adds the job of compiling these steps, which then take over at the entries."""
        steps = {address: steps[address] for address in sorted(steps, key=code_address.order)}
        self._unit.examined.update(steps)
        attempts = self._unit.attempts
        attempts |= {address: (*attempts.get(address, ()), len(steps)) for address in steps}
        may_grow = min(len(attempts[entry]) for entry in entries) < _MOST_ATTEMPTS
        self.jobs.add(self._region(steps, entries, may_grow))

    def _region(self, steps: Steps, entries: Collection[CodeAddress], may_grow: bool) -> Job:
        yield from TARGET.load()
        from n88py.compiler.native.region import NativeRegion

        region = NativeRegion(self.jobs, self.library, steps, entries, may_grow)
        yield from region.compile()
        return region.take_over
