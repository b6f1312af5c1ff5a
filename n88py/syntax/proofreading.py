"""Finds slips of the finger that parse, by comparing each line with the rest of its listing."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from n88py.syntax import tree
from n88py.syntax.faults import closest, is_unclosed
from n88py.syntax.lexer import Token, TokenKind, scan
from n88py.syntax.parser import Parser

_SPACED_VALUE = re.compile(rb' +["\d]')
_SHORTEST_NAME = 3
"""Shorter ones all look alike."""
_MOST_SUGGESTIONS = 200
"""Each one compares a name with all the others."""


class Remark(NamedTuple):
    offset: int
    message: str
    is_note: bool = False


class Proofreader:
    def __init__(self, lines: Mapping[int, tuple[bytes, tree.Line]], parser: Parser) -> None:
        self._lines, self._reserved = lines, parser.reserved
        uses = [use for _, line in lines.values() for use in parser.uses(line.tokens)]
        self._given = {_stem(token) for token, given in uses if given}
        self._known = parser.reserved | {token.text for token, given in uses if given}
        self._counters = {
            _stem(counter)
            for _, line in lines.values()
            for token, counter in pairwise(line.tokens)
            if token.spelling == "FOR"
        }
        self._suggestions_left = _MOST_SUGGESTIONS

    def remarks(self, number: int) -> Iterator[Remark]:
        yield from self._splits(number)
        text, line = self._lines[number]
        for statement in line.statements:
            if not statement.fault:
                for token in line.tokens_of(statement):
                    if doubt := self._doubt(statement, token, text[token.start : token.end]):
                        yield Remark(token.start, doubt, is_note=True)

    def _splits(self, number: int) -> Iterator[Remark]:
        """Notes the first word that was read apart, unless one is rather a misspelt keyword."""
        text, line = self._lines[number]
        notes, faults = [], []
        for whole in scan(text, self._reserved) if line.is_split else []:
            parts = [part for part in line.tokens if whole.start <= part.start < whole.end]
            if not parts or parts == [whole]:
                continue
            if self._is_misspelt(whole, parts, text[whole.end :]):
                cause = f"{whole.text} is not a keyword; did you mean {parts[0].text}?"
                faults.append(Remark(whole.start, f"Syntax error: {cause}"))
            else:
                shown = {
                    TokenKind.COMMENT: "REM and a comment",
                    TokenKind.DATA_ITEMS: "and its items",
                }
                apart = " ".join(shown.get(part.kind, part.text) for part in parts)
                message = f"keywords are run together here: {whole.text} is read as {apart}"
                notes.append(Remark(whole.start, message, is_note=True))
        yield from faults or notes[:1]

    def _is_misspelt(self, whole: Token, parts: list[Token], rest: bytes) -> bool:
        """PRINTT is PRINT T only if the listing has a T, and no space and value come next."""
        keyword, last = parts[0].spelling, parts[-1]
        if not keyword or whole.text != keyword + keyword[-1]:
            return False
        unknown = last.kind == TokenKind.NAME and last.text not in self._given
        return unknown or bool(_SPACED_VALUE.match(rest))

    def _doubt(self, statement: tree.Statement, token: Token, typed: bytes) -> str:
        if is_unclosed(token) and {":", ";"} & set(token.text.rstrip(" :;")):
            return "this string has no closing quote, so it takes the rest of the line"
        if token.kind is TokenKind.NUMBER and b" " in typed:
            return f"the spaces in this number are dropped: it is read as {token.text}"
        if token.kind != TokenKind.NAME:
            return ""
        if statement.name == "NEXT" and _stem(token) not in self._counters:
            return f"no FOR counts with {token.text}"
        unset = _stem(token) not in self._given and _is_variable(statement, token)
        meant = self._suggest(token.text) if unset else None
        return f"{token.text} never gets a value; did you mean {meant}?" if meant else ""

    def _suggest(self, name: str) -> str | None:
        if len(name) < _SHORTEST_NAME or not self._suggestions_left:
            return None
        self._suggestions_left -= 1
        return closest(name, self._known)


def _stem(token: Token) -> str:
    """DEFINT and its kin may make a name the same as one with a suffix."""
    return token.text.rstrip("%!#$")


def _is_variable(statement: tree.Statement, token: Token) -> bool:
    """Rather than a word of the statement's own, such as OUTPUT or CHAIN's ALL."""
    nodes = [] if statement.name == "CHAIN" else tree.walk(statement.arguments)
    return any(isinstance(node, tree.Variable) and node.name == token.text for node in nodes)
