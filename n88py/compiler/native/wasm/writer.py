"""This writer turns one function of the low-level IR into WebAssembly's instructions."""

from collections.abc import Callable, Sequence
from typing import Any

from n88py.compiler.native.lir import I32, Block, Constant, Function, Instruction, Type
from n88py.compiler.native.slices import at_once
from n88py.compiler.native.wasm.encoding import OPCODES, TYPES, UNLIKELY, constant, unsigned
from n88py.compiler.native.wasm.expansions import EXPANSIONS
from n88py.compiler.native.wasm.flow import Flow
from n88py.compiler.native.wasm.operations import CONVERSIONS, LOADS, OPERATIONS, SIZES, STORES
from n88py.compiler.native.wasm.values import GET, SET, Frame

_WRAP = OPCODES["i32.wrap_i64"]
_BULK = {"copy": OPCODES["memory.copy"] + "\0\0", "fill": OPCODES["memory.fill"] + "\0"}

Caller = Callable[[Function, bool], str]
"""This gives the instruction that calls a function, directly or else through a pointer."""


class Writer(Flow):
    def __init__(
        self, function: Function, frame: Frame, caller: Caller, inlined: dict[Function, str]
    ) -> None:
        """`inlined` has the code of the callees that already have their locals in the frame."""
        variables = (*function.parameters, *function.locals)  # The parameters must come first.
        self._locals = {each: frame.local(each.type) for each in variables}
        super().__init__(function.blocks[0], frame)
        self._caller, self._inlined = caller, inlined
        self.lasting.update((each, GET + self._locals[each]) for each in function.parameters)
        self._offsets: dict[object, tuple[str, int]] = {}
        """Each of these pointers lies at a fixed distance from a parameter, as a slot does."""

    def compute(self, block: Block) -> None:
        take, give = self.take, self.give
        for instruction in block.instructions[:-1]:
            operands: Sequence[Any] = instruction.operands
            if code := OPERATIONS.get((instruction.opcode, getattr(operands[0], "type", I32))):
                give(instruction, "".join(map(take, operands)) + code)
            else:
                self._irregular(instruction, block, *operands)

    def _irregular(self, result: Instruction, block: Block, first: Any, *rest: Any) -> None:
        """Writes an instruction that has no entry in OPERATIONS."""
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
                self.give(result, test + TYPES[type] + yes + OPCODES["else"] + no + OPCODES["end"])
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
        results = [call] * len(function.results)
        if len(results) > 1:
            start = block.instructions.index(call) + 1
            results = block.instructions[start : start + len(results)]
        self.do(arguments + code, *results)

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
