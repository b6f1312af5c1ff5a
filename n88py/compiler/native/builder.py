"""A builder appends instructions to one function of the low-level IR."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from n88py.compiler.native import lir
from n88py.compiler.native.lir import BOOL, INT, VOID, Block, Constant, Opcode, Scalar, Type
from n88py.compiler.native.values import NotInSubset, Value, dynamic, rebuilt, scalars, shape

_COMPARISONS = frozenset(["eq", "ne", "lt", "le", "gt", "ge", "below"])


class BlockTerminated(Exception):
    """Control has left the present block, so nothing after this point is reached."""


class Builder:
    def __init__(self, function: lir.Function) -> None:
        self.function = function
        self.size = 0
        """This counts the instructions so far."""
        self.enter(Block("entry"))

    def enter(self, block: Block) -> None:
        self.block = block
        self.function.blocks.append(block)

    def emit(self, opcode: Opcode, type: Type, *operands: lir.Operand) -> lir.Instruction:
        instruction = lir.Instruction(opcode, type, operands)
        self.block.instructions.append(instruction)
        self.size += 1
        return instruction

    def op(self, opcode: Opcode, a: Scalar, b: Scalar | float | None = None) -> Scalar:
        """Emits arithmetic or a comparison. A plain number takes the type of the first operand."""
        if b is None:
            return self.emit(opcode, a.type, a)
        b = _lifted(b, a.type)
        assert a.type is b.type, (opcode, a.type, b.type)
        return self.emit(opcode, BOOL if opcode in _COMPARISONS else a.type, a, b)

    def convert(self, value: Scalar, type: Type) -> Scalar:
        if value.type is type:
            return value
        can_fold = value.type in (BOOL, INT) and type in (lir.SIZE, INT, lir.FLOAT)
        if isinstance(value, Constant) and can_fold:
            return Constant(type, float(value.value) if type is lir.FLOAT else value.value)
        return self.emit("convert", type, value)

    def select(self, condition: Scalar, yes: Scalar, no: Scalar | float) -> Scalar:
        return self.emit("select", yes.type, condition, yes, _lifted(no, yes.type))

    def element(self, pointer: Scalar, index: Scalar | int, type: Type = lir.I8) -> Scalar:
        return self.emit("element", lir.POINTER, pointer, _lifted(index, INT), type)

    def load(self, type: Type, pointer: Scalar) -> Scalar:
        return self.emit("load", type, pointer)

    def store(self, pointer: Scalar, value: Scalar) -> None:
        self.emit("store", VOID, pointer, value)

    def local(self, type: Type, first: Scalar | int | None = None) -> lir.Local:
        self.function.locals.append(local := lir.Local(type))
        if first is not None:
            self.set(local, _lifted(first, type))
        return local

    def get(self, local: Scalar) -> Scalar:
        return self.emit("get", local.type, local)

    def set(self, local: Scalar, value: Scalar) -> None:
        assert local.type is value.type, (local.type, value.type)
        self.emit("set", VOID, local, value)

    def new_variable(self, like: Value) -> Value:
        """Returns a value of the same shape whose scalars are new locals."""
        return rebuilt(like, (self.local(part.type) for part in scalars(like)))

    def read(self, variable: Value) -> Value:
        return rebuilt(variable, map(self.get, scalars(variable)))

    def write(self, variable: Value, value: Value) -> None:
        for local, part in zip(scalars(variable), scalars(value), strict=True):
            self.set(local, part)

    def call(self, function: lir.Function, *arguments: Scalar, at: Scalar | None = None) -> Scalar:
        """Returns the only result, if there is just one. `at` points to code in another module."""
        types = (parameter.type for parameter in function.parameters)
        passed = [self.convert(*pair) for pair in zip(arguments, types, strict=True)]
        type = function.results[0] if len(function.results) == 1 else VOID
        if at:
            return self.emit("call_at", type, function, at, *passed)
        self.function.callees[function] = None
        return self.emit("call", type, function, *passed)

    def jump(self, block: Block) -> None:
        self.emit("jump", VOID, block)

    def branch(self, condition: Scalar, yes: Block, no: Block, likely: bool = False) -> None:
        self.emit("expect" if likely else "branch", VOID, condition, yes, no)

    def go_on_if(self, condition: Scalar, otherwise: Block, likely: bool = True) -> None:
        passed = Block()
        self.branch(condition, passed, otherwise, likely)
        self.enter(passed)

    def return_(self, *results: Scalar) -> None:
        self.emit("return", VOID, *results)

    def choose(self, test: Scalar, *sides: Callable[[], Value], likely: bool = False) -> Value:
        """Evaluates the first side if the test holds, and the second side if it does not."""
        yes, no, join, result = Block(), Block(), Block(), None
        self.branch(test, yes, no, likely)
        for block, side in zip((yes, no), sides, strict=True):
            self.enter(block)
            with suppress(BlockTerminated):
                value = dynamic(side())
                result = result or self.new_variable(value)
                if shape(result) != shape(value):
                    raise NotInSubset("the two sides of a choice differ in type")
                self.write(result, value)
                self.jump(join)
        if result is None:
            raise BlockTerminated
        self.enter(join)
        return self.read(result)

    @contextmanager
    def loop(self) -> Iterator[Block]:
        """Repeats the body until it goes to the block that this yields."""
        head, done = Block("loop"), Block("done")
        self.jump(head)
        self.enter(head)
        yield done
        self.jump(head)
        self.enter(done)


def _lifted(value: Scalar | float, type: Type) -> Scalar:
    return value if isinstance(value, Scalar) else Constant(type, value)
