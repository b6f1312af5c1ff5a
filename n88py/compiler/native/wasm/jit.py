"""This module has the browser compile the low-level IR. It runs only on Pyodide.

The code shares Python's memory, and its address is a place in Python's own table of functions.
"""

import weakref
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from n88py.compiler.native import cpython
from n88py.compiler.native.lir import Function
from n88py.compiler.native.slices import Sliced
from n88py.compiler.native.wasm.module import Module

_js = import_module("js")
_python = import_module("pyodide_js")._module
"""Emscripten's module holds Python's memory, its table and its C functions."""


def compile(
    exported: Collection[Function], optimised: bool, cache: Path | None
) -> Sliced["MachineCode"]:
    """The browser itself optimises the code that proves hot. Nothing is cached."""
    module = Module(exported)
    yield from module.write()
    return MachineCode(module)


class MachineCode:
    def __init__(self, module: Module) -> None:
        self._owners, binary = module.owners, module.binary()
        imports = _js.Object.new()
        imports.env = _python
        # Pyodide's own conversion of bytes gives zeros for an address above 2 GB.
        view = _js.Uint8Array.new(_python.memory.buffer, id(binary) + cpython.BYTES, len(binary))
        compiled = _js.WebAssembly.Module.new(view)
        exports = _js.WebAssembly.Instance.new(compiled, imports).exports
        self.addresses: dict[Function, int] = {
            function: _python.addFunction(getattr(exports, str(number)))
            for number, function in enumerate(module.exported)
        }
        for address in self.addresses.values():
            weakref.finalize(self, _python.removeFunction, address)
