"""Enters native code, and drops it where it does not pay."""

import ctypes
import struct
from collections.abc import Callable

from n88py.compiler.ir import Kind
from n88py.compiler.native import cpython
from n88py.compiler.native.function import Function
from n88py.compiler.unit import Unit
from n88py.hardware.clock import Clock

_CODES = {Kind.INT: "q", Kind.SINGLE: "f4x", Kind.DOUBLE: "d", None: "Q"}
_REVIEW_AFTER = 1000
"""Entries."""
_WORTHWHILE = 25
"""Statements done for each entry, below which Python code is quicker."""
_SMOOTH = 3000
_MOST_ATTEMPTS = 4


class NativeRegion:
    def __init__(self, unit: Unit, function: Function, clock: Clock) -> None:
        from n88py.compiler.native.jit import MachineCode

        out = function.out
        self._unit = unit
        self._clock = clock
        self._covered = set(function.covered)
        self._keep_alive = out.objects
        self._code = MachineCode(out.module())
        self._variables = out.variables
        self._changed = [(word, out.variables[word - 2][0]) for word in out.assigned if word >= 2]
        self._layout = struct.Struct("=dq" + "".join(_CODES[kind] for _, kind in out.variables))
        self._block = (ctypes.c_int64 * (len(out.variables) + 2))()
        self._entries = self._strays = 0
        self._work = 0.0
        self.failed_at = 0

    def entry(self, where: int) -> Callable[[], int]:
        return _Entry(self, where)

    def run(self, start: int) -> int:
        clock = self._clock
        before = clock.work.cell_contents
        values = [
            cell.cell_contents if kind else cpython.elements(cell.cell_contents)
            for cell, kind in self._variables
        ]
        self._layout.pack_into(self._block, 0, clock.limit.cell_contents, start, *values)
        try:
            onward = self._code.run(self._block, start)
        finally:
            words = self._layout.unpack_from(self._block)
            self.failed_at = words[1]
            for word, cell in self._changed:
                cell.cell_contents = words[word]
        self._work += clock.work.cell_contents - before
        self._entries += 1
        self._strays += onward >= 0
        if self._entries == _REVIEW_AFTER:
            self._review(start)
        return onward if onward >= 0 else self._unit.python_at(~onward)()

    def _review(self, start: int) -> None:
        """A loop that keeps leaving is compiled again with more in it, or left to Python."""
        unit, each = self._unit, self._work / self._entries
        outgrown = self._strays > self._entries // 2 and unit.attempts[start] < _MOST_ATTEMPTS
        self._entries, self._strays, self._work = 0, 0, 0.0
        if each < (_SMOOTH if outgrown else _WORTHWHILE):
            for where, entry in list(unit.native.items()):
                if isinstance(entry, _Entry) and entry.region is self:
                    del unit.native[where]
            if outgrown:
                unit.examined -= self._covered
            unit.relink()


class _Entry:
    def __init__(self, region: NativeRegion, where: int) -> None:
        self.region = region
        self._where = where

    @property
    def failed_at(self) -> int:
        return self.region.failed_at

    def __call__(self) -> int:
        return self.region.run(self._where)
