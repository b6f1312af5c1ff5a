"""Cuts the text of a line into tokens."""

import re
from bisect import bisect_left
from collections.abc import Callable, Container, Sequence
from enum import StrEnum
from functools import cache
from itertools import permutations
from typing import NamedTuple

from n88py.syntax import lookalikes


class TokenKind(StrEnum):
    KEYWORD = "KEYWORD"
    NAME = "NAME"
    LABEL = "LABEL"
    NUMBER = "NUMBER"
    STRING = "STRING"
    PUNCTUATION = "PUNCTUATION"
    COMMENT = "COMMENT"
    DATA_ITEMS = "DATA_ITEMS"
    ERROR = "ERROR"
    """This is a character that has no place in a statement."""


class Token(NamedTuple):
    kind: TokenKind
    text: str
    """The text is in upper case, without spaces. Strings, comments and DATA keep their bytes."""
    start: int
    end: int

    @property
    def spelling(self) -> str:
        """Only a keyword or punctuation has a spelling, which is its text."""
        return self.text if self.kind in SPELT else ""

    @property
    def nesting(self) -> int:
        """The token changes the count of open brackets by this much."""
        return {"(": 1, ")": -1}.get(self.spelling, 0)


IsVariable = Callable[[str], bool]
"""This says whether the rest of the program uses a name as a variable: SCORE, but not AORB."""
COLON = Token(TokenKind.PUNCTUATION, ":", 0, 0)
"""This token stands for the end of a line."""
RELATIONS = frozenset(["=", "<", ">", "<=", ">=", "<>", "<=>"])
BEFORE_TARGET = frozenset(
    ["GOTO", "GOSUB", "THEN", "ELSE", "RESTORE", "RETURN", "RESUME", "RUN", "LIST", "LLIST",
     "DELETE", "EDIT", "AUTO", "RENUM"]
)  # fmt: skip
"""A line number or a label may follow these keywords. A test checks them against the grammar."""

_BEFORE_LABEL = BEFORE_TARGET | {",", "-", ":"}
SPELT = (TokenKind.KEYWORD, TokenKind.PUNCTUATION)
_VERBATIM = (TokenKind.STRING, TokenKind.DATA_ITEMS, TokenKind.COMMENT)
_FN = TokenKind.KEYWORD, "FN"
_AS_THEY_STAND = frozenset("-+/^=<>(),;:#@")
_new = tuple.__new__
"""This makes a Token much more quickly than its constructor does."""
_KINDS = {kind.value: kind for kind in TokenKind}
_KEYWORD, _NAME = TokenKind.KEYWORD, TokenKind.NAME
"""Python 3.11 is slow to look up a member of an enum."""
_FORMS = r"""
    (?P<STRING>"[^"]*"?|“[^"“]*["“]?)
  | (?P<NUMBER>
        (?:\d(?:\ *\d)*(?:\ *\.(?:\ *\d)*)?|\.\d(?:\ *\d)*) (?:\ *[ED]\ *[-+]?(?:\ *\d)+)? [%!#]?
      | &H[0-9A-F]+ | &O?[0-7]+)
  | (?P<PUNCTUATION><\ *(?:=(?:\ *>)?|>(?:\ *=)?)|>\ *(?:=(?:\ *<)?|<(?:\ *=)?)
      | =\ *(?:<(?:\ *>)?|>(?:\ *<)?)|[-+*/\\^=<>(),;:\#@\[\].])
  | (?P<COMMENT>'.*)
  | (?P<KEYWORD>\?|L\?|GO\ +(?:TO|SUB)(?![A-Z]))
  | (?P<NAME>[A-Z][A-Z0-9._]*[%!#$]?)
  | (?P<ERROR>.)
"""
_FLAGS = re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII
_SPACE = r"[\ \t\n]*+"
_TOKEN = re.compile(f"{_SPACE}(?:{_FORMS})", _FLAGS)
_LABEL = re.compile(r"\*\ *([A-Z][A-Z0-9._]*)", _FLAGS)
_DATA_ITEMS = re.compile(rb'(?:[^":]|"[^"]*"?)*')
_LETTERS = re.compile(rb"[A-Za-z]*")
_LINE_NUMBER = re.compile(r"[ \t\f]*+(\d{1,20}+)[ \t]?", re.ASCII)
_SPELLINGS = {"?": "PRINT", "L?": "LPRINT", "=<": "<=", "=>": ">=", "><": "<>", "[": "(", "]": ")"}
_SPELLINGS |= dict.fromkeys(map("".join, permutations("<=>")), "<=>")


def scan(
    line: bytes,
    reserved: Container[str],
    crunched: frozenset[str] = frozenset(),
    start: int = 0,
    is_variable: IsVariable = lambda name: False,
) -> list[Token]:
    """Returns the tokens of a line that has no line number.

    Words are read whole, except that those in `crunched` are also found inside names that are not
    known as variables. A number may have spaces in it.
    """
    text, offsets = lookalikes.view(line)
    tokens: list[Token] = []
    position = bisect_left(offsets, start) if start else 0
    while match := _TOKEN.match(text, position):
        group = match.lastgroup or ""
        kind, spelling, (start, position) = _KINDS[group], match[group], match.span(group)
        if spelling in _AS_THEY_STAND or (spelling.isdigit() and group == "NUMBER"):
            tokens.append(_new(Token, (kind, spelling, offsets[start], offsets[position])))
            continue
        if group == "NAME":
            if offsets[position] - offsets[start] > len(spelling):  # As in DATAＡ.
                plain = _LETTERS.match(line, offsets[start])
                if plain and plain[0].upper().decode() in reserved:
                    spelling = plain[0].decode()
            kind, spelling = _classify(spelling.upper(), reserved, crunched, is_variable)
            position = start + len(spelling)
            if tokens and tokens[-1][:2] == _FN:  # As in FNLOG.
                kind = _NAME
            elif spelling[:3] == "USR" and kind is _KEYWORD:
                spelling, position = "USR", start + len("USR")
            elif spelling == "REM" and kind is _KEYWORD:
                spelling = text[start:position] + line[offsets[position] :].decode("latin-1")
                kind, position = TokenKind.COMMENT, len(text)
        elif spelling == "*" and (not tokens or tokens[-1].spelling in _BEFORE_LABEL):
            if label := _LABEL.match(text, start):
                kind, spelling, position = TokenKind.LABEL, label[1].upper(), label.end()
        elif group == "STRING":
            closed = len(spelling) > 1 and spelling[-1] in ('"', spelling[0])
            inside = line[offsets[start + 1] : offsets[position - 1 if closed else position]]
            if spelling[0] == lookalikes.QUOTE:
                inside = lookalikes.string_contents(inside)
            spelling = '"' + inside.decode("latin-1") + ('"' if closed else "")
        elif group == "COMMENT":
            spelling = "'" + line[offsets[start + 1] :].decode("latin-1")
        elif group != "ERROR":
            spelling = spelling.upper().replace(" ", "")
            spelling = _SPELLINGS.get(spelling, spelling)
        end = offsets[position]
        tokens.append(_new(Token, (kind, spelling, offsets[start], end)))
        is_data = spelling == "DATA" and kind is _KEYWORD
        if is_data and (items := _DATA_ITEMS.match(line, end)):
            fields = TokenKind.DATA_ITEMS, items[0].decode("latin-1"), end, items.end()
            tokens.append(_new(Token, fields))
            position = bisect_left(offsets, items.end())
    return tokens


def unquoted(string: str) -> bytes:
    return string[1:].removesuffix('"').encode("latin-1")


def may_have(line: bytes, spellings: frozenset[str]) -> bool:
    """Returns False if no reading of the line has any of these tokens, which saves a scan."""
    return holds_any(lookalikes.text_of(line).upper().replace(" ", ""), spellings)


def holds_any(name: str, spellings: frozenset[str]) -> bool:
    return _any_of(spellings).search(name) is not None


def leading_label(line: bytes) -> str | None:
    if line[:1].isalpha():
        return None
    label = _LABEL.match(lookalikes.text_of(line).lstrip(" \t\n"))
    return label[1].upper() if label else None


def split_number(line: bytes) -> tuple[str, bytes]:
    """Splits a line into its leading digits, if any, and what follows them and one space."""
    text, offsets = lookalikes.view(line)
    match = _LINE_NUMBER.match(text)
    return (match[1], line[offsets[match.end()] :]) if match else ("", line)


def plain_spelling(line: bytes, reserved: Container[str]) -> bytes:
    """Turns look-alikes into ASCII, except in strings, DATA and comments."""
    if lookalikes.is_plain(line):
        return line
    text, offsets = lookalikes.view(line)
    parts, done = [], 0
    for token in scan(line, reserved):
        if token.kind in _VERBATIM:
            own = token.text.encode("latin-1")
        elif token.kind is TokenKind.ERROR:
            own = line[token.start : token.end]
        else:
            continue
        parts += [text[done : bisect_left(offsets, token.start)].encode(), own]
        done = bisect_left(offsets, token.end)
    return b"".join([*parts, text[done:].encode()])


def fold(line: bytes, tokens: Sequence[Token]) -> bytes:
    """Spells out ?, and puts all but strings, comments and DATA in upper case, as LIST does."""
    folded = bytearray(line)
    for kind, text, start, end in reversed(tokens):
        typed = line[start:end]
        if kind in _VERBATIM:
            if typed[:3].upper() == b"REM" and kind is TokenKind.COMMENT:
                folded[start : start + 3] = b"REM"
        elif kind is _KEYWORD and typed.endswith(b"?"):
            before = b" " if line[start - 1 : start].isalnum() else b""
            after = b"" if line[end : end + 1] in b' ":' else b" "
            folded[start:end] = before + text.encode() + after
        elif typed != typed.upper() and lookalikes.is_plain(typed):
            folded[start:end] = typed.upper()
    return bytes(folded)


def _classify(
    name: str, reserved: Container[str], crunched: frozenset[str], is_variable: IsVariable
) -> tuple[TokenKind, str]:
    """Returns the kind and spelling of the first token in a run of letters and digits."""
    if name in reserved:
        return _KEYWORD, name
    if name[-1] == "#" and name[:-1] in reserved:
        return _KEYWORD, name[:-1]
    if name.startswith("FN"):
        return _KEYWORD, "FN"
    if name[:-1] == "USR" and name[-1].isdigit():
        return _KEYWORD, name
    if crunched and (found := _any_of(crunched).search(name)) and not is_variable(name):
        if found.start():
            return _NAME, name[: found.start()]
        return _KEYWORD if found[0] in reserved else _NAME, found[0]
    return _NAME, name


@cache
def _any_of(spellings: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))))
