"""Python's operators on numbers and bytes, in LLVM instructions."""

import ast

from n88py.compiler.native.emitter import Emitter
from n88py.compiler.native.kernels.model import (
    BOOL,
    FLOAT,
    INT,
    WIDE,
    Known,
    NotInSubset,
    Scalar,
    Span,
    Value,
    dynamic,
)

ARENA_BYTES = 1 << 16
GIVE_UP = "give_up"

_WIDTHS = [BOOL, "i8", "i16", "i32", INT, WIDE, FLOAT]
_INTEGER = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr",
    ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
}  # fmt: skip
_FLOAT = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_RELATIONS: dict[type[ast.AST], str] = {
    ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge", ast.Eq: "eq", ast.NotEq: "ne",
}  # fmt: skip


class Operations(Emitter):
    def __init__(self, arena: str) -> None:
        """New bytes go into the arena, whose first word counts those in use."""
        super().__init__()
        self._arena = arena
        self.uses_arena = False

    def scalar(self, value: Value, type: str | None = None) -> Scalar:
        value = dynamic(self, value)
        if not isinstance(value, Scalar):
            raise NotInSubset(f"{value} is no number")
        if type in (None, value.type):
            return value
        assert type
        if type == FLOAT:
            cast = "uitofp" if value.type == BOOL else "sitofp"
        elif value.type == FLOAT:
            cast = "fptosi"
        elif _WIDTHS.index(type) < _WIDTHS.index(value.type):
            cast = "trunc"
        else:
            cast = "zext" if value.type in (BOOL, "i8") else "sext"
        return self.make(type, f"{cast} {value} to {type}")

    def integer(self, value: Value) -> str:
        return self.scalar(value, INT).name

    def span(self, value: Value) -> Span:
        value = dynamic(self, value)
        if not isinstance(value, Span):
            raise NotInSubset(f"{value} is neither bytes nor a buffer")
        return value

    def make(self, type: str, instruction: str) -> Scalar:
        return Scalar(type, self.value(instruction))

    def intrinsic(self, name: str, *arguments: Scalar, flag: str = "") -> Scalar:
        type = arguments[0].type
        listed = [*map(str, arguments), *([flag] if flag else [])]
        return Scalar(
            type, self.call(f"llvm.{name}.{'f64' if type == FLOAT else type}", type, *listed)
        )

    def unified(self, *values: Value, at_least: str = INT) -> list[Scalar]:
        type = max(at_least, *(self.scalar(value).type for value in values), key=_WIDTHS.index)
        return [self.scalar(value, type) for value in values]

    def truth(self, value: Value) -> Known | Scalar:
        if isinstance(value, Known):
            return Known(bool(value.value))
        if isinstance(value, Span):
            value = Scalar(INT, value.length)
        if not isinstance(value, Scalar):
            return Known(bool(value.items))
        return value if value.type == BOOL else self.compare(ast.NotEq, value, Known(0))

    def arithmetic(
        self, operator: type[ast.AST], left: Value, right: Value, width: str = INT
    ) -> Scalar:
        a, b = self.unified(left, right, at_least=FLOAT if operator is ast.Div else width)
        if operator in (ast.FloorDiv, ast.Mod) and a.type == INT:
            return self._divide(a, b, operator is ast.Mod)
        instructions = _FLOAT if a.type == FLOAT else _INTEGER
        if operator not in instructions:
            raise NotInSubset(f"{operator.__name__} of {a.type}")
        return self.make(a.type, f"{instructions[operator]} {a}, {b.name}")

    def _divide(self, a: Scalar, b: Scalar, wants_remainder: bool) -> Scalar:
        """The divisor is positive."""
        self.require(self.value(f"icmp sgt {b}, 0"), GIVE_UP)
        rest = self.make(INT, f"srem {a}, {b.name}")
        below = self.make(INT, f"ashr {rest}, 63")
        if wants_remainder:
            return self.make(INT, f"add {rest}, {self.value(f'and {below}, {b.name}')}")
        return self.make(INT, f"add {below}, {self.value(f'sdiv {a}, {b.name}')}")

    def compare(self, operator: type[ast.AST], left: Value, right: Value) -> Scalar:
        relation = _RELATIONS[operator]
        if isinstance(first := dynamic(self, left), Span):
            second = self.span(right)
            both = f"ptr {first.start}, i64 {first.length}, ptr {second.start}, i64 {second.length}"
            return self.make(
                BOOL, f"icmp {relation} i64 {self.value(f'call i64 @compare({both})')}, 0"
            )
        a, b = self.unified(left, right)
        instruction = f"fcmp o{relation.lstrip('s')}" if a.type == FLOAT else f"icmp {relation}"
        return self.make(BOOL, f"{instruction} {a}, {b.name}")

    def extreme(self, relation: type[ast.AST], left: Value, right: Value) -> Scalar:
        a, b = self.unified(left, right)
        return self.make(a.type, f"select {self.compare(relation, b, a)}, {b}, {a}")

    def element(self, span: Span, index: Value) -> str:
        """Its address."""
        position = self.integer(index)
        if isinstance(index, Known) and position.startswith("-"):
            position = self.value(f"add i64 {span.length}, {position}")
        self.require(self.value(f"icmp ult i64 {position}, {span.length}"), GIVE_UP)
        return self.value(f"getelementptr {span.element}, ptr {span.start}, i64 {position}")

    def load(self, span: Span, index: Value) -> Scalar:
        value = self.make(span.element, f"load {span.element}, ptr {self.element(span, index)}")
        return self.scalar(value, FLOAT if span.element == FLOAT else INT)

    def slice(self, span: Span, start: Value | None, stop: Value | None) -> Span:
        def clamped(bound: Value, most: str) -> str:
            position = self.scalar(bound, INT)
            if isinstance(bound, Known) and position.name.startswith("-"):
                from_end = self.make(INT, f"add {position}, {span.length}")
                position = self.intrinsic("smax", from_end, Scalar(INT, "0"))
            return self.intrinsic("umin", position, Scalar(INT, most)).name

        last = span.length if stop is None else clamped(stop, span.length)
        first = "0" if start is None else clamped(start, last)
        pointer = self.value(f"getelementptr {span.element}, ptr {span.start}, i64 {first}")
        return Span(pointer, self.value(f"sub i64 {last}, {first}"), span.element)

    def allocate(self, length: str) -> Span:
        self.uses_arena = True
        used = self.value(f"load i64, ptr {self._arena}")
        after = self.value(f"add i64 {used}, {length}")
        self.require(self.value(f"icmp ult i64 {after}, {ARENA_BYTES - 16}"), GIVE_UP)
        self.emit(f"store i64 {after}, ptr {self._arena}")
        return Span(self.offset(self.offset(self._arena, 8), used), length)

    def copy(self, to: str, source: Span) -> None:
        operands = f"ptr {to}", f"ptr {source.start}", f"i64 {source.length}", "i1 false"
        self.call("llvm.memmove.p0.p0.i64", "void", *operands)

    def fill(self, target: Span, byte: Value) -> None:
        operands = f"ptr {target.start}", str(self.scalar(byte, "i8")), f"i64 {target.length}"
        self.call("llvm.memset.p0.i64", "void", *operands, "i1 false")

    def join(self, parts: list[Span]) -> Span:
        offsets = ["0"]
        for part in parts:
            offsets.append(self.value(f"add i64 {offsets[-1]}, {part.length}"))
        result = self.allocate(offsets[-1])
        for part, offset in zip(parts, offsets, strict=False):
            self.copy(self.offset(result.start, offset), part)
        return result

    def repeat(self, byte: Span, count: Value) -> Span:
        self.require(self.value(f"icmp eq i64 {byte.length}, 1"), GIVE_UP)
        result = self.allocate(self.extreme(ast.Gt, count, Known(0)).name)
        self.fill(result, self.load(byte, Known(0)))
        return result

    def decimal(self, number: Value) -> Span:
        """Of an integer that is not negative."""
        end = self.offset(self.allocate("20").start, 20)
        count = self.value(f"call i64 @digits(ptr {end}, i64 {self.integer(number)}, i64 10)")
        return Span(self.offset(end, self.value(f"sub i64 0, {count}")), count)
