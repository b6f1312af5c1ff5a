"""Commands that only the prompt takes. They reserve no word, as BASIC refuses such lines.

If a command returns a statement, the prompt runs that statement.
"""

import math
from collections.abc import Callable
from itertools import product
from typing import NewType

from n88py import charset
from n88py.charset import printable
from n88py.compiler.declarations import command
from n88py.hardware.computer import Computer
from n88py.messages import Message
from n88py.runtime import code_address, stack
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.formatting import format_number
from n88py.runtime.state import State
from n88py.runtime.types import Type, Value
from n88py.runtime.variables import Array, Variable
from n88py.syntax import tree
from n88py.workspace.unsaved import UnsavedEdits

Condition = NewType("Condition", bytes)
"""A condition is all the text that follows IF."""
Findings = Callable[[], list[tuple[int, Message, bool]]]
"""Checks the program, and gives each finding's line, its message, and whether it is only a note."""

_ELEMENTS_SHOWN = 8
_LINES_SHOWN = 5


@command("BREAK", "BREAK [line|*label [IF condition]]")
def break_(
    state: State,
    pc: Computer,
    target: tree.Target | None = None,
    condition: Condition | None = None,
) -> None:
    """Stops the program before that line. Alone, it lists the breakpoints."""
    program, points = state.program, state.tracer.breakpoints
    if target is None:
        lines = []
        for line in sorted(points.keys() & program.lines):
            lines += [program.listed(line)] + [b"  (if %s)" % points[line]] * bool(points[line])
        _show(pc, lines or [b"No breakpoints"])
        return
    line = code_address.line_of(program.find(target))
    if condition is not None:
        parsed = program.parser.parse_expression(condition)
        if isinstance(parsed, tree.Fault):
            cause = parsed.detail if condition else Message("IF needs a condition")
            raise BasicError(Error.SYNTAX, cause)
    points[line] = condition or b""


@command("UNBREAK", "UNBREAK [line|*label]")
def unbreak(state: State, target: tree.Target | None = None) -> None:
    """Removes that breakpoint, or all of them."""
    if target is None:
        state.tracer.breakpoints.clear()
    else:
        state.tracer.breakpoints.pop(code_address.line_of(state.program.find(target)), None)


@command("STEP", "STEP [count]")
def step(state: State, count: int = 1) -> bytes:
    """Runs one statement, or count of them, and shows the next. CONT runs on."""
    if state.run.resume_at is None:
        state.tracer.statements_left = max(count - 1, 0)
        return b"RUN"
    state.tracer.statements_left = count
    return b"CONT"


@command("VARS", "VARS [name]")
def variables(state: State, pc: Computer, name: str = "") -> None:
    """Lists the variables and arrays that hold anything, or all of those with that name."""
    scalars, arrays = state.variables.scalars, state.variables.arrays
    if name:
        lines = [_scalar(scalars[n]) for n in sorted(scalars) if name in (n, n[:-1])]
        for array in (arrays[n] for n in sorted(arrays) if name in (n, n[:-1])):
            lines += _elements(state, array)
        _show(pc, lines or [b"%s has no value yet" % name.encode()])
    else:
        lines = [_scalar(scalars[n]) for n in sorted(scalars) if scalars[n].cell.cell_contents]
        lines += [_summary(state, arrays[n]) for n in sorted(arrays) if arrays[n].shape]
        _show(pc, lines or [b'Every variable is 0 or ""'])


def _scalar(variable: Variable) -> bytes:
    return b"%s =%s" % (variable.name.encode(), _shown(variable.cell.cell_contents, variable.type))


def _summary(state: State, array: Array) -> bytes:
    bounds = ",".join(str(extent - 1 + (state.settings.base or 0)) for extent in array.shape)
    values = [_shown(value, array.type) for value in array.values()[:_ELEMENTS_SHOWN]]
    if len(array.values()) > _ELEMENTS_SHOWN:
        values.append(b" ...")
    return f"{array.name}({bounds}) =".encode() + b",".join(values)


def _elements(state: State, array: Array) -> list[bytes]:
    """Returns rows of a few elements. Each row starts with the subscripts of its first."""
    base, lines = state.settings.base or 0, []
    for first in product(*(range(base, base + n) for n in array.shape)) if array.shape else ():
        if not (first[-1] - base) % _ELEMENTS_SHOWN:
            start = state.variables.locate(array, base, *first)
            row = array.values()[start :: math.prod(array.shape[:-1])][:_ELEMENTS_SHOWN]
            values = b",".join(_shown(value, array.type) for value in row)
            lines.append(f"{array.name}({','.join(map(str, first))}...) =".encode() + values)
    return lines


@command("STACK", "STACK")
def stack_(state: State, pc: Computer) -> None:
    """Lists the open GOSUBs and loops, innermost first."""
    lines = [_frame(state, depth) for depth in state.stack.frames()]
    _show(pc, lines or [b"No GOSUB or loop is open"])


@command("FIND", 'FIND "text"')
def find(state: State, pc: Computer, text: bytes) -> None:
    """Lists the lines that have the text, in any letter case."""
    program, graphic = state.program, pc.text.graphic
    # As bytes, the second half of a kanji could pass for a letter.
    wanted = charset.decode(text, graphic).casefold()
    listed = map(program.listed, program.numbers)
    lines = [line for line in listed if wanted in charset.decode(line, graphic).casefold()]
    _show(pc, lines or [b"No line has that"])


@command("CHECK", "CHECK")
def check(pc: Computer, findings: Findings) -> None:
    """Lists the syntax errors, missing lines and likely slips, without running the program."""
    graphic = pc.text.graphic
    # RETURN on a row that started with the number would store it as that line.
    lines = [
        f"{'Note on' if is_note else 'Line'} {line}: {message.for_user(graphic)}"
        for line, message, is_note in findings()
    ]
    _show(pc, [charset.encode_lossy(printable(line), graphic) for line in lines or ["No faults"]])


@command("UNDO", "UNDO")
def undo(state: State, pc: Computer) -> None:
    """Takes back the last edit, DELETE, RENUM, MERGE or NEW. Repeat it to go further back."""
    changed = state.undo()
    if len(changed) > _LINES_SHOWN:
        lines = [b"The program has %d lines again" % len(state.program.lines)]
    else:
        lines = [
            b"Line %d is gone" % number if text is None else state.program.listed(number)
            for number, text in sorted(changed.items())
        ]
    _show(pc, lines or [b"Nothing to undo"])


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
    pc.text.clear_ahead()
    for line in lines:
        pc.text.show(line)
        pc.text.newline()
