"""Finds slips of the finger that parse, by comparing each line with the rest of its listing."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from n88py.syntax import names, tree
from n88py.syntax.faults import closest, is_unclosed
from n88py.syntax.words import Word, scan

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
    def __init__(self, lines: Mapping[int, tuple[bytes, tree.Line]], reserved: frozenset[str]):
        self._lines, self._reserved = lines, reserved
        self._words = {
            number: list(line.split) or scan(text, reserved)
            for number, (text, line) in lines.items()
        }
        uses = [use for words in self._words.values() for use in names.uses(words)]
        self._given = {_stem(word) for word, given in uses if given}
        self._known = reserved | {word.text for word, given in uses if given}
        self._counters = {
            _stem(counter)
            for words in self._words.values()
            for word, counter in pairwise(words)
            if word.spelling == "FOR"
        }
        self._suggestions_left = _MOST_SUGGESTIONS

    def statements(self, number: int) -> Iterator[tuple[tree.Statement, list[Word]]]:
        """Each with its words."""
        text, line = self._lines[number]
        for statement in line.statements:
            later = (other.offset for other in line.statements if other.offset > statement.offset)
            span = range(statement.offset, next(later, len(text)))
            yield statement, [word for word in self._words[number] if word.start in span]

    def remarks(self, number: int) -> Iterator[Remark]:
        yield from self._splits(number)
        for statement, words in self.statements(number):
            if not statement.fault:
                for word in words:
                    if doubt := self._doubt(statement, word):
                        yield Remark(word.start, doubt, is_note=True)

    def _splits(self, number: int) -> Iterator[Remark]:
        """Notes the first word that was read apart, unless one is rather a misspelt keyword."""
        text, line = self._lines[number]
        notes, faults = [], []
        for whole in scan(text, self._reserved) if line.split else []:
            parts = [part for part in line.split if whole.start <= part.start < whole.end]
            if not parts or parts == [whole]:
                continue
            if self._is_misspelt(whole, parts, text[whole.end :]):
                cause = f"{whole.text} is not a keyword; did you mean {parts[0].text}?"
                faults.append(Remark(whole.start, f"Syntax error: {cause}"))
            elif parts[0].kind == "NUMBER":
                message = f"the spaces in this number are dropped: it is read as {parts[0].text}"
                notes.append(Remark(whole.start, message, is_note=True))
            else:
                shown = {"REMARK": "REM and a comment", "RAW": "and its items"}
                apart = " ".join(shown.get(part.kind, part.text) for part in parts)
                message = f"keywords are run together here: {whole.text} is read as {apart}"
                notes.append(Remark(whole.start, message, is_note=True))
        yield from faults or notes[:1]

    def _is_misspelt(self, whole: Word, parts: list[Word], rest: bytes) -> bool:
        """PRINTT is PRINT T only if the listing has a T, and no space and value come next."""
        keyword, last = parts[0].spelling, parts[-1]
        if not keyword or whole.text != keyword + keyword[-1]:
            return False
        unknown = last.kind == "NAME" and last.text not in self._given
        return unknown or bool(_SPACED_VALUE.match(rest))

    def _doubt(self, statement: tree.Statement, word: Word) -> str:
        if is_unclosed(word) and {":", ";"} & set(word.text.rstrip(" :;")):
            return "this string has no closing quote, so it takes the rest of the line"
        if word.kind != "NAME":
            return ""
        if statement.name == "NEXT" and _stem(word) not in self._counters:
            return f"no FOR counts with {word.text}"
        unset = _stem(word) not in self._given and _is_variable(statement, word)
        meant = self._suggest(word.text) if unset else None
        return f"{word.text} never gets a value; did you mean {meant}?" if meant else ""

    def _suggest(self, name: str) -> str | None:
        if len(name) < _SHORTEST_NAME or not self._suggestions_left:
            return None
        self._suggestions_left -= 1
        return closest(name, self._known)


def _stem(word: Word) -> str:
    """DEFINT and its kin may make a name the same as one with a suffix."""
    return word.text.rstrip("%!#$")


def _is_variable(statement: tree.Statement, word: Word) -> bool:
    """Rather than a word of the statement's own, such as OUTPUT or CHAIN's ALL."""
    nodes = [] if statement.name == "CHAIN" else tree.walk(statement.arguments)
    return any(isinstance(node, tree.Variable) and node.name == word.text for node in nodes)
