"""The prompt's debugging commands. They are no keywords: each is a line that BASIC would refuse."""

import re

from n88py import charset
from n88py.interpreter import Interpreter, Outcome
from n88py.keywords.basic import Basic
from n88py.runtime import places, stack
from n88py.runtime.numbers import format_number
from n88py.runtime.types import Type, Value
from n88py.syntax import tree

_COMMAND = re.compile(
    r"\s*(?:(BREAK|UNBREAK)\s*(\d{1,5}|\*[A-Z][\w.]*)?|(STEP)\s*(\d{1,9})?|(VARS|STACK))\s*",
    re.ASCII,
)
_ELEMENTS_SHOWN = 8


def obey(interpreter: Interpreter, line: bytes) -> Outcome | None:
    """Returns None if the line is not one of these commands."""
    if not (match := _COMMAND.fullmatch(line.upper().decode("latin-1"))):
        return None
    basic = interpreter.basic
    command, argument = [*filter(None, match.groups()), ""][:2]
    if command == "STEP":
        return _step(interpreter, int(argument or 1))
    shown = {"VARS": _variables, "STACK": _frames}
    lines = shown[command](basic) if command in shown else _breakpoints(basic, command, argument)
    for text in lines:
        basic.pc.text.show(text)
        basic.pc.text.newline()
    return Outcome.ENDED


def _step(interpreter: Interpreter, count: int) -> Outcome:
    basic = interpreter.basic
    starting = basic.onward is None
    basic.watcher.steps_left = count - starting if count else 0
    basic.watch()
    try:
        return interpreter.direct(b"RUN" if starting else b"CONT")
    finally:
        basic.watcher.steps_left = None
        basic.watch()


def _breakpoints(basic: Basic, command: str, argument: str) -> list[bytes]:
    points = basic.watcher.breakpoints
    if argument:
        target = tree.Label(argument[1:]) if argument[0] == "*" else tree.Number(argument)
        line = places.line_of(basic.program.find(target))
        (points.add if command == "BREAK" else points.discard)(line)
    elif command == "UNBREAK":
        points.clear()
    else:
        shown = [basic.program.listed(line) for line in sorted(points & set(basic.program.lines))]
        return shown or [b"No breakpoints"]
    basic.watch()
    return []


def _variables(basic: Basic) -> list[bytes]:
    variables, base = basic.variables, basic.settings.base or 0
    lines = [
        b"%s =%s" % (name.encode(), _shown(scalar.cell.cell_contents, scalar.type))
        for name, scalar in sorted(variables.scalars.items())
        if scalar.cell.cell_contents
    ]
    for name, array in sorted(variables.arrays.items()):
        if array.shape:
            bounds = ",".join(str(extent - 1 + base) for extent in array.shape)
            values = [_shown(value, array.type) for value in array.values()[:_ELEMENTS_SHOWN]]
            more = [b" ..."] * (len(array.values()) > _ELEMENTS_SHOWN)
            lines.append(charset.encode(f"{name}({bounds}) =") + b",".join(values + more))
    return lines or [b'Every variable is 0 or ""']


def _frames(basic: Basic) -> list[bytes]:
    frames, lines = basic.stack, []
    for depth in frames.frames():
        tag, where = frames.tags[depth], frames.places[depth]
        line = places.line_of(~where if tag > 0 else where)
        at = b"%d" % line if line in basic.program.lines else b"the end"
        if tag >= stack.WHILE:
            lines.append(b"WHILE in " + at)
        elif tag > 0:
            counter = basic.variables.scalar(frames.counter_of(tag))
            values = (counter.cell.cell_contents, frames.limits[depth], frames.steps[depth])
            shown = [_shown(value, counter.type) for value in values]
            lines.append(b"FOR %s =%s TO%s STEP%s in %s" % (counter.name.encode(), *shown, at))
        else:
            kind = "GOSUB" if tag == stack.GOSUB else f"ON {frames.trap_events[depth]} GOSUB"
            lines.append(b"%s, returning to %s" % (kind.encode(), at))
    return lines or [b"No GOSUB or loop is open"]


def _shown(value: Value, type: Type) -> bytes:
    return (
        b' "%s"' % value if isinstance(value, bytes) else b" " + format_number(value, type).lstrip()
    )
