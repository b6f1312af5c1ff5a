"""The text of an LLVM function as it is written, and the block of memory that it works on."""

import re
import struct
from functools import cache
from pathlib import Path
from types import CellType

from n88py.compiler.ir import Expr
from n88py.compiler.native import cpython
from n88py.compiler.primitives import FLOATS, Kind, Op
from n88py.compiler.steps import Location

TYPES = {
    Kind.BOOL: "i1",
    Kind.INT: "i64",
    Kind.SINGLE: "float",
    Kind.DOUBLE: "double",
    Kind.FLOAT: "double",
}
RELATIONS = {Op.LT: "slt", Op.LE: "sle", Op.GT: "sgt", Op.GE: "sge", Op.EQ: "eq", Op.NE: "ne"}
LIKELY = "!prof !0"
UNLIKELY = "!prof !1"
SCRATCH_BYTES = 520

_WEIGHTS = [
    '!0 = !{!"branch_weights", i32 2000, i32 1}',
    '!1 = !{!"branch_weights", i32 1, i32 2000}',
]


def literal(value: float, kind: Kind) -> str:
    return f"0x{struct.pack('>d', value).hex()}" if kind in FLOATS else str(value).lower()


class Assembly:
    """The block has a word for each numeric variable and each buffer's address, after two words
    of its own: the limit of work, and which call raised.
    """

    LIMIT, FAILED_AT, _FIRST_VARIABLE = range(3)

    def __init__(self) -> None:
        self.variables: list[tuple[CellType, Kind | None]] = []
        """What the rest of the block holds. The kind of a buffer is None."""
        self.assigned: dict[int, str] = {}
        """The type of each word that the function changes."""
        self.objects: list[object] = []
        """Whatever the code has the address of."""
        self.calls: list[Location | None] = [None]
        """Those that can raise, by the number that FAILED_AT then holds."""
        self.label = "entry"
        self._words: dict[int, int] = {}
        self._lines: list[str] = []
        self._prologue: dict[str, str] = {}
        self._declarations: set[str] = set()
        self._count = 0

    @property
    def size(self) -> int:
        return len(self._lines)

    def words(self) -> list[tuple[int, CellType, Kind | None]]:
        return [(self._words[id(cell)], cell, kind) for cell, kind in self.variables]

    def name(self, prefix: str = "%v") -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def emit(self, instruction: str) -> None:
        self._lines.append(instruction)

    def value(self, instruction: str) -> str:
        name = self.name()
        self._lines.append(f"{name} = {instruction}")
        return name

    def block(self, label: str) -> None:
        self.label = label
        self._lines.append(f"{label}:")

    def require(self, condition: str, otherwise: str) -> None:
        passed = self.name("b")
        self.emit(f"br i1 {condition}, label %{passed}, label %{otherwise}, {LIKELY}")
        self.block(passed)

    def call(self, function: str, result: str, *arguments: str, attributes: str = "") -> str:
        """Of an intrinsic or a function of the C library. Each argument comes with its type."""
        types = ", ".join(argument.split()[0] for argument in arguments)
        self._declarations.add(f"declare {result} @{function}({types}) {attributes}")
        instruction = f"call {result} @{function}({', '.join(arguments)})"
        if result == "void":
            self.emit(instruction)
            return ""
        return self.value(instruction)

    def offset(self, pointer: str, count: str | int) -> str:
        return self.value(f"getelementptr i8, ptr {pointer}, i64 {count}")

    def scratch(self, number: int) -> str:
        self._prologue[f"%scratch{number}"] = f"alloca [{SCRATCH_BYTES} x i8]"
        return f"%scratch{number}"

    def object(self, value: object) -> str:
        self.objects.append(value)
        return cpython.pointer(id(value))

    def bytes(self, value: bytes) -> str:
        self.objects.append(value)
        return cpython.pointer(id(value) + cpython.BYTES)

    def slot(self, cell: CellType) -> str:
        self.objects.append(cell)
        return cpython.slot(cell)

    def word_of(self, cell: CellType, kind: Kind | None) -> int:
        if id(cell) not in self._words:
            self._words[id(cell)] = len(self.variables) + self._FIRST_VARIABLE
            self.variables.append((cell, kind))
        return self._words[id(cell)]

    def address(self, word: int) -> str:
        self._prologue[f"%word{word}"] = f"getelementptr i64, ptr %block, i64 {word}"
        return f"%word{word}"

    def will_assign(self, word: int, type: str) -> None:
        """Such a word is also kept in a register. Each change is still written through to the
        block, so that leaving costs nothing more than a return.
        """
        self.assigned[word] = type
        self.address(word)

    def read(self, word: int, type: str) -> str:
        if word in self.assigned:
            return self.value(f"load {type}, ptr %copy{word}")
        return self.value(f"load {type}, ptr {self.address(word)}, !invariant.load !{{}}")

    def write(self, word: int, value: str) -> None:
        self.emit(f"store {self.assigned[word]} {value}, ptr %copy{word}")
        self.emit(f"store {self.assigned[word]} {value}, ptr %word{word}")

    def variable(self, node: Expr) -> int:
        return self.word_of(node.data, node.kind)

    def module(self) -> str:
        prologue = [f"{name} = {instruction}" for name, instruction in self._prologue.items()]
        for word, type in self.assigned.items():
            prologue += [
                f"%copy{word} = alloca {type}",
                f"%first{word} = load {type}, ptr %word{word}",
                f"store {type} %first{word}, ptr %copy{word}",
            ]
        header = (
            "define i64 @region(ptr noalias dereferenceable(%d) %%block, i64 %%start) nounwind {"
        )
        size = 8 * (len(self.variables) + self._FIRST_VARIABLE)
        text = "\n".join([header % size, "entry:", *prologue, *self._lines, "}"])
        for name, definition in reversed(_primitives().items()):
            if f"@{name}(" in text:
                text += f"\n{definition}"
        return "\n".join([text, *self._declarations, *_WEIGHTS])


@cache
def _primitives() -> dict[str, str]:
    """By name. Each uses only those before it."""
    paragraphs = Path(__file__).with_name("primitives.ll").read_text("utf-8").split("\n\n")
    return {name[1]: text for text in paragraphs if (name := re.search(r"@(\w+)\(", text))}
