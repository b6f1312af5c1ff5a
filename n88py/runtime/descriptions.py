"""Variables and open loops in words, for VARS, STACK and the code view."""

from collections.abc import Iterator
from itertools import islice, product

from n88py.messages import Message
from n88py.runtime import code_address, stack
from n88py.runtime.formatting import format_number
from n88py.runtime.state import State
from n88py.runtime.types import Type, Value
from n88py.runtime.variables import Array, Variable

ELEMENTS_SHOWN = 8


def of_value(value: Value, type: Type) -> bytes:
    return b'"%s"' % value if isinstance(value, bytes) else format_number(value, type).lstrip()


def of_scalar(variable: Variable) -> tuple[bytes, bytes]:
    return variable.name.encode(), of_value(variable.cell.cell_contents, variable.type)


def of_arrays(state: State) -> Iterator[tuple[bytes, bytes]]:
    """Yields each array's name with its bounds, and its first values."""
    for name, array in sorted(state.variables.arrays.items()):
        if array.shape:
            bounds = ",".join(str(last[-1]) for last in subscripts(state, array))
            values = [of_value(value, array.type) for value in array.values()[:ELEMENTS_SHOWN]]
            more = [b"..."] if len(array.values()) > ELEMENTS_SHOWN else []
            yield f"{name}({bounds})".encode(), b", ".join(values + more)


def subscripts(state: State, array: Array) -> list[range]:
    """Returns the values that each subscript may take."""
    base = state.settings.base or 0
    return [range(base, base + extent) for extent in array.shape]


def elements(state: State, array: Array, first: int = 0) -> Iterator[tuple[tuple[int, ...], bytes]]:
    """Yields the subscripts and the value of each element. The last subscript varies fastest."""
    for element in islice(product(*subscripts(state, array)), first, None) if array.shape else ():
        position = state.variables.locate(array, state.settings.base or 0, *element)
        yield element, of_value(array.values()[position], array.type)


def of_frame(state: State, depth: int) -> Message:
    frames = state.stack
    tag, line = frames.tags[depth], code_address.line_of(frames.addresses[depth])
    at = line if line in state.program.lines else Message("the end")
    if tag >= stack.WHILE:
        return Message("WHILE in {}", at)
    if tag > 0:
        counter = state.variables.scalar(frames.counter_of(tag))
        limit, step = (
            of_value(bound, counter.type) for bound in frames.bounds(depth, counter.type)
        )
        loop = b"%s = %s TO %s STEP %s" % (*of_scalar(counter), limit, step)
        return Message("FOR {} in {}", loop.decode(), at)
    kind = "GOSUB" if tag == stack.GOSUB else f"ON {frames.trap_events[depth]} GOSUB"
    return Message("{}, returning to {}", kind, at)
