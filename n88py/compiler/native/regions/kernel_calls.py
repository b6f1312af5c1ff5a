"""A region calls a kernel's native code where it can, and Python where it cannot."""

from types import MethodType
from typing import Any

from n88py.compiler.ir import Expr
from n88py.compiler.native.kernels.expressions import is_record_type, with_defaults
from n88py.compiler.native.kernels.function import as_argument
from n88py.compiler.native.lir import FALSE, FLOAT, NULL, POINTER, Scalar
from n88py.compiler.native.regions import python_calls
from n88py.compiler.native.regions.builder import TYPES, RegionBuilder
from n88py.compiler.native.values import Known, Record, Value
from n88py.compiler.primitives import Kind, Op
from n88py.runtime.kernels import is_kernel


def call(out: RegionBuilder, node: Expr, is_used: bool = True) -> Value:
    """If a kernel gives up, Python does it again: in a call if that is safe, else after an exit."""
    # A kernel cannot make a Python object.
    attempt = None if is_used and node.kind is Kind.OBJECT else _attempt(out, node)
    if attempt is None:
        if node.data.needs_native_exit:
            out.emit_pending_guards(FALSE)
        return python_calls.call(out, node)
    finished, result = attempt[0], _as_kind(out, attempt[1], node.kind)
    if node.data.pure or node.data.needs_native_exit:
        out.emit_pending_guards(finished)
        return result
    return out.either(finished, lambda: result, lambda: python_calls.call(out, node), likely=True)


def call_primitive(out: RegionBuilder, function: Any, node: Expr) -> Scalar:
    """Calls a kernel that implements a primitive, with the primitive's operands."""
    attempt = _invoke(out, function, [out.value(arg) for arg in node.args], can_wait=False)
    assert attempt and isinstance(attempt[1], Scalar)
    out.emit_pending_guards(attempt[0])
    return attempt[1]


def _attempt(out: RegionBuilder, node: Expr) -> tuple[Scalar, Value] | None:
    function = node.data.function
    if not (is_kernel(function) and all(map(_can_be_passed, node.args))):
        return None
    given = [_argument(out, arg) for arg in node.args]
    if isinstance(function, MethodType):
        given.insert(0, Known(function.__self__))
        function = function.__func__
    return _invoke(out, function, with_defaults(function, *given), can_wait=node.data.pure)


def _invoke(
    out: RegionBuilder, function: Any, given: list[Value], can_wait: bool
) -> tuple[Scalar, Value] | None:
    """Returns whether the kernel got to its end, and its result, or None if it always gives up."""
    library, arguments = out.library, [as_argument(value) for value in given]
    kernel = library.lowered(function, arguments)
    if kernel.result is None:
        return None
    out.emit_pending_guards()
    if kernel.uses_arena:
        out.empty_arena()
    if kernel.cell is not None:
        assert kernel.cell is out.safepoint.work
        out.store(library.cell_copy, work := out.read_slot(out.work, FLOAT))
    # A small kernel that wraps a large one had better wait, in case it is never reached.
    if out.inlines and (kernel.is_whole if can_wait else kernel.function.is_inline):
        finished, result = kernel.invoke(out, arguments)
    else:
        code = out.emit("load_fixed", POINTER, library.entry(kernel, can_wait))
        if can_wait:
            out.emit_pending_guards(out.op("ne", code, NULL))
        finished, result = kernel.invoke(out, arguments, at=code)
    if kernel.cell is not None:
        out.write_slot(out.work, out.select(finished, out.load(FLOAT, library.cell_copy), work))
    return finished, result


def _argument(out: RegionBuilder, node: Expr) -> Value:
    if node.constant:
        return Known(node.data)
    if node.kind is Kind.OBJECT and is_kernel(node.data.function):
        attempt = _attempt(out, node)
        assert attempt
        out.emit_pending_guards(attempt[0])
        return attempt[1]
    if node.kind is Kind.OBJECT:
        return Record([_argument(out, arg) for arg in node.args], node.data.function)
    return out.convert(out.scalar(node), FLOAT) if node.kind is Kind.SINGLE else out.value(node)


def _as_kind(out: RegionBuilder, result: Value, kind: Kind) -> Value:
    if kind in TYPES:
        assert isinstance(result, Scalar)
        return out.convert(result, TYPES[kind])
    return result if kind is Kind.STRING else NULL


def _can_be_passed(node: Expr) -> bool:
    """An object must be known, or be a NamedTuple that is made on the spot."""
    if node.constant or node.kind is not Kind.OBJECT:
        return True
    maker = node.data.function if node.op is Op.CALL else None
    return (is_record_type(maker) or is_kernel(maker)) and all(map(_can_be_passed, node.args))
