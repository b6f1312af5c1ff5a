"""Decides what each row of a text file is: a program line, the rest of one, or something else."""

import re
from itertools import compress, count, pairwise

from n88py.messages import Message
from n88py.runtime.code_address import LAST_LINE
from n88py.runtime.errors import Error
from n88py.storage.formats.listing import MAX_LINE_BYTES, Report
from n88py.storage.formats.pasted.pasted_listing import PastedListing
from n88py.storage.formats.pasted.rows import (
    PAGE_WIDTHS,
    Row,
    RowKind,
    ends_in_text,
    is_statement,
    is_unfinished,
)

_JOINED = Message("taken as the rest of the line above")
_LEFT_OUT = Message("left out of the program")
_NUMBERED = Message("given the next line number")
_REPEATED = Message("a line number used before, so the earlier line is replaced")
_DOUBTFUL = Message("taken as a line of its own, which it may not be")
_FEWEST_TO_JUDGE = 4
_SAVED_LINE = re.compile(rb"(0|[1-9]\d{0,4}) (.*)", re.DOTALL)


class Numbering:
    """The lines of a listing, and the row of the file that each came from."""

    def __init__(self, texts: list[bytes], report: Report) -> None:
        self.lines: dict[int, bytes] = {}
        self.origins: dict[int, int] = {}
        self.last_rows: dict[int, int] = {}
        """Each wrapped line ends on this row."""
        self.unnumbered: set[int] = set()
        """These lines have no number in the file."""
        self.remarks: dict[Message, list[int]] = {}
        """Each remark for the user is about these rows."""
        self._report = report
        self._last: int | None = None
        if saved := _as_saved(texts):
            self._take_all(saved, texts)
            return
        rows = [Row(position, text) for position, text in enumerate(texts, 1) if text]
        rows = [row for row in rows if not row.is_blank]
        for row in rows:
            report.check_length(row.position, row.text if row.number is None else row.rest)
        all_have_numbers = rows and all(row.number is not None for row in rows)
        if any(map(_is_numbered_line, rows)) or all_have_numbers:
            self._merge(PastedListing(rows))
            self.lines = dict(sorted(self.lines.items()))
        else:
            self._number_all(rows)

    def _take_all(self, saved: dict[int, bytes], texts: list[bytes]) -> None:
        self.lines = saved
        self.origins = dict(zip(saved, compress(count(1), texts), strict=True))
        longest = max(map(len, texts))
        if longest > MAX_LINE_BYTES:
            for number, text in saved.items():
                self._report.check_length(self.origins[number], text)
        width = next((width for width in PAGE_WIDTHS if longest <= width), 0)
        is_full = (width - 1 <= len(text) <= width for text in texts if text)
        for above, number in compress(pairwise(saved), is_full):
            if not is_statement(saved[number]) or is_unfinished(saved[above]):
                self.remarks.setdefault(_DOUBTFUL, []).append(self.origins[number])

    def _number_all(self, rows: list[Row]) -> None:
        rows = [row for row in rows if row.kind is not RowKind.OK and row.text[:3] != b"```"]
        sample = rows[:40]
        noise = re.search(rb"[\0-\x08\x0e-\x1f]", b"".join(row.text for row in sample))
        hardly_any = sum(row.is_statement for row in sample) * _FEWEST_TO_JUDGE < len(sample)
        if hardly_any and (noise or len(sample) >= _FEWEST_TO_JUDGE):
            cause = Message("not a BASIC listing: it has no line numbers and hardly a statement")
            raise self._report.error(Error.DIRECT_STATEMENT_IN_FILE, cause)
        if len(rows) > LAST_LINE:
            cause = Message("more than {:,} lines without numbers", LAST_LINE)
            raise self._report.error(Error.OUT_OF_MEMORY, cause)
        step = 10 if len(rows) * 10 <= LAST_LINE else 1
        first = next((row.position for row in rows if row.is_statement), 0)
        for row in rows:
            if row.position < first or row.number is not None:
                self._remark(row, _LEFT_OUT)
            else:
                self._store(row.position, (len(self.lines) + 1) * step, row.text)
        self.unnumbered = set(self.lines)

    def _merge(self, pasted: PastedListing) -> None:
        for row in pasted.rows:
            if row in pasted.output:
                self._remark(row, _LEFT_OUT)
            elif self._continues(pasted, row):
                self._join(pasted, row)
            elif row.number is not None and self._is_line(pasted, row):
                self._take_numbered(pasted, row, row.number)
            elif row.is_content or (
                pasted.free_form and row.kind is not RowKind.OK and row.is_statement
            ):
                self._take_unnumbered(pasted, row)

    def _continues(self, pasted: PastedListing, row: Row) -> bool:
        """Returns whether a row is surely the rest of a wrapped line."""
        if self._last is None or row.position - 1 in self.remarks.get(_LEFT_OUT, [])[-1:]:
            return False
        cut = pasted.follows_full_row(row)
        if row.number is None:
            if cut and (pasted.is_inside(row) or row.is_content):
                return True
            if pasted.free_form and row.is_statement and row.is_content and not cut:
                return is_unfinished(self.lines[self._last], text_may_be_open=True)
            return (cut or row.is_content) and self._is_unfinished()
        fits = pasted.fits(row, self._last)
        if row.is_statement:
            signs_of_wrapping = sum([cut, not row.is_set_apart, self._is_unfinished()])
            return not fits and signs_of_wrapping >= 2
        if cut:
            is_next_line = fits and row.is_as_listed and self._is_line(pasted, row)
            return not is_next_line or self._is_unfinished()
        return not (fits and row.is_set_apart and row.rest) and self._is_unfinished()

    def _is_line(self, pasted: PastedListing, row: Row) -> bool:
        """A line with a slip in it is still a line, if it stands where one belongs."""
        if row.is_statement:
            return True
        in_place = pasted.fits(row, self._last) or (pasted.is_inside(row) and not pasted.width)
        if pasted.is_inside(row):
            return in_place and (row.is_set_apart or not pasted.width)
        return in_place and row.is_as_listed and bool(row.rest.strip()) and pasted.adjoins(row)

    def _take_numbered(self, pasted: PastedListing, row: Row, number: int) -> None:
        if number > LAST_LINE:
            cause = Message("line number {} is above {}", number, LAST_LINE)
            raise self._report.error(Error.SYNTAX, cause, row=row.position)
        if self.lines.get(number, row.rest) != row.rest:
            self._remark(row, _REPEATED)
        elif self._is_doubtful(pasted, row):
            self._remark(row, _DOUBTFUL)
        self._store(row.position, number, row.rest)

    def _is_doubtful(self, pasted: PastedListing, row: Row) -> bool:
        if not row.is_statement:
            return bool(pasted.width) or not pasted.is_inside(row)
        if self._last is None:
            return False
        fits = pasted.fits(row, self._last)
        if not pasted.follows_full_row(row):
            return not (fits and row.is_set_apart) and self._is_unfinished()
        wraps = _JOINED in self.remarks
        return not fits or self._is_unfinished() or (wraps and ends_in_text(self.lines[self._last]))

    def _take_unnumbered(self, pasted: PastedListing, row: Row) -> None:
        statement = row.number is None and row.is_statement
        if pasted.free_form and row.number is None and (statement or self._last is not None):
            self.unnumbered.add(self._insert(pasted, row))
        elif self._last is None or not pasted.is_inside(row):
            self._remark(row, _LEFT_OUT)
        elif statement:
            self._insert(pasted, row)
            self._remark(row, _NUMBERED)
        else:
            self._join(pasted, row)

    def _insert(self, pasted: PastedListing, row: Row) -> int:
        number = 1 if self._last is None else self._last + 1
        if number in pasted.numbers or number > LAST_LINE:
            cause = Message(
                "no line number, and none is free here; number it or join it to the line above"
            )
            raise self._report.error(Error.DIRECT_STATEMENT_IN_FILE, cause, row=row.position)
        self._store(row.position, number, row.text)
        return number

    def _join(self, pasted: PastedListing, row: Row) -> None:
        assert self._last is not None
        start = self.lines[self._last]
        gap = pasted.lost_spaces(row)
        if gap is None:  # The line was wrapped at a space, and that space was lost.
            gap = int(not start.endswith((b" ", b",")) and not row.text.startswith(b" "))
        self._store(self.origins[self._last], self._last, start + b" " * gap + row.text)
        self.last_rows[self._last] = row.position
        self._remark(row, _JOINED)

    def _store(self, position: int, number: int, text: bytes) -> None:
        self._report.check_length(position, text)
        self.lines[number], self.origins[number], self._last = text, position, number
        self.last_rows.pop(number, None)

    def _remark(self, row: Row, remark: Message) -> None:
        self.remarks.setdefault(remark, []).append(row.position)

    def _is_unfinished(self) -> bool:
        return self._last is not None and is_unfinished(self.lines[self._last])


def _as_saved(texts: list[bytes]) -> dict[int, bytes] | None:
    """Returns the lines if the file is just as SAVE writes it. Such a file needs no repair."""
    lines, last = {}, -1
    for text in filter(None, texts):
        line = _SAVED_LINE.match(text)
        if not (line and last < (number := int(line[1])) <= LAST_LINE):
            return None
        lines[number], last = line[2], number
    # SAVE writes no blank row, so one may set off a title or some output.
    rows = list(compress(count(), texts))
    has_gap = rows and rows[-1] - rows[0] >= len(rows)
    if has_gap and not (is_statement(lines[min(lines)]) and is_statement(lines[last])):
        return None
    return lines


def _is_numbered_line(row: Row) -> bool:
    """A number by itself is a label, unless PRINT has put its space before it."""
    is_label = not row.rest.strip() and not row.text.startswith(b" ")
    return row.number is not None and (is_label or row.is_statement)
