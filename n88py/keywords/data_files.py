"""Opening and closing files, and the records of random ones."""

from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.declarations import Byte, Effect, Single, StringReference, function, statement
from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import kernel
from n88py.runtime.numbers import to_integer
from n88py.runtime.types import MAX_STRING, Type
from n88py.runtime.variables import Reference
from n88py.storage.files import Files
from n88py.storage.streams.channel import Channel
from n88py.syntax import tree

_SEQUENTIAL = 'OPEN "NOTE" FOR OUTPUT AS #1:PRINT #1,"HELLO":CLOSE\nOPEN "NOTE" FOR INPUT AS #1\n'
_RANDOM = 'OPEN "CARDS" AS #1:FIELD #1,8 AS N$\n'


@statement(
    "OPEN",
    "OPEN name$ [FOR INPUT|OUTPUT|APPEND] AS [#]file",
    example=_SEQUENTIAL + "LINE INPUT #1,A$:PRINT A$",
    cost=20,
    effects=Effect.FILES,
)
def open_file(files: Files, name: bytes, mode: str | None, number: int) -> None:
    """Gives a file, or SCRN:, KYBD: or LPT1:, a number from 1 to 15. OUTPUT starts the file afresh;
    INPUT and APPEND need it to exist. Without FOR it is a random file of 256-byte records."""
    if mode not in (None, "INPUT", "OUTPUT", "APPEND"):
        raise BasicError(Error.SYNTAX, "FOR is followed by INPUT, OUTPUT or APPEND")
    files.open(number, name, mode)


@statement("CLOSE", "CLOSE [[#]file,...]", example='OPEN "NOTE" FOR OUTPUT AS #1:CLOSE #1', cost=20)
def close(files: Files, *numbers: int) -> None:
    """Closes the files, or without a number all of them."""
    files.close(*numbers)


@statement(
    "FIELD",
    "FIELD [#]file,width AS variable$[,width AS variable$...]",
    example='OPEN "CARDS" AS #1\nFIELD #1,8 AS N$,2 AS A$\nLSET N$="KEN":LSET A$=MKI$(41):PUT #1',
    effects=Effect.ASSIGNS,
)
def field(code: Translator, number: inline.Integer, *layout: tree.Expression) -> None:
    """Lays string variables over a file's record, from its start. GET fills them, and LSET and RSET
    change them; any other assignment detaches one. File 0 is the sector of DSKI$ and DSKO$."""
    widths = [arithmetic.between(code.value(node), 0, MAX_STRING) for node in layout[::2]]
    variables = [node for node in layout[1::2] if isinstance(node, tree.Variable)]
    references = [code.reference(node, code.variable(node)) for node in variables]
    fields = [ir.call(_field, Kind.OBJECT, *pair) for pair in zip(widths, references, strict=True)]
    code.do(_lay_out, code.part(Files), number, *fields, needs_native_exit=True)


def _field(width: int, variable: Reference) -> tuple[int, Reference]:
    return width, _string(variable)


def _lay_out(files: Files, number: int, *fields: tuple[int, Reference]) -> None:
    files.lay_out(number, list(fields))


@statement(
    "LSET",
    "LSET variable$=text$",
    example=_RANDOM + 'LSET N$="LEFT":PRINT "[";N$;"]"',
    effects=Effect.ASSIGNS,
)
def left_set(files: Files, variable: StringReference, text: bytes) -> None:
    """Puts text at the left of a field, or of any string, whose length stays the same."""
    width = len(_string(variable).get())
    files.overwrite(variable, text[:width].ljust(width))


@statement(
    "RSET",
    "RSET variable$=text$",
    example=_RANDOM + 'RSET N$="RIGHT":PRINT "[";N$;"]"',
    effects=Effect.ASSIGNS,
)
def right_set(files: Files, variable: StringReference, text: bytes) -> None:
    """Puts text at the right of a field, or of any string, whose length stays the same."""
    width = len(_string(variable).get())
    files.overwrite(variable, text[:width].rjust(width))


@statement(
    "GET",
    "GET [#]file[,record]",
    example=_RANDOM + 'LSET N$="FIRST":PUT #1,1:LSET N$=""\nGET #1,1:PRINT N$',
    cost=10,
    effects=Effect.FILES,
)
def get(files: Files, number: int, record: float | None = None) -> None:
    """Reads a record of a random file into its fields, by default the next one. From KYBD: the
    second argument is how many keys to take."""
    files.stream(number).get(_record(record))


@statement(
    "PUT",
    "PUT [#]file[,record]",
    example=_RANDOM + 'LSET N$="THIRD":PUT #1,3:PRINT LOF(1)',
    cost=10,
    effects=Effect.FILES,
)
def put(files: Files, number: int, record: float | None = None) -> None:
    """Writes the fields as a record from 1 to 65000, by default the next one. To SCRN: and LPT1:
    the second argument is how many bytes to send."""
    files.stream(number).put(_record(record))


@function(
    "EOF", "EOF(file)", example=_SEQUENTIAL + "WHILE NOT EOF(1):LINE INPUT #1,A$:PRINT A$:WEND"
)
def end_of_file(code: Translator, number: inline.Integer) -> Expr:
    """-1 when an input file has nothing more to read, and else 0."""
    number = code.to_temp(number)
    return code.result_of(_at_end, Kind.INT, code.part(Files), number, channel_of(code, number))


@kernel
def _at_end(files: Files, number: int, channel: Channel) -> int:
    return 0 if channel.cursor.left else -files.stream(number).at_end()


def channel_of(code: Translator, number: Expr) -> Expr:
    """With a constant number it is known when compiling, and kernels can use it."""
    files = code.part(Files)
    if number.constant:
        return ir.const(files.channel(number.data))
    return code.result_of(files.channel, Kind.OBJECT, number)


@function("LOC", "LOC(file)", example=_RANDOM + "PUT #1,5:PRINT LOC(1)")
def location(files: Files, number: int) -> Single:
    """The last record of a random file that was read or written. For a sequential file it counts
    the 256-byte sectors passed, and for KYBD: the keys that wait."""
    return float(files.stream(number).position())


@function("LOF", "LOF(file)", example=_RANDOM + "PUT #1,5:PRINT LOF(1)")
def length_of_file(files: Files, number: int) -> Single:
    """The length of a file in 256-byte records or sectors, not in bytes."""
    return float(files.stream(number).length())


@function("FPOS", "FPOS(file)", example=_RANDOM + "PUT #1,5:PRINT FPOS(1)")
def file_position(files: Files, number: int) -> Single:
    """The sector that a file has reached, counted from its start. For LPT1: it is the column."""
    return location(files, number)


@function("LPOS", "LPOS(dummy)", example="PRINT LPOS(0)")
def printer_position(files: Files, dummy: float) -> int:
    """The column that the printer has reached, from 0."""
    return min(files.printer.column, 32767)


@statement("WIDTH LPRINT", "WIDTH LPRINT columns", example="WIDTH LPRINT 40")
def printer_width(files: Files, columns: Byte) -> None:
    """Breaks the printer's lines at this width. With 0 or 255 they are never broken."""
    files.set_width(b"LPT1:", columns)


def _string(variable: Reference) -> Reference:
    if variable.type is not Type.STRING:
        raise BasicError(Error.TYPE_MISMATCH, f"{variable.holder.name} is not a string")
    return variable


def _record(record: float | None) -> int | None:
    """Record numbers go beyond the range of an integer."""
    return None if record is None else to_integer(record, high=65535)
