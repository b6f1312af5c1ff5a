"""Where a program will go while nobody touches a key."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from n88py.compiler import ir
from n88py.compiler.builder import Context
from n88py.compiler.control_flow import Block, ControlFlow, Stage
from n88py.compiler.declarations import Effect, Keyword
from n88py.compiler.evaluator import ALONE, runnable
from n88py.compiler.ir import Callee, Expr
from n88py.compiler.pacing.graphs import Graph
from n88py.compiler.pacing.statements import jumps_back
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError
from n88py.runtime.structure import is_conditional
from n88py.runtime.types import Value
from n88py.syntax import tree

HORIZON = 800
"""A forecast looks at no more points than this."""
_MAY_COMPLAIN = ("/", "^", "\\", "MOD")

Facts = frozenset[tuple[str, Value]]
"""Facts are the variables whose values are known."""


class FlowState(NamedTuple):
    stage: Stage
    keys: Facts = frozenset()
    """These facts come from polls."""
    literals: Facts = frozenset()


class Forecast:
    def __init__(self, flow: ControlFlow, keeps_literals: bool) -> None:
        """All the literals of a large loop would be too many cases. A forecast that keeps none
        still knows a flag that has been cleared, until the end of the pass."""
        self._flow, self._keeps_literals = flow, keeps_literals
        self._blocks: dict[tuple[CodeAddress, Facts], Block] = {}
        self._following: Graph[FlowState] = {}

    def sees_keys(self, point: FlowState) -> bool:
        plain = self._flow[point.stage.address]
        return Effect.POLLS in plain.effects or any(name in plain.reads for name, _ in point.keys)

    def block(self, point: FlowState) -> Block:
        """Translates the statement with the known values put in."""
        plain = self._flow[point.stage.address]
        facts = frozenset(fact for fact in point.keys | point.literals if fact[0] in plain.reads)
        if not (facts or Effect.POLLS in plain.effects):
            return plain
        if (key := (plain.address, facts)) not in self._blocks:
            self._blocks[key] = Block(self._flow.context, plain.address, partial(_Folding, facts))
        return self._blocks[key]

    def following(self, point: FlowState) -> list[FlowState]:
        if point not in self._following:
            block = self.block(point)
            ways = [] if Effect.ASKS in block.effects else self._flow.ways(point.stage, block)
            self._following[point] = [FlowState(way, *self._facts_after(point)) for way in ways]
        return self._following[point]

    def _facts_after(self, point: FlowState) -> tuple[Facts, Facts]:
        plain, constants = self._flow[point.stage.address], self.block(point).constants
        keys, literals = (
            frozenset(fact for fact in facts if fact[0] not in plain.writes)
            for facts in (point.keys, point.literals)
        )
        new = {(name, v.data) for name, v in constants.items() if v.kind is not Kind.DOUBLE}
        if self.sees_keys(point):
            return keys | new, literals
        if plain.reads or Effect.LOOPS in plain.effects:
            new.clear()
        if self._keeps_literals:
            return keys, literals | new
        if new and not is_conditional(self._flow.program, plain.address):
            literals |= {(name, value) for name, value in new if not value}
        return keys, frozenset() if jumps_back(plain) else literals

    def graph(
        self, start: FlowState, ends_at: Callable[[FlowState], bool] = lambda point: False
    ) -> Graph[FlowState]:
        """The nearest points come first, and those beyond the horizon have no entry."""
        graph: Graph[FlowState] = {}
        queue, seen = [start], {start}
        for point in queue:
            graph[point] = ways = [] if ends_at(point) else self.following(point)
            if len(graph) == HORIZON:
                break
            for way in ways:
                if way not in seen:
                    seen.add(way)
                    queue.append(way)
        return graph


class _Unknown(Exception):
    """The value depends on more than the facts and the keys."""


class _Knowing(Translator):
    """Translates only what depends on nothing but the facts and the keys."""

    def __init__(self, facts: Facts, context: Context) -> None:
        super().__init__(context, *ALONE)
        self._facts = dict(facts)

    def variable(self, node: tree.Variable) -> Expr:
        name = self.settings.typed(node.name)
        if node.subscripts or name not in self._facts:
            raise _Unknown
        return ir.const(self._facts[name], Kind(name[-1]))

    def _result(self, keyword: Keyword, callee: Callee, arguments: list[object]) -> Expr:
        if callee.idle is not None:
            return ir.const(callee.idle)
        if not callee.pure:
            raise _Unknown
        return super()._result(keyword, callee, arguments)


class _Folding(Translator):
    """Puts a constant in place of each whole expression that `_Knowing` can work out."""

    def __init__(
        self, facts: Facts, context: Context, here: CodeAddress, after: CodeAddress
    ) -> None:
        super().__init__(context, here, after)
        self._facts = facts

    def statement(self, node: tree.Statement) -> None:
        self._whole = node.arguments
        super().statement(node)

    def _value(self, node: tree.Expression) -> Expr:
        nodes = tree.walk([node])
        if node in self._whole and not any(
            getattr(n, "operator", "") in _MAY_COMPLAIN for n in nodes
        ):
            code = _Knowing(self._facts, self.context)
            with suppress(_Unknown, BasicError):
                run = runnable(code, node)
                if not (code.calls_out or Effect.UNPREDICTABLE in code.effects):
                    value = run()
                    return ir.const(value, Kind.SINGLE if isinstance(value, float) else None)
        return super()._value(node)
