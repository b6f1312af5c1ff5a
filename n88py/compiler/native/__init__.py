"""The native back end, for hot loops. It needs llvmlite.

It does only the ordinary path. At a failed check, or a step that it cannot do, it takes a side
exit with the variables as they were at that step's start, and Python code carries on from there.
"""

import platform
import sys
import sysconfig
from importlib.util import find_spec

from n88py.compiler.unit import Unit
from n88py.hardware.computer import Computer
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import Interruption
from n88py.runtime.stack import Stack


def available() -> bool:
    """Native code reads CPython's objects directly, under its global lock."""
    return (
        platform.python_implementation() == "CPython"
        and sys.maxsize > 2**32
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
        and find_spec("llvmlite") is not None
    )


def install(unit: Unit, hot: CodeAddress, stack: Stack, pc: Computer) -> bool:
    """Compiles the loops around an address. Returns False if this host cannot have native code."""
    if not available():
        return False
    from n88py.compiler.native.region import NativeRegion
    from n88py.compiler.native.selection import hot_cycle, loop_heads

    covered = hot_cycle(unit.steps, hot, stack, is_retry=unit.attempts[hot] > 0)
    try:
        if covered:
            NativeRegion(unit, pc, covered, {hot, *loop_heads(unit.steps, covered)} & set(covered))
    except Interruption:
        raise
    except (ImportError, OSError):
        return False
    except Exception:  # Python code gives the same results, so the program need not know.
        unit.examined.update(covered)
    unit.examined.add(hot)
    return True
