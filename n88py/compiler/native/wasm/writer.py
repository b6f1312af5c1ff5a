"""This writer turns one function of the low-level IR into WebAssembly's instructions."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from n88py.compiler.native.lir import I32, INT, Block, Constant, Function, Instruction, Type
from n88py.compiler.native.slices import Sliced, at_once
from n88py.compiler.native.wasm.encoding import (
    LIKELY,
    NO_RESULT,
    OPCODES,
    TYPES,
    UNLIKELY,
    constant,
    unsigned,
)
from n88py.compiler.native.wasm.expansions import EXPANSIONS
from n88py.compiler.native.wasm.loops import Loops
from n88py.compiler.native.wasm.operations import CONVERSIONS, LOADS, OPERATIONS, SIZES, STORES
from n88py.compiler.native.wasm.values import GET, SET, Frame, Values

_BLOCK, _LOOP, _IF = (OPCODES[name] + NO_RESULT for name in ("block", "loop", "if"))
_END, _BR, _BR_IF, _NOT, _WRAP = (
    OPCODES[name] for name in ("end", "br", "br_if", "i32.eqz", "i32.wrap_i64")
)
_BULK = {"copy": OPCODES["memory.copy"] + "\0\0", "fill": OPCODES["memory.fill"] + "\0"}
_MOST_CASES_IN_A_ROW = 4

Caller = Callable[[Function, bool], str]
"""This gives the instruction that calls a function, directly or else through a pointer."""


class Writer(Values):
    def __init__(
        self, function: Function, frame: Frame, caller: Caller, inlined: dict[Function, str]
    ) -> None:
        """`inlined` has the code of the callees that already have their locals in the frame."""
        self._loops = loops = Loops(function.blocks[0])
        super().__init__(frame, loops.sources)
        self._function, self._caller, self._inlined = function, caller, inlined
        variables = (*function.parameters, *function.locals)
        self._locals = {each: frame.local(each.type) for each in variables}
        self.lasting.update((each, GET + self._locals[each]) for each in function.parameters)
        self._results: dict[object, dict[int, Instruction]] = {}
        self._offsets: dict[object, tuple[str, int]] = {}
        self._labels: dict[Block, int] = {}
        """A jump to each of these blocks leaves, or repeats, the construct at this depth."""
        self._depth = 0
        self._case, self._goal = frame.local(INT), frame.local(INT)
        self._numbers = {block: number for number, block in enumerate(loops.sources)}

    def body(self) -> Sliced[str]:
        yield from self._members(self._function.blocks[0], None)
        return "".join(self.code)

    def _inline(self, function: Function) -> str:
        """Returns code that replaces the arguments on the stack with the results.

        The same code serves each call, because its jumps are relative and no kernel calls itself.
        """
        if function not in self._inlined:
            inner = Writer(function, self.frame, self._caller, self._inlined)
            start = [SET + inner._locals[each] for each in reversed(function.parameters)]
            # Otherwise an engine must keep each local's value from one call to the next.
            start += [constant(v.type, 0) + SET + inner._locals[v] for v in function.locals]
            body = at_once(inner.body()).removesuffix(OPCODES["return"])
            self._inlined[function] = "".join(start) + body
        return self._inlined[function]

    # These methods write the flow of control.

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
                self._block(block, following)
                yield

    def _open(self, code: str) -> None:
        self.code.append(code)
        self._depth += 1

    def _close(self) -> None:
        self.code.append(_END)
        self._depth -= 1

    def _enter_at_the_side(self, head: Block) -> None:
        """Each jump to this loop has set the goal to the number of the block that it wants."""
        goal = GET + self._goal
        self.code += goal, constant(INT, self._numbers[head]), OPCODES["i64.ne"], UNLIKELY
        self._open(_IF)
        self.code += goal, SET, self._case
        entries = self._loops.side_entries[head]
        self._switch(sorted((self._numbers[entry], entry) for entry in entries), None)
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
            self.code += constant(INT, self._numbers[target]), SET, self._goal
        if instruction:
            self.code += instruction, unsigned(self._depth - self._labels[reached])

    def _block(self, block: Block, following: Block | None) -> None:
        *instructions, last = block.instructions
        take, give = self.take, self.give
        for instruction in instructions:
            operands: Sequence[Any] = instruction.operands
            if code := OPERATIONS.get((instruction.opcode, getattr(operands[0], "type", I32))):
                give(instruction, "".join(map(take, operands)) + code)
            else:
                self._irregular(instruction, block, *operands)
        self._leave(last.opcode, following, *last.operands)

    def _leave(self, opcode: str, following: Block | None, *operands: Any) -> None:
        if opcode == "return":
            self.push("".join(map(self.take, operands)))
            self.code.append(OPCODES["return"])
        elif opcode == "switch":
            value, default, *rest = operands
            self.do(self.take(value) + SET + self._case)
            keys = (key.value for key in rest[::2])
            self._switch(sorted(zip(keys, rest[1::2], strict=True)), default)
        elif opcode == "jump":
            self.push("")
            self._jump(operands[0], "" if operands[0] is following else _BR)
        else:
            condition, yes, no = operands
            test, hint = self.take(condition), LIKELY
            if yes is following:
                yes, no, test, hint = no, yes, test + _NOT, UNLIKELY
            self.push(test)
            self._jump(yes, hint + _BR_IF if opcode == "expect" else _BR_IF)
            self._jump(no, "" if no is following else _BR)

    # These methods write the instructions that have no entry in OPERATIONS.

    def _irregular(self, result: Instruction, block: Block, first: Any, *rest: Any) -> None:
        take, type = self.take, result.type
        match result.opcode:
            case "get":
                self.give(result, GET + self._locals[first])
            case "set":
                self.do(take(rest[0]) + SET + self._locals[first])
            case "convert":
                self.give(result, take(first) + CONVERSIONS[first.type, type])
            case "load" | "load_fixed":
                self.give(result, self._access(first, LOADS[type]))
            case "store":
                self.do(self._access(first, take(rest[0]) + STORES[rest[0].type]))
            case "element":
                self._element(result, first, *rest)
            case "select":
                self.give(result, "".join(map(take, (*rest, first))) + OPCODES["select"])
            case "rarely":  # With a branch, the next instruction need not wait for the condition.
                test, (yes, no) = take(first) + UNLIKELY + OPCODES["if"], map(take, rest)
                self.give(result, test + TYPES[type] + yes + OPCODES["else"] + no + _END)
            case "copy" | "fill":
                self.do("".join(map(take, (first, *rest))) + _WRAP + _BULK[result.opcode])
            case "call" | "call_at":
                self._call(result, block, first, *rest)
            case "result":
                pass  # The call has put it in a local.
            case opcode:
                operands = "".join(map(take, (first, *rest)))
                self.give(result, operands + self._inline(EXPANSIONS[opcode]))

    def _element(self, result: Instruction, pointer: Any, index: Any, type: Type) -> None:
        start, add = self.take(pointer), OPCODES["i32.add"]
        if not isinstance(index, Constant):
            scale = constant(I32, SIZES[type]) + OPCODES["i32.mul"] if SIZES[type] > 1 else ""
            self.give(result, start + self.take(index) + _WRAP + scale + add)
        elif (offset := int(index.value) * SIZES[type]) >= 0 and pointer in self.lasting:
            self._offsets[result] = start, offset
            self.lasting[result] = start + constant(I32, offset) + add
        else:
            self.give(result, start + constant(I32, offset) + add)

    def _access(self, pointer: Any, code: str) -> str:
        """Completes a load or a store. Its alignment is given as one byte."""
        start, offset = self._offsets.get(pointer) or (self.take(pointer), 0)
        return f"{start}{code}\0{unsigned(offset)}"

    def _call(self, call: Instruction, block: Block, function: Function, *operands: Any) -> None:
        is_direct = call.opcode == "call"
        arguments = "".join(map(self.take, operands if is_direct else (*operands[1:], operands[0])))
        inlines = is_direct and function.is_inline
        code = self._inline(function) if inlines else self._caller(function, is_direct)
        results: list[Instruction | None] = [call] * len(function.results)
        if len(results) > 1:
            start = block.instructions.index(call) + 1
            results[:] = block.instructions[start : start + len(results)]
        self.do(arguments + code, *results)
