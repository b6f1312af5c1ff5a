"""Edits a program, and finds the place at which its run goes on."""

from collections.abc import Mapping
from itertools import count, takewhile

from n88py.compiler.lowering import Lowering
from n88py.compiler.steps import StepOp, Steps
from n88py.interpreter.core import Interpreter
from n88py.interpreter.debugger import constants, moving
from n88py.interpreter.debugger.control import Control
from n88py.interpreter.debugger.onlooker import Onlooker
from n88py.interpreter.debugger.places import Places, key
from n88py.messages import translate
from n88py.runtime.code_address import (
    LAST_LINE,
    CodeAddress,
    line_of,
    statement_of,
    step_of,
    with_step,
)
from n88py.runtime.errors import BasicError, Error, Stop
from n88py.runtime.state import LineEdits
from n88py.runtime.tracer import Halt, Stepped
from n88py.storage.formats.listing import MAX_LINE_BYTES


def edit(
    interpreter: Interpreter,
    control: Control,
    onlooker: Onlooker,
    changes: LineEdits,
    moved: Mapping[int, int],
) -> list[str]:
    parts, halt = interpreter.parts, control.halt
    if not (changes := _checked(changes, parts.program.lines)):
        return []
    has_run = bool(halt) or control.is_running
    address = halt.place if halt and not control.is_held else parts.run.resume_at
    places = moving.amend(parts, changes, moved)
    notices = list(moving.move_stack(parts.state.stack, places, onlooker))
    if has_run:
        notices += constants.take_effect(parts, places, onlooker)
    if address is not None:
        if places.line(line_of(address)) is None:
            notices.append(_gone(line_of(address), line_of(places.before(statement_of(address)))))
        address = _followed(interpreter, places, address)
    if halt and address is not None:
        halt = Halt(_cause(halt, places), statement_of(address))
    control.follow(halt, address)
    return notices if has_run else []


def _checked(changes: LineEdits, lines: Mapping[int, bytes]) -> LineEdits:
    """Leaves out what changes nothing. As at the prompt, a blank line is deleted."""
    for number, text in changes.items():
        if not 0 <= number <= LAST_LINE:
            raise BasicError(Error.SYNTAX, "line numbers go up to {}", LAST_LINE)
        if len(b"%d %s" % (number, text or b"")) > MAX_LINE_BYTES:
            raise BasicError(Error.LINE_BUFFER_OVERFLOW, "a line holds {} bytes", MAX_LINE_BYTES)
    texts = {number: text if text and text.strip() else None for number, text in changes.items()}
    return {number: text for number, text in texts.items() if text != lines.get(number)}


def _gone(line: int, following: int) -> str:
    if following > LAST_LINE:
        return translate("Line {} is gone, and the program has no line left to go on at.", line)
    return translate("Line {} is gone, so the program goes on at line {}.", line, following)


def _followed(interpreter: Interpreter, places: Places, address: CodeAddress) -> CodeAddress:
    """A statement that is half done is finished if it is unchanged, and else it starts afresh."""
    old = statement_of(address)
    if not step_of(address):
        return places.before(old)
    new = places.counterpart(old)
    if new is not None and key(places.new.statement(new)) == key(places.old.statement(old)):
        steps = Lowering(interpreter.parts.context).statement(new)
        if _shape(steps, new) == _shape(interpreter.engine.unit.steps, old):
            return with_step(new, step_of(address))
    interpreter.parts.pc.editor.abandon()
    return places.before(old)


def _shape(steps: Steps, statement: CodeAddress) -> list[StepOp]:
    addresses = (with_step(statement, index) for index in count())
    return [steps[address].op for address in takewhile(steps.__contains__, addresses)]


def _cause(halt: Halt, places: Places) -> Stop | Stepped:
    """An error counts as mended. The program goes on after a STOP only if that is still there."""
    still_stops = places.new.statement(places.before(halt.place)).name == "STOP"
    return halt.cause if isinstance(halt.cause, Stop) and still_stops else Stepped()
