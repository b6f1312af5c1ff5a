"""The onlooker evaluates expressions in a way that the program can never notice."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import NoReturn

from n88py.compiler.builder import Context
from n88py.compiler.declarations import Effect, Unsigned
from n88py.compiler.evaluator import ALONE, runnable
from n88py.compiler.ir import Expr
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.hardware.readings import Readings
from n88py.interpreter.parts import Parts
from n88py.runtime import descriptions, mbf
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.overflow import Overflow
from n88py.runtime.run_state import RunState
from n88py.runtime.state import State
from n88py.runtime.traps import Traps
from n88py.runtime.types import Type, Value
from n88py.runtime.variables import Array, Reference, Variables
from n88py.syntax import tree

_MOST_KEPT = 200
_TO_BYTES = {Type.INTEGER: "MKI$", Type.SINGLE: "MKS$", Type.DOUBLE: "MKD$"}


class Onlooker:
    """An expression that has an error, or that would change the run, raises BasicError."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._pc, self._state = parts, parts.pc, parts.state
        self._parse = lru_cache(_MOST_KEPT)(parts.program.parser.parse_expression)
        self._compiled = lru_cache(_MOST_KEPT)(self._compile)
        self._readings = Readings()

    def parse(self, text: bytes) -> tree.Expression:
        if isinstance(node := self._parse(text), tree.Fault):
            raise BasicError(Error.SYNTAX, node.detail)
        return node

    def holds(self, condition: bytes) -> bool:
        return bool(self._number(self.parse(condition)))

    def shown(self, node: tree.Expression) -> bytes:
        """Returns a value as PRINT shows it, or a string in quotes."""
        if isinstance(value := self._evaluate(node), bytes):
            return descriptions.of_value(value, Type.STRING)
        return self._string(node, "STR$").lstrip()

    def value(self, node: tree.Expression, type: Type) -> Value:
        """Returns a value just as a variable of this type would hold it."""
        if type is Type.STRING:
            return self._string(node)
        return mbf.decode(self._string(node, _TO_BYTES[type]))

    def reference(self, node: tree.Expression) -> Reference:
        """Finds the variable or the element that an expression names."""
        if not isinstance(node, tree.Variable):
            raise BasicError(Error.SYNTAX, "a variable is needed here")
        variables, settings = self._state.variables, self._state.settings
        if not node.subscripts:
            return Reference(variables.scalar(settings.typed(node.name)))
        self._evaluate(node)  # This refuses an array that has had no DIM.
        array, subscripts = variables.array(settings.typed(node.name)), node.subscripts
        position = variables.locate(array, settings.base or 0, *map(self._number, subscripts))
        return Reference(array, position)

    def _number(self, node: tree.Expression) -> float:
        if isinstance(value := self._evaluate(node), bytes):
            raise BasicError(Error.TYPE_MISMATCH, "a string stands where a number is needed")
        return value

    def _string(self, node: tree.Expression, function: str = "") -> bytes:
        if not isinstance(value := self._evaluate(node, function), bytes):
            raise BasicError(Error.TYPE_MISMATCH, "a number stands where a string is needed")
        return value

    def _evaluate(self, node: tree.Expression, function: str = "") -> Value:
        """Evaluates an expression, or a function of it. A double becomes the nearest float."""
        state, variables = self._state, self._state.variables
        known = len(variables.scalars), len(variables.arrays)
        validity = state.program.edits, state.settings, self._pc.power_cycles, known
        with self._unnoticed():
            return self._compiled(node, function, validity)()

    def _compile(self, node: tree.Expression, function: str, _: object) -> Callable[[], Value]:
        context, state = self._parts.context, copy(self._state)
        state.variables, state.overflow = _ExistingVariables(state.variables), _silent_overflow()
        code = _LookingTranslator(
            Context(context.keywords, {**context.parts, State: state}), *ALONE
        )
        return runnable(code, tree.Call(function, (node,), offset=0) if function else node)

    @contextmanager
    def _unnoticed(self) -> Iterator[None]:
        """Lets a function read the keys or the clock, and keeps that from pacing the program."""
        pc, clock = self._pc, self._pc.clock
        work = clock.work.cell_contents
        before = [(vars(part), vars(part).copy()) for part in (clock, pc.pace, pc.keyboard)]
        vars(pc)["poll_keys"], clock.readings = lambda: None, self._readings
        try:
            yield
        finally:
            del vars(pc)["poll_keys"]
            clock.work.cell_contents = work
            for fields, values in before:
                fields.update(values)


class _ExistingVariables(Variables):
    """Holds the program's variables. Any that is made here stays unknown to the program."""

    def __init__(self, real: Variables) -> None:
        super().__init__()
        self.scalars.update(real.scalars)
        self.arrays.update(real.arrays)

    def dimension(self, array: Array, base: int, *bounds: int) -> NoReturn:
        raise illegal("the array {} has had no DIM", array.name)


def _silent_overflow() -> Overflow:
    """Overflow raises an error instead of printing a notice, if a run has an error routine."""
    run = RunState(Traps(), lambda: None)
    run.handler = ALONE[0]
    return Overflow(run, lambda _error: None)


class _LookingTranslator(Translator):
    def _call(self, node: tree.Call) -> Expr:
        keyword = self.context.keywords["function", node.name]
        # VARPTR gives a variable its address, and so moves those that get theirs later.
        if Effect.CONSUMES in keyword.effects or node.name == "VARPTR":
            raise illegal("{} would change the run", node.name)
        result = self._invoke(
            replace(keyword, body=_peek) if node.name == "PEEK" else keyword, node
        )
        assert result
        return result


def _peek(pc: Computer, offset: Unsigned) -> int:
    """Reading among the variables would fix the places of their strings."""
    if (address := pc.memory.physical(offset)) < pc.memory.variables.end:
        raise illegal("{} would change the run", "PEEK")
    return pc.memory.peek(address)
