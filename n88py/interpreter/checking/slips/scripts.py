"""Finds the strings that PLAY, DRAW and their kin would refuse, by asking their own parsers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from n88py.compiler.builder import Context
from n88py.compiler.evaluator import Evaluator
from n88py.hardware.computer import Computer
from n88py.hardware.graphics.scripts import Draw, Turtle
from n88py.hardware.sound import mml
from n88py.interpreter.checking.slips.clues import Clue
from n88py.interpreter.checking.slips.rhythm import Anomaly, Rhythm
from n88py.interpreter.checking.slips.table import Cell, Table
from n88py.messages import Message, joined
from n88py.runtime.errors import BasicError
from n88py.runtime.types import Value
from n88py.syntax import confusions, tree

PARSERS: dict[str, mml.Dialect | type[Draw | Turtle]] = {
    "PLAY": mml.PLAY, "CMD PLAY": mml.CMD_PLAY, "CMD SING": mml.CMD_SING,
    "DRAW": Draw, "CMD TURTLE": Turtle,
}  # fmt: skip
_STAND_INS = (b"=N;", b"(N)", b"", b"D")
"""A term that is not a constant is tried as a number, as nothing, and as a command."""
_SEAM = 3
"""A command that starts this near the end of a constant may go on in the next term."""
_LONGEST_COMMAND, _MOST_TERMS = 8, 12
_MOST_ALIKE, _MOST_NOTES, _MOST_NAMED = 3, 100, 24
_MOST_BYTES = 100_000
"""No more than this is parsed for the dry run, which may make new strings without end."""
_LOOK_ALIKES = {"O": "0", "o": "0", "I": "1", "l": "1", "0": "O", "8": "B", "6": "G", "S": "5"}


_Place = tuple[int, int]
"""A place is a line, and an offset in it."""


class _Refusal(NamedTuple):
    position: int
    cause: Message
    question: Message | None = None


class Scripts:
    def __init__(self, context: Context, table: Table) -> None:
        self._context, self._pc, self._table = context, context.part(Computer), table
        self._constants: defaultdict[bytes, list[_Place]] = defaultdict(list)
        self._rhythm = Rhythm(self._pc.sound.music)
        self._played: dict[tuple[str, bytes], tuple[int, list[Cell]]] = {}
        """Each string was first played or drawn in that line, and may come from those cells."""
        self._failures: list[tuple[Message, Anomaly]] = []
        self._named: list[bytes] = []
        """The latest string named these strings, as in X=A$;."""
        self._bytes_left = _MOST_BYTES
        self._refused: defaultdict[str, dict[_Place, Message]] = defaultdict(dict)
        """Each cause has the places where it was found."""

    def add(self, line: int, statement: tree.Statement) -> None:
        """Checks the constants that a statement plays or draws, and keeps those that it may."""
        if statement.name == "LET" or statement.name in PARSERS:
            for node in tree.walk(statement.arguments):
                if isinstance(node, tree.String):
                    self._constants[node.value].append((line, node.offset + 1))
        for argument in statement.arguments if statement.name in PARSERS else ():
            self._check_terms(statement.name, line, _terms(argument)[:_MOST_TERMS])

    def _check_terms(self, keyword: str, line: int, terms: list[tree.Node]) -> None:
        """Notes a refusal that falls well within a constant, whatever the other terms are."""
        texts = [term.value if isinstance(term, tree.String) else _STAND_INS[0] for term in terms]

        def reach() -> tuple[int, int]:
            """Returns the term at which the string is refused, and the position in that term."""
            refusal = self._parse(keyword, b"".join(texts))
            position = refusal.position if refusal else sum(map(len, texts))
            for index, text in enumerate(texts):
                if position < len(text):
                    return index, position
                position -= len(text)
            return len(texts), 0

        for index, term in enumerate(terms):
            if not isinstance(term, tree.String):
                reaches = {}
                for texts[index] in _STAND_INS:
                    reaches[texts[index]] = reach()
                texts[index] = max(reaches, key=reaches.__getitem__)
        index, at = reach()
        if index == len(terms) or not isinstance(terms[index], tree.String):
            return
        is_on_a_seam = (index > 0 and at == 0) or (
            terms[index + 1 :] and at >= len(texts[index]) - _SEAM
        )
        if not is_on_a_seam and (refusal := self._refusal(keyword, b"".join(texts))):
            offset = terms[index].offset + 1 + refusal.position - sum(map(len, texts[:index]))
            message = Message("{} would refuse this string: {}", keyword, refusal.cause)
            self._refused[refusal.cause][line, offset] = joined(message, refusal.question)

    def record(self, keyword: str, values: Sequence[object], line: int, cells: list[Cell]) -> None:
        """Checks the strings of a statement in the dry run, which may come from these cells."""
        parts = [value for value in values if isinstance(value, bytes) and value]
        texts = [text for text in parts if (keyword, text) not in self._played]
        if not texts or self._bytes_left <= 0:
            return
        if isinstance(dialect := PARSERS[keyword], mml.Dialect):
            self._rhythm.record(keyword, dialect, parts, self._look_up)
        self._played |= {(keyword, text): (line, cells) for text in texts}
        for text in islice(texts, _MOST_NAMED):
            self._bytes_left -= len(text)
            if refusal := self._refusal(keyword, text):
                message = Message("{} in {} would refuse this: {}", keyword, line, refusal.cause)
                found = Anomaly(keyword, text, refusal.position, joined(message, refusal.question))
                self._failures.append((refusal.cause, found))
            for named in self._named:
                if (keyword, named) not in self._played:
                    self._played[keyword, named] = line, []
                    texts.append(named)

    def clues(self) -> Iterator[Clue | None]:
        anomalies = list(islice(self._rhythm.anomalies(), _MOST_NOTES))
        for row in self._table.rows if self._failures or anomalies else ():
            for cell in filter(lambda cell: cell.is_text, row.cells):
                self._constants[cell.text].append((row.line, cell.text_offset))
            yield None
        for cause, found in self._failures[:_MOST_NOTES]:
            if place := self._source(found):
                self._refused[cause].setdefault(place, found.message)
            yield None
        for places in self._refused.values():
            (first, message), *others = sorted(places.items())
            if len(others) < _MOST_ALIKE:
                yield from (Clue(*place, message) for place, message in places.items())
            else:  # This is no slip of the finger, but another machine's dialect.
                more = Message("{} more strings have the same fault", len(others))
                yield Clue(*first, joined(message, more))
        for found in anomalies:
            yield (place := self._source(found)) and Clue(*place, found.message)

    def _source(self, found: Anomaly) -> _Place | None:
        """Finds the longest constant that a string holds at a position, and that place in it."""
        keyword, text, position, _ = found
        line, cells = self._played[keyword, text]
        own = {(cell.row.line, cell.text_offset) for cell in cells}
        for size in range(len(text), 0, -1):
            for start in range(max(position - size + 1, 0), min(position, len(text) - size) + 1):
                if places := self._constants.get(text[start : start + size]):
                    number, offset = min(places, key=lambda at: (at not in own, abs(at[0] - line)))
                    return number, offset + position - start
        return None

    def _refusal(self, keyword: str, text: bytes) -> _Refusal | None:
        """Says where a string is refused, and asks about a look-alike there that would mend it."""
        if not (refusal := self._parse(keyword, text)):
            return None
        named, end = self._named, min(refusal.position + _LONGEST_COMMAND, len(text))
        for at in range(refusal.position, end):
            if meant := _LOOK_ALIKES.get(typed := chr(text[at])):
                later = self._parse(keyword, text[:at] + meant.encode() + text[at + 1 :])
                if not later or later.position > end:
                    refusal = _Refusal(at, refusal.cause, confusions.question(typed, meant))
                    break
        self._named = named
        return refusal

    def _parse(self, keyword: str, text: bytes) -> _Refusal | None:
        self._named, parser = [], PARSERS[keyword]
        reader = (
            mml.Reader(parser, self._look_up)
            if isinstance(parser, mml.Dialect)
            else parser(self._pc.graphics, self._pc.clock, self._look_up, draws=False)
        )
        try:
            reader.run(text)
        except BasicError as error:
            position = min(reader.command_at, len(text) - 1)
            return _Refusal(position, error.detail or Message(error.message))
        return None

    def _look_up(self, name: bytes) -> Value | None:
        """Gives an unknown number or an empty string. The real string is checked by itself."""
        state = self._context.state
        node = state.program.parser.parse_expression(name)
        if not isinstance(node, tree.Variable):
            return self._context.part(Evaluator).value_of(name)
        if not (typed := state.settings.typed(node.name)).endswith("$"):
            return None
        holder = state.variables.array(typed) if node.subscripts else state.variables.scalar(typed)
        self._named += holder.values()[:_MOST_NAMED]
        return b""


def _terms(node: tree.Node | None) -> list[tree.Node]:
    """Returns the strings that are joined by +."""
    terms: list[tree.Node] = []
    while isinstance(node, tree.Binary) and node.operator == "+":
        terms.append(node.right)
        node = node.left
    return [node, *reversed(terms)] if node else []
