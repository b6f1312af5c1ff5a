"""A kernel is a Python function that runs as it stands, and that can also become native code.

A rule such as the line algorithm is thus written once. A kernel keeps to this subset:

    values      int (64 bits), float, bool, bytes, tuples and NamedTuples of these, and
                objects that are known when compiling: None, words, devices and functions
    attributes  those of a NamedTuple, a cached_property, the fields of a Shared object,
                and those annotated as Fixed
    buffers     a bytearray or an array that never changes its size
    statements  assignment, if, while, for over a range or bytes, break, continue, return
    built-ins   those in `compiler/native/kernels/builtins.py`

A parameter that is annotated as float or int is converted to that type. Any other parameter takes
the type of its argument.

Only a constant may be a negative index or step, and no slice has a negative bound. A divisor is
positive, and a shift is shorter than its integer. The terms of a sum may wrap, but its result must
fit. Under test, native code raises NotInSubset when a kernel breaks one of these rules.

At a `raise`, or a call of anything but a kernel, native code gives up, and the whole kernel is done
again in Python. That is the place for errors and rare cases. It must come before the kernel has
written to any buffer, which the compiler checks, unless the kernel is `restartable`.
"""

import inspect
import sys
from array import array
from collections.abc import Callable, MutableSequence
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Value = TypeVar("_Value")

Wide = int
"""An assignment with this annotation does +, -, * and shifts in 128 bits. Its result fits 64."""
Fixed = Annotated[_Value, "fixed"]
"""An attribute with this annotation is not set again for as long as compiled code lasts."""

Word = Annotated[int, "c_int64"]
Flag = Annotated[bool, "c_bool"]
Held = Annotated[bytes, "py_object"]
"""A kernel may read a Held field, but may not set it."""
_ZEROS = {"c_int64": 0, "c_bool": False, "py_object": b""}

HAS_TARGET = sys.platform == "emscripten" or (sys.maxsize > 2**32 and bool(find_spec("llvmlite")))
"""Native code can be written, as WebAssembly in a web page or else through LLVM."""

if TYPE_CHECKING or not HAS_TARGET:
    Shared = object  # Python is quicker at plain attributes.
else:
    from ctypes import Structure as Shared
"""A class that is marked `shared` must have this base."""


def shared(cls: type[_Value]) -> type[_Value]:
    """Lays the Word, Flag and Held attributes out in memory, where native code can reach them."""
    annotations = inspect.get_annotations(cls).items()
    marks = {name: getattr(each, "__metadata__", [None])[0] for name, each in annotations}
    fields = [(name, mark) for name, mark in marks.items() if mark in _ZEROS]
    if Shared is object:
        for name, mark in fields:
            setattr(cls, name, _ZEROS[mark])
    else:
        import ctypes

        setattr(cls, "_fields_", [(name, getattr(ctypes, mark)) for name, mark in fields])  # noqa: B010
    return cls


def words(value: int, count: int) -> MutableSequence[int]:
    """Makes a buffer of integers. Without native code it is a list, which is quicker in Python."""
    return [value] * count if Shared is object else array("q", [value]) * count


def kernel(function: _Function) -> _Function:
    vars(function)["is_kernel"] = True
    return function


def restartable(function: _Function) -> _Function:
    """Marks a kernel that may give up after it has written, since repeating it does no harm."""
    vars(function)["is_restartable"] = True
    return kernel(function)


def remembered(function: _Function) -> _Function:
    """Marks a kernel that depends on its arguments alone, so Python keeps its recent results."""
    return cast(_Function, lru_cache(maxsize=256)(kernel(function)))


def table(function: Callable[[], _Value]) -> Callable[[], _Value]:
    """Marks a function that gives a constant, which is worked out only when it is first needed."""
    cached = cache(function)
    vars(cached)["is_table"] = True
    return cached


def is_kernel(function: object) -> bool:
    return getattr(function, "is_kernel", False)
