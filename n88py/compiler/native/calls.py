"""Calls, in LLVM instructions: of a kernel's own code, or of Python through its API."""

from collections.abc import Callable
from inspect import signature
from types import CellType, MethodType

from n88py.compiler.ir import Expr
from n88py.compiler.native import cpython
from n88py.compiler.native.assembly import TYPES, Assembly
from n88py.compiler.native.emitter import LIKELY
from n88py.compiler.native.kernels.expressions import is_record_type
from n88py.compiler.native.kernels.function import Kernel, as_argument
from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.kernels.model import FLOAT, INT, Known, Record, Scalar, Span, Value
from n88py.compiler.native.values import Text, Values
from n88py.compiler.primitives import FLOATS, Kind, Op
from n88py.compiler.steps import Safepoint
from n88py.runtime.kernels import is_kernel


class Calls:
    def __init__(
        self, out: Assembly, library: Library, safepoint: Safepoint, inlines: bool
    ) -> None:
        """With `inlines`, small kernels become part of the region's own code."""
        self.inlined: dict[Kernel, None] = {}
        self._inlines = inlines
        self._out, self._library, self._safepoint = out, library, safepoint
        self._work = out.word_of(safepoint.work, Kind.FLOAT)
        self._arena_emptied_for: Values | None = None

    def call(self, values: Values, node: Expr) -> str | Text:
        """A kernel that gives up is done again in Python: by a call if that is safe, and otherwise
        after a side exit."""
        invoked = self._invoke(values, node)
        attempt = invoked and (invoked[0], self._result(invoked[1], node.kind))
        if attempt is None and node.data.needs_native_exit:
            attempt = "false", Text("null", "0") if node.kind is Kind.STRING else "undef"
        if attempt is None:
            return self._python(values, node)
        finished, result = attempt
        if node.data.pure or node.data.needs_native_exit:
            values.settle(finished)
            return result
        return values.choose(
            finished, node.kind, lambda: result, lambda: self._python(values, node), LIKELY
        )

    def serve(self, values: Values, function: Callable[[], float]) -> None:
        """At a safepoint. There are many, so they share their code, which saves compiling."""
        out, cell = self._out, self._safepoint.work
        operands = f"ptr {out.object(function)}, ptr {out.slot(cell)}"
        limit = out.value(
            f"call double @serve({operands}, double {out.read(self._work, 'double')})"
        )
        out.write(self._work, self._float_in(cell))
        values.succeeded(out.value(f"fcmp ord double {limit}, 0.0"), offset=None)
        out.write(Assembly.LIMIT, limit)

    def _python(self, values: Values, node: Expr) -> str | Text:
        """A call that is not pure may read the clock, and add to it."""
        out, cell, call = self._out, self._safepoint.work, values.invocation(node)
        if node.data.pure:
            return values.receive(node, out.value(call))
        work = out.value(f"call ptr @PyFloat_FromDouble(double {out.read(self._work, 'double')})")
        out.emit(f"call i1 @replace(ptr {out.slot(cell)}, ptr {work})")
        returned = out.value(call)
        out.write(self._work, self._float_in(cell))
        result = values.receive(node, returned)
        out.write(Assembly.LIMIT, self._float_in(self._safepoint.limit))
        return result

    def _float_in(self, cell: CellType) -> str:
        out = self._out
        boxed = out.value(f"load ptr, ptr {out.slot(cell)}")
        return out.value(f"load double, ptr {out.offset(boxed, cpython.CONTENTS)}")

    def _invoke(self, values: Values, node: Expr) -> tuple[str, Value] | None:
        """Whether the kernel got to its end, and its result. None if it never can."""
        out, function = self._out, node.data.function
        if not (is_kernel(function) and all(map(_can_be_passed, node.args))):
            return None
        given = [self._argument(values, arg) for arg in node.args]
        if isinstance(function, MethodType):
            given.insert(0, Known(function.__self__))
            function = function.__func__
        defaults = [Known(p.default) for p in signature(function).parameters.values()][len(given) :]
        arguments = [as_argument(out, argument) for argument in (*given, *defaults)]
        kernel = self._library.compiled(function, arguments)
        if kernel.result is None:
            return None
        values.settle()
        if kernel.uses_arena and self._arena_emptied_for is not values:
            self._arena_emptied_for = values
            values.at_start(f"store i64 0, ptr {self._library.arena}")
        assert all(cell is self._safepoint.work for cell in kernel.cells)
        work, copy = out.read(self._work, "double"), self._library.copy_of(self._safepoint.work)
        if kernel.cells:
            out.emit(f"store double {work}, ptr {copy}")
        # One that only wraps a large kernel had better wait, in case it is never reached.
        if self._inlines and kernel.is_small and (kernel.is_whole or not node.data.pure):
            self.inlined[kernel] = None
            finished, result = kernel.invoke(out, f"@{kernel.symbol}", arguments)
        else:
            entry = self._library.entry(kernel, can_wait=node.data.pure)
            callee = out.value(f"load ptr, ptr {entry}, !invariant.load !{{}}")
            if node.data.pure:
                values.settle(out.value(f"icmp ne ptr {callee}, null"))
            finished, result = kernel.invoke(out, callee, arguments)
        if kernel.cells:
            more = out.value(f"load double, ptr {copy}")
            out.write(self._work, out.value(f"select i1 {finished}, double {more}, double {work}"))
        return finished, result

    def _argument(self, values: Values, node: Expr) -> Value:
        if node.constant:
            return Known(node.data)
        if node.kind is Kind.OBJECT and is_kernel(node.data.function):
            attempt = self._invoke(values, node)
            assert attempt
            values.settle(attempt[0])
            return attempt[1]
        if node.kind is Kind.OBJECT:
            return Record([self._argument(values, arg) for arg in node.args], node.data.function)
        if node.kind is Kind.STRING:
            return Span(*values.text(node)[:2])
        if node.kind is Kind.SINGLE:
            return Scalar(FLOAT, self._out.value(f"fpext {values.typed(node)} to double"))
        return Scalar(TYPES[node.kind], values.number(node))

    def _result(self, result: Value, kind: Kind) -> str | Text:
        if isinstance(result, Span):
            return Text(result.start, result.length)
        if not isinstance(result, Scalar):
            return "null"
        if result.type == TYPES[kind]:
            return result.name
        cast = {FLOAT: "fptrunc", INT: "sitofp"}.get(
            result.type, "uitofp" if kind in FLOATS else "zext"
        )
        return self._out.value(f"{cast} {result} to {TYPES[kind]}")


def _can_be_passed(node: Expr) -> bool:
    """An object must be known, or be a NamedTuple that is made on the spot."""
    if node.constant or node.kind is not Kind.OBJECT:
        return True
    maker = node.data.function if node.op is Op.CALL else None
    return (is_record_type(maker) or is_kernel(maker)) and all(map(_can_be_passed, node.args))
