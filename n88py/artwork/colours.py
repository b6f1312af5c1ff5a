"""Chooses a palette for the frames of a picture, and gives each dot its palette number."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from n88py.hardware.graphics.palette import Palette, Rgb

_BLACK = 0, 0, 0
_LEVEL = 17
"""The machine has 16 levels each of red, green and blue, which lie this far apart."""
_HALF_OPAQUE = 128

Bytes = NDArray[np.uint8]


class Artwork(NamedTuple):
    dots: Bytes
    """These are palette numbers, by frame, row and column. A transparent dot is 0."""
    opaque: NDArray[np.bool_]
    palette: Palette
    is_exact: bool
    """Every dot has kept its colour."""


def paint(frames: Sequence[Image.Image], colours: int | None, dither: bool) -> Artwork:
    """Fits a palette of 8 or 16 colours to the frames. With None, the eight fixed colours serve."""
    rgba = np.stack([np.asarray(frame) for frame in frames])
    opaque = rgba[..., 3] >= _HALF_OPAQUE
    rgb = rgba[..., :3] * opaque[..., None]
    palette = _fitted(rgb[opaque], colours) if colours else Palette()
    entries = np.array(palette.entries[: 1 << palette.planes], np.uint8)
    dots = np.stack([_nearest(frame, entries, dither) for frame in rgb]) * opaque
    return Artwork(dots, opaque, palette, np.array_equal(entries[dots[opaque]], rgb[opaque]))


def _fitted(dots: Bytes, count: int) -> Palette:
    """Number 0 is also the background, so it is black unless the picture needs just that many."""
    wanted = _levelled(dots)
    if len(wanted) > count:
        coloured = dots[dots.any(axis=1)]
        reduced = Image.fromarray(coloured[None]).quantize(count - 1, kmeans=1)
        wanted = _levelled(np.asarray(reduced.convert("RGB"))[0])
    if len(wanted) < count:
        wanted.add(_BLACK)
    palette = Palette(mode=2 if count == 16 else 1)
    # A colour that the usual palette has keeps its number, for the game's other drawing.
    usual = palette.entries[:count]
    free = [number for number, colour in enumerate(usual) if colour not in wanted]
    if _BLACK in wanted:
        free.reverse()
    for number, colour in zip(free, sorted(sorted(wanted - {*usual}), key=sum), strict=False):
        palette.entries[number] = colour
    return palette


def _levelled(dots: Bytes) -> set[Rgb]:
    """Returns the machine's nearest colour to each of these."""
    levels = (dots.astype(np.uint16) + _LEVEL // 2) // _LEVEL
    codes = np.unique(levels[:, 0] << 8 | levels[:, 1] << 4 | levels[:, 2]).tolist()
    return {(_LEVEL * (c >> 8), _LEVEL * (c >> 4 & 15), _LEVEL * (c & 15)) for c in codes}


def _nearest(rgb: Bytes, entries: Bytes, dither: bool) -> Bytes:
    holder = Image.new("P", (1, 1))
    holder.putpalette(entries.tobytes())
    method = Image.Dither.FLOYDSTEINBERG if dither else Image.Dither.NONE
    dots = np.array(Image.fromarray(rgb).quantize(palette=holder, dither=method))
    for number, colour in enumerate(entries):  # Dithering must not spill into an exact colour.
        dots[(rgb == colour).all(axis=2)] = number
    return dots
