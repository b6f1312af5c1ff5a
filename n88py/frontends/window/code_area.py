"""The code view's part of the window."""

from typing import TYPE_CHECKING

import pygame

from n88py.frontends.graphical.host import WHEEL_ROWS
from n88py.frontends.window.display import Display
from n88py.hardware.picture import HEIGHT, WIDTH

if TYPE_CHECKING:
    from n88py.frontends.code_view.view import CodeView

_USUAL_WIDTH, _LEAST_WIDTH, _USUAL_HEIGHT = 640, 480, 720
"""These sizes are in the view's dots, each of which takes a whole number of pixels."""


class CodeArea:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._area: pygame.Rect | None = None
        self._scale = 1
        self._is_open = self._is_dragging = False

    @property
    def has_room(self) -> bool:
        """This says whether the view would lie beside the screen. Opening it widens the window."""
        width = self._display.surface.width if self._is_open else self._display.widest
        return width >= (WIDTH + _LEAST_WIDTH) * self._best_scale

    def invalidate(self) -> None:
        self._area = None

    def arrange(self, view: "CodeView | None", may_cover: bool) -> bool:
        """Shares the window between the screen and the view. Returns True if the share changed."""
        if not (view or self._is_open):
            return False
        display, scale = self._display, self._best_scale
        if self._is_open != bool(view):
            self._is_open = bool(view)
            if view:
                display.grow(_USUAL_WIDTH * scale, _USUAL_HEIGHT * scale)
            else:
                display.shrink()
        whole, area, scale = display.surface.get_rect(), None, self._best_scale
        if view and self.has_room:
            left = min(whole.width - _USUAL_WIDTH * scale, whole.height * WIDTH // HEIGHT)
            left = max(left - left % (WIDTH // 2), WIDTH * scale)  # Other scales look ragged.
            area = pygame.Rect(left, 0, whole.width - left, whole.height)
        elif view and view.has_keys and may_cover:
            area = whole
        room = area.left if area else None
        if (area, room) == (self._area, display.room):
            return False
        self._area, self._scale, display.room = area, scale, room
        display.invalidate()
        if view and area:
            display.surface.fill("black", area)
            view.resize(area.width // scale // view.CELL[0], area.height // scale // view.CELL[1])
        return True

    def draw(self, view: "CodeView | None") -> None:
        area, scale = self._area, self._scale
        if not (view and area and (patches := view.patches())):
            return
        for top, dots in patches:
            band = pygame.image.frombuffer(dots.tobytes(), dots.shape[::-1], "P")
            band.set_palette(view.PALETTE)
            place = area.x, area.y + top * scale
            self._display.surface.blit(pygame.transform.scale_by(band, scale), place)
        self._display.flip()
        if view.has_keys:
            (column, row), width, height = view.caret, view.CELL[0] * scale, view.CELL[1] * scale
            caret = area.x + column * width, area.y + row * height, width, height
            self._display.put_input_method(pygame.Rect(caret))

    def takes(self, event: pygame.Event, view: "CodeView | None") -> bool:
        """Gives the view an event of the mouse if it is for the view, and says whether it was."""
        if not (view and self._area):
            return False
        x, y = self._display.to_pixels(*getattr(event, "pos", pygame.mouse.get_pos()))
        cell = (x - self._area.x) // self._scale // view.CELL[0], y // self._scale // view.CELL[1]
        is_over = self._area.collidepoint(x, y)
        match event.type:
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self._is_dragging, held = is_over, pygame.key.get_mods()
                control = bool(held & (pygame.KMOD_CTRL | pygame.KMOD_GUI))
                if is_over:
                    view.click(*cell, bool(held & pygame.KMOD_SHIFT), control)
                return is_over
            case pygame.MOUSEMOTION if self._is_dragging and event.buttons[0]:
                view.drag(*cell)
            case pygame.MOUSEWHEEL if is_over:
                view.scroll(*cell, -event.y * WHEEL_ROWS)
            case _:
                return is_over and event.type == pygame.MOUSEMOTION
        return True

    @property
    def _best_scale(self) -> int:
        width, height = self._display.surface.size
        return max(1, min(width // _USUAL_WIDTH, height // _USUAL_HEIGHT))
