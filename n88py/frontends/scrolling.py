"""The rows that scroll off the top of the text screen."""

from n88py.hardware.text import TextScreen
from n88py.hardware.text.cells import STRIDE, Cells

_ROWS_KEPT = 5000


class ScrollBack:
    def __init__(self) -> None:
        self.distance = 0
        """How many rows back the user is looking."""
        self._rows = bytearray()

    def add(self, rows: bytes) -> None:
        self._rows += rows
        del self._rows[: -_ROWS_KEPT * STRIDE]
        if self.distance:  # What is being read stays still.
            self.move(len(rows) // STRIDE)

    def move(self, rows_back: int) -> None:
        self.distance = max(0, min(self.distance + rows_back, len(self._rows) // STRIDE))

    def view(self, text: TextScreen) -> Cells:
        """The cells as the user sees them."""
        if not self.distance:
            return text.cells
        earlier = self._rows[-self.distance * STRIDE :][: text.height * STRIDE]
        cells = Cells()
        cells[:] = (earlier + text.cells)[: len(cells)]
        return cells
