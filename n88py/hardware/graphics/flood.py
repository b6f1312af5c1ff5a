"""Flood fill, a run at a time."""

from n88py.hardware.graphics.canvas import Canvas, Fill, Run
from n88py.hardware.graphics.viewport import Dot
from n88py.runtime.errors import illegal

_OPEN, _CLOSED = 0, 1
_DOTS_PER_STATEMENT = 100


def flood(canvas: Canvas, seed: Dot, fill: Fill, border: int) -> None:
    """Paints all that can be reached from the seed without crossing the border colour."""
    left, top, right, bottom = canvas.view.box
    if not canvas.view.box.holds(*seed):
        raise illegal("painting must start inside the window")
    brush = canvas.brush(fill)
    closes = bytearray(256)
    closes[canvas.shade(border)] = _CLOSED
    # Each row is copied when first reached, and its runs are closed in the copy as they are found.
    rows: dict[int, bytearray] = {}
    runs: list[Run] = []
    waiting = [(seed[1], seed[0], seed[0] + 1)]
    while waiting:
        y, x, end = waiting.pop()
        if not top <= y <= bottom:
            continue
        row = rows.get(y)
        if row is None:
            row = rows[y] = canvas.row(y, closes)
            row[right + 1 :] = [_CLOSED]
        while (x := row.find(_OPEN, x, end)) >= 0:
            start = row.rfind(_CLOSED, left, x) + 1 or left
            x = row.find(_CLOSED, x)
            row[start:x] = b"\1" * (x - start)
            runs.append((y, start, x))
            waiting += (y - 1, start, x), (y + 1, start, x)
    canvas.fill(runs, brush)
    canvas.spend(2 * len(runs) + sum(stop - start for _, start, stop in runs) / _DOTS_PER_STATEMENT)
