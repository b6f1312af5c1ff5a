"""DATA, READ and RESTORE."""

from types import CellType

from n88py.compiler import ir
from n88py.compiler.declarations import Effect, statement
from n88py.compiler.ir import Buffer, Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.runtime.code_address import CodeAddress, line_of
from n88py.runtime.data import Request
from n88py.syntax import tree

_EXAMPLE = "READ A$,N:PRINT A$;N\nDATA PEAR,3"


@statement("DATA", "DATA item[,item...]", example=_EXAMPLE)
def data(code: Translator, items: tree.String) -> None:
    """Holds values for READ. Quote an item that has commas, colons or outer spaces."""


@statement("READ", "READ variable[,variable...]", example=_EXAMPLE, effects=Effect.ASSIGNS)
def read(code: Translator, first: tree.Variable, *more: tree.Variable) -> None:
    """Takes the next DATA items."""
    reader, cursor = code.state.data, _cursor(code)

    def at_cursor(column: object, typecode: str, bounds: ir.Bounds | None = None) -> Expr:
        return ir.item(Buffer(CellType(column), typecode), cursor, bounds)

    for node in (first, *more):
        variable = code.lvalue(node)
        if variable.kind is Kind.STRING:
            use, item = reader.AS_STRING, at_cursor(reader.strings, "$")
        elif variable.kind is Kind.DOUBLE:
            use, item = reader.AS_DOUBLE, at_cursor(reader.doubles, "#")
        else:
            use, item = reader.AS_NUMBER, at_cursor(reader.numbers, "d", ir.ANY)
        usable = (at_cursor(reader.usable, "B") & use) > 0
        overflow = code.state.overflow.of_double
        request = Request(use, node.name + ("()" if node.subscripts else ""), line_of(code.here))
        value = code.to_temp(ir.guard(usable, item, reader.fetch, cursor, request, overflow))
        code.assign(cursor, at_cursor(reader.following, "q", ir.WIDE))
        code.store(variable, value)


@statement("RESTORE", "RESTORE [line|*label]", example="READ A:RESTORE:READ B:PRINT A;B\nDATA 7")
def restore(code: Translator, target: tree.Target | None) -> None:
    """Makes READ start again at the first DATA, or at the first DATA from that line on."""
    address = CodeAddress(0) if target is None else code.program.find(target)
    code.assign(_cursor(code), code.state.data.entry_at(address))


def _cursor(code: Translator) -> Expr:
    return ir.load(code.state.data.cursor, Kind.INT, ir.WIDE)
