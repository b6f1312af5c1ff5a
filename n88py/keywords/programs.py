"""Running, loading and saving whole programs."""

import re
from typing import Any

from n88py import charset
from n88py.compiler import arithmetic, inline
from n88py.compiler.declarations import Here, Onward, statement
from n88py.compiler.translator import Translator
from n88py.keywords.basic import Basic
from n88py.keywords.editing import existing_lines
from n88py.runtime import numbers, places
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.state import Settings
from n88py.runtime.variables import Holder
from n88py.storage.errors import printable
from n88py.storage.listing import Listing
from n88py.syntax import tree

_COMMON = re.compile(rb"COMMON", re.IGNORECASE)
_SAVED = 'OPEN "TWO.BAS" FOR OUTPUT AS #1:PRINT #1,"900 PRINT A":CLOSE\n'


@statement("RUN", "RUN [line|*label]\nRUN file$[,R]", example='10 PRINT "HELLO"\nRUN')
def run(code: Translator, what: Any, option: str = "") -> None:
    """Clears the variables and runs the program, or loads one first. R keeps files open."""
    basic = code.part(Basic)
    if what is None or isinstance(what, tree.Label | tree.Number):
        code.transfer(_run, basic, None if what is None else code.program.find(what))
    else:
        name = arithmetic.string(code.value(what))
        code.transfer(_run_file, basic, name, _keeps_files(option))


def _run(basic: Basic, where: int | None) -> int:
    basic.files.close_all()
    return basic.start(where)


def _run_file(basic: Basic, name: bytes, keep_files: bool) -> int:
    _load(basic, name, keep_files)
    return basic.start()


@statement("LOAD", "LOAD file$[,R]", example=_SAVED + 'LOAD "TWO"')
def load(basic: Basic, name: bytes, option: str = "") -> Onward:
    """Replaces the program with one from a file of any form. R runs it and keeps files open."""
    if _keeps_files(option):
        return _run_file(basic, name, keep_files=True)
    _load(basic, name, keep_files=False)
    return places.HALT


def _load(basic: Basic, name: bytes, keep_files: bool) -> None:
    if not keep_files:
        basic.files.close_all()
    basic.load(basic.files.load_program(name), charset.decode(name))


def _keeps_files(option: str) -> bool:
    if option not in ("", "R"):
        raise BasicError(Error.SYNTAX, "only R can follow the name")
    return bool(option)


@statement("SAVE", "SAVE file$[,A|,P]", example='SAVE "MINE"')
def save(basic: Basic, here: Here, name: bytes, option: str | None = None) -> None:
    """Saves the program in the form it came in, or with A as text, or with P protected.

    `n88py restore` brings back the file that it replaces.
    """
    if option not in (None, "A", "P"):
        raise BasicError(Error.SYNTAX, "only A or P can follow the name")
    listing = basic.listing
    basic.files.save_program(name, listing, option, by_user=places.line_of(here) == places.DIRECT)
    basic.origin, basic.name = listing, charset.decode(name)


@statement("MERGE", "MERGE file$", example=_SAVED + 'MERGE "TWO"')
def merge(basic: Basic, name: bytes) -> Onward:
    """Adds the lines of a text listing to the program, as if they were typed."""
    basic.edit(_text_listing(basic, name).lines)
    return places.HALT


def _text_listing(basic: Basic, name: bytes) -> Listing:
    listing = basic.files.load_program(name)
    if listing.tokenised:
        raise BasicError(Error.SEQUENTIAL_ONLY, "MERGE needs a program that was saved with ,A")
    basic.tell(listing)
    graphic = basic.pc.text.graphic
    misread = [
        str(number)
        for number, text in listing.lines.items()
        if charset.decode(text, graphic) != charset.decode(text, listing.graphic)
    ]
    if misread:
        theirs, ours = charset.MODES[listing.graphic], charset.MODES[graphic]
        cause = f"its {theirs} show as {ours} here, in line {', '.join(misread)}"
        basic.pc.host.notify(printable(f"{charset.decode(name)}: {cause}"))
    return listing


@statement(
    "CHAIN",
    "CHAIN [MERGE] file$[,line][,ALL][,DELETE first-last]",
    example=_SAVED + 'COMMON A:A=5:CHAIN "TWO"',
)
def chain(code: Translator, merging: Any, name: inline.String, *options: Any) -> None:
    """Runs another program, which gets the open files and the COMMON variables, or ALL of them.

    With MERGE its lines join the present program, after DELETE has removed some.
    """
    start, *rest = options or [None]
    everything = tree.Variable("ALL")
    if start == everything or isinstance(start, tree.Group):
        start, rest = None, list(options)
    deleted = next((option for option in rest if isinstance(option, tree.Group)), None)
    if any(option not in (None, everything, deleted) for option in rest):
        raise BasicError(Error.SYNTAX, "only ALL and DELETE can follow the line")
    if start is not None and not isinstance(start, tree.Label):
        start = arithmetic.number(code.value(start))
    code.transfer(_chain, code.part(Basic), name, bool(merging), start, everything in rest, deleted)


def _chain(
    basic: Basic,
    name: bytes,
    merging: bool,
    start: tree.Label | float | None,
    everything: bool,
    deleted: tree.Group | None,
) -> int:
    keep = frozenset(basic.variables) if everything else _common_variables(basic)
    settings = basic.settings
    if merging:
        gone = existing_lines(basic.program, deleted) if deleted else []
        basic.edit({**dict.fromkeys(gone), **_text_listing(basic, name).lines}, keep)
    else:
        basic.load(basic.files.load_program(name), charset.decode(name), keep)
        settings = Settings(base=settings.base)
    basic.settings = settings
    basic.watch()
    basic.pc.traps.enabled = True
    if start is None:
        return basic.program.start
    line = start if isinstance(start, tree.Label) else numbers.to_integer(start, 0, 65535)
    return basic.program.find(line)


def _common_variables(basic: Basic) -> frozenset[Holder]:
    variables, typed = basic.variables, basic.settings.typed
    return frozenset(
        (variables.array if shared.parts[1] else variables.scalar)(typed(shared.parts[0]))
        for _, found in basic.program.search(_COMMON)
        if found.name == "COMMON"
        for shared in found.arguments
    )


@statement("COMMON", "COMMON variable[,array()...]", example=_SAVED + 'COMMON A:A=5:CHAIN "TWO"')
def common(code: Translator, *variables: Any) -> None:
    """Names the variables that CHAIN passes on."""


@statement("NEW", "NEW", example="NEW")
@statement("NEW ON", "NEW ON switches", example="NEW ON 0")
def new(basic: Basic, switches: int = 0) -> Onward:
    """Removes the program and its variables, and closes all files."""
    basic.files.close_all()
    basic.watcher.breakpoints.clear()
    basic.load(Listing({}, graphic=basic.pc.text.graphic), "")
    return places.HALT
