"""Listings that a modern editor or a web page has made Unicode."""

import re

from n88py import charset
from n88py.storage.formats import characters
from n88py.storage.formats.listing import MAX_LINE_BYTES, Report
from n88py.storage.formats.tokens.dialects import RESERVED
from n88py.syntax import lookalikes
from n88py.syntax.lexer import TokenKind, scan, split_number

_GRAPHICS = frozenset(charset.GRAPHICS.values())
_QUOTES = "“”„″＂"
_QUOTED = f'"[^"]*"|["{_QUOTES}][^"{_QUOTES}]*["{_QUOTES}]?'


def to_machine(rows: list[str], report: Report) -> tuple[list[bytes], bool]:
    """The rows in the machine's bytes, and whether those are in the graphic mode."""
    _, graphic = characters.tags([row.encode("ascii", "replace") for row in rows if "{" in row])
    if graphic is None:
        graphic = _is_graphic([row for row in rows if not row.isascii()])
    if graphic:  # That mode has no twins of the quotes for the scanner to see.
        rows = [re.sub(_QUOTED, _straightened, row) for row in rows]
    lacking = charset.lacking("".join(rows), graphic)
    missing = frozenset(lacking)
    changed = [number for number, row in enumerate(rows, 1) if not missing.isdisjoint(row)]
    report.note_rows({charset.describe_lacking(lacking, graphic): changed})
    return [_encode(row, graphic) for row in rows], graphic


def _straightened(string: re.Match[str]) -> str:
    """The quotes around a string, and not those inside a straight pair."""
    return re.sub(f"^[{_QUOTES}]|[{_QUOTES}]$", '"', string[0])


def _encode(row: str, graphic: bool) -> bytes:
    data = charset.encode_lossy(row, graphic)
    if data.startswith(b"?") and not row.startswith("?"):  # It would make PRINT of a title.
        return b"~" + data[1:]
    return data


def _is_graphic(rows: list[str]) -> bool:
    """Whether the graphic characters are needed, and lose less than kanji would."""
    alphabet = "".join(_GRAPHICS.intersection("".join(rows)))
    if all(len(charset.encode_lossy(c)) == 2 and not charset.lacking(c) for c in alphabet):
        return False
    return _losses(rows, graphic=True) <= _losses(rows, graphic=False)


def _losses(rows: list[str], graphic: bool) -> tuple[int, int]:
    """How many rows lose a character of a statement, and how many lose any."""
    lossy = [row for row in rows if charset.lacking(row, graphic)]
    return sum(_loses_from_statement(row[:MAX_LINE_BYTES], graphic) for row in lossy), len(lossy)


def _loses_from_statement(row: str, graphic: bool) -> bool:
    """Rather than from a comment, from a title, or a twin of an ASCII mark."""
    lost = (c for c in charset.lacking(row, graphic) if not lookalikes.has_twin(c))
    start = min(map(row.find, lost), default=None)
    if start is None:
        return False
    before = scan(split_number(charset.encode_lossy(row[:start], graphic))[1], RESERVED)
    is_title = all(token.kind in (TokenKind.NAME, TokenKind.ERROR) for token in before)
    return not is_title and before[-1].kind != TokenKind.COMMENT
