"""Commands that only the prompt takes. They reserve no word, as BASIC refuses such lines.

If a command returns a statement, the prompt runs that statement.
"""

from collections.abc import Callable, Sequence
from itertools import groupby, islice
from typing import NewType

from n88py import charset
from n88py.compiler.declarations import command
from n88py.hardware.computer import Computer
from n88py.messages import Message
from n88py.runtime import code_address, descriptions
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.state import State
from n88py.runtime.variables import Array, Variable
from n88py.syntax import tree
from n88py.workspace.unsaved import UnsavedEdits

Condition = NewType("Condition", bytes)
"""A condition is all the text that follows IF."""
Findings = Callable[[], Sequence[tuple[int, int, Message, bool]]]
"""Checks the program. A finding has its line, column and message, and may be only a note."""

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
        _show(pc, lines or [Message("No breakpoints")])
        return
    set_breakpoint(state, target, condition)


def set_breakpoint(state: State, target: tree.Target | int, condition: bytes | None) -> None:
    line = code_address.line_of(state.program.find(target))
    if condition is not None:
        parsed = state.program.parser.parse_expression(condition)
        if isinstance(parsed, tree.Fault):
            cause = parsed.detail if condition else Message("IF needs a condition")
            raise BasicError(Error.SYNTAX, cause)
    state.tracer.breakpoints[line] = condition or b""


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
        state.tracer.step(max(count - 1, 0))
        return b"RUN"
    state.tracer.step(count)
    return b"CONT"


@command("VARS", "VARS [name]")
def variables(state: State, pc: Computer, name: str = "") -> None:
    """Lists the variables and arrays that hold anything, or all of those with that name."""
    scalars, arrays = state.variables.scalars, state.variables.arrays
    if name:
        lines = [_scalar(scalars[n]) for n in sorted(scalars) if name in (n, n[:-1])]
        for array in (arrays[n] for n in sorted(arrays) if name in (n, n[:-1])):
            lines += _rows(state, array)
        _show(pc, lines or [Message("{} has no value yet", name)])
    else:
        lines = [_scalar(scalars[n]) for n in sorted(scalars) if scalars[n].cell.cell_contents]
        lines += [b"%s = %s" % summary for summary in descriptions.of_arrays(state)]
        _show(pc, lines or [Message('Every variable is 0 or ""')])


def _scalar(variable: Variable) -> bytes:
    return b"%s = %s" % descriptions.of_scalar(variable)


def _rows(state: State, array: Array) -> list[bytes]:
    """Returns rows of a few elements. Each row starts with the subscripts of its first."""
    rows = []
    for _, elements in groupby(descriptions.elements(state, array), lambda pair: pair[0][:-1]):
        while row := list(islice(elements, descriptions.ELEMENTS_SHOWN)):
            first = ",".join(map(str, row[0][0]))
            rows.append(f"{array.name}({first}...) = ".encode() + b", ".join(v for _, v in row))
    return rows


@command("STACK", "STACK")
def stack_(state: State, pc: Computer) -> None:
    """Lists the open GOSUBs and loops, innermost first."""
    lines = [descriptions.of_frame(state, depth) for depth in state.stack.frames()]
    _show(pc, lines or [Message("No GOSUB or loop is open")])


@command("FIND", 'FIND "text"')
def find(state: State, pc: Computer, text: bytes) -> None:
    """Lists the lines that have the text, in any letter case."""
    program, graphic = state.program, pc.text.graphic
    # As bytes, the second half of a kanji could pass for a letter.
    wanted = charset.decode(text, graphic).casefold()
    listed = map(program.listed, program.numbers)
    lines = [line for line in listed if wanted in charset.decode(line, graphic).casefold()]
    _show(pc, lines or [Message("No line has that")])


@command("CHECK", "CHECK")
def check(pc: Computer, findings: Findings) -> None:
    """Lists the syntax errors, missing lines and likely slips, without running the program."""
    # RETURN on a row that started with the number would store it as that line.
    lines = [
        Message("Note on {}, column {}: {}", line, column, message)
        if is_note
        else Message("Line {}: {}", line, message)
        for line, column, message, is_note in findings()
    ]
    _show(pc, lines or [Message("No faults")])


@command("UNDO", "UNDO")
def undo(state: State, pc: Computer) -> None:
    """Takes back the last edit, DELETE, RENUM, MERGE or NEW. Repeat it to go further back."""
    changed = state.undo()
    lines: list[bytes | Message]
    if len(changed) > _LINES_SHOWN:
        lines = [Message("The program has {} lines again", len(state.program.lines))]
    else:
        lines = [
            Message("Line {} is gone", number) if text is None else state.program.listed(number)
            for number, text in sorted(changed.items())
        ]
    _show(pc, lines or [Message("Nothing to undo")])


@command("RECOVER", "RECOVER [n]")
def recover(edits: UnsavedEdits, number: int = 1) -> None:
    """Brings back edits that were not saved when n88py last ended."""
    edits.recover(number)


def _show(pc: Computer, lines: Sequence[bytes | Message]) -> None:
    pc.text.clear_ahead()
    for line in lines:
        pc.text.show(_laid_out(pc, line) if isinstance(line, Message) else line)
        pc.text.newline()


def _laid_out(pc: Computer, message: Message) -> bytes:
    return message.for_screen(pc.text.graphic, pc.text.width if pc.host.realtime else None)
