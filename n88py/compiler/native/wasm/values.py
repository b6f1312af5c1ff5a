"""This module decides where values are kept: on WebAssembly's stack, or in its locals."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any

from n88py.compiler.native.lir import POINTER, Block, Constant, Instruction, Symbol, Type
from n88py.compiler.native.wasm.encoding import OPCODES, constant, unsigned

GET, SET = OPCODES["local.get"], OPCODES["local.set"]


class Frame:
    """A frame holds the locals of one function, which include those of all that it inlines."""

    def __init__(self, owners: list[object]) -> None:
        self.types: list[Type] = []
        self.owners = owners
        """The code points into these objects, so they must live as long as it does."""

    def local(self, type: Type) -> str:
        self.types.append(type)
        return unsigned(len(self.types) - 1)


class Values:
    """The code for a value waits until it is used, if that is once and before any other code.

    Any other value goes into a local, which is used again after the value's last use. An engine's
    time to compile grows with the number of locals.
    """

    def __init__(self, frame: Frame, blocks: Iterable[Block]) -> None:
        self.frame = frame
        self.code: list[str] = []
        self.uses = Counter(
            chain.from_iterable([each.operands for block in blocks for each in block.instructions])
        )
        self.lasting: dict[object, str] = {}
        """This code gives the same value wherever it stands."""
        self.loop: Block | None = None
        """The code that is being written lies directly in this loop."""
        self._waiting: dict[Instruction, str] = {}
        self._held: dict[object, tuple[str, Block | None]] = {}
        """Each of these values is in a local, and was made in a loop."""
        self._free: defaultdict[Type, list[str]] = defaultdict(list)

    def take(self, operand: Any) -> str:
        """Returns the code that puts an operand on the stack."""
        if code := self._waiting.pop(operand, None) or self.lasting.get(operand):
            return code
        if isinstance(operand, Constant):
            return constant(operand.type, operand.value)
        if isinstance(operand, Symbol):
            self.frame.owners.append(operand.owner)
            return constant(POINTER, operand.address + operand.offset)
        local, loop = self._held[operand]
        if loop is self.loop:  # A use in another loop may be repeated, so it is never the last.
            self.uses[operand] -= 1
            if not self.uses[operand]:
                self._free[operand.type].append(local)
        return GET + local

    def give(self, value: Instruction, code: str) -> None:
        """Takes the code for a value, which must have no effect."""
        if (uses := self.uses.get(value)) == 1:
            self._waiting[value] = code
        elif uses:
            self.do(code, value)

    def do(self, code: str, *results: Instruction) -> None:
        """Writes code now. The values that wait are worked out before it, and kept in locals."""
        values = [*self._waiting, *results]
        self.code += self._waiting.values()
        self.code.append(code)
        self._waiting.clear()
        for value in reversed(values):
            if value in self.uses:
                free = self._free[value.type]
                local = free.pop() if free else self.frame.local(value.type)
                self._held[value] = local, self.loop
                self.code.append(SET + local)
            else:
                self.code.append(OPCODES["drop"])

    def settle(self) -> None:
        """Puts the values that still wait into locals. This must be done before a jump."""
        if self._waiting:
            self.do("")
