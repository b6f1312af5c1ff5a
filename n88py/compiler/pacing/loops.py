"""The rule that says which loops keep the original's pace.

A loop is paced if a key steers it, if it ends by the clock, or if it erases and redraws without
end. Here a loop is all that a program keeps coming back to while nobody touches a key.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, reduce
from operator import or_

from n88py.compiler.control_flow import Block, ControlFlow, Stage
from n88py.compiler.declarations import Effect
from n88py.compiler.pacing import statements
from n88py.compiler.pacing.deadlines import timed_loops
from n88py.compiler.pacing.forecast import HORIZON, FlowState, Forecast
from n88py.compiler.pacing.graphs import Graph, backwards, cycle_through, exits, reached
from n88py.compiler.pacing.statements import ERASING, is_quit_test, is_test
from n88py.hardware.computer import Computer
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.structure import is_conditional
from n88py.syntax import tree

_REAL_WORK = Effect.DRAWS | Effect.LOOPS | Effect.ALIASES | Effect.FILES
_GOING_ON = Effect.JUMPS | Effect.BRANCHES | Effect.CALLS | Effect.RETURNS


class Loops:
    def __init__(self, flow: ControlFlow) -> None:
        self.flow = flow
        self.unattended = Forecast(flow, keeps_literals=False)
        self.after_a_key = Forecast(flow, keeps_literals=True)
        self._by_stage: dict[Stage, Loop | None] = {}

    def through(self, stage: Stage) -> "Loop | None":
        if stage not in self._by_stage:
            self._by_stage[stage] = None
            graph = self.unattended.graph(stage)
            # When the program comes round, more is known than at first.
            for state in (state for state in reversed(graph) if state.stage == stage):
                if members := cycle_through(state, graph):
                    loop = Loop(self, members)
                    self._by_stage |= {member.stage: loop for member in members}
                    break
        return self._by_stage[stage]


class Loop:
    def __init__(self, loops: Loops, graph: Graph[FlowState]) -> None:
        self._flow, self._unattended = loops.flow, loops.unattended
        self._after_a_key, self._graph = loops.after_a_key, graph
        self._blocks = {s.stage.address: self._flow[s.stage.address] for s in graph}
        self._key_states = [s for s in graph if self._unattended.uses_keys(s)]
        keyed = {state.stage.address for state in self._key_states}
        self._work = [block for block in self._blocks.values() if block.address not in keyed]
        self._changed = _union(block.writes for block in self._work)
        """The loop changes these variables without the help of a key."""
        self._reads = _union(block.reads for block in self._blocks.values())
        self._effects = reduce(or_, (block.effects for block in self._work), Effect.NONE)
        self._written_by = cache(self._find_writes)

    @cached_property
    def is_played(self) -> bool:
        """Says whether the loop is a game that polls keys. A loop that only waits is not one."""
        if not (self._changed or self._effects & ~_GOING_ON) or self._builds_a_picture:
            return False
        # In a game of one button, the key ends the loop, and the program then scores its timing.
        return self._is_steered or (self._key_branch_tests_loop_state and bool(self._erasers))

    @cached_property
    def is_computation(self) -> bool:
        """Says whether the loop has real work to do, which a key can at most stop."""
        if self._is_steered or self._key_branch_tests_loop_state or self._never_tests_keys:
            return False
        if self._effects & _REAL_WORK:
            return True
        # Moving text that waits for any key is a title screen, or a test of reflexes.
        quits = any(is_quit_test(self._block(state)) for state in self._key_states)
        is_still = quits or Effect.MOVES_CURSOR not in self._effects
        return is_still and any(map(statements.calculates, self._work))

    def ends_animation_frame_at(self, address: CodeAddress) -> bool:
        """Says whether the loop is an endless animation, and this statement erases a frame."""
        return self.is_endless and address in self._erasers and not self.is_played

    def is_timed_at(self, stage: Stage) -> bool:
        """Says whether this statement reads the clock in a part of the loop that the clock ends."""
        reads_clock = Effect.READS_CLOCK in self._flow[stage.address].effects
        return reads_clock and any(stage in part for part in self.timed_parts)

    @cached_property
    def timed_parts(self) -> list[Graph[Stage]]:
        return list(timed_loops(self._flow, self.stages))

    @cached_property
    def stages(self) -> Graph[Stage]:
        """This is the loop's graph without what is known of the variables at each state."""
        stages: Graph[Stage] = {}
        for state, ways in self._graph.items():
            stages.setdefault(state.stage, []).extend(way.stage for way in ways)
        return stages

    def may_be_delayed_at(self, address: CodeAddress) -> bool:
        """Says whether a game that traps steer may be delayed here: at an erasure or jump back."""
        ends_pass = bool(statements.jumps_back(self._blocks[address]))
        return (address in self._erasers or ends_pass) and not self.is_played

    # These methods say what traps do to the loop.

    def is_paced_by(self, routine: CodeAddress) -> bool:
        """Says whether a key's or the mouse's trap steers the loop, or an alarm's trap ends it."""
        written = self._written_by(routine)
        if routine in self._flow.context.state.settings.alarms:
            tested = _union(block.reads for block in self._exits)
            return self.is_endless and (written is None or bool(written & tested))
        return bool(written and (self.is_endless or written & self._reads))

    def _find_writes(self, routine: CodeAddress) -> set[str] | None:
        """Returns the variables that a routine passes to the loop, or None if it never returns."""
        head = next(iter(self._graph)).stage
        last = {stage for stage, ways in self.stages.items() if head in ways}

        def comes_round(state: FlowState) -> bool:
            ways = self._after_a_key.following(state) if state.stage in last else []
            return any(way.stage == head for way in ways)

        own = self._after_a_key.graph(Stage(routine, (*head.returns, head.address)), comes_round)
        counters = _union(block.writes for block in self._work if Effect.JUMPS in block.effects)
        written = self._lasting_writes(own, comes_round) - counters
        return written if written or any(map(comes_round, own)) else None

    # These say what keys do to the loop.

    @cached_property
    def _is_steered(self) -> bool:
        """Says whether a key changes what the loop goes on to do."""
        return (
            any(map(self._calculates_with_keys, self._key_states))
            or any(self._lasting_writes(branch, self._polls) for branch in self._key_branches())
            or (bool(self._key_states) and self._never_tests_keys and self.is_endless)
        )

    @cached_property
    def _never_tests_keys(self) -> bool:
        return not any(is_test(self._block(state)) for state in self._key_states)

    @cached_property
    def _key_branch_tests_loop_state(self) -> bool:
        """Says whether the code after a key tests a variable that the loop was changing."""
        blocks = (self._block(state) for branch in self._key_branches() for state in branch)
        return any(
            is_test(block) and block.reads & self._changed and block.address not in self._blocks
            for block in blocks
        )

    def _calculates_with_keys(self, state: FlowState) -> bool:
        """Says whether a key is used for more than copying it, or leaving the usual path."""
        plain, block = self._block(state), self._unattended.block(state)
        if Effect.BRANCHES not in plain.effects:
            return not plain.writes or plain.writes != block.constants.keys()
        ways = self._graph[state]
        return len(ways) > 1 and all(way in self._graph for way in ways)

    def _key_branches(self) -> Iterator[Graph[FlowState]]:
        """Yields the code that each key leads to. ESC and Q do not count, even for a menu."""
        ways: set[Stage] = set()
        for state in self._key_states:
            if not is_quit_test(self._block(state)):
                usual = {way.stage for way in self._graph[state]}
                ways |= set(self._flow.ways(state.stage)) - usual
        return (self._after_a_key.graph(way, self._ends_branch) for way in ways)

    def _ends_branch(self, state: FlowState) -> bool:
        return self._polls(state) or self._restarts_loop(self._block(state))

    def _polls(self, state: FlowState) -> bool:
        return state.stage.address in self._blocks and Effect.POLLS in self._block(state).effects

    def _restarts_loop(self, block: Block) -> bool:
        """Says whether the statement is a FOR whose own loop contains the polls."""
        if Effect.LOOPS not in block.effects or block.after not in self._blocks:
            return False
        rest = {s: ways for s, ways in self._graph.items() if self._block(s) is not block}
        return any(state in reached(rest[state], rest) for state in rest if self._polls(state))

    def _lasting_writes(
        self, branch: Graph[FlowState], is_back: Callable[[FlowState], bool]
    ) -> set[str]:
        """Returns the variables that a branch changes on its paths back into the loop."""
        ends = branch if len(branch) == HORIZON else filter(is_back, branch)
        blocks = {self._block(state) for state in reached(ends, backwards(branch))}
        own = [block for block in blocks if block.address not in self._blocks]
        scratch = _union(block.reads - block.writes for block in own) - self._reads
        return _union(block.writes for block in own) - scratch

    # These say what the loop does by itself.

    @cached_property
    def is_endless(self) -> bool:
        """Says whether the loop has no exit, but for tests whose outcome it cannot change."""
        return not any(
            block.reads & self._changed or statements.calls_function(block) or not block.reads
            for block in self._exits
        )

    @cached_property
    def _exits(self) -> list[Block]:
        return [self._block(state) for state in exits(self._graph)]

    @cached_property
    def _builds_a_picture(self) -> bool:
        """Says whether the loop has an end, and until then only adds dots, many for each poll."""
        program = self._flow.program
        if self.is_endless or self._effects & ERASING:
            return False
        if not all(is_conditional(program, at) for at in self._erasers):  # Otherwise it erases.
            return False
        between = {state: ways for state, ways in self._graph.items() if not self._polls(state)}
        drawing = (state for state in between if Effect.DRAWS in self._block(state).effects)
        return any(state in reached(between[state], between) for state in drawing)

    @cached_property
    def _erasers(self) -> set[CodeAddress]:
        """These statements erase what the loop has shown."""
        moves_text = any(b.reads for b in self._work if Effect.MOVES_CURSOR in b.effects)
        blocks = self._blocks.values()
        if not (moves_text or self._effects & (Effect.DRAWS | Effect.SWITCHES)):
            return set()
        erasers = [block for block in blocks if self._erases(block, moves_text)]
        # Of two XORs in one place, the one that follows a move is the one that draws.
        still = [block for block in erasers if not self._has_moved(block)]
        places = [block.reads for block in still]
        return {block.address for block in erasers if block in still or block.reads not in places}

    def _erases(self, block: Block, moves_text: bool) -> bool:
        if block.effects & ERASING:
            # Blanks that are printed in a fixed place only tidy a report of progress.
            return moves_text or block.statement.name != "PRINT"
        return self._background in self._values(block.ink)

    @cached_property
    def _background(self) -> int:
        return self._flow.context.part(Computer).graphics.commonest_colour()

    def _values(self, node: tree.Node | None) -> list[object]:
        """Returns the values that a colour can have, or none if the loop calculates it."""
        if not isinstance(node, tree.Variable) or node.subscripts:
            return [statements.constant(node)]
        state = self._flow.context.state
        name = state.settings.typed(node.name)
        writers = [block for block in self._blocks.values() if name in block.writes]
        if not writers:
            return [state.variables.scalar(name).cell.cell_contents]
        if all(name in block.constants for block in writers):
            return [block.constants[name].data for block in writers]
        return []

    def _has_moved(self, eraser: Block) -> bool:
        """Says whether a variable that the eraser reads may have changed since the last erasure."""
        sources = {
            state: [way for way in ways if not self._block(way).effects & ERASING]
            for state, ways in backwards(self._graph).items()
        }
        since = reached((s for s in self._graph if self._block(s) is eraser), sources)
        return any(self._block(state).writes & eraser.reads for state in since)

    def _block(self, state: FlowState) -> Block:
        return self._flow[state.stage.address]


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)
