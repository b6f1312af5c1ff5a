"""Chooses what is worth compiling."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from n88py.compiler.steps import StepOp, Steps
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.stack import GOSUB, Stack

_MOST_STEPS = 20_000


def hot_cycle(steps: Steps, hot: CodeAddress, stack: Stack, is_retry: bool) -> list[CodeAddress]:
    """The steps that lie on a way from a hot one back to it, among those translated so far.

    Rare branches are left out, unless that has been tried or there is no way without them.
    """
    usual = [] if is_retry else _cycle(steps, hot, stack, with_rare=False)
    return usual or _cycle(steps, hot, stack, with_rare=True)


def _cycle(steps: Steps, hot: CodeAddress, stack: Stack, with_rare: bool) -> list[CodeAddress]:
    open_calls = (depth for depth in stack.frames() if stack.tags[depth] == GOSUB)
    return_points = {CodeAddress(stack.addresses[depth]) for depth in open_calls}
    sources: defaultdict[CodeAddress, list[CodeAddress]] = defaultdict(list)
    returns = []

    def successors(address: CodeAddress) -> list[CodeAddress]:
        step = steps[address]
        if step.op is StepOp.RETURN:
            returns.append(address)
            return [point for point in return_points if point in steps]
        if step.enters_subroutine and step.returns_to is not None:
            return_points.add(step.returns_to)
        ways = step.next, step.target if with_rare else step.usual_target
        found = [way for way in ways if way is not None and way in steps]
        for way in found:
            sources[way].append(address)
        return found

    def predecessors(address: CodeAddress) -> list[CodeAddress]:
        return sources[address] + returns if address in return_points else sources[address]

    if hot not in steps:
        return []
    away, back = _distances(hot, successors), _distances(hot, predecessors)
    cycle = sorted(back, key=lambda address: away[address] + back[address])[:_MOST_STEPS]
    return sorted(cycle, key=code_address.order) if len(cycle) > 1 or sources[hot] else []


def loop_heads(steps: Steps, covered: Collection[CodeAddress]) -> set[CodeAddress]:
    heads = set()
    for address in covered:
        step = steps[address]
        head = step.next if step.op is StepOp.SAFEPOINT else None
        if head is not None and code_address.order(head) <= code_address.order(address):
            heads.add(head)
    return heads & set(covered)


def _distances(
    start: CodeAddress, neighbours: Callable[[CodeAddress], Iterable[CodeAddress]]
) -> dict[CodeAddress, int]:
    distances, queue = {start: 0}, [start]
    for address in queue:
        for neighbour in neighbours(address):
            if neighbour not in distances:
                distances[neighbour] = distances[address] + 1
                queue.append(neighbour)
    return distances
