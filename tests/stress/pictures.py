"""Hostile pictures: of any size, mode and format, and some of them damaged."""

import random
from io import BytesIO

from PIL import Image

SIDES = [1, 2, 7, 8, 9, 16, 16, 17, 24, 32]
LARGE_SIZES = [(640, 400), (641, 1), (1, 401), (640, 1), (1, 400), (3000, 1), (2, 3000), (255, 99)]
MODES = {
    "PNG": ["1", "L", "LA", "P", "I;16", "RGB", "RGBA", "RGBA"],
    "GIF": ["1", "L", "P", "RGBA"],
    "BMP": ["1", "L", "P", "RGB", "RGBA"],
    "JPEG": ["L", "RGB", "CMYK"],
    "WEBP": ["RGB", "RGBA"],
    "TIFF": ["1", "LA", "PA", "I", "I;16", "I;16B", "F", "CMYK", "LAB", "RGBA"],
    "PCX": ["1", "L", "P", "RGB"],
    "TGA": ["L", "LA", "P", "RGBA"],
}
ANIMATED = ["PNG", "GIF", "WEBP", "TIFF"]
OPTIONS = ["--mask", "--dither", "--colours=8", "--colours=16", "--line=1", "--line=65400"]
NAMES = ["SHIP", "A", "1UP", "KEY", "TO", "FN", "REM1", "DATAX", "GOTO1", "E1", "船", "a'b c", "$"]


def frame(chance, mode, size):
    """It is made of a few different bytes, or of any."""
    values = chance.choice([b"\0", b"\xff", b"\0\xff", chance.randbytes(3), bytes(range(256))])
    noise = chance.randbytes(len(Image.new(mode, size).tobytes()))
    image = Image.frombytes(mode, size, noise.translate((values * 256)[:256]))
    if mode.startswith("P"):
        image.putpalette(chance.randbytes(3 * 256))
    return image


def picture_for(seed):
    """Returns an image file, and the arguments of `n88py picture` that follow its name."""
    chance, file = random.Random(seed), BytesIO()
    form = chance.choice(list(MODES))
    mode = chance.choice(MODES[form])
    size = chance.choice(LARGE_SIZES) if seed % 10 == 9 else tuple(chance.choices(SIDES, k=2))
    count = chance.randint(1, 3) if form in ANIMATED else 1
    first, *rest = (frame(chance, mode, size) for _ in range(count))
    first.save(file, form, save_all=bool(rest), append_images=rest)
    data = bytearray(file.getvalue())
    if seed % 3 == 2:
        at = chance.randrange(min(len(data), chance.choice([40, 200, len(data)])))
        data[at : at + chance.choice([1, 1, 1, 9999])] = chance.randbytes(1)
    cut = "--frame={}x{}".format(*(chance.choice([1, 8, side, side]) for side in size))
    options = chance.sample([*OPTIONS, cut, cut, "--screen"], chance.randint(0, 3))
    return bytes(data), [f"{chance.choice(NAMES)}.BAS", *options]
