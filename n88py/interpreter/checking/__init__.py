"""Finds the faults in a listing without running it, by compiling every statement."""

import re
from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from n88py import charset, keywords
from n88py.compiler.control_flow import Block
from n88py.compiler.declarations import Effect, OwnAddress
from n88py.compiler.translator import Translator, parts_of
from n88py.interpreter.checking import needs
from n88py.interpreter.checking.strictness import Strictness
from n88py.interpreter.parts import Parts, with_program
from n88py.messages import Message, about, joined
from n88py.runtime import code_address
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.settings import Settings, UserFunction
from n88py.storage.formats.listing import Listing
from n88py.storage.formats.requirements import requirement_of
from n88py.storage.formats.tokens.dialects import Dialect
from n88py.storage.media.foreign import N_BASIC, lacking
from n88py.syntax import tree
from n88py.syntax.faults import suggestion
from n88py.syntax.proofreading import Proofreader, Remark

_LOST_PARTNERS = {Error.FOR_WITHOUT_NEXT, Error.WHILE_WITHOUT_WEND}
_CERTAIN = {Error.SYNTAX, Error.MISSING_OPERAND, *_LOST_PARTNERS}
_TYPING = frozenset(["DEFINT", "DEFSNG", "DEFDBL", "DEFSTR"])
_DEFINING = _TYPING | {"DEF FN"}


class Finding(NamedTuple):
    line: int
    column: int
    """The column counts from 1, in the line as it is listed."""
    message: Message
    is_note: bool = False
    """A note is worth knowing, but is no fault."""


def check(listing: Listing, edition: Dialect | None = None) -> list[Finding]:
    """Returns the faults. With an edition, whatever that machine does otherwise is a fault too."""
    work = check_gradually(listing, edition)
    try:
        while True:
            next(work)
    except StopIteration as done:
        findings: list[Finding] = done.value
        return findings


def check_gradually(
    listing: Listing, edition: Dialect | None = None
) -> Generator[None, None, list[Finding]]:
    """Does the work of `check` a little at a time, and returns the findings when it is done."""
    parts = with_program(listing)
    program, proofreader = parts.program, Proofreader(parts.program.parser)
    definitions = []
    for number, text in listing.lines.items():
        proofreader.add(number, text, line := program.line(number))
        definitions += [each for each in line.statements if each.name in _DEFINING]
        yield
    needed = requirement_of(program, listing.model or "pc98", listing.tokenised)
    if needed and needed.what == N_BASIC:  # N-BASIC's statements are not reported one by one.
        return list(_placed(listing, [(needed.line, Remark(0, lacking(N_BASIC)))]))
    checker, findings = _Checker(parts, listing, proofreader, definitions), set()
    for number in program.numbers:
        yield
        findings |= _placed(listing, ((number, remark) for remark in checker.examine(number)))
    places = {finding[:2] for finding in findings}
    for note in checker.slips.notes(checker.missing, proofreader.unset | checker.unclosed):
        remarks = [(note.line, Remark(note.offset, note.message, is_note=True))] if note else []
        findings.update(found for found in _placed(listing, remarks) if found[:2] not in places)
        yield
    if needed:
        findings |= _placed(listing, [(needed.line, Remark(0, lacking(needed.what), is_note=True))])
    if edition:
        strict = _placed(listing, Strictness(listing, program, edition).remarks())
        faults = {finding[:2] for finding in strict if not finding.is_note}
        findings = strict | {f for f in findings if not (f.is_note and f[:2] in faults)}
    for label, (first, *others) in program.duplicate_labels().items():
        message = about("Duplicate label", Message("*{} is on line {} too", label, first))
        findings |= {Finding(number, len(str(number)) + 2, message) for number in others}
    return sorted(findings)


def differences(listing: Listing, edition: Dialect) -> list[Finding]:
    """Returns what that real machine would refuse or treat otherwise."""
    program = Program(keywords.parser(), listing.lines)
    return sorted(_placed(listing, Strictness(listing, program, edition).remarks()))


def _placed(listing: Listing, remarks: Iterable[tuple[int, Remark]]) -> set[Finding]:
    findings = set()
    for number, (offset, message, is_note) in remarks:
        text = b"%d %s" % (number, listing.lines[number][:offset])
        column = len(charset.decode(text, listing.graphic)) + 1
        findings.add(Finding(number, column, message, is_note))
    return findings


class _Checker:
    def __init__(
        self, parts: Parts, listing: Listing, words: Proofreader, definitions: list[tree.Statement]
    ) -> None:
        # The commands that only ask for `differences` need not wait for this import.
        from n88py.interpreter.checking.slips import Slips

        self.program, self._context, self._pc = parts.program, parts.context, parts.pc
        parts.state.settings = Settings(functions=frozenset(_functions(definitions)))
        # Once DEFSTR or its kin may have run, the text alone no longer tells a name's type.
        defining = {statement.name for statement in definitions}
        self._reported = _CERTAIN | (set() if "DEFSTR" in defining else {Error.TYPE_MISMATCH})
        if not defining & _TYPING:
            self._reported.add(Error.UNDEFINED_FUNCTION)
        self._proofreader, self.slips = words, Slips(parts.context, listing)
        self.missing: dict[int, Message] = {}
        """Each of these lines is not there, though the program names it."""
        self.unclosed: dict[int, Message] = {}
        """Each of these lines has a FOR or a WHILE that nothing closes."""

    def examine(self, number: int) -> Iterator[Remark]:
        remarks = list(self._proofreader.remarks(number))
        yield from remarks
        mistyped = {remark.offset for remark in remarks if not remark.is_note}
        # A line with no statement is still on the way to the next line.
        for index in range(len(self.program.line(number).statements) or 1):
            block = Block(self._context, code_address.at(number, index))
            statement = block.statement
            self.slips.add(block)
            if statement.offset not in mistyped:
                yield from self._faults(block)
                for stray in self._proofreader.strays(number, statement, block.reads):
                    if all(stray.offset != remark.offset for remark in remarks):
                        yield stray
                yield from self._missing_targets(number, statement)
                yield from self._unknown_options(statement)

    def _faults(self, block: Block) -> Iterator[Remark]:
        lacks = needs.missing_features(self._pc, block.statement)
        for fault in [*block.faults, *self._faults_in_definition(block), *lacks]:
            lacking = fault.number == Error.FEATURE_NOT_AVAILABLE
            if fault.number in _LOST_PARTNERS:
                self.unclosed[code_address.line_of(block.address)] = fault.detail
            if lacking or fault.number in self._reported:
                offset = block.statement.offset if fault.offset is None else fault.offset
                yield Remark(offset, about(fault.message, fault.detail), lacking)

    def _faults_in_definition(self, block: Block) -> list[BasicError]:
        code = Translator(self._context, block.address, block.after)
        match block.statement:
            case tree.Statement("DEF FN", (_, body)) if isinstance(body, tree.Expression):
                code.build(lambda: code.value(body))
        return code.faults

    def _missing_targets(self, number: int, statement: tree.Statement) -> Iterator[Remark]:
        if Effect.ANY_LINES in keywords.find(statement.name).effects:
            return
        for target in statement.arguments:
            if isinstance(target, tree.Target):
                try:
                    self.program.find(target)
                except BasicError as error:
                    if error.number == Error.UNDEFINED_LINE:
                        sign = Message("line {} names it", number)
                        self.missing.setdefault(self.program.number_of(target), sign)
                    yield Remark(target.offset, about(error.message, error.detail))

    def _unknown_options(self, statement: tree.Statement) -> Iterator[Remark]:
        """Reports each bare word, such as LINE's BF, that the statement's syntax does not show."""
        keyword = keywords.find(statement.name)
        options = re.findall("[A-Z]+", keyword.syntax)
        parameters = keyword.signature.parameters[len(parts_of(keyword, self._context)) :]
        parameters = tuple(p for p in parameters if p.annotation is not OwnAddress)
        for parameter, node in zip(parameters, statement.arguments, strict=False):
            match node:
                case tree.Variable(word, ()) | tree.Word(word) if word not in options:
                    if parameter.annotation in (str, str | None) and statement.name != "HELP":
                        hint = suggestion(word, options)
                        cause = Message("{} is not an option of {}", word, keyword.name)
                        yield Remark(node.offset, about(Error.SYNTAX.message, joined(cause, hint)))


def _functions(statements: Iterable[tree.Statement]) -> Iterator[UserFunction]:
    for statement in statements:
        match statement:
            case tree.Statement("DEF FN", (tree.Declaration(name, parameters), _)):
                typed = Settings().typed(name)
                empty, zero = tree.String(b"", offset=0), tree.Number("0", offset=0)
                yield UserFunction(typed, parameters or (), empty if typed[-1] == "$" else zero)
