"""A region of steps becomes one function, which returns the address to go on at.

Jumps become `while` and `if` where they nest. Any other jump simply returns its target, from which
another region starts. Variables are closure cells, and a program's text is only ever a constant.
"""

import heapq
from collections.abc import Callable, Container
from types import CellType, CodeType, FunctionType, TracebackType
from typing import NamedTuple

from n88py.compiler.python.writer import Writer
from n88py.compiler.steps import Location, Safepoint, Step, StepOp, Steps
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress

Region = Callable[[], CodeAddress]
TRANSFER = 1 << 48
"""This flag on a returned address says that the program or its settings may have changed."""

_LOCATIONS = "locations of the lines"
_MAX_INDENT = 16
"""Python allows 20 nested loops."""


class _Loop(NamedTuple):
    head: int
    exit: int | None


def locate(traceback: TracebackType | None) -> Location | None:
    """Finds where an exception arose, in the outermost region that it passed through."""
    while traceback:
        if table := traceback.tb_frame.f_globals.get(_LOCATIONS):
            location: Location = table[traceback.tb_lineno]
            return location
        traceback = traceback.tb_next
    return None


def gather(
    steps: Steps, entry: CodeAddress, size: int, foreign: Container[int]
) -> list[CodeAddress]:
    """Lists about `size` statements from `entry` on. Addresses in `foreign` have other code."""
    found: list[CodeAddress] = []
    seen, pending = {entry}, [code_address.order(entry)]
    while pending:
        statement, address = heapq.heappop(pending)
        size -= statement == address
        if size < 0 and statement == address and not code_address.index_of(address):
            break  # Ending only between lines keeps regions from overlapping.
        found.append(address)
        for successor in steps[address].successors:
            key = code_address.order(successor)
            if successor not in seen and successor not in foreign and key > (statement, address):
                seen.add(successor)
                heapq.heappush(pending, key)
    return found


class RegionWriter:
    def __init__(
        self, steps: Steps, order: list[CodeAddress], foreign: Container[int], safepoint: Safepoint
    ) -> None:
        self._order = order
        self._steps = [steps[address] for address in order]
        self._index: dict[int, int] = {
            address: i for i, address in enumerate(order) if address not in foreign
        }
        self._sources: dict[int, list[int]] = {}
        """Each loop head has the steps that jump back to it."""
        for i, step in enumerate(self._steps):
            for successor in step.successors:
                if self._index.get(successor, i + 1) <= i:
                    self._sources.setdefault(self._index[successor], []).append(i)
        self._safepoint = safepoint
        self._out = Writer()
        self.lines = self._out.lines
        self.exits: set[int] = set()
        """The region returns these addresses when it jumps out."""
        self._block(0, len(order), None, None)

    @property
    def loop_heads(self) -> set[CodeAddress]:
        return {self._order[index] for index in self._sources}

    def build(self) -> Region:
        out = self._out
        names = ",".join(out.cells) or "_"
        header = [f"def outer({names}):", " def region():", f"  nonlocal {names}"]
        source = "\n".join([*header, *(f"  {text}" for _, text in out.lines)])
        table = dict(enumerate((location for location, _ in out.lines), len(header) + 1))
        code = _inner(_inner(compile(source, "<BASIC>", "exec")))
        closure = tuple(out.cells.get(name, CellType()) for name in code.co_freevars)
        return FunctionType(code, {**out.constants, _LOCATIONS: table}, closure=closure)

    def _block(self, i: int, end: int, follow: int | None, loop: _Loop | None) -> None:
        """Writes steps i to end. Falling off their end goes to the address `follow`."""
        out = self._out
        start = len(out.lines)
        control: int | None = self._order[i] if i < end else follow
        while control is not None:
            index = self._index.get(control, -1) if i else 0
            if not i <= index < end:
                if control != follow:
                    out.line(self._leave(control, loop))
                break
            i = index
            last = max((j for j in self._sources.get(i, ()) if j < end), default=None)
            opened = loop is not None and loop.head == control
            if last is not None and not opened and out.indent < _MAX_INDENT:
                exit = self._order[last + 1] if last + 1 < end else follow
                with out.nested("while True:"):
                    self._block(i, last + 1, control, _Loop(control, exit))
                i, control = last + 1, exit
            else:
                i, control = self._step(i, end, follow, loop)
        if len(out.lines) == start:
            out.line("pass")

    def _step(
        self, i: int, end: int, follow: int | None, loop: _Loop | None
    ) -> tuple[int, int | None]:
        """Writes one step. Returns the first index still to be written, and where control is."""
        out, step = self._out, self._steps[i]
        out.begin(self._order[i], step)
        match step.op:
            case StepOp.ASSIGN:
                out.assign(*step.values)
            case StepOp.DO:
                out.evaluate(step.values[0])
            case StepOp.RETURN:
                out.line(f"return {out.text(step.values[0])}")
            case StepOp.TRANSFER:
                out.line(f"return {out.text(step.values[0])}|{TRANSFER}")
            case StepOp.BRANCH:
                return self._branch(i, step, end, follow, loop)
            case StepOp.JUMP:
                self._count(step)
            case StepOp.SAFEPOINT:
                self._count(step)
                work, limit, serve = self._safepoint
                out.line(f"if {out.cell(work)}>{out.cell(limit)}: {out.constant(serve)}()")
                if step.enters_subroutine:
                    out.line(f"return {step.next}")
                    return i + 1, None
        return i + 1, step.next

    def _count(self, step: Step) -> None:
        if step.work:
            self._out.line(f"{self._out.cell(self._safepoint.work)}+={float(step.work)}")

    def _branch(
        self, i: int, step: Step, end: int, follow: int | None, loop: _Loop | None
    ) -> tuple[int, int | None]:
        out, target = self._out, step.target
        assert target is not None
        condition = out.text(step.values[0])
        skip_to = self._reach(target, i + 1, end, follow)
        adjacent = self._index.get(step.next or 0) == i + 1
        if skip_to is None or not adjacent or out.indent >= _MAX_INDENT:
            out.line(f"if {condition}: {self._leave(target, loop)}")
            return i + 1, step.next
        # If the skipped steps end by jumping further on, what they jump over is an else.
        join = self._steps[skip_to - 1].successors[:1]
        join_at = self._reach(join[0], skip_to + 1, end, follow) if join and skip_to < end else None
        with out.nested(f"if not {condition}:"):
            self._block(i + 1, skip_to, target if join_at is None else join[0], loop)
        if join_at is None:
            return skip_to, target
        with out.nested("else:"):
            self._block(skip_to, join_at, join[0], loop)
        return join_at, join[0]

    def _reach(self, target: int, first: int, end: int, follow: int | None) -> int | None:
        """Returns the index at which the present block gets to an address without a jump."""
        index = self._index.get(target, -1)
        return index if first <= index < end else end if target == follow else None

    def _leave(self, target: int, loop: _Loop | None) -> str:
        if loop and target in loop:
            return "continue" if target == loop.head else "break"
        self.exits.add(target)
        return f"return {target}"


def _inner(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))
