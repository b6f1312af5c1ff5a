"""Chooses what is worth compiling."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from n88py.compiler.steps import Step
from n88py.runtime import places
from n88py.runtime.stack import GOSUB, Stack

_MOST_STEPS = 20_000


def hot_cycle(steps: Mapping[int, Step], hot: int, stack: Stack) -> list[int]:
    """The steps that lie on a way from a hot place back to it, among those translated so far."""
    returns = {stack.places[depth] for depth in stack.frames() if stack.tags[depth] == GOSUB}
    sources: defaultdict[int, list[int]] = defaultdict(list)
    returning = []

    def onward(where: int) -> list[int]:
        step = steps[where]
        if step.op == "return":
            returning.append(where)
            return [place for place in returns if place in steps]
        if step.op == "tick" and step.target is not None:
            returns.add(step.target)
        found = [
            place for place in (step.next, step.target) if place is not None and place in steps
        ]
        for place in found:
            sources[place].append(where)
        return found

    if hot not in steps:
        return []
    away = _distances(hot, onward)
    back = _distances(hot, lambda where: sources[where] + returning * (where in returns))
    cycle = sorted(back, key=lambda where: away[where] + back[where])[:_MOST_STEPS]
    return sorted(cycle, key=places.order) if len(cycle) > 1 or sources[hot] else []


def loop_heads(steps: Mapping[int, Step], covered: Collection[int]) -> set[int]:
    jumps = ((where, steps[where].next) for where in covered if steps[where].op == "tick")
    heads = {
        to for where, to in jumps if to is not None and places.order(to) <= places.order(where)
    }
    return heads & set(covered)


def _distances(start: int, neighbours: Callable[[int], Iterable[int]]) -> dict[int, int]:
    distances, queue = {start: 0}, [start]
    for where in queue:
        for neighbour in neighbours(where):
            if neighbour not in distances:
                distances[neighbour] = distances[where] + 1
                queue.append(neighbour)
    return distances
