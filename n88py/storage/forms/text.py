"""Reads and writes text listings."""

import re
from itertools import takewhile

from n88py.hardware import charset
from n88py.runtime.errors import Error
from n88py.storage.forms import characters, clues, unicode
from n88py.storage.forms.numbering import Numbering
from n88py.storage.listing import Listing, Report, TextForm

END_MARK = b"\x1a"
MAX_ROWS = 200_000

_BEFORE_END_MARK = rb'(?:[^"\x1a]++|"[^"\r\n]*+"|")*+'
_HEADER_ROW = re.compile(rb"#!.*|'(?: \{\w{4}\})+")
_BYTE_ORDER_MARK = "\ufeff"
_MACHINE_ENCODINGS = ("sjis", "jis")


def read(data: bytes, report: Report) -> Listing:
    whole = data
    if not unicode.is_utf16(data):
        data = _before_end_mark(data)
    encoding = unicode.encoding_of(data)
    graphic: bool | None = None
    marked = False
    if encoding:
        marked = data.startswith(_BYTE_ORDER_MARK.encode(encoding))
        whole = data.decode(encoding).encode() + whole[len(data) :]
        data = _before_end_mark(whole)
        rows, graphic = unicode.to_machine([row.decode() for row in _rows(data, report)], report)
    elif unicode.is_utf16(data) or data.startswith(_BYTE_ORDER_MARK.encode()):
        raise report.error(None, "Unicode text that is damaged or cut short")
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
    if model is None and clues.is_for_pc88(program.lines.values()):
        model = "pc88"
    newline = re.search(rb"\r\n?|\n", data)
    form = TextForm(encoding, newline[0] if newline else b"\n", marked, data != whole, header)
    return Listing(program.lines, form, graphic, model, report.notes(), program.origins)


def write(listing: Listing, form: TextForm) -> bytes:
    rows = [*form.header, *(b"%d %s" % line for line in sorted(listing.lines.items()))]
    data = b"".join(row + form.newline for row in rows) + END_MARK * form.end_mark
    if form.encoding in _MACHINE_ENCODINGS:
        return characters.to_jis(data, listing.graphic) if form.encoding == "jis" else data
    text = _BYTE_ORDER_MARK * form.byte_order_mark + charset.decode(data, listing.graphic)
    return text.encode(form.encoding)


def _before_end_mark(data: bytes) -> bytes:
    """What follows Ctrl-Z is left over from an older file, unless it is inside a string."""
    match = re.match(_BEFORE_END_MARK, data) if END_MARK in data else None
    return match[0] if match else data


def _rows(data: bytes, report: Report) -> list[bytes]:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_ROWS:
        raise report.error(None, f"more than the limit of {MAX_ROWS:,} lines", Error.OUT_OF_MEMORY)
    return data.rstrip(b"\0").splitlines()
