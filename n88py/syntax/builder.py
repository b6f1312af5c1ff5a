"""Makes the tree as Lark reduces its rules. Each method is named after one in grammar.lark."""

from typing import Any

from lark import Token, Transformer

from n88py.syntax import tree
from n88py.syntax.lexer import unquoted
from n88py.syntax.tree import Expression, Node, Target

_MARKS = {"_at": "@", "_eq": "=", "_hash": "#"}

Parts = list[Any]
"""A rule's parts are Lark's tokens and the nodes of inner rules, in the rule's order."""


def statement_name(alias: str) -> str:
    for suffix, mark in _MARKS.items():
        if alias.endswith(suffix):
            alias = alias.removesuffix(suffix) + mark
    return alias.upper().replace("_", " ")


class Builder(Transformer[Token, Any]):
    def __default__(self, rule: str, parts: Parts, meta: object) -> Any:
        """Returns a statement's name and arguments."""
        if rule.startswith("_"):  # Lark splices these into their parents.
            return super().__default__(rule, parts, meta)  # type: ignore[no-untyped-call]
        name = str(parts.pop(0)) if rule == "start" else statement_name(rule)
        return name, tuple(map(_as_node, parts))

    def number(self, parts: Parts) -> Node:
        return tree.Number("0" if parts[0] == "." else str(parts[0]), offset=parts[0].start_pos)

    def string(self, parts: Parts) -> Node:
        return tree.String(unquoted(parts[0]), offset=parts[0].start_pos)

    def variable(self, parts: Parts) -> Node:
        return tree.Variable(str(parts[0]), tuple(parts[1:]), offset=parts[0].start_pos)

    def call(self, parts: Parts) -> Node:
        return tree.Call(str(parts[0]), tuple(parts[1:]), offset=parts[0].start_pos)

    def user_call(self, parts: Parts) -> Node:
        return tree.Call(f"FN{parts[1]}", tuple(parts[2:]), offset=parts[0].start_pos)

    def unary(self, parts: Parts) -> Node:
        return tree.Unary(str(parts[0]), parts[1], offset=parts[0].start_pos)

    def binary(self, parts: Parts) -> Node:
        left, operator, right = parts
        return tree.Binary(str(operator), left, right, offset=left.offset)

    def implications(self, parts: Parts) -> Node:
        return tree.Implications(
            tuple(map(str, parts[1::2])), tuple(parts[::2]), offset=parts[0].offset
        )

    def line_number(self, parts: Parts) -> Node:
        return tree.LineNumber(str(parts[0]), offset=parts[0].start_pos)

    def label(self, parts: Parts) -> Node:
        return tree.Label(str(parts[0]), offset=parts[0].start_pos)

    def handler(self, parts: list[Target]) -> Node:
        match parts[0]:
            case tree.LineNumber("0") as zero:
                return tree.Word("0", offset=zero.offset)
        return parts[0]

    def line_or_value(self, parts: list[tree.Label | Expression]) -> Node:
        match parts[0]:
            case tree.Number(text) as number:
                return tree.LineNumber(text, offset=number.offset)
        return parts[0]

    def lines(self, parts: Parts) -> Node:
        first, dash, last = parts
        offset = first.offset if first else dash.start_pos if dash else 0
        return tree.LineRange(first, last if dash else first, offset=offset)

    def point(self, parts: Parts) -> Node:
        step, x, y = parts
        return tree.Coordinates(step is not None, x, y, offset=step.start_pos if step else x.offset)

    def modifier(self, parts: Parts) -> Node:
        return tree.Modifier(str(parts[0]), parts[1], offset=parts[0].start_pos)

    def prompt(self, parts: Parts) -> Node:
        return tree.Prompt(unquoted(parts[0]), str(parts[1]), offset=parts[0].start_pos)

    def event(self, parts: Parts) -> Node:
        return tree.Event(str(parts[0]), tuple(parts[1:]), offset=parts[0].start_pos)

    def letters(self, parts: Parts) -> Node:
        return tree.Letters(str(parts[0]), str(parts[-1]), offset=parts[0].start_pos)

    def function_head(self, parts: Parts) -> Node:
        parameters = tuple(map(str, parts[1:])) or None
        return tree.Declaration(str(parts[0]), parameters, offset=parts[0].start_pos)

    def shared(self, parts: Parts) -> Node:
        parameters = None if parts[1] is None else ()
        return tree.Declaration(str(parts[0]), parameters, offset=parts[0].start_pos)


def _as_node(part: Node | Token | None) -> Node | None:
    if not isinstance(part, Token):
        return part
    offset = part.start_pos or 0
    if part.type == "DATA_ITEMS":
        return tree.String(part.encode("latin-1"), offset=offset)
    return tree.Word(str(part), offset=offset)
