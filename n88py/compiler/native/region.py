"""Enters native code, and has it compiled again where that will pay."""

import ctypes
import struct
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from n88py.compiler.native import cpython
from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.lir import FLOAT, INT, POINTER, SINGLE, Function
from n88py.compiler.native.regions.builder import FAILED_AT, SIDE_EXIT
from n88py.compiler.native.regions.function import RegionFunction
from n88py.compiler.steps import Location
from n88py.compiler.unit import Recompile, Unit
from n88py.hardware.computer import Computer
from n88py.runtime.code_address import CodeAddress

if TYPE_CHECKING:
    from n88py.compiler.native.llvm.jit import MachineCode

_CODES = {INT: "q", SINGLE: "f4x", FLOAT: "d", POINTER: "Q"}
# A PYFUNCTYPE keeps the interpreter's lock, and raises the exception that a call left pending.
_SIGNATURE = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)

# Optimising takes ten times as long as plain compiling, and more on a large function. So beyond a
# small one, it waits until about that much time has been spent in the plain code.
_SMALL = 1500
"""Instructions."""
_LARGE = 12_000
_WORK_PER_INSTRUCTION = 8000

_REVIEW_AFTER = 1000
"""Entries."""
_WORTHWHILE = 25
"""Statements done for each entry, below which Python code is quicker."""
_MIN_WORK_PER_ENTRY = 3000
_MOST_ATTEMPTS = 4
_EXITS_BEFORE_LINKING = 5


class NativeRegion:
    def __init__(
        self,
        unit: Unit,
        pc: Computer,
        covered: Collection[CodeAddress],
        entries: Collection[CodeAddress],
    ) -> None:
        """Compiles these steps, and takes over at the entries."""
        self._unit, self._pc, self._covered = unit, pc, set(covered)
        if not isinstance(unit.kernels, Library):
            unit.kernels = Library()
        self._library = library = unit.kernels
        steps = {address: unit.steps[address] for address in covered}
        self._out = out = RegionFunction(steps, entries, unit.safepoint, self._serve, library)
        self.optimised = optimised = out.size <= (_LARGE if self._covered & unit.proven else _SMALL)
        worth_more = not optimised and out.size <= _LARGE
        self._trial = out.size * _WORK_PER_INSTRUCTION if worth_more else None
        self._code = pc.host.compute(lambda: _machine_code(out.function, optimised, library))
        self._run = _SIGNATURE(self._code.addresses[out.function])
        self._changed = [
            (word, cell) for word, cell, _ in out.slots.values() if word in out.assigned
        ]
        self._layout = struct.Struct(
            "=dq" + "".join(_CODES[kind] for *_, kind in out.slots.values())
        )
        self._block = (ctypes.c_int64 * (self._layout.size // 8))()
        self._entries = self._departures = 0
        """Of those, how many ended by jumping to a step that is not covered."""
        self._exits = 0
        self._work = self._entered_at = 0.0
        self.failed_at: Location | None = None
        """The call in which the latest run raised."""
        unit.attempts.update(covered)
        unit.examined.update(covered)
        unit.native.update({address: _Entry(self, address) for address in entries})
        unit.relink()

    def run(self, start: CodeAddress) -> CodeAddress:
        clock = self._pc.clock
        self._entered_at = before = clock.work.cell_contents
        values = [
            cell.cell_contents if kind is not POINTER else cpython.elements(cell.cell_contents)
            for _, cell, kind in self._out.slots.values()
        ]
        self._layout.pack_into(self._block, 0, clock.limit.cell_contents, 0, *values)
        try:
            result = self._run(self._block, start)
        finally:
            words = self._layout.unpack_from(self._block)
            self.failed_at = self._out.calls[words[FAILED_AT]]
            for word, cell in self._changed:
                cell.cell_contents = words[word]
            if self._library.faults:
                self._library.faults.raise_any()
        self._work += clock.work.cell_contents - before
        self._entries += 1
        address = CodeAddress(result & ~SIDE_EXIT)
        if not result & SIDE_EXIT:
            self._departures += 1
        else:
            self._exits += 1
            if self._exits == _EXITS_BEFORE_LINKING:
                with suppress(OSError, RuntimeError):  # Python code gives the same results.
                    self._library.link()
        if self._entries == _REVIEW_AFTER:
            self._review(start)
        return self._unit.python_at(address)() if result & SIDE_EXIT else address

    def _serve(self) -> float:
        clock = self._pc.clock
        self._pc.safepoint()
        if self._trial is not None:
            self._trial -= clock.work.cell_contents - self._entered_at
            self._entered_at = clock.work.cell_contents
            if self._trial < 0:
                self._unit.proven |= self._covered
                self._retire(again=True)
                raise Recompile
        return clock.native_limit

    def _review(self, start: CodeAddress) -> None:
        """A loop that keeps leaving is compiled again with more in it, or left to Python."""
        each = self._work / self._entries
        outgrown = self._departures > self._entries // 2
        again = outgrown and self._unit.attempts[start] < _MOST_ATTEMPTS
        self._entries, self._departures, self._work = 0, 0, 0.0
        if each < (_MIN_WORK_PER_ENTRY if again else _WORTHWHILE):
            self._retire(again)

    def _retire(self, again: bool) -> None:
        unit = self._unit
        for address, entry in list(unit.native.items()):
            if isinstance(entry, _Entry) and entry.region is self:
                del unit.native[address]
        if again:
            unit.examined -= self._covered
        unit.relink()


class _Entry:
    def __init__(self, region: NativeRegion, address: CodeAddress) -> None:
        self.region = region
        self._address = address

    @property
    def failed_at(self) -> Location | None:
        return self.region.failed_at

    def __call__(self) -> CodeAddress:
        return self.region.run(self._address)


def _machine_code(source: Function, optimised: bool, library: Library) -> "MachineCode":
    from n88py.compiler.native.llvm.jit import MachineCode

    if library.must_link:
        library.link()
    return MachineCode([source], optimised)
