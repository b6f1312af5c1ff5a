"""This module lowers the expressions of a kernel. It works out at once whatever is known."""

import ast
import builtins
import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from types import CellType, FunctionType, MethodType
from typing import Any

from n88py.compiler.native.builder import BlockTerminated
from n88py.compiler.native.kernels import second_forms
from n88py.compiler.native.kernels.builtins import FUNCTIONS, METHODS, order
from n88py.compiler.native.kernels.checks import Faults
from n88py.compiler.native.kernels.operations import Operations
from n88py.compiler.native.lir import BOOL, FLOAT, Function, Opcode, Scalar
from n88py.compiler.native.values import Known, NotInSubset, Record, Span, Value, Wide, dynamic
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
_OPCODES: dict[type[ast.AST], Opcode] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "div", ast.Mod: "rem",
    ast.LShift: "shl", ast.RShift: "shr", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
    ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne",
}  # fmt: skip
_LOWERED = FUNCTIONS | second_forms.LOWERED


class Expressions(Operations, ABC):
    def __init__(
        self, source: FunctionType, function: Function, arena: Scalar, faults: Faults | None
    ) -> None:
        super().__init__(function, arena, faults)
        self.is_wide = False
        """Integer operations have 128 bits while this is set."""
        self.has_written = False
        """This is set if a buffer may have been changed on the way to the present point."""
        self._globals = {**vars(builtins), **source.__globals__}

    @abstractmethod
    def variable(self, name: str) -> Value | None: ...

    @abstractmethod
    def call_kernel(self, function: FunctionType, arguments: list[Value]) -> Value: ...

    @abstractmethod
    def give_up(self) -> BlockTerminated: ...

    @abstractmethod
    def cell(self, cell: CellType) -> Scalar:
        """Returns a pointer to a copy of the cell's float."""

    def evaluate(self, node: ast.expr) -> Value:
        self.assume_exact(value := self._term(node))
        return value

    def _term(self, node: ast.expr) -> Value:
        """Evaluates an operand, which may have wrapped."""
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
                return self.binary(type(op), self._term(left), self._term(right))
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
            self.assume_exact(right)
            return self.digits(self.natural(right), 10)
        if isinstance(text := dynamic(left), Span):
            return self._of_bytes(op, text, right)
        if op is ast.Div:
            self.assume_exact(left)
            return self.arithmetic("div", self.scalar(left, FLOAT), right)
        if op not in _OPCODES:
            raise NotInSubset(f"{op.__name__} needs constants")
        if op not in (ast.Add, ast.Sub, ast.Mult) and float in map(_python_type, (left, right)):
            raise NotInSubset(f"{op.__name__} does not take a float")
        return self.arithmetic(_OPCODES[op], left, right, self.is_wide)

    def _of_bytes(self, op: type[ast.AST], text: Span, right: Value) -> Span:
        if op is ast.Add:
            return self.join([text, self.span(right)])
        if op is not ast.Mult:
            raise NotInSubset(f"{op.__name__} does not take bytes")
        self.assume_exact(right)
        self.require(self.op("eq", text.length, 1))
        return self.repeat(self.load(text.element, text.start), self.extreme("gt", right, Known(0)))

    def _sum(self, node: ast.expr) -> Value:
        """Adds a chain of terms. If they are bytes, they are all joined at once."""
        terms = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            terms.append(node.right)
            node = node.left
        total, *rest = map(self._term, [node, *reversed(terms)])
        if isinstance(dynamic(total), Span):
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
        return Known(not truth.value) if isinstance(truth, Known) else self.op("xor", truth, 1)

    def _unary(self, op: type[ast.AST], value: Value) -> Value:
        if isinstance(value, Known):
            return Known(_OPERATORS[op](value.value))
        if isinstance(value, Scalar) and value.type is FLOAT:
            return self.op("neg", value)
        return self.arithmetic("sub", Known(0 if op is ast.USub else -1), value)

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
            return self._compared(_OPCODES[op], left, right)
        is_text = isinstance(right, Known) and isinstance(right.value, bytes)
        found: Known | Scalar = Known(False)
        for item in [Known(code) for code in right.value] if is_text else self.items(right):  # type: ignore[union-attr]
            same = self._relation(ast.Eq, left, item)
            if isinstance(found, Scalar) and isinstance(same, Scalar):
                same = self.op("or", found, same)
            found = found if isinstance(found, Known) and found.value else same
        return found if op is ast.In else self._not(found)

    def _compared(self, relation: Opcode, left: Value, right: Value) -> Known | Scalar:
        if not isinstance(text := dynamic(left), Span):
            return self.compare(relation, left, right)
        if relation not in ("eq", "ne"):
            return self.compare(relation, self.apply(order, [text, right]), Known(0))
        same = self.same(text, self.span(right))
        return same if relation == "eq" else self._not(same)

    def _choose(self, test: Known | Scalar, *sides: Callable[[], Value]) -> Value:
        if isinstance(test, Known):
            return sides[0 if test.value else 1]()
        before, after = self.has_written, []

        def tracked(side: Callable[[], Value]) -> Value:
            self.has_written = before
            value = side()
            after.append(self.has_written)
            return value

        value = self.choose(test, *(partial(tracked, side) for side in sides))
        self.has_written = any(after)
        return value

    def _subscript(self, owner: Value, index: ast.expr) -> Value:
        if isinstance(index, ast.Slice):
            return self.sliced(owner, index)
        position = self.evaluate(index)
        if isinstance(position, Known) and isinstance(position.value, int):
            if isinstance(owner, Record):
                return owner.items[position.value]
            if isinstance(owner, Known) and isinstance(owner.value, tuple | bytes):
                return Known(owner.value[position.value])
        span = self.span(owner)
        return self.item(span, self.checked_index(span, position))

    def sliced(self, owner: Value, bounds: ast.Slice) -> Span:
        if bounds.step:
            raise NotInSubset("a slice that is read cannot have a step")
        start, stop = (
            self.evaluate(bound) if bound else None for bound in (bounds.lower, bounds.upper)
        )
        return self.checked_slice(self.span(owner), start, stop)

    def _attribute(self, owner: Value, name: str) -> Value:
        holder: Any = owner.value if isinstance(owner, Known) else None
        member = getattr(owner.type if isinstance(owner, Record) else type(holder), name, None)
        if isinstance(member, property):
            return self.apply(member.fget, [owner])
        if isinstance(member, cached_property):
            return Known(getattr(holder, name))
        if isinstance(owner, Record):
            return owner.items[owner.type._fields.index(name)]  # type: ignore[attr-defined]
        if field := self.read_field(holder, name):
            return field
        if isinstance(holder, CellType):
            return self.load(FLOAT, self.cell(holder))
        if inspect.ismodule(holder) or isinstance(holder, tuple | type) or _is_fixed(holder, name):
            return Known(getattr(holder, name))
        raise NotInSubset(f"{name} is not Fixed")

    def _call(self, node: ast.Call) -> Value:
        function, first = self._callee(node.func)
        function = second_forms.KERNELS.get(function, function)
        if not (_is_compiled(function) or function is isinstance):
            raise self.give_up()
        arguments = [*first, *self._all(node.args)]
        named = {keyword.arg or "": self.evaluate(keyword.value) for keyword in node.keywords}
        return self.apply(function, arguments, named)

    def _callee(self, node: ast.expr) -> tuple[Any, list[Value]]:
        """Returns the function, and a list that holds `self` if the function is a method."""
        if isinstance(node, ast.Attribute):
            owner = self.evaluate(node.value)
            if node.attr in METHODS and isinstance(dynamic(owner), Scalar | Span):
                return METHODS[node.attr], [owner]
            if isinstance(owner, Scalar | Span | Wide):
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
        if function not in _LOWERED:
            raise self.give_up()
        return _LOWERED[function](self, *arguments)


def is_record_type(function: object) -> bool:
    return isinstance(function, type) and issubclass(function, tuple) and function is not tuple


def _is_compiled(function: object) -> bool:
    known = is_kernel(function) or is_record_type(function) or hasattr(function, "is_table")
    return known or function in _LOWERED


def _is_fixed(holder: object, name: str) -> bool:
    annotations = (inspect.get_annotations(cls).get(name) for cls in type(holder).__mro__)
    return any("fixed" in getattr(annotation, "__metadata__", ()) for annotation in annotations)


def _python_type(value: Value) -> type:
    match value:
        case Known():
            return type(value.value)
        case Scalar():
            return {BOOL: bool, FLOAT: float}.get(value.type, int)
        case Wide():
            return int
        case Span():
            return bytes
    return value.type
