"""The control stack holds the open FOR loops, WHILE loops and GOSUBs.

Its frames are rows across four flat buffers, because compiled code pushes and pops them itself.
"""

from array import array
from collections.abc import Iterator, Sequence
from types import CellType
from typing import Any

from n88py.runtime import code_address, doubles
from n88py.runtime.code_address import DIRECT, CodeAddress, line_of, statement_of, with_step
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import words
from n88py.runtime.types import Type
from n88py.runtime.variables import Variables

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


def overflow() -> int:
    raise BasicError(Error.OUT_OF_MEMORY, "more than {} GOSUBs and loops are open", CAPACITY)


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
                self.addresses[depth] = with_step(statement_of(self.addresses[depth]), 2)

    def forget_counters(self) -> None:
        """Frees the counters' tags. The compiled code that knows them must be dropped too."""
        self._tags.clear()
        self._counters.clear()

    def clear(self) -> None:
        self.depth.cell_contents = 0
