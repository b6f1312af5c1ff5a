"""The window itself, and the picture scaled into it."""

import os

import numpy as np
import pygame

from n88py.hardware import font
from n88py.hardware.picture import HEIGHT, WIDTH, Dots, Palette

_STRIP = 16
"""The picture is scaled in strips of this many rows, and only changed strips are redone."""
_WHOLE_SCALE_FILL = 0.85
"""A whole-number scale is sharpest, and is used if it is this near to filling the window."""
_FRAME_ROOM = 80
"""This many pixels are left for the title bar and the desktop's panels."""
_BETWEEN_LINES = 0.6
"""With scan lines, the gap between two lines has this share of their brightness."""


class Display:
    def __init__(self) -> None:
        if pygame.display.get_driver() == "x11":
            # Otherwise SDL goes through OpenGL, which is slow wherever that is done in software.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        width, height = pygame.display.get_desktop_sizes()[0]
        fit = min(width // WIDTH, (height - _FRAME_ROOM) // HEIGHT)
        scale = max(1, min(fit, 2), fit * 2 // 3)
        size = WIDTH * scale, HEIGHT * scale
        self._window = pygame.Window(
            "n88py", size, resizable=True, hidden=True, allow_high_dpi=True
        )
        self._window.minimum_size = WIDTH, HEIGHT
        self._window.set_icon(_icon())
        self._full_screen = False
        self._area = pygame.Rect((0, 0), size)
        self._pixels_per_unit = 1.0  # The mouse's position is not in pixels on a dense display.
        self._shown: tuple[Dots, Palette, tuple[int, int]] | None = None
        self._input_box = pygame.Rect()
        self.room: int | None = None
        """The picture may take only this many pixels of the window's width, at its left."""
        self._grown: tuple[tuple[int, int], tuple[int, int]] | None = None
        """The window has grown from the first size to the second."""
        self._has_scan_lines = False
        self._shade: pygame.Surface | None = None

    def open(self) -> None:
        self._window.show()
        pygame.key.start_text_input()

    @property
    def surface(self) -> pygame.Surface:
        return self._window.get_surface()

    @property
    def widest(self) -> int:
        """The window can grow to this many pixels."""
        return int(pygame.display.get_desktop_sizes()[0][0] * self._pixels_per_unit)

    def grow(self, by_width: int, to_height: int) -> None:
        """Makes the window so many pixels wider, and at least so high, as far as there is room."""
        window, (widest, highest) = self._window, pygame.display.get_desktop_sizes()[0]
        (width, height), (x, y) = window.size, window.position
        wider = min(width + int(by_width / self._pixels_per_unit), widest)
        higher = min(int(to_height / self._pixels_per_unit), highest - _FRAME_ROOM)
        size = max(width, wider), max(height, higher)
        if not self._full_screen and size != window.size:
            self._grown, window.size = (window.size, size), size
            inside = min(x, max(widest - size[0], 0)), min(y, max(highest - size[1], 0))
            if inside != (x, y) and x < widest and y < highest:  # It is on the first desktop.
                window.position = inside

    def shrink(self) -> None:
        """Takes back the growth, unless the user has chosen another size since."""
        if self._grown and self._grown[1] == self._window.size and not self._full_screen:
            self._window.size = self._grown[0]
        self._grown = None

    def flip(self) -> None:
        self._window.flip()

    def set_title(self, title: str) -> None:
        self._window.title = title.encode(errors="replace").decode()

    def toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def set_scan_lines(self, wanted: bool) -> None:
        self._has_scan_lines = wanted
        self.invalidate()

    def invalidate(self) -> None:
        self._shown = None

    def show(self, dots: Dots, palette: Palette) -> None:
        if self.room == 0:
            return
        surface = self.surface
        if self._shown and self._shown[1:] == (palette, surface.size):
            changed = (dots != self._shown[0]).reshape(HEIGHT // _STRIP, -1).any(axis=1)
            tops = (np.flatnonzero(changed) * _STRIP).tolist()
        else:
            self._fit(surface)
            tops = list(range(0, HEIGHT, _STRIP))
        self._shown = dots, palette, surface.size
        source = pygame.image.frombuffer(dots.data, (WIDTH, HEIGHT), "P")
        source.set_palette(palette)
        strip = pygame.Surface((WIDTH, _STRIP), 0, surface)
        area = self._area
        for top in tops:
            strip.blit(source, (0, -top))
            start, end = (row * area.height // HEIGHT for row in (top, top + _STRIP))
            target = surface.subsurface(area.x, area.y + start, area.width, end - start)
            if self._shade:  # A beam blurs the dots of a line into each other.
                blurred = pygame.transform.smoothscale(strip.convert(32), (area.width, _STRIP))
                target.blit(pygame.transform.scale(blurred, target.size))
                target.blit(self._shade, (0, -start), special_flags=pygame.BLEND_RGB_MULT)
            else:
                pygame.transform.scale(strip, target.size, target)
        if tops:
            self._window.flip()

    def to_pixels(self, x: float, y: float) -> tuple[int, int]:
        """Returns the pixel at a position of the mouse."""
        return int(x * self._pixels_per_unit), int(y * self._pixels_per_unit)

    def to_picture(self, x: float, y: float) -> tuple[int, int]:
        """Returns the dot that is nearest to a position of the mouse."""
        area = self._area
        across = int((x * self._pixels_per_unit - area.x) * WIDTH / area.width)
        down = int((y * self._pixels_per_unit - area.y) * HEIGHT / area.height)
        return max(0, min(across, WIDTH - 1)), max(0, min(down, HEIGHT - 1))

    def place_input_method(self, box: tuple[int, int, int, int]) -> None:
        """Makes the input method's list of candidates open beside a box of dots."""
        area = self._area
        self.put_input_method(pygame.Rect([n * area.width / WIDTH for n in box]).move(area.topleft))

    def put_input_method(self, pixels: pygame.Rect) -> None:
        rect = pygame.Rect([size / self._pixels_per_unit for size in pixels])
        if rect != self._input_box:
            self._input_box = rect
            pygame.key.set_text_input_rect(rect)

    def _fit(self, surface: pygame.Surface) -> None:
        width, height = min(self.room or surface.width, surface.width), surface.height
        scale = min(width / WIDTH, height / HEIGHT)
        if int(scale) >= scale * _WHOLE_SCALE_FILL:
            scale = int(scale)
        self._area = pygame.Rect(0, 0, max(1, WIDTH * scale), max(1, HEIGHT * scale))
        self._area.center = width // 2, height // 2
        self._pixels_per_unit = surface.width / self._window.size[0]
        self._shade = _scan_lines(self._area.size) if self._has_scan_lines else None
        surface.fill("black", (0, 0, width, height))


def _scan_lines(size: tuple[int, int]) -> pygame.Surface:
    """Returns the brightness of each pixel. A wave leaves no bands at an uneven scale."""
    height = size[1]
    pitch = max(2, height / HEIGHT)  # A line and its gap need two pixels at least.
    wave = (1 + np.cos(np.arange(height) / pitch * 2 * np.pi)) / 2
    levels = (255 * (_BETWEEN_LINES + (1 - _BETWEEN_LINES) * wave)).astype(np.uint8)
    column = pygame.image.frombuffer(levels.repeat(3).data, (1, height), "RGB")
    return pygame.transform.scale(column.convert(32), size)


def _icon() -> pygame.Surface:
    dots = np.unpackbits(np.frombuffer(font.glyph(ord("8")), np.uint8).repeat(2))
    icon = pygame.image.frombuffer(dots.data, (16, 16), "P")
    icon.set_palette([(0, 0, 128), (255, 255, 255)])
    return pygame.transform.scale_by(icon, 4)
