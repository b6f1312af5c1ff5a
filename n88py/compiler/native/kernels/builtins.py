"""A kernel may call these of Python's own functions and methods."""

import math
from collections.abc import Callable
from functools import partial, reduce

from n88py.compiler.native.cpython import C_LIBRARY
from n88py.compiler.native.kernels.checks import BIAS, FRACTION_BITS
from n88py.compiler.native.kernels.operations import Operations
from n88py.compiler.native.lir import FLOAT, I8, INT, NULL, Constant, Opcode
from n88py.compiler.native.values import Known, Record, Value, python_type
from n88py.runtime.kernels import kernel


def _abs(out: Operations, value: Value) -> Value:
    number = out.scalar(value)
    return out.op("abs", number if number.type is FLOAT else out.convert(number, INT))


def _extreme(relation: Opcode, out: Operations, *values: Value) -> Value:
    return reduce(partial(out.extreme, relation), values)


def _rounded(opcode: Opcode, out: Operations, value: Value) -> Value:
    number = out.scalar(value)
    return out.scalar(out.op(opcode, number), INT) if number.type is FLOAT else number


def _from_c(name: str, out: Operations, value: Value) -> Value:
    return out.call(C_LIBRARY[name], out.scalar(value, FLOAT))


def _ldexp(out: Operations, value: Value, exponent: Value) -> Value:
    twos = out.scalar(exponent, INT)
    out.assume_within(twos, 1 - BIAS, BIAS, "a power of two is not a normal float")
    return out.op("mul", out.scalar(value, FLOAT), out.power_of_two(twos))


def _frexp(out: Operations, value: Value) -> Value:
    bits = out.emit("bitcast", INT, out.scalar(value, FLOAT))
    biased = out.op("and", out.op("ushr", bits, FRACTION_BITS), 2 * BIAS + 1)
    out.assume_within(biased, 1, 2 * BIAS, "a float is zero or not normal")
    exponent = out.op("sub", biased, BIAS - 1)
    fraction = out.op("sub", bits, out.op("shl", exponent, FRACTION_BITS))
    return Record([out.emit("bitcast", FLOAT, fraction), exponent])


def _bit_length(out: Operations, value: Value) -> Value:
    return out.op("sub", Constant(INT, 64), out.op("leading_zeros", out.natural(value)))


def _bytes(out: Operations, value: Value) -> Value:
    """Makes bytes from a list of codes, or copies a slice of a buffer."""
    if not isinstance(value, Record):
        return out.join([out.span(value)])
    result = out.allocate(Constant(INT, len(value.items)))
    for index, code in enumerate(value.items):
        out.store(out.element(result.start, index), out.scalar(code, I8))
    return result


def _find(
    out: Operations, text: Value, code: Value, start: Value, stop: Value | None = None
) -> Value:
    whole = out.span(text)
    part = out.checked_slice(whole, start, stop)
    found = out.call(C_LIBRARY["memchr"], part.start, out.scalar(code, INT), part.length)
    index = out.op("sub", out.convert(found, INT), out.convert(whole.start, INT))
    return out.select(out.op("ne", found, NULL), index, -1)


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
def _rfind(text: bytes, code: int, start: int = 0, stop: int = 2**62) -> int:
    for index in range(min(stop, len(text)) - 1, start - 1, -1):
        if text[index] == code:
            return index
    return -1


@kernel
def translate(text: bytes, table: bytes) -> bytes:
    result = bytearray(text)
    for index in range(len(text)):
        result[index] = table[text[index]]
    return result  # type: ignore[return-value]


@kernel
def scatter(buffer: bytearray, start: int, step: int, source: bytes) -> None:
    """Assigns to a slice that has a step."""
    if step == 1:
        buffer[start : start + len(source)] = source
        return
    for index in range(len(source)):
        buffer[start + index * step] = source[index]


FUNCTIONS: dict[object, Callable[..., Value]] = {
    abs: _abs,
    bool: Operations.truth,
    bytearray: _bytes,
    bytes: _bytes,
    bytes.find: _find,
    divmod: lambda out, a, b: Record([out.arithmetic("div", a, b), out.arithmetic("rem", a, b)]),
    float: lambda out, value: out.scalar(value, FLOAT),
    int: lambda out, value: out.scalar(value, INT),
    int.bit_length: _bit_length,
    isinstance: lambda out, value, wanted: Known(issubclass(python_type(value), wanted.value)),
    len: lambda out, value: out.span(value).length,
    max: partial(_extreme, "gt"),
    min: partial(_extreme, "lt"),
    math.atan: partial(_from_c, "atan"),
    math.ceil: partial(_rounded, "ceil"),
    math.floor: partial(_rounded, "floor"),
    math.frexp: _frexp,
    math.ldexp: _ldexp,
    math.log: partial(_from_c, "log"),
    math.sqrt: lambda out, value: out.op("sqrt", out.scalar(value, FLOAT)),
}
METHODS: dict[str, object] = {
    "bit_length": int.bit_length,
    "find": bytes.find,
    "ljust": _ljust,
    "rfind": _rfind,
    "rjust": _rjust,
    "rstrip": _rstrip,
    "translate": translate,
}
