"""A screen at half its size, shown in the right half of the picture."""

from contextlib import suppress
from io import BytesIO

import numpy as np

from n88py.frontends.graphical.panels import DIM
from n88py.hardware.picture import Dots, Palette

WIDTH, HEIGHT = 320, 200
_FIRST_COLOUR = 64
"""The machine's colours and those of our panels come before this."""


def inset(dots: Dots, palette: Palette, png: bytes, top: int) -> None:
    """Draws a PNG file in a frame, and gives the palette its colours. A damaged one is left out."""
    from PIL import Image

    frame = dots[top : top + HEIGHT, -WIDTH:]
    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        screen = Image.open(BytesIO(png), formats=["PNG"]).convert("RGB")
        small = screen.resize((WIDTH, HEIGHT), Image.Resampling.BOX)
        small = small.quantize(256 - _FIRST_COLOUR, Image.Quantize.FASTOCTREE)
        frame[:] = np.asarray(small) + _FIRST_COLOUR
        levels = iter(small.getpalette() or ())
        palette += [(0, 0, 0)] * (_FIRST_COLOUR - len(palette))
        palette[_FIRST_COLOUR:] = zip(levels, levels, levels, strict=True)
        del palette[256:]
    frame[[0, -1]] = frame[:, [0, -1]] = DIM
