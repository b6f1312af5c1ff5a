"""Finds the numbers in a line that stand for other lines."""

from collections.abc import Iterator
from typing import NamedTuple

from n88py.syntax import tree
from n88py.syntax.lexer import BEFORE_TARGET, RELATIONS, Token, TokenKind


class LineReference(NamedTuple):
    token: Token
    means_no_line: bool
    """This is true for the 0 of ON ERROR GOTO 0, RESUME 0, a trap or ERL=0."""


class References:
    """Statements of one shape have their references in the same tokens, so few trees are built."""

    def __init__(self) -> None:
        self._by_shape: dict[object, dict[int, bool]] = {}

    def of(self, line: tree.Line) -> Iterator[LineReference]:
        """Yields a line's references in the order of the text."""
        for statement in line.statements:
            if statement.fault:
                yield from _guessed(line.tokens_of(statement))
                continue
            tokens = statement.tokens
            key = statement.shape, *[token.text == "0" for token in tokens]
            if key not in self._by_shape:
                found = _in_tree(statement)
                self._by_shape[key] = {
                    index: found[token.start]
                    for index, token in enumerate(tokens)
                    if token.start in found and token.kind is TokenKind.NUMBER
                }
            for index, means_no_line in self._by_shape[key].items():
                if tokens[index].text.isdigit():
                    yield LineReference(tokens[index], means_no_line)


def _in_tree(statement: tree.Statement) -> dict[int, bool]:
    """Maps the offset of each reference to whether it means no line."""
    found = {}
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
    return found


def _guessed(tokens: list[Token]) -> Iterator[LineReference]:
    """Guesses the references of a statement that does not parse, so that RENUM can change them."""
    expected = in_list = False
    for token in tokens:
        if expected and token.kind is TokenKind.NUMBER and token.text.isdigit():
            yield LineReference(token, False)
        expected = token.spelling in BEFORE_TARGET or (in_list and token.spelling == ",")
        in_list = expected or (in_list and token.kind in (TokenKind.NUMBER, TokenKind.LABEL))
