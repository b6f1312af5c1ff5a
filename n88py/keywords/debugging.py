"""Commands that only the prompt takes. They reserve no word: BASIC would refuse each line.

One that returns a statement has that run in its place.
"""

from n88py import charset
from n88py.compiler.declarations import command
from n88py.hardware.computer import Computer
from n88py.runtime import code_address, stack
from n88py.runtime.formatting import format_number
from n88py.runtime.state import State
from n88py.runtime.types import Type, Value
from n88py.storage.safety.unsaved import UnsavedEdits
from n88py.syntax import tree

_ELEMENTS_SHOWN = 8


@command("BREAK", "BREAK [line|*label]")
def break_(state: State, pc: Computer, target: tree.Target | None = None) -> None:
    """Stops the program before that line. Alone, it lists the breakpoints."""
    program, points = state.program, state.tracer.breakpoints
    if target is None:
        lines = [program.listed(line) for line in sorted(points & set(program.lines))]
        _show(pc, lines or [b"No breakpoints"])
    else:
        points.add(code_address.line_of(program.find(target)))


@command("UNBREAK", "UNBREAK [line|*label]")
def unbreak(state: State, target: tree.Target | None = None) -> None:
    """Removes that breakpoint, or all of them."""
    if target is None:
        state.tracer.breakpoints.clear()
    else:
        state.tracer.breakpoints.discard(code_address.line_of(state.program.find(target)))


@command("STEP", "STEP [count]")
def step(state: State, count: int = 1) -> bytes:
    """Runs one statement, or so many, and shows the next. CONT runs on."""
    if state.run.resume_at is None:
        state.tracer.statements_left = max(count - 1, 0)
        return b"RUN"
    state.tracer.statements_left = count
    return b"CONT"


@command("VARS", "VARS")
def variables(state: State, pc: Computer) -> None:
    """Lists the variables and arrays that hold anything."""
    base = state.settings.base or 0
    lines = [
        b"%s =%s" % (name.encode(), _shown(scalar.cell.cell_contents, scalar.type))
        for name, scalar in sorted(state.variables.scalars.items())
        if scalar.cell.cell_contents
    ]
    for name, array in sorted(state.variables.arrays.items()):
        if array.shape:
            bounds = ",".join(str(extent - 1 + base) for extent in array.shape)
            values = [_shown(value, array.type) for value in array.values()[:_ELEMENTS_SHOWN]]
            if len(array.values()) > _ELEMENTS_SHOWN:
                values.append(b" ...")
            lines.append(charset.encode(f"{name}({bounds}) =") + b",".join(values))
    _show(pc, lines or [b'Every variable is 0 or ""'])


@command("STACK", "STACK")
def stack_(state: State, pc: Computer) -> None:
    """Lists the open GOSUBs and loops, innermost first."""
    lines = [_frame(state, depth) for depth in state.stack.frames()]
    _show(pc, lines or [b"No GOSUB or loop is open"])


@command("RECOVER", "RECOVER [n]")
def recover(edits: UnsavedEdits, number: int = 1) -> None:
    """Brings back edits that were not saved when n88py last ended."""
    edits.recover(number)


def _frame(state: State, depth: int) -> bytes:
    frames = state.stack
    tag, line = frames.tags[depth], code_address.line_of(frames.addresses[depth])
    at = b"%d" % line if line in state.program.lines else b"the end"
    if tag >= stack.WHILE:
        return b"WHILE in " + at
    if tag > 0:
        counter = state.variables.scalar(frames.counter_of(tag))
        values = (counter.cell.cell_contents, *frames.bounds(depth, counter.type))
        shown = [_shown(value, counter.type) for value in values]
        return b"FOR %s =%s TO%s STEP%s in %s" % (counter.name.encode(), *shown, at)
    kind = "GOSUB" if tag == stack.GOSUB else f"ON {frames.trap_events[depth]} GOSUB"
    return b"%s, returning to %s" % (kind.encode(), at)


def _shown(value: Value, type: Type) -> bytes:
    if isinstance(value, bytes):
        return b' "%s"' % value
    return b" " + format_number(value, type).lstrip()


def _show(pc: Computer, lines: list[bytes]) -> None:
    for line in lines:
        pc.text.show(line)
        pc.text.newline()
