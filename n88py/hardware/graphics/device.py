"""Screen modes, pages, and what the monitor shows."""

from array import array
from operator import or_
from typing import NamedTuple
from weakref import WeakKeyDictionary

from n88py.hardware.clock import Clock
from n88py.hardware.graphics import bitmaps
from n88py.hardware.graphics.canvas import Canvas
from n88py.hardware.graphics.lines import SOLID
from n88py.hardware.graphics.palette import COLOUR, Palette, Rgb
from n88py.hardware.graphics.registers import (
    BACKGROUND,
    BANK_DOTS,
    COLOURS,
    FOREGROUND,
    HEIGHT,
    LARGEST,
    PAGE,
    PAGE_HEIGHT,
    REGISTER_COUNT,
    UNIT,
    USED,
    WIDTH,
)
from n88py.hardware.graphics.viewport import Viewport
from n88py.hardware.models import Model
from n88py.messages import Message, off_the_web
from n88py.runtime import saved
from n88py.runtime.errors import illegal
from n88py.runtime.kernels import Fixed, kernel

_ONTO_PLANE = b"".join(bitmaps.two_tone(1 << plane, 0) for plane in range(4))
_BLANK = bytes(WIDTH * HEIGHT)
_SAMPLE_STEP = 97
_HALF_DOTS = WIDTH * HEIGHT // 2


class _Mode(NamedTuple):
    height: int
    monochrome: bool


_MODES = (_Mode(200, False), _Mode(200, True), _Mode(400, True), _Mode(400, False))


class _Page(NamedTuple):
    bank: int = 0
    half: int = 0
    planes: int = 1
    """This has a bit for each plane. In colour, any bit stands for all the planes."""

    @property
    def start(self) -> int:
        return self.bank * BANK_DOTS + self.half * _HALF_DOTS


_PAGE = saved.Row(saved.Whole(0, 1), saved.Whole(0, 1), saved.Whole(0, 15), make=_Page)


class Pen:
    """The state that DRAW and CMD TURTLE keep from one statement to the next."""

    SAVED = saved.Fields(
        colour=saved.Maybe(COLOUR),
        fill=saved.Maybe(saved.Either(COLOUR, saved.Bytes(255))),
        style=saved.WORD,
        scale=saved.Real(),
        quarter_turns=saved.Whole(0, 3),
        heading=saved.Real(),
        down=saved.FLAG,
        square=saved.FLAG,
    )

    def __init__(self) -> None:
        self.colour: int | None = None
        self.fill: int | bytes | None = None
        self.style = SOLID
        self.scale = 1.0
        self.quarter_turns = 0
        self.heading = 0.0
        self.down = True
        self.square = True
        """The turtle's steps are twice as wide in the 200-line modes."""


class Graphics:
    vram: Fixed[bytearray]
    registers: Fixed["array[int]"]
    view: Fixed[Viewport]
    canvas: Fixed[Canvas]

    SAVED = saved.Fields(
        vram=saved.buffer(2 * BANK_DOTS),
        used=saved.FLAG,
        visible=saved.FLAG,
        _mode=saved.Row(saved.OneOf(200, HEIGHT), saved.FLAG, make=_Mode),
        _mode_chosen=saved.FLAG,
        _active=_PAGE,
        _shown=_PAGE,
        foreground=COLOUR,
        background=COLOUR,
        palette=saved.PART,
        view=saved.PART,
        pen=saved.PART,
        sprite_planes=saved.Table(saved.HOLDER, saved.Whole(1, 4)),
        derived="_model registers canvas",
    )

    def __init__(self, model: Model, clock: Clock) -> None:
        self._model = model
        self.vram = bytearray(2 * BANK_DOTS)
        self.registers = array("q", [0] * REGISTER_COUNT)
        self.view = Viewport(self.registers)
        self.canvas = Canvas(self.vram, self.registers, self.view, clock, model.costs)
        self.visible = True
        self.sprite_planes: WeakKeyDictionary[object, int] = WeakKeyDictionary()
        """GET@ put this many planes in each array, which may be more than the palette mode has."""
        self._mode = _MODES[model.screen_modes[model.first_screen_mode]]
        self._active = self._shown = _Page()
        self.foreground, self.background = 7, 0
        self.set_palette(Palette())
        self.set_screen(model.first_screen_mode)
        self._mode_chosen = False

    @property
    @kernel
    def height(self) -> int:
        return self.registers[PAGE_HEIGHT]

    @property
    def monochrome(self) -> bool:
        return self._mode.monochrome

    @property
    def used(self) -> bool:
        return bool(self.registers[USED])

    @used.setter
    def used(self, used: bool) -> None:
        self.registers[USED] = used

    def restored(self) -> None:
        height = self.registers[PAGE_HEIGHT] = self._mode.height
        saved.require(self.view.page == (0, 0, WIDTH - 1, height - 1))
        saved.require(height < HEIGHT or not (self._active.half or self._shown.half))
        saved.require(self._active.planes.bit_count() == 1)
        self.set_palette(self.palette)

    def displayed(self) -> bytes:
        """Returns the picture's 640x400 palette numbers. In monochrome they are 0 and 1."""
        page = self._shown
        if not (self.visible and page.planes and self.used):
            return _BLANK
        all_planes = (1 << self.palette.shown_planes) - 1
        table = (
            bitmaps.two_tone(1, 0, page.planes) if self.monochrome else bitmaps.masked(all_planes)
        )
        dots = bytes(self.vram[page.start : page.start + WIDTH * self.height]).translate(table)
        if self.height == HEIGHT:
            return dots
        return b"".join([row * 2 for row in bitmaps.cut(dots, WIDTH, WIDTH)])

    def commonest_colour(self) -> int:
        """Estimates the commonest colour of the active page from a sample of its dots."""
        start, largest = self.registers[PAGE], self.registers[LARGEST]
        sample = self.vram[start : start + WIDTH * self.height : _SAMPLE_STEP]
        colours = sample.translate(bitmaps.masked(largest, self.registers[UNIT]))
        return max(range(largest + 1), key=colours.count)

    def palette_rgb(self) -> list[Rgb]:
        return self.palette.entries.copy()

    @kernel
    def colour(self, number: int | None) -> int:
        """Checks and returns a palette number. None stands for the foreground."""
        if number is None:
            return self.registers[FOREGROUND]
        return number if 0 <= number < self.registers[COLOURS] else self._bright_colour(number)

    def _bright_colour(self, number: int) -> int:
        palette = self.palette
        if 8 <= number < 16 and self._model.bright_colours and not self.monochrome:
            palette.drawn_planes = palette.shown_planes = 4
            self.set_palette(palette)
        return palette.check(number)

    def set_colours(self, foreground: int, background: int) -> None:
        self.registers[FOREGROUND] = self.foreground = foreground
        self.registers[BACKGROUND] = self.background = background

    def set_palette(self, palette: Palette) -> None:
        self.palette = palette
        self.registers[COLOURS] = colours = 1 << palette.drawn_planes
        self.set_colours(self.foreground % colours, self.background % colours)
        self._activate()

    def start_in(self, number: int) -> None:
        """Sets the screen mode, unless a SCREEN statement has already chosen one."""
        if not self._mode_chosen and self._mode != _MODES[self._model.screen_modes[number]]:
            self.set_screen(number)
            self._mode_chosen = False

    def set_screen(
        self, number: int | None, active: int | None = None, shown: int | None = None
    ) -> None:
        """Chooses the mode and the pages, by SCREEN's numbers."""
        modes = self._model.screen_modes
        if number is not None and not 0 <= number < len(modes):
            error = illegal("screen modes go from 0 to {}", len(modes) - 1)
            if number == 4:
                error.add(off_the_web(Message("4 is the PC-8801's, which --machine pc88 selects")))
            raise error
        mode = self._mode if number is None else _MODES[modes[number]]
        if mode != self._mode:
            active, shown = active or 0, 1 if shown is None else shown
        self._active, self._shown = (
            self._active if active is None else self._active_page(mode, active),
            self._shown if shown is None else self._shown_page(mode, shown),
        )
        self._mode, self.registers[PAGE_HEIGHT] = mode, mode.height
        self._mode_chosen = number is not None or self._mode_chosen
        self._activate()
        self.view.reset(mode.height)
        self.pen = Pen()

    def show_bank(self, bank: int) -> None:
        self._shown = self._shown._replace(bank=bank)

    def activate_bank(self, bank: int) -> None:
        self._active = self._active._replace(bank=bank)
        self._activate()

    @kernel
    def read_plane(self, plane: int, offset: int, count: int) -> bytes:
        """Returns bytes of one plane of the active bank, as the original's processor saw them."""
        start = self.plane_start(offset)
        return bitmaps.gather(self.vram[start : start + 8 * count], plane)

    @kernel
    def write_plane(self, plane: int, offset: int, data: bytes) -> None:
        start = self.plane_start(offset)
        others = bitmaps.only_bits(self.vram[start : start + 8 * len(data)], 0xFF - (1 << plane))
        dots = bitmaps.spread(data).translate(_ONTO_PLANE[256 * plane : 256 * (plane + 1)])
        self.vram[start : start + len(dots)] = bitmaps.combine(or_, others, dots)
        self.registers[USED] = 1

    def clear_planes(self, planes: int) -> None:
        self.vram[:] = self.vram.translate(bitmaps.masked(0xFF - planes))

    @kernel
    def plane_start(self, offset: int) -> int:
        return self.registers[PAGE] // BANK_DOTS * BANK_DOTS + 8 * offset

    def _activate(self) -> None:
        page = self._active
        if self.monochrome:
            self.canvas.select(page.start, 1, page.planes.bit_length() - 1)
        else:
            self.canvas.select(page.start, self.palette.drawn_planes, 0)

    def _active_page(self, mode: _Mode, number: int) -> _Page:
        planes = self.palette.planes if mode.monochrome else 1
        halves = HEIGHT // mode.height
        count = 2 * halves * planes if self._model.graphics_banks else 3
        if not 0 <= number < count:
            raise illegal("this mode's pages go from 0 to {}", count - 1)
        if not self._model.graphics_banks:
            return _Page(planes=1 << number) if mode == _MODES[1] else _Page()
        rest, plane = divmod(number, planes)
        return _Page(rest // halves, rest % halves, 1 << plane)

    def _shown_page(self, mode: _Mode, code: int) -> _Page:
        """Decodes a display code, which has bits for the planes, the second half and the bank."""
        one_half = 1 << self.palette.planes
        bank, low = divmod(code, 2 * one_half)
        half, planes = divmod(low, one_half)
        halves = HEIGHT // mode.height
        if not self._model.graphics_banks:
            if 0 <= code < one_half:
                return _Page(planes=code) if mode == _MODES[1] else _Page()
        elif bank in (0, 1):
            if not planes:
                return _Page(bank, 0, 0)
            if mode.monochrome and half < halves:
                return _Page(bank, half, planes)
            if not mode.monochrome and low <= halves:
                return _Page(bank, low - 1)
        raise illegal("{} is not a display code of this mode; the first page is 1", code)
