"""Regions and kernels are both lowered to this low-level IR, which a writer turns into code.

A function is a list of blocks, and a block is a list of typed instructions. An instruction is also
the value that it gives. A value that depends on the path taken lives in a `Local`, so there is no
phi. The IR holds no address, assumes no pointer size, and needs nothing that WebAssembly lacks.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Literal


class Type(StrEnum):
    """BOOL and I8 are unsigned. The other integers are signed."""

    VOID = "void"
    BOOL = "bool"
    I8 = "i8"
    I16 = "i16"
    I32 = "i32"
    SIZE = "size"
    """This integer is as wide as a pointer. Only C's functions and structures use it."""
    INT = "i64"
    SINGLE = "f32"
    FLOAT = "f64"
    POINTER = "ptr"
    VECTOR = "v128"
    """A vector holds sixteen bytes, which are worked on side by side."""


VOID, BOOL, I8, I16, I32, SIZE, INT, SINGLE, FLOAT, POINTER, VECTOR = Type

Opcode = Literal[
    # These give the type of their operands. Integers wrap, and `div` rounds them towards zero.
    "add", "sub", "mul", "div", "rem", "neg", "abs", "and", "or", "xor", "shl", "shr",
    "floor", "ceil", "sqrt", "copysign", "leading_zeros",
    # These take their operands as unsigned. `mul_high` gives the upper half of the product.
    "udiv", "urem", "ushr", "umin", "mul_high",
    # This gives a vector that has 1 in each lane where two vectors agree, and 0 in the others.
    "matches",
    # These give a BOOL. `below` is an unsigned `lt`.
    "eq", "ne", "lt", "le", "gt", "ge", "below",
    # `convert` keeps a value that fits, `saturate` clamps a float, and `bitcast` keeps the bits.
    "convert", "saturate", "bitcast",
    "select",      # condition, value if true, value if false
    "rarely",      # the same, for a condition that is nearly always false
    "get",         # local
    "set",         # local, value
    "element",     # pointer, index, type of the elements
    "load",        # pointer
    "load_fixed",  # pointer to memory that does not change while the function runs
    "store",       # pointer, value
    "copy",        # destination, source, count of bytes; the two may overlap
    "fill",        # destination, byte, count
    "call",        # function, arguments
    "call_at",     # function that gives the signature, pointer to the code, arguments
    "result",      # call that has several results, index; all of these follow the call at once
    # Each block ends with one of these.
    "jump",        # block
    "branch",      # condition, block if true, block if false
    "expect",      # the same, for a condition that is nearly always true
    "switch",      # value, default block, then a constant and a block for each case
    "return",      # results
]  # fmt: skip


class Scalar:
    """A scalar fits a register. One of this base class is a function's parameter."""

    __slots__ = ("type",)

    def __init__(self, type: Type) -> None:
        self.type = type


class Constant(Scalar):
    __slots__ = ("value",)

    def __init__(self, type: Type, value: float) -> None:
        self.type, self.value = type, value


class Symbol(Scalar):
    """A symbol points into a Python object. Only a linker looks at its address."""

    __slots__ = ("address", "name", "offset", "owner")

    def __init__(self, name: str, owner: object, address: int, offset: int = 0) -> None:
        self.type, self.name, self.owner = POINTER, name, owner
        self.address, self.offset = address, offset


class Local(Scalar):
    """A local is a variable of one function. Only `get` and `set` take it as an operand."""

    __slots__ = ()


class Instruction(Scalar):
    __slots__ = ("opcode", "operands")

    def __init__(self, opcode: Opcode, type: Type, operands: Sequence["Operand"]) -> None:
        self.opcode, self.type, self.operands = opcode, type, operands


class Block:
    __slots__ = ("instructions", "name")

    def __init__(self, name: str = "b") -> None:
        self.name = name
        self.instructions: list[Instruction] = []


class Function:
    """A function that has no blocks belongs to CPython or to the C library."""

    def __init__(self, name: str, results: Sequence[Type], *parameters: Type) -> None:
        self.name, self.results = name, results
        self.parameters = [Scalar(type) for type in parameters]
        self.locals: list[Local] = []
        self.blocks: list[Block] = []
        self.callees: dict[Function, None] = {}
        self.is_inline = False
        self.private_bytes = 0
        """The first parameter points to this many bytes, which no other pointer reaches."""

    def discard(self) -> None:
        """Frees the instructions now. Their jumps form cycles, which Python collects late."""
        for block in self.blocks:
            block.instructions.clear()


Operand = Scalar | Block | Function | Type
TRUE, FALSE, NULL = Constant(BOOL, 1), Constant(BOOL, 0), Constant(POINTER, 0)


def with_callees(functions: Iterable[Function]) -> list[Function]:
    found = list(functions)
    for function in found:
        found += [callee for callee in function.callees if callee not in found]
    return found


class Names(dict[Operand, str]):
    """Names each operand when it is first written, so equal code always gives equal text."""

    def __init__(self) -> None:
        self.symbols: dict[int, str] = {}
        """The keys are the addresses that the names stand for."""

    def __missing__(self, operand: Operand) -> str:
        name = self[operand] = self.describe(operand)
        return name

    def describe(self, operand: Operand) -> str:
        match operand:
            case Constant():
                return str(operand.value)
            case Symbol():
                return self.base(operand) + (f"+{operand.offset}" if operand.offset else "")
            case Local():
                return f"%local{len(self)}"
            case Scalar():
                return f"%v{len(self)}"
            case Block():
                return f"{operand.name}.{len(self)}"
            case Function():
                return f"@{operand.name}.{len(self)}" if operand.blocks else f"@{operand.name}"
        return operand

    def base(self, symbol: Symbol) -> str:
        return self.symbols.setdefault(symbol.address, f"@{symbol.name}.s{len(self.symbols)}")


def listing(functions: Iterable[Function]) -> str:
    """Returns the text that `--dump ir` shows for these functions and for those that they call."""
    names, lines = Names(), []
    for function in filter(lambda each: each.blocks, with_callees(functions)):
        parameters = ", ".join(f"{each.type} {names[each]}" for each in function.parameters)
        lines.append(f"function {names[function]}({parameters}) -> {', '.join(function.results)}")
        for block in function.blocks:
            lines.append(f"{names[block]}:")
            for each in block.instructions:
                text = f"{each.opcode} {', '.join(names[operand] for operand in each.operands)}"
                is_used = each.type is not VOID or each.opcode.startswith("call")
                lines.append(f"  {names[each]}: {each.type} = {text}" if is_used else f"  {text}")
    return "\n".join(lines)
