"""Writes an edited program over the text that it was read from, so that the rest stays as it was.

A program holds only its lines, in the machine's bytes. Its file may also have a title, blank rows,
indentation, wrapped rows and characters that the machine lacks.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from enum import Enum, auto
from itertools import takewhile
from operator import eq

from n88py import charset
from n88py.storage.formats import characters
from n88py.storage.formats.listing import Listing, Source, TextForm

_ROW = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_PIECE = re.compile(r"[0-9]+|.", re.DOTALL)
_DIGITS = re.compile(rb"[0-9]+")
_END_MARK = "\x1a"
_CONTEXT = 2
"""A look-alike is put back only after this many pieces that are as they were."""


class Layout(Enum):
    """An edit can change how the rows around it are read. Each of these is safer than the last."""

    AS_READ = auto()
    UNWRAPPED = auto()
    """A wrapped or edited line is written on one row, with no indentation."""
    PROGRAM_FIRST = auto()
    """The rows that are no part of the program also move behind a Ctrl-Z."""


def rewrite(listing: Listing, source: Source, form: TextForm, layout: Layout) -> str:
    """Returns the text of `source`, with the lines of `listing` in place of its own."""
    file, newline = _File(source, listing, form), source.form.newline.decode()
    merged = [_File(other, listing, form) for other in listing.merged if "utf" in form.encoding]
    header_end = len(source.form.header)
    # Rows are sorted by their place in the file, and then by their line number.
    new_header = (row for row in form.header if row not in source.form.header)
    placed = [(header_end, -1, row.decode()) for row in new_header]
    place = min(source.first_rows.values(), default=len(file.rows) + 1) - 1
    for number, text in listing.lines.items():
        row = None
        if (old := file.old_numbers.get(number)) is not None:
            place, row = source.first_rows[old], file.respelt(number, layout)
        for other in merged:
            if other.has_unedited(number) and not file.has_unedited(number):
                row = other.respelt(number, Layout.UNWRAPPED).rstrip("\r\n") + newline
        row = row or _row_of(number, text, form, listing.graphic) + newline
        placed.append((place, number, row))
    others, tail = file.other_rows(), file.tail
    if layout is Layout.PROGRAM_FIRST:
        moved = [others.pop(place) for place in list(others) if place > header_end]
        tail = _joined([_END_MARK, *moved, tail.removeprefix(_END_MARK)], newline)
    placed += [(place, -2, row) for place, row in others.items()]
    return _joined([row for _, _, row in sorted(placed)], newline) + tail


class _File:
    """A source, with its lines matched to those of the edited program."""

    def __init__(self, source: Source, listing: Listing, form: TextForm) -> None:
        self._source, self._listing, self._form = source, listing, form
        self._old_form = form._replace(unnumbered=source.form.unnumbered)
        self.rows: list[str] = _ROW.findall(self._in_form(source.text))
        self.tail = self._in_form(source.tail)
        self.old_numbers = _old_numbers(source.lines, listing.lines)

    def has_unedited(self, number: int) -> bool:
        """RENUM does not count as an edit."""
        old, lines = self.old_numbers.get(number), self._source.lines
        return old is not None and _shape(lines[old]) == _shape(self._listing.lines[number])

    def respelt(self, number: int, layout: Layout) -> str:
        """Returns a line as this file would spell it, with the line end that it had."""
        old, graphic = self.old_numbers[number], self._listing.graphic
        text, old_text = self._listing.lines[number], self._source.lines[old]
        rows = self.rows[self._span(old)]
        keeps_rows = layout is Layout.AS_READ or len(rows) == 1
        is_numbered_alike = (number in self._form.unnumbered) == (old in self._old_form.unnumbered)
        if keeps_rows and is_numbered_alike and (number, text) == (old, old_text):
            return "".join(rows)
        before = _row_of(old, old_text, self._old_form, graphic)
        after = _row_of(number, text, self._form, graphic)
        spelt = "".join(rows).rstrip("\r\n")
        end = "".join(rows)[len(spelt) :]
        if layout is Layout.AS_READ and (len(rows) == 1 or self.has_unedited(number)):
            return _carry_over(before, spelt, after, lambda spelling, plain: True) + end

        def is_lookalike(spelling: str, plain: str) -> bool:
            return charset.decode(charset.encode_lossy(spelling, graphic), graphic) == plain

        return _carry_over(before, re.sub("[\r\n]", "", spelt), after, is_lookalike) + end

    def other_rows(self) -> dict[int, str]:
        """Returns the rows that are no part of the program, by their place in the file."""
        rows: list[str | None] = [*self.rows]
        for span in map(self._span, self._source.lines):
            rows[span] = [None] * (span.stop - span.start)
        return {place: row for place, row in enumerate(rows, 1) if row}

    def _span(self, old: int) -> slice:
        first = self._source.first_rows[old]
        return slice(first - 1, self._source.last_rows.get(old, first))

    def _in_form(self, text: str) -> str:
        if self._source.form.is_unicode or not self._form.is_unicode:
            return text
        graphic = self._listing.graphic
        return charset.decode(characters.from_jis(text.encode("latin-1"), graphic), graphic)


def _row_of(number: int, text: bytes, form: TextForm, graphic: bool) -> str:
    """Returns a line as a file in this form has it, without a line end."""
    row = text if number in form.unnumbered else b"%d %s" % (number, text)
    if form.is_unicode:
        return charset.decode(row, graphic)
    return (characters.to_jis(row, graphic) if form.encoding == "jis" else row).decode("latin-1")


def _old_numbers(old: Mapping[int, bytes], new: Mapping[int, bytes]) -> dict[int, int]:
    """Returns the number that each line of `new` had in `old`, even after RENUM."""
    same = {number: number for number in new if number in old}
    # The usual case is quick: lines have only been added, or only deleted.
    if all(new[number] == old[number] for number in same) and len(same) in (len(old), len(new)):
        return same
    shapes = [{number: _shape(text) for number, text in lines.items()} for lines in (old, new)]

    def likeness(numbers: Mapping[int, int]) -> int:
        return sum(
            (old[was] == new[now]) + (shapes[0][was] == shapes[1][now])
            for now, was in numbers.items()
        )

    olds, news = list(old), list(new)
    moved: dict[int, int] = {}
    for _, a, a_end, b, b_end in _opcodes(*(list(each.values()) for each in shapes)):
        moved |= dict(zip(news[b:b_end], olds[a:a_end], strict=False))
    return max(same, moved, key=likeness)


def _shape(text: bytes) -> bytes:
    """Returns a line with each number made 0, so that RENUM does not change the result."""
    return _DIGITS.sub(b"0", text)


def _carry_over(before: str, spelt: str, after: str, wanted: Callable[[str, str], bool]) -> str:
    """Changes `after` as `spelt` changes `before`, wherever the edit has left that text alone.

    `wanted` is asked about each change, with the spelling and the plain text that it stands for.
    """
    if spelt == before:
        return after
    old, theirs, new = (_PIECE.findall(text) for text in (before, spelt, after))
    shapes = (["0" if piece.isdigit() else piece for piece in pieces] for pieces in (old, new))
    kept = [opcode[1:4] for opcode in _opcodes(*shapes) if opcode[0] == "equal"]
    for tag, start, end, their_start, their_end in reversed(_opcodes(old, theirs)):
        spelling = "".join(theirs[their_start:their_end])
        if tag == "equal" or not wanted(spelling, "".join(old[start:end])):
            continue
        for first, last, new_first in kept:
            place = slice(start + new_first - first, end + new_first - first)
            if first <= max(start - _CONTEXT, 0) and end <= last and new[place] == old[start:end]:
                new[place] = [spelling]
                break
    return "".join(new)


def _opcodes(a: Sequence[object], b: Sequence[object]) -> list[tuple[str, int, int, int, int]]:
    """Returns difflib's opcodes. difflib is slow, so it is not given the common start and end."""
    head = sum(takewhile(bool, map(eq, a, b)))
    foot = sum(takewhile(bool, map(eq, reversed(a[head:]), reversed(b[head:]))))
    a_end, b_end = len(a) - foot, len(b) - foot
    middle = SequenceMatcher(None, a[head:a_end], b[head:b_end]).get_opcodes()
    return [
        ("equal", 0, head, 0, head),
        *((tag, i + head, j + head, k + head, m + head) for tag, i, j, k, m in middle),
        ("equal", a_end, len(a), b_end, len(b)),
    ]


def _joined(rows: list[str], newline: str) -> str:
    """Only the last row may lack a line end."""
    ended = [row if row.endswith(("\r", "\n")) else row + newline for row in rows[:-1]]
    return "".join(ended + rows[-1:])
