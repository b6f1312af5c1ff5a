"""What native code knows of CPython: a few functions, and what its accessor macros read."""

import ctypes
from array import array
from types import CellType

_WORD = ctypes.sizeof(ctypes.c_void_p)
CONTENTS = object.__basicsize__
"""The offset of PyCell_GET, PyFloat_AS_DOUBLE and Py_SIZE."""
ELEMENTS = CONTENTS + _WORD
"""The offset of a list's or an array's ob_item."""
BYTES = bytes.__basicsize__ - 1
"""The offset of PyBytes_AS_STRING."""

FUNCTIONS = (
    "PyBytes_FromStringAndSize",
    "PyBytes_Size",
    "PyErr_Occurred",
    "PyFloat_AsDouble",
    "PyFloat_FromDouble",
    "PyLong_AsLongLong",
    "Py_DecRef",
    "Py_IncRef",
    "_PyObject_CallFunction_SizeT",
)


def function_address(name: str, library: ctypes.CDLL = ctypes.pythonapi) -> int:
    return ctypes.cast(library[name], ctypes.c_void_p).value or 0


def pointer(address: int) -> str:
    return f"inttoptr (i64 {address} to ptr)"


def slot(cell: CellType) -> str:
    """Where a cell keeps its object."""
    return pointer(id(cell) + CONTENTS)


def elements(buffer: "array[int] | array[float] | bytearray | memoryview | list[bytes]") -> int:
    """The address of the first element, until the buffer is resized."""
    if isinstance(buffer, array):
        return buffer.buffer_info()[0]
    if isinstance(buffer, list):
        return ctypes.c_size_t.from_address(id(buffer) + ELEMENTS).value
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))
