"""The text screen's output for the host: a transcript, or the rows that scroll off the top.

It is sent in batches, so that printing seldom has to call the host.
"""

from n88py.hardware.host import Host
from n88py.hardware.text.cells import BLANK_ROW, COLUMNS, ROWS, STRIDE
from n88py.runtime import saved
from n88py.runtime.kernels import Fixed, Flag, Shared, Word, kernel, shared

MOST_AT_ONCE = 640
"""This many bytes may be printed after one call of `make_room`."""
_SIZE = 1 << 15
_ROOM = (MOST_AT_ONCE // 40 + 2) * STRIDE
_NEWLINE = ord("\n")


@shared
class Outbox(Shared):
    _used: Word
    _row: Word
    column: Word
    """The transcript has reached this column of the screen."""
    _has_moved: Flag
    _new_row: Word
    _new_column: Word
    _data: Fixed[bytearray]
    _wants_text: Fixed[bool]
    _wants_rows: Fixed[bool]

    SAVED = saved.Fields(
        _row=saved.Whole(0, ROWS),
        column=saved.Whole(0, COLUMNS),
        _has_moved=saved.FLAG,
        _new_row=saved.Whole(0, ROWS),
        _new_column=saved.Whole(0, COLUMNS),
        derived="_host _wants_text _wants_rows _data _used",
    )

    def __init__(self, host: Host) -> None:
        self._host = host
        self._wants_text, self._wants_rows = host.takes == "text", host.takes == "rows"
        self._data = bytearray(_SIZE)

    def send(self) -> None:
        if self._used:
            data, self._used = memoryview(self._data)[: self._used], 0
            if self._wants_text:
                self._host.text_printed(str(data, "utf-8"))
            else:
                self._host.rows_scrolled(bytes(data))

    @kernel
    def make_room(self) -> None:
        if self._used > _SIZE - _ROOM:
            self.send()

    @kernel
    def text_written(self, text: bytes, row: int, column: int) -> None:
        """Adds UTF-8 text to the transcript. The row and column are where the text ends."""
        if self._wants_text:
            if self._has_moved:
                self._follow()
            used = self._used
            self._used = end = used + len(text)
            self._data[used:end] = text
            self._row, self.column = row, column

    @kernel
    def line_ended(self) -> None:
        if self._wants_text:
            self._data[self._used] = _NEWLINE
            self._used += 1
            self.column, self._has_moved = 0, False

    @kernel
    def cursor_moved(self, row: int, column: int) -> None:
        self._has_moved, self._new_row, self._new_column = True, row, column

    @kernel
    def top_row_leaves(self, cells: bytearray) -> None:
        if self._wants_rows:
            self._data[self._used : self._used + STRIDE] = cells[:STRIDE]
            self._used += STRIDE

    def text_cleared(self) -> None:
        if self.column:
            self.line_ended()
        self._has_moved = False
        self.send()
        self._host.text_cleared()

    @kernel
    def _follow(self) -> None:
        """Follows the cursor. A stream cannot go back, so any move but rightwards starts a line."""
        if self.column and (self._new_row != self._row or self._new_column < self.column):
            self.line_ended()
        gap = self._new_column - self.column
        self._data[self._used : self._used + gap] = BLANK_ROW[:gap]
        self._used += gap
        self._has_moved = False
