"""Finds the strings that PLAY, DRAW and their kin would refuse, by asking their own parsers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from n88py.compiler.builder import Context
from n88py.compiler.evaluator import Evaluator
from n88py.hardware.computer import Computer
from n88py.hardware.graphics.scripts import Draw, Turtle
from n88py.hardware.sound import mml
from n88py.interpreter.checking.slips.doubts import Doubt
from n88py.interpreter.checking.slips.rhythm import Rhythm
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
_MOST_SEARCHES, _MOST_ALIKE = 100, 3
_LOOK_ALIKES = {"O": "0", "o": "0", "I": "1", "l": "1", "0": "O", "8": "B", "6": "G", "S": "5"}


class _Piece(NamedTuple):
    """A constant in the listing."""

    line: int
    offset: int
    text: bytes


class _Refusal(NamedTuple):
    position: int
    cause: Message
    question: Message | None = None


class Scripts:
    def __init__(self, context: Context, table: Table) -> None:
        self._context, self._pc, self._table = context, context.part(Computer), table
        self._constants: list[_Piece] = []
        self._rhythm = Rhythm(self._pc.sound.music)
        self._heard: dict[tuple[str, bytes], list[Cell]] = {}
        """Each string that the rehearsal has played or drawn may have come from these cells."""
        self._named: list[bytes] = []
        """The latest string named these strings, as in X=A$;."""
        self._searches_left = _MOST_SEARCHES
        self._refused: defaultdict[str, dict[tuple[int, int], Message]] = defaultdict(dict)
        """Each cause has the places where it was found."""
        self.are_used = False

    def add(self, line: int, statement: tree.Statement) -> None:
        """Checks the constants that a statement plays or draws, and keeps those that it may."""
        if statement.name == "LET" or statement.name in PARSERS:
            strings = (n for n in tree.walk(statement.arguments) if isinstance(n, tree.String))
            self._constants += [_Piece(line, node.offset + 1, node.value) for node in strings]
        for argument in statement.arguments if statement.name in PARSERS else ():
            self.are_used = True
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

    def hear(self, keyword: str, values: Sequence[object], line: int, cells: list[Cell]) -> None:
        """Checks the strings of a statement in the rehearsal, which may come from these cells."""
        parts = [value for value in values if isinstance(value, bytes) and value]
        texts = [text for text in parts if (keyword, text) not in self._heard]
        if texts and isinstance(dialect := PARSERS[keyword], mml.Dialect):
            self._rhythm.hear(keyword, dialect, parts, self._look_up)
        for text in texts:
            self._heard[keyword, text] = cells
            refusal = self._refusal(keyword, text)
            texts += {named for named in self._named if (keyword, named) not in self._heard}
            self._heard |= {(keyword, named): [] for named in self._named if named != text}
            if refusal and (place := self._source(keyword, text, refusal.position)):
                message = Message("{} in {} would refuse this: {}", keyword, line, refusal.cause)
                self._refused[refusal.cause].setdefault(place, joined(message, refusal.question))

    def doubts(self) -> Iterator[Doubt]:
        for places in self._refused.values():
            (first, message), *others = sorted(places.items())
            if len(others) < _MOST_ALIKE:
                yield from (Doubt(*place, message) for place, message in places.items())
            else:  # This is no slip of the finger, but another machine's dialect.
                more = Message("{} more strings have the same fault", len(others))
                yield Doubt(*first, joined(message, more))
        for keyword, text, position, message in self._rhythm.oddities():
            if place := self._source(keyword, text, position):
                yield Doubt(*place, message)

    def _source(self, keyword: str, text: bytes, position: int) -> tuple[int, int] | None:
        """Finds the longest constant that a string holds at a position, and that place in it."""
        if not self._searches_left:
            return None
        self._searches_left -= 1
        cells = [*self._heard[keyword, text], *(cell for cell in self._table.cells if cell.is_text)]
        pieces = [_Piece(cell.row.line, cell.text_offset, cell.text) for cell in cells]
        for line, offset, piece in sorted(pieces + self._constants, key=lambda p: -len(p.text)):
            at = text.find(piece, max(position - len(piece) + 1, 0), position + len(piece))
            if piece and at >= 0:
                return line, offset + position - at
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
        self._named += holder.values()[:_MOST_SEARCHES]
        return b""


def _terms(node: tree.Node | None) -> list[tree.Node]:
    """Returns the strings that are joined by +."""
    terms: list[tree.Node] = []
    while isinstance(node, tree.Binary) and node.operator == "+":
        terms.append(node.right)
        node = node.left
    return [node, *reversed(terms)] if node else []
