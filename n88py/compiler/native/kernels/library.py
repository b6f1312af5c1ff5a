"""A library holds the kernels that one unit's native code calls. They are always optimised."""

import ctypes
import inspect
from pathlib import Path
from types import FunctionType

from n88py.compiler.native import cpython
from n88py.compiler.native.kernels.checks import Memory
from n88py.compiler.native.kernels.function import Kernel
from n88py.compiler.native.lir import Function, Scalar
from n88py.compiler.native.slices import Sliced
from n88py.compiler.native.targets import TARGET
from n88py.compiler.native.values import Value, shape


class Library(Memory):
    def __init__(self, is_strict: bool = False, cache: Path | None = None) -> None:
        super().__init__(is_strict)
        self._cache = cache
        self.must_link = False
        self._kernels: dict[object, tuple[Kernel, list[Value]]] = {}
        """The arguments are kept too, because a key holds the ids of the known ones."""
        self._entries: dict[Function, ctypes.c_void_p] = {}
        self._machine_code: list[object] = []

    def lowered(self, source: FunctionType, arguments: list[Value]) -> Kernel:
        key = (source, *map(shape, arguments))
        if key not in self._kernels:
            kernel = Kernel(inspect.unwrap(source), arguments, self, self.lowered)
            self._kernels[key] = kernel, arguments
        return self._kernels[key][0]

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

    def link(self) -> Sliced[None]:
        self.must_link = False
        if self.unlinked:
            code = yield from TARGET.compile(self.unlinked, True, self._cache)
            self._machine_code.append(code)
            for function, address in code.addresses.items():
                self._entries[function].value = address
