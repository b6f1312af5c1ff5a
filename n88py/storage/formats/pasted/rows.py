"""What one row of a text file looks like, taken by itself."""

import re
from enum import Enum
from functools import cached_property

from n88py import charset
from n88py.runtime.code_address import LAST_LINE
from n88py.storage.formats.tokens.dialects import RESERVED
from n88py.syntax import lookalikes
from n88py.syntax.lexer import Token, TokenKind, scan, split_number

PAGE_WIDTHS = (40, 80)

_BLANK = rb"(?:[\x00-\x20\x7f]|\x81\x40|&nbsp;)*+"
_CONTINUING = frozenset(["THEN", "ELSE", "TO", "STEP", "AND", "OR", "XOR", "MOD", "USING"])
_NEEDS = {"IF": {"THEN", "GOTO"}, "FOR": {"TO"}, "ON": {"GOTO", "GOSUB"}}
_CRUNCHED = r"PRINT|INPUT|GOTO|GOSUB|NEXT|REM|DATA|READ|DIM|DEF|IF\w+THEN|ON\w+GO"


class RowKind(Enum):
    """What a row is. Each value is a pattern for the whole row, and the first match counts."""

    OK = rb"(?i)\s*OK[\s\xff]*"
    RUN = rb"(?i)\s*RUN\s*"
    SURROUNDING = rb"(?i)\s*(?:L?LIST|NEW|[-=_*]+|```\w*)\s*"
    """Another command, a rule or a code fence, such as is copied along with a listing."""
    CONTENT = rb"(?s).*"


class Row:
    def __init__(self, position: int, text: bytes) -> None:
        self.position, self.text = position, text
        self._digits, self.rest = split_number(text)
        # Digits that run on into `,` or `)` are the rest of a wrapped line.
        runs_on = not self._is_spaced and re.match(rb"[,;)]|\.\d", self.rest)
        self.number = int(self._digits) if self._digits and not runs_on else None

    @property
    def is_blank(self) -> bool:
        return self.number is None and bool(re.fullmatch(_BLANK, self.text))

    @property
    def is_as_listed(self) -> bool:
        """Returns whether the row starts as SAVE and LIST start a line."""
        return self.number is not None and self.text.startswith(b"%d " % self.number)

    @property
    def is_set_apart(self) -> bool:
        """Returns whether the row starts with a valid line number and a space."""
        return self.number is not None and self.number <= LAST_LINE and self._is_spaced

    @cached_property
    def is_statement(self) -> bool:
        return is_statement(self.text if self.number is None else self.rest)

    @cached_property
    def kind(self) -> RowKind:
        return next(kind for kind in RowKind if re.fullmatch(kind.value, self.text))

    @property
    def is_content(self) -> bool:
        return self.kind is RowKind.CONTENT

    @cached_property
    def widths(self) -> set[int]:
        """Returns the widths that the row may have had, in columns and in plain characters."""
        if lookalikes.is_plain(self.text):
            return {len(self.text)}
        wide = charset.characters(self.text)
        plain = lookalikes.text_of(self.text)
        return {len(self.text), len(wide), len(plain), len(plain) + plain.count("\ufffd")}

    @property
    def _is_spaced(self) -> bool:
        head = lookalikes.text_of(self.text[: len(self.text) - len(self.rest)])
        return head[-1:] in (" ", "\t")


def is_statement(text: bytes) -> bool:
    """Returns whether the text begins as a statement does."""
    tokens = scan(text[:80], RESERVED)
    if not tokens:
        return False
    first = tokens[0]
    if first.kind == TokenKind.NAME:
        assigns = len(tokens) > 1 and tokens[1].text in ("=", "(")
        return assigns or first.text in ("PLAY", "VOICE") or _is_crunched(tokens)
    if first.kind == TokenKind.KEYWORD:
        return first.text not in _CONTINUING
    if first.kind == TokenKind.LABEL:
        return not tokens[1:] or tokens[1].kind != TokenKind.PUNCTUATION or tokens[1].text == ":"
    return first.kind == TokenKind.COMMENT


def _is_crunched(tokens: list[Token]) -> bool:
    """Returns whether the first name is a keyword and its argument, as in COLOR7 or LOCATEX,Y."""
    name, listed = tokens[0].text, len(tokens) > 1 and tokens[1].text in (",", ":")
    for size in range(3, len(name)):
        is_keyword = name[:size] in RESERVED and name[:size] not in _CONTINUING
        if is_keyword and (name[size].isdigit() or (listed and len(name) - size <= 2)):
            return True
    return bool(re.match(_CRUNCHED, name))


def is_unfinished(line: bytes, text_may_be_open: bool = False) -> bool:
    """Returns whether a line stops where no statement can, or inside a string or a DATA list."""
    tokens = scan(line, RESERVED)
    if not tokens or tokens[-1].kind == TokenKind.COMMENT:
        return False
    kind, text, *_ = tokens[-1]
    is_text = kind in (TokenKind.STRING, TokenKind.DATA_ITEMS)
    if is_text and (text.count('"') % 2 or text.rstrip().endswith(",")):
        return not text_may_be_open
    is_operator = kind == TokenKind.PUNCTUATION and text not in ");:."
    return is_operator or text in {*_CONTINUING, "GOTO", "GOSUB"} or _lacks_a_part(tokens)


def ends_in_text(line: bytes) -> bool:
    """Returns whether a line ends in a comment or in DATA, where any text could follow."""
    tokens = scan(line, RESERVED)
    return bool(tokens) and tokens[-1].kind in (TokenKind.COMMENT, TokenKind.DATA_ITEMS)


def _lacks_a_part(tokens: list[Token]) -> bool:
    needed: set[str] = set()
    depth, before = 0, ":"
    for token in tokens:
        if before in (":", "THEN", "ELSE"):
            needed = _NEEDS.get(token.spelling, set())
        elif token.spelling in needed | {":"}:
            needed = set()
        before = token.spelling
        depth += token.nesting
    return depth > 0 or bool(needed)
