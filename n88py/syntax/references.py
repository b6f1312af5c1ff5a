"""Finds the numbers in a line that stand for other lines."""

from collections.abc import Iterator
from typing import NamedTuple

from n88py.syntax import tree
from n88py.syntax.lexer import BEFORE_TARGET, RELATIONS, Token, TokenKind


class LineReference(NamedTuple):
    token: Token
    means_no_line: bool
    """It is the 0 of ON ERROR GOTO 0, RESUME 0, a trap or ERL=0."""


def line_references(line: tree.Line) -> Iterator[LineReference]:
    """In the order of the text."""
    found: dict[int, bool] = {}
    for statement in line.statements:
        if statement.fault:
            found |= dict.fromkeys(_guessed(line.tokens_of(statement)), False)
        for node in tree.walk(statement.arguments):
            match node:
                case tree.LineNumber():
                    found[node.offset] = False
                case tree.Word("0"):
                    found[node.offset] = True
                case tree.Binary(relation, tree.Call("ERL"), tree.Number() as number) | tree.Binary(
                    relation, tree.Number() as number, tree.Call("ERL")
                ) if relation in RELATIONS:
                    found[number.offset] = number.text == "0"
    for token in line.tokens:
        if token.start in found and token.text.isdigit():
            yield LineReference(token, found[token.start])


def _guessed(tokens: list[Token]) -> Iterator[int]:
    """A statement with a slip in it should still be renumbered."""
    expected = in_list = False
    for token in tokens:
        if expected and token.kind is TokenKind.NUMBER:
            yield token.start
        expected = token.spelling in BEFORE_TARGET or (in_list and token.spelling == ",")
        in_list = expected or (in_list and token.kind in (TokenKind.NUMBER, TokenKind.LABEL))
