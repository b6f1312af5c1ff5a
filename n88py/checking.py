"""Finds the faults in a listing without running it, by compiling every statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from n88py import charset, keywords
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.keywords.basic import Basic
from n88py.machine import Machine
from n88py.runtime import places
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.state import Settings, UserFunction
from n88py.storage.files import Files
from n88py.storage.listing import Listing
from n88py.syntax import tree
from n88py.syntax.faults import nearest
from n88py.syntax.proofreading import Proofreader, Remark
from n88py.syntax.words import Word, line_references

_CERTAIN = {Error.SYNTAX, Error.MISSING_OPERAND, Error.FOR_WITHOUT_NEXT, Error.WHILE_WITHOUT_WEND}
_JUMPS = re.compile(r"GOTO|GOSUB|RETURN|RESTORE|RESUME|RUN")
_PLAIN_JUMPS = {"GOTO", "GOSUB", "ON GOTO", "ON GOSUB"}
"""For the others, 0 is not a line."""
_DEFINITIONS = re.compile(rb"DEF", re.IGNORECASE)
_PARTS = (Translator, Computer, Files, Basic)


class Finding(NamedTuple):
    line: int
    column: int
    """In the line as it is listed, from 1."""
    message: str
    is_note: bool = False
    """Worth knowing, but no fault."""


def check(listing: Listing) -> list[Finding]:
    checker = _Checker(listing)
    findings = set()
    for number, text in listing.lines.items():
        for offset, message, is_note in checker.examine(number):
            before = b"%d %s" % (number, text[:offset])
            column = len(charset.decode(before, listing.graphic)) + 1
            findings.add(Finding(number, column, message, is_note))
    for label, (first, *others) in checker.program.duplicate_labels().items():
        message = f"Duplicate label: *{label} is on line {first} too"
        findings |= {Finding(number, len(str(number)) + 2, message) for number in others}
    return sorted(findings)


class _Checker:
    def __init__(self, listing: Listing) -> None:
        machine = Machine()
        basic = machine.basic
        basic.load(listing._replace(notes=()), "")
        self.program = program = basic.program
        definitions = [statement for _, statement in program.search(_DEFINITIONS)]
        basic.settings = Settings(functions=frozenset(_functions(definitions)))
        self._lowering = machine.interpreter.engine.lowering()
        # Once DEFSTR or its kin may have run, the text alone no longer tells a name's type.
        defining = {statement.name for statement in definitions}
        self._reported = _CERTAIN | (set() if "DEFSTR" in defining else {Error.TYPE_MISMATCH})
        if not defining & {"DEFINT", "DEFSNG", "DEFDBL", "DEFSTR"}:
            self._reported.add(Error.UNDEFINED_FUNCTION)
        lines = {number: (text, program.line(number)) for number, text in program.lines.items()}
        self._proofreader = Proofreader(lines, program.parser.reserved)

    def examine(self, number: int) -> Iterator[Remark]:
        remarks = list(self._proofreader.remarks(number))
        yield from remarks
        mistyped = {remark.offset for remark in remarks if not remark.is_note}
        for index, (statement, words) in enumerate(self._proofreader.statements(number)):
            if statement.offset not in mistyped:
                yield from self._compile(places.place(number, index))
                yield from self._missing_targets(statement, words)
                yield from _unknown_options(statement, words)

    def _compile(self, where: int) -> Iterator[Remark]:
        statement, code = self.program.statement(where), self._lowering.translate(where)
        errors = code.faults
        if statement.name == "DEF FN":
            try:
                code.value(statement.arguments[-1])
            except BasicError as error:
                errors.append(error)
            except RecursionError:
                pass  # Out of memory, which is for the run to say.
        for fault in errors:
            lacking = fault.number == Error.FEATURE_NOT_AVAILABLE
            if lacking or fault.number in self._reported:
                offset = statement.offset if fault.column is None else fault.column
                yield Remark(offset, _message(fault), lacking)

    def _missing_targets(self, statement: tree.Statement, words: list[Word]) -> Iterator[Remark]:
        if not _JUMPS.search(statement.name) or statement.fault:
            return
        if words and words[0].kind == "NUMBER":  # THEN 10 has no GOTO of its own.
            references = words[:1] * words[0].text.isdigit()
        else:
            references = line_references(words)
        for word in [*references, *(word for word in words if word.kind == "LABEL")]:
            if word.text != "0" or statement.name in _PLAIN_JUMPS:
                try:
                    is_label = word.kind == "LABEL"
                    self.program.find(tree.Label(word.text) if is_label else int(word.text))
                except BasicError as error:
                    yield Remark(word.start, _message(error))


def _functions(statements: list[tree.Statement]) -> Iterator[UserFunction]:
    for statement in statements:
        if statement.name == "DEF FN":
            name, parameters, _ = statement.arguments
            typed = Settings().typed(name)
            body = tree.String(b"") if typed[-1] == "$" else tree.Number("0")
            yield UserFunction(typed, parameters.parts if parameters else (), body)


def _unknown_options(statement: tree.Statement, words: list[Word]) -> Iterator[Remark]:
    """A bare word, such as LINE's BF, must be one that the statement's syntax shows."""
    keyword = keywords.all_keywords().get(("statement", statement.name))
    if keyword is None or statement.name == "DEF FN":
        return
    options = re.findall("[A-Z]+", keyword.syntax)
    parameters = [p for p in keyword.signature.parameters if p.annotation not in _PARTS]
    for parameter, node in zip(parameters, statement.arguments, strict=False):
        text = node.name if isinstance(node, tree.Variable) else node
        if parameter.annotation in (str, str | None) and text not in options:
            for word in [word for word in words if word[:2] == ("NAME", text)][-1:]:
                cause = (
                    f"{word.text} is not an option of {keyword.name}{nearest(word.text, options)}"
                )
                yield Remark(word.start, f"{Error.SYNTAX.message}: {cause}")


def _message(error: BasicError) -> str:
    return f"{error.message}: {error.detail}" if error.detail else error.message
