"""Running, loading and saving whole programs."""

from functools import partial

from n88py import charset
from n88py.compiler import arithmetic, inline
from n88py.compiler.declarations import Effect, NextAddress, OwnAddress, statement
from n88py.compiler.ir import Expr
from n88py.compiler.translator import Translator
from n88py.keywords.editing import existing_lines
from n88py.messages import Message, about
from n88py.messages.characters import MODES
from n88py.runtime import code_address, numbers
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.settings import Settings
from n88py.runtime.state import State
from n88py.runtime.variables import Holder
from n88py.storage.files.open_files import Files
from n88py.storage.formats.listing import Listing
from n88py.syntax import tree
from n88py.workspace.workspace import Workspace

_loading = partial(statement, effects=Effect.JUMPS | Effect.TYPED, paths=(0,))
_SAVED = 'OPEN "TWO.BAS" FOR OUTPUT AS #1:PRINT #1,"900 PRINT A":CLOSE\n'
_CHAINED = _SAVED + 'COMMON A:A=5:CHAIN "TWO"'


@_loading("RUN", "RUN [line|*label]\nRUN file$[,R]", example='10 PRINT "HELLO"\nRUN')
def run(code: Translator, what: tree.Target | tree.Expression | None, option: str = "") -> None:
    """Clears the variables and runs the program, or loads one first. R keeps files open."""
    state, files = code.state, code.part(Files)
    if what is None or isinstance(what, tree.Target):
        code.transfer(_run, state, files, None if what is None else code.program.find(what))
    else:
        name = arithmetic.string(code.value(what))
        code.transfer(_run_file, state, files, code.part(Workspace), name, _keeps_files(option))


def _run(state: State, files: Files, address: CodeAddress | None) -> CodeAddress:
    files.close_all()
    return state.start(address)


def _run_file(
    state: State, files: Files, workspace: Workspace, name: bytes, keep_files: bool
) -> CodeAddress:
    if not keep_files:
        files.close_all()
    workspace.load(name)
    return state.start()


@_loading("LOAD", "LOAD file$[,R]", example=_SAVED + 'LOAD "TWO"')
def load(
    state: State, files: Files, workspace: Workspace, name: bytes, option: str = ""
) -> NextAddress:
    """Replaces the program with one from a file of any form. R runs it and keeps files open."""
    if _keeps_files(option):
        return _run_file(state, files, workspace, name, keep_files=True)
    files.close_all()
    workspace.load(name)
    return code_address.HALT


def _keeps_files(option: str) -> bool:
    if option not in ("", "R"):
        raise BasicError(Error.SYNTAX, "only R can follow the name")
    return bool(option)


@statement("SAVE", "SAVE file$[,A|,P]", example='SAVE "MINE"', effects=Effect.TYPED, paths=(0,))
def save(workspace: Workspace, here: OwnAddress, name: bytes, option: str | None = None) -> None:
    """Saves the program in the form it came in, or with A as text, or with P protected.

    The file that it replaces is kept as an older version, so it can be brought back.
    """
    if option not in (None, "A", "P"):
        raise BasicError(Error.SYNTAX, "only A or P can follow the name")
    workspace.save(name, option, by_user=code_address.line_of(here) == code_address.DIRECT)


@_loading("MERGE", "MERGE file$", example=_SAVED + 'MERGE "TWO"')
def merge(files: Files, workspace: Workspace, name: bytes) -> NextAddress:
    """Adds the lines of a text listing to the program, as if they were typed."""
    workspace.merge(_text_listing(files, name))
    return code_address.HALT


def _text_listing(files: Files, name: bytes) -> Listing:
    listing = files.load_program(name)
    if listing.tokenised:
        raise BasicError(Error.SEQUENTIAL_ONLY, "MERGE needs a program that was saved with ,A")
    for note in listing.notes:
        files.pc.host.notify(note)
    graphic = files.pc.text.graphic
    misread = [
        str(number)
        for number, text in listing.lines.items()
        if charset.decode(text, graphic) != charset.decode(text, listing.graphic)
    ]
    if misread:
        theirs, ours = MODES[listing.graphic], MODES[graphic]
        cause = Message("its {} show as {} here, in line {}", theirs, ours, ", ".join(misread))
        files.pc.host.notify(about(charset.decode(name), cause))
    return listing


@statement(
    "CHAIN",
    "CHAIN [MERGE] file$[,line][,ALL][,DELETE first-last]",
    example=_CHAINED,
    effects=Effect.JUMPS | Effect.ANY_LINES,
    paths=(1,),
)
def chain(
    code: Translator,
    merging: str | None,
    name: inline.String,
    *options: tree.Target | tree.Expression | tree.LineRange | None,
) -> None:
    """Runs another program, which gets the open files and the COMMON variables, or ALL of them.

    With MERGE its lines join the present program, after DELETE has removed some.
    """
    start: tree.Target | Expr | None = None
    everything, deleted = False, None
    for index, option in enumerate(options):
        match option:
            case None:
                pass
            case tree.Variable("ALL", ()):
                everything = True
            case tree.LineRange() if deleted is None:
                deleted = option
            case tree.Label() | tree.LineNumber() if not index:
                start = option
            case _ if not index and isinstance(option, tree.Expression):
                start = arithmetic.number(code.value(option))
            case _:
                cause = Message("only ALL and DELETE can follow the line")
                raise BasicError(Error.SYNTAX, cause, offset=option.offset)
    parts = code.state, code.part(Files), code.part(Workspace)
    code.transfer(_chain, *parts, name, bool(merging), start, everything, deleted)


def _chain(
    state: State,
    files: Files,
    workspace: Workspace,
    name: bytes,
    merging: bool,
    start: tree.Target | float | None,
    everything: bool,
    deleted: tree.LineRange | None,
) -> CodeAddress:
    keep = frozenset(state.variables) if everything else _common_variables(state)
    settings = state.settings
    if merging:
        gone = existing_lines(state.program, deleted) if deleted else []
        state.edit({**dict.fromkeys(gone), **_text_listing(files, name).lines}, keep)
    else:
        workspace.load(name, keep)
        settings = Settings(base=settings.base)
    state.settings = settings
    state.run.enter_program()
    if start is None:
        return state.program.start
    line = start if isinstance(start, tree.Target) else numbers.to_integer(start, 0, 65535)
    return state.program.find(line)


def _common_variables(state: State) -> frozenset[Holder]:
    variables, common = state.variables, set[Holder]()
    for _, found in state.program.walk(names=frozenset(["COMMON"])):
        for shared in found.arguments:
            assert isinstance(shared, tree.Declaration)
            holder = variables.scalar if shared.parameters is None else variables.array
            common.add(holder(state.settings.typed(shared.name)))
    return frozenset(common)


@statement("COMMON", "COMMON variable[,array()...]", example=_CHAINED, effects=Effect.ASSIGNS)
def common(code: Translator, *variables: tree.Declaration) -> None:
    """Names the variables that CHAIN passes on."""


@statement("NEW", "NEW", example="NEW", effects=Effect.JUMPS)
@statement("NEW ON", "NEW ON switches", example="NEW ON 0", effects=Effect.JUMPS)
def new(files: Files, workspace: Workspace, switches: int = 0) -> NextAddress:
    """Removes the program and its variables, and closes all files."""
    files.close_all()
    workspace.empty()
    return code_address.HALT
