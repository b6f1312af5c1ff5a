"""The control stack holds the open FOR loops, WHILE loops and GOSUBs.

Its frames are rows across four flat buffers, because compiled code pushes and pops them itself.
"""

import math
from array import array
from collections.abc import Iterator, Sequence
from types import CellType
from typing import Any, NamedTuple

from n88py.runtime import code_address, doubles, saved
from n88py.runtime.code_address import DIRECT, CodeAddress, line_of, statement_of, with_step
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import words
from n88py.runtime.traps import EVENT
from n88py.runtime.types import Type
from n88py.runtime.variables import VALUE, Variables, is_value

CAPACITY = 10_000
_NEAR_THE_TOP = 16

# A loop's tag is positive: it names the FOR variable, or the WHILE statement.
GOSUB = 0
TRAP = -1
BOTTOM = -2
WHILE = 1 << 28


def seek(tags: Sequence[int], depth: int, tag: int) -> int:
    """Returns the depth of the nearest frame that has this tag or is not a loop."""
    while tags[depth] != tag and tags[depth] > 0:
        depth -= 1
    return depth


def loop_mark(address: CodeAddress) -> CodeAddress:
    """Returns an address inside a FOR or a WHILE, which marks its frame. No RETURN goes there."""
    return with_step(address, 1)


def _retyped(address: CodeAddress) -> CodeAddress:
    return with_step(address, 2)


def overflow() -> int:
    raise BasicError(Error.OUT_OF_MEMORY, "more than {} GOSUBs and loops are open", CAPACITY)


class Frame(NamedTuple):
    """A frame in BASIC's own terms."""

    kind: str
    """The kind is GOSUB, TRAP, WHILE or FOR."""
    place: CodeAddress
    """A RETURN goes to this statement, or this statement opened the loop."""
    name: str = ""
    """This is a trap's event or a loop's counter."""
    limit: Any = None
    """A loop with STEP 0 may have no limit."""
    increment: Any = None


FRAME = saved.Row(
    saved.OneOf("GOSUB", "TRAP", "WHILE", "FOR"),
    saved.PLACE,
    saved.Either(EVENT, saved.NAME),
    saved.Maybe(VALUE),
    saved.Maybe(VALUE),
    make=Frame,
)


class Stack:
    def __init__(self) -> None:
        self.depth = CellType(0)
        self.tags = words(BOTTOM, CAPACITY + 1)
        self.addresses = words(0, CAPACITY + 1)
        """Each frame holds the address to which its RETURN goes, or its `loop_mark`."""
        self.limits = array("d", [0.0]) * (CAPACITY + 1)
        self.increments = array("d", [0.0]) * (CAPACITY + 1)
        buffers = self.tags, self.addresses, self.limits, self.increments
        self.cells = [CellType(buffer) for buffer in buffers]
        self.double_limits, self.double_increments = (
            memoryview(floats).cast("B").cast("q") for floats in (self.limits, self.increments)
        )
        """A loop that counts with a double sees the same memory through these views."""
        self.double_cells = [CellType(self.double_limits), CellType(self.double_increments)]
        self.trap_events: dict[int, str] = {}
        """The depth of each TRAP frame gives the event that caused it."""
        self._tags: dict[str, int] = {}
        self._counters: list[str] = []

    def tag_of(self, counter: str) -> int:
        if counter not in self._tags:
            self._counters.append(counter)
            self._tags[counter] = len(self._counters)
        return self._tags[counter]

    def counter_of(self, tag: int) -> str:
        return self._counters[tag - 1]

    def bounds(self, depth: int, type: Type) -> tuple[float, float]:
        """Returns the limit and the increment of a loop whose counter has this type."""
        if type is Type.DOUBLE:
            return self.double_limits[depth], self.double_increments[depth]
        return self.limits[depth], self.increments[depth]

    def passes_left(self, variables: Variables) -> Iterator[tuple[object, float]]:
        """Yields each FOR loop near the top, the outermost first, with the passes it has to go."""
        for depth in reversed(self.frames()[:_NEAR_THE_TOP]):
            if 0 < self.tags[depth] < WHILE:
                counter = variables.scalar(self.counter_of(self.tags[depth]))
                numbers: list[Any] = [counter.cell.cell_contents, *self.bounds(depth, counter.type)]
                is_packed = counter.type is Type.DOUBLE
                value, limit, step = map(doubles.to_float, numbers) if is_packed else numbers
                if step:
                    yield (depth, self.addresses[depth]), max(0, (limit - value) / step)

    def returns(self, depth: int, most: int) -> tuple[CodeAddress, ...]:
        """Lists where the latest subroutines at or below a depth return to, the earliest first."""
        found: list[CodeAddress] = []
        while len(found) < most and self.tags[depth := seek(self.tags, depth, GOSUB)] != BOTTOM:
            found.append(CodeAddress(self.addresses[depth]))
            depth -= 1
        return tuple(reversed(found))

    def frames(self) -> range:
        """Returns the depths that are in use, the innermost first."""
        return range(self.depth.cell_contents, 0, -1)

    def frame(self, depth: int) -> Frame:
        tag, place = self.tags[depth], statement_of(self.addresses[depth])
        if tag == TRAP:
            return Frame("TRAP", place, self.trap_events[depth])
        if not 0 < tag < WHILE:
            return Frame("WHILE" if tag else "GOSUB", place)
        name = self.counter_of(tag)
        counted = Type(name[-1])
        number = float if counted is Type.SINGLE else int
        limit, increment = self.bounds(depth, counted)
        limit_or_none = None if limit == math.inf else number(limit)
        return Frame("FOR", place, name, limit_or_none, number(increment))

    def push(self, frame: Frame, is_as_written: bool) -> None:
        """Adds a frame from a state. Compiled code trusts a FOR's frame only if `is_as_written`."""
        kind, place, name, limit, increment = frame
        self.push_trap(name, place)
        depth = self.depth.cell_contents
        if kind == "GOSUB":
            self.tags[depth] = GOSUB
        elif kind == "WHILE":
            self.tags[depth], self.addresses[depth] = WHILE | place, loop_mark(place)
        elif kind == "FOR":
            saved.require(name.endswith(("%", "!", "#")))
            counted = Type(name[-1])
            is_endless = limit is None and counted is not Type.DOUBLE and not increment
            saved.require((is_endless or is_value(limit, counted)) and is_value(increment, counted))
            self.tags[depth] = self.tag_of(name)
            self.addresses[depth] = loop_mark(place) if is_as_written else _retyped(place)
            cells = self.double_cells if counted is Type.DOUBLE else self.cells[2:]
            for cell, bound in zip(
                cells, (math.inf if is_endless else limit, increment), strict=True
            ):
                cell.cell_contents[depth] = bound

    def push_trap(self, event: str, resume_at: CodeAddress) -> None:
        depth = self.depth.cell_contents + 1
        if depth > CAPACITY:
            overflow()
        self.tags[depth], self.addresses[depth], self.trap_events[depth] = TRAP, resume_at, event
        self.depth.cell_contents = depth

    def forget_direct_line(self) -> None:
        """A new line was typed, so whatever would go back to the old one ends instead."""
        for depth in self.frames():
            if line_of(self.addresses[depth]) == DIRECT:
                end = code_address.at(DIRECT, code_address.END_OF_LINE)
                self.addresses[depth] = loop_mark(end) if self.tags[depth] > 0 else end

    def retype_counters(self) -> None:
        """After a statement such as DEFINT, a NEXT may name another variable than its FOR did.

        The open loops get marks that no NEXT expects, so that each takes the general path.
        """
        for depth in self.frames():
            if 0 < self.tags[depth] < WHILE:
                self.addresses[depth] = _retyped(statement_of(self.addresses[depth]))

    def forget_counters(self) -> None:
        """Frees the counters' tags. The compiled code that knows them must be dropped too."""
        self._tags.clear()
        self._counters.clear()

    def clear(self) -> None:
        self.depth.cell_contents = 0
