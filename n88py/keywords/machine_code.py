"""CALL and USR. The conventions are recalled from NEC's manual, and were not checked against it."""

from n88py.compiler import arithmetic, inline
from n88py.compiler.declarations import Effect, function, statement
from n88py.compiler.ir import Callee, Expr
from n88py.compiler.translator import Translator
from n88py.keywords.routines import Routines
from n88py.runtime.errors import BasicError, Error
from n88py.syntax import tree

_DOUBLE_IT = "DEF SEG=&H9000:POKE 0,&HD1:POKE 1,&H27:POKE 2,&HCF\nDEF USR=0:PRINT USR(21)"
_SET_IT = (
    "DATA &HC4,&H3F,&H26,&HFF,&H05,&HCF\nDEF SEG=&H9000:FOR I=0 TO 5:READ B:POKE I,B:NEXT\n"
    "R=0:N%=41:CALL R(N%):PRINT N%"
)


@statement("CALL", "CALL offset[(variable,...)]", example=_SET_IT, cost=2, effects=Effect.ALIASES)
def call(code: Translator, routine: tree.Variable) -> None:
    """Runs the machine code at that offset in DEF SEG's segment, up to its IRET. It needs `cpu`.

    DS:BX points at the offset and the segment of each variable, the last one first.
    """
    offset = arithmetic.unsigned(code.value(tree.Variable(routine.name, offset=routine.offset)))
    references = []
    for node in routine.subscripts:
        if not isinstance(node, tree.Variable):
            raise BasicError(Error.SYNTAX, "CALL passes only variables", offset=node.offset)
        references.append(code.reference(node, code.variable(node)))
    code.do(code.part(Routines).call, code.here, offset, *references, needs_native_exit=True)


@statement("DEF USR", "DEF USR[n]=offset", example=_DOUBLE_IT)
def def_usr(code: Translator, digit: tree.Number | None, offset: inline.Unsigned) -> None:
    """Says where USR0 to USR9 start, in the segment that DEF SEG has when they are called."""
    code.do(code.part(Routines).define, _number(digit), offset)


@function("USR", "USR[n](x)", example=_DOUBLE_IT, cost=2, effects=Effect.ALIASES | Effect.CONSUMES)
def usr(code: Translator, digit: tree.Number | None, value: inline.Value) -> Expr:
    """Runs machine code, which replaces the value at DS:BX with its result. It needs `cpu`.

    AL is the type: 2 integer, 3 string, 4 single or 8 double. A double starts at BX-4.
    """
    type = arithmetic.type_of(value)
    value = code.arithmetic.convert(value, arithmetic.kind_of(type))
    routine = Callee(code.part(Routines).usr, pure=False, needs_native_exit=True)
    return code.result_of(routine, value.kind, code.here + code.offset, _number(digit), value, type)


def _number(digit: tree.Number | None) -> int:
    if digit and not (len(digit.text) == 1 and digit.text.isdigit()):
        raise BasicError(Error.SYNTAX, "USR takes one digit", offset=digit.offset)
    return int(digit.text) if digit else 0
