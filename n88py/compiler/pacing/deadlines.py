"""This analysis finds the loops that end by the clock, such as WHILE TIME$=T$ ... WEND.

Such a loop counts what fits into a second, so its result is right only at period speed. It is
often nested in another loop, so each level of the nesting is examined by itself.
"""

from collections.abc import Iterator

from n88py.compiler.control_flow import ControlFlow, Stage
from n88py.compiler.declarations import Effect
from n88py.compiler.pacing.graphs import Graph, cycle_through, exits, reached


def timed_loops(flow: ControlFlow, graph: Graph[Stage]) -> Iterator[Graph[Stage]]:
    """Yields each loop in the graph that goes on until the clock changes."""
    tops = {way for stage, ways in graph.items() for way in ways if way.place <= stage.place}
    for top in sorted(tops & graph.keys()):
        below = {stage: ways for stage, ways in graph.items() if stage.place >= top.place}
        loop = cycle_through(top, below)
        timed = _depending_on_the_clock(flow, loop, top)
        if timed and _is_held_by(timed, flow, loop, top):
            yield loop


def _is_held_by(timed: set[Stage], flow: ControlFlow, loop: Graph[Stage], top: Stage) -> bool:
    if leaving := exits(loop):
        return bool(leaving & timed)
    # An endless loop still waits for the clock if that decides when a pass is over, or if it
    # calculates nothing else, as a clock on the screen does.
    ends_a_pass = any(top in loop[stage] for stage in timed)
    return ends_a_pass or not any(flow[stage.address].writes for stage in loop.keys() - timed)


def _depending_on_the_clock(flow: ControlFlow, loop: Graph[Stage], top: Stage) -> set[Stage]:
    """Returns the statements that read the clock, and those that depend on them."""
    waiting = [stage for stage in loop if Effect.READS_CLOCK in flow[stage.address].effects]
    found = set(waiting)
    while waiting:
        stage = waiting.pop()
        new = (_fed_by(stage, flow, loop) | _chosen_by(stage, loop, top)) & loop.keys() - found
        found |= new
        waiting += new
    return found


def _fed_by(writer: Stage, flow: ControlFlow, loop: Graph[Stage]) -> set[Stage]:
    """Returns the statements that read what this one wrote, before anything overwrites it."""
    readers = set()
    for name in flow[writer.address].writes:
        kept = {s: ways for s, ways in loop.items() if name not in flow[s.address].writes}
        readers |= {s for s in reached(loop[writer], kept) if name in flow[s.address].reads}
    return readers


def _chosen_by(test: Stage, loop: Graph[Stage], top: Stage) -> set[Stage]:
    """Returns the statements that run in the rest of a pass for only some outcomes of a test."""
    rest = {stage: ways for stage, ways in loop.items() if stage != top}
    routes = [reached([way], rest) - {top} for way in loop[test]]
    return set.union(*routes) - set.intersection(*routes)
