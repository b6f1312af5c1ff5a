"""This module lowers the statements of one kernel, for arguments of one shape.

The function returns whether it got to its end, and then the scalars of its result.
"""

import ast
import builtins
import inspect
import textwrap
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import dropwhile, takewhile
from types import CellType, FunctionType
from typing import Any

from n88py.compiler.native import lir, values
from n88py.compiler.native.builder import BlockTerminated, Builder
from n88py.compiler.native.kernels.builtins import scatter, translate
from n88py.compiler.native.kernels.checks import Memory
from n88py.compiler.native.kernels.expressions import Expressions
from n88py.compiler.native.kernels.second_forms import WITHOUT_SIDE_EFFECTS
from n88py.compiler.native.lir import BOOL, FLOAT, INT, Block, Constant, Function, Scalar
from n88py.compiler.native.values import Known, NotInSubset, Record, Value, dynamic, scalars, shape

_INLINE_SIZE = 200
"""A kernel is inlined if it has at most this many instructions, with those that it inlines."""
_ANNOTATIONS = {"int": INT, "float": FLOAT}
_Lower = Callable[[FunctionType, list[Value]], "Kernel"]


class Kernel(Expressions):
    def __init__(
        self, source: FunctionType, arguments: list[Value], memory: Memory, lower: _Lower
    ) -> None:
        """`lower` gives the kernels that this one calls."""
        types = (part.type for part in scalars(Record(arguments)))
        super().__init__(source, function := Function(source.__name__, [], *types), memory)
        self.result: Value | None = None
        """This variable takes the result. It stays None if the kernel always gives up."""
        self._callees: list[Kernel] = []
        self._lower, self._title = lower, source.__qualname__
        self._variables: dict[str, Value] = {}
        self._loops: list[tuple[Block, Block]] = []
        self._finished, self._end = self.local(BOOL), Block("end")
        tree, parameters = _parsed(source), iter(function.parameters)
        for parameter, like in zip(tree.args.args, arguments, strict=True):
            value = self._annotated(parameter.annotation, values.rebuilt(like, parameters))
            self._bind(parameter.arg, value)
        with suppress(BlockTerminated):
            self._statements(tree.body)
            self._return(Known(None))
        self._finish()
        inlined = sum(each.weight for each in self._callees if each.function.is_inline)
        self.weight: int = self.size - self.checking_size + inlined
        function.is_inline = self.weight <= _INLINE_SIZE
        self.is_whole: bool = function.is_inline and all(each.is_whole for each in self._callees)
        """This is set if the kernel is inlined together with all that it calls."""
        self.writes &= source not in (translate, *WITHOUT_SIDE_EFFECTS)

    def invoke(
        self, out: Builder, arguments: list[Value], at: Scalar | None = None
    ) -> tuple[Scalar, Value]:
        """Calls the kernel from other code. Returns whether it got to its end, and its result."""
        call = out.call(self.function, *scalars(Record(arguments)), at=at)
        if call.type is BOOL:  # The kernel returns only whether it got to its end.
            return call, self.result or Known(None)
        types = enumerate(self.function.results)
        parts = (out.emit("result", type, call, Constant(INT, index)) for index, type in types)
        return next(parts), values.rebuilt(self.result or Known(None), parts)

    def look_up(self, name: str) -> Value:
        if name in self._variables:
            return self.read(self._variables[name])
        return Known(ChainMap(self.source.__globals__, vars(builtins))[name])

    def call_kernel(self, function: Any, arguments: list[Value]) -> Value:
        arguments = [as_argument(argument) for argument in arguments]
        callee = self._lower(function, arguments)
        if callee.result is None:
            raise self.give_up()
        if callee.gives_up:
            self.may_give_up()
        finished, result = callee.invoke(self, arguments)
        self.require(finished)
        self._callees.append(callee)
        self.uses_arena |= callee.uses_arena
        if callee.cell is not None:
            self.copy_of(callee.cell)
        if callee.writes:
            self.writes = self.has_written = True
        return result

    def _statements(self, statements: list[ast.stmt]) -> Value:
        """Raises BlockTerminated if control does not get past the last one."""
        for statement in statements:
            self.place = f"{self._title}, line {statement.lineno} of its definition"
            try:
                self._statement(statement)
            except NotInSubset as error:
                error.add_note(f"in {self._title}: {ast.unparse(statement).splitlines()[0]}")
                raise
        return Known(None)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()):
                pass  # This is the docstring.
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
            case ast.AnnAssign(target, ast.Name("Wide"), value) if value:
                self._assign(target, self.evaluate_wide(value))
            case ast.AnnAssign(target, annotation, value) if value:
                self._assign(target, self._annotated(annotation, self.evaluate(value)))
            case ast.AugAssign(target, op, value):
                self._assign(target, self.evaluate(ast.BinOp(target, op, value)))
            case ast.If(test, body, otherwise):
                arms = (partial(self._statements, arm) for arm in (body, otherwise))
                self._choose(self.condition(test), *arms)
            case ast.While(test, body, []):
                with self._loop(lambda: self.condition(test), advance=lambda: None):
                    self._statements(body)
            case ast.For(target, items, body, []):
                self._for(target, items, body)
            case ast.Break() | ast.Continue():
                again, done = self._loops[-1]
                self.jump(done if isinstance(node, ast.Break) else again)
                raise BlockTerminated
            case ast.Return(value):
                self._return(self.evaluate(value) if value else Known(None))
            case ast.Raise():
                raise self.give_up()
            case _:
                raise NotInSubset(type(node).__name__)

    def _annotated(self, annotation: ast.expr | None, value: Value) -> Value:
        type = _ANNOTATIONS.get(getattr(annotation, "id", ""))
        return self.scalar(value, type) if type else value

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._bind(name, dynamic(value))
            case ast.Tuple(targets):
                for inner, item in zip(targets, self.items(value), strict=True):
                    self._assign(inner, item)
            case ast.Subscript(owner, ast.Slice(start, _, step)) if start and step:
                self.call_kernel(scatter, [*map(self.evaluate, (owner, start, step)), value])
            case ast.Subscript(owner, ast.Slice() as bounds):
                part, source = self.sliced(self.evaluate(owner), bounds), self.span(value)
                self.require(self.op("eq", part.length, source.length), "a buffer changes its size")
                self.copy(part.start, source)
                self.writes = self.has_written = True
            case ast.Subscript(owner, index):
                buffer = self.span(self.evaluate(owner))
                position = self.checked_index(buffer, self.evaluate(index))
                pointer = self.element(buffer.start, position, buffer.element)
                self.store(pointer, self.scalar(value, buffer.element))
                self.writes = self.has_written = True
            case ast.Attribute(owner, name) if isinstance(holder := self.evaluate(owner), Known):
                if isinstance(holder.value, CellType):
                    self.store(self.copy_of(holder.value), self.scalar(value, FLOAT))
                else:
                    self.write_field(holder.value, name, value)
                    self.writes = self.has_written = True
            case _:
                raise NotInSubset(f"{ast.unparse(target)} cannot be assigned to")

    def _bind(self, name: str, value: Value) -> None:
        old = self._variables.get(name)
        if old is None or shape(old) != shape(value):
            if old and self.nesting:
                raise NotInSubset(f"{name} changes its type in a branch or a loop")
            self._variables[name] = self.new_variable(value)
        self.write(self._variables[name], value)

    def _return(self, value: Value) -> None:
        value = dynamic(value)
        self.result = self.result or self.new_variable(value)
        if shape(self.result) != shape(value):
            raise NotInSubset("the results differ in type")
        self.write(Record([self._finished, self.result]), Record([lir.TRUE, value]))
        self.jump(self._end)
        raise BlockTerminated

    def _finish(self) -> None:
        """There is only one `return`, because LLVM optimises badly where two of them merge."""
        self.enter(self.giving_up)
        self.set(self._finished, lir.FALSE)
        self.jump(self._end)
        self.enter(self._end)
        results = scalars(self.read(Record([self._finished, self.result or Known(None)])))
        self.function.results = [part.type for part in results]
        self.return_(*results)

    def _for(self, target: ast.expr, items: ast.expr, body: list[ast.stmt]) -> None:
        if isinstance(items, ast.Call) and ast.unparse(items.func) == "range":
            text, bounds = None, [self.evaluate(argument) for argument in items.args]
        else:
            text = self.span(self.evaluate(items))
            bounds = [text.length]
        given = [*([Known(0)] if len(bounds) == 1 else []), *bounds, Known(1)]
        start, stop, step = (self.scalar(bound, INT) for bound in given[:3])
        is_falling = isinstance(step, Constant) and step.value < 0
        if not isinstance(step, Constant):
            self.require(self.op("gt", step, 0), "a step that is not constant is not positive")
        index = self.local(INT, start)
        with self._loop(
            lambda: self.op("gt" if is_falling else "lt", self.get(index), stop),
            advance=lambda: self.set(index, self.op("add", self.get(index), step)),
        ):
            self._assign(target, self.item(text, self.get(index)) if text else self.get(index))
            self._statements(body)

    @contextmanager
    def _loop(self, test: Callable[[], Value], advance: Callable[[], None]) -> Iterator[None]:
        """A loop that both writes and gives up may give up on the pass after it has written."""
        gave_up, wrote, self.gives_up, self.writes = self.gives_up, self.writes, False, False
        with self.loop() as done:
            self.go_on_if(self.scalar(test()), done, likely=False)
            self._loops.append((again := Block("again"), done))
            nesting, self.nesting = self.nesting, self.nesting + 1
            with suppress(BlockTerminated):
                yield
                self.jump(again)
            self.nesting = nesting
            self._loops.pop()
            self.enter(again)
            advance()
        self.has_written |= self.writes
        if self.gives_up:
            self.may_give_up()
        self.gives_up |= gave_up
        self.writes |= wrote

    @contextmanager
    def _freeing(self) -> Iterator[None]:
        """Frees the bytes that a statement makes, where they cannot outlast it."""
        used_before, self.uses_arena = self.uses_arena, False
        mark = self.load(INT, self.memory.arena)
        yield
        if self.uses_arena:
            self.store(self.memory.arena, mark)
        self.uses_arena |= used_before


def as_argument(value: Value) -> Value:
    """A flag stays known, so that the kernel is compiled for just that case."""
    if isinstance(value, Record):
        return Record([as_argument(item) for item in value.items], value.type)
    is_flag = isinstance(value, Known) and isinstance(value.value, bool)
    return value if is_flag else dynamic(value)


@cache
def _parsed(function: FunctionType) -> ast.FunctionDef:
    """Finds the end of the source by its indentation, which is quicker than `inspect.getsource`."""
    lines, first = inspect.findsource(function)
    header, *rest = dropwhile(lambda line: not line.lstrip().startswith("def "), lines[first:])
    indent = header[: header.index("def ")]
    body = takewhile(lambda line: line.startswith((f"{indent} ", f"{indent})", "\n")), rest)
    (tree,) = ast.parse(textwrap.dedent("".join([header, *body]))).body
    assert isinstance(tree, ast.FunctionDef)
    return tree
