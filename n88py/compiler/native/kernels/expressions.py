"""This module lowers the expressions of a kernel. It works out at once whatever is known."""

import ast
import inspect
import operator
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from types import CellType, FunctionType, MethodType
from typing import Any

from n88py.compiler.native import values
from n88py.compiler.native.kernels import second_forms, wide
from n88py.compiler.native.kernels.builtins import FUNCTIONS, METHODS
from n88py.compiler.native.kernels.operations import Operations
from n88py.compiler.native.lir import FLOAT, INT, Opcode, Scalar
from n88py.compiler.native.values import Known, NotInSubset, Record, Span, Value, dynamic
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


class Expressions(Operations):
    nesting = 0
    """This many loops and branches that are decided at run time enclose the present point."""

    @abstractmethod
    def look_up(self, name: str) -> Value: ...

    @abstractmethod
    def call_kernel(self, function: Any, arguments: list[Value]) -> Value: ...

    def evaluate(self, node: ast.expr) -> Value:
        self.assume_exact(value := self._term(node))
        return value

    def _term(self, node: ast.expr) -> Value:
        """Evaluates an operand, which may have wrapped."""
        match node:
            case ast.Constant(value):
                return Known(value)
            case ast.Name(name):
                return self.look_up(name)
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
                return self._binary(type(op), self._term(left), self._term(right))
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

    def evaluate_wide(self, node: ast.expr) -> Scalar:
        """Does the arithmetic with 128 bits, for a result that fits 64."""
        self.assume_exact(result := self._wide_term(node))
        low, high = result
        self.assume(lambda: self.op("eq", high, self.op("shr", low, 63)), "a Wide is too large")
        return low

    def _wide_term(self, node: ast.expr) -> wide.Wide:
        if not isinstance(node, ast.BinOp):
            low = self.scalar(self.evaluate(node), INT)
            return wide.Wide(low, self.op("shr", low, 63))
        opcode, a, b = _OPCODES[type(node.op)], *map(self._wide_term, (node.left, node.right))
        self.check_operands(opcode, a, b)
        self.estimate(result := wide.arithmetic(self, opcode, a, b), opcode, a, b)
        return result

    def condition(self, node: ast.expr) -> Known | Scalar:
        if isinstance(node, ast.BoolOp):
            is_or = isinstance(node.op, ast.Or)
            return self.truth(self._short_circuit(is_or, node.values, self.condition))
        return self.truth(self.evaluate(node))

    def _binary(self, op: type[ast.AST], left: Value, right: Value) -> Value:
        if isinstance(left, Known) and isinstance(right, Known):
            return Known(_OPERATORS[op](left.value, right.value))
        if op is ast.Mod and isinstance(left, Known) and left.value == b"%d":
            self.assume_exact(right)
            return self.digits(self.natural(right), 10)
        if op is ast.Mult and isinstance(text := dynamic(left), Span):
            self.assume_exact(right)
            self.require(self.op("eq", text.length, 1))
            code = self.load(text.element, text.start)
            return self.repeat(code, self.extreme("gt", right, Known(0)))
        if op is ast.Div:
            return self.op("div", self.scalar(left, FLOAT), self.scalar(right, FLOAT))
        if op not in _OPCODES:
            raise NotInSubset(f"{op.__name__} needs constants")
        return self.arithmetic(_OPCODES[op], left, right)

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
            total = self._binary(ast.Add, total, term)
        return total

    def _all(self, nodes: list[ast.expr]) -> list[Value]:
        found = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                found += self.items(self.evaluate(node.value))
            else:
                found.append(self.evaluate(node))
        return found

    def items(self, value: Value) -> list[Value]:
        if isinstance(value, Known) and isinstance(value.value, tuple | bytes):
            return [Known(item) for item in value.value]
        if not isinstance(value, Record):
            raise NotInSubset("only a tuple or known bytes can be unpacked")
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
        if op in (ast.In, ast.NotIn):
            found = self._is_among(left, self.items(right))
            return found if op is ast.In else self._not(found)
        if op in (ast.Eq, ast.NotEq) and isinstance(text := dynamic(left), Span):
            same = self.same(text, self.span(right))
            return same if op is ast.Eq else self._not(same)
        return self.compare(_OPCODES[op], left, right)

    def _is_among(self, value: Value, items: list[Value]) -> Known | Scalar:
        found: Known | Scalar = Known(False)
        for item in items:
            same = self._relation(ast.Eq, value, item)
            if isinstance(found, Scalar):
                found = self.op("or", found, self.scalar(same))
            elif not found.value:
                found = same
        return found

    def _choose(self, test: Known | Scalar, *sides: Callable[[], Value]) -> Value:
        if isinstance(test, Known):
            return sides[0 if test.value else 1]()
        before, after, nesting = self.has_written, [], self.nesting

        def tracked(side: Callable[[], Value]) -> Value:
            self.has_written, self.nesting = before, nesting + 1
            value = side()
            after.append(self.has_written)
            return value

        value = self.choose(test, *(partial(tracked, side) for side in sides))
        self.has_written, self.nesting = any(after), nesting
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
        start, stop = (self.evaluate(end) if end else None for end in (bounds.lower, bounds.upper))
        return self.checked_slice(self.span(owner), start, stop)

    def _attribute(self, owner: Value, name: str) -> Value:
        holder = owner.value if isinstance(owner, Known) else None
        member = getattr(values.python_type(owner), name, None)
        if isinstance(member, property):
            if not is_kernel(member.fget):
                raise self.give_up()
            return self.call_kernel(member.fget, [owner])
        if isinstance(member, cached_property):
            return Known(getattr(holder, name))
        if isinstance(owner, Record):
            return owner.items[int(owner.type._fields.index(name))]
        if field := self.read_field(holder, name):
            return field
        if isinstance(holder, CellType):
            return self.load(FLOAT, self.copy_of(holder))
        if inspect.ismodule(holder) or isinstance(holder, tuple | type) or _is_fixed(holder, name):
            return Known(getattr(holder, name))
        raise NotInSubset(f"{name} is not Fixed")

    def _call(self, node: ast.Call) -> Value:
        callee, first = self._callee(node.func)
        function = second_forms.KERNELS.get(callee, callee)
        if hasattr(function, "is_table"):
            return Known(function())
        if not (is_kernel(function) or is_record_type(function) or function in _LOWERED):
            raise self.give_up()
        arguments = [*first, *self._all(node.args)]
        named = {keyword.arg or "": self.evaluate(keyword.value) for keyword in node.keywords}
        if function in _LOWERED:
            return _LOWERED[function](self, *arguments, **named)
        arguments = with_defaults(function, *arguments, **named)
        if is_kernel(function):
            return self.call_kernel(function, arguments)
        return Record(arguments, function)

    def _callee(self, node: ast.expr) -> tuple[Any, list[Value]]:
        """Returns the function, and a list that holds `self` if the function is a method."""
        if isinstance(node, ast.Attribute):
            owner = self.evaluate(node.value)
            if node.attr in METHODS and isinstance(dynamic(owner), Scalar | Span):
                return METHODS[node.attr], [owner]
            method = inspect.getattr_static(values.python_type(owner), node.attr, None)
            if isinstance(method, FunctionType):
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


def with_defaults(function: Any, /, *arguments: Value, **named: Value) -> list[Value]:
    bound = inspect.signature(function).bind(*arguments, **named)
    bound.apply_defaults()
    return [each if isinstance(each, Value) else Known(each) for each in bound.arguments.values()]


def is_record_type(function: object) -> bool:
    return isinstance(function, type) and issubclass(function, tuple) and function is not tuple


def _is_fixed(holder: object, name: str) -> bool:
    annotations = (inspect.get_annotations(cls).get(name) for cls in type(holder).__mro__)
    return any("fixed" in getattr(annotation, "__metadata__", ()) for annotation in annotations)
