"""What the lexer and the parser make of the rows of a listing."""

import re
from collections.abc import Generator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from n88py import keywords
from n88py.frontends.code_view import alphabet
from n88py.runtime.program import Program
from n88py.syntax import lexer, tree
from n88py.syntax.lexer import Token, TokenKind

_OUTLINED = frozenset(["GOSUB", "DEF"])


class Topic(NamedTuple):
    """A keyword's name in the manual, and the first form of its syntax."""

    name: str = ""
    syntax: str = ""


class Row:
    """A row of the view, which may have any text."""

    def __init__(self, text: str, graphic: bool) -> None:
        self._graphic = graphic
        data = alphabet.encode(text, graphic)
        digits, self.body = lexer.split_number(data)
        self.number = int(digits) if digits else None
        self.start = len(alphabet.decode(data[: len(data) - len(self.body)], graphic))
        """The body starts in this column, after the number and its space."""
        self._alone = Program(keywords.parser(), {0: self.body})

    @property
    def is_blank(self) -> bool:
        return not self.body.strip()

    @property
    def indent(self) -> int:
        return len(self.body) - len(self.body.lstrip(b" "))

    @property
    def folded(self) -> bytes:
        """This is the body as LIST shows it."""
        return self._alone.folded(0)

    @property
    def faults(self) -> list[tree.Fault]:
        return self._alone.line(0).faults

    @cached_property
    def tokens(self) -> list[Token]:
        """The starts and ends of these tokens are columns of the row."""
        return [self._in_columns(token) for token in self._alone.tokens(0)]

    @property
    def targets(self) -> list[Token]:
        """These are the line numbers and labels that the row refers to, from left to right."""
        references = self._alone.line_references(0)
        numbers = [self._in_columns(token) for token, is_none in references if not is_none]
        labels = [token for token in self.tokens[1:] if token.kind is TokenKind.LABEL]
        return sorted(numbers + labels, key=lambda token: token.start)

    def topic_at(self, column: int) -> Topic:
        """Returns the keyword at or before a column. A word such as USING gives its statement."""
        words = [token for token in self.tokens if token.kind is TokenKind.KEYWORD]
        if not words:
            return Topic()
        word = next((token for token in reversed(words) if token.start <= column), words[0])
        statements = self._alone.line(0).statements
        begun = (each for each in reversed(statements) if self.column_of(each.offset) <= word.start)
        statement = keywords.find(next((each.name for each in begun), ""))
        is_own = word.text in re.findall(r"[A-Z]+\$?", statement.syntax)
        keyword = statement if is_own else keywords.find(word.text, "function")
        return Topic(keyword.name, keyword.syntax.partition("\n")[0])

    def column_of(self, offset: int) -> int:
        """Returns the column of a byte of the body."""
        return self.start + len(alphabet.decode(self.body[:offset], self._graphic))

    def _in_columns(self, token: Token) -> Token:
        return token._replace(start=self.column_of(token.start), end=self.column_of(token.end))


read = lru_cache(maxsize=512)(Row)


class Place(NamedTuple):
    line: int
    column: int = 0


def outline(lines: Mapping[int, bytes]) -> Generator[None, None, list[int]]:
    """Finds, a line at a time, the lines that have a label, start a subroutine or define an FN."""
    found, parser = set(), keywords.parser()
    for number, text in lines.items():
        yield
        if lexer.leading_label(text):
            found.add(number)
        for statement in parser.parse(text).statements if lexer.may_have(text, _OUTLINED) else ():
            if statement.name == "DEF FN":
                found.add(number)
            elif statement.name.endswith("GOSUB"):
                nodes = tree.walk(statement.arguments)
                targets = (node.text for node in nodes if isinstance(node, tree.LineNumber))
                found.update(map(int, filter(str.isdigit, targets)))
    return sorted(found & lines.keys())
