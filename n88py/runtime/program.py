"""The stored program. Each line is parsed when it is first needed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from n88py.runtime.errors import BasicError, Error
from n88py.runtime.places import DIRECT, END_OF_LINE, END_OF_PROGRAM, index_of, line_of, place
from n88py.syntax import names, tree
from n88py.syntax.faults import nearest
from n88py.syntax.parser import Parser
from n88py.syntax.words import plain_spelling, scan

_LABEL = re.compile(rb"\s*\* *([A-Z][A-Z0-9._]*)", re.IGNORECASE)
_STATEMENT_PREFIX = re.compile(r"FOR|IF|LET|PRINT|DEF|ON|LPRINT|MID")
_GOSUB = re.compile(rb"GO *SUB", re.IGNORECASE)
_NOTHING = tree.Statement("REM", (), 0)


class Program:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.lines: dict[int, bytes] = {}
        """As they were typed or loaded, in no order."""
        self.current = 0
        """The line that `.` stands for."""
        self.edits = 0
        """Counts changes, so that what depends on the text can tell that it is stale."""
        self.direct_lines = 0
        self._direct = b""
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
        for derived in (
            "numbers",
            "callers",
            "_labels",
            "_has_split_lines",
            "_uses",
            "_upper_case",
        ):
            vars(self).pop(derived, None)

    def set_direct(self, text: bytes, parsed: tree.Line | None = None) -> None:
        self._direct = text
        self.direct_lines += 1
        self._parsed[DIRECT] = parsed or self.parser.parse(text, self._is_variable)

    @cached_property
    def numbers(self) -> list[int]:
        return sorted(self.lines)

    def between(self, first: int, last: int) -> list[int]:
        return self.numbers[bisect_left(self.numbers, first) : bisect_right(self.numbers, last)]

    def text(self, number: int) -> bytes:
        return self._direct if number == DIRECT else self.lines.get(number, b"")

    def listed(self, number: int, first: int = 0) -> bytes:
        """A line as LIST shows it, from one of its statements on."""
        if not first:
            return b"%d %s" % (number, self.parser.fold(self.text(number)))
        rest = self.text(number)[self.statement(place(number, first)).offset :]
        return b"%d ...%s" % (number, self.parser.fold(rest))

    def line(self, number: int) -> tree.Line:
        if number not in self._parsed:
            line = self.parser.parse(self.text(number), self._is_variable)
            self._parsed[number] = line if line.split else self._reconsider(number, line)
        return self._parsed[number]

    def statement(self, where: int) -> tree.Statement:
        statements, index = self.line(line_of(where)).statements, index_of(where)
        return statements[index] if index < len(statements) else _NOTHING

    @property
    def start(self) -> int:
        return self.after_line(-1)

    def after_line(self, number: int) -> int:
        if number == DIRECT:
            return place(DIRECT, END_OF_LINE)
        index = bisect_right(self.numbers, number)
        return place(self.numbers[index] if index < len(self.numbers) else END_OF_PROGRAM)

    def after(self, where: int) -> int:
        """The next statement in the text."""
        number, index = line_of(where), index_of(where) + 1
        within = index < len(self.line(number).statements)
        return place(number, index) if within else self.after_line(number)

    def walk(
        self, where: int, mentioning: re.Pattern[bytes] | None = None, backwards: bool = False
    ) -> Iterator[tuple[int, tree.Statement]]:
        """The statements beyond a place. Lines that do not match the pattern stay unparsed."""
        own = line_of(max(where, 0))
        numbers = [DIRECT] if own == DIRECT else self.numbers
        if backwards:
            indices = range(bisect_right(numbers, own) - 1, -1, -1)
        else:
            indices = range(bisect_left(numbers, own), len(numbers))
        for number in map(numbers.__getitem__, indices):
            if mentioning is None or mentioning.search(self._plain(number)):
                found = [(place(number, i), s) for i, s in enumerate(self.line(number).statements)]
                if backwards:
                    yield from (item for item in reversed(found) if item[0] < where)
                else:
                    yield from (item for item in found if item[0] > where)

    def search(self, mentioning: re.Pattern[bytes]) -> Iterator[tuple[int, tree.Statement]]:
        """The statements of every line that matches."""
        return self.walk(-1, mentioning)

    @cached_property
    def callers(self) -> dict[int, list[int]]:
        """The GOSUBs that go to each subroutine, by its place."""
        callers: dict[int, list[int]] = {}
        for where, statement in self.search(_GOSUB):
            if statement.name == "GOSUB" and not statement.fault:
                with suppress(BasicError):
                    callers.setdefault(self.find(statement.arguments[0]), []).append(where)
        return callers

    def mentions(self, word: bytes) -> bool:
        return word in self._upper_case or word in self._direct.upper()

    @cached_property
    def _upper_case(self) -> bytes:
        return b"\n".join(self.lines.values()).upper()

    def number_of(self, target: object) -> int:
        """The line number that a number, a label or `.` stands for, whether or not it exists."""
        if isinstance(target, tree.Label):
            if target.name not in self._labels:
                hint = nearest(f"*{target.name}", (f"*{name}" for name in self._labels))
                raise BasicError(Error.UNDEFINED_LABEL, f"there is no label *{target.name}{hint}")
            return self._labels[target.name][0]
        if isinstance(target, tree.Number) and target.text.isdigit():
            return int(target.text)
        if target == ".":
            return self.current
        if isinstance(target, tree.Number):
            raise BasicError(Error.SYNTAX, f"{target.text} is not a line number")
        raise BasicError(Error.SYNTAX, "a line number or a label is needed")

    def find(self, target: object) -> int:
        """The place that a jump goes to."""
        number = target if isinstance(target, int) else self.number_of(target)
        if number not in self.lines:
            raise BasicError(Error.UNDEFINED_LINE, f"there is no line {number}")
        return place(number)

    def duplicate_labels(self) -> dict[str, list[int]]:
        return {name: numbers for name, numbers in self._labels.items() if len(numbers) > 1}

    @cached_property
    def _labels(self) -> dict[str, list[int]]:
        labels: dict[str, list[int]] = {}
        for number in self.numbers:
            if match := _LABEL.match(self._plain(number)):
                labels.setdefault(match[1].upper().decode(), []).append(number)
        return labels

    def _reconsider(self, number: int, line: tree.Line) -> tree.Line:
        """In a program with keywords run together, FORI=ATOB is a loop unless FORI is read."""
        assigned = [
            statement.arguments[0].name
            for statement in line.statements
            if statement.name == "LET" and not statement.fault
        ]
        suspects = [name for name in assigned if _STATEMENT_PREFIX.match(name)]
        if not suspects or any((name, False) in self._uses for name in suspects):
            return line
        split = self.parser.parse_split(self.text(number), self._is_variable)
        # The real machine would go on to fail at FNA, so DEFFNA(X)=X needs no other sign.
        crunched = any(name.startswith("DEFFN") for name in suspects) or self._has_split_lines
        return split if split.faults == line.faults and crunched else line

    def _plain(self, number: int) -> bytes:
        return plain_spelling(self.text(number), self.parser.reserved)

    @cached_property
    def _has_split_lines(self) -> bool:
        return any(self.parser.parse(text).split for text in self.lines.values())

    def _is_variable(self, name: str) -> bool:
        return (name, True) in self._uses and (name, False) in self._uses

    @cached_property
    def _uses(self) -> set[tuple[str, bool]]:
        """Each name as it is read whole: with True if it gets a value, and False if it is read."""
        return {
            (word.text, given)
            for text in self.lines.values()
            for word, given in names.uses(scan(text, self.parser.reserved))
        }
