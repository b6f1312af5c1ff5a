"""The listing's part of the view: its wrapped rows, its margin and its scroll bar."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from n88py.frontends.code_view.grid import Box, Colour, Grid, width
from n88py.frontends.code_view.reading import read
from n88py.frontends.code_view.source import Source
from n88py.interpreter.checking import Finding
from n88py.interpreter.debugger.status import Phase, Status
from n88py.syntax.lexer import TokenKind

MARGIN = 3
_HANGING_INDENT = 6
_BARS = " ▏▎▍▌▋▊▉"
_INKS = {
    TokenKind.KEYWORD: Colour.KEYWORD,
    TokenKind.LABEL: Colour.LABEL,
    TokenKind.NUMBER: Colour.NUMBER,
    TokenKind.STRING: Colour.STRING,
    TokenKind.DATA_ITEMS: Colour.STRING,
    TokenKind.COMMENT: Colour.COMMENT,
    TokenKind.ERROR: Colour.FAULT,
}


class Marks(NamedTuple):
    status: Status
    breakpoints: Mapping[int, str]
    busy: Mapping[int, float]
    findings_in: Callable[[str], Sequence[Finding]]


class _Strip(NamedTuple):
    """A strip is as much of a row as fits across the view."""

    row: int
    start: int
    text: str

    @property
    def indent(self) -> int:
        return _HANGING_INDENT if self.start else 0


class Listing:
    def __init__(self, source: Source) -> None:
        self._source, self._editor = source, source.editor
        self.box = Box(0, 0, 80, 25)
        self._top = 0, 0
        """The first strip that is shown holds this row and column."""
        self._aim: tuple[int, int] | None = None
        """After a move up or down, this holds the cursor and the cell that the moves began in."""

    def scroll(self, strips: int) -> None:
        self._top = self._moved(self._top, strips)[:2]

    def scroll_to(self, y: int) -> None:
        """Shows the part of the program for which a row of the scroll bar stands."""
        share = min(max((y - self.box.y) / max(self.box.height - 1, 1), 0), 1)
        self._top = round(share * (self._editor.document.line_count - 1)), 0
        self.scroll(-round(share * (self.box.height - 1)))

    def reveal_cursor(self) -> None:
        """Scrolls just enough to show the cursor. A far place is put near the middle."""
        cursor, height = self._moved(self._editor.place, 0)[:2], self.box.height
        lowest_top = self._moved(cursor, 1 - height)[:2]
        if not self._moved(cursor, -height - 2)[:2] <= self._top <= self._moved(cursor, 2)[:2]:
            self._top = self._moved(cursor, -(height // 3))[:2]
        self._top = min(max(self._top, lowest_top), cursor)

    def index_below(self, strips: int) -> int:
        """Returns the index in the text that lies so many strips below the cursor."""
        place = self._editor.place
        x = self._x_of(self._moved(place, 0), place[1])
        if self._aim and self._aim[0] == self._editor.cursor:
            x = self._aim[1]
        self._aim = self._index(self._moved(place, strips), x), x
        return self._aim[0]

    def index_at(self, x: int, y: int) -> int:
        return self._index(self._moved(self._top, y - self.box.y), x)

    def draw(self, grid: Grid, marks: Marks, has_caret: bool) -> None:
        box, (row, column) = self.box, self._editor.place
        strips = list(islice(self._strips_from(self._top, 1), box.height))
        with_cursor = self._moved((row, column), 0)
        for y, strip in enumerate(strips, box.y):
            if strip.row == row:
                grid.fill(Box(box.x, y, box.width - 1), Colour.CURSOR_ROW)
            self._draw_strip(grid, strip, y, marks)
            if not strip.start:
                self._draw_margin(grid, self._editor.document.lines[strip.row], y, marks)
            if has_caret and strip == with_cursor:
                grid.put_caret(self._x_of(strip, column), y)
        bar = Box(box.x + box.width - 1, box.y, 1, box.height)
        grid.draw_scroll_bar(
            bar, strips[0].row, strips[-1].row + 1, self._editor.document.line_count
        )

    def _draw_strip(self, grid: Grid, strip: _Strip, y: int, marks: Marks) -> None:
        def span(start: int, end: int) -> Box:
            left, right = self._x_of(strip, start), self._x_of(strip, end)
            return Box(left, y, right - left)

        source, document, status = self._source, self._editor.document, marks.status
        text = document.lines[strip.row]
        row = read(text, source.graphic)
        grid.write(span(0, len(text)), strip.text, Colour.TEXT, source.graphic)
        is_unsent = row.number in source.unsent or text != source.rows.get(row.number or 0)
        grid.tint(span(0, row.start), Colour.NOTE if is_unsent else Colour.DIM)
        for token in row.tokens:
            if token.kind in _INKS:
                grid.tint(span(token.start, token.end), _INKS[token.kind])
        for finding in marks.findings_in(text):
            start = min(finding.column, len(text)) - 1
            end = next((token.end for token in row.tokens if token.end > start), len(text))
            grid.underline(span(start, end), Colour.NOTE if finding.is_note else Colour.FAULT)
        if row.number == status.line and not is_unsent:
            paper = Colour.FAILED if status.phase is Phase.ERROR else Colour.NEXT
            grid.fill(span(min(status.start, len(text) - 1), status.end), paper)
        if selected := document.selection_range_at_line(strip.row):
            grid.fill(span(*selected), Colour.SELECTED)

    def _draw_margin(self, grid: Grid, text: str, y: int, marks: Marks) -> None:
        def put(offset: int, sign: str, ink: Colour) -> None:
            grid.write(Box(self.box.x + offset, y, 1), sign, ink, graphic=True)

        if (number := read(text, self._source.graphic).number) is None:
            return
        if number in marks.busy:
            put(0, _BARS[math.ceil(marks.busy[number] * (len(_BARS) - 1))], Colour.STRING)
        if number in marks.breakpoints:
            put(1, "♦" if marks.breakpoints[number] else "●", Colour.FAULT)
        if number == marks.status.line:
            put(2, ">", Colour.NOTE)
        elif findings := marks.findings_in(text):
            are_notes = all(finding.is_note for finding in findings)
            put(2, *(("?", Colour.NOTE) if are_notes else ("!", Colour.FAULT)))

    def _x_of(self, strip: _Strip, column: int) -> int:
        before = strip.text[: max(column - strip.start, 0)]
        return self.box.x + MARGIN + strip.indent + width(before, self._source.graphic)

    def _index(self, strip: _Strip, x: int) -> int:
        document, end = self._editor.document, strip.start + len(strip.text)
        last = end if end == len(document.lines[strip.row]) else end - 1
        columns = range(strip.start, last)
        column = next((c for c in columns if self._x_of(strip, c + 1) > x), last)
        return document.translate_row_col_to_index(strip.row, column)

    def _moved(self, place: tuple[int, int], strips: int) -> _Strip:
        """Returns the strip that lies so many below the one that holds a row and a column."""
        *_, last = islice(self._strips_from(place, -1 if strips < 0 else 1), abs(strips) + 1)
        return last

    def _strips_from(self, place: tuple[int, int], way: int) -> Iterator[_Strip]:
        rows, room = self._editor.document.lines, self.box.width - MARGIN - 2
        first = min(place[0], len(rows) - 1)
        for row in range(first, len(rows) if way > 0 else -1, way):
            strips = [_Strip(row, *cut) for cut in _cuts(rows[row], room, self._source.graphic)]
            if row == first:
                own = sum(strip.start <= place[1] for strip in strips) - 1
                yield from strips[own::way]
            else:
                yield from strips[::way]


@lru_cache(maxsize=512)
def _cuts(text: str, room: int, graphic: bool) -> list[tuple[int, str]]:
    """Cuts a row into pieces that fit, after a space or a mark where one is near."""
    cuts, start, cells = [], 0, room
    while width(text[start:], graphic) > cells:
        end = start + cells
        while width(text[start:end], graphic) > cells:
            end -= 1
        pause = max(text.rfind(mark, start, end) for mark in " :,") + 1
        end = pause if pause > (start + end) // 2 else end
        cuts.append((start, text[start:end]))
        start, cells = end, room - _HANGING_INDENT
    return [*cuts, (start, text[start:])]
