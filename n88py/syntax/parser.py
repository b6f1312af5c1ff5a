"""One line of text in, its statements out."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, pairwise

from n88py.syntax import twins
from n88py.syntax.faults import lacks_then
from n88py.syntax.grammar import Grammar, Vocabulary
from n88py.syntax.tree import Line, Statement
from n88py.syntax.words import Word, scan

# The words of the 1970s dialects. With more, their IFXORY (X OR Y) is cut in the wrong places.
_CLASSIC = frozenset(
    "ABS AND ASC ATN CHR$ COS DATA DEF DIM ELSE END EXP FN FOR GOSUB GOTO IF INPUT INT LEFT$ LEN "  # noqa: SIM905
    "LET LOG MID$ NEXT NOT ON OR PRINT READ REM RESTORE RETURN RIGHT$ RND SGN SIN SQR STEP STOP "
    "STR$ TAB TAN THEN TO VAL".split()
)
_TELLING = re.compile("REM|DATA|GOTO|GOSUB|THEN|ELSE|RESTORE|RESUME|RETURN|RUN|ERL")

IsVariable = Callable[[str], bool]
"""Whether the rest of the program shows a name to be a variable, as SCORE is and AORB is not."""


def _unknown(name: str) -> bool:
    return False


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._grammar = Grammar(vocabulary)
        self.reserved = self._grammar.reserved
        self._splits = (self.reserved, _CLASSIC, self.reserved | {"AS", "BASE"})

    def parse(self, text: bytes, is_variable: IsVariable = _unknown) -> Line:
        """Reads whole words, and splits keywords out of them only if that mends a statement."""
        line = self._line(scan(text, self.reserved))
        if not line.faults:
            return line
        split = self.parse_split(text, is_variable)
        return line if split.faults == line.faults else split

    def parse_split(self, text: bytes, is_variable: IsVariable = _unknown) -> Line:
        words: list[Word] = []
        while part := self._split_part(text, words[-1].end if words else 0, is_variable):
            words += part
        line = self._line(words)
        return line if words == scan(text, self.reserved) else line._replace(split=tuple(words))

    def _split_part(self, text: bytes, start: int, is_variable: IsVariable) -> list[Word]:
        """The best reading of the words up to the next colon."""
        whole = _until_colon(scan(text, self.reserved, start=start))
        readings = []
        for words in chain(
            self._readings(text, start, is_variable), [whole], self._readings(text, start, _unknown)
        ):
            if words not in readings and not _hides_slip(whole, words):
                if not self._line(words).faults:
                    return words
                readings.append(words)
        # One keyword inside a word is a slip, as in COLORR 7. More are a way of writing.
        crunched = [words for words in readings if _keywords(words) >= _keywords(whole) + 2]
        return max([whole, *crunched], key=lambda words: self._line(words).faults[0].offset)

    def _readings(self, text: bytes, start: int, is_variable: IsVariable) -> Iterator[list[Word]]:
        for keywords in self._splits:
            yield _until_colon(scan(text, self.reserved, keywords, start, is_variable))

    def words(self, text: bytes) -> list[Word]:
        """Enough of a reading to tell comments, DATA and line numbers. It seldom has to parse."""
        words = scan(text, self.reserved)
        suspect = any(word.kind == "NAME" and _TELLING.search(word.text) for word in words)
        return list(self.parse(text).split or words) if suspect else words

    def fold(self, text: bytes) -> bytes:
        """As LIST shows it: in upper case outside strings, comments and DATA, and ? spelled out."""
        if text == text.upper() and b"?" not in text:
            return text
        folded = bytearray(text)
        for word in reversed(self.words(text)):
            typed = text[word.start : word.end]
            if word.kind == "REMARK":
                typed = b"REM" + typed[3:] if typed[:3].upper() == b"REM" else typed
            elif word.kind == "KEYWORD" and typed.endswith(b"?"):
                before = b" " * text[word.start - 1 : word.start].isalnum()
                after = b" " * (text[word.end : word.end + 1] not in b' ":')
                typed = before + word.text.encode() + after
            elif word.kind not in ("STRING", "RAW", "STRAY") and twins.is_plain(typed):
                typed = typed.upper()
            folded[word.start : word.end] = typed
        return bytes(folded)

    def _line(self, words: list[Word]) -> Line:
        return Line(tuple(self._statements(words)))

    def _statements(self, words: list[Word]) -> Iterator[Statement]:
        if words and words[0].kind == "LABEL":
            words = words[1:]
        part: list[Word] = []
        after_branch = False
        for word in [*words, Word("MARK", ":", 0, 0)]:
            text = word.spelling
            in_condition = bool(part) and part[0].spelling == "IF"
            if in_condition and text in ("THEN", "GOTO"):
                yield self._grammar.parse(part)
                part = [word] if text == "GOTO" else []
            elif text in (":", "ELSE") or word.kind == "REMARK":
                if in_condition:
                    yield Statement("IF", (), part[0].start, lacks_then(part))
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


def _one_loop_each(statement: Statement) -> list[Statement]:
    """NEXT J,I is NEXT J:NEXT I."""
    if statement.name != "NEXT" or statement.fault:
        return [statement]
    return [statement._replace(arguments=(variable,)) for variable in statement.arguments]


def _until_colon(words: list[Word]) -> list[Word]:
    ends = (i + 1 for i, word in enumerate(words) if word.spelling == ":")
    return words[: next(ends, len(words))]


def _keywords(words: list[Word]) -> int:
    return sum(word.kind == "KEYWORD" for word in words)


def _hides_slip(whole: list[Word], split: list[Word]) -> bool:
    return _hides_assignment(whole, split) or _hides_misspelling(whole, split)


def _hides_misspelling(whole: list[Word], split: list[Word]) -> bool:
    """PRINTT "A" is no PRINT T "A": whoever saves the first space does not spend the second."""
    starts = {word.start for word in whole}
    return any(
        keyword.kind == "KEYWORD"
        and keyword.start in starts
        and rest.start not in starts
        and rest.kind == "NAME"
        and rest.end < value.start
        and (value.kind in ("STRING", "NUMBER", "NAME") or value.text.endswith("$"))
        for (keyword, rest), value in zip(pairwise(split), split[2:], strict=False)
    )


def _hides_assignment(whole: list[Word], split: list[Word]) -> bool:
    """Whether a mistyped REMAIN=... or DATAX(...)=... would pass as a comment or as DATA."""
    starts = {word.start for word in split if word.kind == "REMARK" or word.text == "DATA"}
    return any(
        word.kind == "NAME" and word.start in starts and after.text in ("=", "(")
        for word, after in pairwise(whole)
    )
