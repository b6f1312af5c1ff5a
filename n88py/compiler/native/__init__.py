"""The native back end compiles hot loops. It needs llvmlite.

Native code does only the ordinary path. At a failed check, or at a step that it cannot do, it takes
a side exit with the variables as they were at that step's start, and Python code carries on.
"""

import platform
import sys
import sysconfig
from importlib.util import find_spec


def available() -> bool:
    """Native code reads CPython's objects directly, under its global lock."""
    return (
        platform.python_implementation() == "CPython"
        and sys.maxsize > 2**32
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
        and find_spec("llvmlite") is not None
    )
