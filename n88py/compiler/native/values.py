"""Writes the primitives as LLVM instructions."""

import struct
from types import CellType
from typing import NamedTuple

from n88py.compiler.ir import EXACT_IN_SINGLE, FLOATS, Expr, Fit, Kind
from n88py.compiler.native import cpython
from n88py.compiler.native.assembly import SCRATCH_BYTES, TYPES, UNLIKELY, Assembly
from n88py.runtime.numbers import HUGE, TINY, to_single

_ELEMENTS = {"B": "i8", "h": "i16", "q": "i64", "f": "float", "d": "double", "$": "ptr"}
_INTEGER_OPS = {"add": "add", "sub": "sub", "mul": "mul", "and": "and", "or": "or", "xor": "xor"}
_FLOAT_OPS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "div": "fdiv"}
_RELATIONS = ("lt", "le", "gt", "ge", "eq", "ne")
_SUFFIXES = {"float": "f32", "double": "f64"}
_CHARACTERS = bytes(range(256))


class Text(NamedTuple):
    """A string's bytes. One more byte than its length can always be read."""

    start: str
    length: str
    owner: str | None = None
    """The bytes object that is exactly this string, if there is one."""


class Values:
    """Evaluates the expressions of one step."""

    def __init__(self, out: Assembly, give_up: str, raised: str, holders: list[CellType]) -> None:
        self.out = out
        self.exits: set[str] = set()
        """Which of the two labels have been used."""
        self._give_up = give_up
        self._raised = raised
        self._holders = holders
        self._held = 0
        self._scratches = 0
        self._known: dict[Expr, str | Text] = {}
        self._checks: list[str] = []

    def settle(self, *conditions: str) -> None:
        """Gives up unless every check so far has held. Range checks wait for this, to share it."""
        checks, self._checks = [*self._checks, *conditions], []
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

    def element(self, node: Expr) -> tuple[str, str]:
        """The type and address of an `item`."""
        type, index = _ELEMENTS[node.data.typecode], self.number(node.args[0])
        return type, self.out.value(f"getelementptr {type}, ptr {self._buffer(node)}, i64 {index}")

    def invoke(self, node: Expr) -> str:
        """Calls a Python function. The result, a new reference or null, is not yet checked."""
        codes, arguments = "", []
        for arg in node.args:
            if arg.constant:
                code, passed = "O", f"ptr {self.out.object(arg.data)}"
            elif arg.kind is Kind.STRING:
                start, length, owner = self.text(arg)
                code, passed = (
                    ("O", f"ptr {owner}") if owner else ("y#", f"ptr {start}, i64 {length}")
                )
            elif arg.kind is Kind.OBJECT:
                code, passed = "O", f"ptr {self.number(arg)}"
            else:
                code, passed = (
                    ("L", self.typed(arg)) if arg.kind is Kind.INT else ("d", self._double(arg))
                )
            codes += code
            arguments.append(passed)
        self.settle()
        fixed = [self.out.object(node.data.function), self.out.bytes(f"({codes})".encode())]
        listed = ", ".join([*(f"ptr {pointer}" for pointer in fixed), *arguments])
        return f"call ptr (ptr, ptr, ...) @_PyObject_CallFunction_SizeT({listed})"

    def receive(self, node: Expr, result: str) -> None:
        """Takes what a call returned as the node's value. A cell keeps it alive for the step."""
        out = self.out
        if self._held == len(self._holders):
            self._holders.append(CellType(None))
        self.succeeded(
            out.value(f"call i1 @replace(ptr {out.slot(self._holders[self._held])}, ptr {result})")
        )
        self._held += 1
        value: str | Text = result
        if node.kind is Kind.STRING:
            out.emit(f"call i64 @PyBytes_Size(ptr {result})")
        elif node.kind is Kind.INT:
            value = out.value(f"call i64 @PyLong_AsLongLong(ptr {result})")
        elif node.kind in FLOATS:
            value = out.value(f"call double @PyFloat_AsDouble(ptr {result})")
            value = (
                out.value(f"fptrunc double {value} to float") if node.kind is Kind.SINGLE else value
            )
        if node.kind is not Kind.OBJECT:
            self.succeeded(
                out.value(f"icmp eq ptr {out.value('call ptr @PyErr_Occurred()')}, null")
            )
        self._known[node] = self._unpacked(result) if node.kind is Kind.STRING else value

    def _value(self, node: Expr) -> str | Text:
        if node not in self._known:
            if node.op == "call":
                self.receive(node, self.out.value(self.invoke(node)))
            elif node.op == "guard":
                for operand in node.args[2].args:
                    self._value(operand)
                self.settle(self.number(node.args[0]))
                self._known[node] = self._value(node.args[1])
            elif node.op == "select":
                self._known[node] = self._select(node)
            else:
                make = self._string if node.kind is Kind.STRING else self._scalar
                self._known[node] = make(node)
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
        types = ["ptr", "i64"] if node.kind is Kind.STRING else [TYPES[node.kind]]
        joined = [
            out.value(
                f"phi {type} " + ", ".join(f"[{parts[i]}, %{label}]" for parts, label in arms)
            )
            for i, type in enumerate(types)
        ]
        return Text(*joined) if node.kind is Kind.STRING else joined[0]

    def _scalar(self, node: Expr) -> str:
        out, op, type = self.out, node.op, TYPES.get(node.kind, "ptr")
        a = node.args[0] if node.args else node
        match op:
            case "const":
                return (
                    out.object(node.data)
                    if node.kind is Kind.OBJECT
                    else literal(node.data, node.kind)
                )
            case "load" if node.kind is Kind.OBJECT:
                return out.value(f"load ptr, ptr {out.slot(node.data)}")
            case "load":
                return out.read(out.variable(node), type)
            case "item":
                stored, address = self.element(node)
                value = out.value(f"load {stored}, ptr {address}")
                widen = "zext" if stored == "i8" else "sext"
                return value if stored == type else out.value(f"{widen} {stored} {value} to i64")
            case "fit":
                return self._fit(node, node.data)
            case "maths":
                arguments = [self._double(arg) for arg in node.args]
                if node.data == "sqrt":
                    return out.call("llvm.sqrt.f64", type, *arguments)
                # The very functions that Python calls, so that the results have the same bits.
                return out.call(node.data, type, *arguments, attributes="nobuiltin nounwind")
            case "seek":
                return out.value(f"call i64 @seek(ptr {self._buffer(node)}, {self._list(node)})")
            case _ if a.kind is Kind.STRING:
                return self._of_string(node)
            case _ if op in _RELATIONS:
                return self._compare(op, *node.args)
            case "float":
                return out.value(f"sitofp {self.typed(a)} to {type}")
            case "widen" | "exact":
                return out.value(
                    f"{'fpext' if op == 'widen' else 'fptrunc'} {self.typed(a)} to {type}"
                )
            case "narrow":
                return out.value(
                    f"fptosi float {out.value(f'sitofp {self.typed(a)} to float')} to i64"
                )
            case "round":
                half = (
                    "0.5"
                    if node.low >= 0
                    else out.call("llvm.copysign.f64", "double", "double 0.5", self.typed(a))
                )
                shifted = out.value(f"fadd {self.typed(a)}, {half}")
                return out.call("llvm.fptosi.sat.i64.f64", type, f"double {shifted}")
            case "truncate":
                return out.value(f"fptosi {self.typed(a)} to i64")
            case "floor":
                return out.call(f"llvm.floor.{_SUFFIXES[type]}", type, self.typed(a))
            case "abs" if node.kind is Kind.INT:
                return out.call("llvm.abs.i64", type, self.typed(a), "i1 false")
            case "abs":
                return out.call(f"llvm.fabs.{_SUFFIXES[type]}", type, self.typed(a))
            case "neg":
                return out.value(
                    f"fneg {self.typed(a)}"
                    if node.kind in FLOATS
                    else f"sub i64 0, {self.number(a)}"
                )
            case "not":
                return out.value(f"xor {self.typed(a)}, true")
            case "truth":
                return out.value(f"sext {self.typed(a)} to i64")
            case "quotient" | "remainder":
                x, y = (out.value(f"trunc {self.typed(arg)} to i32") for arg in node.args)
                result = out.value(f"{'sdiv' if op == 'quotient' else 'srem'} i32 {x}, {y}")
                return out.value(f"sext i32 {result} to i64")
        instruction = _FLOAT_OPS[op] if node.kind in FLOATS else _INTEGER_OPS.get(op, "ashr")
        return out.value(f"{instruction} {self.typed(a)}, {self.number(node.args[1])}")

    def _compare(self, op: str, a: Expr, b: Expr) -> str:
        if a.kind is Kind.INT:
            return self.out.value(f"icmp {_signed(op)} {self.typed(a)}, {self.number(b)}")
        if singles := self._singles(a, b):
            return self.out.value(f"fcmp o{op} float {', '.join(singles)}")
        return self.out.value(f"fcmp o{op} {self.typed(a)}, {self.number(b)}")

    def _fit(self, node: Expr, fit: Fit) -> str:
        out, type, exact = self.out, TYPES[node.kind], node.args[0]
        if node.kind is Kind.DOUBLE:
            value = self.number(exact)
        elif exact.op in _FLOAT_OPS and (singles := self._singles(*exact.args)):
            value = out.value(f"{_FLOAT_OPS[exact.op]} float {', '.join(singles)}")
        else:
            value = out.value(f"fptrunc {self.typed(exact)} to float")
        if not (fit.overflows or fit.underflows):
            return value
        size = out.call(f"llvm.fabs.{_SUFFIXES[type]}", type, f"{type} {value}")
        if fit.overflows:
            self._checks.append(out.value(f"fcmp olt {type} {size}, {literal(HUGE, node.kind)}"))
        if fit.underflows:
            tiny = out.value(f"fcmp olt {type} {size}, {literal(TINY, node.kind)}")
            value = out.value(f"select i1 {tiny}, {type} 0.0, {type} {value}, {UNLIKELY}")
        return value

    def _singles(self, *doubles: Expr) -> list[str]:
        """The operands as singles, if they all are singles at heart."""
        if not all(map(_is_single, doubles)):
            return []
        return [
            literal(node.data, Kind.SINGLE)
            if node.constant
            else self.number(node.args[0])
            if node.op == "widen"
            else self.out.value(f"sitofp {self.typed(node.args[0])} to float")
            for node in doubles
        ]

    def _of_string(self, node: Expr) -> str:
        out, text = self.out, self.text(node.args[0])
        match node.op:
            case "length":
                return text.length
            case "byte":
                at = self._offset(text.start, self.number(node.args[1]))
                return out.value(f"zext i8 {out.value(f'load i8, ptr {at}')} to i64")
            case "find" | "from_digits":
                return out.value(f"call i64 @{node.op}({self._list(node)})")
        order = out.value(f"call i64 @compare({self._list(node)})")
        return out.value(f"icmp {_signed(node.op)} i64 {order}, 0")

    def _string(self, node: Expr) -> Text:
        out = self.out
        match node.op:
            case "const":
                return Text(out.bytes(node.data), str(len(node.data)), out.object(node.data))
            case "load" | "item":
                slot = self.element(node)[1] if node.args else out.slot(node.data)
                return self._unpacked(out.value(f"load ptr, ptr {slot}"))
            case "character":
                return Text(self._offset(out.bytes(_CHARACTERS), self.number(node.args[0])), "1")
            case "slice":
                text, start, stop = self.text(node.args[0]), *map(self.number, node.args[1:])
                stop = self._least(stop, text.length)
                start = self._least(start, stop)
                return Text(self._offset(text.start, start), out.value(f"sub i64 {stop}, {start}"))
        self._scratches += 1
        scratch = out.scratch(self._scratches)
        match node.op:
            case "join":
                length = "0"
                for part in [self.text(arg) for arg in node.args]:
                    count = self._least(part.length, str(SCRATCH_BYTES // 2 - 1))
                    pointers = f"ptr {self._offset(scratch, length)}", f"ptr {part.start}"
                    out.call("llvm.memcpy.p0.p0.i64", "void", *pointers, f"i64 {count}", "i1 false")
                    length = out.value(f"add i64 {length}, {count}")
                return Text(scratch, length)
            case "repeat":
                code = out.value(f"trunc {self.typed(node.args[0])} to i8")
                count = self.typed(node.args[1])
                out.call(
                    "llvm.memset.p0.i64", "void", f"ptr {scratch}", f"i8 {code}", count, "i1 false"
                )
                return Text(scratch, self.number(node.args[1]))
        end = self._offset(scratch, str(SCRATCH_BYTES // 2))
        count = out.value(f"call i64 @digits(ptr {end}, {self._list(node)}, i64 {node.data})")
        return Text(self._offset(end, out.value(f"sub i64 0, {count}")), count)

    def _unpacked(self, owner: str) -> Text:
        length = self.out.value(f"load i64, ptr {self._offset(owner, str(cpython.CONTENTS))}")
        return Text(self._offset(owner, str(cpython.BYTES)), length, owner)

    def _list(self, node: Expr) -> str:
        return ", ".join(
            "ptr {}, i64 {}".format(*self.text(arg)) if arg.kind is Kind.STRING else self.typed(arg)
            for arg in node.args
        )

    def _double(self, node: Expr) -> str:
        if node.kind is Kind.DOUBLE:
            return self.typed(node)
        return f"double {self.out.value(f'fpext {self.typed(node)} to double')}"

    def _buffer(self, node: Expr) -> str:
        return self.out.read(self.out.word_of(node.data.cell, None), "ptr")

    def _offset(self, pointer: str, count: str) -> str:
        return self.out.value(f"getelementptr i8, ptr {pointer}, i64 {count}")

    def _least(self, a: str, b: str) -> str:
        return self.out.call("llvm.umin.i64", "i64", f"i64 {a}", f"i64 {b}")


def literal(value: float, kind: Kind) -> str:
    if kind in FLOATS:
        return f"0x{struct.pack('>d', value).hex()}"
    return str(value).lower()


def _signed(relation: str) -> str:
    return relation if relation in ("eq", "ne") else f"s{relation}"


def _is_single(node: Expr) -> bool:
    if node.constant:
        return bool(abs(node.data) < HUGE and to_single(node.data) == node.data)
    return node.op == "widen" or (node.op == "float" and node.most <= EXACT_IN_SINGLE)
