"""The report says whether each loop is paced, and why, without running the program."""

from collections.abc import Collection, Iterator

from n88py.compiler.builder import Context
from n88py.compiler.control_flow import Block, ControlFlow, Stage
from n88py.compiler.declarations import Effect
from n88py.compiler.pacing.loops import Loop, Loops
from n88py.compiler.pacing.statements import ERASING, is_delay, jumps_back
from n88py.messages import Message, translate
from n88py.runtime.code_address import CodeAddress, line_of


def describe_loops(context: Context) -> str:
    """Returns a row for each loop. Every DEFINT, DEF FN and trap in the program counts as set."""
    state, before = context.state, context.state.settings
    try:
        for address, _ in state.program.walk():
            state.settings = Block(context, address).settings_after
        rows = sorted(set(_verdicts(ControlFlow(context))))
    finally:
        state.settings = before
    table = "\n".join(f"{_range(*lines):<12} {text.for_user()}" for lines, text in rows)
    return table or translate("No loop was found.")


def _verdicts(flow: ControlFlow) -> Iterator[tuple[tuple[int, int], Message]]:
    loops = Loops(flow)
    for stage in _stages(flow):
        block = flow[stage.address]
        if not jumps_back(block) or not (loop := loops.through(stage)):
            continue
        if is_delay(flow, block):
            yield _lines([stage]), Message("paced: it is an empty FOR loop")
            continue
        for part in loop.timed_parts:
            yield _lines(part), Message("paced: it ends by the clock")
        if not any(part.keys() == loop.stages.keys() for part in loop.timed_parts):
            yield _lines(loop.stages), _verdict(loop, flow)


def _verdict(loop: Loop, flow: ControlFlow) -> Message:
    blocks = [flow[stage.address] for stage in loop.stages]
    if loop.is_played:
        return Message("paced: it is played with the keys or the mouse")
    if any(b.effects & ERASING and loop.ends_animation_frame_at(b.address) for b in blocks):
        return Message("paced: it never ends, and it erases and redraws")
    for routine in sorted(flow.context.state.settings.controls):
        if loop.is_paced_by(routine):
            return Message(
                "paced while the trap is on: it depends on the routine at {}", line_of(routine)
            )
    if loop.is_endless and any(block.ink for block in blocks):  # Only a run knows the colours.
        return Message("paced only if it draws in the background's colour: it never ends")
    if not any(Effect.POLLS in block.effects for block in blocks):
        return Message("flat out: no key steers it, and it is no endless animation")
    if loop.is_computation:
        return Message("flat out: a key can only stop it")
    return Message("paced only if a pass is short: it looks at the keys, but is not played")


def _stages(flow: ControlFlow) -> Iterator[Stage]:
    """Yields each statement once, with the subroutines by which the program first comes to it."""
    seen: set[CodeAddress] = set()
    for start, _ in flow.program.walk():
        queue = [Stage(start)]
        for stage in queue:
            if stage.address not in seen:
                seen.add(stage.address)
                queue += flow.ways(stage)
                yield stage


def _lines(stages: Collection[Stage]) -> tuple[int, int]:
    """Returns a loop's first and last lines, leaving out the subroutines that it calls."""
    depth = min(len(stage.returns) for stage in stages)
    numbers = [line_of(stage.address) for stage in stages if len(stage.returns) == depth]
    return min(numbers), max(numbers)


def _range(first: int, last: int) -> str:
    return f"{first}" if first == last else f"{first}-{last}"
