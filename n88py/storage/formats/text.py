"""Reads and writes text listings."""

import re
from collections.abc import Iterator
from itertools import takewhile

from n88py import charset
from n88py.messages import Message
from n88py.runtime.errors import Error
from n88py.storage import encodings
from n88py.storage.encodings import Decoded
from n88py.storage.formats import characters, detect_model, rewriting, unicode
from n88py.storage.formats.listing import Listing, Report, Source, TextForm
from n88py.storage.formats.pasted.numbering import Numbering
from n88py.storage.formats.pasted.rows import Row
from n88py.storage.formats.tokens.dialects import RESERVED
from n88py.storage.media.directory import END_MARK
from n88py.syntax import lookalikes
from n88py.syntax.faults import is_unclosed
from n88py.syntax.lexer import TokenKind, scan

MAX_ROWS = 200_000

_BEFORE_END_MARK = rb'(?:[^"\x1a]++|"[^"\r\n]*+"|")*+'
_HEADER_ROW = re.compile(rb"#!.*|'(?: \{\w{4}\})+")
_BYTE_ORDER_MARK = "\ufeff"
_CURLY_QUOTE = rb"\x81[\x67\x68\x8d]"
_CURLY_PAIR = rb"\x81\x67.*?\x81\x68"
_WEB_MARK = re.compile(rb"%s|%s" % (_CURLY_QUOTE, lookalikes.ENTITY))
_KEPT = Message("curly quotes or HTML entities in a string or in DATA, kept as they are")
_LATE = Message("after the Ctrl-Z that ends the file, so left out")


def before_stale_bytes(data: bytes) -> bytes:
    """Cuts the data at a Ctrl-Z that starts a row. What follows may be in no encoding at all."""
    end = re.search(rb"[\r\n]\x1a", data) if END_MARK in data else None
    return data[: end.end() - 1] if end else data


def read(data: bytes, decoded: Decoded, report: Report) -> Listing:
    """`decoded` is the part of `data` before any stale bytes."""
    if decoded.doubt:
        report.note(None, decoded.doubt)
    whole = decoded.text.encode() + data[len(before_stale_bytes(data)) :] if decoded.codec else data
    data = _before_end_mark(whole)
    graphic: bool | None = None
    if encoding := decoded.codec:
        rows, graphic = unicode.to_machine([row.decode() for row in _rows(data, report)], report)
    else:
        mixed = characters.has_graphics_beside_kanji(data)
        converted = characters.from_jis(data, mixed)
        encoding, rows = "sjis" if converted == data else "jis", _rows(converted, report)
        if encoding == "jis":
            graphic = mixed
    header = tuple(takewhile(_HEADER_ROW.fullmatch, rows[:3]))
    program = Numbering([b""] * len(header) + rows[len(header) :], report)
    model, tagged = characters.tags([*header, *program.lines.values()])
    if graphic is None:
        graphic = characters.must_be_graphic(program.lines.values()) if tagged is None else tagged
    if model is None and detect_model.is_for_pc88(program.lines.values()):
        model = "pc88"
    suspect = [program.origins[n] for n in _with_web_marks(program.lines)]
    report.note_rows({**program.remarks, _KEPT: suspect, _LATE: _late_rows(whole, len(data))})
    line_end = re.search(rb"\r\n?|\n", data)
    newline, unnumbered = line_end[0] if line_end else b"\n", frozenset(program.unnumbered)
    form = TextForm(encoding, newline, decoded.marked, data != whole, header, unnumbered)
    end = len(data.rstrip(b"\0"))
    codec = "utf-8" if decoded.codec else "latin-1"
    text, tail = whole[:end].decode(codec), whole[end:].decode(codec, "surrogateescape")
    source = Source(form, text, tail, program.lines, program.origins, program.last_rows)
    return Listing(program.lines, form, graphic, model, report.notes(), program.origins, source)


def writings(listing: Listing, form: TextForm) -> Iterator[bytes]:
    """Yields the ways to write a program, starting with the one that keeps most of its file.

    Raises UnicodeEncodeError if the form lacks a character.
    """
    source = listing.source
    # Another of the machine's forms is for a real machine, which would refuse a title.
    if source and (form.is_unicode or form[:4] == source.form[:4]):
        for layout in rewriting.Layout:
            yield _encoded(rewriting.rewrite(listing, source, form, layout), form)
    empty = Source(form._replace(header=()), "", END_MARK.decode() * form.end_mark, {}, {}, {})
    yield _encoded(rewriting.rewrite(listing, empty, form, rewriting.Layout.AS_READ), form)


def _encoded(text: str, form: TextForm) -> bytes:
    if not form.is_unicode:
        return text.encode("latin-1")
    return encodings.encode(_BYTE_ORDER_MARK * form.byte_order_mark + text, form.encoding)


def _with_web_marks(lines: dict[int, bytes]) -> list[int]:
    if lookalikes.is_plain(b"\n".join(lines.values())):
        return []
    return [number for number, text in lines.items() if _has_web_marks(text)]


def _has_web_marks(line: bytes) -> bool:
    """Looks in strings and DATA for a curly quote or an entity that may stand for ASCII."""
    if not _WEB_MARK.search(line):
        return False
    for token in scan(line, RESERVED):
        if token.kind in (TokenKind.STRING, TokenKind.DATA_ITEMS):
            text = token.text.encode("latin-1")
            may_be_quote = (
                is_unclosed(token)
                or (token.kind == TokenKind.DATA_ITEMS and b'"' not in text)
                or re.search(rb"\x81\x68 *[:;,+)]", re.sub(_CURLY_PAIR, b"", text))
            )
            curly = any(re.fullmatch(_CURLY_QUOTE, c) for c in charset.characters(text))
            if lookalikes.has_entity(text) or (curly and may_be_quote):
                return True
    return False


def _late_rows(whole: bytes, end: int) -> list[int]:
    """Returns the rows after the end mark that look like program lines."""
    if end == len(whole):
        return []
    first = len(whole[: end + 1].splitlines())
    rows = whole[end + 1 :].split(b"\0")[0].splitlines()[:MAX_ROWS]
    late = (Row(position, text) for position, text in enumerate(rows, first))
    return [row.position for row in late if row.is_statement]


def _before_end_mark(data: bytes) -> bytes:
    """What follows Ctrl-Z is left over from an older file, unless it is inside a string."""
    match = re.match(_BEFORE_END_MARK, data) if END_MARK in data else None
    return match[0] if match else data


def _rows(data: bytes, report: Report) -> list[bytes]:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_ROWS:
        raise report.error(Error.OUT_OF_MEMORY, "more than the limit of {:,} lines", MAX_ROWS)
    return data.rstrip(b"\0").splitlines()
