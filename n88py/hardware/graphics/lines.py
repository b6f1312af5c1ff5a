"""Straight lines and the outlines of boxes."""

from collections.abc import Iterable
from itertools import compress, count, cycle
from math import floor

from n88py.hardware.graphics.canvas import Canvas
from n88py.hardware.graphics.registers import WIDTH
from n88py.hardware.graphics.viewport import HALF, Box, Dot
from n88py.runtime.errors import illegal

SOLID = 0xFFFF
_DOTS_PER_STATEMENT = 16


def as_style(number: float) -> int:
    """The 16 bits of a line style, which may be written with or without a sign."""
    if not -0x8000 <= number <= SOLID:
        raise illegal("a line style goes from 0 to &HFFFF")
    return floor(number + HALF) & SOLID


def draw_line(
    canvas: Canvas, start: Dot, end: Dot, colour: int, style: int = SOLID, clip: Box | None = None
) -> None:
    """Draws from the upper end. The style's highest bit falls there, even if that is clipped."""
    if start[1] > end[1]:
        start, end = end, start
    visible = _clip(start, end, clip or canvas.view.box)
    if not visible:
        return
    (x1, y1), (x2, y2) = first, last = visible
    across, down = abs(x2 - x1), y2 - y1
    sideways = 1 if x2 >= x1 else -1
    if across >= down:
        long, short, major, minor = across, down, sideways, WIDTH
    else:
        long, short, major, minor = down, across, WIDTH, sideways
    canvas.spend(long / _DOTS_PER_STATEMENT)
    if style == SOLID and short in (0, long):
        step = major + minor if short else major
        canvas.stroke(first if step > 0 else last, abs(step), long + 1, colour)
        return
    # Dot i is floor(i * short / long + 1/2) along the short axis.
    divisor = 2 * long or 1
    steps = zip(range(0, major * (long + 1), major), count(long, 2 * short))
    offsets: Iterable[int] = [along + drift // divisor * minor for along, drift in steps]
    if style != SOLID:
        skipped = max(abs(x1 - start[0]), y1 - start[1])
        offsets = compress(
            offsets, cycle([style << (skipped + i) % 16 & 0x8000 for i in range(16)])
        )
    canvas.plot(first, offsets, colour)


def draw_frame(
    canvas: Canvas, box: Box, colour: int, style: int = SOLID, clip: Box | None = None
) -> None:
    left, top, right, bottom = box
    for y in (top, bottom):
        draw_line(canvas, (left, y), (right, y), colour, style, clip)
    for x in (left, right):
        draw_line(canvas, (x, top), (x, bottom), colour, style, clip)


def _clip(start: Dot, end: Dot, box: Box) -> tuple[Dot, Dot] | None:
    """Moves the ends to the dots nearest to where the line crosses the box's edges."""
    (x, y), (x2, y2) = start, end
    left, top, right, bottom = box
    if left <= x <= right and left <= x2 <= right and top <= y and y2 <= bottom:
        return start, end
    dx, dy = x2 - x, y2 - y
    enter, leave = 0.0, 1.0
    for origin, change, low, high in ((x, dx, left, right), (y, dy, top, bottom)):
        if change:
            near, far = sorted(((low - origin) / change, (high - origin) / change))
            enter, leave = max(enter, near), min(leave, far)
        elif not low <= origin <= high:
            return None
    if enter > leave:
        return None
    first, last = ((floor(x + t * dx + HALF), floor(y + t * dy + HALF)) for t in (enter, leave))
    return first, last
