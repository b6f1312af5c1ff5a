"""One line of text in, its statements out."""

import re
from collections.abc import Iterator
from itertools import pairwise

from n88py.syntax.faults import nearest
from n88py.syntax.grammar import Grammar, Vocabulary
from n88py.syntax.tree import Fault, Line, Statement
from n88py.syntax.words import Word, scan

# The words of the 1970s dialects. With more, their IFXORY (X OR Y) is cut in the wrong places.
_CLASSIC = frozenset(
    "ABS AND ASC ATN CHR$ COS DATA DEF DIM ELSE END EXP FN FOR GOSUB GOTO IF INPUT INT LEFT$ LEN "  # noqa: SIM905
    "LET LOG MID$ NEXT NOT ON OR PRINT READ REM RESTORE RETURN RIGHT$ RND SGN SIN SQR STEP STOP "
    "STR$ TAB TAN THEN TO VAL".split()
)
_WHOLE: frozenset[str] = frozenset()
_TELLING = re.compile("REM|DATA|GOTO|GOSUB|THEN|ELSE|RESTORE|RESUME|RETURN|RUN|ERL")


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._grammar = Grammar(vocabulary)
        self.reserved = self._grammar.reserved
        self._splits = (self.reserved, _CLASSIC, self.reserved | {"AS", "BASE"}, _WHOLE)

    def parse(self, text: bytes) -> Line:
        """Reads whole words, and splits keywords out of them only if that mends the line."""
        line = Line(tuple(self._statements(scan(text, self.reserved))))
        return line if line.valid else self.parse_split(text) or line

    def parse_split(self, text: bytes) -> Line | None:
        statements: list[Statement] = []
        start = 0
        while whole := scan(text, self.reserved, start=start):
            for crunched in self._splits:
                words = _until_colon(scan(text, self.reserved, crunched, start))
                part = Line(tuple(self._statements(words)))
                if part.valid and not _hides_assignment(whole, words):
                    break
            else:
                return None
            statements += part.statements
            start = words[-1].end
        return Line(tuple(statements), split=True)

    def words(self, text: bytes) -> list[Word]:
        """Enough of a reading to tell comments, DATA and line numbers. It seldom has to parse."""
        words = scan(text, self.reserved)
        suspect = any(word.kind == "NAME" and _TELLING.search(word.text) for word in words)
        return (
            scan(text, self.reserved, self.reserved)
            if suspect and self.parse(text).split
            else words
        )

    def fold(self, text: bytes) -> bytes:
        """As LIST shows it: in upper case outside strings, comments and DATA, and ? spelled out."""
        if text == text.upper() and b"?" not in text:
            return text
        folded = bytearray(text)
        for word in reversed(self.words(text)):
            typed = text[word.start : word.end]
            if word.kind == "REMARK":
                typed = typed[:3].upper() + typed[3:] if typed[:1] != b"'" else typed
            elif word.kind == "KEYWORD" and typed.endswith(b"?"):
                before = b" " * text[word.start - 1 : word.start].isalnum()
                after = b" " * (text[word.end : word.end + 1] not in b' ":')
                typed = before + word.text.encode() + after
            elif word.kind not in ("STRING", "RAW", "STRAY"):
                typed = typed.upper()
            folded[word.start : word.end] = typed
        return bytes(folded)

    def _statements(self, words: list[Word]) -> Iterator[Statement]:
        if words and words[0].kind == "LABEL":
            words = words[1:]
        part: list[Word] = []
        after_branch = False
        for word in [*words, Word("MARK", ":", 0, 0)]:
            text = word.text if word.kind in ("KEYWORD", "MARK") else ""
            in_condition = bool(part) and part[0].text == "IF" and part[0].kind == "KEYWORD"
            if in_condition and text in ("THEN", "GOTO"):
                yield self._grammar.parse(part)
                part = [word] if text == "GOTO" else []
            elif text in (":", "ELSE") or word.kind == "REMARK":
                if in_condition:
                    yield _lacks_then(part)
                elif part:
                    yield from _one_loop_each(self._grammar.parse(part))
                if text == "ELSE":
                    yield Statement("ELSE", (), word.start)
                part = []
            elif after_branch and word.kind in ("NUMBER", "LABEL"):
                part = [Word("KEYWORD", "GOTO", word.start, word.start), word]
            else:
                part.append(word)
            after_branch = text in ("THEN", "ELSE") and not part


def _lacks_then(words: list[Word]) -> Statement:
    for word in words:
        if word.kind == "NAME" and (hint := nearest(word.text, ["THEN"])):
            return Statement("IF", (), words[0].start, Fault(f"IF has no THEN{hint}", word.start))
    return Statement("IF", (), words[0].start, Fault("IF has no THEN", words[-1].end))


def _one_loop_each(statement: Statement) -> list[Statement]:
    """NEXT J,I is NEXT J:NEXT I."""
    if statement.name != "NEXT" or statement.fault:
        return [statement]
    return [statement._replace(arguments=(variable,)) for variable in statement.arguments]


def _until_colon(words: list[Word]) -> list[Word]:
    ends = (i + 1 for i, word in enumerate(words) if word[:2] == ("MARK", ":"))
    return words[: next(ends, len(words))]


def _hides_assignment(whole: list[Word], split: list[Word]) -> bool:
    """Whether a mistyped REMAIN=... or DATAX(...)=... would pass as a comment or as DATA."""
    starts = {word.start for word in split if word.kind == "REMARK" or word.text == "DATA"}
    return any(
        word.kind == "NAME" and word.start in starts and after.text in ("=", "(")
        for word, after in pairwise(whole)
    )
