"""Runs the Lark grammar over the words of one statement."""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from n88py import folders
from n88py.syntax import tree
from n88py.syntax.faults import describe
from n88py.syntax.words import Word

_UNRESERVED = {"AS", "PLAY", "VOICE"}
"""Old listings use these as names, so they are keywords only where a name makes no sense."""
_LOCAL = frozenset(
    "AKCNV$ CHDIR CHILD DRAW FPOS JIS$ KACNV$ KEXT$ KINPUT KINSTR KLEN KMID$ KNJ$ KPLOAD KPOS "  # noqa: SIM905
    "KTYPE MKDIR MON MOUSE PEN RMDIR SEG SEGPTR SYSTEM TERM".split()
)
"""Only some editions reserve these, so they are names wherever the keyword cannot stand."""
_EVENTS = {"KEY", "STOP", "HELP", "TIME$", "MOUSE", "PLAY", "COM", "PEN", "SRQ"}
_SERIAL_PORTS = {"COM1", "COM2", "COM3"}
_RELATIONS = {"<", ">", "<=", ">=", "<>"}
_MARKS = {"_at": "@", "_eq": "=", "_hash": "#"}


class Vocabulary(NamedTuple):
    statements: Set[str]
    functions: Mapping[str, bool]
    """Whether each can take arguments."""
    unparsed: Set[str] = frozenset()
    """Statements that can only be refused, whatever follows them."""


class Grammar:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._lark = lark = load()
        self._functions = vocabulary.functions
        self._unparsed = vocabulary.unparsed
        self._terminals = {terminal.pattern.value: terminal.name for terminal in lark.terminals}
        openers = lark.parse_interactive("").choices()  # type: ignore[no-untyped-call]
        aliases = (rule.alias for rule in lark.rules if rule.origin.name == "start")
        ruled = {_statement_name(alias) for alias in aliases if alias}
        self._commands = {
            name
            for name in vocabulary.statements
            if name not in ruled and self._terminals.get(name) not in openers
        }
        words = {
            *self._terminals,
            *_EVENTS,
            *vocabulary.functions,
            *(name.split()[0] for name in self._commands),
            *("THEN", "ELSE", "REM"),
        }
        self.reserved = frozenset(word for word in words if word[0].isalpha()) - _UNRESERVED

    def parse(self, words: list[Word]) -> tree.Statement:
        words = [
            word._replace(kind="NAME") if word.text in _LOCAL and self._is_name(words, i) else word
            for i, word in enumerate(words)
        ]
        tokens = list(self._tokens(words))
        try:
            parsed: Any = self._lark.parse(tokens)
        except UnexpectedToken as error:
            at = len(words) if error.token.type == "$END" else error.token.start_pos or 0
            fault = describe(words, at, error.expected, self.reserved, self._functions)
            return tree.Statement(words[0].text, (), words[0].start, fault)
        name, arguments = parsed
        return tree.Statement(name, arguments, words[0].start)

    def _is_name(self, words: list[Word], index: int) -> bool:
        word, before = words[index], words[index - 1].spelling
        after = words[index + 1].spelling if index + 1 < len(words) else ""
        if word.kind != "KEYWORD" or (word.text in self._functions and after == "("):
            return False
        if index == 0:
            return _is_assignment(words)
        is_event = word.text in _EVENTS and (before, after) == ("ON", "GOSUB")
        return not (before == "DEF" or is_event)

    def _tokens(self, words: list[Word]) -> Iterator[Token]:
        """Each token's position is the index of its word."""
        texts = ["" if word.kind in ("STRING", "RAW", "LABEL") else word.text for word in words]
        if texts[0] in _SERIAL_PORTS and texts[1:] in (["ON"], ["OFF"], ["STOP"]):
            texts[0] = "COM"
        kind, used = self._opening(words, texts)
        if kind:
            yield Token(kind, " ".join(texts[:used]), 0)
        if kind == "COMMAND" and " ".join(texts[:used]) in self._unparsed:
            return
        if kind == "HELP" and len(words) > 1:
            yield Token("TOPIC", " ".join(word.text for word in words[1:]), 1)
            return
        for index in range(used, len(words)):
            if texts[index - 1 : index + 1] != ["STATUS", "PLAY"]:
                yield Token(self._kind(words[index], index, texts), words[index].text, index)

    def _opening(self, words: list[Word], texts: list[str]) -> tuple[str, int]:
        """The token that starts the statement, and how many words it takes."""
        first = texts[0]
        if first in _EVENTS and len(texts) > 1 and texts[-1] in ("ON", "OFF", "STOP"):
            return "EVENT", 1
        if words[0].kind == "NAME" and texts[1:2] in (["="], ["("]):
            return "", 0
        for count in (3, 2, 1):
            if len(texts) >= count and " ".join(texts[:count]) in self._commands:
                return "COMMAND", count
        return (
            (self._terminals[first], 1) if first in self._terminals and first != "AS" else ("", 0)
        )

    def _kind(self, word: Word, index: int, texts: list[str]) -> str:
        text = texts[index]
        if index == 1 and texts[0] == "ON" and text in _EVENTS:
            if text == "TIME$":
                return self._terminals[text]
            if word.kind == "KEYWORD" or texts[2:3] == ["("]:
                return "EVENT"
        if word.kind == "NAME":
            return (
                "AS" if text in ("AS", "AS#") and texts[0] in ("OPEN", "FIELD", "NAME") else "NAME"
            )
        if word.kind not in ("KEYWORD", "MARK"):
            return word.kind
        if text in self._functions:
            return "FUNCTION" if self._functions[text] else "CONSTANT"
        return "RELATION" if text in _RELATIONS else self._terminals.get(text, "STRAY")


def _is_assignment(words: list[Word]) -> bool:
    """Whether = follows the first word and its subscripts."""
    depth = 0
    for word in words[1:]:
        if not depth and word.spelling != "(":
            return word.spelling == "="
        depth += (word.spelling == "(") - (word.spelling == ")")
    return False


def _statement_name(alias: str) -> str:
    for suffix, mark in _MARKS.items():
        if alias.endswith(suffix):
            alias = alias.removesuffix(suffix) + mark
    return alias.upper().replace("_", " ")


class _Tokens(Lexer):
    """The words are already cut."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Any) -> Any:  # type: ignore[override]
        return tokens


class _Builder(Transformer[Token, Any]):
    _GROUPS = frozenset(
        ["point", "lines", "item", "prompt", "parameters", "letters", "shared", "event_numbers"]
    )

    def __default__(self, rule: str, parts: list[Any], meta: object) -> Any:
        if rule.startswith("_"):  # Lark splices these into their parents.
            return super().__default__(rule, parts, meta)  # type: ignore[no-untyped-call]
        plain = tuple(str(part) if isinstance(part, Token) else part for part in parts)
        if rule in self._GROUPS:
            return tree.Group(str(rule), plain)
        return (plain[0], plain[1:]) if rule == "start" else (_statement_name(rule), plain)

    def number(self, parts: list[Any]) -> tree.Number:
        return tree.Number(str(parts[0]))

    def string(self, parts: list[Any]) -> tree.String:
        return tree.String(parts[0][1:].removesuffix('"').encode("latin-1"))

    def label(self, parts: list[Any]) -> tree.Label:
        return tree.Label(str(parts[0]))

    def channel(self, parts: list[Any]) -> Any:
        return parts[0]

    def variable(self, parts: list[Any]) -> tree.Variable:
        return tree.Variable(str(parts[0]), tuple(parts[1:]))

    def call(self, parts: list[Any]) -> tree.Call:
        return tree.Call(str(parts[0]), tuple(parts[1:]))

    def user_call(self, parts: list[Any]) -> tree.Call:
        return tree.Call(f"FN{parts[0]}", tuple(parts[1:]))

    def unary(self, parts: list[Any]) -> tree.Operation:
        return tree.Operation(str(parts[0]), (parts[1],))

    def binary(self, parts: list[Any]) -> tree.Operation:
        return tree.Operation(str(parts[1]), (parts[0], parts[2]))


@cache
def load() -> Lark:
    """Building the tables takes a second, so Lark keeps them, and checks that they are current."""
    folder = folders.cache()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return Lark(
        Path(__file__).with_name("grammar.lark").read_text("utf-8"),
        parser="lalr",
        lexer=_Tokens,
        transformer=_Builder(),
        cache=str(folder / "grammar"),
    )
