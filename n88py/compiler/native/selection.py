"""This module chooses the steps that are worth compiling, and says what they would cost."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from n88py.compiler.native.targets import TARGET
from n88py.compiler.primitives import Op
from n88py.compiler.steps import StepOp, Steps
from n88py.runtime.code_address import CodeAddress, order
from n88py.runtime.kernels import is_kernel

_OPTIMISED_STEPS = 150
"""A region of about this many steps is optimised at once, which takes three times as long."""
_MOST_INNER_LOOPS = 3


def hot_cycle(
    steps: Steps, hot: CodeAddress, returning: set[CodeAddress], is_retry: bool
) -> list[CodeAddress]:
    """Lists the steps on the ways from a hot one back to it.

    `returning` holds the return points of the open subroutines. Rare branches are left out, unless
    that has been tried or there is no way without them.
    """
    usual = [] if is_retry else _cycle(steps, hot, returning, with_rare=False)
    return usual or _cycle(steps, hot, returning, with_rare=True)


def inner_loops(cycle: Steps, hot: CodeAddress) -> Iterator[list[CodeAddress]]:
    """Yields the loops that enclose a step in the text, innermost first, with their subroutines."""
    around = {
        jump: head for jump, head in _jumps_back(cycle) if order(head) <= order(hot) <= order(jump)
    }
    for head in sorted(set(around.values()), key=order, reverse=True)[:_MOST_INNER_LOOPS]:
        outer = {jump for jump, other in around.items() if order(other) < order(head)}
        inside = {address: step for address, step in cycle.items() if address not in outer}
        yield _cycle(inside, hot, set(), with_rare=True)


def _cycle(
    steps: Steps, hot: CodeAddress, returning: set[CodeAddress], with_rare: bool
) -> list[CodeAddress]:
    return_points = set(returning)
    sources: defaultdict[CodeAddress, list[CodeAddress]] = defaultdict(list)
    returns: list[CodeAddress] = []

    def successors(address: CodeAddress) -> list[CodeAddress]:
        step = steps[address]
        if step.op is StepOp.RETURN:
            returns.append(address)
            return [point for point in returning if point in steps]
        ways = step.next, step.target if with_rare else step.usual_target
        found = [way for way in ways if way is not None and way in steps]
        for way in found:
            sources[way].append(address)
        if step.enters_subroutine and step.returns_to is not None and step.returns_to in steps:
            return_points.add(step.returns_to)
            found.append(step.returns_to)  # The search may have passed the RETURN already.
        return found

    def predecessors(address: CodeAddress) -> list[CodeAddress]:
        if address in return_points:  # Any RETURN may lead here, and each needs listing only once.
            sources[address] += returns
            returns.clear()
        return sources[address]

    if hot not in steps:
        return []
    _reachable(hot, successors)  # This search fills in the sources and the returns.
    cycle = _reachable(hot, predecessors)
    return cycle if len(cycle) > 1 or sources[hot] else []


def parts(
    steps: Steps, entries: Collection[CodeAddress], size: int
) -> Iterator[tuple[Steps, set[CodeAddress]]]:
    """Cuts a region into parts of at most `size` steps, and yields each with its entry points."""
    addresses, count = list(steps), -(-len(steps) // size)
    for index in range(count):
        inside = addresses[index * len(steps) // count : (index + 1) * len(steps) // count]
        part = {address: steps[address] for address in inside}
        others = (step for address, step in steps.items() if address not in part)
        ways = {way for step in others for way in (step.next, step.target)}
        ways |= {step.returns_to for step in steps.values() if count > 1}
        yield part, {address for address in part if address in entries or address in ways}


def loop_heads(steps: Steps) -> set[CodeAddress]:
    return {head for _, head in _jumps_back(steps) if head in steps}


def _jumps_back(steps: Steps) -> Iterator[tuple[CodeAddress, CodeAddress]]:
    for address, step in steps.items():
        head = step.next if step.op is StepOp.SAFEPOINT and not step.enters_subroutine else None
        if head is not None and order(head) <= order(address):
            yield address, head


def kernels_in(steps: Steps) -> set[tuple[object, bool]]:
    """Returns each kernel that the steps call, with whether it is pure."""
    calls = (node.data for step in steps.values() for node in step.uses() if node.op is Op.CALL)
    return {(call.function, call.pure) for call in calls if is_kernel(call.function)}


def cost(size: int, new_kernels: Iterable[tuple[object, bool]]) -> float:
    """Estimates the seconds that it takes to compile this many steps and these kernels."""
    optimised = 0 if TARGET.optimises_itself else min(size, _OPTIMISED_STEPS)
    pure, other = TARGET.seconds_per_pure_kernel, TARGET.seconds_per_other_kernel
    return (
        TARGET.seconds_to_load * (not TARGET.is_loaded)
        + TARGET.seconds_per_step * (size + 2 * optimised)
        + sum(pure if is_pure else other for _, is_pure in new_kernels)
    )


def _reachable(
    start: CodeAddress, neighbours: Callable[[CodeAddress], Iterable[CodeAddress]]
) -> list[CodeAddress]:
    found, seen = [start], {start}
    for address in found:
        new = set(neighbours(address)) - seen
        found += new
        seen |= new
    return found
