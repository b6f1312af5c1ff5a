"""The rows that scroll off the top of the text screen."""

from collections import deque

from n88py.hardware.text import TextScreen
from n88py.hardware.text.cells import STRIDE, Cells

_ROWS_KEPT = 5000


class ScrollBack:
    def __init__(self) -> None:
        self.distance = 0
        """The user has scrolled back by this many rows."""
        self._batches: deque[bytes] = deque()
        self._count = 0

    def add(self, rows: bytes) -> None:
        self._batches.append(rows)
        self._count += len(rows) // STRIDE
        while (rest := self._count - len(self._batches[0]) // STRIDE) >= _ROWS_KEPT:
            self._batches.popleft()
            self._count = rest
        if self.distance:  # The rows that the user is reading must not move.
            self.move(len(rows) // STRIDE)

    def move(self, rows_back: int) -> None:
        self.distance = max(0, min(self.distance + rows_back, self._count, _ROWS_KEPT))

    def view(self, text: TextScreen) -> Cells:
        """Returns the cells that the user sees after scrolling back."""
        if not self.distance:
            return text.cells
        cells, start = Cells(), (self._count - self.distance) * STRIDE
        cells[:] = b"".join([*self._batches, text.cells])[start : start + len(cells)]
        return cells
