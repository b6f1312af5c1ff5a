"""Compiles the statements of one kernel, for arguments of one shape.

The LLVM function returns whether it got to its end, and then the registers of its result.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from types import CellType, FunctionType
from typing import Protocol

from n88py.compiler.native.emitter import Emitter
from n88py.compiler.native.kernels.builtins import WRITE_ONLY_THEIR_OWN, scatter
from n88py.compiler.native.kernels.expressions import Expressions, GaveUp
from n88py.compiler.native.kernels.model import (
    BOOL,
    FLOAT,
    INT,
    WIDE,
    Known,
    NotInSubset,
    Record,
    Scalar,
    Value,
    dynamic,
    rebuilt,
    registers,
    shape,
)
from n88py.compiler.native.kernels.operations import GIVE_UP

_INLINE_SIZE = 200
"""Instructions, with those of what it has inlined itself."""
_RETURN = "return"
_ANNOTATIONS = {"Wide": WIDE, "int": INT, "float": FLOAT}


class Linker(Protocol):
    arena: str

    def compiled(self, function: FunctionType, arguments: list[Value]) -> "Kernel": ...

    def copy_of(self, cell: CellType) -> str: ...


class Kernel(Expressions):
    def __init__(
        self, linker: Linker, symbol: str, function: FunctionType, arguments: list[Value]
    ) -> None:
        super().__init__(function, linker.arena)
        self.symbol = symbol
        self.result: Value | None = None
        """Its shape. None if it always gives up."""
        self.gives_up = self.writes = False
        self.cells: list[CellType] = []
        self.callees: list[Kernel] = []
        self._linker, self._title = linker, function.__qualname__
        self._variables: dict[str, Value] = {}
        """Each has the names of its places in memory, rather than of registers."""
        self._loops: list[tuple[str, str]] = []
        self._returns: list[tuple[str, list[Scalar]]] = []
        self._nesting = 0
        self._is_restartable = hasattr(function, "is_restartable")
        tree, names = _parsed(function), (f"%p{number}" for number in count())
        given = [rebuilt(argument, names) for argument in arguments]
        for parameter, value in zip(tree.args.args, given, strict=True):
            self._bind(parameter.arg, self._annotated(parameter.annotation, value))
        with suppress(GaveUp):
            self._block(tree.body)
            self._return(Known(None))
        self._finish()
        parameters = ", ".join(map(str, registers(Record(given))))
        self._weight: int = self.size + sum(each._weight for each in self.callees if each.is_small)
        self.is_small: bool = self._weight <= _INLINE_SIZE
        self.is_whole: bool = all(each.is_small and each.is_whole for each in self.callees)
        """It has inlined all that it calls."""
        attributes = "nounwind alwaysinline" if self.is_small else "nounwind"
        self.text = self.definition(f"{self.type} @{symbol}({parameters}) {attributes}")
        self.writes &= function not in WRITE_ONLY_THEIR_OWN

    @property
    def type(self) -> str:
        return "{" + ", ".join(self._result_types) + "}"

    @property
    def _result_types(self) -> list[str]:
        return [BOOL, *(part.type for part in registers(self.result or Known(None)))]

    def invoke(self, out: Emitter, callee: str, arguments: list[Value]) -> tuple[str, Value]:
        """Calls it from other code. Gives whether it got to its end, and its result."""
        listed = ", ".join(map(str, registers(Record(arguments))))
        both = f"{self.type} {out.value(f'call {self.type} {callee}({listed})')}"
        parts = (out.value(f"extractvalue {both}, {index}") for index in count())
        return next(parts), rebuilt(self.result or Known(None), parts)

    def variable(self, name: str) -> Value | None:
        if name not in self._variables:
            return None
        places = registers(self._variables[name])
        return rebuilt(
            self._variables[name], (self.value(f"load {p.type}, ptr {p.name}") for p in places)
        )

    def call_kernel(self, function: FunctionType, arguments: list[Value]) -> Value:
        arguments = [as_argument(self, argument) for argument in arguments]
        callee = self._linker.compiled(function, arguments)
        if callee.result is None:
            raise self.give_up()
        if callee.gives_up:
            self._may_give_up()
        finished, result = callee.invoke(self, f"@{callee.symbol}", arguments)
        self.require(finished, GIVE_UP)
        self.callees.append(callee)
        self.uses_arena |= callee.uses_arena
        for cell in callee.cells:
            self.cell(cell)
        if callee.writes:
            self.writes = self.has_written = True
        return result

    def give_up(self) -> GaveUp:
        self._may_give_up()
        self.emit(f"br label %{GIVE_UP}")
        return GaveUp()

    def cell(self, cell: CellType) -> str:
        if not any(cell is known for known in self.cells):
            self.cells.append(cell)
        return self._linker.copy_of(cell)

    def _may_give_up(self) -> None:
        if self.has_written and not self._is_restartable:
            raise NotInSubset(f"{self._title} may give up after it has written")
        self.gives_up = True

    def _block(self, statements: list[ast.stmt]) -> None:
        """Raises GaveUp if control does not get to its end."""
        for statement in statements:
            try:
                self._statement(statement)
            except NotInSubset as error:
                error.add_note(f"in {self._title}: {ast.unparse(statement).splitlines()[0]}")
                raise

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value):
                with self._freeing():
                    self.evaluate(value)
            case ast.Assign([ast.Subscript() as target], value):
                with self._freeing():
                    self._assign(target, self.evaluate(value))
            case ast.Assign(targets, value):
                result = self.evaluate(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, annotation, value) if value:
                self.width = WIDE if ast.unparse(annotation) == "Wide" else INT
                result, self.width = self.evaluate(value), INT
                self._assign(target, self._annotated(annotation, result))
            case ast.AugAssign(target, op, value):
                self._assign(
                    target, self.binary(type(op), self.evaluate(target), self.evaluate(value))
                )
            case ast.If(test, body, otherwise):
                self._if(self.condition(test), body, otherwise)
            case ast.While(test, body, []):
                self._loop(lambda: self.condition(test), lambda: self._block(body), lambda: None)
            case ast.For(target, items, body, []):
                self._for(target, items, body)
            case ast.Break() | ast.Continue():
                again, done = self._loops[-1]
                self.emit(f"br label %{done if isinstance(node, ast.Break) else again}")
                raise GaveUp
            case ast.Return(value):
                self._return(self.evaluate(value) if value else Known(None))
            case ast.Raise():
                raise self.give_up()
            case _:
                raise NotInSubset(type(node).__name__)

    def _annotated(self, annotation: ast.expr | None, value: Value) -> Value:
        type = _ANNOTATIONS.get(ast.unparse(annotation)) if annotation else None
        return self.scalar(value, type) if type else value

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._bind(name, dynamic(self, value))
            case ast.Tuple(targets):
                for inner, item in zip(targets, self.items(value), strict=True):
                    self._assign(inner, item)
            case ast.Subscript(owner, ast.Slice(start, _, step)) if start and step:
                self.apply(scatter, [*map(self.evaluate, (owner, start, step)), value])
            case ast.Subscript(owner, ast.Slice() as bounds):
                part, source = self.sliced(self.evaluate(owner), bounds), self.span(value)
                self.require(self.value(f"icmp eq i64 {part.length}, {source.length}"), GIVE_UP)
                self.copy(part.start, source)
                self.writes = self.has_written = True
            case ast.Subscript(owner, index):
                buffer = self.span(self.evaluate(owner))
                address = self.element(buffer, self.evaluate(index))
                self.emit(f"store {self.scalar(value, buffer.element)}, ptr {address}")
                self.writes = self.has_written = True
            case ast.Attribute(owner, name) if isinstance(holder := self.evaluate(owner), Known):
                if isinstance(holder.value, CellType):
                    self.emit(f"store {self.scalar(value, FLOAT)}, ptr {self.cell(holder.value)}")
                elif field := self.field(holder.value, name):
                    self.emit(f"store {self.scalar(value, field.type)}, ptr {field.name}")
                    self.writes = self.has_written = True
                else:
                    raise NotInSubset(f"{name} is no field")
            case _:
                raise NotInSubset(f"an assignment to {ast.unparse(target)}")

    def _bind(self, name: str, value: Value) -> None:
        old = self._variables.get(name)
        if old is None or shape(old) != shape(value):
            if old and self._nesting:
                raise NotInSubset(f"{name} changes its type in a branch or a loop")
            places = (self.local(self.name(f"%{name}."), part.type) for part in registers(value))
            self._variables[name] = rebuilt(value, places)
        for place, part in zip(registers(self._variables[name]), registers(value), strict=True):
            self.emit(f"store {part}, ptr {place.name}")

    def _return(self, value: Value) -> None:
        value = dynamic(self, value)
        self.result = self.result or value
        if shape(self.result) != shape(value):
            raise NotInSubset("the results differ in type")
        self._returns.append((self.label, [Scalar(BOOL, "true"), *registers(value)]))
        self.emit(f"br label %{_RETURN}")
        raise GaveUp

    def _finish(self) -> None:
        """There is one way out, since LLVM sees through a phi of numbers but not one of structs."""
        self.block(GIVE_UP)
        self.emit(f"br label %{_RETURN}")
        self.block(_RETURN)
        merged = []
        for index, type in enumerate(self._result_types):
            sources = [("undef" if index else "false", GIVE_UP)]
            sources += [(parts[index].name, label) for label, parts in self._returns]
            merged.append(Scalar(type, self.phi(type, sources)))
        both = "undef"
        for index, part in enumerate(merged):
            both = self.value(f"insertvalue {self.type} {both}, {part}, {index}")
        self.emit(f"ret {self.type} {both}")

    def _if(self, test: Known | Scalar, *arms: list[ast.stmt]) -> None:
        if isinstance(test, Known):
            self._block(arms[0 if test.value else 1])
            return
        labels, join = [self.name("b"), self.name("b")], self.name("b")
        self.emit(f"br {test}, label %{labels[0]}, label %{labels[1]}")
        before, ends = self.has_written, []
        for label, arm in zip(labels, arms, strict=True):
            self.has_written = before
            with self._nested(label):
                self._block(arm)
                self.emit(f"br label %{join}")
                ends.append(self.has_written)
        if not ends:
            raise GaveUp
        self.has_written = any(ends)
        self.block(join)

    def _for(self, target: ast.expr, items: ast.expr, body: list[ast.stmt]) -> None:
        counter, text = self.name("index"), None
        if isinstance(items, ast.Call) and ast.unparse(items.func) == "range":
            bounds = [self.evaluate(argument) for argument in items.args]
        else:
            text = self.span(self.evaluate(items))
            bounds = [Scalar(INT, text.length)]
        start, stop, step = [*([Known(0)] if len(bounds) == 1 else []), *bounds, Known(1)][:3]
        falling = isinstance(step, Known) and str(step.value).startswith("-")
        self._bind(counter, self.scalar(start, INT))

        def index() -> Value:
            return self.variable(counter) or Known(None)

        def turn() -> None:
            self._assign(target, self.load(text, index()) if text else index())
            self._block(body)

        self._loop(
            lambda: self.compare(ast.Gt if falling else ast.Lt, index(), stop),
            turn,
            lambda: self._bind(counter, self.arithmetic(ast.Add, index(), step)),
        )

    def _loop(
        self, test: Callable[[], Value], body: Callable[[], None], advance: Callable[[], None]
    ) -> None:
        head, inside, again, done = (self.name("b") for _ in range(4))
        gave_up, wrote, self.gives_up, self.writes = self.gives_up, self.writes, False, False
        self.emit(f"br label %{head}")
        self.block(head)
        self.emit(f"br {self.scalar(test())}, label %{inside}, label %{done}")
        self._loops.append((again, done))
        with self._nested(inside):
            body()
            self.emit(f"br label %{again}")
        self._loops.pop()
        self.block(again)
        advance()
        self.emit(f"br label %{head}")
        self.block(done)
        self.has_written |= self.writes
        if self.gives_up:
            self._may_give_up()
        self.gives_up |= gave_up
        self.writes |= wrote

    @contextmanager
    def _freeing(self) -> Iterator[None]:
        """For a statement whose new bytes cannot outlast it."""
        used_before, self.uses_arena = self.uses_arena, False
        mark = self.value(f"load i64, ptr {self._linker.arena}")
        yield
        if self.uses_arena:
            self.emit(f"store i64 {mark}, ptr {self._linker.arena}")
        self.uses_arena |= used_before

    @contextmanager
    def _nested(self, label: str) -> Iterator[None]:
        self.block(label)
        self._nesting += 1
        with suppress(GaveUp):
            yield
        self._nesting -= 1


def as_argument(out: Emitter, value: Value) -> Value:
    """A flag stays known, so that the kernel is compiled for just that case."""
    if isinstance(value, Record):
        return Record([as_argument(out, item) for item in value.items], value.type)
    is_flag = isinstance(value, Known) and isinstance(value.value, bool)
    return value if is_flag else dynamic(out, value)


@cache
def _parsed(function: FunctionType) -> ast.FunctionDef:
    (tree,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(tree, ast.FunctionDef)
    return tree
