"""The native back end, for hot loops. It needs llvmlite.

It does only the ordinary path. At a failed check, or a step that it lacks, it leaves with the
variables as they were at that step's start, and Python code carries on from there.
"""

import platform
import sys
import sysconfig
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, wait
from importlib.util import find_spec

from n88py.compiler.native.function import Function
from n88py.compiler.native.region import NativeRegion
from n88py.compiler.native.selection import hot_cycle, loop_heads
from n88py.compiler.unit import Unit
from n88py.hardware.computer import Computer
from n88py.runtime.stack import Stack

_ATTENTION_SECONDS = 0.02


def available() -> bool:
    """Native code reads CPython's objects directly, under its global lock."""
    return (
        platform.python_implementation() == "CPython"
        and sys.maxsize > 2**32
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
        and find_spec("llvmlite") is not None
    )


def install(unit: Unit, hot: int, stack: Stack, pc: Computer) -> bool:
    """Compiles the loops around a place. Returns False if this host cannot have native code."""
    if not available():
        return False
    covered = hot_cycle(unit.steps, hot, stack)
    unit.examined.update([hot, *covered])
    if not covered:
        return True
    entries = {hot, *loop_heads(unit.steps, covered)}
    try:
        region = compile_region(unit, covered, entries, pc)
    except (ImportError, OSError):
        return False
    unit.attempts.update(covered)
    unit.native.update({entry: region.entry(entry) for entry in entries})
    unit.relink()
    return True


def compile_region(
    unit: Unit, covered: Collection[int], entries: Collection[int], pc: Computer
) -> NativeRegion:
    def attend() -> float:
        pc.attend()
        return pc.clock.native_limit

    function = Function(unit.steps, covered, entries, unit.ticker, attend)
    # LLVM takes a while, and meanwhile the window and the STOP key must stay alive.
    worker = ThreadPoolExecutor(1)
    job = worker.submit(NativeRegion, unit, function, pc.clock)
    worker.shutdown(wait=False)
    while wait([job], _ATTENTION_SECONDS).not_done:
        pc.serve()
    return job.result()
