"""Reads and writes the dots of the active page. Everything here is in physical coordinates."""

from array import array
from collections.abc import Callable
from functools import cached_property, lru_cache
from operator import or_

from n88py.hardware.clock import Clock
from n88py.hardware.graphics import bitmaps
from n88py.hardware.graphics.registers import HEIGHT, KEEP, LARGEST, PAGE, UNIT, USED, WIDTH
from n88py.hardware.graphics.viewport import Box, Dot, Viewport
from n88py.hardware.models import Costs
from n88py.runtime.errors import illegal
from n88py.runtime.kernels import Fixed, kernel

Fill = int | bytes
"""A fill is a palette number or a tile string."""

Operation = Callable[[int, int], int]

_ALL_PLANES = 0b1111
_MOVED_DOTS_PER_STATEMENT = 200


class Canvas:
    vram: Fixed[bytearray]
    registers: Fixed["array[int]"]
    view: Fixed[Viewport]
    clock: Fixed[Clock]
    costs: Fixed[Costs]
    _dots: Fixed[memoryview]
    _numbers: Fixed[bytearray]
    _inks: Fixed[bytearray]

    def __init__(
        self, vram: bytearray, registers: "array[int]", view: Viewport, clock: Clock, costs: Costs
    ) -> None:
        self.vram, self.registers, self.view = vram, registers, view
        self.clock, self.costs = clock, costs
        # While this view exists, nothing can resize the memory under native code.
        self._dots = memoryview(vram)
        # These tables for `translate` lead from memory to palette numbers, and back.
        self._numbers, self._inks = bytearray(256), bytearray(256)

    def select(self, start: int, planes: int, first_plane: int) -> None:
        """Makes the page at `start` active: all its planes, or a single one."""
        self.planes = planes
        largest, unit = (1 << planes) - 1, 1 << first_plane
        keep = _ALL_PLANES - unit if planes == 1 else 0
        registers = self.registers
        registers[PAGE], registers[KEEP] = start, keep
        registers[LARGEST], registers[UNIT] = largest, unit
        self._numbers[:], self._inks[:] = bitmaps.masked(largest, unit), bitmaps.two_tone(unit, 0)

    @cached_property
    def marks(self) -> bytearray:
        """PAINT marks the dots that it has seen here. Each row has one more byte, as a wall."""
        return bytearray((WIDTH + 1) * HEIGHT)

    @cached_property
    def words(self) -> "array[int]":
        """PAINT keeps the runs that it has yet to search here, as four numbers each."""
        return array("h", bytes(2 * 4 * WIDTH * HEIGHT))

    @cached_property
    def rows(self) -> "array[int]":
        """PAINT and CIRCLE note here how far they reach on each row, in two numbers at most."""
        return array("i", [0] * 2 * HEIGHT)

    @kernel
    def shade(self, colour: int) -> int:
        """Returns the value that a dot of this colour reads back as, which is 0 or 1 in mono."""
        return min(colour, self.registers[LARGEST])

    @kernel
    def start_drawing(self, colour: int) -> tuple[int, int, int]:
        """Marks the screen as used. Returns the page's start, and a dot's bits to keep and set."""
        registers = self.registers
        registers[USED] = 1
        return registers[PAGE], registers[KEEP], min(colour, registers[LARGEST]) * registers[UNIT]

    @kernel
    def brush(self, fill: Fill) -> bytes:
        """Returns whole rows of a colour or a tile, to be repeated from the top of the page."""
        if isinstance(fill, int):
            return bytes([self.shade(fill)]) * WIDTH
        return self._tile(fill)

    def _tile(self, tile: bytes) -> bytes:
        if len(tile) < self.planes:
            raise illegal("a tile needs {} bytes for each row", self.planes)
        return _tile_rows(tile, self.planes, self.view.box.left, self.view.box.top)

    @kernel
    def fill_run(self, y: int, start: int, stop: int, brush: bytes) -> None:
        """Fills a row from `start` up to `stop`, without clipping."""
        at, row = self.registers[PAGE] + y * WIDTH, y * WIDTH % len(brush)
        if self.registers[KEEP]:
            self._store_plane(at + start, brush[row + start : row + stop])
        else:
            self._dots[at + start : at + stop] = brush[row + start : row + stop]

    @kernel
    def fill_box(self, box: Box, fill: Fill, clip: Box | None = None) -> None:
        """Fills the part of a box that is in the clip, by default the viewport."""
        brush, within = self.brush(fill), clip or self.view.box
        top, bottom = max(box.top, within.top), min(box.bottom, within.bottom) + 1
        start, stop = max(box.left, within.left), min(box.right, within.right) + 1
        if start >= stop or top >= bottom:
            return
        self.clock.spend((bottom - top) * (self.costs.row + (stop - start) * self.costs.filled_dot))
        # Clearing a screen that is still blank does not count as drawing on it.
        if not (fill or self.registers[USED]):
            return
        self.registers[USED] = 1
        if self.registers[KEEP] or len(brush) > WIDTH:
            for y in range(top, bottom):
                self.fill_run(y, start, stop, brush)
            return
        dots, run, corner = self._dots, brush[start:stop], self.registers[PAGE] + start
        for at in range(corner + top * WIDTH, corner + bottom * WIDTH, WIDTH):
            dots[at : at + stop - start] = run

    def read(self, box: Box) -> bytes:
        """Returns the palette numbers in a box on the page, row after row."""
        corner = self.registers[PAGE] + box.top * WIDTH + box.left
        return bytes(self._read(corner, box.width, box.height))

    @kernel
    def _read(self, at: int, width: int, height: int) -> bytes | bytearray:
        registers = self.registers
        dots = bitmaps.rows_of(self._dots, at, width, height, WIDTH)
        if registers[UNIT] == 1:
            return bitmaps.only_bits(dots, registers[LARGEST])
        return dots.translate(self._numbers)

    @kernel
    def write(
        self, corner: Dot, width: int, dots: bytes, operation: Operation | None = None
    ) -> None:
        """Stores rows of palette numbers. An operation combines them with the dots there."""
        memory, registers = self._dots, self.registers
        at = registers[PAGE] + corner[1] * WIDTH + corner[0]
        if operation is not None:
            dots = bitmaps.combine(operation, self._read(at, width, len(dots) // width), dots)
        if registers[KEEP]:  # Testing this outside the loop keeps the usual case fast.
            for start in range(0, len(dots), width):
                self._store_plane(at, dots[start : start + width])
                at += WIDTH
        else:
            for start in range(0, len(dots), width):
                memory[at : at + width] = dots[start : start + width]
                at += WIDTH
        self.clock.spend(
            len(dots) // width * self.costs.moved_row + len(dots) / _MOVED_DOTS_PER_STATEMENT
        )
        registers[USED] = 1

    def roll(self, up: int, left: int, colour: int) -> None:
        """Moves the whole page, by less than its size, and fills the gap."""
        page, brush = self.view.page, self.brush(colour)
        width, height = page.width - abs(left), page.height - abs(up)
        kept = self.read(Box.sized(max(left, 0), max(up, 0), width, height))
        for y in range(page.height):
            self.fill_run(y, 0, WIDTH, brush)
        self.write((max(-left, 0), max(-up, 0)), width, kept)

    @kernel
    def _store_plane(self, at: int, dots: bytes) -> None:
        others = bitmaps.only_bits(self.vram[at : at + len(dots)], self.registers[KEEP])
        self._dots[at : at + len(dots)] = bitmaps.combine(or_, others, dots.translate(self._inks))


@lru_cache(maxsize=16)
def _tile_rows(tile: bytes, planes: int, left: int, top: int) -> bytes:
    """Returns whole rows of a tile, whose first dot falls on (left, top)."""
    dots = bitmaps.unpack(tile[: len(tile) - len(tile) % planes], 8, planes)
    rows = [(row * (WIDTH // 8 + 1))[-left % 8 :][:WIDTH] for row in bitmaps.cut(dots, 8, 8)]
    first = -top % len(rows)
    return b"".join([*rows[first:], *rows[:first]])
