"""Flood fill, a run at a time."""

from n88py.hardware.graphics import bitmaps
from n88py.hardware.graphics.canvas import Canvas, Fill
from n88py.hardware.graphics.registers import HEIGHT, LARGEST, UNIT, WIDTH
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
    page, _, ink = canvas.start_drawing(border)
    vram, planes = canvas.vram, canvas.registers[LARGEST] * canvas.registers[UNIT]
    # Rows are marked out as they are reached, and their runs are closed as they are found. While
    # the shape is simple, a row is marked only between the nearest dots of the border.
    marks, marked, waiting = canvas.marks, canvas.rows, canvas.words
    for y in range(top, bottom + 1):
        marked[y] = 0  # The marks of a row end here, and start at marked[HEIGHT + y].
    # Each entry has a row to search, and the row and the ends of the run that led there.
    waiting[0], waiting[1], waiting[2], waiting[3] = seed[1], seed[1], seed[0], seed[0] + 1
    count, runs, dots, is_simple = 4, 0, 0, True
    while count:
        count -= 4
        y, source = waiting[count], waiting[count + 1]
        begin, end = waiting[count + 2], waiting[count + 3]
        row, high = y * _STRIDE, marked[y]
        if not high:
            line = vram[page + y * WIDTH : page + y * WIDTH + right + 1]
            low, high = _walls(line, begin, end, ink) if is_simple else (0, right + 1)
            _mark(marks, row + low, line[low:high], planes, ink)
            marked[HEIGHT + y], marked[y], marks[row + right + 1] = low, high, _CLOSED
        elif end > high or begin < marked[HEIGHT + y]:
            line = vram[page + y * WIDTH : page + y * WIDTH + right + 1]
            _mark(marks, row, line[: marked[HEIGHT + y]], planes, ink)
            _mark(marks, row + high, line[high:], planes, ink)
            marked[HEIGHT + y], marked[y], is_simple = 0, right + 1, False
        at = marks.find(_OPEN, row + begin, row + end)
        while at >= 0:
            first = max(marks.rfind(_CLOSED, row + left, at) + 1, row + left)
            at = marks.find(_CLOSED, at)
            marks[first:at] = _ALL_CLOSED[: at - first]
            start, stop = first - row, at - row
            canvas.fill_run(y, start, stop, brush)
            runs, dots = runs + 1, dots + stop - start
            # The row that led here needs another search only where this run sticks out.
            is_wider = start < begin - 1 or stop > end + 1
            if y > top and (is_wider or source != y - 1):
                waiting[count], waiting[count + 1] = y - 1, y
                waiting[count + 2], waiting[count + 3], count = start, stop, count + 4
            if y < bottom and (is_wider or source != y + 1):
                waiting[count], waiting[count + 1] = y + 1, y
                waiting[count + 2], waiting[count + 3], count = start, stop, count + 4
            at = marks.find(_OPEN, at, row + end)
    canvas.clock.spend(2 * runs + dots * canvas.costs.painted_dot)


@kernel
def _walls(line: bytearray, start: int, stop: int, ink: int) -> tuple[int, int]:
    """Widens a run until each of its ends is a dot of this ink, or an end of the line."""
    before, after = line.rfind(ink, 0, start + 1), line.find(ink, stop - 1)
    return before if before >= 0 else 0, after + 1 if after >= 0 else len(line)


@kernel
def _mark(marks: bytearray, at: int, dots: bytearray, planes: int, ink: int) -> None:
    """Marks each dot as closed if it has the border's ink, and otherwise as open."""
    marks[at : at + len(dots)] = bitmaps.matching(bitmaps.only_bits(dots, planes), ink)
