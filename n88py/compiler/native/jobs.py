"""Compiling is done in jobs, one at a time. A game plays on while a job runs."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from n88py.compiler.native.slices import Sliced
from n88py.compiler.tiers import Policy
from n88py.compiler.unit import Unit
from n88py.hardware.computer import Computer

Job = Sliced[Callable[[], None] | None]
"""A job may run in another thread, or between the frames of a game. So it leaves any change to the
unit to a function that it returns, which the engine calls between two steps."""


class Jobs:
    def __init__(self, unit: Unit, pc: Computer, policy: Policy) -> None:
        self.unit, self.pc, self.policy = unit, pc, policy
        self.can_compile = True
        """This turns false if the target cannot be loaded."""
        self.is_busy = False
        self._waiting: list[Job] = []
        self._finished: list[Callable[[], None]] = []

    def add(self, job: Job) -> None:
        self._waiting.append(job)
        self._ask_for_attention()

    def attend(self) -> None:
        """Puts finished code to use, and starts the next job. The engine calls this."""
        self.unit.compiler_is_waiting = False
        while self._finished or (self._waiting and not self.is_busy):
            if self._finished:
                self._finished.pop(0)()
            else:
                self.is_busy, slices = True, self._run(self._waiting.pop(0))
                if self.pc.clock.is_paced:
                    self.pc.host.compute_aside(slices)
                else:
                    self.pc.host.compute(partial(list, slices))

    def _run(self, job: Job) -> Iterator[None]:
        seconds, started = 0.0, time.perf_counter()
        try:
            while True:
                next(job)
                seconds += time.perf_counter() - started
                yield
                started = time.perf_counter()
        except StopIteration as end:
            if end.value:
                self._finished.append(end.value)
        except Exception as error:
            self._finished.append(partial(self._failed, error))
        seconds += time.perf_counter() - started
        self._finished.append(partial(self.unit.budget.spent, seconds))
        self.is_busy = False
        self._ask_for_attention()

    def _failed(self, error: Exception) -> None:
        """Python code gives the same results, so a user's program need not know."""
        if isinstance(error, ImportError | OSError):
            self.can_compile = False
        if self.policy.is_strict:
            raise error

    def _ask_for_attention(self) -> None:
        self.unit.compiler_is_waiting = True
        self.pc.clock.request_safepoint()
