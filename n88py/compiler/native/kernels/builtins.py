"""The functions and methods of Python's own that a kernel may call."""

import ast
import math
import operator
from collections.abc import Callable
from functools import partial, reduce

from n88py.compiler.native.kernels.model import FLOAT, INT, Known, Record, Scalar, Span, Value
from n88py.compiler.native.kernels.operations import Operations
from n88py.hardware.graphics import bitmaps
from n88py.runtime.kernels import kernel

_FRACTION_BITS, _BIAS = 52, 1023


def _abs(out: Operations, value: Value) -> Value:
    number = out.scalar(value)
    if number.type == FLOAT:
        return out.intrinsic("fabs", number)
    return out.intrinsic("abs", number, flag="i1 false")


def _extreme(relation: type[ast.AST], out: Operations, *values: Value) -> Value:
    return reduce(partial(out.extreme, relation), values)


def _rounded(name: str, out: Operations, value: Value) -> Value:
    number = out.scalar(value)
    return out.scalar(out.intrinsic(name, number), INT) if number.type == FLOAT else number


def _library(name: str, out: Operations, value: Value) -> Value:
    """The very function that Python calls, so that the result has the same bits."""
    argument = str(out.scalar(value, FLOAT))
    return Scalar(FLOAT, out.call(name, FLOAT, argument, attributes="nobuiltin nounwind"))


def _ldexp(out: Operations, value: Value, exponent: Value) -> Value:
    """For a power of two that is a normal float."""
    biased = out.make(INT, f"add i64 {out.integer(exponent)}, {_BIAS}")
    power = out.make(FLOAT, f"bitcast {out.make(INT, f'shl {biased}, {_FRACTION_BITS}')} to double")
    return out.arithmetic(ast.Mult, value, power)


def _frexp(out: Operations, value: Value) -> Value:
    """Of a normal float that is not zero."""
    bits = out.make(INT, f"bitcast {out.scalar(value, FLOAT)} to i64")
    biased = out.make(INT, f"and {out.make(INT, f'lshr {bits}, {_FRACTION_BITS}')}, 2047")
    exponent = out.make(INT, f"sub {biased}, {_BIAS - 1}")
    rest = out.make(INT, f"sub {bits}, {out.value(f'shl {exponent}, {_FRACTION_BITS}')}")
    return Record([out.make(FLOAT, f"bitcast {rest} to double"), exponent])


def _bit_length(out: Operations, value: Value) -> Value:
    """Of an integer that is not negative."""
    zeros = out.intrinsic("ctlz", out.scalar(value, INT), flag="i1 false")
    return out.arithmetic(ast.Sub, Known(64), zeros)


def _bytes(out: Operations, value: Value) -> Value:
    """Of a list of codes, or a copy of a buffer's slice."""
    if not isinstance(value, Record):
        return out.join([out.span(value)])
    result: Span = out.allocate(str(len(value.items)))
    for index, code in enumerate(value.items):
        out.emit(f"store {out.scalar(code, 'i8')}, ptr {out.offset(result.start, index)}")
    return result


def _divmod(out: Operations, a: Value, b: Value) -> Value:
    return Record([out.arithmetic(ast.FloorDiv, a, b), out.arithmetic(ast.Mod, a, b)])


@kernel
def _rstrip(text: bytes, one: bytes) -> bytes:
    end = len(text)
    while end and text[end - 1] == one[0]:
        end -= 1
    return text[:end]


@kernel
def _rjust(text: bytes, width: int, fill: bytes = b" ") -> bytes:
    return fill * (width - len(text)) + text


@kernel
def _ljust(text: bytes, width: int, fill: bytes = b" ") -> bytes:
    return text + fill * (width - len(text))


@kernel
def _find(text: bytes, code: int, start: int = 0, stop: int = 2**62) -> int:
    for index in range(start, min(stop, len(text))):
        if text[index] == code:
            return index
    return -1


@kernel
def _rfind(text: bytes, code: int, start: int = 0, stop: int = 2**62) -> int:
    for index in range(min(stop, len(text)) - 1, start - 1, -1):
        if text[index] == code:
            return index
    return -1


@kernel
def _translate(text: bytes, table: bytes) -> bytes:
    result = bytearray(text)
    for index in range(len(text)):
        result[index] = table[text[index]]
    return result  # type: ignore[return-value]


@kernel
def _isascii(text: bytes) -> bool:
    bits = 0
    for code in text:
        bits |= code
    return bits < 0x80


@kernel
def _combine(operation: Callable[[int, int], int], dots: bytes, others: bytes) -> bytes:
    result = bytearray(dots)
    for index in range(len(dots)):
        result[index] = operation(dots[index], others[index])
    return result  # type: ignore[return-value]


@kernel
def scatter(buffer: bytearray, start: int, step: int, source: bytes) -> None:
    """An assignment to a slice with a step."""
    if step == 1:
        buffer[start : start + len(source)] = source
        return
    for index in range(len(source)):
        buffer[start + index * step] = source[index]


STAND_INS: dict[object, object] = {bitmaps.combine: _combine}
"""For functions that do in one operation of Python's what takes a loop here."""
FUNCTIONS: dict[object, Callable[..., Value]] = {
    abs: _abs,
    bool: Operations.truth,
    bytearray: _bytes,
    bytes: _bytes,
    divmod: _divmod,
    float: lambda out, value: out.scalar(value, FLOAT),
    int: lambda out, value: out.scalar(value, INT),
    int.bit_length: _bit_length,
    len: lambda out, value: Scalar(INT, out.span(value).length),
    max: partial(_extreme, ast.Gt),
    min: partial(_extreme, ast.Lt),
    operator.and_: lambda out, a, b: out.arithmetic(ast.BitAnd, a, b),
    operator.or_: lambda out, a, b: out.arithmetic(ast.BitOr, a, b),
    operator.xor: lambda out, a, b: out.arithmetic(ast.BitXor, a, b),
    math.atan: partial(_library, "atan"),
    math.ceil: partial(_rounded, "ceil"),
    math.floor: partial(_rounded, "floor"),
    math.frexp: _frexp,
    math.ldexp: _ldexp,
    math.log: partial(_library, "log"),
    math.sqrt: lambda out, value: out.intrinsic("sqrt", out.scalar(value, FLOAT)),
}
METHODS: dict[str, object] = {
    "bit_length": int.bit_length,
    "find": _find,
    "isascii": _isascii,
    "ljust": _ljust,
    "rfind": _rfind,
    "rjust": _rjust,
    "rstrip": _rstrip,
    "translate": _translate,
}
WRITE_ONLY_THEIR_OWN = (_translate, _combine)
