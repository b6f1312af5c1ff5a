"""The text screen and the function keys."""

from typing import Annotated

from n88py.compiler.declarations import Between, Byte, Effect, Point, function, statement
from n88py.hardware.computer import Computer
from n88py.messages import Message, reason
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.kernels import kernel
from n88py.runtime.numbers import to_integer
from n88py.storage.files.open_files import Files

Place = Annotated[int, Between(0, 32767)]

_HIGHEST_FILE_NUMBER = 15
_LONGEST_KEY = 15


@statement(
    "LOCATE",
    "LOCATE [column][,row][,cursor]",
    example='LOCATE 10,5:PRINT "HERE"',
    effects=Effect.MOVES_CURSOR,
)
@kernel
def locate(
    pc: Computer, column: Place | None = None, row: Place | None = None, cursor: int | None = None
) -> None:
    """Moves the text cursor. Both numbers count from 0; without a column it goes to 0, and without
    a row it stays in its row. A third number of 0 hides the cursor in INPUT, and 1 shows it."""
    text = pc.text
    if cursor is None and column is None and row is None:
        raise BasicError(Error.MISSING_OPERAND, "LOCATE needs a column or a row")
    text.locate(0 if column is None else column, text.row if row is None else row)
    if cursor is not None:
        text.cursor_shown = bool(cursor)


@function("POS", "POS(0)", example='PRINT "ABC";POS(0)')
@kernel
def pos(pc: Computer, _ignored: float | bytes) -> int:
    """Gives the cursor's column, from 0."""
    return pc.text.column


@function("CSRLIN", "CSRLIN", example="LOCATE 0,7:PRINT CSRLIN")
@kernel
def csrlin(pc: Computer) -> int:
    """Gives the cursor's row, from 0."""
    return pc.text.row


@statement(
    "CONSOLE", "CONSOLE [top][,rows][,keys][,colour][,graphic]", example="CONSOLE 0,25,0,1", cost=8
)
def console(
    pc: Computer,
    top: Annotated[int, Between(0, 24)] | None = None,
    rows: Annotated[int, Between(1, 25)] | None = None,
    keys: Byte | None = None,
    colour: Byte | None = None,
    graphic: Byte | None = None,
) -> None:
    """Sets which rows scroll. The switches are on unless 0: the function keys shown or hidden,
    colour or monochrome text (which clears it), and one-byte graphic characters or kanji. An empty
    slot keeps its value."""
    text = pc.text
    if keys is not None:
        text.show_keys(bool(keys))
    text.set_window(top, rows)
    if colour is not None:
        text.set_coloured(bool(colour))
    if graphic is not None:
        text.graphic = bool(graphic)


@statement(
    "WIDTH",
    "WIDTH 40|80[,20|25]\nWIDTH device$,columns\nWIDTH #file,columns",
    example='WIDTH 40,25:PRINT "WIDE"',
    cost=40,
)
def width(files: Files, first: int | bytes | None = None, second: int | None = None) -> None:
    """Sets the text screen's size and clears it, or sets the line width of a device or file."""
    text = files.pc.text
    names_file = isinstance(first, bytes) or first in range(_HIGHEST_FILE_NUMBER + 1)
    if names_file and first is not None and second is not None:
        files.set_width(first, second)
        return
    if isinstance(first, bytes) or (first is None and second is None):
        raise BasicError(Error.MISSING_OPERAND, "WIDTH needs a number of columns")
    if first not in (None, 40, 80) or second not in (None, 20, 25):
        raise illegal("the screen has 40 or 80 columns, and 20 or 25 rows")
    text.set_size(first or text.width, second or text.height)


@statement(
    "COLOR@",
    "COLOR@(column1,row1)-(column2,row2)[,code]",
    example='CLS:PRINT "RED":COLOR@(0,0)-(2,0),2',
    cost=4,
)
def color_at(
    pc: Computer, first: Point, second: Point, code: Annotated[int, Between(0, 7)] = 7
) -> None:
    """Gives a rectangle of text, and any monochrome graphics under it, a code as in COLOR."""
    text = pc.text
    if first.relative or second.relative:
        raise BasicError(Error.SYNTAX, "COLOR@ takes no STEP")
    columns, rows = _span(first.x, second.x, text.width), _span(first.y, second.y, text.height)
    text.restyle(columns, rows, code)


def _span(one: float, other: float, size: int) -> range:
    low, high = sorted((to_integer(one), to_integer(other)))
    if low < 0 or high >= size:
        raise illegal("a corner is off the text screen")
    return range(low, high + 1)


@statement("KEY", "KEY number,text$", example='KEY 1,"files"+CHR$(13)')
def key(pc: Computer, number: Annotated[int, Between(1, 10)], text: bytes) -> None:
    """Sets what a function key types: up to 15 bytes."""
    pc.keyboard.function_keys[number - 1] = text[:_LONGEST_KEY]


@statement("KEY LIST", "KEY LIST", example="KEY LIST", cost=40)
def key_list(pc: Computer) -> None:
    """Prints what the ten function keys type."""
    for text in pc.keyboard.function_keys:
        if text:
            pc.text.show(text)
        pc.text.newline()


@statement("COPY", "COPY [form]", example="CIRCLE(320,200),100:COPY", cost=4000)
def copy(pc: Computer, _form: Annotated[int, Between(1, 5)] = 3) -> None:
    """Saves the screen as a PNG file in the current folder, where the original printed it. Every
    form saves both text and graphics."""
    from n88py.hardware.picture import save_copy

    try:
        if not pc.host.take_picture():
            pc.host.notify(Message("Saved the screen as {}", save_copy(pc)))
    except OSError as error:
        raise BasicError(Error.DISK_IO, "cannot save the picture: {}", reason(error)) from error
