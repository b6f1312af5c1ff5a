"""Takes a stopped program back by one statement.

Nothing comes from outside between two snapshots of the history, apart from the time of day, of
which there is a record. So a twin can run from the earlier one to the later one, and stop short of
it. The twin is only trusted if it arrives at the same variables and the same picture.
"""

import time
from itertools import count, pairwise
from typing import Any

from n88py.interpreter.core import Interpreter
from n88py.interpreter.debugger.control import Control
from n88py.interpreter.debugger.twin import TooLong, Twin
from n88py.interpreter.states.snapshots import Snapshot
from n88py.messages import translate
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.tracer import Halt, Stepped

_LONGEST = 4.0
"""A step back is given up after this many seconds."""
_MOST_TRACED, _LAST_STRETCH = 20_000, 3000
"""More work than the first of these is done at full speed, until only the second is left."""
_SLACK = 2
"""A statement that is to start afresh may have counted this much work already."""


class _Lost(Exception):
    """The twin has not arrived where the program did."""


class SteppingBack:
    def __init__(self, interpreter: Interpreter, control: Control) -> None:
        self._interpreter, self._states, self._control = interpreter, interpreter.states, control
        self._kept_twin: Twin | None = None
        self._deadline = 0.0

    def step(self) -> str:
        """Returns nothing, or else a sentence that says why the program stays where it is."""
        history = self._states.history
        if not self._control.halt:
            return translate("Only a program that has stopped can step back.")
        if self._control.is_held:
            if not self._states.can_take:
                return translate("This statement is half done. Step once, and then step back.")
            history.record()
        self._deadline = time.perf_counter() + _LONGEST
        try:
            for newer, (end, start) in enumerate(pairwise(history), 1):
                if start.work < history.started_at:
                    break
                if way := self._way(start, end):
                    history.drop(newer)
                    self._take(way)
                    return ""
        except TooLong:
            return translate(
                "The program cannot step back, since its run takes too long to repeat."
            )
        except _Lost:
            return translate("The program cannot step back, since its run could not be repeated.")
        return translate("The program cannot go back any further.")

    def _take(self, way: list[Snapshot]) -> None:
        for snapshot in way:
            self._states.history.record(snapshot)
        self._states.restore(way[-1])
        self._states.history.record()  # The count of work has not gone back with the rest.
        assert way[-1].place is not None
        self._control.hold(Halt(Stepped(), way[-1].place))

    def _way(self, start: Snapshot, end: Snapshot) -> list[Snapshot]:
        """Returns snapshots after `start`, of which the last lies one statement before `end`.

        The list is empty if no statement starts between the two.
        """
        work = end.work - start.work
        # With no work between them, two snapshots at one place only differ by what the user did.
        if start.place == end.place and (not work or _visible(start) == _visible(end)):
            return []
        middle = self._twin().run_for(start, work - _LAST_STRETCH) if work > _MOST_TRACED else None
        if middle and middle.work < end.work - _SLACK:
            way = self._way(middle, end)
            return [middle, *way] if way else self._way(start, middle)
        try:
            statements = self._count(start, end, least_work=end.work - _SLACK)
        except _Lost:  # A rewind, machine code or a wait for the sync makes the work differ.
            statements = self._count(start, end, least_work=start.work)
        return [self._before(start, statements)] if statements else []

    def _count(self, start: Snapshot, end: Snapshot, least_work: float) -> int:
        """Counts the statements that start between two snapshots."""
        # A snapshot from inside machine code is found at its CALL, which has yet to draw.
        parts = 1 if end.data["routines"]["routine"] else None
        twin, wanted = self._twin(), _visible(end)[:parts]
        most_work = 2 * end.work - start.work + _LAST_STRETCH
        statements, has_arrived = 0, False

        def arrives(place: CodeAddress | None) -> bool:
            nonlocal has_arrived
            if place is not None and place == end.place and twin.work >= least_work:
                has_arrived = _visible(twin.states.take_at(place))[:parts] == wanted
            return has_arrived

        def stops_before(statement: CodeAddress) -> bool:
            nonlocal statements
            if arrives(statement) or twin.work > most_work:
                return True
            statements += twin.is_step(statement)
            return False

        ended_at = twin.trace(start, stops_before, stops_waiting=lambda: arrives(end.place))
        if not (has_arrived or arrives(ended_at)):
            raise _Lost
        return statements

    def _before(self, start: Snapshot, last: int) -> Snapshot:
        """Returns the state before the statement that is so far along, counted from 1."""
        twin, numbers = self._twin(), count(1)
        twin.trace(start, lambda statement: twin.is_step(statement) and next(numbers) == last)
        if next(numbers) <= last:
            raise _Lost
        return twin.states.take()

    def _twin(self) -> Twin:
        if not (self._kept_twin and self._kept_twin.is_reusable):
            self._kept_twin = Twin(self._interpreter)
        self._kept_twin.deadline = self._deadline
        return self._kept_twin


def _visible(snapshot: Snapshot) -> list[Any]:
    """Returns BASIC's own state, and then the memory and the picture."""
    basic, computer = snapshot.data["basic"], snapshot.data["computer"]
    return [{**basic, "run": None}, *(computer[part] for part in ("memory", "text", "graphics"))]
