"""DATA, READ and RESTORE."""

from types import CellType
from typing import Any

from n88py.compiler import ir
from n88py.compiler.declarations import statement
from n88py.compiler.ir import Buffer, Expr, Kind
from n88py.compiler.translator import Translator
from n88py.keywords.basic import Basic

_EXAMPLE = "READ A$,N:PRINT A$;N\nDATA PEAR,3"


@statement("DATA", "DATA item[,item...]", example=_EXAMPLE)
def data(code: Translator, items: Any) -> None:
    """Holds values for READ. Quote an item that has commas, colons or outer spaces."""


@statement("READ", "READ variable[,variable...]", example=_EXAMPLE)
def read(code: Translator, *variables: Any) -> None:
    """Takes the next DATA items."""
    reader, cursor = code.part(Basic).data, _cursor(code)

    def at_cursor(column: object, typecode: str, bounds: ir.Bounds | None = None) -> Expr:
        return ir.item(Buffer(CellType(column), typecode), cursor, bounds)

    for node in variables or [None]:
        variable = code.pinned(node)
        if variable.kind is Kind.STRING:
            use, item = reader.AS_STRING, at_cursor(reader.strings, "$")
        else:
            use, item = reader.AS_NUMBER, at_cursor(reader.numbers, "d", ir.ANY)
        usable = (at_cursor(reader.usable, "B") & use) > 0
        value = code.hold(ir.guard(usable, item, reader.fetch, cursor, use))
        code.assign(cursor, at_cursor(reader.following, "q", ir.WIDE))
        code.store_exact(variable, value)


@statement("RESTORE", "RESTORE [line|*label]", example="READ A:RESTORE:READ B:PRINT A;B\nDATA 7")
def restore(code: Translator, target: Any) -> None:
    """Makes READ start again at the first DATA, or at the first from a line on."""
    where = 0 if target is None else code.program.find(target)
    code.assign(_cursor(code), code.part(Basic).data.entry_at(where))


def _cursor(code: Translator) -> Expr:
    return ir.load(code.part(Basic).data.cursor, Kind.INT, ir.WIDE)
