"""How PRINT lays its items out on a line."""

from n88py.runtime.channels import Output
from n88py.runtime.doubles import Double
from n88py.runtime.formatting import format_number
from n88py.runtime.kernels import kernel, restartable
from n88py.runtime.types import Type

ZONE = 14


@restartable
def print_unbroken(out: Output, text: bytes) -> None:
    """Prints text, on a new line if it does not fit in the rest of this one."""
    if 0 < out.width < out.column + len(text) and out.column:
        out.newline()
    out.write(text)


@kernel
def print_number(out: Output, value: float | Double, type: Type) -> None:
    print_unbroken(out, format_number(value, type) + b" ")


@kernel
def next_zone(out: Output) -> None:
    if out.width and out.column >= (out.width // ZONE - 1) * ZONE:
        out.newline()
    else:
        out.write(b" " * (ZONE - out.column % ZONE))


@kernel
def print_spaces(out: Output, count: int) -> None:
    out.write(b" " * _wrapped(out, count))


@restartable
def tab(out: Output, column: int) -> None:
    column = _wrapped(out, column)
    if out.column > column:
        out.newline()
    out.write(b" " * (column - out.column))


@kernel
def write_item(out: Output, value: float | bytes, type: Type) -> None:
    if isinstance(value, bytes):
        out.write(b'"' + value + b'"')
    else:
        out.write(format_number(value, type)[0 if value < 0 else 1 :])


@kernel
def _wrapped(out: Output, count: int) -> int:
    return max(count, 0) % (out.width or 0x8000)
