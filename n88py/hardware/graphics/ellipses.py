"""Circles, ellipses, arcs and sectors.

A shape is worked out a quadrant at a time and row by row, so only visible rows cost anything.
Within a quadrant, `a` counts dots across from the centre and `b` counts rows up or down from it.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil, cos, floor, pi, sin, sqrt, tau
from typing import NamedTuple

from n88py.hardware.graphics.canvas import Canvas, Fill, Run
from n88py.hardware.graphics.lines import draw_line
from n88py.hardware.graphics.registers import WIDTH
from n88py.hardware.graphics.viewport import Box, Dot, to_dots

_QUADRANTS = ((1, -1), (-1, -1), (-1, 1), (1, 1))
"""Their directions on the screen, anticlockwise from 3 o'clock."""
_DOTS_PER_STATEMENT = 4


class _Piece(NamedTuple):
    """The part of a shape in one quadrant, between two points on its curve."""

    direction: Dot
    low: Dot
    """The end nearer to the horizontal axis."""
    high: Dot


class Ellipse(NamedTuple):
    across: int
    """The horizontal radius."""
    down: int
    start: float = 0.0
    end: float = tau

    @property
    def whole(self) -> bool:
        return self.end - self.start >= tau

    def tip(self, angle: float) -> Dot:
        """The dot at an angle, from the centre."""
        x, y = self.across * cos(angle), -self.down * sin(angle)
        a, b = to_dots(abs(x)), to_dots(abs(y))
        return a if x > 0 else -a, b if y > 0 else -b

    def reach(self, b: int) -> int:
        """How far the shape extends on a row: to the last dot within half a dot of the curve."""
        if not 0 < b <= self.down:
            return -1 if b else self.across
        ratio, square = self.across / self.down, self.down**2
        beside = ratio * sqrt(square - b * b) + 0.5
        below = ratio * sqrt(square - (b - 0.5) ** 2)
        return floor(max(beside, below))

    def pieces(self) -> Iterator[_Piece]:
        start, end = self.start, self.end
        for first, last in [(start, end)] if start <= end else [(start, tau), (0, end)]:
            for quadrant, direction in enumerate(_QUADRANTS):
                angles = max(first, quadrant * pi / 2), min(last, (quadrant + 1) * pi / 2)
                if angles[0] <= angles[1]:
                    low, high = ((abs(x), abs(y)) for x, y in map(self.tip, angles))
                    yield _Piece(direction, *((high, low) if quadrant % 2 else (low, high)))


def draw_ellipse(
    canvas: Canvas, centre: Dot, shape: Ellipse, radii: list[float], colour: int, fill: Fill | None
) -> None:
    """Fills the shape if asked, then draws its curve and a radius at each of the given angles."""
    (x, y), view = centre, canvas.view.box
    # A wholly visible shape gets the same clip wherever it is, and so the same cache entry.
    clip = Box(
        max(view.left - x, -shape.across),
        max(view.top - y, -shape.down),
        min(view.right - x, shape.across),
        min(view.bottom - y, shape.down),
    )
    if fill is not None:
        inside = _inside(shape, clip)
        canvas.fill(inside, canvas.brush(fill), centre)
        canvas.spend(len(inside))
    curve = _curve(shape, clip)
    canvas.spend(len(curve) / _DOTS_PER_STATEMENT + max(clip.height, 0) / 4)
    if not (shape.whole and fill == colour):
        canvas.plot(centre, curve, colour)
    for angle in radii:
        dx, dy = shape.tip(angle)
        draw_line(canvas, centre, (x + dx, y + dy), colour)


@lru_cache(maxsize=256)
def _curve(shape: Ellipse, clip: Box) -> Sequence[int]:
    """The visible dots of the curve, as distances in memory from the centre."""
    offsets = array("i")
    reaches = _reaches(shape, clip)
    for (side, level), (a1, b1), (a2, b2) in shape.pieces():
        left, right = sorted((side * clip.left, side * clip.right))
        for b in _rows(clip, level):
            # A row runs from where the next one ends, and most have just one dot.
            # Along the curve b - a only grows, which tells what lies between the piece's ends.
            last, first = reaches[b], reaches[b + 1] + 1
            if first >= last:
                if left <= last <= right and b1 - a1 <= b - last <= b2 - a2:
                    offsets.append(level * b * WIDTH + side * last)
            else:
                first, last = max(first, b - b2 + a2, left), min(last, b - b1 + a1, right)
                row = level * b * WIDTH
                offsets.extend(range(row + side * first, row + side * (last + 1), side))
    return offsets


@lru_cache(maxsize=128)
def _inside(shape: Ellipse, clip: Box) -> Sequence[Run]:
    """The visible runs that the curve and its two radii enclose."""
    reaches = _reaches(shape, clip)
    if shape.whole:
        rows = range(clip.top, clip.bottom + 1) if clip.width > 0 else ()
        spans = [(y, -reaches[abs(y)], reaches[abs(y)]) for y in rows]
    else:
        spans = []
        for (side, level), (a1, b1), (a2, b2) in shape.pieces():
            for b in _rows(clip, level):
                inner = ceil(b * a2 / b2) if b2 else 0
                outer = min(reaches[b], a1, b * a1 // b1 if b1 else a1)
                if b <= b2 and inner <= outer:
                    spans.append((level * b, *((inner, outer) if side > 0 else (-outer, -inner))))
    runs = [(y, max(first, clip.left), min(last, clip.right) + 1) for y, first, last in spans]
    return [run for run in runs if run[1] < run[2]]


def _rows(clip: Box, level: int) -> range:
    """The visible values of b above (-1) or below (1) the centre."""
    near, far = (clip.top, clip.bottom) if level > 0 else (-clip.bottom, -clip.top)
    return range(max(near, 0), far + 1) if clip.width > 0 else range(0)


def _reaches(shape: Ellipse, clip: Box) -> dict[int, int]:
    """The reach of each visible row, and of the row beyond."""
    rows = {*_rows(clip, -1), *_rows(clip, 1)}
    return {b: shape.reach(b) for b in (*rows, max(rows, default=0) + 1)}
