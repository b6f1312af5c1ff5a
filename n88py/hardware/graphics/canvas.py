"""Reads and writes the dots of the active page. Everything here is in physical coordinates."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import or_

from n88py.hardware.graphics.bitmaps import combine, cut, masked, two_tone, unpack
from n88py.hardware.graphics.registers import KEEP, LARGEST, PAGE, UNIT, USED, WIDTH
from n88py.hardware.graphics.viewport import Box, Dot, Viewport
from n88py.runtime.errors import illegal

Run = tuple[int, int, int]
"""Part of a row: its y, its first x, and the x after its last."""
Fill = int | bytes
"""A palette number or a tile string."""

_ALL_PLANES = 0b1111
_FILLED_DOTS_PER_STATEMENT = 500
_MOVED_DOTS_PER_STATEMENT = 200


class Canvas:
    def __init__(
        self,
        vram: bytearray,
        registers: "array[float]",
        view: Viewport,
        spend: Callable[[float], None],
    ) -> None:
        self.view = view
        self.spend = spend
        """Counts work, in the simple statements that it was worth on the original."""
        self._vram = vram
        # Also a guard: while this view exists, nothing can resize the memory under native code.
        self._dots = memoryview(vram)
        self._registers = registers

    def select(self, start: int, planes: int, first_plane: int) -> None:
        """Makes the page at `start` active: all its planes, or a single one."""
        self.planes = planes
        self._start = start
        self._largest = (1 << planes) - 1
        self._unit = 1 << first_plane
        self._keep = _ALL_PLANES - self._unit if planes == 1 else 0
        registers = self._registers
        registers[PAGE], registers[KEEP] = start, self._keep
        registers[LARGEST], registers[UNIT] = self._largest, self._unit

    def shade(self, colour: int) -> int:
        """What a dot of this palette number reads back as: in monochrome, 0 or 1."""
        return min(colour, self._largest)

    def plot(self, origin: Dot, offsets: Iterable[int], colour: int) -> None:
        """Sets the dots that lie at these distances in memory from the origin. Does not clip."""
        vram, keep, ink = self._vram, self._keep, self.shade(colour) * self._unit
        base = self._start + origin[1] * WIDTH + origin[0]
        if keep:
            for offset in offsets:
                vram[base + offset] = vram[base + offset] & keep | ink
        else:
            for offset in offsets:
                vram[base + offset] = ink
        self._registers[USED] = 1

    def stroke(self, start: Dot, step: int, count: int, colour: int) -> None:
        """Like `plot`, for evenly spaced dots."""
        first = self._start + start[1] * WIDTH + start[0]
        self._store(slice(first, first + step * count, step), bytes([self.shade(colour)]) * count)
        self._registers[USED] = 1

    def brush(self, fill: Fill) -> Sequence[bytes]:
        """Whole rows of a colour or a tile, to be repeated from the top of the page."""
        if isinstance(fill, int):
            return (bytes([self.shade(fill)]) * WIDTH,)
        if len(fill) < self.planes:
            raise illegal(f"a tile needs {self.planes} bytes for each row")
        return _tile_rows(fill, self.planes, self.view.box.left, self.view.box.top)

    def fill(self, runs: Iterable[Run], brush: Sequence[bytes], origin: Dot = (0, 0)) -> None:
        """Paints runs, which are measured from the origin. Does not clip."""
        store = self._store if self._keep else self._dots.__setitem__
        (left, top), period = origin, len(brush)
        base = self._start + top * WIDTH + left
        for y, start, stop in runs:
            row = base + y * WIDTH
            dots = brush[(top + y) % period][left + start : left + stop]
            store(slice(row + start, row + stop), dots)
        self._registers[USED] = 1

    def fill_box(self, box: Box, fill: Fill, clip: Box | None = None) -> None:
        """Fills the part of a box that is in the clip, by default the viewport."""
        brush, clip = self.brush(fill), clip or self.view.box
        rows = range(max(box.top, clip.top), min(box.bottom, clip.bottom) + 1)
        start, stop = max(box.left, clip.left), min(box.right, clip.right) + 1
        if start >= stop:
            return
        self.spend(len(rows) * (0.25 + (stop - start) / _FILLED_DOTS_PER_STATEMENT))
        # Clearing a screen that is still blank does not count as drawing on it.
        if fill or self._registers[USED]:
            self.fill([(y, start, stop) for y in rows], brush)

    def row(self, y: int, table: bytearray) -> bytearray:
        """A whole row's palette numbers, translated by a table."""
        start = self._start + y * WIDTH
        numbers = self._vram[start : start + WIDTH].translate(masked(self._largest, self._unit))
        return numbers.translate(table)

    def read(self, box: Box) -> bytes:
        """The palette numbers in a box on the page, row after row."""
        dots, width = self._dots, box.width
        rows = [dots[start : start + width] for start in self._row_starts(box)]
        return b"".join(rows).translate(masked(self._largest, self._unit))

    def write(self, box: Box, dots: bytes) -> None:
        """The reverse of `read`."""
        store = self._store if self._keep else self._dots.__setitem__
        width = box.width
        for start, row in zip(self._row_starts(box), cut(dots, width, width), strict=True):
            store(slice(start, start + width), row)
        self.spend(box.height / 2 + len(dots) / _MOVED_DOTS_PER_STATEMENT)
        self._registers[USED] = 1

    def roll(self, up: int, left: int, colour: int) -> None:
        """Moves the whole page, by less than its size, and fills the gap."""
        page = self.view.page
        width, height = page.width - abs(left), page.height - abs(up)
        kept = self.read(Box.sized(max(left, 0), max(up, 0), width, height))
        self.fill([(y, 0, WIDTH) for y in range(page.height)], self.brush(colour))
        self.write(Box.sized(max(-left, 0), max(-up, 0), width, height), kept)

    def _row_starts(self, box: Box) -> range:
        corner = self._start + box.left
        return range(corner + box.top * WIDTH, corner + box.bottom * WIDTH + 1, WIDTH)

    def _store(self, where: slice, dots: bytes) -> None:
        if self._keep:
            others = self._vram[where].translate(masked(self._keep))
            dots = combine(or_, others, dots.translate(two_tone(self._unit, 0)))
        self._vram[where] = dots


@lru_cache(maxsize=16)
def _tile_rows(tile: bytes, planes: int, left: int, top: int) -> Sequence[bytes]:
    """The tile's first dot falls on (left, top)."""
    dots = unpack(tile[: len(tile) - len(tile) % planes], 8, planes)
    rows = [(row * (WIDTH // 8 + 1))[-left % 8 :] for row in cut(dots, 8, 8)]
    first = -top % len(rows)
    return (*rows[first:], *rows[:first])
