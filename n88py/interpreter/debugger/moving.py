"""Makes an edit, and moves all that a run knows of the program to its place in the new text."""

from collections.abc import Iterator, Mapping
from typing import Any

from n88py.interpreter.debugger.onlooker import Onlooker
from n88py.interpreter.debugger.places import Places, key
from n88py.interpreter.parts import Parts
from n88py.messages import translate
from n88py.runtime.code_address import DIRECT, CodeAddress, line_of
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.settings import UserFunction
from n88py.runtime.stack import Frame, Stack, loop_mark
from n88py.runtime.state import LineEdits, State
from n88py.runtime.types import Type
from n88py.syntax import tree

_ONE = tree.Number("1", offset=0)


def amend(parts: Parts, changes: LineEdits, moved: Mapping[int, int]) -> Places:
    """Changes lines. The breakpoints, the DATA pointer, the traps and the functions follow."""
    state, run, program = parts.state, parts.run, parts.program
    old = Program(program.parser, program.lines)
    old.set_direct(program.text(DIRECT))
    places = Places(old, program, sorted(changes), moved)
    pointer, points = state.data.pointer, state.tracer.breakpoints

    def revert() -> None:
        state.tracer.breakpoints = points

    state.amend(changes, revert)
    followed = ((places.line(line), condition) for line, condition in points.items())
    state.tracer.breakpoints = {line: each for line, each in followed if line is not None}
    state.data.pointer = pointer and _data_pointer(places, CodeAddress(pointer[0]), pointer[1])
    for trap in parts.pc.traps.values():
        trap.target = None if trap.target is None else places.target(trap.target)
    run.handler = None if run.handler is None else places.target(run.handler)
    run.failed_at = None if run.failed_at is None else places.before(run.failed_at)
    state.settings = state.settings._replace(
        functions=_functions(state, places),
        controls=frozenset(map(places.target, state.settings.controls)),
        alarms=frozenset(map(places.target, state.settings.alarms)),
    )
    return places


def move_stack(stack: Stack, places: Places, onlooker: Onlooker) -> Iterator[str]:
    """Yields a sentence for each open loop that is gone."""
    frames = [(stack.frame(depth), stack.addresses[depth]) for depth in stack.frames()]
    stack.clear()
    for frame, mark in reversed(frames):
        if frame.kind in ("GOSUB", "TRAP"):
            follow = places.after_call if frame.kind == "GOSUB" else places.before
            stack.push(frame._replace(place=follow(frame.place)), is_as_written=True)
        elif (place := places.counterpart(frame.place)) is None:
            yield translate("The loop in line {} is gone, so it has ended.", line_of(frame.place))
        else:
            old, new = places.old.statement(frame.place), places.new.statement(place)
            is_as_written = mark == loop_mark(frame.place)
            is_changed = frame.kind == "FOR" and key(old) != key(new)
            try:
                bounds = _changed_bounds(frame, old, new, onlooker) if is_changed else {}
            except BasicError:
                bounds, is_as_written = {}, False
            stack.push(frame._replace(place=place, **bounds), is_as_written)


def _changed_bounds(
    frame: Frame, old: tree.Statement, new: tree.Statement, onlooker: Onlooker
) -> dict[str, Any]:
    """An open loop takes a new limit or step at once, since NEXT reads a constant from the text."""
    if new.fault:
        raise BasicError(Error.SYNTAX)
    bounds: dict[str, Any] = {}
    for field, index in ("increment", 3), ("limit", 2):
        node, is_missing = new.arguments[index] or _ONE, bounds and getattr(frame, field) is None
        if is_missing or old.fault or repr(old.arguments[index] or _ONE) != repr(node):
            assert isinstance(node, tree.Expression)
            bounds[field] = onlooker.value(node, Type(frame.name[-1]))
    return bounds


def _data_pointer(places: Places, statement: CodeAddress, items_read: int) -> tuple[int, int]:
    if items_read and (same := places.counterpart(statement)) is not None:
        return same, items_read
    return places.before(statement), 0


def _functions(state: State, places: Places) -> frozenset[UserFunction]:
    """A function follows its DEF FN. A new DEF FN counts at once, unless its name is taken."""
    definitions = {}
    for place, statement in places.added("DEF FN"):
        if isinstance(head := statement.arguments[0], tree.Declaration):
            definitions[state.settings.typed(head.name)] = place
    for function in state.settings.functions:
        same = None if function.place is None else places.counterpart(function.place)
        if same is not None and not places.new.statement(same).fault:
            definitions[function.name] = same
    return frozenset(state.function(name, place) for name, place in definitions.items())
