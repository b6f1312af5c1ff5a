"""PRINT and WRITE, to the screen, the printer or a file."""

from itertools import groupby

from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.declarations import Effect, statement
from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.keywords.data_files import channel_of
from n88py.runtime import printing, using
from n88py.runtime.channels import Output
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import kernel
from n88py.storage.files.open_files import Files
from n88py.syntax import tree

_Item = tree.Expression | tree.Word | tree.Modifier
"""A word here is a separator: a comma or a semicolon."""
_WIDE_BLANK = b"\x81\x40"


@statement(
    "PRINT",
    "PRINT [#file,][item[;|,]...]\nPRINT [#file,]USING format$;value[;value...]",
    example='PRINT "A";1,TAB(20);"B"\nPRINT USING "& & ##,###.##";"SUM";1234.5',
    cost=4,
)
def print_(code: Translator, channel: inline.Integer | None, *items: _Item) -> None:
    """Shows values. ; joins them, and , goes to the next 14-column zone. TAB(n) goes to column n,
    and SPC(n) prints spaces. A separator at the end keeps the cursor on the line.

    In a USING format, # . , + - ** \\\\ and ^^^^ shape a number; ! & & and @ take a string; and _
    makes the next character plain.
    """
    if channel is None and _blanks_cells(items):
        code.effects |= Effect.ERASES
    _print_items(code, _output(code, channel), items)


def _blanks_cells(items: tuple[_Item, ...]) -> bool:
    """Returns whether the items are only blanks, or one constant with a blank at an end."""
    match [item for item in items if not isinstance(item, tree.Word)]:
        case [tree.String(text)]:
            return text.strip(b" ") != text or text.startswith(_WIDE_BLANK)
        case [tree.Modifier("SPC") | tree.Call("SPACE$")]:
            return True
    return False


@statement("LPRINT", "LPRINT [USING format$;][item[;|,]...]", example='LPRINT "REPORT"', cost=4)
def lprint(code: Translator, channel: inline.Integer | None, *items: _Item) -> None:
    """Prints on the printer, which is a text file whose name is shown."""
    if channel is not None:
        raise BasicError(Error.SYNTAX, "LPRINT takes no file number")
    _print_items(code, printer(code), items)


def printer(code: Translator) -> Expr:
    """Looks the printer up at run time, because its file is made when it is first used."""
    return code.result_of(getattr, Kind.OBJECT, code.part(Files), "printer")


@statement("WRITE", "WRITE [#file,][value[,value...]]", example='WRITE "A",1,-2.5', cost=4)
def write(code: Translator, channel: inline.Integer | None, *items: _Item) -> None:
    """Prints values as INPUT reads them: between commas, and strings in quotes."""
    out = _output(code, channel)
    for index, node in enumerate(item for item in items if not isinstance(item, tree.Word)):
        if isinstance(node, tree.Modifier):
            raise BasicError(Error.SYNTAX, "WRITE takes no {}", node.name, offset=node.offset)
        if index:
            _write(code, out, ir.const(b","))
        value = code.value(node)
        code.do(printing.write_item, out, value, arithmetic.type_of(value))
    _finish(code, out, newline=True)


def _output(code: Translator, channel: Expr | None) -> Expr:
    if channel is None:
        return ir.const(code.part(Computer).text)
    return channel_of(code, channel)


def _print_items(code: Translator, out: Expr, items: tuple[_Item, ...]) -> None:
    form: Expr | None = None
    for are_modifiers, group in groupby(items, lambda item: isinstance(item, tree.Modifier)):
        if form is not None and not are_modifiers:  # One format serves a whole run of values.
            _print_using(code, out, form, [i for i in group if isinstance(i, tree.Expression)])
            continue
        for item in group:
            match item:
                case tree.Modifier("USING", node):
                    form = code.to_temp(arithmetic.string(code.value(node)))
                case tree.Modifier(name, node):
                    move = printing.tab if name == "TAB" else printing.print_spaces
                    code.do(move, out, arithmetic.integer(code.value(node)))
                case tree.Word(separator):
                    if separator == ",":
                        code.do(printing.next_zone, out)
                case _:
                    _print_value(code, out, code.value(item))
    last = items[-1] if items else None
    if isinstance(last, tree.Modifier) and last.name == "USING":
        raise BasicError(Error.MISSING_OPERAND, "the format needs a value")
    _finish(code, out, newline=not isinstance(last, tree.Word | tree.Modifier))


def _finish(code: Translator, out: Expr, newline: bool) -> None:
    if newline:
        _call(code, out, "newline")
    if not (out.constant and out.data is code.part(Computer).text):
        _call(code, out, "end_statement")


def _call(code: Translator, out: Expr, method: str, *args: Expr) -> None:
    if out.constant:
        code.do(getattr(out.data, method), *args)
    else:
        code.do(_call_method, out, method, *args)


def _call_method(out: Output, method: str, *args: bytes) -> None:
    getattr(out, method)(*args)


def _print_value(code: Translator, out: Expr, value: Expr) -> None:
    if value.kind is not Kind.STRING:
        code.do(printing.print_number, out, value, arithmetic.type_of(value))
    elif code.part(Computer).model.unbroken_strings:
        code.do(printing.print_unbroken, out, value)
    else:
        _write(code, out, value)


def _write(code: Translator, out: Expr, text: Expr) -> None:
    if not text.constant or text.data:
        _call(code, out, "write", text)


def _print_using(code: Translator, out: Expr, form: Expr, nodes: list[tree.Expression]) -> None:
    """Emits PRINT USING. A constant format is worked out while compiling."""
    if not nodes:
        return
    is_ascii = form.constant and form.data.isascii()
    kanji = ir.const(0) if is_ascii else code.result_of(_has_kanji, Kind.INT, code.part(Computer))
    at = ir.const(0)
    for node in nodes:
        value = code.to_temp(code.value(node))
        _write(code, out, ir.call(using.text_before_field, Kind.STRING, form, at, kanji))
        at = code.to_temp(ir.call(using.next_field, Kind.INT, form, at, kanji))
        if value.kind is Kind.STRING:
            text = ir.call(using.string_field, Kind.STRING, form, at, value)
        else:
            field = ir.call(using.number_field, Kind.OBJECT, form, at)
            text = ir.call(using.format_field, Kind.STRING, field, value, arithmetic.type_of(value))
        _write(code, out, text)
        at = code.to_temp(ir.call(using.field_end, Kind.INT, form, at))
    _write(code, out, ir.call(using.text_after_values, Kind.STRING, form, at, kanji))


@kernel
def _has_kanji(pc: Computer) -> bool:
    return not pc.text.graphic
