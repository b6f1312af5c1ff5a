"""Reads an image file, and cuts it into frames or fits it to the screen."""

import warnings
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from n88py.hardware.graphics.registers import HEIGHT, WIDTH
from n88py.messages import Message
from n88py.storage import os_files
from n88py.storage.errors import unreadable

Size = tuple[int, int]
SCREEN = WIDTH, HEIGHT
_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PCX", "TGA")
"""Pillow knows more formats, but it opens some of those by running another program."""
_MOST_DOTS, _MOST_FRAMES = 50_000_000, 5000
_ANIMATED = ("GIF", "PNG", "WEBP")


def read(path: Path) -> list[Image.Image]:
    """Returns the picture in RGBA, or each frame of an animation."""
    data = BytesIO(os_files.read(path))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(data, formats=_FORMATS) as image:
            count = getattr(image, "n_frames", 1) if image.format in _ANIMATED else 1
            if count > _MOST_FRAMES or count * image.width * image.height > _MOST_DOTS:
                raise Image.DecompressionBombError
            frames = ImageSequence.Iterator(image)
            return [_in_rgba(ImageOps.exif_transpose(frames[index])) for index in range(count)]
    except UnidentifiedImageError:
        raise unreadable(path, "not a picture in one of {}", ", ".join(_FORMATS)) from None
    except Image.DecompressionBombError:
        cause = Message("a picture may have {:,} dots and {:,} frames", _MOST_DOTS, _MOST_FRAMES)
        raise unreadable(path, cause) from None
    except Exception:  # Pillow's decoders raise errors of many classes.
        raise unreadable(path, "the picture is damaged") from None


def _in_rgba(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # Pillow would make every grey above 255 white.
        image = image.convert("I").point(lambda grey: grey / 257 + 0.5)
    return image.convert("RGBA")


def cut(sheet: Image.Image, size: Size) -> list[Image.Image]:
    """Returns the frames of a sheet, row by row."""
    width, height = size
    return [
        sheet.crop((x, y, x + width, y + height))
        for y in range(0, sheet.height, height)
        for x in range(0, sheet.width, width)
    ]


def on_screen(image: Image.Image) -> Image.Image:
    """Puts a picture in the middle of the screen. One that is too large is made smaller."""
    image = image.copy()
    image.thumbnail(SCREEN, Image.Resampling.LANCZOS)
    screen = Image.new("RGBA", SCREEN)
    screen.paste(image, ((WIDTH - image.width) // 2, (HEIGHT - image.height) // 2))
    return screen
