"""Changes a program without ending its run.

Some changes would not show until the next RUN, because their lines have run already. So a changed
constant, DEF FN, DIM or limit of an open loop takes effect at once.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import Any, TypeGuard

from n88py import charset
from n88py.interpreter.debugger.onlooker import Onlooker
from n88py.interpreter.debugger.places import Places, key
from n88py.interpreter.parts import Parts
from n88py.messages import translate
from n88py.runtime import descriptions
from n88py.runtime.code_address import CodeAddress, at, line_of
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.settings import UserFunction
from n88py.runtime.stack import Frame, loop_mark
from n88py.runtime.state import LineEdits
from n88py.runtime.types import Type
from n88py.runtime.variables import Array, Variables
from n88py.syntax import lexer, tree


class Mending:
    """Making one edits the program, and moves all that the run knows of it but where to go on."""

    def __init__(
        self, parts: Parts, onlooker: Onlooker, changes: LineEdits, moved: Mapping[int, int]
    ) -> None:
        self._parts, self._state, self._onlooker = parts, parts.state, onlooker
        program, state = parts.program, parts.state
        self.notices: list[str] = []
        self.places = Places(Program(program.parser, program.lines), program, moved)
        self._edited = [
            line
            for line, text in sorted(changes.items())
            if text is not None and text != program.lines.get(line)
        ]
        self._edited_before = [line for line in sorted(changes) if line in program.lines]
        pointer, points = state.data.pointer, state.tracer.breakpoints

        def revert() -> None:
            state.tracer.breakpoints = points

        state.amend(changes, revert)
        followed = ((self.places.line(line), condition) for line, condition in points.items())
        state.tracer.breakpoints = {line: each for line, each in followed if line is not None}
        state.data.pointer = pointer and self._data_pointer(*pointer)
        self._move_routines()
        self._move_stack()

    def take_effect(self) -> None:
        """Gives the run the new constants and sizes of arrays."""
        for line in self._edited_before:
            for old, new in self.places.changed(line):
                with suppress(BasicError):
                    self._change_constant(old, new)
        for _, statement in self._new_statements("DIM"):
            for node in statement.arguments:
                with suppress(BasicError):
                    self._enlarge(node)

    def _data_pointer(self, address: int, items_read: int) -> tuple[int, int]:
        statement = CodeAddress(address)
        if items_read and (same := self.places.counterpart(statement)) is not None:
            return same, items_read
        return self.places.before(statement), 0

    def _move_routines(self) -> None:
        state, run, places = self._state, self._state.run, self.places
        for trap in self._parts.pc.traps.values():
            trap.target = None if trap.target is None else places.target(trap.target)
        run.handler = None if run.handler is None else places.target(run.handler)
        run.failed_at = None if run.failed_at is None else places.before(run.failed_at)
        state.settings = state.settings._replace(
            functions=self._functions(),
            controls=frozenset(map(places.target, state.settings.controls)),
            alarms=frozenset(map(places.target, state.settings.alarms)),
        )

    def _functions(self) -> frozenset[UserFunction]:
        """A function keeps to its DEF FN. A new DEF FN counts at once, unless its name is taken."""
        state = self._state
        places = {state.settings.typed(name): place for name, place in self._new_definitions()}
        for function in state.settings.functions:
            same = None if function.place is None else self.places.counterpart(function.place)
            if same is not None and not state.program.statement(same).fault:
                places[function.name] = same
        return frozenset(state.function(name, place) for name, place in places.items())

    def _new_definitions(self) -> Iterator[tuple[str, CodeAddress]]:
        for address, statement in self._new_statements("DEF FN"):
            if isinstance(head := statement.arguments[0], tree.Declaration):
                yield head.name, address

    def _new_statements(self, name: str) -> Iterator[tuple[CodeAddress, tree.Statement]]:
        program, first_word = self._state.program, frozenset(name.split()[:1])
        for line in self._edited:
            if lexer.may_have(program.text(line), first_word):
                for index, statement in enumerate(program.line(line).statements):
                    if statement.name == name and not statement.fault:
                        yield at(line, index), statement

    def _move_stack(self) -> None:
        stack, places = self._state.stack, self.places
        frames = [(stack.frame(depth), stack.addresses[depth]) for depth in stack.frames()]
        stack.clear()
        for frame, mark in reversed(frames):
            if frame.kind in ("GOSUB", "TRAP"):
                follow = places.after_call if frame.kind == "GOSUB" else places.before
                stack.push(frame._replace(place=follow(frame.place)), is_as_written=True)
            elif (place := places.counterpart(frame.place)) is None:
                notice = translate(
                    "The loop in line {} is gone, so it has ended.", line_of(frame.place)
                )
                self.notices.append(notice)
            else:
                is_as_written = mark == loop_mark(frame.place)
                try:
                    stack.push(self._loop(frame, place), is_as_written)
                except BasicError:
                    stack.push(frame._replace(place=place), is_as_written=False)

    def _loop(self, frame: Frame, place: CodeAddress) -> Frame:
        """Gives a FOR loop its new limit or step, if the edit has changed that."""
        old, new = self.places.old.statement(frame.place), self.places.new.statement(place)
        if new.fault:
            raise BasicError(Error.SYNTAX)
        bounds: dict[str, Any] = {}
        for field, index in (("limit", 2), ("increment", 3)) if frame.kind == "FOR" else ():
            node = new.arguments[index]
            if old.fault or repr(old.arguments[index]) != repr(node):
                value = node or tree.Number("1", offset=0)
                assert isinstance(value, tree.Expression)
                bounds[field] = self._onlooker.value(value, Type(frame.name[-1]))
        return frame._replace(place=place, **bounds)

    def _change_constant(self, old: tree.Statement, new: tree.Statement) -> None:
        """A variable takes the new constant if it still holds the old one, from this statement."""
        match old.name, old.arguments, new.arguments:
            case "LET", (tree.Variable(name, ()), was), (tree.Variable(_, ()), now):
                variable = self._state.variables.scalars.get(self._state.settings.typed(name))
            case _:
                return
        if not (variable and _is_constant(was) and _is_constant(now)):
            return
        before, after = (self._onlooker.value(node, variable.type) for node in (was, now))
        if variable.values() == [before] != [after] and not self._still_has(old, name):
            variable.store(0, [after])
            shown = descriptions.of_value(after, variable.type)
            shown_text = charset.decode(shown, self._parts.pc.text.graphic)
            self.notices.append(translate("{} is now {}.", variable.name, shown_text))

    def _still_has(self, assignment: tree.Statement, name: str) -> bool:
        program, start, wanted = self._state.program, frozenset([f"{name}="]), key(assignment)
        lines = (line for line, text in program.lines.items() if lexer.may_have(text, start))
        return any(key(each) == wanted for line in lines for each in program.line(line).statements)

    def _enlarge(self, node: tree.Node | None) -> None:
        state = self._state
        if not isinstance(node, tree.Variable):
            return
        array, base = (
            state.variables.arrays.get(state.settings.typed(node.name)),
            state.settings.base or 0,
        )
        if not array or len(array.shape) != len(node.subscripts):
            return
        bounds = [int(self._onlooker.value(each, Type.INTEGER)) for each in node.subscripts]
        gains = [
            bound + 1 - base - extent for bound, extent in zip(bounds, array.shape, strict=True)
        ]
        if any(gains) and min(gains) >= 0:
            _enlarge(state.variables, array, base, bounds)
            self.notices.append(
                translate("The array {} is larger now, and keeps its values.", array.name)
            )


def _is_constant(node: tree.Node | None) -> TypeGuard[tree.Expression]:
    return not any(isinstance(inner, tree.Variable) for inner in tree.walk([node]))


def _enlarge(variables: Variables, array: Array, base: int, bounds: list[int]) -> None:
    """Numbers are copied as bytes, since an array of singles may hold a picture."""
    length, *others = array.shape
    size, is_text = array.type.size, array.type is Type.STRING
    starts = list(product(*(range(base, base + extent) for extent in others)))
    rows: list[Any] = []
    for start in starts:
        first = variables.locate(array, base, base, *start)
        rows.append(
            array.values()[first : first + length]
            if is_text
            else array.read(first * size, length * size)
        )
    old_bounds = [extent - 1 + base for extent in array.shape]
    variables.erase(array)
    try:
        variables.dimension(array, base, *bounds)
    finally:
        if not array.shape:
            variables.dimension(array, base, *old_bounds)
        for start, row in zip(starts, rows, strict=True):
            first = variables.locate(array, base, base, *start)
            if is_text:
                array.store(first, row)
            else:
                array.write(first * size, row)
