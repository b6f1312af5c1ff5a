"""Cuts the text of a line into words."""

import re
from collections.abc import Callable, Container, Iterable
from functools import cache
from typing import NamedTuple


class Word(NamedTuple):
    kind: str
    """KEYWORD, NAME, LABEL, NUMBER, STRING, MARK, REMARK, RAW (the items of DATA) or STRAY."""
    text: str
    """In upper case, without spaces. A STRING, REMARK or RAW has its own bytes, as Latin-1."""
    start: int
    end: int

    @property
    def spelling(self) -> str:
        """The text of a keyword or a mark. Any other word has none."""
        return self.text if self.kind in ("KEYWORD", "MARK") else ""


_FORMS = r"""
    (?P<STRING>"[^"]*"?)
  | (?P<NUMBER>(?:\d+\.?\d*|\.\d+)(?:[ED][-+]?\d+)?[%!#]?|&H[0-9A-F]+|&O?[0-7]+)
  | (?P<MARK><\ *[=>]|>\ *[=<]|=\ *[<>]|[-+*/\\^=<>(),;:\#@\[\].])
  | (?P<REMARK>'.*)
  | (?P<KEYWORD>\?|L\?|GO\ +(?:TO|SUB)(?![A-Z]))
  | (?P<NAME>[A-Z][A-Z0-9._]*[%!#$]?)
  | (?P<STRAY>.)
"""
_FLAGS = re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII
_SPACE = r"(?:[\ \t\n]|\x81\x40)*+"  # The pair is a full-width space.
_WORD = re.compile(f"{_SPACE}(?:{_FORMS})", _FLAGS)
_LABEL = re.compile(r"\*\ *([A-Z][A-Z0-9._]*)", _FLAGS)
_SPACED_NUMBER = re.compile(
    r"\d(?:\ *\d)*(?:\ *\.(?:\ *\d)*)?(?:\ *[ED]\ *[-+]?(?:\ *\d)+)?[%!#]?", _FLAGS
)
_DATA_ITEMS = re.compile(r'(?:[^":]|"[^"]*"?)*')
_SPELLINGS = {"?": "PRINT", "L?": "LPRINT", "=<": "<=", "=>": ">=", "><": "<>", "[": "(", "]": ")"}
_BEFORE_LABEL = frozenset(
    ["GOTO", "GOSUB", "THEN", "ELSE", "RESTORE", "RETURN", "RESUME", "RUN", "LIST", "LLIST",
     "DELETE", "EDIT", ",", "-", ":"]
)  # fmt: skip
_BEFORE_LINE_NUMBER = _BEFORE_LABEL - {",", "-", ":"} | {"AUTO", "RENUM"}


def scan(
    line: bytes,
    reserved: Container[str],
    crunched: frozenset[str] = frozenset(),
    start: int = 0,
    is_variable: Callable[[str], bool] = lambda name: False,
) -> list[Word]:
    """The words of a line that has no line number.

    Words are read whole, except that those in `crunched` are also found inside names that are not
    known as variables, and then a number may have spaces in it.
    """
    text = line.decode("latin-1")
    words: list[Word] = []
    position = start
    while match := _WORD.match(text, position):
        kind = match.lastgroup or ""
        start, position = match.span(kind)
        spelling = match[kind]
        if kind == "NAME":
            kind, spelling = _classify(spelling.upper(), reserved, crunched, is_variable)
            position = start + len(spelling)
            kind = "NAME" if words and words[-1][:2] == ("KEYWORD", "FN") else kind  # As in FNLOG.
            spelling = "USR" if kind == "KEYWORD" and spelling[:3] == "USR" else spelling
            if spelling == "REM" and kind == "KEYWORD":
                kind, spelling, position = "REMARK", text[start:], len(text)
        elif crunched and (number := _SPACED_NUMBER.match(text, start)):
            kind, spelling, position = "NUMBER", number[0].upper().replace(" ", ""), number.end()
        elif spelling == "*" and (not words or words[-1].text in _BEFORE_LABEL):
            if label := _LABEL.match(text, start):
                kind, spelling, position = "LABEL", label[1].upper(), label.end()
        elif kind not in ("STRING", "REMARK", "STRAY"):
            spelling = spelling.upper().replace(" ", "")
            spelling = _SPELLINGS.get(spelling, spelling)
        words.append(Word(kind, spelling, start, position))
        if (
            spelling == "DATA"
            and kind == "KEYWORD"
            and (items := _DATA_ITEMS.match(text, position))
        ):
            words.append(Word("RAW", items[0], position, items.end()))
            position = items.end()
    return words


def _classify(
    name: str,
    reserved: Container[str],
    crunched: frozenset[str],
    is_variable: Callable[[str], bool],
) -> tuple[str, str]:
    """The kind and spelling of the first word in a run of letters and digits."""
    if name in reserved:
        return "KEYWORD", name
    if name[-1] == "#" and name[:-1] in reserved:
        return "KEYWORD", name[:-1]
    if name.startswith("FN"):
        return "KEYWORD", "FN"
    if name[:-1] == "USR" and name[-1].isdigit():
        return "KEYWORD", name
    if crunched and (found := _any_of(crunched).search(name)) and not is_variable(name):
        if found.start():
            return "NAME", name[: found.start()]
        return "KEYWORD" if found[0] in reserved else "NAME", found[0]
    return "NAME", name


@cache
def _any_of(words: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(words, key=len, reverse=True))))


def line_references(words: Iterable[Word]) -> list[Word]:
    """The numbers among these words that are line numbers."""
    found = []
    expected = in_list = after_erl = False
    chain_commas: int | None = None
    for word in words:
        text = word.spelling
        if word.kind == "NUMBER" and expected and word.text.isdigit():
            found.append(word)
        if text in _BEFORE_LINE_NUMBER:
            expected, in_list, chain_commas = True, text not in ("THEN", "ELSE"), None
        elif text == "CHAIN":
            expected, in_list, chain_commas = False, False, 0
        elif text == "," and chain_commas is not None:
            chain_commas += 1
            expected = chain_commas == 1
        elif text in ("(", ")") and chain_commas is not None:
            chain_commas += 100 if text == "(" else -100  # Commas in brackets do not count.
        elif text in (",", "-", "."):
            expected = in_list
        else:
            expected = after_erl and text in ("=", "<", ">", "<=", ">=", "<>")
            in_list = in_list and word.kind in ("NUMBER", "LABEL")
            chain_commas = None if text == ":" else chain_commas
        after_erl = text == "ERL"
    return found
