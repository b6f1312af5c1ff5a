"""Python's operators on numbers and bytes, in LLVM instructions."""

import ast
import ctypes
from collections.abc import Callable

from n88py.compiler.native import cpython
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
_LANES = 16
VECTOR = f"<{_LANES} x i8>"

_WIDTHS = [BOOL, "i8", "i16", "i32", INT, WIDE, FLOAT]
_FIELDS = {ctypes.c_int64: INT, ctypes.c_bool: "i8", ctypes.py_object: "ptr"}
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
            if operator in (ast.Eq, ast.NotEq):
                return self.compare(operator, self._difference(first, second), Known(0))
            both = f"ptr {first.start}, i64 {first.length}, ptr {second.start}, i64 {second.length}"
            return self.make(
                BOOL, f"icmp {relation} i64 {self.value(f'call i64 @compare({both})')}, 0"
            )
        a, b = self.unified(left, right)
        instruction = f"fcmp o{relation.lstrip('s')}" if a.type == FLOAT else f"icmp {relation}"
        return self.make(BOOL, f"{instruction} {a}, {b.name}")

    def _difference(self, a: Span, b: Span) -> Scalar:
        shorter = self.intrinsic("umin", Scalar(INT, a.length), Scalar(INT, b.length))
        order = self.call("memcmp", "i32", f"ptr {a.start}", f"ptr {b.start}", str(shorter))
        longer_by = self.make(INT, f"sub i64 {a.length}, {b.length}")
        return self.arithmetic(ast.BitOr, Scalar("i32", order), longer_by)

    def bytewise(self, a: Span, b: Span | Scalar, instructions: Callable[[str, str], str]) -> Span:
        """Sixteen bytes at a time. `instructions` give the result for two vectors."""
        length = a.length
        copies = [self.allocate(self.value(f"add i64 {length}, {_LANES}")) for _ in range(2)]
        self.copy(copies[0].start, a)
        if isinstance(b, Span):
            self.require(self.value(f"icmp eq i64 {length}, {b.length}"), GIVE_UP)
            self.copy(copies[1].start, b)
        else:
            self.fill(copies[1], b)
        before, loop, done, index, following = (
            self.label,
            self.name("b"),
            self.name("b"),
            self.name(),
            self.name(),
        )
        self.emit(f"br label %{loop}")
        self.block(loop)
        self.emit(f"{index} = phi i64 [0, %{before}], [{following}, %{loop}]")
        places = [self.offset(copy.start, index) for copy in copies]
        result = instructions(*(self.value(f"load {VECTOR}, ptr {at}, align 1") for at in places))
        self.emit(f"store {VECTOR} {result}, ptr {places[0]}, align 1")
        self.emit(f"{following} = add i64 {index}, {_LANES}")
        more = self.value(f"icmp ult i64 {following}, {length}")
        self.emit(f"br i1 {more}, label %{loop}, label %{done}")
        self.block(done)
        return Span(copies[0].start, length)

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

    def field(self, holder: object, name: str) -> Scalar | None:
        """The type and address of a Shared object's field, if it has that one."""
        for cls in type(holder).__mro__:
            if type_ := dict(vars(cls).get("_fields_", ())).get(name):
                self.objects.append(holder)
                address = ctypes.addressof(holder) + getattr(cls, name).offset  # type: ignore[arg-type]
                return Scalar(_FIELDS[type_], cpython.pointer(address))
        return None

    def read_field(self, field: Scalar) -> Value:
        value = self.make(field.type, f"load {field.type}, ptr {field.name}")
        if field.type != "ptr":
            return value if field.type == INT else self.truth(value)
        length = self.value(f"load i64, ptr {self.offset(value.name, cpython.CONTENTS)}")
        return Span(self.offset(value.name, cpython.BYTES), length)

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
