"""Finds the lines on which a program spends its work, from a few samples each second."""

import random
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import islice

from n88py import keywords
from n88py.compiler.declarations import Effect
from n88py.interpreter.parts import Parts
from n88py.runtime import structure
from n88py.runtime.code_address import CodeAddress, line_of, statement_of

_SAMPLES_PER_SECOND = 40
_MEMORY = 3.0
"""A sample counts for this many seconds."""
_PATIENCE = 1.0
"""Sampling ends when nobody has asked for this many seconds."""
_LEAST_WORK, _LONGEST_RUN = 20, 40


class BusyLines:
    """Samples are spaced by work. Spaced by time, they would all find a game at its wait."""

    def __init__(self, parts: Parts, soon: Callable[[Callable[[], None]], None]) -> None:
        self._run, self._program, self._stack = parts.run, parts.program, parts.state.stack
        self._clock, self._soon = parts.pc.clock, soon
        self._samples: deque[tuple[float, set[int]]] = deque()
        self._asked_at = self._armed_at = -_PATIENCE
        self._spacing = 0.0
        self._chance = random.Random(0)

    def shares(self) -> dict[int, float]:
        self._asked_at = now = time.perf_counter()
        if now - self._armed_at > _PATIENCE:
            self._spacing = 0
            self._arm(now)
        while self._samples and now - self._samples[0][0] > _MEMORY:
            self._samples.popleft()
        counts = Counter(line for _, lines in self._samples for line in lines)
        most = max(counts.values(), default=1)
        return {line: count / most for line, count in counts.items()}

    def _arm(self, now: float) -> None:
        """The spacing is random, so that the samples do not keep in step with a loop."""
        self._armed_at = now
        work = self._chance.uniform(0, 2) * max(self._spacing, _LEAST_WORK)
        self._clock.after_work(work, lambda: self._soon(self._sample))

    def _sample(self) -> None:
        now, address = time.perf_counter(), self._run.resume_at
        if self._run.suspended and address is not None:
            run = islice(self._run_from(statement_of(address)), _LONGEST_RUN)
            self._samples.append((now, set(map(line_of, run)) & self._program.lines.keys()))
        if now - self._asked_at < _PATIENCE:
            # The spacing grows while samples come too often, and shrinks while they are late.
            lateness = min((now - self._armed_at) * _SAMPLES_PER_SECOND, 4)
            self._spacing = max(self._spacing, _LEAST_WORK) * 2 ** ((1 - lateness) / 2)
            self._arm(now)

    def _run_from(self, address: CodeAddress) -> Iterator[CodeAddress]:
        """A run can only be paused at a safepoint, so a sample stands for all up to the next."""
        program = self._program
        returns = list(self._stack.returns(self._stack.depth.cell_contents, _LONGEST_RUN))
        while line_of(address := structure.past_comments(program, address)) in program.lines:
            yield address
            statement = program.statement(address)
            effects = keywords.find(statement.name).effects
            if statement.name in ("IF", "ELSE"):
                address = program.after_line(line_of(address))
            elif Effect.RETURNS in effects and returns and not any(statement.arguments):
                address = returns.pop()
            elif Effect.JUMPS in effects and Effect.LOOPS not in effects:
                return
            else:
                address = program.after(address)
