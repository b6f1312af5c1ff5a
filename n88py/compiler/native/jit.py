"""From LLVM's text to code that can be called. Only this module imports llvmlite."""

import ctypes
import sys
import weakref
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import llvmlite.binding as llvm

from n88py.compiler.native import cpython

_C_LIBRARY = (
    "memchr",
    "memcmp",
    "memcpy",
    "memmove",
    "ceil",
    "memset",
    "floor",
    "sin",
    "cos",
    "tan",
    "atan",
    "exp",
    "log",
    "pow",
)
# A PYFUNCTYPE keeps the interpreter's lock, and raises the exception that a call left pending.
_SIGNATURE = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)


class MachineCode:
    def __init__(self, source: str, optimised: bool) -> None:
        machine = _target().create_target_machine(
            cpu=llvm.get_host_cpu_name(), features=_features(), opt=int(optimised), jit=True
        )
        context = llvm.create_context()
        module = llvm.parse_assembly(source, context)
        module.verify()  # LLVM would end the process on a fault that it met later.
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        options = llvm.create_pipeline_tuning_options()
        _passes(optimised).run(module, llvm.create_pass_builder(machine, options))
        engine = llvm.create_mcjit_compiler(module, machine)
        weakref.finalize(self, _release, engine, context).atexit = False
        if not all(map(llvm.address_of_symbol, _C_LIBRARY)):
            raise OSError("the C library's functions cannot be found")
        engine.finalize_object()
        self.address_of: Callable[[str], int] = engine.get_function_address

    @cached_property
    def run(self) -> Callable[[object, int], int]:
        """The function of a region."""
        return _SIGNATURE(self.address_of("region"))


def _release(engine: Any, context: Any) -> None:
    engine.close()
    context.close()


@cache  # llvmlite never frees a pass manager.
def _passes(optimised: bool) -> Any:
    """A short list: compiling has to pay for itself within a second."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_simplify_cfg_pass()
    if optimised:
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_jump_threading_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()  # Again, across the ends of kernels.
        passes.add_simplify_cfg_pass()
    return passes


@cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for name in cpython.FUNCTIONS:
        llvm.add_symbol(name, cpython.function_address(name))
    if sys.platform == "win32":  # LLVM would find msvcrt's, whose results are not Python's.
        runtime = ctypes.CDLL("ucrtbase")
        for name in _C_LIBRARY:
            llvm.add_symbol(name, cpython.function_address(name, runtime))
    return llvm.Target.from_triple(llvm.get_process_triple())


@cache
def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot tell on every system. The processor's name then decides.
        return ""
