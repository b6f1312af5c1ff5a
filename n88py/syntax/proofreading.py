"""Finds slips of the finger that parse, by comparing each line with the rest of its listing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from itertools import pairwise
from typing import NamedTuple

from n88py.messages import Message, about, joined
from n88py.syntax import confusions, tree
from n88py.syntax.faults import is_unclosed, suggestion
from n88py.syntax.lexer import Token, TokenKind, scan
from n88py.syntax.parser import Parser

_SPACED_VALUE = re.compile(rb' +["\d]')
_LIKE_A_NUMBER = re.compile(r"[OIL][\d.OIL]*|[A-Z]\d\d+")
_PARAPHRASES = {
    TokenKind.COMMENT: Message("REM and a comment"),
    TokenKind.DATA_ITEMS: Message("and its items"),
}
_SHORTEST_NAME, _SHORTEST_UNREAD = 3, 5
"""Shorter names all look alike, and programs often set a series of them and read only some."""
_MOST_SUGGESTIONS = 200
"""Suggestions are limited because each one compares a name with all the others."""


class Remark(NamedTuple):
    offset: int
    message: Message
    is_note: bool = False


class Proofreader:
    """This must be given every line before it is asked about any."""

    def __init__(self, parser: Parser) -> None:
        self._parser, self._reserved = parser, parser.reserved
        self._lines: dict[int, tuple[bytes, tree.Line]] = {}
        self._given: Counter[str] = Counter()
        self._read: set[str] = set()
        self._counters: set[str] = set()
        self._known = set(parser.reserved)
        self._noted: set[str] = set()
        self.unset: dict[int, Message] = {}
        """Each of these lines reads a variable that has no value, and is like no other name."""
        self._suggestions_left = _MOST_SUGGESTIONS

    def add(self, number: int, text: bytes, line: tree.Line) -> None:
        self._lines[number] = text, line
        for token, is_given in self._parser.uses(line.tokens):
            if is_given:
                self._given[_stem(token.text)] += 1
                self._known.add(token.text)
            else:
                self._read.add(_stem(token.text))
        pairs = pairwise(line.tokens)
        self._counters.update(_stem(name.text) for word, name in pairs if word.spelling == "FOR")

    @cached_property
    def _used(self) -> set[str]:
        return {name for name in self._known - self._reserved if _stem(name) in self._read}

    @cached_property
    def _outlines(self) -> dict[str, str]:
        return {confusions.outline(name): name for name in sorted(self._used)}

    def remarks(self, number: int) -> Iterator[Remark]:
        yield from self._splits(number)
        text, line = self._lines[number]
        for statement in line.statements:
            if not statement.fault:
                yield from _letters_in_numbers(line.tokens_of(statement))
                for token in line.tokens_of(statement):
                    if doubt := _doubt(token, text[token.start : token.end]):
                        yield Remark(token.start, doubt, is_note=True)

    def strays(
        self, number: int, statement: tree.Statement, reads: Iterable[str]
    ) -> Iterator[Remark]:
        """Notes a variable that is never set, or is set once, never read and spelt like another.

        `reads` are the names that the statement really reads. LINE's BF, for one, is not read.
        """
        read = {name.rstrip("%!#$()") for name in reads}
        for token in () if statement.fault else self._lines[number][1].tokens_of(statement):
            name, stem = token.text, _stem(token.text)
            # Many are never read on purpose, so it takes a near name to make one doubtful.
            is_read = stem in self._read or stem in self._counters
            in_vain = self._given[stem] == 1 and not is_read
            is_name = token.kind is TokenKind.NAME and statement.name != "NEXT"
            if not is_name or (self._given[stem] and not in_vain):
                continue
            if not _is_variable(statement, token):
                continue
            hint = self._look_alike(name, in_vain, stem in read)
            hint = hint or self._suggest(name, in_vain)
            if hint or (not in_vain and stem in read and stem not in self._noted):
                self._noted.add(stem)
                doubt = Message("{} never gets a value", name)
                if in_vain:
                    doubt = Message("{} is set but never read", name)
                elif not hint:
                    self.unset[number] = doubt
                yield Remark(token.start, joined(doubt, hint), is_note=True)

    def _splits(self, number: int) -> Iterator[Remark]:
        """Reports each split word that is a misspelt keyword, or else notes the first split."""
        text, line = self._lines[number]
        notes, faults = [], []
        for whole in scan(text, self._reserved) if line.is_split else []:
            parts = [part for part in line.tokens if whole.start <= part.start < whole.end]
            if not parts or parts == [whole]:
                continue
            if self._is_misspelt(whole, parts, text[whole.end :]):
                cause = Message("{} is not a keyword; did you mean {}?", whole.text, parts[0].text)
                faults.append(Remark(whole.start, about("Syntax error", cause)))
            else:
                message = Message(
                    "keywords are run together here: {} is read as {}", whole.text, _spaced(parts)
                )
                notes.append(Remark(whole.start, message, is_note=True))
        yield from faults or notes[:1]

    def _is_misspelt(self, whole: Token, parts: list[Token], rest: bytes) -> bool:
        """PRINTT is PRINT T only if the listing has a T, and no space and value come next."""
        keyword, last = parts[0].spelling, parts[-1]
        if not keyword or whole.text != keyword + keyword[-1]:
            return False
        unknown = last.kind == TokenKind.NAME and last.text not in self._given
        return unknown or bool(_SPACED_VALUE.match(rest))

    def _look_alike(self, name: str, in_vain: bool, is_read: bool) -> Message | None:
        """Asks about a name that looks like another name, or like a number."""
        outline = confusions.outline(name)
        if len(_stem(name)) > 1 and self._outlines.get(outline, name) != name:
            return confusions.question(name, self._outlines[outline])
        if is_read and not in_vain and _LIKE_A_NUMBER.fullmatch(name):
            return confusions.as_digits(name)
        return None

    def _suggest(self, name: str, in_vain: bool) -> Message | None:
        is_short = len(_stem(name)) < _SHORTEST_UNREAD if in_vain else len(name) < _SHORTEST_NAME
        if is_short or not self._suggestions_left:
            return None
        self._suggestions_left -= 1
        return suggestion(name, self._used if in_vain else self._known)


def _doubt(token: Token, typed: bytes) -> Message | None:
    if is_unclosed(token) and {":", ";"} & set(token.text.rstrip(" :;")):
        return Message("this string has no closing quote, so it takes the rest of the line")
    if token.kind is TokenKind.NUMBER and b" " in typed:
        return Message("the spaces in this number are dropped: it is read as {}", token.text)
    return None


def _letters_in_numbers(tokens: list[Token]) -> Iterator[Remark]:
    """PRINT 1O prints two values, 1 and the variable O, so it is no syntax error."""
    for number, name in pairwise(tokens):
        is_joined = number.kind is TokenKind.NUMBER and number.end == name.start
        if is_joined and name.kind is TokenKind.NAME and _LIKE_A_NUMBER.fullmatch(name.text):
            doubt = Message("{} is read as a number and a variable", number.text + name.text)
            question = confusions.as_digits(name.text)
            yield Remark(name.start, joined(doubt, question), is_note=True)


def _spaced(parts: list[Token]) -> str:
    words = (_PARAPHRASES.get(part.kind, part.text) for part in parts)
    return reduce(lambda first, second: Message("{} {}", first, second), words)


def _stem(name: str) -> str:
    """Drops a name's suffix, since DEFINT and its kin may make A and A% the same variable."""
    return name.rstrip("%!#$")


def _is_variable(statement: tree.Statement, token: Token) -> bool:
    """Says whether a name is a variable, and not an option such as OUTPUT or CHAIN's ALL."""
    nodes = [] if statement.name == "CHAIN" else tree.walk(statement.arguments)
    return any(isinstance(node, tree.Variable) and node.name == token.text for node in nodes)
