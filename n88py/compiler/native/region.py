"""A native region runs its machine code, and watches whether that code is of use."""

import ctypes
import math
import struct
import time
from collections.abc import Callable, Collection

from n88py.compiler.native import cpython
from n88py.compiler.native.jobs import Jobs
from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.lir import FLOAT, INT, POINTER, SINGLE
from n88py.compiler.native.regions.builder import FAILED_AT, SIDE_EXIT, RegionContext
from n88py.compiler.native.regions.function import RegionFunction
from n88py.compiler.native.selection import parts
from n88py.compiler.native.slices import Sliced
from n88py.compiler.native.targets import TARGET
from n88py.compiler.steps import Location, Steps
from n88py.compiler.unit import Recompile
from n88py.runtime.code_address import CodeAddress

_FORMATS = {INT: "q", SINGLE: "f4x", FLOAT: "d", POINTER: "Q"}
# A PYFUNCTYPE keeps the interpreter's lock, and raises the exception that a call left pending.
_SIGNATURE = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)

_TOO_LARGE_TO_OPTIMISE = 12_000
"""Beyond this many instructions, the time that optimising takes grows too quickly."""
_WORK_PER_ENTRY = 25
"""Entering native code takes as long as this many statements take in Python code, and half a
statement more for each variable."""
_WORK_PER_ENTRY_TO_STAY = 3000
"""A region that does less than this is compiled again with more in it, if it may be."""
_EXITS_BEFORE_LINKING = 5


class NativeRegion:
    def __init__(
        self,
        jobs: Jobs,
        library: Library,
        steps: Steps,
        entries: Collection[CodeAddress],
        may_grow: bool,
    ) -> None:
        self._jobs, self._library, self._steps, self._may_grow = jobs, library, steps, may_grow
        self._unit, self._pc = jobs.unit, jobs.pc
        self._entry_points = {address: _Entry(self, address) for address in entries}
        self._context = RegionContext(library, self._unit.safepoint, self._serve)
        self._functions: dict[int, Callable[[object, int], int]] = {}
        """Each entry point of a part gives that part's function."""
        self._machine_code: list[object] = []
        self._assigned: set[int] = set()
        self._entries = self._departures = self._side_exits = 0
        """A departure is a jump to a step that the region does not cover."""
        self._work = self._counted_to = self._timed_to = 0.0
        self.failed_at: Location | None = None
        """The latest run raised in this call."""

    def compile(self) -> Sliced[None]:
        """This is part of a job, so it changes nothing in the unit."""
        policy = self._jobs.policy
        most = math.inf if TARGET.optimises_itself else policy.optimise_at_once
        size = yield from self._compile(most)
        self._work_until_optimising = math.inf
        if most < size < _TOO_LARGE_TO_OPTIMISE:
            self._work_until_optimising = size * policy.work_per_instruction
        self._variables = list(self._context.slots.values())
        self._changed = [(n, cell) for n, cell, _ in self._variables if n in self._assigned]
        self._layout = struct.Struct("=dq" + "".join(_FORMATS[t] for *_, t in self._variables))
        self._slots = (ctypes.c_int64 * (self._layout.size // 8))()

    def _compile(self, most_to_optimise: float) -> Sliced[int]:
        """Returns the number of instructions."""
        size, policy = 0, self._jobs.policy
        for steps, entries in parts(self._steps, self._entry_points, policy.steps_per_function):
            out = RegionFunction(self._context, steps)
            yield from out.lower(entries)
            if self._library.must_link:
                yield from self._library.link()
            self.is_optimised = out.size <= most_to_optimise
            code = yield from TARGET.compile([out.function], self.is_optimised, policy.cache)
            out.function.discard()
            self._machine_code.append(code)  # Any code that it replaces may be running still.
            self._functions |= dict.fromkeys(entries, _SIGNATURE(code.addresses[out.function]))
            self._assigned |= out.assigned.keys()
            size += out.size
        return size

    def _optimise(self) -> Sliced[None]:
        yield from self._compile(math.inf)

    def take_over(self) -> None:
        """Does nothing if a new line was typed at the prompt while the old one was compiled."""
        if all(self._unit.steps.get(address) is step for address, step in self._steps.items()):
            self._unit.enter_natively({**self._entry_points})

    def run(self, start: CodeAddress) -> CodeAddress:
        unit, clock = self._unit, self._pc.clock
        if self._pc.interrupts.is_hooked:  # Its handler would not see our copies of the variables.
            return unit.python_at(start)()
        self._counted_to, self._timed_to = clock.work.cell_contents, time.perf_counter()
        values = [
            cpython.elements(cell.cell_contents) if type is POINTER else cell.cell_contents
            for _, cell, type in self._variables
        ]
        self._layout.pack_into(self._slots, 0, clock.limit.cell_contents, 0, *values)
        result: int = start
        try:
            while function := self._functions.get(result):
                result = function(self._slots, result)
        finally:
            slots = self._layout.unpack_from(self._slots)
            self.failed_at = self._context.calls[slots[FAILED_AT]]
            for slot, cell in self._changed:
                cell.cell_contents = slots[slot]
            if self._library.faults:
                self._library.faults.raise_any()
        self._count_work()
        self._entries += 1
        if self._entries == self._jobs.policy.review_after:
            self._review()
        address = CodeAddress(result & ~SIDE_EXIT)
        if result & SIDE_EXIT:
            self._side_exits += 1
            if self._side_exits == _EXITS_BEFORE_LINKING:
                self._jobs.add(self._library.link())
        else:
            self._departures += 1
            if address in unit.code or address not in unit.steps:
                return address
        return unit.bridge_from(address)()

    def _count_work(self) -> None:
        done = self._pc.clock.work.cell_contents - self._counted_to
        self._counted_to += done
        self._work += done
        self._work_until_optimising -= done
        self._unit.budget.ran_natively(done, time.perf_counter() - self._timed_to)
        if self._work_until_optimising < 0:
            self._work_until_optimising = math.inf
            self._jobs.add(self._optimise())

    def _serve(self) -> float:
        self._count_work()
        self._pc.safepoint()
        self._timed_to = time.perf_counter()
        if self._unit.compiler_is_waiting:
            raise Recompile
        return self._pc.clock.native_limit

    def _review(self) -> None:
        """A region that keeps being left is compiled again with more in it, or left to Python."""
        unit, each = self._unit, self._work / self._entries
        again = self._may_grow and self._departures > self._entries // 2
        self._entries, self._departures, self._work = 0, 0, 0.0
        enough = _WORK_PER_ENTRY_TO_STAY if again else _WORK_PER_ENTRY + len(self._variables) / 2
        if each < enough:
            entries = self._entry_points.items()
            unit.leave_to_python([at for at, entry in entries if unit.native.get(at) is entry])
            self._machine_code.clear()
            if again:
                unit.examined -= self._steps.keys()


class _Entry:
    def __init__(self, region: NativeRegion, address: CodeAddress) -> None:
        self.region = region
        self._address = address

    @property
    def failed_at(self) -> Location | None:
        return self.region.failed_at

    def __call__(self) -> CodeAddress:
        return self.region.run(self._address)
