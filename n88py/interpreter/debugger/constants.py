"""Gives a run the constants and sizes of arrays that were changed in lines that it has passed."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any, TypeGuard

from n88py import charset
from n88py.interpreter.debugger.onlooker import Onlooker
from n88py.interpreter.debugger.places import Places, key
from n88py.interpreter.parts import Parts
from n88py.messages import translate
from n88py.runtime import descriptions
from n88py.runtime.errors import BasicError
from n88py.runtime.program import Program
from n88py.runtime.state import State
from n88py.runtime.types import Type
from n88py.runtime.variables import Array, Variable
from n88py.syntax import lexer, tree


def take_effect(parts: Parts, places: Places, onlooker: Onlooker) -> Iterator[str]:
    """Yields a sentence for each variable or array that has been changed, and one for DATA."""
    state = parts.state
    for old, new in places.changed():
        with suppress(BasicError):
            if variable := _change_constant(state, onlooker, old, new):
                value = charset.decode(descriptions.of_scalar(variable)[1], parts.pc.text.graphic)
                yield translate("{} is now {}.", variable.name, value)
    for node in (each for _, statement in places.added("DIM") for each in statement.arguments):
        with suppress(BasicError):
            if isinstance(node, tree.Variable) and (array := _enlarge(state, onlooker, node)):
                yield translate("The array {} is larger now, and keeps its values.", array.name)
    if any(places.added("DATA")):
        yield translate('DATA that has been read keeps its old value until "Run from the start".')


def _change_constant(
    state: State, onlooker: Onlooker, old: tree.Statement, new: tree.Statement
) -> Variable | None:
    """A variable takes the new constant if it holds the old one, and no other statement gave it."""
    match old.name, old.arguments, new.arguments:
        case "LET", (tree.Variable(name, ()), was), (tree.Variable(_, ()), now):
            variable = state.variables.scalars.get(state.settings.typed(name))
        case _:
            return None
    if not (variable and _is_constant(was) and _is_constant(now)):
        return None
    before, after = onlooker.value(was, variable.type), onlooker.value(now, variable.type)
    if before == after or variable.values() != [before] or _has(state.program, old, name):
        return None
    variable.store(0, [after])
    return variable


def _is_constant(node: tree.Node | None) -> TypeGuard[tree.Expression]:
    return not any(isinstance(inner, tree.Variable) for inner in tree.walk([node]))


def _has(program: Program, assignment: tree.Statement, name: str) -> bool:
    start, wanted = frozenset([f"{name}="]), key(assignment)
    lines = (line for line, text in program.lines.items() if lexer.may_have(text, start))
    return any(key(each) == wanted for line in lines for each in program.line(line).statements)


def _enlarge(state: State, onlooker: Onlooker, node: tree.Variable) -> Array | None:
    """An array never shrinks, since that would lose values."""
    array = state.variables.arrays.get(state.settings.typed(node.name))
    if not array or len(array.shape) != len(node.subscripts):
        return None
    old = [values[-1] for values in descriptions.subscripts(state, array)]
    new = [int(onlooker.value(bound, Type.INTEGER)) for bound in node.subscripts]
    if new == old or list(map(max, old, new)) != new:
        return None
    variables, base = state.variables, state.settings.base or 0
    starts = list(product([base], *descriptions.subscripts(state, array)[1:]))
    rows = [_row(array, variables.locate(array, base, *start)) for start in starts]
    variables.erase(array)
    try:
        variables.dimension(array, base, *new)
    finally:
        if not array.shape:
            variables.dimension(array, base, *old)
        for start, row in zip(starts, rows, strict=True):
            _put_row(array, variables.locate(array, base, *start), row)
    return array


def _row(array: Array, first: int) -> Any:
    """Numbers are copied as bytes, since an array of singles may hold a picture."""
    if array.type is Type.STRING:
        return array.values()[first : first + array.shape[0]]
    return array.read(first * array.type.size, array.shape[0] * array.type.size)


def _put_row(array: Array, first: int, row: Any) -> None:
    if array.type is Type.STRING:
        array.store(first, row)
    else:
        array.write(first * array.type.size, row)
