"""Converts a listing in Unicode, from a modern editor or a web page, to the machine's bytes."""

import re

from n88py import charset
from n88py.messages.characters import describe_lacking
from n88py.storage.formats import characters
from n88py.storage.formats.listing import MAX_LINE_BYTES, Report
from n88py.storage.formats.tokens.dialects import RESERVED
from n88py.syntax import lookalikes
from n88py.syntax.lexer import TokenKind, scan, split_number

_GRAPHICS = frozenset(charset.GRAPHICS.values())
_QUOTES = "“”„″＂"
_QUOTED = f'"[^"]*"|["{_QUOTES}][^"{_QUOTES}]*["{_QUOTES}]?'


def to_machine(rows: list[str], report: Report) -> tuple[list[bytes], bool]:
    """Returns the rows in the machine's bytes, and whether those are in the graphic mode."""
    _, graphic = characters.tags([row.encode("ascii", "replace") for row in rows if "{" in row])
    if graphic is None:
        graphic = _is_graphic([row for row in rows if not row.isascii()])
    if graphic:  # That mode has no look-alike quotes that the lexer could recognise.
        rows = [re.sub(_QUOTED, _straightened, row) for row in rows]
    lacking = charset.lacking("".join(rows), graphic)
    missing = frozenset(lacking)
    changed = [number for number, row in enumerate(rows, 1) if not missing.isdisjoint(row)]
    report.note_rows({describe_lacking(lacking, graphic): changed})
    return [_encode(row, graphic) for row in rows], graphic


def _straightened(string: re.Match[str]) -> str:
    """Straightens the quotes around a string, and leaves any that are inside it."""
    return re.sub(f"^[{_QUOTES}]|[{_QUOTES}]$", '"', string[0])


def _encode(row: str, graphic: bool) -> bytes:
    data = charset.encode_lossy(row, graphic)
    if data.startswith(b"?") and not row.startswith("?"):  # It would make PRINT of a title.
        return b"~" + data[1:]
    return data


def _is_graphic(rows: list[str]) -> bool:
    """Returns whether the graphic mode is needed, and loses no more than the kanji mode would."""
    alphabet = "".join(_GRAPHICS.intersection("".join(rows)))
    if all(len(charset.encode_lossy(c)) == 2 and not charset.lacking(c) for c in alphabet):
        return False
    return _losses(rows, graphic=True) <= _losses(rows, graphic=False)


def _losses(rows: list[str], graphic: bool) -> tuple[int, int]:
    """Counts the rows that lose a character of a statement, and those that lose any character."""
    lossy = [row for row in rows if charset.lacking(row, graphic)]
    return sum(_loses_from_statement(row[:MAX_LINE_BYTES], graphic) for row in lossy), len(lossy)


def _loses_from_statement(row: str, graphic: bool) -> bool:
    """A loss does not count if it is in a comment or a title, or is a look-alike of ASCII."""
    lost = (c for c in charset.lacking(row, graphic) if not lookalikes.is_lookalike(c))
    start = min(map(row.find, lost), default=None)
    if start is None:
        return False
    before = scan(split_number(charset.encode_lossy(row[:start], graphic))[1], RESERVED)
    is_title = all(token.kind in (TokenKind.NAME, TokenKind.ERROR) for token in before)
    return not is_title and before[-1].kind != TokenKind.COMMENT
