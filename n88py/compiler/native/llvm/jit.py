"""This module compiles the low-level IR to code that can be called. It alone imports llvmlite."""

import ctypes
import sys
import weakref
from collections.abc import Collection
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from n88py.compiler.native import cpython
from n88py.compiler.native.lir import Function, Symbol
from n88py.compiler.native.llvm.writer import Module

_C_LIBRARY = (*cpython.C_LIBRARY, "ceil", "floor", "memcpy", "memmove", "memset")
"""LLVM may call the last five for its own intrinsics."""


class MachineCode:
    def __init__(self, exported: Collection[Function], optimised: bool) -> None:
        source = Module(exported)
        self._owners = [each.owner for each in source if isinstance(each, Symbol)]
        """The code points into these objects, so they must live as long as it does."""
        machine = _target().create_target_machine(
            cpu=llvm.get_host_cpu_name(), features=_features(), opt=int(optimised), jit=True
        )
        context = llvm.create_context()
        module = llvm.parse_assembly(source.text, context)
        module.verify()  # LLVM would end the process on a fault that it met later.
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        options = llvm.create_pipeline_tuning_options()
        _passes(optimised).run(module, llvm.create_pass_builder(machine, options))
        engine = llvm.create_mcjit_compiler(module, machine)
        weakref.finalize(self, _release, engine, context).atexit = False
        for address, name in source.symbols.items():
            engine.add_global_mapping(module.get_global_variable(name[1:]), address)
        engine.finalize_object()
        self.addresses = {each: engine.get_function_address(source[each][1:]) for each in exported}


def _release(engine: Any, context: Any) -> None:
    engine.close()
    context.close()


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
