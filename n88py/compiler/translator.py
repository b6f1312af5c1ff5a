"""Turns the expressions and keywords of one statement into intermediate code."""

from collections.abc import Mapping
from types import CellType, NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from n88py.compiler import arithmetic, ir
from n88py.compiler.arithmetic import kind_of
from n88py.compiler.builder import Builder, Context
from n88py.compiler.declarations import Between, Here, Keyword, Point
from n88py.compiler.ir import EXACT_IN_SINGLE, Buffer, Expr, Kind
from n88py.runtime import numbers, polls
from n88py.runtime.errors import BasicError, Error, illegal, unavailable
from n88py.runtime.state import State
from n88py.runtime.types import MAX_STRING, Type
from n88py.runtime.variables import TYPECODES, Array, Reference
from n88py.syntax import tree

Keywords = Mapping[tuple[str, str], Keyword]
"""By kind and name."""

_MAX_DEPTH = 40
_MAX_EXPANSIONS = 500


class Translator(Builder):
    def __init__(self, context: Context, keywords: Keywords, here: int) -> None:
        super().__init__(context, here)
        self._keywords = keywords
        self._parameters: dict[str, Expr] = {}
        self._expanding: list[str] = []
        self._expansions = 0
        self._shared: dict[object, Expr] = {}
        """Positions and indices, so that A(I)=A(I)+B(I) works each of them out once."""

    def value(self, node: object) -> Expr:
        match node:
            case tree.Number(text):
                value, type = numbers.parse_literal(text)
                constant = ir.const(value, kind_of(type))
                huge = value >= numbers.HUGE
                return self.arithmetic.fit(ir.const(value), constant.kind) if huge else constant
            case tree.String(value):
                if len(value) > MAX_STRING:
                    raise BasicError(Error.STRING_TOO_LONG)
                return ir.const(value)
            case tree.Variable(name, ()) if self.settings.typed(name) in self._parameters:
                return self._parameters[self.settings.typed(name)]
            case tree.Variable():
                return self.variable(node)
            case tree.Call(name, arguments):
                if name.startswith("FN"):
                    return self._expand(self.settings.typed(name[2:]), arguments)
                idle = polls.idle_result(node)
                if idle is not None and polls.can_only_stop(self.program, self.here):
                    return self._glance(node, idle)
                result: Expr = self.invoke(self._keywords["function", name], arguments)
                return result
            case tree.Operation(operator, (operand,)):
                return self.arithmetic.unary(operator, self.value(operand))
            case tree.Operation(operator, (left, right)):
                result = self.arithmetic.binary(operator, self.value(left), self.value(right))
                return result if result.depth < _MAX_DEPTH else self.hold(result)
        if node is None:
            raise BasicError(Error.MISSING_OPERAND, "a value is missing")
        raise BasicError(Error.SYNTAX, "a value is needed here")

    def variable(self, node: object) -> Expr:
        """A variable or an element, to read or to assign to."""
        if not isinstance(node, tree.Variable):
            raise BasicError(Error.SYNTAX, "a variable is needed here")
        if not node.subscripts:
            scalar = self.state.variables.scalar(self.settings.typed(node.name))
            return ir.load(scalar.cell, kind_of(scalar.type))
        array = self.array(node)
        buffer = Buffer(array.cell, TYPECODES.get(array.type, "$"))
        return ir.item(buffer, self._position(array, node.subscripts))

    def pinned(self, node: object) -> Expr:
        """A variable whose subscripts are evaluated now, once."""
        variable = self.variable(node)
        return ir.item(variable.data, self.hold(variable.args[0])) if variable.args else variable

    def array(self, node: object) -> Array:
        if not isinstance(node, tree.Variable):
            raise BasicError(Error.SYNTAX, "an array's name is needed here")
        return self.state.variables.array(self.settings.typed(node.name))

    def store(self, destination: Expr, value: Expr) -> None:
        self.assign(destination, self.arithmetic.convert(value, destination.kind))

    def store_exact(self, destination: Expr, value: Expr) -> None:
        """Stores a value read from text, which may be outside even a double's range."""
        if destination.kind is Kind.DOUBLE:
            value = self.arithmetic.fit(value, Kind.DOUBLE)
        self.store(destination, value)

    def _position(self, array: Array, nodes: tuple[tree.Expression, ...]) -> Expr:
        subscripts = [arithmetic.number(self.value(node)) for node in nodes]
        key = (array, *map(_identity, subscripts))
        if key not in self._shared:
            extents = [ir.load(cell, Kind.INT, (0, 32768)) for cell in array.extents(len(nodes))]
            inside, position = ir.TRUE, None
            for subscript, extent in zip(subscripts[::-1], extents[::-1], strict=True):
                index, above = self._index(subscript)
                inside = above & (index < extent) & inside
                position = index if position is None else position * extent + index
            assert position
            locate, wanted = self.state.variables.locate, (self.settings.base or 0, *subscripts)
            self._shared[key] = ir.guard(
                inside, position, locate, array, *wanted, bounds=(0, 32767)
            )
        return self._shared[key]

    def _index(self, subscript: Expr) -> tuple[Expr, Expr]:
        """A subscript counted from 0, and whether it is not too low."""
        base = self.settings.base or 0
        if subscript.kind is Kind.INT:
            return subscript - base, ir.within(subscript, base)
        index = ir.nearest(subscript, (0, 32767)) - base
        return self._shared.setdefault(_identity(subscript), index), subscript > base - 0.5

    def _glance(self, poll: tree.Call, no_key: int | bytes) -> Expr:
        """Looks at the keys only now and then, so rarely that it never counts as a game's frame."""
        due = ir.load(self.state.glances.setdefault(self.here, CellType(0.0)), Kind.DOUBLE)
        seen = self.temporary(ir.const(no_key).kind)
        self.assign(seen, no_key)
        later = self.unless(self.context.work < due)
        self.assign(due, self.context.work + self.result_of(self.state.glance_interval, Kind.INT))
        self.assign(seen, self.invoke(self._keywords["function", poll.name], poll.arguments))
        self.mark(later)
        return seen

    def _expand(self, name: str, arguments: tuple[tree.Expression, ...]) -> Expr:
        """DEF FN is compiled in place."""
        function = next((f for f in self.settings.functions if f.name == name), None)
        shown = f"FN{name.rstrip('!')}"
        if function is None:
            raise BasicError(Error.UNDEFINED_FUNCTION, f"no DEF {shown} has run")
        if len(arguments) != len(function.parameters):
            raise BasicError(Error.SYNTAX, f"the values must match those of DEF {shown}")
        self._expansions += 1
        if name in self._expanding or self._expansions > _MAX_EXPANSIONS:
            raise BasicError(Error.OUT_OF_MEMORY, f"{shown} calls itself, or too many others")
        parameters = {}
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            typed = self.settings.typed(parameter)
            value = self.arithmetic.convert(self.value(argument), Kind(typed[-1]))
            parameters[typed] = value if value.op == "load" else self.hold(value)
        outer, self._parameters = self._parameters, parameters
        self._expanding.append(name)
        try:
            return self.arithmetic.convert(self.value(function.body), Kind(name[-1]))
        finally:
            self._expanding.pop()
            self._parameters = outer

    def invoke(self, keyword: Keyword, nodes: tuple[Any, ...]) -> Any:
        """Compiles a use of a keyword, as its declaration says."""
        if keyword.missing:
            raise unavailable(keyword.missing)
        self.cost += keyword.cost
        signature = keyword.signature
        first = signature.parameters[0].annotation if signature.parameters else None
        inline = first is Translator
        part = (
            self if inline else self.context.parts.get(first) if isinstance(first, type) else None
        )
        arguments = self._arguments(keyword, nodes, skip=part is not None, inline=inline)
        if inline:
            return keyword.body(self, *arguments)
        leaves = isinstance(part, State) or any(
            parameter.annotation is Reference for parameter in signature.parameters
        )
        arguments = arguments if part is None else [part, *arguments]
        returns, mark = _unwrap(signature.returns)
        if mark == "onward":
            return self.transfer(_onward, keyword.body, self.after, *arguments)
        if keyword.kind == "statement":
            return self.do(keyword.body, *arguments, leaves=leaves)
        kind = {int: Kind.INT, bytes: Kind.STRING}.get(returns, Kind.DOUBLE)
        bounds: ir.Bounds | None = (-EXACT_IN_SINGLE, EXACT_IN_SINGLE) if kind is Kind.INT else None
        bounds = ir.ANY if kind is Kind.DOUBLE else bounds
        if part is None:
            result = ir.call(keyword.body, kind, *arguments, bounds=bounds)
        else:
            result = self.result_of(keyword.body, kind, *arguments, leaves=leaves, bounds=bounds)
        if kind is not Kind.DOUBLE:
            return result
        precise = any(isinstance(a, Expr) and a.kind is Kind.DOUBLE for a in arguments)
        double = mark is Type.DOUBLE or (mark is None and precise)
        return self.arithmetic.fit(result, Kind.DOUBLE if double else Kind.SINGLE)

    def _arguments(
        self, keyword: Keyword, nodes: tuple[Any, ...], skip: bool, inline: bool
    ) -> list[Any]:
        given = list(nodes)
        while given and given[-1] is None:
            given.pop()
        arguments: list[Any] = []
        usage = " or ".join(keyword.syntax.splitlines())
        for parameter in keyword.signature.parameters[skip:]:
            if parameter.annotation is Here:
                arguments.append(self.here)
                continue
            count = len(given) if parameter.repeats else 1
            taken, given = given[:count] or [None] * count, given[count:]
            for node in taken:
                if node is not None:
                    arguments.append(self._argument(parameter.annotation, node, inline))
                elif parameter.optional or parameter.annotation is Any:
                    default = parameter.default
                    lifted = inline and isinstance(default, int | float | bytes)
                    arguments.append(ir.const(default) if lifted else default)
                else:
                    missing = Error.MISSING_OPERAND if keyword.kind == "statement" else Error.SYNTAX
                    raise BasicError(missing, f"too few arguments for {usage}")
        if given:
            raise BasicError(Error.SYNTAX, f"too many arguments for {usage}")
        return arguments

    def _argument(self, annotation: Any, node: Any, inline: bool) -> Any:
        choices = [_unwrap(choice) for choice in _choices(annotation)]
        wanted, mark = choices[0]
        if wanted is Any:
            return node
        if wanted is str:
            if isinstance(node, tree.Variable) and not node.subscripts:
                return node.name
            if isinstance(node, str):
                return node
            if len(choices) == 1:
                raise BasicError(Error.SYNTAX, "a word is needed here")
            wanted, mark = choices[1]
        if wanted is Point:
            step, x, y = node.parts
            point = [arithmetic.number(self.value(x)), arithmetic.number(self.value(y)), bool(step)]
            return Point(*point) if inline else ir.call(Point, Kind.OBJECT, *point)  # type: ignore[arg-type]
        if wanted is Reference:
            return self.reference(node, whole_array=mark == "array")
        value = self.value(node)
        if wanted is Expr or (value.kind is Kind.STRING and (bytes, None) in choices):
            return value
        wanted, mark = next((c for c in choices if c[0] in (int, float)), (wanted, mark))
        if wanted is bytes:
            return arithmetic.string(value)
        if isinstance(mark, Between):
            return arithmetic.between(value, *mark)
        if wanted is int:
            return arithmetic.address(value) if mark == "address" else arithmetic.integer(value)
        return self.arithmetic.convert(value, kind_of(mark)) if mark else arithmetic.number(value)

    def reference(self, node: object, whole_array: bool = False) -> Expr:
        if isinstance(node, tree.Variable) and whole_array and not node.subscripts:
            return ir.call(_first_element, Kind.OBJECT, self.array(node))
        if isinstance(node, tree.Number):
            raise unavailable("a file's control block")
        return self.reference_to(node, self.variable(node))

    def reference_to(self, node: object, variable: Expr) -> Expr:
        if variable.args:
            return ir.call(Reference, Kind.OBJECT, self.array(node), variable.args[0])
        assert isinstance(node, tree.Variable)
        return ir.const(Reference(self.state.variables.scalar(self.settings.typed(node.name))))


def _identity(value: Expr) -> object:
    return id(value.data) if value.op == "load" else value


def _first_element(array: Array) -> Reference:
    if not array.shape:
        raise illegal(f"the array {array.name} has had no DIM")
    return Reference(array)


def _onward(body: Any, after: int, *arguments: object) -> int:
    where: int | None = body(*arguments)
    return after if where is None else where


def _choices(annotation: Any) -> list[Any]:
    union = get_origin(annotation) in (Union, UnionType)
    return [c for c in get_args(annotation) if c is not NoneType] if union else [annotation]


def _unwrap(annotation: Any) -> tuple[Any, Any]:
    """A type, and what Annotated says about it."""
    if get_origin(annotation) is not Annotated:
        return annotation, None
    type, mark = get_args(annotation)[:2]
    return _unwrap(mark) if type is Expr else (type, mark)
