"""This module lowers a region's steps, or a part of them, to one function.

The function takes the slots and an entry point, and returns the address to go on at.
"""

from collections.abc import Iterable

from n88py.compiler.ir import Expr
from n88py.compiler.native import cpython
from n88py.compiler.native.lir import FLOAT, INT, VOID, Block, Constant, Operand, Scalar
from n88py.compiler.native.regions import kernel_calls, python_calls
from n88py.compiler.native.regions.builder import (
    LIMIT,
    SIDE_EXIT,
    TYPES,
    RegionBuilder,
    RegionContext,
)
from n88py.compiler.native.regions.primitives import PRIMITIVES, element
from n88py.compiler.native.slices import Sliced
from n88py.compiler.primitives import NUMBERS, Kind, Op
from n88py.compiler.steps import Step, StepOp, Steps
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress

_MOST_CALLS_TO_INLINE = 60
_MOST_CASES_TO_REPEAT = 8


class RegionFunction(RegionBuilder):
    def __init__(self, context: RegionContext, steps: Steps) -> None:
        calls = sum(_may_call_a_kernel(node) for each in steps.values() for node in each.uses())
        super().__init__(PRIMITIVES, context, inlines=calls <= _MOST_CALLS_TO_INLINE)
        self._steps = steps
        self._server = python_calls.server(self.safepoint.work, context.serve)
        self._blocks = {address: Block(_label("at", address)) for address in steps}
        self._departures: dict[CodeAddress, Block] = {}
        returns = (step.returns_to for step in steps.values() if step.enters_subroutine)
        self._returns = [address for address in dict.fromkeys(returns) if address in self._blocks]
        self._returning, self._return_address = Block("returning"), self.local(INT)
        self.will_assign(self.work, FLOAT)
        self.will_assign(LIMIT, FLOAT)
        for target in (step.values[0] for step in steps.values() if step.op is StepOp.ASSIGN):
            if target.op is Op.LOAD and target.kind in NUMBERS:
                self.will_assign(self.slot_of(target.data, TYPES[target.kind]), TYPES[target.kind])

    def lower(self, entries: Iterable[CodeAddress]) -> Sliced[None]:
        self._dispatch(self.function.parameters[1], sorted(entries))
        for address, step in self._steps.items():
            yield
            self.enter(self._blocks[address])
            self.begin_step(address)
            self._step(address, step)
            self.end_step()
        for address, block in self._departures.items():
            self.enter(block)
            self.return_(Constant(INT, address))
        if len(self._returns) > _MOST_CASES_TO_REPEAT:
            self.enter(self._returning)
            self._dispatch(self.get(self._return_address), self._returns)

    def _dispatch(self, address: Scalar, known: list[CodeAddress]) -> None:
        elsewhere = Block("elsewhere")
        cases: list[Operand] = []
        for to in known:
            cases += Constant(INT, to), self._blocks[to]
        self.emit("switch", VOID, address, elsewhere, *cases)
        self.enter(elsewhere)
        self.return_(address)

    def _block_at(self, address: CodeAddress | None) -> Block:
        assert address is not None
        if address in self._blocks:
            return self._blocks[address]
        return self._departures.setdefault(address, Block(_label("to", address)))

    def _step(self, address: CodeAddress, step: Step) -> None:
        if step.needs_native_exit:
            self.return_(Constant(INT, address | SIDE_EXIT))
        elif step.op in (StepOp.BRANCH, StepOp.RETURN):
            value = self.scalar(step.values[0])
            self.emit_pending_guards()
            if step.op is StepOp.BRANCH:
                self.branch(value, self._block_at(step.target), self._block_at(step.next))
            elif len(self._returns) <= _MOST_CASES_TO_REPEAT:
                self._dispatch(value, self._returns)
            else:  # A switch at every RETURN would grow with the square of the program.
                self.set(self._return_address, value)
                self.jump(self._returning)
        else:
            self._effect(step)
            self.jump(self._block_at(step.next))

    def _effect(self, step: Step) -> None:
        if step.work:
            self.write_slot(self.work, self.op("add", self.read_slot(self.work, FLOAT), step.work))
        if step.op is StepOp.SAFEPOINT:
            work, limit = self.read_slot(self.work, FLOAT), self.read_slot(LIMIT, FLOAT)
            serving = Block("serve")
            self.branch(self.op("le", work, limit), self._block_at(step.next), serving, likely=True)
            self.enter(serving)
            python_calls.serve(self, self._server)
        if step.op is StepOp.DO:
            kernel_calls.call(self, step.values[0], is_used=False)
        if step.op is StepOp.ASSIGN:
            self._assign(*step.values)

    def _assign(self, target: Expr, source: Expr) -> None:
        place = element(self, target, self.scalar(target.args[0])) if target.args else None
        value = self.value(source)
        self.emit_pending_guards()
        if target.kind not in NUMBERS:
            pointer = place[1] if place else cpython.cell_symbol(target.data)
            self.raise_unless(python_calls.put(self, pointer, value), source.offset)
        elif place:
            self.store(place[1], self.convert(self.scalar(source), place[0]))
        else:
            self.write_slot(self.slot_of(target.data, TYPES[target.kind]), self.scalar(source))


def _may_call_a_kernel(node: Expr) -> bool:
    compares_strings = node.kind is Kind.BOOL and Kind.STRING in (arg.kind for arg in node.args)
    return node.op in (Op.CALL, Op.FIND, Op.FROM_DIGITS) or compares_strings


def _label(prefix: str, address: CodeAddress) -> str:
    return f"{prefix}_{code_address.show(address).replace(':', '_')}"
