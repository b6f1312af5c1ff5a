"""The stored program. Each line is parsed when it is first needed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from n88py.messages import Message, joined
from n88py.runtime import code_address
from n88py.runtime.code_address import DIRECT, CodeAddress, at, index_of, line_of
from n88py.runtime.errors import BasicError, Error
from n88py.syntax import lexer, tree
from n88py.syntax.faults import suggestion
from n88py.syntax.lexer import Token, TokenKind
from n88py.syntax.parser import Parser
from n88py.syntax.references import LineReference, References

_STATEMENT_PREFIX = re.compile(r"FOR|IF|LET|PRINT|DEF|ON|LPRINT|MID")
_BEFORE_REFERENCE = lexer.BEFORE_TARGET | {"CHAIN", "ERL"}
_QUESTION_MARK = ord("?")
_MOST_LABELS_TO_SUGGEST = 300
_NOTHING = tree.Statement("REM", offset=0)


class Program:
    def __init__(self, parser: Parser, lines: Mapping[int, bytes] = {}) -> None:
        self.parser = parser
        self.lines = dict(lines)
        """The lines are kept as they were typed or loaded, in no order."""
        self.current = 0
        """A `.` in place of a line number stands for this line."""
        self.edits = 0
        """This count lets whatever depends on the text tell that it is stale."""
        self.direct_lines = 0
        self._direct = b""
        self._references = References()
        self._parsed: dict[int, tree.Line] = {}

    def update(self, lines: Mapping[int, bytes | None]) -> None:
        """Stores lines, and deletes those given as None."""
        for number, text in lines.items():
            if text is None:
                self.lines.pop(number, None)
            else:
                self.lines[number] = text
        self.edits += 1
        self._parsed = {DIRECT: self._parsed[DIRECT]} if DIRECT in self._parsed else {}
        for name, member in vars(Program).items():
            if isinstance(member, cached_property):
                vars(self).pop(name, None)

    def set_direct(self, text: bytes) -> None:
        self._direct = text
        self.direct_lines += 1
        self._parsed[DIRECT] = self.parser.parse(text, self._is_variable)

    @cached_property
    def numbers(self) -> list[int]:
        return sorted(self.lines)

    @cached_property
    def derived(self) -> dict[object, Any]:
        """Other modules keep here what they work out from the text. An edit empties it."""
        return {}

    def between(self, first: int, last: int) -> list[int]:
        return self.numbers[bisect_left(self.numbers, first) : bisect_right(self.numbers, last)]

    def text(self, number: int) -> bytes:
        return self._direct if number == DIRECT else self.lines.get(number, b"")

    def line(self, number: int) -> tree.Line:
        if number not in self._parsed:
            self._parsed[number] = self._parse(number)
        return self._parsed[number]

    def tokens(self, number: int) -> Sequence[Token]:
        """Returns a line's tokens. The line is parsed only if that may change them."""
        if number not in self._parsed:
            tokens = lexer.scan(self.text(number), self.parser.reserved)
            if not self.parser.may_split(tokens):
                return tokens
        return self.line(number).tokens

    def line_references(self, number: int) -> Iterable[LineReference]:
        if lexer.may_have(self.text(number), _BEFORE_REFERENCE):
            # The line is not kept, as RENUM is about to replace it.
            return self._references.of(self._parsed.get(number) or self._parse(number))
        return ()

    def folded(self, number: int, end: int | None = None) -> bytes:
        """Returns a line as LIST shows it, without its number, up to an offset in its text."""
        text = self.text(number)[:end]
        if text == text.upper() and _QUESTION_MARK not in text:
            return text
        tokens = self.tokens(number)
        return lexer.fold(text, tokens if end is None else [t for t in tokens if t.end <= end])

    def listed(self, number: int, first: int = 0) -> bytes:
        """Returns a line as LIST shows it, from one of its statements on."""
        if not first:
            return b"%d %s" % (number, self.folded(number))
        skipped = self.folded(number, self.statement(at(number, first)).offset)
        return b"%d ...%s" % (number, self.folded(number)[len(skipped) :])

    def statement(self, address: CodeAddress) -> tree.Statement:
        statements, index = self.line(line_of(address)).statements, index_of(address)
        return statements[index] if index < len(statements) else _NOTHING

    @property
    def start(self) -> CodeAddress:
        return self.after_line(-1)

    def after_line(self, number: int) -> CodeAddress:
        if number == DIRECT:
            return at(DIRECT, code_address.END_OF_LINE)
        index = bisect_right(self.numbers, number)
        return at(self.numbers[index] if index < len(self.numbers) else code_address.END_OF_PROGRAM)

    def after(self, address: CodeAddress) -> CodeAddress:
        number, index = line_of(address), index_of(address) + 1
        within = index < len(self.line(number).statements)
        return at(number, index) if within else self.after_line(number)

    def walk(
        self, beyond: int = -1, names: frozenset[str] | None = None, backwards: bool = False
    ) -> Iterator[tuple[CodeAddress, tree.Statement]]:
        """Yields the statements beyond an address, or only those that have one of these names."""
        own = line_of(max(beyond, 0))
        numbers = [DIRECT] if own == DIRECT else self.numbers
        if backwards:
            indices = range(bisect_right(numbers, own) - 1, -1, -1)
        else:
            indices = range(bisect_left(numbers, own), len(numbers))
        last_words = names and frozenset(name.split()[-1] for name in names)
        for number in map(numbers.__getitem__, indices):
            if last_words and not lexer.may_have(self.text(number), last_words):
                continue
            found = [(at(number, i), s) for i, s in enumerate(self.line(number).statements)]
            for address, statement in reversed(found) if backwards else found:
                is_beyond = address < beyond if backwards else address > beyond
                if is_beyond and (names is None or statement.name in names):
                    yield address, statement

    def number_of(self, target: tree.Target) -> int:
        """Returns the line that a number, a label or `.` stands for, even if it is missing."""
        if isinstance(target, tree.Label):
            if target.name not in self._labels:
                labels = self._labels if len(self._labels) <= _MOST_LABELS_TO_SUGGEST else ()
                hint = suggestion(f"*{target.name}", (f"*{name}" for name in labels))
                cause = joined(Message("there is no label *{}", target.name), hint)
                raise BasicError(Error.UNDEFINED_LABEL, cause, offset=target.offset)
            return self._labels[target.name][0]
        if target.text == ".":
            return self.current
        if not target.text.isdigit():
            cause = Message("{} is not a line number", target.text)
            raise BasicError(Error.SYNTAX, cause, offset=target.offset)
        return int(target.text)

    def find(self, target: tree.Target | int) -> CodeAddress:
        number = target if isinstance(target, int) else self.number_of(target)
        if number not in self.lines:
            offset = None if isinstance(target, int) else target.offset
            raise BasicError(Error.UNDEFINED_LINE, "there is no line {}", number, offset=offset)
        return at(number)

    def duplicate_labels(self) -> dict[str, list[int]]:
        return {name: numbers for name, numbers in self._labels.items() if len(numbers) > 1}

    @cached_property
    def _labels(self) -> dict[str, list[int]]:
        labels: dict[str, list[int]] = {}
        for number in self.numbers:
            if label := lexer.leading_label(self.lines[number]):
                labels.setdefault(label, []).append(number)
        return labels

    def _parse(self, number: int) -> tree.Line:
        line = self.parser.parse(self.text(number), self._is_variable)
        return line if line.is_split else self._reconsider(number, line)

    def _reconsider(self, number: int, line: tree.Line) -> tree.Line:
        """In a program with keywords run together, FORI=ATOB is a loop unless FORI is read."""
        assignments = (s.tokens[0] for s in line.statements if s.name == "LET" and not s.fault)
        names = (token.text for token in assignments if token.kind is TokenKind.NAME)
        suspects = [name for name in names if _STATEMENT_PREFIX.match(name)]
        if not suspects or any((name, False) in self._uses for name in suspects):
            return line
        split = self.parser.parse_split(self.text(number), self._is_variable)
        # The real machine would go on to fail at FNA, so DEFFNA(X)=X needs no other sign.
        crunched = any(name.startswith("DEFFN") for name in suspects) or self._has_split_lines
        return split if split.faults == line.faults and crunched else line

    @cached_property
    def _has_split_lines(self) -> bool:
        return any(self.parser.parse(text).is_split for text in self.lines.values())

    def _is_variable(self, name: str) -> bool:
        return (name, True) in self._uses and (name, False) in self._uses

    @cached_property
    def _uses(self) -> set[tuple[str, bool]]:
        """Holds (name, True) if a whole name gets a value, and (name, False) if it is read."""
        return {
            (token.text, given)
            for text in self.lines.values()
            for token, given in self.parser.uses(lexer.scan(text, self.parser.reserved))
        }
