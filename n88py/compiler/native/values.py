"""Evaluates the expressions of one step, in LLVM instructions."""

from types import CellType

from n88py.compiler.ir import FLOATS, Expr, Kind
from n88py.compiler.native import numbers, strings
from n88py.compiler.native.assembly import TYPES, Assembly
from n88py.compiler.native.strings import Text

_ELEMENTS = {"B": "i8", "h": "i16", "q": "i64", "f": "float", "d": "double", "$": "ptr"}


class Values:
    def __init__(self, out: Assembly, give_up: str, raised: str, holders: list[CellType]) -> None:
        """`give_up` and `raised` label the step's ways out. `holders` keep calls' results alive."""
        self.out = out
        self.exits: set[str] = set()
        """Which of the two labels have been used."""
        self.checks: list[str] = []
        """Conditions that must hold before the next branch or effect, and share its test."""
        self._give_up = give_up
        self._raised = raised
        self._holders = holders
        self._held = 0
        self._scratches = 0
        self._known: dict[Expr, str | Text] = {}

    def settle(self, *conditions: str) -> None:
        """Gives up unless these and every check so far have held."""
        checks, self.checks = [*self.checks, *conditions], []
        if checks:
            passed = checks.pop()
            for check in checks:
                passed = self.out.value(f"and i1 {passed}, {check}")
            self.exits.add(self._give_up)
            self.out.require(passed, self._give_up)

    def succeeded(self, condition: str) -> None:
        """Leaves, with Python's exception pending, unless the condition holds."""
        self.exits.add(self._raised)
        self.out.require(condition, self._raised)

    def number(self, node: Expr) -> str:
        value = self._value(node)
        assert isinstance(value, str)
        return value

    def typed(self, node: Expr) -> str:
        return f"{TYPES[node.kind]} {self.number(node)}"

    def text(self, node: Expr) -> Text:
        value = self._value(node)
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
        """The type and address of an `item`."""
        type, index = _ELEMENTS[node.data.typecode], self.number(node.args[0])
        return type, self.out.value(f"getelementptr {type}, ptr {self.buffer(node)}, i64 {index}")

    def scratch(self) -> str:
        """Room for a string, to the end of the step."""
        self._scratches += 1
        return self.out.scratch(self._scratches)

    def invocation(self, node: Expr) -> str:
        """The instruction that calls a Python function, for a new reference or null."""
        passed = [self._passed(arg) for arg in node.args]
        self.settle()
        codes = "".join(code for code, _ in passed)
        fixed = [self.out.object(node.data.function), self.out.bytes(f"({codes})".encode())]
        listed = [*(f"ptr {pointer}" for pointer in fixed), *(value for _, value in passed)]
        return f"call ptr (ptr, ptr, ...) @_PyObject_CallFunction_SizeT({', '.join(listed)})"

    def receive(self, node: Expr, result: str) -> None:
        """Takes what a call returned as the node's value."""
        out = self.out
        if self._held == len(self._holders):
            self._holders.append(CellType(None))
        holder = out.slot(self._holders[self._held])
        self._held += 1
        self.succeeded(out.value(f"call i1 @replace(ptr {holder}, ptr {result})"))
        value = result
        if node.kind is Kind.STRING:
            out.emit(f"call i64 @PyBytes_Size(ptr {result})")  # It raises for any other type.
        elif node.kind is Kind.INT:
            value = out.value(f"call i64 @PyLong_AsLongLong(ptr {result})")
        elif node.kind in FLOATS:
            value = out.value(f"call double @PyFloat_AsDouble(ptr {result})")
        if node.kind is Kind.SINGLE:
            value = out.value(f"fptrunc double {value} to float")
        if node.kind is not Kind.OBJECT:
            error = out.value("call ptr @PyErr_Occurred()")
            self.succeeded(out.value(f"icmp eq ptr {error}, null"))
        self._known[node] = strings.unpacked(out, result) if node.kind is Kind.STRING else value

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
        return "L" if arg.kind is Kind.INT else "d", self.typed(arg)

    def _value(self, node: Expr) -> str | Text:
        if node in self._known:
            return self._known[node]
        if node.op == "call":
            self.receive(node, self.out.value(self.invocation(node)))
        elif node.op == "guard":
            for operand in node.args[2].args:
                self._value(operand)
            self.settle(self.number(node.args[0]))
            self._known[node] = self._value(node.args[1])
        elif node.op == "select":
            self._known[node] = self._select(node)
        elif node.kind is Kind.STRING:
            self._known[node] = strings.make(self, node)
        elif node.args and node.args[0].kind is Kind.STRING:
            self._known[node] = strings.measure(self, node)
        else:
            self._known[node] = numbers.make(self, node)
        return self._known[node]

    def _select(self, node: Expr) -> str | Text:
        out = self.out
        condition = self.number(node.args[0])
        self.settle()
        labels, join, arms = [out.name("b"), out.name("b")], out.name("b"), []
        out.emit(f"br i1 {condition}, label %{labels[0]}, label %{labels[1]}")
        for label, side in zip(labels, node.args[1:], strict=True):
            outer, self._known = self._known, dict(self._known)
            out.block(label)
            value = self._value(side)
            self.settle()
            arms.append(([value] if isinstance(value, str) else value[:2], out.label))
            out.emit(f"br label %{join}")
            self._known = outer
        out.block(join)

        def joined(type: str, part: int) -> str:
            sources = ", ".join(f"[{parts[part]}, %{label}]" for parts, label in arms)
            return out.value(f"phi {type} {sources}")

        if node.kind is Kind.STRING:
            return Text(joined("ptr", 0), joined("i64", 1))
        return joined(TYPES[node.kind], 0)
