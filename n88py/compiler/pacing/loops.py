"""The rule of pace: a loop is played if a key steers it, watched if it takes back what it drew
and never ends, timed if it ends by the clock, and otherwise a computation.

A loop here is all that a program keeps coming back to while nobody touches a key.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from operator import or_

from n88py.compiler.control_flow import Block, ControlFlow, Stage
from n88py.compiler.declarations import Effect
from n88py.compiler.pacing import statements
from n88py.compiler.pacing.deadlines import timed_loops
from n88py.compiler.pacing.forecast import HORIZON, FlowState, Forecast
from n88py.compiler.pacing.graphs import Graph, backwards, cycle_through, exits, reached
from n88py.compiler.pacing.statements import UNDOING, is_quit_test, is_test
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
            graph = self.unattended.graph(FlowState(stage))
            # When the program comes round, more is known than at first.
            for point in (point for point in reversed(graph) if point.stage == stage):
                if members := cycle_through(point, graph):
                    loop = Loop(self, members)
                    self._by_stage |= {member.stage: loop for member in members}
                    break
        return self._by_stage[stage]


class Loop:
    def __init__(self, loops: Loops, graph: Graph[FlowState]) -> None:
        self._flow, self._unattended = loops.flow, loops.unattended
        self._after_a_key, self._graph = loops.after_a_key, graph
        self._blocks = {p.stage.address: self._flow[p.stage.address] for p in graph}
        self._seeing = [p for p in graph if self._unattended.sees_keys(p)]
        """These points poll, or use what a poll gave."""
        keyed = {point.stage.address for point in self._seeing}
        self._work = [block for block in self._blocks.values() if block.address not in keyed]
        self._state = _union(block.writes for block in self._work)
        self._reads = _union(block.reads for block in self._blocks.values())
        self._effects = reduce(or_, (block.effects for block in self._work), Effect.NONE)
        self._trap_writes: dict[CodeAddress, set[str] | None] = {}

    @cached_property
    def is_played(self) -> bool:
        """Polled keys play the loop. One that does nothing until a key comes is only waiting."""
        if not (self._state or self._effects & ~_GOING_ON) or self._builds_a_picture:
            return False
        # A key that ends a game of one button is judged by the moment that it came at.
        return self._is_steered or (self._is_judged and bool(self._erasers))

    @cached_property
    def computes(self) -> bool:
        """The loop has real work to do, which a key can at most stop."""
        if self._is_steered or self._is_judged or self._ignores_keys:
            return False
        if self._effects & _REAL_WORK:
            return True
        # Moving text that waits for any key is a title screen, or a test of reflexes.
        quits = any(is_quit_test(self._block(point)) for point in self._seeing)
        is_still = quits or Effect.MOVES_CURSOR not in self._effects
        return is_still and any(map(statements.calculates, self._work))

    def shows_a_frame_at(self, address: CodeAddress) -> bool:
        """Says whether the loop is watched, and this statement takes back what was to be seen."""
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
        """This is the loop's graph without what is known of the variables at each point."""
        stages: Graph[Stage] = {}
        for point, ways in self._graph.items():
            stages.setdefault(point.stage, []).extend(way.stage for way in ways)
        return stages

    def may_wait_at(self, address: CodeAddress) -> bool:
        """A loop that a trap paces has no poll, so it waits before it erases, and after a pass."""
        is_apt = address in self._erasers or statements.jumps_back(self._blocks[address])
        return bool(is_apt) and not self.is_played

    # What traps do to it.

    def is_paced_by(self, routine: CodeAddress) -> bool:
        """The routine of a key or the mouse may steer the loop, and an alarm's may end it."""
        written = self._written_by(routine)
        if routine in self._flow.context.state.settings.alarms:
            tested = _union(block.reads for block in self._exits)
            return self.is_endless and (written is None or bool(written & tested))
        return bool(written and (self.is_endless or written & self._reads))

    def _written_by(self, routine: CodeAddress) -> set[str] | None:
        """Gives the variables that a routine changes for the loop, or None if it never returns."""
        if routine not in self._trap_writes:
            head = next(iter(self._graph)).stage
            last = {p.stage for p, ways in self._graph.items() if head in [w.stage for w in ways]}

            def comes_round(point: FlowState) -> bool:
                ways = self._after_a_key.following(point) if point.stage in last else []
                return any(way.stage == head for way in ways)

            start = FlowState(Stage(routine, (*head.returns, head.address)))
            own = self._after_a_key.graph(start, comes_round)
            written = self._lasting_writes(own, comes_round) - self._counters
            self._trap_writes[routine] = written if written or any(map(comes_round, own)) else None
        return self._trap_writes[routine]

    # What keys do to it.

    @cached_property
    def _is_steered(self) -> bool:
        return (
            any(map(self._mixes_keys_in, self._seeing))
            or any(self._lasting_writes(branch, self._polls) for branch in self._branches)
            or (bool(self._seeing) and self._ignores_keys and self.is_endless)
        )

    @cached_property
    def _ignores_keys(self) -> bool:
        return not any(is_test(self._block(point)) for point in self._seeing)

    @cached_property
    def _is_judged(self) -> bool:
        """After a key, the program tests a variable that the loop was changing."""
        blocks = (self._block(point) for branch in self._branches for point in branch)
        return any(
            is_test(block) and block.reads & self._state and block.address not in self._blocks
            for block in blocks
        )

    def _mixes_keys_in(self, point: FlowState) -> bool:
        """Says whether a key goes into more than a choice of way, or a copy of itself."""
        plain, block = self._block(point), self._unattended.block(point)
        if Effect.BRANCHES not in plain.effects:
            return not plain.writes or plain.writes != block.constants.keys()
        ways = self._graph[point]
        return len(ways) > 1 and all(way in self._graph for way in ways)

    @cached_property
    def _branches(self) -> list[Graph[FlowState]]:
        """Each key leads to one of these. ESC and Q do not count, even if they lead to a menu."""
        ways = {
            way: None
            for point in self._seeing
            if not is_quit_test(self._block(point))
            for way in self._flow.ways(point.stage)
            if way not in [usual.stage for usual in self._graph[point]]
        }
        return [self._after_a_key.graph(FlowState(way), self._ends_branch) for way in ways]

    def _ends_branch(self, point: FlowState) -> bool:
        return self._polls(point) or self._starts_afresh(self._block(point))

    def _polls(self, point: FlowState) -> bool:
        return point.stage.address in self._blocks and Effect.POLLS in self._block(point).effects

    def _starts_afresh(self, block: Block) -> bool:
        """Says whether the statement is a FOR that the polls go round inside."""
        if Effect.LOOPS not in block.effects or block.after not in self._blocks:
            return False
        rest = {p: ways for p, ways in self._graph.items() if self._block(p) is not block}
        return any(point in reached(rest[point], rest) for point in rest if self._polls(point))

    def _lasting_writes(
        self, branch: Graph[FlowState], is_back: Callable[[FlowState], bool]
    ) -> set[str]:
        """Gives the variables that a branch changes, on the ways by which the loop carries on."""
        ends = branch if len(branch) == HORIZON else filter(is_back, branch)
        blocks = {self._block(point) for point in reached(ends, backwards(branch))}
        own = [block for block in blocks if block.address not in self._blocks]
        scratch = _union(block.reads - block.writes for block in own) - self._reads
        return _union(block.writes for block in own) - scratch

    @cached_property
    def _counters(self) -> set[str]:
        return _union(block.writes for block in self._work if Effect.JUMPS in block.effects)

    # What it does by itself.

    @cached_property
    def is_endless(self) -> bool:
        """The loop has come round already, so a test that it cannot change never lets it out."""
        return not any(
            block.reads & self._state or statements.calls(block) or not block.reads
            for block in self._exits
        )

    @cached_property
    def _exits(self) -> list[Block]:
        return [self._block(point) for point in exits(self._graph)]

    @cached_property
    def _builds_a_picture(self) -> bool:
        """The loop has an end, and until then only adds dots, many to each poll."""
        program = self._flow.program
        if self.is_endless or self._effects & UNDOING:
            return False
        if not all(is_conditional(program, at) for at in self._erasers):  # Else it is a colour.
            return False
        between = {point: ways for point, ways in self._graph.items() if not self._polls(point)}
        drawing = (point for point in between if Effect.DRAWS in self._block(point).effects)
        return any(point in reached(between[point], between) for point in drawing)

    @cached_property
    def _erasers(self) -> set[CodeAddress]:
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
        if block.effects & UNDOING:
            # Blanks that are printed in a fixed place only tidy a report of progress.
            return moves_text or block.statement.name != "PRINT"
        return self._paper in self._values(block.ink)

    @cached_property
    def _paper(self) -> int:
        return self._flow.context.part(Computer).graphics.commonest_colour()

    def _values(self, node: tree.Node | None) -> list[object]:
        """Gives the values of a colour that is picked from constants, rather than worked out."""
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
        """Says whether what the statement reads may have changed since the last that erased."""
        sources = {
            point: [way for way in ways if not self._block(way).effects & UNDOING]
            for point, ways in self._sources.items()
        }
        since = reached((p for p in self._graph if self._block(p) is eraser), sources)
        return any(self._block(point).writes & eraser.reads for point in since)

    @cached_property
    def _sources(self) -> Graph[FlowState]:
        return backwards(self._graph)

    def _block(self, point: FlowState) -> Block:
        return self._flow[point.stage.address]


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)
