"""A forecast says where a program will go while nobody touches a key."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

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
"""A forecast looks at no more states than this."""
_MAY_COMPLAIN = {"/", "^", "\\", "MOD"}

Facts = frozenset[tuple[str, Value]]
"""Facts are the variables whose values are known."""


@dataclass(eq=False, slots=True)
class FlowState:
    """A stage with its facts. A forecast makes each state once, so searches compare identities."""

    stage: Stage
    keys: Facts
    """These facts come from polls."""
    literals: Facts
    following: "list[FlowState] | None" = None


class Forecast:
    def __init__(self, flow: ControlFlow, keeps_literals: bool) -> None:
        """Starts a forecast, which may also follow the constants that the program assigns.

        Those would give a large loop too many states. Without `keeps_literals`, a forecast still
        knows a flag that has been cleared, until the end of the pass.
        """
        self._flow, self._keeps_literals = flow, keeps_literals
        self._blocks: dict[tuple[CodeAddress, Facts], Block] = {}
        self._state = cache(FlowState)

    def uses_keys(self, state: FlowState) -> bool:
        """Says whether the statement polls, or reads what a poll gave."""
        plain = self._flow[state.stage.address]
        return Effect.POLLS in plain.effects or any(name in plain.reads for name, _ in state.keys)

    def block(self, state: FlowState) -> Block:
        """Translates the statement with the known values put in."""
        plain = self._flow[state.stage.address]
        facts = frozenset(fact for fact in state.keys | state.literals if fact[0] in plain.reads)
        if not (facts or Effect.POLLS in plain.effects):
            return plain
        if (key := (plain.address, facts)) not in self._blocks:
            self._blocks[key] = Block(self._flow.context, plain.address, partial(_Folding, facts))
        return self._blocks[key]

    def following(self, state: FlowState) -> list[FlowState]:
        if state.following is None:
            block, facts = self.block(state), self._facts_after(state)
            ways = [] if Effect.ASKS in block.effects else self._flow.ways(state.stage, block)
            state.following = [self._state(way, *facts) for way in ways]
        return state.following

    def _facts_after(self, state: FlowState) -> tuple[Facts, Facts]:
        plain, constants = self._flow[state.stage.address], self.block(state).constants
        keys, literals = (
            frozenset(fact for fact in facts if fact[0] not in plain.writes)
            for facts in (state.keys, state.literals)
        )
        new = {(name, v.data) for name, v in constants.items() if v.kind is not Kind.DOUBLE}
        if self.uses_keys(state):
            return keys | new, literals
        if plain.reads or Effect.LOOPS in plain.effects:
            new.clear()
        if self._keeps_literals:
            return keys, literals | new
        if new and not is_conditional(self._flow.program, plain.address):
            literals |= {(name, value) for name, value in new if not value}
        return keys, frozenset() if jumps_back(plain) else literals

    def graph(
        self, stage: Stage, ends_at: Callable[[FlowState], bool] | None = None
    ) -> Graph[FlowState]:
        """Returns the states that follow a stage, nearest first, as far as the horizon."""
        graph: Graph[FlowState] = {}
        start = self._state(stage, frozenset(), frozenset())
        queue, seen = [start], {start}
        for state in queue:
            graph[state] = ways = [] if ends_at and ends_at(state) else self.following(state)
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
    """This translator raises _Unknown unless a value depends only on the facts and the keys."""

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
    """This translator replaces each argument that `_Knowing` can work out by a constant."""

    def __init__(self, facts: Facts, context: Context, *addresses: CodeAddress) -> None:
        super().__init__(context, *addresses)
        self._facts = facts

    def statement(self, node: tree.Statement) -> None:
        self._whole = node.arguments
        super().statement(node)

    def _value(self, node: tree.Expression) -> Expr:
        operators = (getattr(part, "operator", "") for part in tree.walk([node]))
        if node in self._whole and _MAY_COMPLAIN.isdisjoint(operators):
            code = _Knowing(self._facts, self.context)
            with suppress(_Unknown, BasicError):
                run = runnable(code, node)
                if not (code.calls_out or Effect.UNPREDICTABLE in code.effects):
                    value = run()
                    return ir.const(value, Kind.SINGLE if isinstance(value, float) else None)
        return super()._value(node)
