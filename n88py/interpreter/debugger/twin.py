"""A second machine, which repeats a part of a run. Nobody sees it, and it changes no file."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.readings import Readings
from n88py.interpreter.core import Interpreter
from n88py.interpreter.parts import Parts
from n88py.interpreter.states.snapshots import Snapshot
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Pause
from n88py.runtime.tracer import StatementTest


class TooLong(Exception):
    """The twin has run past its deadline."""


class Twin(Host):
    """The twin is the host of its own machine."""

    def __init__(self, original: Interpreter) -> None:
        self._original, self._drives = original, _drives_of(original)
        self._folder = TemporaryDirectory(prefix="n88py-", ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        self.deadline = math.inf
        self._stops_waiting: Callable[[], bool] = lambda: False
        self._is_busy = False
        self._pc = pc = Computer(original.parts.pc.model, self)
        self._parts = Parts(pc, self._drives, original.parts.files.encoding, fixed_model=False)
        self._interpreter = Interpreter(self._parts)
        self._interpreter.engine.policy = copy(original.engine.policy)
        self.states, self._tracer = self._interpreter.states, self._parts.state.tracer
        self._tracer.on_halt = lambda _halt: True

    @property
    def is_reusable(self) -> bool:
        """A twin is kept for its compiled code, unless a run has left something behind."""
        has_written = any(map(Path.is_file, Path(self._folder.name).rglob("*")))
        return not (has_written or self._is_busy) and self._drives == _drives_of(self._original)

    @property
    def work(self) -> float:
        return float(self._pc.clock.work.cell_contents)

    def is_step(self, statement: CodeAddress) -> bool:
        """A comment is no step, and an INPUT that a snapshot has cut in two starts only once."""
        is_comment = self._parts.program.statement(statement).name == "REM"
        return not (is_comment or self._pc.editor.reading)

    def trace(
        self,
        start: Snapshot,
        stops_before: StatementTest,
        stops_waiting: Callable[[], bool] = lambda: False,
    ) -> CodeAddress | None:
        """Runs statement by statement. Returns the place of the step or error that ended that."""
        self._stops_waiting = stops_waiting
        self._run(start, stops_before)
        return self._tracer.halt and self._tracer.halt.place

    def run_for(self, start: Snapshot, work: float) -> Snapshot | None:
        """Runs at full speed. Returns the state after that work, unless the run ends first."""
        taken: list[Snapshot] = []

        def take() -> None:
            taken.append(self.states.take())
            self._pc.interrupt(Pause())

        self._stops_waiting, self._pc.clock.work.cell_contents = lambda: False, start.work
        self._pc.clock.after_work(work, lambda: self.states.request(take))
        self._run(start, None)
        self._is_busy = not taken
        return next(iter(taken), None)

    def refresh(self) -> None:
        if time.perf_counter() > self.deadline:
            raise TooLong

    def supply_keys(self, wait: bool) -> bool:
        if wait and self._stops_waiting():
            raise Pause
        return False

    def _run(self, start: Snapshot, stops_before: StatementTest | None) -> None:
        clock, original = self._pc.clock, self._original.parts.pc
        clock.work.cell_contents, clock.readings = start.work, Readings(original.clock.readings)
        self._pc.pace.set(original.pace.setting)
        self._tracer.stop_before(stops_before)
        self.states.restore(start, held_keys=True)
        self._is_busy = True
        with suppress(BasicError):
            self._interpreter.resume()
        self._is_busy = False


def _drives_of(interpreter: Interpreter) -> dict[int, Path]:
    return {number: drive.path for number, drive in interpreter.parts.files.mounts.drives.items()}
