"""Flood fill, a run at a time."""

from n88py.hardware.graphics.canvas import Canvas, Fill
from n88py.hardware.graphics.registers import USED, WIDTH
from n88py.hardware.graphics.viewport import Dot
from n88py.runtime.errors import illegal
from n88py.runtime.kernels import kernel

_OPEN, _CLOSED = 0, 1
_STRIDE = WIDTH + 1
_ALL_CLOSED = bytes([_CLOSED]) * WIDTH


@kernel
def flood(canvas: Canvas, seed: Dot, fill: Fill, border: int) -> None:
    """Paints all that can be reached from the seed without crossing the border colour."""
    left, top, right, bottom = box = canvas.view.box
    if not box.holds(*seed):
        raise illegal("painting must start inside the window")
    brush = canvas.brush(fill)
    # Each row is marked out when first reached, and its runs are closed as they are found.
    marks, reached, waiting = canvas.marks, canvas.rows, canvas.words
    for y in range(top, bottom + 1):
        reached[y] = False
    waiting[0], waiting[1], waiting[2] = seed[1], seed[0], seed[0] + 1
    canvas.registers[USED] = 1
    count, runs, dots = 3, 0, 0
    while count:
        count -= 3
        y = waiting[count]
        row = y * _STRIDE
        at, end = row + waiting[count + 1], row + waiting[count + 2]
        if not reached[y]:
            reached[y] = True
            marks[row : row + WIDTH] = canvas.dots_of_colour(y, border)
            marks[row + right + 1] = _CLOSED
        at = marks.find(_OPEN, at, end)
        while at >= 0:
            first = max(marks.rfind(_CLOSED, row + left, at) + 1, row + left)
            at = marks.find(_CLOSED, at)
            marks[first:at] = _ALL_CLOSED[: at - first]
            start, stop = first - row, at - row
            canvas.fill_run(y, start, stop, brush)
            runs, dots = runs + 1, dots + stop - start
            if y > top:
                waiting[count], waiting[count + 1], waiting[count + 2] = y - 1, start, stop
                count += 3
            if y < bottom:
                waiting[count], waiting[count + 1], waiting[count + 2] = y + 1, start, stop
                count += 3
            at = marks.find(_OPEN, at, end)
    canvas.clock.spend(2 * runs + dots * canvas.costs.painted_dot)
