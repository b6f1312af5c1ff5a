"""A library holds the kernels that one unit's native code calls. They are always optimised."""

import ctypes
import inspect
from pathlib import Path
from types import CellType, FunctionType

from n88py.compiler.native import cpython
from n88py.compiler.native.kernels.checks import Faults
from n88py.compiler.native.kernels.function import Kernel
from n88py.compiler.native.kernels.operations import ARENA_BYTES
from n88py.compiler.native.lir import Function, Scalar
from n88py.compiler.native.values import Value, shape


class Library:
    def __init__(self, is_strict: bool = False, cache: Path | None = None) -> None:
        self._cache = cache
        self.arena: Scalar = cpython.buffer_symbol(bytearray(ARENA_BYTES), "arena")
        self.faults = Faults() if is_strict else None
        self.must_link = False
        self._kernels: dict[object, tuple[Kernel, list[Value]]] = {}
        """The arguments are kept too, because a key holds the ids of the known ones."""
        self._copies: dict[int, ctypes.c_double] = {}
        self._entries: dict[Function, ctypes.c_void_p] = {}
        self._machine_code: list[object] = []

    def lowered(self, source: FunctionType, arguments: list[Value]) -> Kernel:
        key = (source, *map(shape, arguments))
        if key not in self._kernels:
            self._kernels[key] = Kernel(self, inspect.unwrap(source), arguments), arguments
        return self._kernels[key][0]

    def copy_of(self, cell: CellType) -> Scalar:
        """Points to a copy of a cell's float, which a kernel's caller puts there and takes back."""
        return cpython.buffer_symbol(self._copies.setdefault(id(cell), ctypes.c_double()), "copy")

    def entry(self, kernel: Kernel, can_wait: bool) -> Scalar:
        """Points to where `link` will put the kernel's address.

        Many kernels are slow forms that are never reached. So one that can wait is not linked until
        native code keeps taking side exits.
        """
        entry = self._entries.setdefault(kernel.function, ctypes.c_void_p())
        self.must_link |= not (can_wait or entry.value)
        return cpython.buffer_symbol(entry, f"entry_of_{kernel.function.name}")

    @property
    def unlinked(self) -> list[Function]:
        return [function for function, entry in self._entries.items() if not entry.value]

    def link(self) -> None:
        self.must_link = False
        if self.unlinked:
            from n88py.compiler.native.llvm.jit import MachineCode

            self._machine_code.append(code := MachineCode(self.unlinked, True, self._cache))
            for function, address in code.addresses.items():
                self._entries[function].value = address
