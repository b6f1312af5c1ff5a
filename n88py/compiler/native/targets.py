"""A target is a writer of the low-level IR, with the means to run what it writes."""

import sys
from collections.abc import Collection, Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol

from n88py.compiler.native.lir import Function


class MachineCode(Protocol):
    """The code can be called for as long as this object lasts."""

    addresses: Mapping[Function, int]


class Target(NamedTuple):
    """The times are estimates for compiling. They were measured on one Arm core."""

    module: str
    """This module has a class MachineCode, which takes the arguments of `compile`."""
    optimises_itself: bool
    seconds_to_load: float
    seconds_per_step: float
    seconds_per_pure_kernel: float
    seconds_per_other_kernel: float
    """A kernel that is not pure prints or draws, and is large."""

    def compile(
        self, exported: Collection[Function], optimised: bool, cache: Path | None
    ) -> MachineCode:
        code: MachineCode = import_module(self.module).MachineCode(exported, optimised, cache)
        return code

    @property
    def is_loaded(self) -> bool:
        return self.module in sys.modules


LLVM = Target("n88py.compiler.native.llvm.jit", False, 0.05, 0.0002, 0.007, 0.04)
WEBASSEMBLY = Target("n88py.compiler.native.wasm.jit", True, 0.05, 0.0002, 0.007, 0.04)
TARGET = WEBASSEMBLY if sys.platform == "emscripten" else LLVM
