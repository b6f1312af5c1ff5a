"""A region calls Python, and stores Python's objects, through CPython's API."""

from collections.abc import Callable
from functools import cache
from types import CellType

from n88py.compiler.ir import Expr
from n88py.compiler.native import cpython, lir
from n88py.compiler.native.builder import Builder
from n88py.compiler.native.cpython import API
from n88py.compiler.native.lir import FLOAT, NULL, POINTER, Block, Constant, Function, Scalar
from n88py.compiler.native.regions.builder import LIMIT, TYPES, RegionBuilder
from n88py.compiler.native.values import Span, Value
from n88py.compiler.primitives import FLOATS, INTEGERS, Kind

_RESULT, _FUNCTION, _FIRST_ARGUMENT = range(3)
"""Each call has a list that holds these objects, and so keeps them alive."""


def call(out: RegionBuilder, node: Expr) -> Value:
    """A call that is not pure may read the clock and add to it, so the work goes there and back."""
    varying = {index: out.value(arg) for index, arg in enumerate(node.args) if not arg.constant}
    out.emit_pending_guards()
    site = _site(node.data.function, *(arg.data if arg.constant else None for arg in node.args))
    for index, value in varying.items():
        put(out, out.element(site, _FIRST_ARGUMENT + index, POINTER), value)
    if not node.data.pure:
        put(out, cpython.cell_symbol(out.safepoint.work), out.read_slot(out.work, FLOAT))
    result = out.call(_call(), site, Constant(lir.SIZE, len(node.args)))
    if not node.data.pure:
        out.write_slot(out.work, _float_in(out, out.safepoint.work))
        out.write_slot(LIMIT, _float_in(out, out.safepoint.limit))
    out.raise_unless(out.op("ne", result, NULL), node.offset)
    return result if node.kind is Kind.OBJECT else _unboxed(out, result, node)


def put(out: Builder, pointer: Scalar, value: Value) -> Scalar:
    """Stores a value as an object. Returns false, with an exception pending, if memory runs out."""
    assert isinstance(value, Scalar | Span)
    boxed = value.owner if isinstance(value, Span) else value if value.type is POINTER else None
    if boxed:
        out.call(API["Py_IncRef"], boxed)
    elif isinstance(value, Span):
        boxed = out.call(API["PyBytes_FromStringAndSize"], value.start, value.length)
    else:
        is_integer = value.type in (lir.BOOL, lir.INT)
        boxed = out.call(API["PyLong_FromLongLong" if is_integer else "PyFloat_FromDouble"], value)
    return out.call(_replace(), pointer, boxed)


def server(work: CellType, serve: Callable[[], float]) -> Function:
    """Makes the function that all of a region's safepoints share, which saves compiling.

    It takes the work so far. It returns the next limit, or NaN if `serve` raised.
    """
    out, raised = Builder(Function("serve", [FLOAT], FLOAT)), Block("raised")
    put(out, cpython.cell_symbol(work), out.function.parameters[0])
    result = out.call(_call(), _site(serve), Constant(lir.SIZE, 0))
    out.go_on_if(out.op("ne", result, NULL), raised)
    out.return_(out.call(API["PyFloat_AsDouble"], result))
    out.enter(raised)
    out.return_(Constant(FLOAT, float("nan")))
    return out.function


def serve(out: RegionBuilder, server: Function) -> None:
    limit = out.call(server, out.read_slot(out.work, FLOAT))
    out.write_slot(out.work, _float_in(out, out.safepoint.work))
    out.raise_unless(out.op("eq", limit, limit), offset=None)
    out.write_slot(LIMIT, limit)


def _site(function: object, *arguments: object) -> lir.Symbol:
    objects = [None, function, *arguments]
    return lir.Symbol(f"call_of_{cpython.name_of(function)}", objects, cpython.elements(objects))


def _unboxed(out: RegionBuilder, result: Scalar, node: Expr) -> Value:
    """Each of these functions of CPython raises if the result has another type."""
    is_number = node.kind in (*INTEGERS, *FLOATS)
    name = "PyFloat_AsDouble" if node.kind in FLOATS else "PyLong_AsLongLong"
    value = out.call(API[name if is_number else "PyBytes_Size"], result)
    out.raise_unless(out.op("eq", out.call(API["PyErr_Occurred"]), NULL), node.offset)
    return out.convert(value, TYPES[node.kind]) if is_number else out.span_of(result)


def _float_in(out: Builder, cell: CellType) -> Scalar:
    boxed = out.load(POINTER, cpython.cell_symbol(cell))
    return out.load(FLOAT, out.element(boxed, cpython.CONTENTS))


@cache
def _replace() -> Function:
    """The function stores a new reference and releases the old one, unless the new one is null."""
    out, absent = Builder(Function("replace", [lir.BOOL], POINTER, POINTER)), Block("absent")
    pointer, new = out.function.parameters
    out.go_on_if(out.op("ne", new, NULL), absent)
    old = out.load(POINTER, pointer)
    out.store(pointer, new)
    out.call(API["Py_DecRef"], old)
    out.return_(lir.TRUE)
    out.enter(absent)
    out.return_(lir.FALSE)
    return out.function


@cache
def _call() -> Function:
    """The function makes the call that a list describes. It returns null if anything has raised."""
    out, raised = Builder(Function("call_python", [POINTER], POINTER, lir.SIZE)), Block("raised")
    site, count = out.function.parameters
    out.go_on_if(out.op("eq", out.call(API["PyErr_Occurred"]), NULL), raised)
    function = out.load(POINTER, out.element(site, _FUNCTION, POINTER))
    arguments = out.element(site, _FIRST_ARGUMENT, POINTER)
    result = out.call(API["PyObject_Vectorcall"], function, arguments, count, NULL)
    out.call(_replace(), out.element(site, _RESULT, POINTER), result)
    out.return_(result)
    out.enter(raised)
    out.return_(NULL)
    return out.function
