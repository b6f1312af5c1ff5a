"""The translator turns a statement into steps, as the declarations of its keywords say."""

from collections.abc import Callable
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.arithmetic import kind_of
from n88py.compiler.builder import Context
from n88py.compiler.declarations import Between, Effect, Keyword, OwnAddress, Parameter, Point
from n88py.compiler.expressions import ExpressionTranslator
from n88py.compiler.ir import EXACT_IN_SINGLE, Callee, Expr
from n88py.compiler.primitives import Kind
from n88py.hardware.computer import Computer
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error, unavailable
from n88py.runtime.types import Type
from n88py.runtime.variables import Array, Reference
from n88py.storage.files.open_files import Files
from n88py.syntax import tree

_DEVICES = (Computer, Files)
_RESULTS: dict[object, tuple[Kind, ir.Bounds | None]] = {
    int: (Kind.INT, (-EXACT_IN_SINGLE, EXACT_IN_SINGLE)),
    bytes: (Kind.STRING, None),
    float: (Kind.FLOAT, ir.ANY),
}


class Translator(ExpressionTranslator):
    def __init__(self, context: Context, here: CodeAddress, after: CodeAddress) -> None:
        super().__init__(context, here, after)
        self.effects = Effect.NONE
        """These are the effects of all the keywords that have been translated so far."""
        self.ink: tree.Node | None = None
        """The statement draws in this colour."""
        self.assigned_to: Kind | None = None
        """An inline function's result goes straight into a variable of this kind, if any."""
        self._assignments: dict[tree.Node, Kind] = {}

    def statement(self, node: tree.Statement) -> None:
        self.offset = node.offset
        if fault := node.fault:
            number = Error.MISSING_OPERAND if fault.missing_operand else Error.SYNTAX
            raise BasicError(number, fault.detail, offset=fault.offset)
        if ("statement", node.name) not in self.context.keywords:
            raise BasicError(Error.SYNTAX, "{} is not a statement", node.name)
        self._invoke(self.context.keywords["statement", node.name], node)

    def assignment(self, variable: tree.Variable, value: tree.Expression) -> None:
        destination = self.variable(variable)
        self._assignments[value] = destination.kind
        result = self._checked(value, self.arithmetic.convert, self.value(value), destination.kind)
        self.store(destination, result)

    def _call(self, node: tree.Call) -> Expr:
        result = self._invoke(self.context.keywords["function", node.name], node)
        assert result
        return result

    def _invoke(self, keyword: Keyword, node: tree.Call | tree.Statement) -> Expr | None:
        if keyword.missing:
            raise unavailable(keyword.missing)
        self.cost += keyword.cost
        self.effects |= keyword.effects
        if keyword.ink is not None and keyword.ink < len(node.arguments):
            self.ink = node.arguments[keyword.ink]
        parts = parts_of(keyword, self.context)
        arguments = self._arguments(keyword, node.arguments, len(parts), parts == [Translator])
        if parts == [Translator]:
            self.assigned_to = self._assignments.get(node)
            result: Expr | None = keyword.body(self, *arguments)
            return result
        parameters = keyword.signature.parameters
        touches_variables = (
            Effect.ALIASES in keyword.effects
            or any(part not in _DEVICES for part in parts)
            or any(_choices(p.annotation)[0] == (Reference, None) for p in parameters)
        )
        idle, polls = _idle(keyword, arguments), Effect.POLLS in keyword.effects
        callee = Callee(keyword.body, not parts, touches_variables, idle, polls)
        arguments = [*map(self.part, parts), *arguments]
        if keyword.kind == "function":
            return self._result(keyword, callee, arguments)
        if _unwrap(keyword.signature.returns)[1] == "next":
            usually = None if Effect.JUMPS in keyword.effects else self.after
            self.transfer(_go_on, keyword.body, self.after, *arguments, usually=usually)
        else:
            self.do(keyword.body, *arguments, needs_native_exit=touches_variables)
        return None

    def _result(self, keyword: Keyword, callee: Callee, arguments: list[object]) -> Expr:
        returns, type = _unwrap(keyword.signature.returns)
        kind, bounds = (Kind.DOUBLE, None) if type is Type.DOUBLE else _RESULTS[returns]
        call = ir.call if callee.pure else self.result_of
        result = call(callee, kind, *arguments, bounds=bounds)
        return self.arithmetic.to_single(result) if kind is Kind.FLOAT else result

    def _arguments(
        self, keyword: Keyword, nodes: tuple[tree.Node | None, ...], skip: int, is_inline: bool
    ) -> list[object]:
        given = list(nodes)
        while given and given[-1] is None:
            given.pop()
        arguments: list[object] = []
        for parameter in keyword.signature.parameters[skip:]:
            if parameter.annotation is OwnAddress:
                arguments.append(self.here)
                continue
            count = len(given) if parameter.repeats else 1
            taken, given = given[:count] or [None] * count, given[count:]
            for node in taken:
                if node is None:
                    arguments.append(_default(keyword, parameter, is_inline))
                else:
                    argument = self._checked(node, self._argument, parameter.annotation, node)
                    arguments.append(argument)
        if given:
            usage, offset = _usage(keyword), next(node.offset for node in given if node)
            raise BasicError(Error.SYNTAX, "too many arguments for {}", usage, offset=offset)
        return arguments

    def _checked(self, node: tree.Node, convert: Callable[..., Any], *args: object) -> Any:
        """Calls `convert`, and makes its errors point at the node, both now and at run time."""
        offset = self.offset if self._expanding else node.offset
        try:
            result = convert(*args)
        except BasicError as error:
            if error.offset is None:
                error.offset = offset
            raise
        return result.locate(offset) if isinstance(result, Expr) else result

    def _argument(self, annotation: Any, node: tree.Node) -> object:
        choices = _choices(annotation)
        wanted, mark = choices[0]
        if issubclass(wanted, tree.Node):
            return _as_one_of(node, tuple(choice for choice, _ in choices))
        if wanted is str:
            match node:
                case tree.Variable(word, ()) | tree.Word(word):
                    return word
            if len(choices) == 1:
                raise BasicError(Error.SYNTAX, "a word is needed here")
            choices = choices[1:]
        elif wanted in (Point, inline.PointExpr):
            assert isinstance(node, tree.Coordinates)
            x, y = (arithmetic.host_number(self.value(axis)) for axis in (node.x, node.y))
            if wanted is inline.PointExpr:
                return inline.PointExpr(x, y, node.relative)
            return ir.call(Point, Kind.OBJECT, x, y, node.relative)
        elif wanted is Reference:
            return self._reference(node, whole_array=mark == "array")
        return self._converted(self.value(_as_one_of(node, get_args(tree.Expression))), choices)

    def _converted(self, value: Expr, choices: tuple[tuple[Any, Any], ...]) -> Expr:
        if choices[0][0] is Expr or (value.kind is Kind.STRING and (bytes, None) in choices):
            return value
        wanted, mark = next((c for c in choices if c[0] in (int, float)), choices[0])
        if wanted is bytes:
            return arithmetic.string(value)
        if isinstance(mark, Between):
            return arithmetic.between(value, *mark)
        if wanted is int:
            return arithmetic.unsigned(value) if mark == "unsigned" else arithmetic.integer(value)
        if mark == "any type":
            return arithmetic.number(value)
        if mark:
            return self.arithmetic.convert(value, kind_of(mark))
        return arithmetic.host_number(value)

    def _reference(self, node: tree.Node, whole_array: bool) -> Expr:
        if isinstance(node, tree.Number):
            raise unavailable("a file's control block")
        variable = _as_one_of(node, (tree.Variable,))
        if whole_array and not variable.subscripts:
            return ir.call(Array.element, Kind.OBJECT, self.array(variable))
        return self.reference(variable, self.variable(variable))


def parts_of(keyword: Keyword, context: Context) -> list[type]:
    """Returns the types of the leading parameters, which ask for parts of the machine."""
    parts = []
    for parameter in keyword.signature.parameters:
        if parameter.annotation is not Translator and parameter.annotation not in context.parts:
            break
        parts.append(parameter.annotation)
    return parts


def _as_one_of(node: tree.Node, types: tuple[type, ...]) -> Any:
    if not isinstance(node, types):
        if types == (tree.Variable,):
            raise BasicError(Error.SYNTAX, "a variable is needed here")
        raise BasicError(Error.SYNTAX, "a value is needed here")
    return node


def _default(keyword: Keyword, parameter: Parameter, is_inline: bool) -> object:
    if parameter.optional:
        is_value = is_inline and isinstance(parameter.default, int | float | bytes)
        return ir.const(parameter.default) if is_value else parameter.default
    if parameter.annotation is tree.Variable:
        raise BasicError(Error.SYNTAX, "a variable is needed here")
    missing = Error.MISSING_OPERAND if keyword.kind == "statement" else Error.SYNTAX
    raise BasicError(missing, "too few arguments for {}", _usage(keyword))


def _usage(keyword: Keyword) -> str:
    return " or ".join(keyword.syntax.splitlines())


def _idle(keyword: Keyword, arguments: list[object]) -> int | bytes | None:
    if not keyword.idle:
        return None
    return keyword.idle(*(a.data if a.constant else None for a in map(ir.lift, arguments)))


def _go_on(body: Callable[..., Any], after: CodeAddress, *args: object) -> CodeAddress:
    address = body(*args)
    return after if address is None else address


def _choices(annotation: Any) -> tuple[tuple[Any, Any], ...]:
    """Returns the types that an argument may have, each with what Annotated says about it."""
    union = get_origin(annotation) in (Union, UnionType)
    choices = [c for c in get_args(annotation) if c is not NoneType] if union else [annotation]
    return tuple(map(_unwrap, choices))


def _unwrap(annotation: Any) -> tuple[Any, Any]:
    if get_origin(annotation) is not Annotated:
        return annotation, None
    type, mark = get_args(annotation)[:2]
    return _unwrap(mark) if type is Expr else (type, mark)
