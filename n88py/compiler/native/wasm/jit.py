"""This module has the browser compile the low-level IR. It alone imports Pyodide's modules.

The code shares Python's memory, and its address is a place in Python's own table of functions.
"""

import weakref
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from n88py.compiler.native.lir import Function
from n88py.compiler.native.wasm.module import Module

_js, _ffi = import_module("js"), import_module("pyodide.ffi")
_python = import_module("pyodide_js")._module
"""Emscripten's module holds Python's memory, its table and its C functions."""


class MachineCode:
    def __init__(self, exported: Collection[Function], optimised: bool, cache: Path | None) -> None:
        """The browser itself optimises the code that proves hot. Nothing is cached."""
        module = Module(exported)
        self._owners = module.owners
        imports = _js.Object.new()
        imports.env = _python
        compiled = _js.WebAssembly.Module.new(_ffi.to_js(module.binary()))
        exports = _js.WebAssembly.Instance.new(compiled, imports).exports
        self.addresses: dict[Function, int] = {
            function: _python.addFunction(getattr(exports, str(number)))
            for number, function in enumerate(exported)
        }
        for address in self.addresses.values():
            weakref.finalize(self, _python.removeFunction, address)
