"""What one row of a text file looks like, taken by itself."""

import re
from functools import cached_property

from n88py import charset
from n88py.runtime.code_address import LAST_LINE
from n88py.storage.formats.tokens.dialects import RESERVED
from n88py.syntax import lookalikes
from n88py.syntax.lexer import Token, TokenKind, scan, split_number

PAGE_WIDTHS = (40, 80)

_BLANK = rb"(?:[\x00-\x20\x7f]|\x81\x40|&nbsp;)*+"
_FURNITURE = rb"(?i)\s*(?:(OK)[\s\xff]*|(RUN)\s*|(?:L?LIST|NEW|[-=_*]+|```\w*)\s*)"
_CONTINUING = frozenset(["THEN", "ELSE", "TO", "STEP", "AND", "OR", "XOR", "MOD", "USING"])
_NEEDS = {"IF": {"THEN", "GOTO"}, "FOR": {"TO"}, "ON": {"GOTO", "GOSUB"}}
_CRUNCHED = r"PRINT|INPUT|GOTO|GOSUB|NEXT|REM|DATA|READ|DIM|DEF|IF\w+THEN|ON\w+GO"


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
        """Whether it starts as SAVE and LIST start a line."""
        return self.number is not None and self.text.startswith(b"%d " % self.number)

    @property
    def is_set_apart(self) -> bool:
        """Whether a space follows its number."""
        return self.number is not None and self.number <= LAST_LINE and self._is_spaced

    @cached_property
    def is_statement(self) -> bool:
        return is_statement(self.text if self.number is None else self.rest)

    @property
    def furniture(self) -> str:
        """OK or RUN, or a space for anything else that surrounds a listing. Else nothing."""
        match = re.fullmatch(_FURNITURE, self.text)
        return (match[1] or match[2] or b" ").decode().upper() if match else ""

    @cached_property
    def widths(self) -> set[int]:
        """In columns, and in characters before any were disguised."""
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
    """Whether the text begins as a statement does."""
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
    """Whether the first name is rather a keyword and its argument, as COLOR7 or LOCATEX,Y."""
    name, listed = tokens[0].text, len(tokens) > 1 and tokens[1].text in (",", ":")
    for size in range(3, len(name)):
        is_keyword = name[:size] in RESERVED and name[:size] not in _CONTINUING
        if is_keyword and (name[size].isdigit() or (listed and len(name) - size <= 2)):
            return True
    return bool(re.match(_CRUNCHED, name))


def is_unfinished(line: bytes, text_may_be_open: bool = False) -> bool:
    """Whether a line stops where no statement can, or in a string or a list of DATA."""
    tokens = scan(line, RESERVED)
    if not tokens or tokens[-1].kind == TokenKind.COMMENT:
        return False
    kind, text, *_ = tokens[-1]
    if kind in (TokenKind.STRING, TokenKind.DATA_ITEMS) and (
        text.count('"') % 2 or text.rstrip().endswith(",")
    ):
        return not text_may_be_open
    if text in {*_CONTINUING, "GOTO", "GOSUB"} or (
        kind == TokenKind.PUNCTUATION and text not in ");:."
    ):
        return True
    return _lacks_a_part(tokens)


def ends_in_text(line: bytes) -> bool:
    """Whether anything at all could follow: in a comment, or in DATA."""
    return any(
        token.kind in (TokenKind.COMMENT, TokenKind.DATA_ITEMS)
        for token in scan(line, RESERVED)[-1:]
    )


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
