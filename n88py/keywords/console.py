"""Reading the keyboard, or a file in its place."""

from collections.abc import Iterator
from itertools import accumulate
from operator import getitem
from typing import Annotated

from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.arithmetic import kind_of
from n88py.compiler.declarations import Between, Effect, Position, function, statement
from n88py.compiler.ir import Callee, Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.keywords.data_files import channel_of
from n88py.messages import Message
from n88py.runtime import code_address, saved
from n88py.runtime.data import read_answers
from n88py.runtime.types import Type
from n88py.storage.files.open_files import Files
from n88py.storage.files.streams.channel import Channel
from n88py.syntax import tree

_Tenths = Annotated[Expr, Annotated[int, Between(0, 32767)]]
_Count = Annotated[Expr, Position]
_ASKING, _READING = Effect.ASSIGNS | Effect.ASKS, Effect.ASSIGNS | Effect.FILES
_TIMED = Effect.ASSIGNS | Effect.BRANCHES | Effect.WAITS
_LONGEST_ANSWER = 254
_WRITTEN = 'OPEN "NOTE" FOR OUTPUT AS #1:WRITE #1,"PEAR",3:CLOSE\nOPEN "NOTE" FOR INPUT AS #1\n'


@statement(
    "INPUT",
    'INPUT[;] ["prompt";|,]variable[,variable...]',
    example='INPUT "AGE";A:PRINT A*12',
    effects=_ASKING,
)
def input_(
    code: Translator, stay: str | None, prompt: tree.Prompt | None, *variables: tree.Variable
) -> None:
    """Asks for values, typed on one line between commas. A comma after the prompt drops the ?.

    After INPUT; the cursor stays at the end of the answer.
    """
    _input(code, None, prompt, variables, bool(stay))


@statement(
    "INPUT WAIT",
    'INPUT WAIT tenths,["prompt";|,]variable[,variable...]',
    example='INPUT WAIT 10,"QUICK";A:PRINT "IN TIME"',
    effects=_TIMED,
)
def input_wait(
    code: Translator, tenths: _Tenths, prompt: tree.Prompt | None, *variables: tree.Variable
) -> None:
    """Works like INPUT with a time limit, after which the rest of the line is skipped."""
    _input(code, _deadline(code, tenths), prompt, variables)


@statement(
    "LINE INPUT",
    'LINE INPUT[;] ["prompt";]variable$',
    example='LINE INPUT "NAME: ";N$',
    effects=_ASKING,
)
def line_input(
    code: Translator, stay: str | None, prompt: tree.Prompt | None, variable: tree.Variable
) -> None:
    """Asks for a whole line, commas and quotes included."""
    _line_input(code, None, prompt, variable, bool(stay))


@statement("KINPUT", "KINPUT variable$", example="KINPUT N$:PRINT N$", effects=_ASKING)
def kinput(code: Translator, variable: tree.Variable) -> None:
    """Asks for a line that may hold kanji, typed with your system's input method."""
    _line_input(code, None, None, variable)


@statement(
    "LINE INPUT WAIT",
    'LINE INPUT WAIT tenths,["prompt";]variable$',
    example='LINE INPUT WAIT 10,"QUICK: ";A$',
    effects=_TIMED,
)
def line_input_wait(
    code: Translator, tenths: _Tenths, prompt: tree.Prompt | None, variable: tree.Variable
) -> None:
    """Works like LINE INPUT with a time limit, after which the rest of the line is skipped."""
    _line_input(code, _deadline(code, tenths), prompt, variable)


def ask(
    code: Translator,
    question: bytes,
    types: list[Type],
    deadline: Expr | None = None,
    stay: bool = False,
) -> Iterator[Expr]:
    """Emits steps that ask until the answer has values of these types, and yields the values."""
    again = code.mark()
    line = _read_line(code, question, deadline, stay)
    answers = code.to_temp(ir.call(read_answers, Kind.OBJECT, line, types))
    understood = code.skip_if(ir.call(len, Kind.INT, answers) > 0)
    code.do(_ask_again, code.part(Computer))
    code.safepoint(again)
    code.mark(understood)
    for index, type in enumerate(types):
        yield code.arithmetic.read(ir.call(getitem, Kind.STRING, answers, index), kind_of(type))


def _ask_again(pc: Computer) -> None:
    pc.text.say(b"?Redo from start")


def _input(
    code: Translator,
    deadline: Expr | None,
    prompt: tree.Prompt | None,
    variables: tuple[tree.Variable, ...],
    stay: bool = False,
) -> None:
    question = _prompt(prompt) + (b"" if prompt and prompt.separator == "," else b"? ")
    types = [Type(code.settings.typed(variable.name)[-1]) for variable in variables]
    for variable, answer in zip(variables, ask(code, question, types, deadline, stay), strict=True):
        code.store(code.variable(variable), answer)


def _line_input(
    code: Translator,
    deadline: Expr | None,
    prompt: tree.Prompt | None,
    variable: tree.Variable,
    stay: bool = False,
) -> None:
    target = arithmetic.string(code.lvalue(variable))
    line = _read_line(code, _prompt(prompt), deadline, stay)
    code.store(target, ir.call(bytes, Kind.STRING, line))


def _prompt(prompt: tree.Prompt | None) -> bytes:
    return prompt.text if prompt else b""


def _deadline(code: Translator, tenths: Expr) -> Expr:
    now = code.result_of(code.part(Computer).clock.now, Kind.FLOAT)
    return code.to_temp(now + tenths / 10)


def _read_line(code: Translator, question: bytes, deadline: Expr | None, stay: bool) -> Expr:
    pc = code.part(Computer)
    code.do(pc.editor.ask, question, deadline)
    read = Callee(_typed_line, pure=False, needs_native_exit=True)
    line = code.result_of(read, Kind.OBJECT, pc, stay)
    if deadline is not None:
        timed_out = ir.call(isinstance, Kind.INT, line, type(None)) > 0
        code.branch(timed_out, code.program.after_line(code_address.line_of(code.here)))
    return line


@saved.awaits_keys
def _typed_line(pc: Computer, stay: bool) -> bytes | None:
    editor = pc.editor
    line = editor.read_line(lambda: pc.await_key(editor.deadline), whole_screen=False, stay=stay)
    if line is None:
        return None
    characters = pc.text.split(line.rstrip(b" "))
    ends = accumulate(map(len, characters))
    kept = [c for c, end in zip(characters, ends, strict=True) if end <= _LONGEST_ANSWER]
    if kept != characters:
        pc.host.notify(
            Message("An answer holds {} bytes, so the rest was left out.", _LONGEST_ANSWER)
        )
    return b"".join(kept)


@statement(
    "INPUT#",
    "INPUT #file,variable[,variable...]",
    example=_WRITTEN + "INPUT #1,A$,N",
    effects=_READING,
)
def input_file(code: Translator, file: inline.Integer, *variables: tree.Variable) -> None:
    """Reads items from a sequential file."""
    channel = channel_of(code, file)
    for node in variables:
        variable = code.lvalue(node)
        is_number = variable.kind is not Kind.STRING
        text = code.result_of(Channel.read_field, Kind.STRING, channel, is_number)
        code.store(variable, code.arithmetic.read(text, variable.kind))


@statement(
    "LINE INPUT#",
    "LINE INPUT #file,variable$",
    example=_WRITTEN + "LINE INPUT #1,A$",
    effects=_READING,
)
def line_input_file(code: Translator, file: inline.Integer, variable: tree.Variable) -> None:
    """Reads a line from a sequential file."""
    channel = channel_of(code, file)
    target = arithmetic.string(code.lvalue(variable))
    code.store(target, code.result_of(Channel.read_line, Kind.STRING, channel))


@function(
    "INKEY$",
    "INKEY$",
    example='K$=INKEY$:IF K$="" THEN PRINT "NO KEY"',
    effects=Effect.POLLS | Effect.CONSUMES,
    idle=lambda: b"",
)
def inkey(pc: Computer) -> bytes:
    """Gives the next key typed, or "" if there is none. It does not wait."""
    pc.poll_keys()
    return bytes([pc.keyboard.take()]) if pc.keyboard.buffer else b""


@function(
    "INPUT$",
    "INPUT$(count[,#file])",
    example="K$=INPUT$(1):PRINT ASC(K$)",
    effects=Effect.ASKS | Effect.CONSUMES,
)
def input_bytes(code: Translator, count: _Count, file: inline.Integer | None) -> Expr:
    """Waits for count keys without showing them, or reads count bytes from a file."""
    if file is None:
        return code.result_of(_typed_keys, Kind.STRING, code.part(Computer), count)
    return code.result_of(_read_bytes, Kind.STRING, code.part(Files), count, file)


@saved.awaits_keys
def _typed_keys(pc: Computer, count: int) -> bytes:
    pc.await_key(count=count)
    return bytes(pc.keyboard.take() for _ in range(count))


def _read_bytes(files: Files, count: int, file: int) -> bytes:
    return files.input(file).read(count)
