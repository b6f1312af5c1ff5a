"""This module compiles the low-level IR to code that can be called. It alone imports llvmlite."""

import ctypes
import sys
import weakref
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from n88py.compiler.native import cpython
from n88py.compiler.native.lir import Function, Symbol
from n88py.compiler.native.llvm.cache import cached
from n88py.compiler.native.llvm.writer import Module
from n88py.compiler.native.slices import Sliced

_C_LIBRARY = (*cpython.C_LIBRARY, "ceil", "floor", "memcpy", "memmove", "memset")
"""LLVM may call the last five for its own intrinsics."""


def compile(
    exported: Collection[Function], optimised: bool, cache: Path | None
) -> Sliced["MachineCode"]:
    """LLVM's work cannot be paused, so it is one slice."""
    yield
    return MachineCode(exported, optimised, cache)


class MachineCode:
    def __init__(self, exported: Collection[Function], optimised: bool, cache: Path | None) -> None:
        source = Module(exported)
        self._owners = [each.owner for each in source if isinstance(each, Symbol)]
        """The code points into these objects, so they must live as long as it does."""
        key = f"{_toolchain()} {optimised} {source.text}".encode()
        code = cached(cache, key, lambda: _object_code(source.text, optimised))
        context = llvm.create_context()
        symbols = llvm.parse_assembly(source.symbol_declarations, context)
        engine = llvm.create_mcjit_compiler(symbols, _machine(optimised))
        weakref.finalize(self, _release, engine, context).atexit = False
        for address, name in source.symbols.items():
            engine.add_global_mapping(symbols.get_global_variable(name[1:]), address)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self.addresses = {each: engine.get_function_address(source[each][1:]) for each in exported}
        if not all(self.addresses.values()):
            raise OSError("LLVM cannot load its own code")


def _object_code(text: str, optimised: bool) -> bytes:
    with (
        _machine(optimised) as machine,
        llvm.create_context() as context,
        llvm.parse_assembly(text, context) as module,
    ):
        module.verify()  # LLVM would end the process on a fault that it met later.
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        options = llvm.create_pipeline_tuning_options()
        with llvm.create_pass_builder(machine, options) as builder:
            _passes(optimised).run(module, builder)
        return bytes(machine.emit_object(module))


def _machine(optimised: bool) -> Any:
    """An engine keeps its machine, so it gets a new one that has not grown by compiling."""
    return _target().create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=_features(), opt=int(optimised), jit=True
    )


def _release(engine: Any, context: Any) -> None:
    engine.close()
    context.close()


@cache
def _toolchain() -> str:
    """Describes all that the code depends on besides its text, including this module's passes."""
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), _features()
    versions = llvmlite.__version__, llvm.llvm_version_info
    return repr((processor, versions, Path(__file__).read_bytes()))


@cache  # llvmlite never frees a pass manager.
def _passes(optimised: bool) -> Any:
    """The list is short, because compiling has to pay for itself within a second."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_simplify_cfg_pass()
    if optimised:
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_jump_threading_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()  # This second run works across inlined kernels.
        passes.add_loop_rotate_pass()
        passes.add_simplify_cfg_pass()
    return passes


@cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    _define(cpython.API, ctypes.pythonapi)
    # On Windows, LLVM would find the functions of msvcrt, whose results are not Python's.
    _define(_C_LIBRARY, ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None))
    return llvm.Target.from_triple(llvm.get_process_triple())


def _define(names: Collection[str], library: ctypes.CDLL) -> None:
    for name in names:
        if not hasattr(library, name):
            raise OSError(f"the function {name} cannot be found")
        llvm.add_symbol(name, ctypes.cast(library[name], ctypes.c_void_p).value)


@cache
def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot tell on every system. The processor's name then decides.
        return ""
