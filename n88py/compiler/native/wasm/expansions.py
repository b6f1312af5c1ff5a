"""WebAssembly lacks these instructions of the IR, so each is built from others and inlined."""

from collections.abc import Callable

from n88py.compiler.native.builder import Builder
from n88py.compiler.native.lir import INT, Constant, Function, Scalar

_LOW_HALF = 2**32 - 1


def _abs(out: Builder, a: Scalar) -> Scalar:
    return out.select(out.op("lt", a, 0), out.op("sub", Constant(INT, 0), a), a)


def _umin(out: Builder, a: Scalar, b: Scalar) -> Scalar:
    return out.select(out.op("below", a, b), a, b)


def _mul_high(out: Builder, a: Scalar, b: Scalar) -> Scalar:
    """Multiplies as on paper, with digits of 32 bits."""
    op = out.op
    a0, a1, b0, b1 = (
        half for each in (a, b) for half in (op("and", each, _LOW_HALF), op("ushr", each, 32))
    )
    first = op("add", op("mul", a1, b0), op("ushr", op("mul", a0, b0), 32))
    second = op("add", op("mul", a0, b1), op("and", first, _LOW_HALF))
    return op("add", op("add", op("mul", a1, b1), op("ushr", first, 32)), op("ushr", second, 32))


def _function(build: Callable[..., Scalar], operands: int) -> Function:
    out = Builder(Function(build.__name__, [INT], *[INT] * operands))
    out.return_(build(out, *out.function.parameters))
    out.function.is_inline = True
    return out.function


EXPANSIONS = {
    "abs": _function(_abs, 1),
    "umin": _function(_umin, 2),
    "mul_high": _function(_mul_high, 2),
}
