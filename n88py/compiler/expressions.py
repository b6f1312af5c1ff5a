"""This translator turns the tree of an expression into intermediate code."""

from abc import ABC, abstractmethod

from n88py.compiler import arithmetic, ir
from n88py.compiler.arithmetic import kind_of
from n88py.compiler.builder import Builder, Context
from n88py.compiler.ir import Buffer, Expr
from n88py.compiler.primitives import Kind, Op
from n88py.hardware.computer import Computer
from n88py.runtime import reading, variables
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error, too_long
from n88py.runtime.types import MAX_STRING, Type
from n88py.runtime.variables import Array, Reference
from n88py.syntax import tree

_MAX_DEPTH = 40
"""A deeper expression goes into a temporary, since Python limits the nesting of brackets."""
_MAX_INLINE_RANK = 8
_MAX_EXPANSIONS = 500
_TYPECODES = {Type.INTEGER: "h", Type.SINGLE: "f", Type.DOUBLE: "#", Type.STRING: "$"}


class ExpressionTranslator(Builder, ABC):
    def __init__(self, context: Context, here: CodeAddress, after: CodeAddress) -> None:
        super().__init__(context, here, after)
        self.names: dict[Expr, str] = {}
        """Each node that stands for a variable or an element has its name here."""
        self._parameters: dict[str, Expr] = {}
        self._expanding: list[str] = []
        self._expansions = 0
        self._shared: dict[object, Expr] = {}
        """Positions and indices are kept, so that A(I)=A(I)+B(I) works out each only once."""

    @abstractmethod
    def _call(self, node: tree.Call) -> Expr:
        """Translates a call of one of BASIC's own functions."""

    def value(self, node: tree.Expression) -> Expr:
        outer = self.offset
        if not self._expanding:  # The body of a DEF FN is in another line.
            self.offset = node.offset
        try:
            return self._located(self._value(node))
        except BasicError as error:
            if error.offset is None:
                error.offset = self.offset
            raise
        finally:
            self.offset = outer

    def variable(self, node: tree.Variable) -> Expr:
        """Translates a variable or an element. The result can be read or assigned to."""
        name = self.settings.typed(node.name)
        if node.subscripts:
            array = self.array(node)
            self.cost += self.part(Computer).model.costs.element
            position = self._position(array, node.subscripts)
            variable = ir.item(Buffer(array.cell, _TYPECODES[array.type]), position)
            variable.locate(self.offset if self._expanding else node.offset)
        else:
            scalar = self.state.variables.scalar(name)
            variable = ir.load(scalar.cell, kind_of(scalar.type))
        self.names[variable] = name
        return variable

    def lvalue(self, node: tree.Variable) -> Expr:
        """Translates a variable, and evaluates its subscripts now, once."""
        return self._fixed(self.variable(node))

    def array(self, node: tree.Variable) -> Array:
        return self.state.variables.array(self.settings.typed(node.name))

    def reference(self, node: tree.Variable, variable: Expr) -> Expr:
        """Turns a translated variable into a Reference for Python code."""
        if variable.args:
            return ir.call(Reference, Kind.OBJECT, self.array(node), variable.args[0])
        return ir.const(Reference(self.state.variables.scalar(self.settings.typed(node.name))))

    def store(self, variable: Expr, value: Expr) -> None:
        """Assigns as BASIC does: the value is converted, and a string takes room in its array."""
        value = self.arithmetic.convert(value, variable.kind)
        if variable.kind is Kind.STRING and variable.args:
            variable = self._fixed(variable)
            value = self._fixed(value) if value.op in (Op.LOAD, Op.ITEM) else self.to_temp(value)
            used = ir.load(self.state.variables.array_bytes, Kind.INT, ir.WIDE)
            grown = used + ir.length(value) - ir.length(variable)
            room = grown <= variables.MAX_TOTAL_ARRAY_BYTES
            counts = ir.load(self.state.variables.counts_strings, Kind.INT)
            done = self.skip_if(counts.equals(0))
            self.assign(used, ir.guard(room, grown, variables.arrays_are_full))
            self.mark(done)
        self.assign(variable, value)

    def _fixed(self, variable: Expr) -> Expr:
        if not variable.args or variable.args[0].op is Op.LOAD:
            return variable
        element = ir.item(variable.data, self.to_temp(variable.args[0]))
        self.names[element] = self.names[variable]
        return element

    def _located(self, value: Expr) -> Expr:
        value.locate(self.offset)
        return value if value.depth < _MAX_DEPTH else self.to_temp(value)

    def _value(self, node: tree.Expression) -> Expr:
        match node:
            case tree.Number(text):
                return self._number(text.encode())
            case tree.String(text):
                if len(text) > MAX_STRING:
                    raise too_long(text)
                return ir.const(text)
            case tree.Variable(name, ()) if self.settings.typed(name) in self._parameters:
                return self._parameters[self.settings.typed(name)]
            case tree.Variable():
                return self.variable(node)
            case tree.Call(name, arguments) if name.startswith("FN"):
                return self._expand(self.settings.typed(name[2:]), arguments)
            case tree.Call():
                return self._call(node)
            case tree.Unary(operator, operand):
                return self.arithmetic.unary(operator, self.value(operand))
            case tree.Implications():
                return self._ranked(node)
        return self._chain(node)

    def _number(self, text: bytes) -> Expr:
        if reading.is_double(text):
            return self.arithmetic.read(ir.const(text), Kind.DOUBLE)
        value, is_integer, _ = reading.read_number(text)
        return ir.const(value) if is_integer else self.arithmetic.to_single(ir.const(value))

    def _ranked(self, node: tree.Implications) -> Expr:
        """Translates a chain of IMP and EQV. The model says which of the two binds tighter."""
        tighter = self.part(Computer).model.tighter_logic
        operands, looser = [self.value(node.operands[0])], []
        for operator, operand in zip(node.operators, node.operands[1:], strict=True):
            value = self.value(operand)
            if operator == tighter:
                value = self._located(self.arithmetic.binary(operator, operands.pop(), value))
            else:
                looser.append(operator)
            operands.append(value)
        result = operands[0]
        for operator, value in zip(looser, operands[1:], strict=True):
            result = self._located(self.arithmetic.binary(operator, result, value))
        return result

    def _chain(self, node: tree.Expression) -> Expr:
        """Translates binary operators in a loop, so that a long sum needs no recursion."""
        operations = []
        while isinstance(node, tree.Binary):
            operations.append(node)
            node = node.left
        result = self.value(node)
        for operation in reversed(operations):
            right = self.value(operation.right)
            result = self._located(self.arithmetic.binary(operation.operator, result, right))
        return result

    def _position(self, array: Array, nodes: tuple[tree.Expression, ...]) -> Expr:
        subscripts = [arithmetic.host_number(self.value(node)) for node in nodes]
        key = (array, *map(_identity, subscripts))
        if key not in self._shared:
            inside, position = self._inside(array, subscripts)
            locate, args = self.state.variables.locate, (self.settings.base or 0, *subscripts)
            self._shared[key] = ir.guard(inside, position, locate, array, *args, bounds=(0, 32767))
        return self._shared[key]

    def _inside(self, array: Array, subscripts: list[Expr]) -> tuple[Expr, Expr]:
        """Returns the condition that an element is inside its array, and its position if so."""
        if len(subscripts) > _MAX_INLINE_RANK:
            return ir.FALSE, ir.const(0)
        extents = [ir.load(cell, Kind.INT, (0, 32768)) for cell in array.extents(len(subscripts))]
        inside, position = ir.TRUE, None
        for subscript, extent in zip(subscripts[::-1], extents[::-1], strict=True):
            index, above = self._index(subscript)
            inside = above & (index < extent) & inside
            position = index if position is None else position * extent + index
        assert position
        return inside, position

    def _index(self, subscript: Expr) -> tuple[Expr, Expr]:
        """Returns a subscript counted from 0, and the condition that it is not too low."""
        base = self.settings.base or 0
        if subscript.kind is Kind.INT:
            return subscript - base, ir.within(subscript, base)
        index = ir.round_to_int(subscript, (0, 32767)) - base
        return self._shared.setdefault(_identity(subscript), index), subscript > base - 0.5

    def _expand(self, name: str, arguments: tuple[tree.Expression, ...]) -> Expr:
        """Compiles the body of a DEF FN at the place of its call."""
        function = next((f for f in self.settings.functions if f.name == name), None)
        shown = f"FN{name.rstrip('!')}"
        if function is None:
            raise BasicError(Error.UNDEFINED_FUNCTION, "no DEF {} has run", shown)
        if len(arguments) != len(function.parameters):
            raise BasicError(Error.SYNTAX, "the values must match those of DEF {}", shown)
        self._expansions += 1
        if name in self._expanding or self._expansions > _MAX_EXPANSIONS:
            raise BasicError(Error.OUT_OF_MEMORY, "{} calls itself, or too many others", shown)
        parameters = {}
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            typed = self.settings.typed(parameter)
            value = self.arithmetic.convert(self.value(argument), Kind(typed[-1]))
            parameters[typed] = value if value.op is Op.LOAD else self.to_temp(value)
        outer, self._parameters = self._parameters, parameters
        self._expanding.append(name)
        try:
            return self.arithmetic.convert(self.value(function.body), Kind(name[-1]))
        finally:
            self._expanding.pop()
            self._parameters = outer


def _identity(value: Expr) -> object:
    return id(value.data) if value.op is Op.LOAD else value
