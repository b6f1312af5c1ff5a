"""The latest snapshots, for rewinding. Only the newest is whole, and each leads to the one before.

After each snapshot the history rests for long enough to keep within its shares of time and memory.
So a program with much to save gets fewer snapshots, and never a shorter history. A program that
waits for keys has time to spare, so it gets a snapshot at every key.
"""

import marshal
import math
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from n88py.interpreter.parts import Parts
from n88py.interpreter.states.snapshots import Snapshot
from n88py.runtime import saved
from n88py.runtime.code_address import CodeAddress

INTERVAL = 1 / 15
_SHARE_OF_TIME = 0.035
_MOST_BYTES = 30 << 20
"""This leaves room in 100 MB for two whole snapshots with the largest arrays."""
_SHORTEST, _LONGEST = 70.0, 600.0
"""The history holds between these numbers of seconds of play."""
_LONGEST_STEP = 1.0
"""A longer wait between two snapshots counts as this many seconds of play."""
_BYTES_AT_ONCE, _ITEMS_AT_ONCE, _FEW_ITEMS = 4096, 64, 8


class Source(Protocol):
    """This is what the history needs of `States`."""

    def take(self) -> Snapshot: ...

    def take_at(self, statement: CodeAddress) -> Snapshot: ...

    def restore(self, snapshot: Snapshot) -> None: ...

    def request(self, action: Callable[[], object]) -> None: ...


class _Step(NamedTuple):
    """This leads from a snapshot back to the one before it."""

    changes: bytes
    seconds: float


class History:
    def __init__(self, states: Source, parts: Parts) -> None:
        self._states, self._parts, self._clock = states, parts, parts.pc.clock
        self._newest: Snapshot | None = None
        self._steps: deque[_Step] = deque()
        self.size, self.seconds = 0, 0.0
        """The steps take this many bytes, and cover this much play."""
        self.started_at = 0.0
        """The latest RUN came at this count of work."""
        self.is_on = False
        self.longest_gap = math.inf
        """After this many seconds, even a program that runs flat out gets a snapshot."""
        self._is_restored = self._is_requested = self._had_input = self._awaits_key = False
        self._recorded_at = self._rested_at = -math.inf
        self._work, self._cost = -1.0, 0.0
        self._edits = 0

    def start(self) -> None:
        """From now on, records a program that is paced, that waits, or that gets a key."""
        pc, self.is_on = self._parts.pc, True
        pc.on_events, pc.on_input = self._note_events, self.note_input
        self._parts.state.on_start = self._note_start

    def note_input(self) -> None:
        """Asks for a snapshot soon, since a replay could not cross this moment."""
        self._had_input = True
        self._consider()  # An INPUT would take the key before its next look.

    def __len__(self) -> int:
        self._forget_if_edited()
        return len(self._steps) + (self._newest is not None)

    def __iter__(self) -> Iterator[Snapshot]:
        """Yields the snapshots, the newest first."""
        self._forget_if_edited()
        if snapshot := self._newest:
            yield snapshot
            for step in reversed(self._steps.copy()):
                yield (snapshot := _before(snapshot, step))

    def record(self, snapshot: Snapshot | None = None) -> None:
        """Adds a snapshot, or else one of this moment."""
        started = time.perf_counter()
        self._forget_if_edited()
        snapshot, size = snapshot or self._states.take(), 0
        if self._newest:
            difference = _changes(tuple(snapshot), tuple(self._newest))
            changes = zlib.compress(marshal.dumps(difference), 1)
            self._add(_Step(changes, min(started - self._recorded_at, _LONGEST_STEP)))
            size = len(changes)
        is_free = self._had_input and self._awaits_key
        self._newest, self._is_restored, self._had_input = snapshot, False, False
        self._recorded_at, self._work = time.perf_counter(), self._clock.work.cell_contents
        # One slow snapshot shows only that the host was busy, and must leave no gap.
        cost, self._cost = self._cost, self._recorded_at - started
        charged = 0 if is_free else min(cost, self._cost)
        rest = max(charged / _SHARE_OF_TIME, size / _MOST_BYTES * _SHORTEST)
        # Keys come in bursts, so they may borrow a little of the time that is still to come.
        self._rested_at = max(self._rested_at, started) + rest

    def back(self) -> bool:
        """Restores the snapshot before the one last restored. Returns False if there is none."""
        if not len(self):
            return False
        goes_back = bool(self._steps) or not self._is_restored
        if self._is_restored and self._steps:
            self.drop(1)
        self.stay()
        return goes_back

    def stay(self) -> None:
        """Restores the newest snapshot."""
        if len(self) and self._newest:
            self._states.restore(self._newest)
            self._is_restored, self._recorded_at = True, time.perf_counter()

    def drop(self, count: int) -> None:
        """Forgets the newest snapshots."""
        for _ in range(min(count, len(self))):
            if self._newest and self._steps:
                self._newest = _before(self._newest, self._forget(self._steps.pop()))
            else:
                self.clear()

    def clear(self) -> None:
        self._steps.clear()
        self._newest, self.size, self.seconds, self._is_restored = None, 0, 0.0, False

    def _add(self, step: _Step) -> None:
        self._steps.append(step)
        self.size += len(step.changes)
        self.seconds += step.seconds
        while self.size > _MOST_BYTES or self.seconds > _LONGEST:
            self._forget(self._steps.popleft())

    def _forget(self, step: _Step) -> _Step:
        self.size -= len(step.changes)
        self.seconds -= step.seconds
        return step

    def _forget_if_edited(self) -> None:
        """Going back must not undo an edit. A program that runs another may go back to itself."""
        edits = self._parts.program.edits - self._parts.workspace.swaps
        if edits != self._edits:
            self._edits = edits
            self.clear()

    def _note_start(self, statement: CodeAddress) -> None:
        """A program may fail before its first safepoint, and stepping back needs a snapshot."""
        self.started_at = self._clock.work.cell_contents
        if time.perf_counter() > self._rested_at - _LONGEST_STEP:
            self.record(self._states.take_at(statement))

    def _note_events(self, awaits_key: bool) -> None:
        self._awaits_key = awaits_key
        self._consider()

    def _consider(self) -> None:
        if not self._is_requested and self._parts.run.in_program and self._is_due():
            self._is_requested = True
            self._states.request(self._record_as_requested)

    def _is_due(self) -> bool:
        clock, now = self._clock, time.perf_counter()
        if self._had_input:
            return self._awaits_key or now > self._rested_at - _LONGEST_STEP
        overdue = now - max(self._rested_at, self._recorded_at + INTERVAL)
        if overdue < 0 or clock.work.cell_contents == self._work:
            return False
        # A frame is whole while the program waits. One that cannot keep up has to be interrupted.
        is_paced = clock.waited_at > self._recorded_at
        if now - self._recorded_at > self.longest_gap:
            return True
        if not (self._awaits_key or (is_paced and (clock.owed() > 0 or overdue > INTERVAL))):
            return False
        if is_still := self._looks_the_same():
            self._rested_at = now + INTERVAL
        return not is_still

    def _looks_the_same(self) -> bool:
        """A screen such as GAME OVER must not push the play out of the history."""
        if not self._newest:
            return False
        pc, before = self._parts.pc, self._newest.data["computer"]
        is_same_text = pc.text.cells == before["text"]["cells"]
        return bool(is_same_text and saved.PART.give(pc.graphics) == before["graphics"])

    def _record_as_requested(self) -> None:
        self._is_requested = False
        if self._parts.run.suspended:
            self.record()


def _before(snapshot: Snapshot, step: _Step) -> Snapshot:
    return Snapshot(*_changed(tuple(snapshot), marshal.loads(zlib.decompress(step.changes))))


def _changes(start: Any, end: Any) -> Any:
    """Returns what turns one plain value into another: a table of its parts, or else `[end]`."""
    if type(start) is type(end) is dict and start.keys() == end.keys():
        keys: Any = start
    elif type(start) is type(end) in (tuple, bytes) and len(start) == len(end):
        if not _is_short(start):
            size = _BYTES_AT_ONCE if type(start) is bytes else _ITEMS_AT_ONCE
            runs = ((at, end[at : at + size]) for at in range(0, len(end), size))
            return {at: run for at, run in runs if run != start[at : at + size]}
        keys = range(len(start))
    else:
        return [end]
    return {key: _changes(start[key], end[key]) for key in keys if start[key] != end[key]}


def _changed(start: Any, changes: Any) -> Any:
    if type(changes) is list:
        return changes[0]
    if type(start) is dict:
        return start | {key: _changed(start[key], each) for key, each in changes.items()}
    end: Any = bytearray(start) if type(start) is bytes else list(start)
    for at, each in changes.items():
        run = [_changed(start[at], each)] if _is_short(start) else each
        end[at : at + len(run)] = run
    return type(start)(end)


def _is_short(row: Any) -> bool:
    """The items of a short tuple are compared one by one, since each may be large."""
    return type(row) is tuple and len(row) <= _FEW_ITEMS
