"""Records the screen as a GIF. Each frame is written when the next differs, so none pile up."""

from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from n88py.hardware import picture
from n88py.hardware.computer import Computer
from n88py.hardware.picture import Dots, Palette

_FRAME = 4
"""A GIF counts time in hundredths of a second."""
_LONGEST_DELAY = 0xFFFF
_TRAILER = b";"


class ScreenRecorder:
    def __init__(self, pc: Computer, file: BinaryIO) -> None:
        self._pc, self._file = pc, file
        self._state: object = None
        self._written: tuple[Dots, Palette] | None = None
        self._frame: tuple[Dots, Palette] | None = None
        self._since = self._now()
        self._cancel = pc.clock.at((self._since + _FRAME) / 100, self._tick)

    def finish(self) -> None:
        self._cancel()
        self._capture()
        self._write(max(self._now(), self._since + _FRAME))
        self._file.write(_TRAILER)

    def _now(self) -> int:
        return round(self._pc.clock.elapsed() * 100)

    def _tick(self) -> None:
        self._capture()
        self._cancel = self._pc.clock.at((self._now() + _FRAME) / 100, self._tick)

    def _capture(self) -> None:
        pc, graphics = self._pc, self._pc.graphics
        layer = picture.text_layer(pc)
        drawn = graphics.used and (bytes(graphics.displayed()), graphics.monochrome)
        state = layer, drawn, graphics.palette_rgb()
        if state == self._state:
            return
        self._state = state
        dots, palette = picture.compose(pc)
        if self._frame and self._frame[1] == palette and np.array_equal(self._frame[0], dots):
            return
        # Viewers slow down a frame that is too short, so the new frame replaces it.
        if self._frame and self._now() - self._since >= _FRAME // 2:
            self._write(self._now())
        self._frame = dots, palette

    def _write(self, until: int) -> None:
        assert self._frame
        dots, palette = self._frame
        while self._since < until:
            delay = min(until - self._since, _LONGEST_DELAY)
            if self._written is None:
                header, _ = GifImagePlugin.getheader(_image(dots, palette), info={"loop": 0})
                self._file.writelines(header)
            rows, columns = self._changed_area(dots, palette)
            patch, corner = _image(dots[rows, columns], palette), (columns.start, rows.start)
            data = GifImagePlugin.getdata(
                patch, corner, duration=delay * 10, disposal=1, include_color_table=True
            )
            self._file.writelines(data)
            data.clear()  # Pillow keeps the list in a class, which only the collector frees.
            self._written, self._since = self._frame, self._since + delay

    def _changed_area(self, dots: Dots, palette: Palette) -> tuple[slice, slice]:
        if self._written is None or self._written[1] != palette:
            return slice(0, picture.HEIGHT), slice(0, picture.WIDTH)
        changed = dots != self._written[0]
        changed[0, 0] |= not changed.any()
        rows, columns = (np.flatnonzero(changed.any(axis)).tolist() for axis in (1, 0))
        return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _image(dots: Dots, palette: Palette) -> Image.Image:
    image = Image.fromarray(dots)
    image.putpalette([level for colour in palette for level in colour])
    return image
