"""Kernels: Python functions that run as they stand, and that the native back end also compiles.

So a rule such as the line algorithm is written once. A kernel keeps to this subset:

    values      int (64 bits), Wide, float, bool, bytes, tuples and NamedTuples of these, and
                objects that are known when compiling: None, words, devices and functions
    attributes  those of a NamedTuple, a cached_property, and those annotated as Fixed
    buffers     a bytearray or an array that never changes its size. No index is negative
    statements  assignment, if, while, for over a range or bytes, break, continue, return
    built-ins   those in `compiler/native/kernels/builtins.py`

At a `raise`, or a call of anything but a kernel, native code gives up, and the whole kernel is done
again in Python. That is the place for errors and rare cases. It must come before the kernel has
written to any buffer, which the compiler checks.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Value = TypeVar("_Value")

Wide = int
"""A local that is annotated so has 128 bits, as has each operation on the right of its =."""
Fixed = Annotated[_Value, "fixed"]
"""An attribute that is not set again for as long as compiled code lasts."""


def kernel(function: _Function) -> _Function:
    vars(function)["is_kernel"] = True
    return function


def table(function: Callable[[], _Value]) -> Callable[[], _Value]:
    """A constant that takes a while to work out, and so is left until it is needed."""
    cached = cache(function)
    vars(cached)["is_table"] = True
    return cached


def is_kernel(function: object) -> bool:
    return getattr(function, "is_kernel", False)
