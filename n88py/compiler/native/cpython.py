"""This is what native code knows of its host: some C functions, and the layout of some objects."""

import ctypes
import re
from array import array
from types import CellType
from typing import Any

from n88py.compiler.native.lir import FLOAT, I32, INT, POINTER, SIZE, Function, Symbol

CONTENTS = object.__basicsize__
"""PyCell_GET, PyFloat_AS_DOUBLE and Py_SIZE read at this offset."""
ELEMENTS = CONTENTS + ctypes.sizeof(ctypes.c_void_p)
"""A list or an array keeps the pointer to its elements at this offset."""
BYTES = bytes.__basicsize__ - 1
"""PyBytes_AS_STRING points to this offset."""

API = {
    function.name: function
    for function in (
        Function("PyBytes_FromStringAndSize", [POINTER], POINTER, SIZE),
        Function("PyBytes_Size", [SIZE], POINTER),
        Function("PyErr_Occurred", [POINTER]),
        Function("PyFloat_AsDouble", [FLOAT], POINTER),
        Function("PyFloat_FromDouble", [POINTER], FLOAT),
        Function("PyLong_AsLongLong", [INT], POINTER),
        Function("PyLong_FromLongLong", [POINTER], INT),
        Function("PyObject_Vectorcall", [POINTER], POINTER, POINTER, SIZE, POINTER),
        Function("Py_DecRef", [], POINTER),
        Function("Py_IncRef", [], POINTER),
    )
}
C_LIBRARY = {
    function.name: function
    for function in (
        *(Function(name, [FLOAT], FLOAT) for name in ("sin", "cos", "tan", "atan", "exp", "log")),
        Function("pow", [FLOAT], FLOAT, FLOAT),
        Function("memchr", [POINTER], POINTER, I32, SIZE),
        Function("memcmp", [I32], POINTER, POINTER, SIZE),
    )
}
"""Python calls these very functions, so the results have the same bits."""


def name_of(value: object) -> str:
    return re.sub(r"\W", "", getattr(value, "__name__", type(value).__name__), flags=re.ASCII)


def object_symbol(value: object, offset: int = 0) -> Symbol:
    return Symbol(name_of(value), value, id(value), offset)


def cell_symbol(cell: CellType) -> Symbol:
    """Points to where a cell keeps its object."""
    return object_symbol(cell, CONTENTS)


def buffer_symbol(buffer: Any, name: str = "buffer", offset: int = 0) -> Symbol:
    """Points into a writable buffer, which cannot be resized for as long as the symbol lasts.

    Two views of one object share a name, because a compiler assumes that names never overlap.
    """
    view = memoryview(buffer)
    whole = elements(memoryview(view.obj))
    return Symbol(name, view, whole, elements(view) - whole + offset)


def elements(buffer: "array[Any] | bytearray | memoryview | list[Any]") -> int:
    """Returns the address of the first element, which holds until the buffer is resized."""
    if isinstance(buffer, array):
        return buffer.buffer_info()[0]
    if isinstance(buffer, list):
        return ctypes.c_size_t.from_address(id(buffer) + ELEMENTS).value
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))
