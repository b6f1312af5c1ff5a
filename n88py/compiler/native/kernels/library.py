"""The kernels that one machine's native code calls. They are optimised, whatever its tier."""

import ctypes
import inspect
from collections.abc import Collection
from itertools import count
from types import CellType, FunctionType

from n88py.compiler.native import cpython
from n88py.compiler.native.emitter import module
from n88py.compiler.native.kernels.function import Kernel
from n88py.compiler.native.kernels.model import Value, shape
from n88py.compiler.native.kernels.operations import ARENA_BYTES


def sources(kernels: Collection[Kernel], exported: bool) -> tuple[list[str], set[str]]:
    """The definitions of these and of all that they call, and the declarations that those need."""
    needed = list(kernels)
    for kernel in needed:
        needed += [callee for callee in dict.fromkeys(kernel.callees) if callee not in needed]
    texts = [
        kernel.text
        if exported and kernel in kernels
        else kernel.text.replace("define", "define internal", 1)
        for kernel in needed
    ]
    return texts, {line for kernel in needed for line in kernel.declarations}


class Library:
    def __init__(self) -> None:
        self._arena = bytearray(ARENA_BYTES)
        self.arena = cpython.pointer(cpython.elements(self._arena))
        self._kernels: dict[object, tuple[Kernel, list[Value]]] = {}
        self._copies: dict[int, ctypes.c_double] = {}
        self._entries: dict[Kernel, ctypes.c_void_p] = {}
        self.lazy, self.must_link = True, False
        self._numbers = count()
        self._machine_code: list[object] = []

    def compiled(self, function: FunctionType, arguments: list[Value]) -> Kernel:
        key = (function, *map(shape, arguments))
        if key not in self._kernels:
            symbol = f"{function.__name__}.{next(self._numbers)}"
            self._kernels[key] = (
                Kernel(self, symbol, inspect.unwrap(function), arguments),
                arguments,
            )
        return self._kernels[key][0]

    def copy_of(self, cell: CellType) -> str:
        """Where a kernel finds a cell's float. Its caller puts it there, and takes it back."""
        return cpython.pointer(
            ctypes.addressof(self._copies.setdefault(id(cell), ctypes.c_double()))
        )

    def entry(self, kernel: Kernel, can_wait: bool) -> str:
        """Where its address will be, after `link`. Many are slow forms that are never reached, so
        one that can wait is not linked until native code keeps taking side exits."""
        self.must_link |= not (can_wait and self.lazy)
        return cpython.pointer(
            ctypes.addressof(self._entries.setdefault(kernel, ctypes.c_void_p()))
        )

    def link(self) -> None:
        from n88py.compiler.native.jit import MachineCode

        self.must_link = False
        waiting = {kernel: entry for kernel, entry in self._entries.items() if not entry.value}
        if waiting:
            code = MachineCode(module(*sources(waiting, exported=True)), optimised=True)
            self._machine_code.append(code)
            for kernel, entry in waiting.items():
                entry.value = code.address_of(kernel.symbol)
