"""Circles, ellipses, arcs and sectors, by the rule that was measured on the PC-8801's ROM.

A circle is stepped through one octant, where `a` is the long distance from the centre and `b` the
short one. An ellipse is that circle with one axis scaled. The dots are numbered anticlockwise from
3 o'clock, and an arc is a range of those numbers.
"""

from array import array
from functools import lru_cache
from math import floor
from typing import NamedTuple

from n88py.hardware.graphics.canvas import Canvas, Fill
from n88py.hardware.graphics.lines import draw_line
from n88py.hardware.graphics.registers import WIDTH
from n88py.hardware.graphics.viewport import Dot
from n88py.runtime.kernels import kernel
from n88py.runtime.numbers import round_half_away, to_24_bits

NO_END = 2**20
"""This is beyond the number of any dot."""

_UNSCALED = 256
_LOWEST_SCALE = -32768.0
_OCTANT, _TURNS = to_24_bits(0.7071068), to_24_bits(0.15915494)
_WORK_PER_STEP = 2


class Ellipse(NamedTuple):
    """A circle whose x and y are scaled by `across` and `down`, in 256ths."""

    radius: int
    across: int
    down: int


class Arc(NamedTuple):
    """A range of dot numbers. The flags say whether a line joins each end to the centre."""

    start: int = 0
    end: int = NO_END
    start_radius: bool = False
    end_radius: bool = False


@kernel
def ellipse(radius: int, ratio: float) -> Ellipse:
    """Makes an ellipse from the ratio of its height to its width. Like the ROM, this never
    inverts a negative ratio, and keeps only the low byte of its scale."""
    if ratio > 1:
        return Ellipse(radius, floor(_UNSCALED * to_24_bits(1 / ratio) + 0.5), _UNSCALED)
    scale = round_half_away(max(_UNSCALED * ratio, _LOWEST_SCALE))
    return Ellipse(radius, _UNSCALED, (scale & 0xFF or _UNSCALED) if scale else 0)


@kernel
def dot_number(radius: int, angle: float) -> int:
    turns = to_24_bits(to_24_bits(abs(angle)) * _TURNS)
    return floor(to_24_bits(turns * (8 * _octant(radius))) + 0.5)


@kernel
def _octant(radius: int) -> int:
    return floor(to_24_bits(_OCTANT * radius) + 0.5)


@kernel
def _step(x: int, y: int, error: int) -> tuple[int, int, int]:
    """Moves on to the next dot. The coordinates count half dots, so this takes two moves."""
    error += 2 * y + 1
    if error >= 0:
        error, x = error - 2 * x + 1, x - 1
    error += 2 * y + 3
    if error >= 0:
        error, x = error - 2 * x + 1, x - 1
    return x, y + 2, error


@kernel
def draw_ellipse(
    canvas: Canvas, centre: Dot, shape: Ellipse, arc: Arc, colour: int, fill: Fill | None
) -> None:
    """Fills the shape if asked, and then draws its curve and any radii."""
    whole = not arc.start and arc.end >= 8 * _octant(shape.radius)
    canvas.clock.spend(_WORK_PER_STEP * _octant(shape.radius))
    if fill is not None:
        brush = canvas.brush(fill)
        canvas.start_drawing(colour)
        _fill(canvas, centre, shape, arc, whole, brush)
        if not whole:
            draw_line(canvas, centre, _moved(centre, _tip(shape, arc.start)), colour)
            draw_line(canvas, centre, _moved(centre, _tip(shape, arc.end)), colour)
    left, top, right, bottom = canvas.view.box
    (x, y), (wide, high) = centre, _scaled(shape, shape.radius, shape.radius)
    if x + wide < left or x - wide > right or y + high < top or y - high > bottom:
        return
    inside = left <= x - wide and x + wide <= right and top <= y - high and y + high <= bottom
    page, keep, ink = canvas.start_drawing(colour)
    if not (whole and inside) or keep or arc.start_radius or arc.end_radius:
        _draw_arc(canvas, centre, shape, arc, colour)
    elif not (isinstance(fill, int) and fill == colour):
        draw_whole(canvas.vram, page + y * WIDTH + x, shape, ink)


def draw_whole(vram: bytearray, centre: int, shape: Ellipse, ink: int) -> None:
    """Draws an unclipped ellipse from cached offsets. Native code runs `step_round` instead."""
    for offset in _offsets(shape):
        vram[centre + offset] = ink


@lru_cache(maxsize=256)
def _offsets(shape: Ellipse) -> "array[int]":
    dots: dict[int, int] = {}
    step_round(dots, 0, shape, 0)
    return array("i", dots)


@kernel
def step_round(vram: bytearray | dict[int, int], centre: int, shape: Ellipse, ink: int) -> None:
    radius, across, down = shape
    x, y, error = 2 * radius, 0, 0
    while True:
        a, b = x + 1 >> 1, y >> 1
        side, row = a * across + 128 >> 8, (b * down + 128 >> 8) * WIDTH
        vram[centre - row - side] = vram[centre - row + side] = ink
        vram[centre + row - side] = vram[centre + row + side] = ink
        side, row = b * across + 128 >> 8, (a * down + 128 >> 8) * WIDTH
        vram[centre - row - side] = vram[centre - row + side] = ink
        vram[centre + row - side] = vram[centre + row + side] = ink
        if y >= x:
            return
        x, y, error = _step(x, y, error)


@kernel
def _draw_arc(canvas: Canvas, centre: Dot, shape: Ellipse, arc: Arc, colour: int) -> None:
    (start, end, start_radius, end_radius), vram = arc, canvas.vram
    left, top, right, bottom = canvas.view.box
    page, keep, ink = canvas.start_drawing(colour)
    x, y, error, count = 2 * shape.radius, 0, 0, _octant(shape.radius)
    while True:
        a, b = x + 1 >> 1, y >> 1
        for octant in range(8):
            number = count * (octant + 1) - b if octant & 1 else count * octant + b
            if not (start <= number <= end if start <= end else number >= start or number <= end):
                continue
            dot = across, down = _moved(centre, _in_octant(shape, octant, a, b))
            if left <= across <= right and top <= down <= bottom:
                at = page + down * WIDTH + across
                vram[at] = vram[at] & keep | ink
            if (number == start and start_radius) or (number == end and end_radius):
                draw_line(canvas, dot, centre, colour)
        if y >= x:
            return
        x, y, error = _step(x, y, error)


@kernel
def _fill(canvas: Canvas, centre: Dot, shape: Ellipse, arc: Arc, whole: bool, brush: bytes) -> None:
    left, top, right, bottom = canvas.view.box
    middle, level = centre
    high = _scaled(shape, 0, shape.radius)[1]
    top, bottom = max(top, level - high), min(bottom, level + high)
    if top > bottom:
        return
    nearest, reaches = max(top - level, level - bottom, 0), canvas.rows
    _measure(shape, reaches, nearest, max(level - top, bottom - level))
    canvas.clock.spend(bottom + 1 - top)
    first, last, wide = (0, 0), (0, 0), False
    if not whole:
        first, last = _tip(shape, arc.start), _tip(shape, arc.end)
        turn = 8 * _octant(shape.radius)
        sweep = min(arc.end, turn) - arc.start
        wide = 2 * (sweep if arc.end >= arc.start else sweep + turn) > turn
    least, most = left - middle, right - middle
    for row in range(top, bottom + 1):
        reach = reaches[abs(row - level) - nearest]
        low = -reach if -reach > least else least  # In Python, `max` takes far longer.
        high = reach if reach < most else most
        if whole:
            if low <= high:
                canvas.fill_run(row, middle + low, middle + high + 1, brush)
            continue
        one = _beside(first[0], first[1], row - level, low, high)
        other = _beside(-last[0], -last[1], row - level, *((low, high) if wide else one))
        if wide and one[0] <= one[1]:
            canvas.fill_run(row, middle + one[0], middle + one[1] + 1, brush)
        if other[0] <= other[1] and (wide or _has_area(first, last)):
            canvas.fill_run(row, middle + other[0], middle + other[1] + 1, brush)


@kernel
def _measure(shape: Ellipse, reaches: "array[int]", nearest: int, farthest: int) -> None:
    """Stores how far the curve reaches on each of these rows, which count from the centre."""
    radius, across, down = shape
    for index in range(farthest + 1 - nearest):
        reaches[index] = 0
    x, y, error = 2 * radius, 0, 0
    while True:
        a, b = x + 1 >> 1, y >> 1
        side, row = a * across + 128 >> 8, b * down + 128 >> 8
        if nearest <= row <= farthest and side > reaches[row - nearest]:
            reaches[row - nearest] = side
        side, row = b * across + 128 >> 8, a * down + 128 >> 8
        if nearest <= row <= farthest and side > reaches[row - nearest]:
            reaches[row - nearest] = side
        if y >= x:
            return
        x, y, error = _step(x, y, error)


@kernel
def _beside(across: int, down: int, row: int, low: int, high: int) -> tuple[int, int]:
    """Returns the part of a run that lies anticlockwise of a line through the centre."""
    if down > 0:
        return max(low, -(-across * row // down)), high
    if down < 0:
        return low, min(high, -across * row // -down)
    return (low, high) if across * row <= 0 else (1, 0)


@kernel
def _has_area(first: Dot, last: Dot) -> bool:
    """Returns whether a sector of at most half a turn has any area."""
    turning = first[1] * last[0] - first[0] * last[1]
    return turning > 0 or first[0] * last[0] + first[1] * last[1] < 0


@kernel
def _tip(shape: Ellipse, number: int) -> Dot:
    """Returns the offset from the centre of the dot whose number is nearest."""
    count = _octant(shape.radius)
    octant, within = divmod(min(number, 8 * count), max(count, 1))
    wanted = count - within if octant & 1 else within
    x, y, error = 2 * shape.radius, 0, 0
    while y < 2 * wanted and y < x:
        x, y, error = _step(x, y, error)
    return _in_octant(shape, octant & 7, x + 1 >> 1, y >> 1)


@kernel
def _in_octant(shape: Ellipse, octant: int, a: int, b: int) -> Dot:
    across, down = _scaled(shape, b, a) if octant + 1 & 2 else _scaled(shape, a, b)
    return -across if 2 <= octant < 6 else across, -down if octant < 4 else down


@kernel
def _scaled(shape: Ellipse, x: int, y: int) -> Dot:
    return x * shape.across + 128 >> 8, y * shape.down + 128 >> 8


@kernel
def _moved(centre: Dot, offset: Dot) -> Dot:
    return centre[0] + offset[0], centre[1] + offset[1]
