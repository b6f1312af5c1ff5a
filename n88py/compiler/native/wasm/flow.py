"""This module writes the jumps between a function's blocks, as nested blocks and loops."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from n88py.compiler.native.lir import INT, Block
from n88py.compiler.native.slices import Sliced
from n88py.compiler.native.wasm.encoding import (
    LIKELY,
    NO_RESULT,
    OPCODES,
    UNLIKELY,
    constant,
    unsigned,
)
from n88py.compiler.native.wasm.loops import Loops
from n88py.compiler.native.wasm.values import GET, SET, Frame, Values

_BLOCK, _LOOP, _IF = (OPCODES[name] + NO_RESULT for name in ("block", "loop", "if"))
_BR, _BR_IF = OPCODES["br"], OPCODES["br_if"]
_MOST_CASES_IN_A_ROW = 4


class Flow(Values, ABC):
    def __init__(self, first: Block, frame: Frame) -> None:
        self._first, self._loops = first, Loops(first)
        super().__init__(frame, self._loops.sources)
        self._labels: dict[Block, int] = {}
        """A jump to each of these blocks leaves, or repeats, the construct at this depth."""
        self._depth = 0
        self._case, self._goal = frame.local(INT), frame.local(INT)

    @abstractmethod
    def compute(self, block: Block) -> None:
        """Writes all the instructions of a block but the last."""

    def body(self) -> Sliced[str]:
        yield from self._members(self._first, None)
        return "".join(self.code)

    def _members(self, head: Block, after: Block | None) -> Sliced[None]:
        """Writes a loop's head and members. Running off their end leads to `after`."""
        loops, self.loop = self._loops, head
        blocks = [head, *loops.members[head]]
        labelled = [
            block
            for before, block in pairwise(blocks)
            if loops.sources[block] != [before]
            or before.instructions[-1].opcode == "switch"
            or (before in loops.heads and before is not head)
        ]
        for block in reversed(labelled):
            self._open(_BLOCK)
            self._labels[block] = self._depth
        if head in loops.side_entries:
            self._enter_at_the_side(head)
        for block, following in zip(blocks, [*blocks[1:], after], strict=True):
            if block is not head and block in self._labels:
                self._close()
            if block is not head and block in loops.heads:
                self._open(_LOOP)
                self._labels[block] = self._depth
                yield from self._members(block, following)
                self._close()
                self.loop = head
            else:
                self.compute(block)
                last = block.instructions[-1]
                self._leave(last.opcode, following, *last.operands)
                yield

    def _open(self, code: str) -> None:
        self.code.append(code)
        self._depth += 1

    def _close(self) -> None:
        self.code.append(OPCODES["end"])
        self._depth -= 1

    def _enter_at_the_side(self, head: Block) -> None:
        """Each jump to this loop has set the goal to the number of the block that it wants."""
        goal = GET + self._goal
        self.code += goal, constant(INT, self._loops.numbers[head]), OPCODES["i64.ne"], UNLIKELY
        self._open(_IF)
        self.code += goal, SET, self._case
        entries = self._loops.side_entries[head]
        self._switch(sorted((self._loops.numbers[entry], entry) for entry in entries), None)
        self._close()

    def _switch(self, cases: Sequence[tuple[float, Block]], default: Block | None) -> None:
        """Searches the cases, which are in order. Without a default, one of them must match."""
        while len(cases) > _MOST_CASES_IN_A_ROW:
            middle = len(cases) // 2
            self.code += GET, self._case, constant(INT, cases[middle][0]), OPCODES["i64.lt_s"]
            self._open(_IF)
            self._switch(cases[:middle], default)
            self._close()
            cases = cases[middle:]
        for key, block in cases if default else cases[:-1]:
            self.code += GET, self._case, constant(INT, key), OPCODES["i64.eq"]
            self._jump(block, _BR_IF)
        self._jump(default or cases[-1][1], _BR)

    def _jump(self, target: Block, instruction: str) -> None:
        """With no instruction, the target is next."""
        reached = target
        while instruction and reached not in self._labels:
            reached = self._loops.around[reached]
        if reached in self._loops.side_entries:
            self.code += constant(INT, self._loops.numbers[target]), SET, self._goal
        if instruction:
            self.code += instruction, unsigned(self._depth - self._labels[reached])

    def _leave(self, opcode: str, following: Block | None, *operands: Any) -> None:
        if opcode == "return":
            self.code += *map(self.take, operands), OPCODES["return"]
        elif opcode == "switch":
            value, default, *rest = operands
            self.do(self.take(value) + SET + self._case)
            keys = (key.value for key in rest[::2])
            self._switch(sorted(zip(keys, rest[1::2], strict=True)), default)
        elif opcode == "jump":
            self.settle()
            self._jump(operands[0], "" if operands[0] is following else _BR)
        else:
            condition, yes, no = operands
            self.code.append(self.take(condition))
            self.settle()
            hint = LIKELY
            if yes is following:
                yes, no, hint = no, yes, UNLIKELY
                self.code.append(OPCODES["i32.eqz"])
            self._jump(yes, hint + _BR_IF if opcode == "expect" else _BR_IF)
            self._jump(no, "" if no is following else _BR)
