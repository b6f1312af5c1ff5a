"""A target is a writer of the low-level IR, with the means to run what it writes."""

import sys
from collections.abc import Collection, Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol

from n88py.compiler.native.lir import Function
from n88py.compiler.native.slices import Sliced

_PACKAGE = "n88py.compiler.native"
_LOWERING = (
    "strings", "kernels.operations", "kernels.builtins", "kernels.expressions", "kernels.library",
    "regions.python_calls", "regions.primitives", "region",
)  # fmt: skip
"""Each of these modules imports only a few more than those before it."""


class MachineCode(Protocol):
    """The code can be called for as long as this object lasts."""

    addresses: Mapping[Function, int]


class Target(NamedTuple):
    """The times are estimates for compiling. They were measured on one Arm core."""

    modules: tuple[str, ...]
    """The last of these has the function `compile`."""
    optimises_itself: bool
    seconds_to_load: float
    seconds_per_step: float
    seconds_per_pure_kernel: float
    seconds_per_other_kernel: float
    """A kernel that is not pure prints or draws, and is large."""

    def compile(
        self, exported: Collection[Function], optimised: bool, cache: Path | None
    ) -> Sliced[MachineCode]:
        jit = import_module(f"{_PACKAGE}.{self.modules[-1]}")
        code: MachineCode = yield from jit.compile(exported, optimised, cache)
        return code

    def load(self) -> Sliced[None]:
        """Imports the compiler a little at a time, since a page has only its source."""
        for name in (*_LOWERING, *self.modules):
            import_module(f"{_PACKAGE}.{name}")
            yield

    @property
    def is_loaded(self) -> bool:
        return f"{_PACKAGE}.{self.modules[-1]}" in sys.modules


_LLVM = Target(
    modules=("llvm.jit",),
    optimises_itself=False,
    seconds_to_load=0.05,
    seconds_per_step=0.0002,
    seconds_per_pure_kernel=0.007,
    seconds_per_other_kernel=0.04,
)
_WEBASSEMBLY = Target(
    modules=("wasm.operations", "wasm.writer", "wasm.jit"),
    optimises_itself=True,
    seconds_to_load=0.05,  # It takes three times as long, but it serves every run in the page.
    seconds_per_step=0.0002,
    seconds_per_pure_kernel=0.004,
    seconds_per_other_kernel=0.02,
)
TARGET = _WEBASSEMBLY if sys.platform == "emscripten" else _LLVM
