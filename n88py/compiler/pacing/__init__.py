"""The pacing pass adds the steps that tell the clock what the program is doing.

Only `hardware/pace.py` decides how long anything takes.
"""

from collections.abc import Callable
from itertools import islice
from types import CellType
from typing import TYPE_CHECKING

from n88py.compiler import ir
from n88py.compiler.builder import Context
from n88py.compiler.control_flow import Block, ControlFlow, Stage
from n88py.compiler.declarations import Effect
from n88py.compiler.ir import Buffer, Callee, Expr
from n88py.compiler.pacing.cues import Cue, FrameCue, PollCue
from n88py.compiler.pacing.statements import ERASING, is_delay, jumps_back
from n88py.compiler.primitives import Kind, Op
from n88py.compiler.steps import Step, StepOp, Steps
from n88py.hardware.computer import Computer
from n88py.runtime import code_address, structure
from n88py.runtime.code_address import CodeAddress

if TYPE_CHECKING:
    from n88py.compiler.pacing.loops import Loop, Loops

_MAY_END_A_FRAME = ERASING | Effect.READS_CLOCK
_LONGEST_RUN = 40
_SHORT_HOP = 3
"""A forward jump that ends a run of so few statements does not count them, to save time."""


class Pacing:
    def __init__(self, flow: ControlFlow) -> None:
        self._flow = flow
        self._loops: Loops | None = None

    def paced(self, block: Block) -> Steps:
        flow, controls = self._flow, self._flow.context.state.settings.controls
        steps, polls = _Rewriter(block, flow.context), 0
        for address, step in reversed(block.steps.items()):  # An insertion moves only later steps.
            if step.ends_run:
                work = step.work + _run_length(flow, block, step)
                steps[address] = steps[address]._replace(work=work)
            elif _is_poll(step):
                polls += 1
                cue = PollCue(flow.context, self._loop_through, block.address, polls)
                steps.cue_poll(address, cue)
        if is_delay(flow, block):
            steps.count_delay()
        elif block.ink or block.effects & _MAY_END_A_FRAME or (controls and jumps_back(block)):
            steps.cue_frame(FrameCue(flow.context, self._loop_through, block.address, 0))
        return steps

    def forget_direct_line(self) -> None:
        self._loops = None

    def _loop_through(self, stage: Stage) -> "Loop | None":
        if not self._loops:
            from n88py.compiler.pacing.loops import Loops

            self._loops = Loops(self._flow)
        return self._loops.through(stage)


def _run_length(flow: ControlFlow, block: Block, step: Step) -> int:
    """Estimates how many statements have run since work was last counted.

    Only jumps count work, so each jump counts the straight run of statements that leads to it.
    """
    program, here = flow.program, block.address
    if step.enters_subroutine and structure.is_conditional(program, here):
        return 1
    is_goto = step.next is not None and step.next not in block.steps.keys() - {here}
    start = step.next if is_goto and not step.enters_subroutine else None
    count = 1
    for found, statement in islice(program.walk(here, backwards=True), _LONGEST_RUN):
        if start is not None and found < start <= here:
            break
        in_line = code_address.line_of(found) == code_address.line_of(here)
        if in_line or not structure.is_conditional(program, found):
            if Effect.JUMPS in flow.declared_effects(statement):
                break
            count += 1
    return 0 if is_goto and step.op is StepOp.JUMP and count <= _SHORT_HOP else count


def _is_poll(step: Step) -> bool:
    return step.op is StepOp.ASSIGN and step.values[1].op is Op.CALL and step.values[1].data.polls


class _Rewriter(Steps):
    """Inserts steps in the order that they run, so that a back end sees no false cycle."""

    def __init__(self, block: Block, context: Context) -> None:
        super().__init__(block.steps)
        pc = context.part(Computer)
        self._depth = ir.load(context.state.stack.depth, Kind.INT)
        self._block, self._pace = block, pc.pace
        self._work = ir.load(pc.clock.work, Kind.FLOAT)

    def cue_poll(self, address: CodeAddress, cue: PollCue) -> None:
        """Puts a cue before a poll. While the cue rests, the poll is skipped and sees no key."""
        seen, call = self[address].values
        steps = [_do(cue.reach, self._depth)]
        if call.data.idle is not None:
            skip = self._unless_due(cue, _later(address, 4))
            steps = [_assign(seen, ir.const(call.data.idle)), skip, *steps]
        self._insert(address, *steps)

    def cue_frame(self, cue: FrameCue) -> None:
        """Puts a cue before the statement. Any wait that the cue starts is over before that."""
        start = self._block.address
        skip = self._unless_due(cue, _later(start, 3))
        self._insert(start, skip, _do(cue.reach, self._depth), Step(StepOp.SAFEPOINT))

    def _unless_due(self, cue: Cue, target: CodeAddress) -> Step:
        due = ir.item(Buffer(CellType(cue.due), "d"), 0)
        return Step(StepOp.BRANCH, (self._work < due,), target=target)

    def count_delay(self) -> None:
        """Makes an empty loop take its time. The program waits once for each batch of passes."""
        start, unpaid = self._block.address, ir.load(self._pace.unpaid_passes, Kind.INT)
        pay = _do(self._pace.delay, unpaid), _assign(unpaid, ir.const(0))
        last = max(self)
        self[last] = self[last]._replace(op=StepOp.SAFEPOINT)
        self._insert(last, *pay)
        early = Step(StepOp.BRANCH, (unpaid < self._pace.delay_batch,), target=_later(start, 4))
        self._insert(start, _assign(unpaid, unpaid + 1), early, *pay)

    def _insert(self, before: CodeAddress, *new: Step) -> None:
        """Inserts steps before an address. A jump to that address now goes to the first one."""
        old = dict(self)

        def moved(address: CodeAddress | None) -> CodeAddress | None:
            if address is not None and address in old and address > before:
                return _later(address, len(new))
            return address

        self.clear()
        for address, step in old.items():
            at = _later(address, len(new)) if address >= before else address
            self[at] = step._replace(next=moved(step.next), target=moved(step.target))
        for index, step in enumerate(new):
            self[_later(before, index)] = step._replace(next=_later(before, index + 1))


def _later(address: CodeAddress, steps: int) -> CodeAddress:
    return CodeAddress(address + code_address.with_step(CodeAddress(0), steps))


def _assign(destination: Expr, value: Expr) -> Step:
    return Step(StepOp.ASSIGN, (destination, value))


def _do(function: Callable[..., None], *args: Expr) -> Step:
    return Step(StepOp.DO, (ir.call(Callee(function, pure=False), Kind.OBJECT, *args),))
