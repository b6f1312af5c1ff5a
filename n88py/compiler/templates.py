"""Templates save compiling the statements of a long program that seldom run.

For their first few visits, statements that differ only in their constants and variables share one
compiled function. It reads those operands from cells, so its steps differ from the usual ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import CellType, FunctionType
from typing import NamedTuple, NoReturn

from n88py.compiler import ir
from n88py.compiler.arithmetic import kind_of
from n88py.compiler.builder import Context
from n88py.compiler.declarations import Effect
from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.python.region import RegionWriter
from n88py.compiler.steps import Location, Safepoint, StepOp
from n88py.compiler.translator import Translator
from n88py.runtime import code_address, numbers, reading
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError
from n88py.runtime.program import Program
from n88py.runtime.types import MAX_STRING, Type
from n88py.syntax import tree
from n88py.syntax.lexer import Token, TokenKind, unquoted

_START, _AFTER, _ELSEWHERE = (code_address.at(code_address.TEMPLATE, index) for index in range(3))
_Find = Callable[[Program, CodeAddress], CodeAddress]
_Operand = tuple[object, CellType | None]
"""An operand has what a template may assume of a token, and a cell if it can be a parameter."""


class _NeedsItsPlace(Exception):
    """The statement's code depends on more than its tokens."""


class GeneralTranslator(Translator):
    """This translator reads constants from cells, so statements of one shape get the same steps."""

    def statement(self, node: tree.Statement) -> None:
        self._tokens = {token.start: token for token in node.tokens}
        super().statement(node)

    def cell_for(self, offset: int, cell: CellType) -> CellType:
        return cell

    def _value(self, node: tree.Expression) -> Expr:
        if isinstance(node, tree.Number | tree.String) and not self._expanding:
            kind, cell = _constant(self._tokens[node.offset])
            if cell is not None and isinstance(kind, Kind):
                bounds = (0, ir.RANGES[kind][1])
                return ir.load(self.cell_for(node.offset, cell), kind, bounds)
        return super()._value(node)

    def variable(self, node: tree.Variable) -> Expr:
        variable = super().variable(node)
        if node.subscripts or self._expanding:
            return variable
        general = ir.load(self.cell_for(node.offset, variable.data), variable.kind)
        self.names[general] = self.names[variable]
        return general


class _TemplateTranslator(GeneralTranslator):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _START, _AFTER)
        self.parameters: dict[int, CellType] = {}
        """Each parameter's cell is kept under the offset of its token."""
        self.find_elsewhere: _Find | None = None

    def cell_for(self, offset: int, cell: CellType) -> CellType:
        return self.parameters.setdefault(offset, CellType())

    def relative(self, find: _Find) -> CodeAddress:
        self.find_elsewhere = find
        return _ELSEWHERE

    def reference(self, node: tree.Variable, variable: Expr) -> Expr:
        raise _NeedsItsPlace

    def _needs_its_place(self) -> NoReturn:
        raise _NeedsItsPlace

    # A template has no place: the builder may set these attributes, but no keyword can read them.
    here = after = program = property(_needs_its_place, lambda self, value: None)


class _Template(NamedTuple):
    function: Callable[[], CodeAddress]
    slots: list[tuple[int, int]]
    """Each parameter has an index in the closure, and an index among the tokens."""
    find_elsewhere: _Find | None
    offsets: list[int]
    """The tokens of the statement that the template was made from had these offsets."""


@dataclass(eq=False)
class Instance:
    """A template that is bound to one statement."""

    _template: _Template
    _function: FunctionType
    _statement: tree.Statement
    _exits: dict[CodeAddress, CodeAddress]

    def __call__(self) -> CodeAddress:
        return self._exits[self._function()]

    def located(self, location: Location) -> Location:
        """Maps a location in the template to the statement, as a GeneralTranslator numbers it."""
        step = code_address.step_of(location.address)
        tokens = zip(self._template.offsets, self._statement.tokens, strict=True)
        offset = next((token.start for at, token in tokens if at == location.offset), None)
        return Location(code_address.with_step(self._exits[_START], step), offset)


class Templates:
    """The templates for one program under one set of settings."""

    def __init__(self, context: Context, safepoint: Safepoint) -> None:
        self._context, self._safepoint, self._state = context, safepoint, context.state
        self._literals: dict[object, list[int] | None] = {}
        """Each typed shape has its tokens that must match exactly, or None for no template."""
        self._templates: dict[object, _Template | None] = {}

    def instance(self, address: CodeAddress) -> Instance | None:
        program = self._state.program
        statement = program.statement(address)
        if not statement.shape:
            return None
        tokens = statement.tokens
        operands = [self._operand(token) for token in tokens]
        key = statement.shape, *[assumed for assumed, _ in operands]
        if key not in self._literals:
            self._compile(key, statement)
        if (literals := self._literals[key]) is None:
            return None
        exact = key, *[tokens[index].text for index in literals]
        if exact not in self._templates:
            self._compile(key, statement)
        if not (template := self._templates.get(exact)):
            return None
        exits = {_START: address, _AFTER: program.after(address)}
        if template.find_elsewhere:
            try:
                exits[_ELSEWHERE] = template.find_elsewhere(program, address)
            except BasicError:
                return None
        function = template.function
        closure = list(function.__closure__ or ())
        for slot, index in template.slots:
            cell = operands[index][1]
            closure[slot] = self._variable(tokens[index]) if cell is None else cell
        bound = FunctionType(function.__code__, function.__globals__, closure=tuple(closure))
        return Instance(template, bound, statement, exits)

    def _operand(self, token: Token) -> _Operand:
        if token.kind is not TokenKind.NAME:
            return _constant(token)
        return self._state.settings.typed(token.text)[-1], None

    def _variable(self, token: Token) -> CellType:
        return self._state.variables.scalar(self._state.settings.typed(token.text)).cell

    def _compile(self, key: object, statement: tree.Statement) -> None:
        tokens = statement.tokens
        template = self._translate(statement)
        parameters = {index for _, index in template.slots} if template else set()
        own = [index for index in range(len(tokens)) if index not in parameters]
        literals = self._literals.setdefault(key, own if template else None)
        if literals is not None:
            exact = key, *[tokens[index].text for index in literals]
            self._templates[exact] = template if own == literals else None

    def _translate(self, statement: tree.Statement) -> _Template | None:
        code = _TemplateTranslator(self._context)
        try:
            steps = code.build(lambda: code.statement(statement))
        except _NeedsItsPlace:
            return None
        exits = {_AFTER, _ELSEWHERE}
        region = RegionWriter(steps, list(steps), exits, self._safepoint)
        transfers = any(step.op is StepOp.TRANSFER for step in steps.values())
        if transfers or code.effects & (Effect.POLLS | Effect.ASKS) or not region.exits <= exits:
            return None
        function, offsets = region.build(), [token.start for token in statement.tokens]
        assert isinstance(function, FunctionType)
        indices = {id(cell): offsets.index(offset) for offset, cell in code.parameters.items()}
        cells = enumerate(map(id, function.__closure__ or ()))
        slots = [(slot, indices[cell]) for slot, cell in cells if cell in indices]
        return _Template(function, slots, code.find_elsewhere, offsets)


def _constant(token: Token) -> _Operand:
    if token.kind is TokenKind.STRING:
        text = unquoted(token.text)
        return (Kind.STRING, CellType(text)) if len(text) <= MAX_STRING else (token.text, None)
    if token.kind is not TokenKind.NUMBER:
        return None, None
    if token.text.isdigit() and len(token.text) < 5:
        return Kind.INT, CellType(int(token.text))
    try:
        value, type = reading.parse_literal(token.text)
    except BasicError:
        return token.text, None
    is_normal = type is not Type.SINGLE or numbers.SMALLEST_NORMAL < value < numbers.HUGE
    return (kind_of(type), CellType(value)) if value >= 0 and is_normal else (token.text, None)
