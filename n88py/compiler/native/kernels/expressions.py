"""Compiles the expressions of a kernel. What is known when compiling is worked out then."""

import ast
import builtins
import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from types import CellType, FunctionType, MethodType
from typing import Any

from n88py.compiler.native.kernels.builtins import FUNCTIONS, METHODS, STAND_INS
from n88py.compiler.native.kernels.model import (
    BOOL,
    FLOAT,
    INT,
    Known,
    NotInSubset,
    Record,
    Scalar,
    Span,
    Value,
    dynamic,
    rebuilt,
    registers,
    shape,
)
from n88py.compiler.native.kernels.operations import Operations
from n88py.runtime.kernels import is_kernel

_OPERATORS: dict[type[ast.AST], Callable[..., object]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Pow: operator.pow,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.LShift: operator.lshift, ast.RShift: operator.rshift, ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_, ast.BitXor: operator.xor, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Eq: operator.eq, ast.NotEq: operator.ne,
    ast.Is: operator.is_, ast.IsNot: operator.is_not, ast.USub: operator.neg,
    ast.Invert: operator.invert, ast.In: lambda a, b: a in b, ast.NotIn: lambda a, b: a not in b,
}  # fmt: skip


class GaveUp(Exception):
    """Control does not get past this point."""


class Expressions(Operations, ABC):
    def __init__(self, function: FunctionType, arena: str) -> None:
        super().__init__(arena)
        self.width = INT
        """Of integer operations."""
        self.has_written = False
        """On the way to the present point."""
        self._globals = {**vars(builtins), **function.__globals__}

    @abstractmethod
    def variable(self, name: str) -> Value | None: ...

    @abstractmethod
    def call_kernel(self, function: FunctionType, arguments: list[Value]) -> Value: ...

    @abstractmethod
    def give_up(self) -> GaveUp: ...

    @abstractmethod
    def cell(self, cell: CellType) -> str:
        """The address of a copy of its float."""

    def evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value):
                return Known(value)
            case ast.Name(name):
                return self.variable(name) or Known(self._globals[name])
            case ast.Tuple(items) | ast.List(items):
                return Record(self._all(items))
            case ast.Attribute(owner, name):
                return self._attribute(self.evaluate(owner), name)
            case ast.Subscript(owner, index):
                return self._subscript(self.evaluate(owner), index)
            case ast.UnaryOp(ast.Not(), operand):
                return self._not(self.condition(operand))
            case ast.UnaryOp(op, operand):
                return self._unary(type(op), self.evaluate(operand))
            case ast.BinOp(_, ast.Add(), _):
                return self._sum(node)
            case ast.BinOp(left, op, right):
                return self.binary(type(op), self.evaluate(left), self.evaluate(right))
            case ast.BoolOp(op, operands):
                return self._short_circuit(isinstance(op, ast.Or), operands, self.evaluate)
            case ast.Compare(left, operators, rights):
                return self._chain(self.evaluate(left), list(zip(operators, rights, strict=True)))
            case ast.IfExp(test, yes, no):
                sides = (lambda: self.evaluate(yes)), (lambda: self.evaluate(no))
                return self._choose(self.condition(test), *sides)
            case ast.Call():
                return self._call(node)
        raise NotInSubset(ast.unparse(node))

    def condition(self, node: ast.expr) -> Known | Scalar:
        if isinstance(node, ast.BoolOp):
            is_or = isinstance(node.op, ast.Or)
            return self.truth(self._short_circuit(is_or, node.values, self.condition))
        return self.truth(self.evaluate(node))

    def binary(self, op: type[ast.AST], left: Value, right: Value) -> Value:
        if isinstance(left, Known) and isinstance(right, Known):
            return Known(_OPERATORS[op](left.value, right.value))
        if op is ast.Mod and isinstance(left, Known) and left.value == b"%d":
            return self.decimal(right)
        if not isinstance(text := dynamic(self, left), Span):
            return self.arithmetic(op, left, right, self.width)
        if op is ast.Add:
            return self.join([text, self.span(right)])
        if op is ast.Mult:
            return self.repeat(text, right)
        raise NotInSubset(f"{op.__name__} of bytes")

    def _sum(self, node: ast.expr) -> Value:
        """Several bytes are joined at once."""
        terms = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            terms.append(node.right)
            node = node.left
        total, *rest = self._all([node, *reversed(terms)])
        if isinstance(dynamic(self, total), Span):
            return self.join([self.span(part) for part in (total, *rest)])
        for term in rest:
            total = self.binary(ast.Add, total, term)
        return total

    def _all(self, nodes: list[ast.expr]) -> list[Value]:
        values = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values += self.items(self.evaluate(node.value))
            else:
                values.append(self.evaluate(node))
        return values

    def items(self, value: Value) -> list[Value]:
        if isinstance(value, Known) and isinstance(value.value, tuple):
            return [Known(item) for item in value.value]
        if not isinstance(value, Record):
            raise NotInSubset("only a tuple can be unpacked")
        return value.items

    def _not(self, truth: Known | Scalar) -> Known | Scalar:
        return (
            Known(not truth.value)
            if isinstance(truth, Known)
            else self.make(BOOL, f"xor {truth}, true")
        )

    def _unary(self, op: type[ast.AST], value: Value) -> Value:
        if isinstance(value, Known):
            return Known(_OPERATORS[op](value.value))
        if self.scalar(value).type == FLOAT:
            return self.make(FLOAT, f"fneg {value}")
        return self.arithmetic(ast.Sub, Known(0 if op is ast.USub else -1), value)

    def _short_circuit(
        self, is_or: bool, operands: list[ast.expr], evaluate: Callable[[ast.expr], Value]
    ) -> Value:
        first = evaluate(operands[0])
        if len(operands) == 1:
            return first
        sides = [lambda: self._short_circuit(is_or, operands[1:], evaluate), lambda: first]
        return self._choose(self.truth(first), *(reversed(sides) if is_or else sides))

    def _chain(self, left: Value, rest: list[tuple[ast.cmpop, ast.expr]]) -> Value:
        op, right = type(rest[0][0]), self.evaluate(rest[0][1])
        holds = self._relation(op, left, right)
        if len(rest) == 1:
            return holds
        return self._choose(holds, lambda: self._chain(right, rest[1:]), lambda: Known(False))

    def _relation(self, op: type[ast.AST], left: Value, right: Value) -> Known | Scalar:
        if isinstance(left, Known) and isinstance(right, Known):
            return Known(_OPERATORS[op](left.value, right.value))
        if op in (ast.Is, ast.IsNot):
            return Known(op is ast.IsNot)
        if op not in (ast.In, ast.NotIn):
            return self.compare(op, left, right)
        is_text = isinstance(right, Known) and isinstance(right.value, bytes)
        found: Known | Scalar = Known(False)
        for item in [Known(code) for code in right.value] if is_text else self.items(right):  # type: ignore[union-attr]
            same = self._relation(ast.Eq, left, item)
            if isinstance(found, Scalar) and isinstance(same, Scalar):
                same = self.make(BOOL, f"or {found}, {same.name}")
            found = found if isinstance(found, Known) and found.value else same
        return found if op is ast.In else self._not(found)

    def _choose(self, test: Known | Scalar, *sides: Callable[[], Value]) -> Value:
        if isinstance(test, Known):
            return sides[0 if test.value else 1]()
        labels, join, arms = [self.name("b"), self.name("b")], self.name("b"), []
        self.emit(f"br {test}, label %{labels[0]}, label %{labels[1]}")
        before, written = self.has_written, False
        for label, side in zip(labels, sides, strict=True):
            self.block(label)
            self.has_written = before
            try:
                arms.append((dynamic(self, side()), self.label))
            except GaveUp:
                continue
            self.emit(f"br label %{join}")
            written |= self.has_written
        self.has_written = written
        if not arms:
            raise GaveUp
        if shape(arms[0][0]) != shape(arms[-1][0]):
            raise NotInSubset("the two sides of a choice differ in type")
        self.block(join)
        names = []
        for parts in zip(*(registers(value) for value, _ in arms), strict=True):
            sources = [(part.name, label) for part, (_, label) in zip(parts, arms, strict=True)]
            names.append(self.phi(parts[0].type, sources))
        return rebuilt(arms[0][0], iter(names))

    def _subscript(self, owner: Value, index: ast.expr) -> Value:
        if isinstance(index, ast.Slice):
            return self.sliced(owner, index)
        position = self.evaluate(index)
        if isinstance(position, Known) and isinstance(position.value, int):
            if isinstance(owner, Record):
                return owner.items[position.value]
            if isinstance(owner, Known) and isinstance(owner.value, tuple | bytes):
                return Known(owner.value[position.value])
        return self.load(self.span(owner), position)

    def sliced(self, owner: Value, bounds: ast.Slice) -> Span:
        if bounds.step:
            raise NotInSubset("a slice with a step")
        start, stop = (
            self.evaluate(bound) if bound else None for bound in (bounds.lower, bounds.upper)
        )
        return self.slice(self.span(owner), start, stop)

    def _attribute(self, owner: Value, name: str) -> Value:
        holder: Any = owner.value if isinstance(owner, Known) else None
        member = getattr(owner.type if isinstance(owner, Record) else type(holder), name, None)
        if isinstance(member, property):
            return self.apply(member.fget, [owner])
        if isinstance(member, cached_property):
            return Known(getattr(holder, name))
        if isinstance(owner, Record):
            return owner.items[owner.type._fields.index(name)]  # type: ignore[attr-defined]
        if field := self.field(holder, name):
            return self.read_field(field)
        if isinstance(holder, CellType):
            return self.make(FLOAT, f"load double, ptr {self.cell(holder)}")
        if inspect.ismodule(holder) or isinstance(holder, tuple | type) or _is_fixed(holder, name):
            return Known(getattr(holder, name))
        raise NotInSubset(f"{name} is not Fixed")

    def _call(self, node: ast.Call) -> Value:
        function, first = self._callee(node.func)
        function = STAND_INS.get(function, function)
        if not (_is_compiled(function) or function is isinstance):
            raise self.give_up()
        arguments = [*first, *self._all(node.args)]
        named = {keyword.arg or "": self.evaluate(keyword.value) for keyword in node.keywords}
        return self.apply(function, arguments, named)

    def _callee(self, node: ast.expr) -> tuple[Any, list[Value]]:
        """The function, and any object whose method it is."""
        if isinstance(node, ast.Attribute):
            owner = self.evaluate(node.value)
            if node.attr in METHODS and isinstance(dynamic(self, owner), Scalar | Span):
                return METHODS[node.attr], [owner]
            if isinstance(owner, Scalar | Span):
                return None, []
            holder = owner.type if isinstance(owner, Record) else type(owner.value)
            if isinstance(method := inspect.getattr_static(holder, node.attr, None), FunctionType):
                return method, [owner]
            try:
                callee = self._attribute(owner, node.attr)
            except NotInSubset:
                return None, []
        else:
            callee = self.evaluate(node)
        function = callee.value if isinstance(callee, Known) else None
        if isinstance(function, MethodType):
            return function.__func__, [Known(function.__self__)]
        return function, []

    def apply(self, function: Any, arguments: list[Value], named: dict[str, Value] = {}) -> Value:  # noqa: B006
        if is_kernel(function) or is_record_type(function):
            bound = inspect.signature(function).bind(*arguments, **named)
            bound.apply_defaults()
            arguments = [a if isinstance(a, Value) else Known(a) for a in bound.arguments.values()]
            if is_kernel(function):
                return self.call_kernel(function, arguments)
            return Record(arguments, function)
        if function is isinstance:
            value, wanted = arguments
            assert isinstance(wanted, Known) and isinstance(wanted.value, type)
            return Known(issubclass(_python_type(value), wanted.value))
        if hasattr(function, "is_table"):
            return Known(function())
        if function not in FUNCTIONS:
            raise self.give_up()
        return FUNCTIONS[function](self, *arguments)


def is_record_type(function: object) -> bool:
    return isinstance(function, type) and issubclass(function, tuple) and function is not tuple


def _is_compiled(function: object) -> bool:
    known = is_kernel(function) or is_record_type(function) or hasattr(function, "is_table")
    return known or function in FUNCTIONS


def _is_fixed(holder: object, name: str) -> bool:
    annotations = (inspect.get_annotations(cls).get(name) for cls in type(holder).__mro__)
    return any("fixed" in getattr(annotation, "__metadata__", ()) for annotation in annotations)


def _python_type(value: Value) -> type:
    match value:
        case Known(known):
            return type(known)
        case Scalar(kind):
            return {BOOL: bool, FLOAT: float}.get(kind, int)
        case Span():
            return bytes
    return value.type
