"""What the rows of a listing show together: its extent, its width, and any output pasted below."""

from bisect import bisect_right

from n88py import charset
from n88py.runtime.code_address import LAST_LINE
from n88py.storage.formats.pasted.rows import PAGE_WIDTHS, Row


class PastedListing:
    def __init__(self, rows: list[Row]) -> None:
        """The rows are not blank, and some have a number."""
        self.rows = rows
        self._at = {row.position: row for row in rows}
        numbered = [row for row in rows if row.number is not None]
        lines = [row for row in numbered if row.is_statement] or numbered
        self._first = lines[0].position
        self.width = self._width(lines[-1].position)
        """The columns that it may have been wrapped at, or 0."""
        self.output = self._output(lines)
        lines = [row for row in lines if row not in self.output]
        self._last = lines[-1].position
        self.numbers = {row.number for row in lines}
        self._sure = [row for row in lines if not self.follows_full_row(row)]
        loose = [row for row in rows if row.number is None and row not in self.output]
        statements = [
            r for r in loose if r.is_statement and not (r.furniture or self.follows_full_row(r))
        ]
        self.free_form = len(statements) >= len(lines)
        """Numbers are only labels, and a statement needs none."""
        unnumbered = [row for row in loose if self.is_inside(row)]
        self._cut_anywhere = 2 * sum(map(self.follows_full_row, unnumbered)) > len(unnumbered)

    def is_inside(self, row: Row) -> bool:
        return self._first < row.position < self._last

    def adjoins(self, row: Row) -> bool:
        """Whether no blank row sets it off from the listing, outside which it lies."""
        between = range(min(row.position, self._last), max(row.position, self._first))
        return all(position in self._at for position in between)

    def fits(self, row: Row, last: int | None) -> bool:
        """Whether its number lies between the last line's and the next sure one."""
        index = bisect_right(self._sure, row.position, key=lambda line: line.position)
        low = -1 if last is None else last
        high = self._sure[index].number if index < len(self._sure) else None
        return (
            low < (row.number or 0) < (high if high is not None and high > low else LAST_LINE + 1)
        )

    def follows_full_row(self, row: Row) -> bool:
        """One column short may be full: a space was trimmed, or a kanji did not fit."""
        above = self._at.get(row.position - 1)
        if above is None or not self.width or above.position < self._first:
            return False
        return self.width in above.widths or self.width - 1 in above.widths

    def lost_spaces(self, row: Row) -> int | None:
        """How many were trimmed from the row above. None if the page was not cut at a column."""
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
        """What stands between RUN and Ok. Without an Ok, the program's own lines may go on."""
        output: set[Row] = set()
        pending: list[Row] | None = None
        for row in self.rows:
            if row.position < self._first:
                continue
            if pending is None:
                wrapped = self.follows_full_row(row) and row.position < lines[-1].position
                pending = [] if row.furniture == "RUN" and not wrapped else None
            elif row.furniture == "OK":
                output.update(pending)
                pending = None
            else:
                pending.append(row)
        return output | {
            row for row in pending or [] if not (row.is_statement and row.text[:1] != b" ")
        }
