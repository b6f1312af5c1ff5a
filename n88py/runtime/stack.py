"""The control stack: open FOR and WHILE loops, and GOSUBs.

Its frames are rows across four flat buffers, because compiled code pushes and pops them itself.
"""

from array import array
from types import CellType

from n88py.runtime.errors import BasicError, Error
from n88py.runtime.places import DIRECT, END_OF_LINE, line_of, place, with_step

CAPACITY = 10_000

# A loop's tag is positive: it names the FOR variable, or the WHILE statement.
GOSUB = 0
TRAP = -1
BOTTOM = -2
WHILE = 1 << 28


def seek(tags: "array[int]", depth: int, tag: int) -> int:
    """The nearest frame that has this tag or is not a loop."""
    while tags[depth] != tag and tags[depth] > 0:
        depth -= 1
    return depth


def overflow() -> int:
    raise BasicError(Error.OUT_OF_MEMORY, f"more than {CAPACITY} GOSUBs and loops are open")


class Stack:
    def __init__(self) -> None:
        self.depth = CellType(0)
        self.tags = array("q", [BOTTOM]) * (CAPACITY + 1)
        self.places = array("q", [0]) * (CAPACITY + 1)
        """Where a RETURN goes, or for a loop the complement of its own place."""
        self.limits = array("d", [0.0]) * (CAPACITY + 1)
        self.steps = array("d", [0.0]) * (CAPACITY + 1)
        self.cells = [CellType(b) for b in (self.tags, self.places, self.limits, self.steps)]
        self.trap_events: dict[int, str] = {}
        """The event behind each TRAP frame, by depth."""
        self._tags: dict[str, int] = {}
        self._counters: list[str] = []

    def tag_of(self, counter: str) -> int:
        if counter not in self._tags:
            self._counters.append(counter)
            self._tags[counter] = len(self._counters)
        return self._tags[counter]

    def counter_of(self, tag: int) -> str:
        return self._counters[tag - 1]

    def frames(self) -> range:
        """The depths in use, innermost first."""
        return range(self.depth.cell_contents, 0, -1)

    def push_trap(self, event: str, onward: int) -> None:
        depth = self.depth.cell_contents + 1
        if depth > CAPACITY:
            overflow()
        self.tags[depth], self.places[depth], self.trap_events[depth] = TRAP, onward, event
        self.depth.cell_contents = depth

    def forget_direct_line(self) -> None:
        """A new line was typed, so whatever would go back to the old one ends instead."""
        end = place(DIRECT, END_OF_LINE)
        for depth in self.frames():
            looping = self.tags[depth] > 0
            if line_of(~self.places[depth] if looping else self.places[depth]) == DIRECT:
                self.places[depth] = ~end if looping else end

    def retype_counters(self) -> None:
        """After DEFINT or its kin, a NEXT's own idea of the counter may not be its FOR's.

        The open loops get places that no NEXT expects, so that each takes the general path.
        """
        for depth in self.frames():
            if 0 < self.tags[depth] < WHILE:
                self.places[depth] = ~with_step(~self.places[depth], 1)

    def forget_counters(self) -> None:
        """For when the compiled code, which knows their tags, is dropped."""
        self._tags.clear()
        self._counters.clear()

    def clear(self) -> None:
        self.depth.cell_contents = 0
