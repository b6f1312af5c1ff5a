"""Runs the Lark grammar over the tokens of one statement."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, UnexpectedToken
from lark.lexer import Lexer

from n88py import folders
from n88py.syntax import tree
from n88py.syntax.builder import Builder, statement_name
from n88py.syntax.faults import describe
from n88py.syntax.lexer import Token
from n88py.syntax.terminals import Terminals, Vocabulary

SOURCE = Path(__file__).with_name("grammar.lark")
TABLES = SOURCE.with_suffix(".tables")
"""Only a web page has this file. It has no cache, and cannot wait for the tables to be built."""
_MOST_SHAPES = 20_000


class Grammar:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._lark = lark = load()
        self._functions = vocabulary.functions
        names = {terminal.pattern.value: terminal.name for terminal in lark.terminals}
        openers = lark.parse_interactive("").choices()  # type: ignore[no-untyped-call]
        aliases = (rule.alias for rule in lark.rules if rule.origin.name == "start")
        ruled = {statement_name(alias) for alias in aliases if alias}
        commands = {
            name for name in vocabulary.statements - ruled if names.get(name) not in openers
        }
        self._terminals = Terminals(vocabulary, names, commands)
        self.reserved = self._terminals.reserved
        self._names: dict[tree.Shape, str] = {}
        """Each shape that has been parsed maps to the name of its statement."""

    def parse(self, tokens: list[Token]) -> tree.Statement:
        shape = self._terminals.shape(tokens)
        if name := self._names.get(shape):
            return tree.DeferredStatement(name, tokens, shape, lambda: self._parse(tokens, shape))
        statement = self._parse(tokens, shape)
        if not statement.fault and len(self._names) < _MOST_SHAPES:
            self._names[shape] = statement.name
        return statement

    def _parse(self, given: list[Token], shape: tree.Shape) -> tree.Statement:
        tokens, offset = self._terminals.with_local_names(given), given[0].start
        try:
            parsed: Any = self._lark.parse(self._terminals.of(tokens))
        except UnexpectedToken as error:
            fitting = [token for token in tokens if token.start < (error.token.start_pos or 0)]
            at = len(tokens) if error.token.type == "$END" else len(fitting)
            fault = describe(tokens, at, error.expected, self.reserved, self._functions)
            return tree.Statement(tokens[0].text, (), fault, offset=offset)
        name, arguments = parsed
        return tree.Statement(name, arguments, None, given, shape, offset=offset)


class PassThrough(Lexer):
    """This lexer hands Lark the tokens that lexer.py has already cut."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Any) -> Any:  # type: ignore[override]
        return tokens


@cache
def load() -> Lark:
    """Building the tables takes a second, so Lark keeps them, and checks that they are current."""
    if TABLES.exists():
        with TABLES.open("rb") as file:
            return Lark.load(file)
    folder = folders.cache()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    source, tables = SOURCE.read_text("utf-8"), str(folder / "grammar")
    return Lark(source, parser="lalr", lexer=PassThrough, transformer=Builder(), cache=tables)
