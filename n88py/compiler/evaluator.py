"""The evaluator works out one expression by itself, for DRAW, PLAY and the Python API."""

import math
from collections.abc import Callable
from functools import lru_cache
from types import CellType

from n88py.compiler import arithmetic
from n88py.compiler.builder import Context
from n88py.compiler.python.region import TRANSFER, Region, RegionWriter, gather
from n88py.compiler.steps import Safepoint
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.runtime import code_address, doubles
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.types import Type, Value
from n88py.syntax import tree

_START = code_address.at(code_address.EXPRESSION)
ALONE = _START, code_address.HALT
"""An expression that is part of no statement has this address."""
_NO_SAFEPOINTS = Safepoint(CellType(0.0), CellType(math.inf), lambda: None)
_MOST_KEPT = 1000


class Evaluator:
    """An evaluation takes no machine time, and may happen in the middle of a statement.

    A double is returned as the nearest float.
    """

    def __init__(self, context: Context) -> None:
        self._context, self._state, self._pc = context, context.state, context.part(Computer)
        self._compiled = lru_cache(_MOST_KEPT)(self._compile)

    def evaluate(self, text: bytes) -> Value:
        return self._compiled(text, False, self._validity)()

    def value_of(self, name: bytes) -> Value:
        """Finds the variable or the element that a string names."""
        try:
            return self._compiled(name, True, self._validity)()
        except BasicError as error:
            error.offset = None
            raise

    @property
    def _validity(self) -> object:
        return self._state.program.edits, self._state.settings, self._pc.power_cycles

    def _compile(self, text: bytes, is_name: bool, _validity: object) -> Callable[[], Value]:
        node = self._state.program.parser.parse_expression(text)
        if is_name and not isinstance(node, tree.Variable):
            raise illegal("a variable's name is needed after =")
        if isinstance(node, tree.Fault):
            raise BasicError(Error.SYNTAX, node.detail)
        return runnable(Translator(self._context, *ALONE), node)


def runnable(code: Translator, node: tree.Expression) -> Callable[[], Value]:
    """Compiles an expression to a function that returns its value."""
    results: list[Value] = []

    def keep(value: Value, type: Type) -> CodeAddress:
        results.append(doubles.to_float(int(value)) if type is Type.DOUBLE else value)
        return code_address.HALT

    def body() -> None:
        value = code.value(node)
        code.terminate(keep, value, arithmetic.type_of(value))

    steps = code.build(body)
    regions: dict[int, Region] = {}

    def run() -> Value:
        address = _START
        while not address & TRANSFER:
            if address not in regions:
                order = gather(steps, address, 1, ())
                regions[address] = RegionWriter(steps, order, (), _NO_SAFEPOINTS).build()
            address = regions[address]()
        return results.pop()

    return run
