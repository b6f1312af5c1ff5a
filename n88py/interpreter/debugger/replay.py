"""Finds the state of a program one statement before a snapshot.

Nothing comes from outside between two snapshots of the history, apart from the time of day, of
which there is a record. So a second machine can run from the earlier one to the later one. It is
only trusted if it arrives at the same variables and the same picture.
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.readings import Readings
from n88py.interpreter.core import Interpreter
from n88py.interpreter.parts import Parts
from n88py.interpreter.states.snapshots import Snapshot
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Pause

_LONGEST = 4.0
"""A search is given up after this many seconds."""
_MOST_TRACED, _LAST_STRETCH = 20_000, 3000
"""More work than the first of these is done at full speed, until only the second is left."""
_SLACK = 2
"""A statement that is to start afresh may have counted this much work already."""


class Lost(Exception):
    """The replay has not arrived where the program did."""


class TooLong(Lost):
    """The replay has been given up."""


class _SilentHost(Host):
    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="n88py-", ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        self.deadline = math.inf
        self.on_wait: Callable[[], object] = lambda: None

    @property
    def has_written(self) -> bool:
        return any(map(Path.is_file, Path(self._folder.name).rglob("*")))

    def refresh(self) -> None:
        if time.perf_counter() > self.deadline:
            raise TooLong

    def supply_keys(self, wait: bool) -> bool:
        if wait:
            self.on_wait()
        return False


class Replay:
    def __init__(self, original: Interpreter) -> None:
        self._original = original
        self._deadline = math.inf
        self._make_twin()

    def start_search(self) -> None:
        self._deadline = time.perf_counter() + _LONGEST

    def way_to(self, end: Snapshot, start: Snapshot) -> list[Snapshot]:
        """Returns snapshots after `start`, of which the last lies one statement before `end`.

        The list is empty if no statement starts between the two.
        """
        # Without any work between them, two snapshots can only differ by what the user did.
        if start.place == end.place and (
            start.work == end.work or _visible(start) == _visible(end)
        ):
            return []
        if end.work - start.work > _MOST_TRACED and (middle := self._run_ahead(start, end)):
            way = self.way_to(end, middle)
            return [middle, *way] if way else self.way_to(middle, start)
        try:
            statements = self._count(start, end, least_work=end.work - _SLACK)
        except TooLong:
            raise
        except Lost:  # A rewind, or a loop that waits for the sync, makes the work differ.
            statements = self._count(start, end, least_work=start.work)
        return [self._before(start, statements)] if statements else []

    def _count(self, start: Snapshot, end: Snapshot, least_work: float) -> int:
        """Counts the statements that start between two snapshots."""
        most_work, wanted = 2 * end.work - start.work + _LAST_STRETCH, _visible(end)
        started, arrivals = 0, []

        def arrives(place: CodeAddress | None) -> bool:
            if place is not None and place == end.place and self._work >= least_work:
                arrivals[:] = [started] * (_visible(self._twin.states.take_at(place)) == wanted)
            return bool(arrivals)

        def stops_before(statement: CodeAddress) -> bool:
            nonlocal started
            if arrives(statement) or self._work > most_work:
                return True
            started += self._is_step(statement)
            return False

        def stop_waiting() -> None:
            if arrives(end.place):
                raise Pause

        self._run(start, stops_before, stop_waiting)
        halt = self._twin.parts.state.tracer.halt
        if not (arrivals or arrives(halt and halt.place)):
            raise Lost
        return started

    def _before(self, start: Snapshot, statements: int) -> Snapshot:
        started = count(1)
        self._run(start, lambda statement: self._is_step(statement) and next(started) == statements)
        return self._twin.states.take()

    def _run_ahead(self, start: Snapshot, end: Snapshot) -> Snapshot | None:
        taken: list[Snapshot] = []

        def take() -> None:
            taken.append(self._twin.states.take())
            self._twin.parts.pc.interrupt(Pause())

        def set_alarm() -> None:
            work = end.work - start.work - _LAST_STRETCH
            self._twin.parts.pc.clock.after_work(work, lambda: self._twin.states.request(take))

        self._run(start, None, prepare=set_alarm)
        if taken and taken[0].place is not None and taken[0].work < end.work - _SLACK:
            return taken[0]
        self._make_twin()  # Its alarm may still be set.
        return None

    def _run(
        self,
        start: Snapshot,
        stops_before: Callable[[CodeAddress], bool] | None,
        on_wait: Callable[[], object] = lambda: None,
        prepare: Callable[[], None] = lambda: None,
    ) -> None:
        if self._host.has_written or self._drives != self._original_drives():
            self._make_twin()
        self._host.on_wait, self._host.deadline = on_wait, self._deadline
        twin, original = self._twin, self._original.parts.pc
        pc, tracer = twin.parts.pc, twin.parts.state.tracer
        pc.pace.set(original.pace.setting)
        pc.clock.work.cell_contents, pc.clock.readings = (
            start.work,
            Readings(original.clock.readings),
        )
        tracer.stop_before(stops_before)
        twin.states.restore(start, held_keys=True)
        prepare()
        with suppress(BasicError):
            twin.resume()

    def _make_twin(self) -> None:
        original, self._host, self._drives = self._original, _SilentHost(), self._original_drives()
        pc = Computer(original.parts.pc.model, self._host)
        self._twin = Interpreter(Parts(pc, self._drives, original.parts.files.encoding, False))
        self._twin.engine.policy = copy(original.engine.policy)
        self._twin.parts.state.tracer.on_halt = lambda _halt: True

    def _original_drives(self) -> dict[int, Path]:
        return {n: drive.path for n, drive in self._original.parts.files.mounts.drives.items()}

    def _is_step(self, statement: CodeAddress) -> bool:
        """An INPUT that a snapshot has cut in two starts only once."""
        parts = self._twin.parts
        return not (parts.program.statement(statement).name == "REM" or parts.pc.editor.reading)

    @property
    def _work(self) -> float:
        return float(self._twin.parts.pc.clock.work.cell_contents)


def _visible(snapshot: Snapshot) -> list[Any]:
    basic, computer = snapshot.data["basic"], snapshot.data["computer"]
    picture = computer["text"], computer["graphics"]
    return [{**basic, "run": None}, computer["memory"], picture]
