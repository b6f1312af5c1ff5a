"""Cuts the text of a line into words."""

import re
from bisect import bisect_left
from collections.abc import Callable, Container, Sequence
from functools import cache
from typing import NamedTuple

from n88py.syntax import twins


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
    (?P<STRING>"[^"]*"?|“[^"“]*["“]?)
  | (?P<NUMBER>(?:\d+\.?\d*|\.\d+)(?:[ED][-+]?\d+)?[%!#]?|&H[0-9A-F]+|&O?[0-7]+)
  | (?P<MARK><\ *[=>]|>\ *[=<]|=\ *[<>]|[-+*/\\^=<>(),;:\#@\[\].])
  | (?P<REMARK>'.*)
  | (?P<KEYWORD>\?|L\?|GO\ +(?:TO|SUB)(?![A-Z]))
  | (?P<NAME>[A-Z][A-Z0-9._]*[%!#$]?)
  | (?P<STRAY>.)
"""
_FLAGS = re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII
_SPACE = r"[\ \t\n]*+"
_WORD = re.compile(f"{_SPACE}(?:{_FORMS})", _FLAGS)
_LABEL = re.compile(r"\*\ *([A-Z][A-Z0-9._]*)", _FLAGS)
_SPACED_NUMBER = re.compile(
    r"\d(?:\ *\d)*(?:\ *\.(?:\ *\d)*)?(?:\ *[ED]\ *[-+]?(?:\ *\d)+)?[%!#]?", _FLAGS
)
_DATA_ITEMS = re.compile(rb'(?:[^":]|"[^"]*"?)*')
_LETTERS = re.compile(rb"[A-Za-z]*")
_LINE_NUMBER = re.compile(r"[ \t\f]*+(\d{1,20}+)[ \t]?", re.ASCII)
_SPELLINGS = {"?": "PRINT", "L?": "LPRINT", "=<": "<=", "=>": ">=", "><": "<>", "[": "(", "]": ")"}
_BEFORE_LABEL = frozenset(
    ["GOTO", "GOSUB", "THEN", "ELSE", "RESTORE", "RETURN", "RESUME", "RUN", "LIST", "LLIST",
     "DELETE", "EDIT", ",", "-", ":"]
)  # fmt: skip
_RELATIONS = {"=", "<", ">", "<=", ">=", "<>"}
_ARITHMETIC = {*"+-*/\\^", "MOD"}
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
    text, offsets = twins.view(line)
    words: list[Word] = []
    position = bisect_left(offsets, start)
    while match := _WORD.match(text, position):
        kind = match.lastgroup or ""
        start, position = match.span(kind)
        spelling = match[kind]
        if kind == "NAME":
            if offsets[position] - offsets[start] > len(spelling):  # As in DATAＡ.
                plain = _LETTERS.match(line, offsets[start])
                if plain and plain[0].upper().decode() in reserved:
                    spelling = plain[0].decode()
            kind, spelling = _classify(spelling.upper(), reserved, crunched, is_variable)
            position = start + len(spelling)
            kind = "NAME" if words and words[-1][:2] == ("KEYWORD", "FN") else kind  # As in FNLOG.
            spelling = "USR" if kind == "KEYWORD" and spelling[:3] == "USR" else spelling
            if spelling == "REM" and kind == "KEYWORD":
                rest = line[offsets[position] :].decode("latin-1")
                kind, spelling, position = "REMARK", text[start:position] + rest, len(text)
        elif crunched and (number := _SPACED_NUMBER.match(text, start)):
            kind, spelling, position = "NUMBER", number[0].upper().replace(" ", ""), number.end()
        elif spelling == "*" and (not words or words[-1].text in _BEFORE_LABEL):
            if label := _LABEL.match(text, start):
                kind, spelling, position = "LABEL", label[1].upper(), label.end()
        elif kind == "STRING":
            closed = len(spelling) > 1 and spelling[-1] in ('"', spelling[0])
            inside = line[offsets[start + 1] : offsets[position - closed]]
            inside = twins.string_contents(inside) if spelling[0] == twins.QUOTE else inside
            spelling = '"' + inside.decode("latin-1") + '"' * closed
        elif kind == "REMARK":
            spelling = "'" + line[offsets[start + 1] :].decode("latin-1")
        elif kind != "STRAY":
            spelling = spelling.upper().replace(" ", "")
            spelling = _SPELLINGS.get(spelling, spelling)
        end = offsets[position]
        words.append(Word(kind, spelling, offsets[start], end))
        if (kind, spelling) == ("KEYWORD", "DATA") and (items := _DATA_ITEMS.match(line, end)):
            words.append(Word("RAW", items[0].decode("latin-1"), end, items.end()))
            position = bisect_left(offsets, items.end())
    return words


def split_number(line: bytes) -> tuple[str, bytes]:
    """The digits that a line starts with, if any, and what follows them and one space."""
    text, offsets = twins.view(line)
    match = _LINE_NUMBER.match(text)
    return (match[1], line[offsets[match.end()] :]) if match else ("", line)


def plain_spelling(line: bytes, reserved: Container[str]) -> bytes:
    """The line in ASCII, outside its strings, DATA and comments."""
    if twins.is_plain(line):
        return line
    text, offsets = twins.view(line)
    parts, done = [], 0
    for word in scan(line, reserved):
        if word.kind in ("STRING", "RAW", "REMARK", "STRAY"):
            own = (
                line[word.start : word.end] if word.kind == "STRAY" else word.text.encode("latin-1")
            )
            parts += [text[done : bisect_left(offsets, word.start)].encode(), own]
            done = bisect_left(offsets, word.end)
    return b"".join([*parts, text[done:].encode()])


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


def line_references(words: Sequence[Word]) -> list[Word]:
    """The numbers among these words that are line numbers."""
    found = []
    expected = in_list = after_erl = False
    chain_commas: int | None = None
    for index, word in enumerate(words):
        text = word.spelling
        is_whole = word.kind == "NUMBER" and word.text.isdigit()
        if is_whole and (expected or _is_compared_with_erl(words, index)):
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
            expected = after_erl and text in _RELATIONS
            in_list = in_list and word.kind in ("NUMBER", "LABEL")
            chain_commas = None if text == ":" else chain_commas
        after_erl = text == "ERL"
    return found


def _is_compared_with_erl(words: Sequence[Word], index: int) -> bool:
    before, _, relation, other, after = (
        words[i].spelling if 0 <= i < len(words) else "" for i in range(index - 1, index + 4)
    )
    return relation in _RELATIONS and other == "ERL" and not {before, after} & _ARITHMETIC
