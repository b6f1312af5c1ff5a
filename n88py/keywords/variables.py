"""Variables and arrays, their types, and DEF FN."""

from typing import Annotated

from n88py.compiler import arithmetic
from n88py.compiler.declarations import (
    ArrayReference,
    Between,
    Effect,
    NextAddress,
    Unsigned,
    function,
    statement,
)
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.messages import Message
from n88py.runtime import code_address
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.settings import UserFunction
from n88py.runtime.state import State
from n88py.runtime.types import Type
from n88py.runtime.variables import Array, Variables
from n88py.syntax import tree

_SUFFIXES = {"DEFINT": "%", "DEFSNG": "!", "DEFDBL": "#", "DEFSTR": "$"}
_SEGMENT = 65535


@statement(
    "LET", "[LET] variable=value", example='A=2:LET B$="TWO":PRINT A;B$', effects=Effect.ASSIGNS
)
def let(code: Translator, variable: tree.Variable, value: tree.Expression) -> None:
    """Gives a variable a value. Its suffix is its type: % integer, ! single, # double, $ string."""
    code.assignment(variable, value)


@statement(
    "SWAP", "SWAP variable,variable", example="A=1:B=2:SWAP A,B:PRINT A;B", effects=Effect.ASSIGNS
)
def swap(code: Translator, first: tree.Variable, second: tree.Variable) -> None:
    """Exchanges the values of two variables of the same type."""
    a, b = code.lvalue(first), code.lvalue(second)
    if a.kind is not b.kind:
        raise BasicError(Error.TYPE_MISMATCH, "SWAP needs two variables of the same type")
    held = code.to_temp(a)
    # Strings that move between two arrays need no more room, so none is checked for.
    store = code.assign if a.args and b.args else code.store
    store(a, b)
    store(b, held)


@statement(
    "DIM",
    "DIM name(last[,last...])[,...]",
    example="DIM A(20),B$(3,3):A(20)=1",
    effects=Effect.ASSIGNS,
)
def dim(code: Translator, first: tree.Variable, *more: tree.Variable) -> None:
    """Makes arrays. Without DIM, each subscript of an array goes up to 10."""
    for node in (first, *more):
        array = code.array(node)
        if bounds := [arithmetic.integer(code.value(bound)) for bound in node.subscripts]:
            base = code.settings.base or 0
            code.do(code.state.variables.dimension, array, base, *bounds, needs_native_exit=True)


@statement("ERASE", "ERASE name[,name...]", example="DIM A(5):ERASE A:DIM A(50)")
def erase(code: Translator, first: tree.Variable, *more: tree.Variable) -> None:
    """Removes arrays, so that DIM can make them again."""
    for node in (first, *more):
        code.do(_erase, code.state.variables, code.array(node), needs_native_exit=True)


def _erase(variables: Variables, array: Array) -> None:
    if not array.shape:
        raise illegal("there is no array {}", array.name)
    variables.erase(array)


@statement("OPTION BASE", "OPTION BASE 0|1", example="OPTION BASE 1:DIM A(3)")
def option_base(state: State, base: Annotated[int, Between(0, 1)]) -> NextAddress:
    """Sets the lowest subscript of every array. It must come before any array is made."""
    if state.settings.base not in (None, base):
        raise BasicError(Error.DUPLICATE_DEFINITION, "the base stays until RUN or CLEAR")
    if not any(array.shape for array in state.variables.arrays.values()):
        state.settings = state.settings._replace(base=base)
    return None


@statement("DEFINT", "DEFINT letter[-letter][,...]", example="DEFINT I-N:I=2.6:PRINT I")
@statement("DEFSNG", "DEFSNG letter[-letter][,...]", example="DEFSNG A:A=1/3:PRINT A")
@statement("DEFDBL", "DEFDBL letter[-letter][,...]", example="DEFDBL A-Z:A=1#/3:PRINT A")
@statement("DEFSTR", "DEFSTR letter[-letter][,...]", example='DEFSTR S:S="TEXT":PRINT S')
def define_type(code: Translator, *ranges: tree.Letters) -> None:
    """Gives this type, from here on, to names that start with these letters and have no suffix."""
    suffixes = list(code.settings.suffixes)
    for letters in ranges:
        first, last = letters.first, letters.last
        if len(first + last) != 2 or first > last:
            cause = Message("single letters are needed, in alphabetical order")
            raise BasicError(Error.SYNTAX, cause, offset=letters.offset)
        for letter in range(ord(first), ord(last) + 1):
            suffixes[letter - ord("A")] = _SUFFIXES[code.program.statement(code.here).name]
    settings = code.settings._replace(suffixes="".join(suffixes))
    if settings != code.settings:
        code.do(code.state.stack.retype_counters, needs_native_exit=True)
    code.adopt(settings)


@statement("DEF FN", "DEF FNname[(parameter,...)]=value", example="DEF FNH(X)=X/2:PRINT FNH(9)")
def def_fn(code: Translator, head: tree.Declaration, body: tree.Expression) -> None:
    """Defines a function. Its name gives its type, and its parameters are its own."""
    if code_address.line_of(code.here) == code_address.DIRECT:
        raise BasicError(Error.ILLEGAL_DIRECT, "DEF FN needs a line number")
    settings = code.settings
    defined = UserFunction(settings.typed(head.name), head.parameters or (), body, code.here)
    others = (other for other in settings.functions if other.name != defined.name)
    code.adopt(settings._replace(functions=frozenset([*others, defined])))


@statement("CLEAR", "CLEAR [n][,top][,stack][,arrays]", example="A=1:CLEAR:PRINT A")
def clear(
    pc: Computer,
    state: State,
    string_space: float | None = None,
    top: Unsigned | None = None,
    *sizes: float | None,
) -> NextAddress:
    """Forgets all variables, DEF FN, DEFINT and its kin, ON ERROR and open loops.

    No variable is put in segment `top` or above it, or on the PC-8801 above the address `top`.
    The other sizes are accepted, and not needed.
    """
    state.clear()
    if top is not None:
        pc.memory.variables.set_limit(top * 16 if pc.model.segments else top + 1)
    return None


@function(
    "SEARCH", "SEARCH(array%,value[,start][,step])", example="DIM A%(9):A%(4)=7:PRINT SEARCH(A%,7)"
)
def search(
    state: State,
    array: ArrayReference,
    value: int,
    start: int | None = None,
    step: Annotated[int, Between(1, 32767)] = 1,
) -> int:
    """Gives the subscript of the first element that has this value, or -1."""
    holder, base = array.holder, state.settings.base or 0
    if holder.type is not Type.INTEGER:
        raise BasicError(Error.TYPE_MISMATCH, "SEARCH needs an integer array")
    if not isinstance(holder, Array) or len(holder.shape) != 1:
        raise illegal("SEARCH needs an array with one subscript")
    first = 0 if start is None else state.variables.locate(holder, base, start)
    values = holder.values()[first::step]
    return base + first + values.index(value) * step if value in values else -1


@function("FRE", "FRE(0|1|2|3)", example="PRINT FRE(0)")
def fre(pc: Computer, state: State, area: float | bytes) -> int:
    """Gives the original's free bytes for variables (0), text (1), both (2) or arrays (3)."""
    variables = state.variables
    scalars = sum(v.type.size for v in variables.scalars.values() if v.cell.cell_contents)
    strings = sum(len(text) for v in variables if v.type is Type.STRING for text in v.values())
    text = sum(len(line) + 5 for line in state.program.lines.values())
    arrays = sum(array.size for array in variables.arrays.values())
    near, far = pc.memory.variables.reserved
    free = [max(_SEGMENT - used, 0) for used in (near + scalars + strings, text)]
    areas = [*free, sum(free), max(6 * _SEGMENT - far - arrays, 0)]
    return areas[int(area)] if area in (1, 2, 3) else areas[0]
