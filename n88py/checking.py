"""Finds the faults in a listing without running it, by compiling every statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from n88py.compiler.lowering import Lowering
from n88py.hardware import charset
from n88py.machine import Machine
from n88py.runtime import places
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.state import Settings, UserFunction
from n88py.storage.listing import Listing
from n88py.syntax import tree
from n88py.syntax.words import line_references

_CERTAIN = {Error.SYNTAX, Error.MISSING_OPERAND, Error.FOR_WITHOUT_NEXT, Error.WHILE_WITHOUT_WEND}
_JUMPS = re.compile(r"GOTO|GOSUB|RETURN|RESTORE|RESUME|RUN")
_DEFINITIONS = re.compile(rb"DEF", re.IGNORECASE)


class Finding(NamedTuple):
    line: int
    column: int
    """In the line as it is listed, from 1."""
    message: str
    is_note: bool = False
    """Worth knowing, but no fault."""


def check(listing: Listing) -> list[Finding]:
    machine = Machine()
    basic, program = machine.basic, machine.basic.program
    basic.load(listing._replace(notes=()), "")
    definitions = [statement for _, statement in program.search(_DEFINITIONS)]
    basic.settings = Settings(functions=frozenset(_functions(definitions)))
    # Once DEFSTR or its kin may have run, the text alone no longer tells a name's type.
    names = {statement.name for statement in definitions}
    reported = _CERTAIN | (set() if "DEFSTR" in names else {Error.TYPE_MISMATCH})
    if not names & {"DEFINT", "DEFSNG", "DEFDBL", "DEFSTR"}:
        reported.add(Error.UNDEFINED_FUNCTION)
    lowering = machine.interpreter.engine.lowering()
    findings = set()
    for number in program.numbers:
        for offset, message, is_note in _examine(program, lowering, number, reported):
            before = b"%d %s" % (number, program.text(number)[:offset])
            column = len(charset.decode(before, listing.graphic)) + 1
            findings.add(Finding(number, column, message, is_note))
    for label, (first, *others) in program.duplicate_labels().items():
        message = f"Duplicate label: *{label} is on line {first} too"
        findings |= {Finding(number, len(str(number)) + 2, message) for number in others}
    return sorted(findings)


def _functions(statements: list[tree.Statement]) -> Iterator[UserFunction]:
    for statement in statements:
        if statement.name == "DEF FN":
            name, parameters, _ = statement.arguments
            typed = Settings().typed(name)
            body = tree.String(b"") if typed[-1] == "$" else tree.Number("0")
            yield UserFunction(typed, parameters.parts if parameters else (), body)


def _examine(
    program: Program, lowering: Lowering, number: int, reported: set[Error]
) -> Iterator[tuple[int, str, bool]]:
    line = program.line(number)
    if line.split:
        yield 0, "keywords are run together here, and were read apart", True
    for index, statement in enumerate(line.statements):
        for error in lowering.translate(places.place(number, index)).faults:
            lacking = error.number == Error.FEATURE_NOT_AVAILABLE
            if lacking or error.number in reported:
                offset = statement.offset if error.column is None else error.column
                yield offset, _message(error), lacking
    words = program.parser.words(program.text(number))
    labels = [word for word in words[1:] if word.kind == "LABEL"]
    for word in [*line_references(words), *labels]:
        owners = [statement for statement in line.statements if statement.offset <= word.start]
        if owners and _JUMPS.search(name := owners[-1].name):
            special = word.text == "0" and name not in ("GOTO", "GOSUB", "ON GOTO", "ON GOSUB")
            try:
                special or program.find(tree.Label(word.text) if word in labels else int(word.text))
            except BasicError as error:
                yield word.start, _message(error), False


def _message(error: BasicError) -> str:
    return f"{error.message}: {error.detail}" if error.detail else error.message
