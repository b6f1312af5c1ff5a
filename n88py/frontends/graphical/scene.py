"""What the user sees: the machine's picture, with the cursor and our own panels over it."""

import time

import numpy as np

from n88py.frontends.graphical import panels
from n88py.frontends.graphical.panels import DIM, INK, MARGIN, PAPER, Panels
from n88py.frontends.scrolling import ScrollBack
from n88py.hardware import picture
from n88py.hardware.computer import Computer
from n88py.hardware.picture import HEIGHT, WIDTH, Cursor, Dots, Palette, TextLayer
from n88py.hardware.text.cells import STRIDE
from n88py.messages import translate

_PHASE = 0.4
"""The cursor changes every phase, and blinking text is dark for one in four."""
_SHADED = DIM + 1
"""A darker copy of the picture's colours starts at this place in the palette."""


class Scene:
    def __init__(self) -> None:
        self.paused = False
        self.has_keys = True
        """The cursor is dark while the keys go elsewhere."""
        self.activity = ""
        """The corner shows this for as long as something goes on, such as rewinding."""
        self.panels = Panels()
        self.scroll_back = ScrollBack()
        self.composition = ""
        """The input method has not confirmed this text yet."""
        self.anchor: int | None = None
        self.selection: range | None = None
        """The selected cells are numbered along the rows. A drag selects from `anchor`."""
        self._cursor: Cursor | None = None
        self._cursor_since = 0.0
        self._text: tuple[TextLayer, Dots] | None = None
        self._shown: object = None

    def invalidate(self) -> None:
        self._shown = None

    def scroll(self, rows_back: int) -> None:
        self.scroll_back.move(rows_back)
        self.selection = None

    def cursor_box(self, pc: Computer) -> tuple[int, int, int, int]:
        width, height = WIDTH // pc.text.width, HEIGHT // pc.text.height
        return pc.text.column * width, pc.text.row * height, width, height

    def next_frame(self, pc: Computer) -> tuple[Dots, Palette] | None:
        """Returns None if nothing has changed since the last frame."""
        now = time.perf_counter()
        layer = picture.text_layer(pc, int(now / _PHASE) % 4 == 3, self._lit_cursor(pc, now))
        status = self.activity or (translate("Paused: press any key") if self.paused else "")
        if distance := self.scroll_back.distance:
            size = (pc.text.last_row + 1) * STRIDE
            rows = bytes(self.scroll_back.view(pc.text)[:size]) + layer.rows[size:]
            layer = layer._replace(rows=rows, cursor=None)
            status = status or translate("Scrolled back by {}", distance)
        graphics, displayed = pc.graphics, pc.graphics.displayed()
        look = displayed, graphics.monochrome, graphics.palette_rgb()
        at_prompt = pc.editor.reading and pc.editor.whole_screen
        shading = graphics.used and layer.visible and at_prompt
        words = self.panels.words(not at_prompt, status)
        state = layer, look, shading, words, self.composition, self.selection
        if state == self._shown:
            return None
        self._shown = state
        if not self._text or self._text[0] != layer:
            self._text = layer, picture.draw_text(layer)
        dots, palette = picture.overlay(pc, displayed, *self._text)
        if self.selection:
            _highlight(dots, layer, self.selection)
        if shading:  # At the prompt, what is read and typed must stand out from any picture.
            dots[picture.written_area(layer) & (self._text[1] == 0) & (dots < PAPER)] += _SHADED
        if self.composition:
            x, y, _, _ = self.cursor_box(pc)
            unconfirmed = panels.panel(panels.wrap(self.composition)[-2:])
            panels.paste(dots, unconfirmed, x - MARGIN, y - MARGIN)
        panels.draw_in_corner(dots, words)
        shaded = [(red // 4, green // 4, blue // 4) for red, green, blue in palette]
        return dots, palette + panels.PALETTE + shaded

    def _lit_cursor(self, pc: Computer, now: float) -> Cursor | None:
        cursor = Cursor(*place, pc.editor.inserting) if (place := pc.cursor) else None
        if not self.has_keys:
            return None
        if cursor != self._cursor:  # The cursor stays lit while it moves.
            self._cursor, self._cursor_since = cursor, now
        return None if int((now - self._cursor_since) / _PHASE) % 2 else cursor


def _highlight(dots: Dots, layer: TextLayer, selection: range) -> None:
    chosen = np.isin(np.arange(layer.width * layer.height), selection).reshape(layer.height, -1)
    mask = chosen.repeat(HEIGHT // layer.height, 0).repeat(WIDTH // layer.width, 1)
    dots[mask] = np.where(dots[mask] >= picture.TEXT_COLOURS, PAPER, INK)
