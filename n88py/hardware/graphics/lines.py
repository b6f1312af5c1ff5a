"""Straight lines and the outlines of boxes."""

from math import floor

from n88py.hardware.graphics.canvas import Canvas
from n88py.hardware.graphics.registers import WIDTH
from n88py.hardware.graphics.viewport import HALF, Box, Dot
from n88py.runtime.kernels import kernel
from n88py.runtime.numbers import to_integer

SOLID = 0xFFFF
_ONE = 1 << 20
"""A slope counts in these parts of a dot. Rounded up, it is exact for lines of up to 724 dots."""


@kernel
def as_style(number: float) -> int:
    """Returns the 16 bits of a line style, which may be written with or without a sign."""
    return to_integer(number, -0x8000, SOLID) & SOLID


@kernel
def draw_line(
    canvas: Canvas, start: Dot, end: Dot, colour: int, style: int = SOLID, clip: Box | None = None
) -> None:
    """Draws from the upper end of what is visible, where the style's highest bit falls."""
    if start[1] > end[1]:
        start, end = end, start
    (x1, y1), (x2, y2) = start, end
    left, top, right, bottom = clip or canvas.view.box
    if not (left <= x1 <= right and left <= x2 <= right and top <= y1 and y2 <= bottom):
        dx, dy = x2 - x1, y2 - y1
        enter, leave = _within(y1, dy, top, bottom, *_within(x1, dx, left, right, 0.0, 1.0))
        if enter > leave:
            return
        x2, y2 = floor(x1 + leave * dx + HALF), floor(y1 + leave * dy + HALF)
        x1, y1 = floor(x1 + enter * dx + HALF), floor(y1 + enter * dy + HALF)
    long, short, major, minor = abs(x2 - x1), y2 - y1, 1 if x2 >= x1 else -1, WIDTH
    if long < short:
        long, short, major, minor = short, long, minor, major
    canvas.clock.spend(long * canvas.costs.line_dot)
    page, keep, ink = canvas.start_drawing(colour)
    vram, at = canvas.vram, page + y1 * WIDTH + x1
    plain = style == SOLID and not keep
    if plain and short in (0, long):
        step = major + minor if short else major
        first = min(at, at + step * long)
        vram[first : first + abs(step) * long + 1 : abs(step)] = bytes([ink]) * (long + 1)
        return
    # Dot i is floor(i * short / long + 1/2) along the short axis, so the line steps
    # diagonally wherever adding the slope carries into the next whole dot.
    slope, diagonal = short * _ONE // max(long, 1) + 1, major + minor
    first, mask = _ONE // 2 + slope, _ONE - 1
    for across in range(first, first + slope * (long + 1), slope):
        if plain:
            vram[at] = ink
        elif style & 0x8000:  # The style rotates left by a bit for each dot.
            vram[at], style = vram[at] & keep | ink, style * 2 - 0xFFFF
        else:
            style *= 2
        at += diagonal if across & mask < slope else major


@kernel
def draw_frame(
    canvas: Canvas, box: Box, colour: int, style: int = SOLID, clip: Box | None = None
) -> None:
    left, top, right, bottom = box
    draw_line(canvas, (left, top), (right, top), colour, style, clip)
    draw_line(canvas, (left, bottom), (right, bottom), colour, style, clip)
    draw_line(canvas, (left, top), (left, bottom), colour, style, clip)
    draw_line(canvas, (right, top), (right, bottom), colour, style, clip)


@kernel
def _within(
    origin: int, change: int, low: int, high: int, enter: float, leave: float
) -> tuple[float, float]:
    """Narrows a part of a line to where one of its coordinates is between two edges."""
    if not change:
        return (enter, leave) if low <= origin <= high else (1.0, 0.0)
    one, other = (low - origin) / change, (high - origin) / change
    return max(enter, min(one, other)), min(leave, max(one, other))
