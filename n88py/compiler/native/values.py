"""Evaluates the expressions of one step, in LLVM instructions."""

from collections.abc import Callable, Mapping
from types import CellType
from typing import NamedTuple

from n88py.compiler.ir import Expr
from n88py.compiler.native import cpython
from n88py.compiler.native.assembly import TYPES, Assembly
from n88py.compiler.primitives import FLOATS, INTEGERS, Kind, Op
from n88py.compiler.steps import Location
from n88py.runtime.code_address import CodeAddress

_ELEMENTS = {
    "B": "i8", "h": "i16", "q": "i64", "f": "float", "d": "double", "#": "i64", "$": "ptr",
}  # fmt: skip


class Text(NamedTuple):
    """A string's bytes. One more byte than its length can always be read."""

    start: str
    length: str
    owner: str | None = None
    """The bytes object that is exactly this string, if there is one."""


_Side = Callable[[], str | Text]
Primitive = Callable[["Values", Expr], str | Text]
Primitives = Mapping[Op, Primitive]


class Values:
    def __init__(
        self,
        out: Assembly,
        primitives: Primitives,
        call: Primitive,
        address: CodeAddress,
        holders: list[CellType],
    ) -> None:
        """`holders` keep the results of calls alive."""
        self.out = out
        self.side_exit: str | None = None
        """Its label, if the step has needed one."""
        self.failures: dict[int, str] = {}
        """The labels at which an exception is pending, by the number of the call."""
        self.checks: list[str] = []
        """Conditions that must hold before the next branch or effect, and share its test."""
        self.call = call
        self._primitives = primitives
        self._address = address
        self._holders = holders
        self._start = out.size
        self._held = 0
        self._scratches = 0
        self._known: dict[Expr, str | Text] = {}

    def at_start(self, instruction: str) -> None:
        self.out.insert(self._start, instruction)

    def settle(self, *conditions: str) -> None:
        """Takes the side exit unless these and every check so far have held."""
        checks, self.checks = [*self.checks, *conditions], []
        if checks:
            passed = checks.pop()
            for check in checks:
                passed = self.out.value(f"and i1 {passed}, {check}")
            self.side_exit = f"exit{self._address}"
            self.out.require(passed, self.side_exit)

    def succeeded(self, condition: str, offset: int | None) -> None:
        """Leaves, with Python's exception pending, unless the condition holds."""
        calls, location = self.out.calls, Location(self._address, offset)
        if calls[-1] != location:
            calls.append(location)
        number = len(calls) - 1
        self.out.require(condition, self.failures.setdefault(number, f"raised{number}"))

    def value(self, node: Expr) -> str | Text:
        if node not in self._known:
            self._known[node] = self._primitives[node.op](self, node)
        return self._known[node]

    def number(self, node: Expr) -> str:
        value = self.value(node)
        assert isinstance(value, str)
        return value

    def typed(self, node: Expr) -> str:
        return f"{TYPES[node.kind]} {self.number(node)}"

    def text(self, node: Expr) -> Text:
        value = self.value(node)
        assert isinstance(value, Text)
        return value

    def arguments(self, node: Expr) -> str:
        """The operands, as the functions of primitives.ll take them."""
        return ", ".join(
            "ptr {}, i64 {}".format(*self.text(arg)) if arg.kind is Kind.STRING else self.typed(arg)
            for arg in node.args
        )

    def buffer(self, node: Expr) -> str:
        return self.out.read(self.out.word_of(node.data.cell, None), "ptr")

    def element(self, node: Expr) -> tuple[str, str]:
        """The type and address of an ITEM."""
        type, index = _ELEMENTS[node.data.typecode], self.number(node.args[0])
        return type, self.out.value(f"getelementptr {type}, ptr {self.buffer(node)}, i64 {index}")

    def scratch(self) -> str:
        """Room for a string, to the end of the step."""
        self._scratches += 1
        return self.out.scratch(self._scratches)

    def unpacked(self, owner: str) -> Text:
        length = self.out.value(f"load i64, ptr {self.out.offset(owner, cpython.CONTENTS)}")
        return Text(self.out.offset(owner, cpython.BYTES), length, owner)

    def invocation(self, node: Expr) -> str:
        """The instruction that calls a Python function, for a new reference or null."""
        passed = [self._passed(arg) for arg in node.args]
        self.settle()
        codes = "".join(code for code, _ in passed)
        fixed = [self.out.object(node.data.function), self.out.bytes(f"({codes})".encode())]
        listed = [*(f"ptr {pointer}" for pointer in fixed), *(value for _, value in passed)]
        return f"call ptr (ptr, ptr, ...) @_PyObject_CallFunction_SizeT({', '.join(listed)})"

    def receive(self, node: Expr, result: str) -> str | Text:
        """Takes what a call returned as the node's value."""
        out = self.out
        if self._held == len(self._holders):
            self._holders.append(CellType(None))
        holder = out.slot(self._holders[self._held])
        self._held += 1
        self.succeeded(out.value(f"call i1 @replace(ptr {holder}, ptr {result})"), node.offset)
        value = result
        if node.kind is Kind.STRING:
            out.emit(f"call i64 @PyBytes_Size(ptr {result})")  # It raises for any other type.
        elif node.kind in INTEGERS:
            value = out.value(f"call i64 @PyLong_AsLongLong(ptr {result})")
        elif node.kind in FLOATS:
            value = out.value(f"call double @PyFloat_AsDouble(ptr {result})")
        if node.kind is Kind.SINGLE:
            value = out.value(f"fptrunc double {value} to float")
        if node.kind is not Kind.OBJECT:
            error = out.value("call ptr @PyErr_Occurred()")
            self.succeeded(out.value(f"icmp eq ptr {error}, null"), node.offset)
        return self.unpacked(result) if node.kind is Kind.STRING else value

    def _passed(self, arg: Expr) -> tuple[str, str]:
        """An argument's code in Py_BuildValue's format, and its C values."""
        if arg.constant:
            return "O", f"ptr {self.out.object(arg.data)}"
        match arg.kind:
            case Kind.STRING:
                start, length, owner = self.text(arg)
                return ("O", f"ptr {owner}") if owner else ("y#", f"ptr {start}, i64 {length}")
            case Kind.OBJECT:
                return "O", f"ptr {self.number(arg)}"
            case Kind.SINGLE:
                return "d", f"double {self.out.value(f'fpext {self.typed(arg)} to double')}"
        return "L" if arg.kind in INTEGERS else "d", self.typed(arg)

    def guard(self, node: Expr) -> str | Text:
        for operand in node.args[2].args:
            self.value(operand)
        self.settle(self.number(node.args[0]))
        return self.value(node.args[1])

    def select(self, node: Expr) -> str | Text:
        condition, yes, no = node.args
        return self.choose(
            self.number(condition), node.kind, lambda: self.value(yes), lambda: self.value(no)
        )

    def choose(
        self, condition: str, kind: Kind, yes: _Side, no: _Side, odds: str = ""
    ) -> str | Text:
        out = self.out
        self.settle()
        labels, join, arms = [out.name("b"), out.name("b")], out.name("b"), []
        branch = f"br i1 {condition}, label %{labels[0]}, label %{labels[1]}"
        out.emit(f"{branch}, {odds}" if odds else branch)
        for label, side in zip(labels, (yes, no), strict=True):
            outer, self._known = self._known, dict(self._known)
            out.block(label)
            value = side()
            self.settle()
            arms.append(([value] if isinstance(value, str) else value[:2], out.label))
            out.emit(f"br label %{join}")
            self._known = outer
        out.block(join)

        def joined(type: str, part: int) -> str:
            return out.phi(type, [(parts[part], label) for parts, label in arms])

        if kind is Kind.STRING:
            return Text(joined("ptr", 0), joined("i64", 1))
        return joined(TYPES.get(kind, "ptr"), 0)
