"""The native back end compiles hot loops. It needs llvmlite, or else a web page.

Native code does only the ordinary path. At a failed check, or at a step that it cannot do, it takes
a side exit with the variables as they were at that step's start, and Python code carries on.
"""

import platform
import sysconfig

from n88py.runtime.kernels import HAS_TARGET


def available() -> bool:
    """Native code reads CPython's objects directly, under its global lock."""
    return (
        platform.python_implementation() == "CPython"
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
        and HAS_TARGET
    )
