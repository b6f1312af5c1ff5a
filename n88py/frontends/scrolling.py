"""The rows that scroll off the top of the text screen."""

from collections import deque

from n88py.hardware.text import TextScreen
from n88py.hardware.text.cells import BLANK_ROW, STRIDE, Cells

_ROWS_KEPT = 5000


class TopRow:
    """A host hears of a scroll only when the top row has gone, so this keeps a copy of it."""

    def __init__(self) -> None:
        self._copy, self._cursor_row = BLANK_ROW, 0

    def note_change(self, text: TextScreen) -> None:
        self._copy, self._cursor_row = bytes(text.cells[:STRIDE]), text.row

    def note_new_row(self, text: TextScreen) -> bytes | None:
        """Returns the row that it pushed off the screen, if any."""
        scrolled = self._cursor_row == text.row == text.bottom and not text.top
        gone = self._copy if scrolled else None
        self.note_change(text)
        return gone


class ScrollBack:
    def __init__(self) -> None:
        self.distance = 0
        """How many rows back the user is looking."""
        self._rows: deque[bytes] = deque(maxlen=_ROWS_KEPT)

    def add(self, row: bytes) -> None:
        self._rows.append(row)
        if self.distance:  # What is being read stays still.
            self.move(1)

    def move(self, rows_back: int) -> None:
        self.distance = max(0, min(self.distance + rows_back, len(self._rows)))

    def view(self, text: TextScreen) -> Cells:
        """The cells as the user sees them."""
        if not self.distance:
            return text.cells
        earlier = b"".join(self._rows[back] for back in range(-self.distance, 0)[: text.height])
        cells = Cells()
        cells[:] = (earlier + text.cells)[: len(cells)]
        return cells
