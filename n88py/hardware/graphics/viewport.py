"""World, screen and physical coordinates, and the last point."""

from array import array
from math import floor
from typing import NamedTuple

from n88py.hardware.graphics.registers import (
    BOTTOM,
    HEIGHT,
    LAST_X,
    LAST_Y,
    LEFT,
    MAPPING_COUNT,
    OFFSET_X,
    OFFSET_Y,
    RIGHT,
    SCALE_X,
    SCALE_Y,
    TOP,
    WIDTH,
    WORLD_X,
    WORLD_Y,
)
from n88py.runtime import saved
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.kernels import Fixed, kernel

HALF = 0.5 + 1e-9
"""This is added before `floor`. The excess rounds a true half up even after a rounding error."""
_REACH = 32768
_NARROWEST_WINDOW = 1e-60
"""No two numbers of BASIC are this close."""

Dot = tuple[int, int]
_Window = tuple[float, float, float, float]


class Box(NamedTuple):
    """A rectangle of dots, edges included."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def sized(cls, left: int, top: int, width: int, height: int) -> "Box":
        return cls(left, top, left + width - 1, top + height - 1)

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @kernel
    def holds(self, x: int, y: int) -> bool:
        left, top, right, bottom = self
        return left <= x <= right and top <= y <= bottom

    @kernel
    def encloses(self, other: "Box") -> bool:
        return self.holds(other.left, other.top) and self.holds(other.right, other.bottom)

    @kernel
    def nearest(self, x: int, y: int) -> Dot:
        left, top, right, bottom = self
        return min(max(x, left), right), min(max(y, top), bottom)


_X, _Y = saved.Whole(0, WIDTH - 1), saved.Whole(0, HEIGHT - 1)
DOT, BOX = saved.Row(_X, _Y), saved.Row(_X, _Y, _X, _Y, make=Box)


@kernel
def box_between(corner: Dot, opposite: Dot) -> Box:
    (x1, y1), (x2, y2) = corner, opposite
    return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))


@kernel
def to_dots(value: float) -> int:
    """Rounds a screen coordinate or a length, which must fit in 16 bits."""
    if not -_REACH <= value + HALF < _REACH:
        raise _too_far()
    return floor(value + HALF)


def _too_far() -> BasicError:
    return BasicError(Error.OVERFLOW, "a coordinate must come to between -32768 and 32767 dots")


class Viewport:
    mapping: Fixed["array[float]"]
    _registers: Fixed["array[int]"]

    SAVED = saved.Fields(
        page=BOX,
        _frame=saved.Row(BOX, saved.Maybe(saved.Row(*[saved.Real()] * 4))),
        last=saved.Row(saved.Real(), saved.Real()),
        derived="mapping _registers _world",
    )

    def __init__(self, registers: "array[int]") -> None:
        self.mapping = array("d", [0.0] * MAPPING_COUNT)
        self._registers = registers

    def reset(self, height: int) -> None:
        self.page = Box.sized(0, 0, WIDTH, height)
        self._world: _Window | None = None
        self.set_box(self.page)

    def set_box(self, box: Box) -> None:
        if not (self.page.encloses(box) and box.width > 1 and box.height > 1):
            raise illegal("VIEW needs a top left and a bottom right corner, both on the screen")
        registers = self._registers
        registers[LEFT], registers[TOP], registers[RIGHT], registers[BOTTOM] = box
        self._map()

    def set_window(self, x1: float, y1: float, x2: float, y2: float) -> None:
        if x1 == x2 or y1 == y2:
            raise illegal("a window needs a width and a height")
        self._world = (x1, y1, x2, y2)
        self._map()

    @property
    @kernel
    def box(self) -> Box:
        registers = self._registers
        return Box(registers[LEFT], registers[TOP], registers[RIGHT], registers[BOTTOM])

    @property
    def _frame(self) -> tuple[Box, _Window | None]:
        return self.box, self._world

    @_frame.setter
    def _frame(self, frame: tuple[Box, _Window | None]) -> None:
        box, window = frame
        self._world = None
        self.set_box(box)
        if window:
            x1, y1, x2, y2 = window
            saved.require(min(abs(x2 - x1), abs(y2 - y1)) > _NARROWEST_WINDOW)
            self.set_window(*window)

    @property
    def has_window(self) -> bool:
        return self._world is not None

    @property
    def window(self) -> _Window:
        """Returns the world coordinates of the viewport's top left and bottom right."""
        return self._world or (0, 0, self.box.width - 1, self.box.height - 1)

    @property
    def scale(self) -> tuple[float, float]:
        """Returns the number of dots in a world unit, across and down."""
        return self.mapping[SCALE_X], self.mapping[SCALE_Y]

    @property
    def last(self) -> tuple[float, float]:
        return self.mapping[LAST_X], self.mapping[LAST_Y]

    @last.setter
    def last(self, point: tuple[float, float]) -> None:
        self.mapping[LAST_X], self.mapping[LAST_Y] = point

    def home(self) -> None:
        self.last = self.window[:2]

    @kernel
    def dot(self, x: float, y: float) -> Dot:
        """Returns the physical dot of a world point."""
        mapping, registers = self.mapping, self._registers
        across = x * mapping[SCALE_X] + mapping[OFFSET_X]
        down = y * mapping[SCALE_Y] + mapping[OFFSET_Y]
        if not (
            -_REACH <= across - registers[LEFT] < _REACH
            and -_REACH <= down - registers[TOP] < _REACH
        ):
            raise _too_far()
        return floor(across), floor(down)

    @kernel
    def move(self, x: float, y: float, relative: bool = False) -> Dot:
        """Makes a world point the last point, and gives its physical dot."""
        mapping = self.mapping
        if relative:
            x += mapping[LAST_X]
            y += mapping[LAST_Y]
        dot = self.dot(x, y)
        mapping[LAST_X] = x
        mapping[LAST_Y] = y
        return dot

    @kernel
    def here(self) -> Dot:
        """Returns the physical dot of the last point."""
        return self.dot(self.mapping[LAST_X], self.mapping[LAST_Y])

    @kernel
    def move_on_screen(self, x: float, y: float, relative: bool = False) -> Dot:
        """Does what `move` does, for a point in screen coordinates."""
        left, top = self._registers[LEFT], self._registers[TOP]
        across, down = self.here() if relative else (left, top)
        across += to_dots(x)
        down += to_dots(y)
        self.mapping[LAST_X], self.mapping[LAST_Y] = self.to_world(across - left, down - top)
        return across, down

    def to_screen(self, value: float, axis: int) -> int:
        """Converts a world x (axis 0) or y (axis 1)."""
        return to_dots((value - self.window[axis]) * self.scale[axis])

    @kernel
    def to_world(self, x: float, y: float) -> tuple[float, float]:
        mapping = self.mapping
        return mapping[WORLD_X] + x / mapping[SCALE_X], mapping[WORLD_Y] + y / mapping[SCALE_Y]

    def _map(self) -> None:
        mapping, box = self.mapping, self.box
        x1, y1, x2, y2 = self.window
        mapping[WORLD_X], mapping[WORLD_Y] = x1, y1
        mapping[SCALE_X] = (box.width - 1) / (x2 - x1)
        mapping[SCALE_Y] = (box.height - 1) / (y2 - y1)
        mapping[OFFSET_X] = box.left - x1 * mapping[SCALE_X] + HALF
        mapping[OFFSET_Y] = box.top - y1 * mapping[SCALE_Y] + HALF
        self.home()
