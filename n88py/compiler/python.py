"""The Python back end: a region of steps becomes one function, which returns the place to go on at.

Jumps become `while` and `if` where they nest. Any other jump simply returns its target, from which
another region starts. Variables are closure cells, and a program's text is only ever a constant.
"""

import heapq
from collections.abc import Callable, Container
from types import CellType, CodeType, FunctionType, TracebackType
from typing import NamedTuple

from n88py.compiler.lowering import Lowering
from n88py.compiler.python_expressions import Writer
from n88py.compiler.steps import Step
from n88py.runtime import places

Region = Callable[[], int]
"""Returns a place, or its complement after a transfer."""

_PLACES = "places of the lines"
_MAX_INDENT = 16
"""Python allows 20 nested loops."""


class Ticker(NamedTuple):
    work: CellType
    limit: CellType
    attend: Callable[[], None]


class _Loop(NamedTuple):
    head: int
    exit: int | None


def compile_region(
    steps: Lowering, entry: int, size: int, foreign: Container[int], ticker: Ticker
) -> Region:
    """Covers about `size` statements from `entry` on. Places in `foreign` have their own code."""
    return _Region(steps, _gather(steps, entry, size, foreign), foreign, ticker).build()


def locate(traceback: TracebackType | None) -> int | None:
    """The step in which an exception arose."""
    while traceback:
        if table := traceback.tb_frame.f_globals.get(_PLACES):
            where: int = table[traceback.tb_lineno]
            return where
        traceback = traceback.tb_next
    return None


def _gather(steps: Lowering, entry: int, size: int, foreign: Container[int]) -> list[int]:
    found: list[int] = []
    seen, pending = {entry}, [places.order(entry)]
    while pending:
        statement, where = heapq.heappop(pending)
        size -= statement == where
        if size < 0 and statement == where and not places.index_of(where):
            break  # Ending only between lines keeps regions from overlapping.
        found.append(where)
        for successor in steps[where].successors:
            key = places.order(successor)
            if successor not in seen and successor not in foreign and key > (statement, where):
                seen.add(successor)
                heapq.heappush(pending, key)
    return found


class _Region:
    def __init__(
        self, steps: Lowering, order: list[int], foreign: Container[int], ticker: Ticker
    ) -> None:
        self._order = order
        self._steps = [steps[where] for where in order]
        self._index = {where: i for i, where in enumerate(order) if where not in foreign}
        self._sources: dict[int, list[int]] = {}
        """For each loop head, the steps that jump back to it."""
        for i, step in enumerate(self._steps):
            for successor in step.successors:
                if self._index.get(successor, i + 1) <= i:
                    self._sources.setdefault(self._index[successor], []).append(i)
        self._ticker = ticker
        self._out = Writer()

    def build(self) -> Region:
        out = self._out
        self._block(0, len(self._order), None, None)
        names = ",".join(out.cells) or "_"
        header = [f"def outer({names}):", " def region():", f"  nonlocal {names}"]
        source = "\n".join([*header, *(f"  {text}" for _, text in out.lines)])
        table = [0] * (len(header) + 1) + [where for where, _ in out.lines]
        code = _inner(_inner(compile(source, "<BASIC>", "exec")))
        closure = tuple(out.cells.get(name, CellType()) for name in code.co_freevars)
        return FunctionType(code, {**out.constants, _PLACES: table}, closure=closure)

    def _block(self, i: int, end: int, follow: int | None, loop: _Loop | None) -> None:
        """Writes steps i to end. Falling off their end goes to the place `follow`."""
        out = self._out
        start = len(out.lines)
        onward: int | None = self._order[i] if i < end else follow
        while onward is not None:
            index = self._index.get(onward, -1) if i else 0
            if not i <= index < end:
                if onward != follow:
                    out.line(self._leave(onward, loop))
                break
            i = index
            last = max((j for j in self._sources.get(i, ()) if j < end), default=None)
            opened = loop is not None and loop.head == onward
            if last is not None and not opened and out.indent < _MAX_INDENT:
                exit = self._order[last + 1] if last + 1 < end else follow
                with out.nested("while True:"):
                    self._block(i, last + 1, onward, _Loop(onward, exit))
                i, onward = last + 1, exit
            else:
                i, onward = self._step(i, end, follow, loop)
        if len(out.lines) == start:
            out.line("pass")

    def _step(
        self, i: int, end: int, follow: int | None, loop: _Loop | None
    ) -> tuple[int, int | None]:
        """Writes one step. Returns the first index still to be written, and where control is."""
        out, step = self._out, self._steps[i]
        out.begin(self._order[i], step)
        match step.op:
            case "assign":
                out.assign(*step.values)
            case "do":
                out.evaluate(step.values[0])
            case "return":
                out.line(f"return {out.text(step.values[0])}")
            case "transfer":
                out.line(f"return ~{out.text(step.values[0])}")
            case "tick":
                work, limit = out.cell(self._ticker.work), out.cell(self._ticker.limit)
                if step.values[0].data:
                    out.line(f"{work}+={step.values[0].data}")
                out.line(f"if {work}>{limit}: {out.constant(self._ticker.attend)}()")
                if step.target is not None:
                    out.line(f"return {step.next}")
                    return i + 1, None
            case "branch":
                return self._branch(i, step, end, follow, loop)
        return i + 1, step.next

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
        """The index at which the present block gets to a place by itself."""
        index = self._index.get(target, -1)
        return index if first <= index < end else end if target == follow else None

    @staticmethod
    def _leave(target: int, loop: _Loop | None) -> str:
        if loop and target in loop:
            return "continue" if target == loop.head else "break"
        return f"return {target}"


def _inner(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))
