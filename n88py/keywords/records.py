"""The records of random files, their fields, and numbers packed for them."""

from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.builder import Label
from n88py.compiler.declarations import Double, Effect, Single, function, statement
from n88py.compiler.ir import Callee, Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.keywords.data_files import RANDOM, channel_of
from n88py.runtime import doubles, mbf
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.kernels import kernel
from n88py.runtime.program import Program
from n88py.runtime.types import MAX_STRING, Type
from n88py.runtime.variable_area import Overlays, VariableArea
from n88py.runtime.variables import Reference
from n88py.storage.files.open_files import Files
from n88py.storage.files.streams.channel import Channel
from n88py.storage.files.streams.fields import Fields
from n88py.syntax import tree

_MOST_FOLLOWED = 40
"""The compiled code of one GET refreshes at most this many variables, and Python the rest."""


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
    pc, files = code.part(Computer), code.part(Files)
    code.do(_lay_out, pc, files, number, *fields, needs_native_exit=True)


def _field(width: int, variable: Reference) -> tuple[int, Reference]:
    if variable.type is not Type.STRING:
        raise BasicError(Error.TYPE_MISMATCH, "{} is not a string", variable.holder.name)
    return width, variable


def _lay_out(pc: Computer, files: Files, number: int, *layout: tuple[int, Reference]) -> None:
    if number:
        files.stream(number)
    files.fields.lay_out(number, list(layout))
    pc.memory.variables.add_records(files.fields)


@statement(
    "LSET",
    "LSET variable$=text$",
    example=RANDOM + 'LSET N$="LEFT":PRINT "[";N$;"]"',
    effects=Effect.ASSIGNS,
)
def left_set(code: Translator, variable: tree.Variable, text: tree.Expression) -> None:
    """Puts text at the left of a field, or of any string, whose length stays the same."""
    _justify(code, variable, text, right=False)


@statement(
    "RSET",
    "RSET variable$=text$",
    example=RANDOM + 'RSET N$="RIGHT":PRINT "[";N$;"]"',
    effects=Effect.ASSIGNS,
)
def right_set(code: Translator, variable: tree.Variable, text: tree.Expression) -> None:
    """Puts text at the right of a field, or of any string, whose length stays the same."""
    _justify(code, variable, text, right=True)


def _justify(code: Translator, node: tree.Variable, text: tree.Expression, right: bool) -> None:
    variable = arithmetic.string(code.lvalue(node))
    value = arithmetic.string(code.value(text))
    new = ir.call(_fitted, Kind.STRING, value, ir.length(variable), right)
    overwrite(code, node, variable, new)


@kernel
def _fitted(text: bytes, width: int, right: int) -> bytes:
    return text[:width].rjust(width) if right else text[:width].ljust(width)


def overwrite(code: Translator, node: tree.Variable, variable: Expr, new: Expr) -> None:
    """Changes a string but not its length. A FIELD variable stays part of its record."""
    fields, reference = code.part(Files).fields, code.reference(node, variable)
    area = code.part(Computer).memory.variables
    overlays = ir.load(area.overlays, Kind.INT)
    plain = code.skip_if(overlays.equals(Overlays.NONE.value))
    code.branch(overlays.equals(Overlays.ANY.value), redirected := Label(), rare=True)
    field = code.looked_up(fields.of, reference)
    in_field = Callee(fields.overwrite, pure=False)
    code.assign(variable, ir.call(in_field, Kind.STRING, field, variable, new))
    code.jump(done := Label())
    code.mark(redirected)
    in_memory = Callee(_overwrite_in_memory, pure=False, needs_native_exit=True)
    code.assign(variable, ir.call(in_memory, Kind.STRING, area, fields, reference, new))
    code.jump(done)
    code.mark(plain)
    code.assign(variable, new)
    code.mark(done)


def _overwrite_in_memory(
    area: VariableArea, fields: Fields, variable: Reference, new: bytes
) -> bytes:
    """Overwrites a string that may lie anywhere, because the program changed a descriptor."""
    area.overwrite(variable, new)
    return fields.overwrite(fields.of(variable), variable.get(), new)


@statement(
    "GET",
    "GET [#]file[,record]",
    example=RANDOM + 'LSET N$="FIRST":PUT #1,1:LSET N$=""\nGET #1,1:PRINT N$',
    cost=10,
    effects=Effect.FILES,
)
def get(code: Translator, number: inline.Integer, record: inline.Number | None = None) -> None:
    """Reads a record of a random file into its fields, by default the next one. From KYBD: the
    second argument is how many keys to take."""
    fields, number = code.part(Files).fields, code.to_temp(number)
    record = _record(code, record)
    code.do(_get, channel_of(code, number), record)
    names = {code.settings.typed(name) for name in _laid_out(code.program, number)}
    strings = sorted(name for name in names if name.endswith("$"))
    for scalar in map(code.state.variables.scalar, strings[:_MOST_FOLLOWED]):
        field, variable = fields.of(Reference(scalar)), ir.load(scalar.cell, Kind.STRING)
        follow = Callee(fields.follow, pure=False)
        code.assign(variable, ir.call(follow, Kind.STRING, number, field, variable))
    code.do(fields.follow_the_rest, number)


def _laid_out(program: Program, file: Expr) -> list[str]:
    """Returns the plain variables that the program's FIELDs are likely to lay over this file."""
    if _laid_out not in program.derived:
        statements = program.walk(names=frozenset(["FIELD"]))
        program.derived[_laid_out] = [
            (found.arguments[0], node.name)
            for _, found in statements
            for node in found.arguments[2::2]
            if isinstance(node, tree.Variable) and not node.subscripts
        ]
    return [
        name
        for number, name in program.derived[_laid_out]
        if not (file.constant and isinstance(number, tree.Number) and number.text != str(file.data))
    ]


@kernel
def _get(channel: Channel, record: int | None) -> None:
    channel.records.get(record)


@statement(
    "PUT",
    "PUT [#]file[,record]",
    example=RANDOM + 'LSET N$="THIRD":PUT #1,3:PRINT LOF(1)',
    cost=10,
    effects=Effect.FILES,
)
def put(code: Translator, number: inline.Integer, record: inline.Number | None = None) -> None:
    """Writes the fields as a record from 1 to 65000, by default the next one. To SCRN: and LPT1:
    the second argument is how many bytes to send."""
    number = code.to_temp(number)
    record = _record(code, record)
    code.do(_put, channel_of(code, number), record)


@kernel
def _put(channel: Channel, record: int | None) -> None:
    channel.records.put(record)


def _record(code: Translator, record: Expr | None) -> Expr | None:
    """Converts a record number, which may be larger than an integer."""
    return None if record is None else code.to_temp(arithmetic.integer(record, -32768, 65535))


@function("MKI$", "MKI$(n)", example="PRINT CVI(MKI$(300))")
@kernel
def mki(value: int) -> bytes:
    """Packs an integer into 2 bytes, for a random file."""
    return mbf.integer_bytes(value)


@function("MKS$", "MKS$(x)", example="PRINT CVS(MKS$(1.5))")
@kernel
def mks(value: Single) -> bytes:
    """Packs a single into the original's 4 bytes, for a random file."""
    return mbf.double_bytes(doubles.from_float(value))[4:]


@function("MKD$", "MKD$(x)", example="PRINT CVD(MKD$(1.5#))")
@kernel
def mkd(value: Double) -> bytes:
    """Packs a double into the original's 8 bytes, for a random file."""
    return mbf.double_bytes(int(value))


@function("CVI", "CVI(bytes$)", example="PRINT CVI(MKI$(300))")
@kernel
def cvi(data: bytes) -> int:
    """Gives the integer that MKI$ packed."""
    return mbf.integer_in(_first(data, 2))


@function("CVS", "CVS(bytes$)", example="PRINT CVS(MKS$(1.5))")
@kernel
def cvs(data: bytes) -> Single:
    """Gives the single that MKS$ packed."""
    return doubles.to_float(mbf.double_in(_first(data, 4)))


@function("CVD", "CVD(bytes$)", example="PRINT CVD(MKD$(1.5#))")
@kernel
def cvd(data: bytes) -> Double:
    """Gives the double that MKD$ packed."""
    return mbf.double_in(_first(data, 8))


@kernel
def _first(data: bytes, count: int) -> bytes:
    if len(data) < count:
        raise illegal("{} bytes are needed", count)
    return data[:count]
