"""What the user sees: the machine's picture, with the cursor and our own panels over it."""

import time

import numpy as np

from n88py import charset
from n88py.frontends.graphical.shortcuts import GUIDE
from n88py.frontends.scrolling import ScrollBack
from n88py.hardware import font, picture
from n88py.hardware.computer import Computer
from n88py.hardware.picture import HEIGHT, WIDTH, Cursor, Dots, Palette, TextLayer
from n88py.hardware.text.cells import STRIDE

_PHASE = 0.4
"""The cursor changes every phase, and blinking text is dark for one in four."""
_SHORTEST_MESSAGE, _SECONDS_A_LETTER = 3.0, 0.06
_MESSAGE_COLUMNS, _MESSAGE_ROWS = 76, 6
_PAPER = picture.TEXT_COLOURS + 8
_INK = _PAPER + 1
_PANEL_PALETTE = [(32, 44, 96), (255, 240, 190)]
_SHADED = _INK + 1
"""Where a darker copy of the picture's colours starts in the palette."""
_MARGIN = 4


class Scene:
    def __init__(self) -> None:
        self.helping = self.paused = False
        self.scroll_back = ScrollBack()
        self.composition = ""
        """What the input method has not confirmed yet."""
        self.anchor: int | None = None
        self.selection: range | None = None
        """Cells, counted along the rows. A drag selects from `anchor`."""
        self.message, self._message_until = "", 0.0
        self._cursor: Cursor | None = None
        self._cursor_since = 0.0
        self._text: tuple[TextLayer, Dots] | None = None
        self._shown: object = None

    def announce(self, message: str) -> None:
        self.message = message
        reading_time = _SECONDS_A_LETTER * min(len(message), 200)
        self._message_until = time.perf_counter() + max(_SHORTEST_MESSAGE, reading_time)

    def forget(self) -> None:
        self._shown = None

    def cursor_box(self, pc: Computer) -> tuple[int, int, int, int]:
        width, height = WIDTH // pc.text.width, HEIGHT // pc.text.height
        return pc.text.column * width, pc.text.row * height, width, height

    def next_frame(self, pc: Computer) -> tuple[Dots, Palette] | None:
        """None if nothing has changed since the last."""
        now = time.perf_counter()
        layer = picture.text_layer(pc, int(now / _PHASE) % 4 == 3, self._lit_cursor(pc, now))
        message = self.message if now < self._message_until else ""
        if self.paused:
            message = "Paused: press any key"
        if distance := self.scroll_back.distance:
            size = (pc.text.last_row + 1) * STRIDE
            rows = bytes(self.scroll_back.view(pc.text)[:size]) + layer.rows[size:]
            layer = layer._replace(rows=rows, cursor=None)
            message = message or f"Scrolled back by {distance}"
        graphics = pc.graphics
        look = graphics.used and (graphics.displayed(), graphics.monochrome), graphics.palette_rgb()
        shading = graphics.used and layer.visible and pc.editor.reading and pc.editor.whole_screen
        state = layer, look, shading, message, self.helping, self.composition, self.selection
        if state == self._shown:
            return None
        self._shown = state
        if not self._text or self._text[0] != layer:
            self._text = layer, picture.draw_text(layer)
        dots, palette = picture.overlay(pc, *self._text)
        if self.selection:
            _highlight(dots, layer, self.selection)
        if shading:  # At the prompt, what is read and typed must stand out from any picture.
            dots[picture.written_area(layer) & (self._text[1] == 0) & (dots < _PAPER)] += _SHADED
        if self.composition:
            x, y, _, _ = self.cursor_box(pc)
            _paste(dots, _panel(wrap(self.composition)[-2:]), x - _MARGIN, y - _MARGIN)
        if message:
            _paste(dots, _panel(wrap(message)[:_MESSAGE_ROWS]), WIDTH, 0)
        if self.helping:
            guide = _panel([charset.encode(line) for line in GUIDE.splitlines()])
            _paste(dots, guide, (WIDTH - guide.shape[1]) // 2, (HEIGHT - guide.shape[0]) // 2)
        shaded = [(red // 4, green // 4, blue // 4) for red, green, blue in palette]
        return dots, palette + _PANEL_PALETTE + shaded

    def _lit_cursor(self, pc: Computer, now: float) -> Cursor | None:
        text, editor = pc.text, pc.editor
        shown = editor.reading and (text.cursor_shown or editor.whole_screen)
        cursor = Cursor(text.column, text.row, editor.inserting) if shown else None
        if cursor != self._cursor:  # It stays lit while it moves.
            self._cursor, self._cursor_since = cursor, now
        return None if int((now - self._cursor_since) / _PHASE) % 2 else cursor


def _highlight(dots: Dots, layer: TextLayer, selection: range) -> None:
    chosen = np.isin(np.arange(layer.width * layer.height), selection).reshape(layer.height, -1)
    mask = chosen.repeat(HEIGHT // layer.height, 0).repeat(WIDTH // layer.width, 1)
    dots[mask] = np.where(dots[mask] >= picture.TEXT_COLOURS, _PAPER, _INK)


def wrap(text: str, columns: int = _MESSAGE_COLUMNS) -> list[bytes]:
    lines = [b""]
    for character in charset.characters(charset.encode_lossy(text)):
        lines[-1] += character
        if len(lines[-1]) >= columns:
            head, _, word = lines[-1].rpartition(b" ")
            lines[-1:] = (head, word) if len(head) > len(word) else (lines[-1], b"")
    return list(filter(None, lines)) or [b" "]


def _panel(lines: list[bytes]) -> Dots:
    rows = np.zeros((len(lines), font.ANK_BYTES, max(map(len, lines))), np.uint8)
    for row, line in zip(rows, lines, strict=True):
        column = 0
        for character in charset.characters(line):
            size = len(character)
            glyph = font.kanji(charset.to_jis(character)) if size == 2 else font.glyph(character[0])
            row[:, column : column + size] = np.frombuffer(glyph, np.uint8).reshape(-1, size)
            column += size
    dots = np.unpackbits(rows, axis=2).reshape(len(lines) * font.ANK_BYTES, -1)
    return np.pad(dots, _MARGIN) + np.uint8(_PAPER)


def _paste(dots: Dots, panel: Dots, x: int, y: int) -> None:
    """As near to (x, y) as the whole panel fits."""
    height, width = panel.shape
    x, y = max(0, min(x, WIDTH - width)), max(0, min(y, HEIGHT - height))
    dots[y : y + height, x : x + width] = panel
