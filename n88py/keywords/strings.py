"""String functions. They count bytes."""

import re

from n88py.charset import PAIR, from_jis
from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.declarations import Effect, function, statement
from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.keywords.records import overwrite
from n88py.runtime import reading
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.formatting import PLAIN, format_number
from n88py.runtime.types import MAX_STRING
from n88py.syntax import tree

_ALL = ir.const(MAX_STRING)


@function("LEN", "LEN(text$)", example='PRINT LEN("PC-98")')
def len_(code: Translator, text: inline.String) -> Expr:
    """Gives the number of bytes in a string. A kanji has two."""
    return ir.length(text)


@function("ASC", "ASC(text$)", example='PRINT ASC("A")')
def asc(code: Translator, text: inline.String) -> Expr:
    """Gives the code of the first byte."""
    return ir.guard(ir.within(ir.length(text), 1), ir.byte(text, 0), _no_character, text)


def _no_character(text: bytes) -> int:
    raise illegal("the string is empty")


@function("CHR$", "CHR$(code)", example="PRINT CHR$(65)")
def chr_(code: Translator, value: inline.Number) -> Expr:
    """Gives the character with a code from 0 to 255, or the kanji with a JIS or Shift-JIS code."""
    number = arithmetic.integer(value, -32768, 65535)
    return ir.guard(ir.within(number, 0, 255), ir.character(number), _kanji, number, bounds=(1, 2))


def _kanji(number: int) -> bytes:
    pair = (number & 0xFFFF).to_bytes(2, "big")
    if re.fullmatch(rb"[!-~]{2}", pair):
        return from_jis(number)
    if not re.fullmatch(PAIR, pair):
        error = Error.OVERFLOW if number > 32767 else Error.ILLEGAL_FUNCTION_CALL
        raise BasicError(error, "no character has the code {}", number)
    return pair


@function("LEFT$", "LEFT$(text$,count)", example='PRINT LEFT$("PC-98",2)')
def left(code: Translator, text: inline.String, count: inline.Byte) -> Expr:
    """Gives the first bytes of a string."""
    return ir.part(text, 0, count)


@function("RIGHT$", "RIGHT$(text$,count)", example='PRINT RIGHT$("PC-98",2)')
def right(code: Translator, text: inline.String, count: inline.Byte) -> Expr:
    """Gives the last bytes of a string."""
    length = ir.length(text)
    return ir.part(text, length - ir.minimum(length, count), _ALL)


@function("MID$", "MID$(text$,position[,count])", example='PRINT MID$("PC-9801",4,2)')
def mid(
    code: Translator, text: inline.String, position: inline.Position, count: inline.Byte = _ALL
) -> Expr:
    """Gives the bytes from a position on. The first position is 1."""
    start = position - 1
    return ir.part(text, start, start + count)


@statement(
    "MID=",
    "MID$(v$,position[,count])=text$",
    example='A$="PC-88":MID$(A$,4)="9":PRINT A$',
    effects=Effect.ASSIGNS,
)
def replace(
    code: Translator,
    variable: tree.Variable,
    position: tree.Expression,
    count: tree.Expression | None,
    text: tree.Expression,
) -> None:
    """Overwrites a part of a string variable, whose length stays the same."""
    whole = arithmetic.string(code.lvalue(variable))
    start = arithmetic.between(code.value(position), 1, MAX_STRING) - 1
    most = _ALL if count is None else arithmetic.between(code.value(count), 0, MAX_STRING)
    new, length = arithmetic.string(code.value(text)), ir.length(whole)
    start = ir.guard(start < length, start, _past_the_end, start)
    size = ir.minimum(ir.minimum(ir.length(new), most), length - start)
    if code.names.get(new) == code.names[whole] and new.op is whole.op:
        is_itself = new.args[0].equals(whole.args[0]) if new.args else ir.TRUE
        new = ir.select(is_itself, ir.call(_overlapped, Kind.STRING, whole, start), new)
    head = ir.join(ir.part(whole, 0, start), ir.part(new, 0, size))
    changed = ir.join(head, ir.part(whole, start + size, _ALL))
    overwrite(code, variable, whole, changed)


def _overlapped(text: bytes, start: int) -> bytes:
    """The original copies byte by byte, so a string that is copied onto itself repeats its head."""
    return (text[:start] * len(text))[: len(text)] or text


def _past_the_end(start: int) -> int:
    raise illegal("the string has no position {}", start + 1)


@function("INSTR", "INSTR([position,]text$,sought$)", example='PRINT INSTR("PC-98","9")')
def instr(code: Translator, *arguments: inline.Value) -> Expr:
    """Gives the position of one string in another, or 0."""
    if len(arguments) not in (2, 3):
        raise BasicError(Error.SYNTAX, "INSTR takes two or three values")
    start = arithmetic.between(arguments[0] if arguments[2:] else ir.const(1), 1, MAX_STRING) - 1
    text, sought = map(arithmetic.string, arguments[-2:])
    found = ir.find(text, sought, start)
    return ir.select((found < ir.length(text)), found + 1, 0)


@function("STRING$", "STRING$(count,text$|code)", example='PRINT STRING$(20,"-")')
def string(code: Translator, count: inline.Byte, what: inline.Value) -> Expr:
    """Repeats one byte count times."""
    byte = asc(code, what) if what.kind is Kind.STRING else arithmetic.between(what, 0, 255)
    return ir.repeat(byte, count)


@function("SPACE$", "SPACE$(count)", example='PRINT "A";SPACE$(3);"B"')
def space(code: Translator, count: inline.Byte) -> Expr:
    """Gives a string of spaces."""
    return ir.repeat(ir.const(ord(" ")), count)


@function("HEX$", "HEX$(n)", example="PRINT HEX$(255)")
def hex_(code: Translator, number: inline.Unsigned) -> Expr:
    """Writes a 16-bit number in hexadecimal."""
    return ir.digits(number, 16)


@function("OCT$", "OCT$(n)", example="PRINT OCT$(8)")
def oct_(code: Translator, number: inline.Unsigned) -> Expr:
    """Writes a 16-bit number in octal."""
    return ir.digits(number, 8)


@function("STR$", "STR$(x)", example='PRINT "["+STR$(1.5)+"]"')
def str_(code: Translator, x: inline.Number) -> Expr:
    """Gives a number as PRINT shows it, with a space or a minus in front."""
    general = ir.call(format_number, Kind.STRING, x, arithmetic.type_of(x), bounds=(2, 23))
    if x.kind is Kind.DOUBLE or x.constant:
        return general
    is_plain, size = ir.within(x, -PLAIN, PLAIN), abs(x)
    if x.kind is not Kind.INT:
        is_plain &= ir.floor(x).equals(x)
        size = ir.round_to_int(arithmetic.host_number(size), (0, PLAIN))
    digits = ir.join(ir.select(x < 0, b"-", b" "), ir.digits(size, 10))
    return ir.select(is_plain, digits, general)


@function("VAL", "VAL(text$)", example='PRINT VAL("1.5")+VAL("&H10")')
def val(code: Translator, text: inline.String) -> Expr:
    """Gives the number that a string starts with, or 0. It is a double only if written as one."""
    text = code.to_temp(text)
    kind = code.assigned_to  # Then A#=VAL(STR$(A)) has no stray digits from a single.
    if kind not in (Kind.SINGLE, Kind.DOUBLE):
        most = reading.SINGLE_DIGITS  # One more place can hold a sign or a point, but no digit.
        short = (ir.length(text) <= most + 1) & (ir.from_digits(text) < 10.0**most)
        double = code.fork(ir.select(short, 0, ir.call(reading.is_double, Kind.INT, text)) > 0)
        kind = Kind.DOUBLE if double else Kind.SINGLE
    return code.arithmetic.convert(code.arithmetic.read(text, kind), kind)
