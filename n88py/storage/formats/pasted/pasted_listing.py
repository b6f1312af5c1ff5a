"""What the rows of a listing show together: its extent, its width, and any output pasted below."""

from bisect import bisect_right

from n88py import charset
from n88py.runtime.code_address import LAST_LINE
from n88py.storage.formats.pasted.rows import PAGE_WIDTHS, Row, RowKind


class PastedListing:
    def __init__(self, rows: list[Row]) -> None:
        """The rows are not blank, and some have a number."""
        self.rows = rows
        self._at = {row.position: row for row in rows}
        numbered = [row for row in rows if row.number is not None]
        lines = [row for row in numbered if row.is_statement] or numbered
        self._first = lines[0].position
        self.width = self._width(lines[-1].position)
        """The listing may have been wrapped at this many columns. The width is 0 if it was not."""
        self.output = self._output(lines)
        lines = [row for row in lines if row not in self.output]
        self._last = lines[-1].position
        self.numbers = {row.number for row in lines}
        self._sure = [row for row in lines if not self.follows_full_row(row)]
        loose = [row for row in rows if row.number is None and row not in self.output]
        starts = [row for row in loose if row.is_content and not self.follows_full_row(row)]
        self.free_form = sum(row.is_statement for row in starts) >= len(lines)
        """In a free-form listing, numbers are only labels, and a statement needs none."""
        unnumbered = [row for row in loose if self.is_inside(row)]
        self._cut_anywhere = 2 * sum(map(self.follows_full_row, unnumbered)) > len(unnumbered)

    def is_inside(self, row: Row) -> bool:
        return self._first < row.position < self._last

    def adjoins(self, row: Row) -> bool:
        """Returns whether a row outside the listing touches it, with no blank row between."""
        between = range(min(row.position, self._last), max(row.position, self._first))
        return all(position in self._at for position in between)

    def fits(self, row: Row, last: int | None) -> bool:
        """Returns whether a row's number lies between `last` and the next sure line's number."""
        index = bisect_right(self._sure, row.position, key=lambda line: line.position)
        low = -1 if last is None else last
        high = self._sure[index].number if index < len(self._sure) else None
        if high is None or high <= low:
            high = LAST_LINE + 1
        return low < (row.number or 0) < high

    def follows_full_row(self, row: Row) -> bool:
        """A row may be one column short, if a space was trimmed or a kanji did not fit."""
        above = self._at.get(row.position - 1)
        if above is None or not self.width or above.position < self._first:
            return False
        return self.width in above.widths or self.width - 1 in above.widths

    def lost_spaces(self, row: Row) -> int | None:
        """Counts the spaces trimmed from the row above, or returns None if words were wrapped."""
        above = self._at.get(row.position - 1)
        if above is None or not self.width:
            return None
        if self.width in above.widths:
            return 0
        if not (self._cut_anywhere or self.follows_full_row(row)):
            return None
        room = self.width - max((w for w in above.widths if w <= self.width), default=self.width)
        starts_wide = len(charset.characters(row.text[:2])[0]) == 2
        return max(0, room - 1 if starts_wide else room)

    def _width(self, last: int) -> int:
        rows = [row for row in self.rows if self._first <= row.position <= last]
        longest = max(min(row.widths) for row in rows)
        width = next((width for width in PAGE_WIDTHS if longest <= width), 0)
        return width if any(max(row.widths) >= width - 1 for row in rows) else 0

    def _output(self, lines: list[Row]) -> set[Row]:
        """Returns the rows between RUN and Ok. With no Ok, rows that look like lines are spared."""
        output: set[Row] = set()
        pending: list[Row] | None = None
        for row in self.rows:
            if row.position < self._first:
                continue
            if pending is None:
                wrapped = self.follows_full_row(row) and row.position < lines[-1].position
                pending = [] if row.kind is RowKind.RUN and not wrapped else None
            elif row.kind is RowKind.OK:
                output.update(pending)
                pending = None
            else:
                pending.append(row)
        rest = {row for row in pending or [] if not row.is_statement or row.text.startswith(b" ")}
        return output | rest
