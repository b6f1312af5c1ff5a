"""Variables and arrays, their types, and DEF FN."""

from typing import Annotated, Any

from n88py.compiler import arithmetic
from n88py.compiler.declarations import (
    ArrayReference,
    Between,
    Onward,
    function,
    statement,
)
from n88py.compiler.translator import Translator
from n88py.keywords.basic import Basic
from n88py.runtime import places
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.state import UserFunction
from n88py.runtime.types import Type
from n88py.runtime.variables import Array, Variables

_SUFFIXES = {"DEFINT": "%", "DEFSNG": "!", "DEFDBL": "#", "DEFSTR": "$"}
_SEGMENT = 65535


@statement("LET", "[LET] variable=value", example='A=2:LET B$="TWO":PRINT A;B$')
def let(code: Translator, variable: Any, value: Any) -> None:
    """Gives a variable a value. Its suffix is its type: % integer, ! single, # double, $ string."""
    code.store(code.variable(variable), code.value(value))


@statement("SWAP", "SWAP variable,variable", example="A=1:B=2:SWAP A,B:PRINT A;B")
def swap(code: Translator, first: Any, second: Any) -> None:
    """Exchanges the values of two variables of the same type."""
    a, b = code.pinned(first), code.pinned(second)
    if a.kind is not b.kind:
        raise BasicError(Error.TYPE_MISMATCH, "SWAP needs two variables of the same type")
    held = code.hold(a)
    code.assign(a, b)
    code.assign(b, held)


@statement("DIM", "DIM name(last[,last...])[,...]", example="DIM A(20),B$(3,3):A(20)=1")
def dim(code: Translator, *arrays: Any) -> None:
    """Makes arrays. Without DIM, each subscript of an array goes up to 10."""
    node: Any
    for node in arrays or [None]:
        array = code.array(node)
        if bounds := [arithmetic.integer(code.value(bound)) for bound in node.subscripts]:
            base = code.settings.base or 0
            code.do(code.state.variables.dimension, array, base, *bounds, leaves=True)


@statement("ERASE", "ERASE name[,name...]", example="DIM A(5):ERASE A:DIM A(50)")
def erase(code: Translator, *arrays: Any) -> None:
    """Removes arrays, so that DIM can make them again."""
    for node in arrays or [None]:
        code.do(_erase, code.state.variables, code.array(node), leaves=True)


def _erase(variables: Variables, array: Array) -> None:
    if not array.shape:
        raise illegal(f"there is no array {array.name}")
    variables.erase(array)


@statement("OPTION BASE", "OPTION BASE 0|1", example="OPTION BASE 1:DIM A(3)")
def option_base(basic: Basic, base: Annotated[int, Between(0, 1)]) -> Onward:
    """Sets the first subscript of every array. It must come before the first of them."""
    if basic.settings.base not in (None, base):
        raise BasicError(Error.DUPLICATE_DEFINITION, "the base stays until RUN or CLEAR")
    if not any(array.shape for array in basic.variables.arrays.values()):
        basic.settings = basic.settings._replace(base=base)
    return None


@statement("DEFINT", "DEFINT letter[-letter][,...]", example="DEFINT I-N:I=2.6:PRINT I")
@statement("DEFSNG", "DEFSNG letter[-letter][,...]", example="DEFSNG A:A=1/3:PRINT A")
@statement("DEFDBL", "DEFDBL letter[-letter][,...]", example="DEFDBL A-Z:A=1#/3:PRINT A")
@statement("DEFSTR", "DEFSTR letter[-letter][,...]", example='DEFSTR S:S="TEXT":PRINT S')
def define_type(code: Translator, *ranges: Any) -> None:
    """From here on, names that start with these letters and have no suffix are of this type."""
    suffixes = list(code.settings.suffixes)
    for letters in ranges:
        first, last = letters.parts[0], letters.parts[-1]
        if len(first + last) != 2 or first > last:
            raise BasicError(Error.SYNTAX, "single letters are needed, in alphabetical order")
        for letter in range(ord(first), ord(last) + 1):
            suffixes[letter - ord("A")] = _SUFFIXES[code.program.statement(code.here).name]
    settings = code.settings._replace(suffixes="".join(suffixes))
    if settings != code.settings:
        code.do(code.state.stack.retype_counters, leaves=True)
    code.adopt(settings)


@statement("DEF FN", "DEF FNname[(parameter,...)]=value", example="DEF FNH(X)=X/2:PRINT FNH(9)")
def def_fn(code: Translator, name: str, parameters: Any, body: Any) -> None:
    """Defines a function. Its name gives its type, and its parameters are its own."""
    if places.line_of(code.here) == places.DIRECT:
        raise BasicError(Error.ILLEGAL_DIRECT, "DEF FN needs a line number")
    settings = code.settings
    defined = UserFunction(settings.typed(name), parameters.parts if parameters else (), body)
    others = (other for other in settings.functions if other.name != defined.name)
    code.adopt(settings._replace(functions=frozenset([*others, defined])))


@statement("CLEAR", "CLEAR [n][,top][,stack][,arrays]", example="A=1:CLEAR:PRINT A")
def clear(basic: Basic, *sizes: float | None) -> Onward:
    """Forgets all variables, DEF FN, DEFINT and its kin, ON ERROR and open loops.

    The memory sizes are accepted, and not needed.
    """
    basic.clear()
    return None


@function(
    "SEARCH", "SEARCH(array%,value[,start][,step])", example="DIM A%(9):A%(4)=7:PRINT SEARCH(A%,7)"
)
def search(
    basic: Basic,
    array: ArrayReference,
    value: int,
    start: int | None = None,
    step: Annotated[int, Between(1, 32767)] = 1,
) -> int:
    """The subscript of the first element that has this value, or -1."""
    holder, base = array.holder, basic.settings.base or 0
    if holder.type is not Type.INTEGER:
        raise BasicError(Error.TYPE_MISMATCH, "SEARCH needs an integer array")
    if not isinstance(holder, Array) or len(holder.shape) != 1:
        raise illegal("SEARCH needs an array with one subscript")
    first = 0 if start is None else basic.variables.locate(holder, base, start)
    values = holder.values()[first::step]
    return base + first + values.index(value) * step if value in values else -1


@function("FRE", "FRE(0|1|2|3)", example="PRINT FRE(0)")
def fre(basic: Basic, area: float | bytes) -> int:
    """The bytes that the original would have free: 0 variables, 1 text, 2 both, 3 arrays."""
    variables = basic.variables
    scalars = sum(v.type.size for v in variables.scalars.values() if v.cell.cell_contents)
    strings = sum(len(text) for v in variables if v.type is Type.STRING for text in v.values())
    text = sum(len(line) + 5 for line in basic.program.lines.values())
    arrays = sum(len(a.values()) * a.type.size for a in variables.arrays.values())
    free = [max(_SEGMENT - used, 0) for used in (scalars + strings, text)]
    areas = [*free, sum(free), max(6 * _SEGMENT - arrays, 0)]
    return areas[int(area)] if area in (1, 2, 3) else areas[0]
