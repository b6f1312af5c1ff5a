"""The rows that scroll off the top of the text screen."""

from collections import deque

from n88py.hardware.text import TextScreen
from n88py.hardware.text.cells import Cells

_ROWS_KEPT = 5000


class ScrollBack:
    def __init__(self) -> None:
        self.distance = 0
        """How many rows back the user is looking."""
        self._rows: deque[bytes] = deque(maxlen=_ROWS_KEPT)

    def add(self, rows: list[bytes]) -> None:
        self._rows += rows
        if self.distance:  # What is being read stays still.
            self.move(len(rows))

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
