"""Opening and closing files, and asking about them."""

from n88py.compiler import inline
from n88py.compiler.declarations import Byte, Effect, Single, function, statement
from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import kernel
from n88py.storage.files.open_files import Files
from n88py.storage.files.streams.channel import Channel

_SEQUENTIAL = 'OPEN "NOTE" FOR OUTPUT AS #1:PRINT #1,"HELLO":CLOSE\nOPEN "NOTE" FOR INPUT AS #1\n'
RANDOM = 'OPEN "CARDS" AS #1:FIELD #1,8 AS N$\n'


@statement(
    "OPEN",
    "OPEN name$ [FOR INPUT|OUTPUT|APPEND] AS [#]file",
    example=_SEQUENTIAL + "LINE INPUT #1,A$:PRINT A$",
    cost=20,
    effects=Effect.FILES,
    paths=(0,),
)
def open_file(files: Files, name: bytes, mode: str | None, number: int) -> None:
    """Gives a file, or SCRN:, KYBD: or LPT1:, a number from 1 to 15. OUTPUT starts the file afresh;
    INPUT and APPEND need it to exist. Without FOR it is a random file of 256-byte records."""
    if mode not in (None, "INPUT", "OUTPUT", "APPEND"):
        raise BasicError(Error.SYNTAX, "FOR is followed by INPUT, OUTPUT or APPEND")
    files.open(number, name, mode)


@statement("CLOSE", "CLOSE [[#]file,...]", example='OPEN "NOTE" FOR OUTPUT AS #1:CLOSE #1', cost=20)
def close(files: Files, *numbers: int) -> None:
    """Closes those files. Without a number it closes all files."""
    files.close(*numbers)


@function(
    "EOF", "EOF(file)", example=_SEQUENTIAL + "WHILE NOT EOF(1):LINE INPUT #1,A$:PRINT A$:WEND"
)
def end_of_file(code: Translator, number: inline.Integer) -> Expr:
    """Gives -1 if an input file has nothing more to read, or else 0."""
    number = code.to_temp(number)
    return code.result_of(_at_end, Kind.INT, code.part(Files), number, channel_of(code, number))


@kernel
def _at_end(files: Files, number: int, channel: Channel) -> int:
    return 0 if channel.cursor.left else -files.stream(number).at_end()


def channel_of(code: Translator, number: Expr) -> Expr:
    return code.looked_up(code.part(Files).channel, number)


@function("LOC", "LOC(file)", example=RANDOM + "PUT #1,5:PRINT LOC(1)")
def location(files: Files, number: int) -> Single:
    """Gives the last record of a random file that was read or written. For a sequential file it
    counts the 256-byte sectors passed, and for KYBD: the keys that wait."""
    return float(files.stream(number).position())


@function("LOF", "LOF(file)", example=RANDOM + "PUT #1,5:PRINT LOF(1)")
def length_of_file(files: Files, number: int) -> Single:
    """Gives the length of a file in 256-byte records or sectors, not in bytes."""
    return float(files.stream(number).length())


@function("FPOS", "FPOS(file)", example=RANDOM + "PUT #1,5:PRINT FPOS(1)")
def file_position(files: Files, number: int) -> Single:
    """Gives the sector that a file has reached from its start. For LPT1: it gives the column."""
    return location(files, number)


@function("LPOS", "LPOS(dummy)", example="PRINT LPOS(0)")
def printer_position(files: Files, dummy: float) -> int:
    """Gives the column that the printer has reached, from 0."""
    return min(files.printer.column, 32767)


@statement("WIDTH LPRINT", "WIDTH LPRINT columns", example="WIDTH LPRINT 40")
def printer_width(files: Files, columns: Byte) -> None:
    """Breaks the printer's lines at this width. With 0 or 255 they are never broken."""
    files.set_width(b"LPT1:", columns)
