"""The text of LLVM functions, as it is written."""

import re
import struct
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from n88py.compiler.native import cpython

LIKELY = "!prof !0"
UNLIKELY = "!prof !1"

_WEIGHTS = [
    '!0 = !{!"branch_weights", i32 2000, i32 1}',
    '!1 = !{!"branch_weights", i32 1, i32 2000}',
]


def float_literal(value: float) -> str:
    return f"0x{struct.pack('>d', value).hex()}"


class Emitter:
    def __init__(self) -> None:
        self.objects: list[object] = []
        """Whatever the code has the address of."""
        self.declarations: set[str] = set()
        self.label = "entry"
        self._lines: list[str] = []
        self._prologue: dict[str, str] = {}
        self._count = 0

    @property
    def size(self) -> int:
        return len(self._lines)

    def name(self, prefix: str = "%v") -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def emit(self, instruction: str) -> None:
        self._lines.append(instruction)

    def insert(self, position: int, instruction: str) -> None:
        self._lines.insert(position, instruction)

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
        self.declarations.add(f"declare {result} @{function}({types}) {attributes}")
        instruction = f"call {result} @{function}({', '.join(arguments)})"
        if result == "void":
            self.emit(instruction)
            return ""
        return self.value(instruction)

    def phi(self, type: str, sources: Iterable[tuple[str, str]]) -> str:
        """Each source is a value, and the label of the block that it comes from."""
        listed = ", ".join(f"[{value}, %{label}]" for value, label in sources)
        return self.value(f"phi {type} {listed}")

    def offset(self, pointer: str, count: str | int) -> str:
        return self.value(f"getelementptr i8, ptr {pointer}, i64 {count}")

    def local(self, name: str, type: str) -> str:
        self._prologue[name] = f"alloca {type}"
        return name

    def object(self, value: object) -> str:
        self.objects.append(value)
        return cpython.pointer(id(value))

    def bytes(self, value: bytes) -> str:
        self.objects.append(value)
        return cpython.pointer(id(value) + cpython.BYTES)

    def definition(self, header: str, *first: str) -> str:
        prologue = [f"{name} = {instruction}" for name, instruction in self._prologue.items()]
        return "\n".join([f"define {header} {{", "entry:", *prologue, *first, *self._lines, "}"])


def module(definitions: list[str], declarations: set[str]) -> str:
    text = "\n".join(definitions)
    for name, definition in reversed(_primitives().items()):
        if f"@{name}(" in text:
            text += f"\n{definition}"
    return "\n".join([text, *declarations, *_WEIGHTS])


@cache
def _primitives() -> dict[str, str]:
    """By name. Each uses only those before it."""
    paragraphs = Path(__file__).with_name("primitives.ll").read_text("utf-8").split("\n\n")
    return {name[1]: text for text in paragraphs if (name := re.search(r"@(\w+)\(", text))}
