"""Writes the listing that loads a picture and shows it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from n88py.artwork.colours import Artwork, Bytes
from n88py.artwork.images import Size
from n88py.hardware.graphics import bitmaps, sprites
from n88py.hardware.graphics.palette import Palette
from n88py.hardware.graphics.registers import HEIGHT, WIDTH
from n88py.hardware.graphics.viewport import Box
from n88py.keywords.memory import memory_file
from n88py.runtime.code_address import LAST_LINE
from n88py.runtime.errors import illegal
from n88py.storage.formats.tokens.dialects import RESERVED

_WORDS_IN_A_ROW, _COLOURS_IN_A_ROW, _NAME_LENGTH, _STEP = 12, 4, 8, 10
_PLANES = {"B": 0xA800, "R": 0xB000, "G": 0xB800, "E": 0xE000}
"""Each plane's letter ends the name of its file, and the plane lies at this segment."""


class Result(NamedTuple):
    lines: list[str]
    files: dict[str, bytes]
    """The listing loads these files."""
    usage: str
    """These statements draw the picture once it is loaded."""


def name_for(stem: str) -> str:
    """Makes a file's name into one that serves for an array, a label and an MS-DOS file."""
    name = re.sub("[^A-Z0-9]", "", stem.upper())[:_NAME_LENGTH]
    is_free = name[:1].isalpha() and not name.startswith(("FN", "USR")) and name not in RESERVED
    return name if is_free else f"PIC{name}"[:_NAME_LENGTH]


def frame_bytes(size: Size, planes: int) -> int:
    """Returns the room that a frame takes in an array of integers."""
    stored = sprites.stored_size(Box.sized(0, 0, *size), planes)
    return stored + stored % 2


def for_sprites(art: Artwork, name: str, has_mask: bool) -> Result:
    count, height, width = art.dots.shape
    planes = art.palette.planes
    words = frame_bytes((width, height), planes) // 2
    arrays = {f"{name}%": art.dots}
    actions = {f"{name}%": "PSET"}
    if has_mask:
        arrays[f"{name}.M%"] = ~art.opaque * np.uint8((1 << planes) - 1)
        actions = {f"{name}.M%": "AND", f"{name}%": "OR"}
    index = f"(F*{words})" if count > 1 else ""
    usage = ":".join(f"PUT@(X,Y),{array}{index},{action}" for array, action in actions.items())
    last, i, text = count * words - 1, f"{name}.I%", f"{name}.D$"
    frames = f"{count} frames of {width}x{height} dots, for F from 0 to {count - 1}"
    lines = [
        f"' {name} has {frames}." if count > 1 else f"' {name} has {width}x{height} dots.",
        f"' Load it once with GOSUB *{name}.LOAD, and then draw it like this:",
        f"' {usage}",
        f"SCREEN 3,0,0,1:CLS 3:GOSUB *{name}.LOAD",
        _showing(usage, count, (width, height)),
        "END",
        f"*{name}.LOAD",
        *_choosing(art.palette),
        f"DIM {','.join(f'{array}({last})' for array in arrays)}:RESTORE *{name}.DOTS",
        *(f'FOR {i}=0 TO {last}:READ {text}:{a}({i})=VAL("&H"+{text}):NEXT' for a in arrays),
        "RESTORE:RETURN",
        f"*{name}.DOTS",
    ]
    for array, dots in arrays.items():
        for number, frame in enumerate(dots):
            lines += [f"' {array}({number * words})", *_data(frame, planes)]
    return Result(lines, {}, usage)


def for_screen(art: Artwork, name: str) -> Result:
    files, loading = {}, []
    for plane, (letter, segment) in enumerate(list(_PLANES.items())[: art.palette.planes]):
        files[f"{name}.{letter}"] = memory_file(0, bitmaps.gather(art.dots.tobytes(), plane))
        loading.append(f'DEF SEG=&H{segment:X}:BLOAD "{name}.{letter}",0')
    lines = [
        f"' {name} fills the screen. GOSUB *{name}.LOAD shows it, and changes DEF SEG.",
        f"SCREEN 3,0,0,1:CONSOLE ,,0:CLS 3:GOSUB *{name}.LOAD",
        "END",
        f"*{name}.LOAD",
        *_choosing(art.palette),
        *loading,
        "RETURN",
    ]
    return Result(lines, files, "")


def numbered(lines: list[str], first: int) -> bytes:
    """Returns the text of the program, as the real machine would load it."""
    step = _STEP if first + _STEP * (len(lines) - 1) <= LAST_LINE else 1
    if first + len(lines) - 1 > LAST_LINE:
        highest = LAST_LINE + 1 - len(lines)
        raise illegal("the listing has {} lines, so --line can be {} at most", len(lines), highest)
    return "".join(f"{first + step * at} {line}\r\n" for at, line in enumerate(lines)).encode()


def _showing(usage: str, count: int, size: Size) -> str:
    """Returns a line that draws as many frames as fit, around the middle of the screen."""
    width, height = size
    across = min(count, WIDTH // width)
    down = min(-(-count // across), HEIGHT // height)
    x, y = (WIDTH - across * width) // 2, (HEIGHT - down * height) // 2
    if count == 1:
        return f"X={x}:Y={y}:{usage}"
    place = f"X={x}+(F MOD {across})*{width}:Y={y}+(F\\{across})*{height}"
    return f"FOR F=0 TO {min(count, across * down) - 1}:{place}:{usage}:NEXT"


def _choosing(palette: Palette) -> Iterator[str]:
    """Yields the lines that set the palette."""
    if not palette.mode:
        return
    yield f"COLOR ,,,,{palette.mode}"
    settings = [
        f"COLOR=({number},&H{green >> 4:X}{red >> 4:X}{blue >> 4:X})"
        for number, (red, green, blue) in enumerate(palette.entries)
        if (red, green, blue) != Palette().entries[number]
    ]
    for at in range(0, len(settings), _COLOURS_IN_A_ROW):
        yield ":".join(settings[at : at + _COLOURS_IN_A_ROW])


def _data(frame: Bytes, planes: int) -> Iterator[str]:
    """Yields a frame's words as GET@ would store them. The size has a row of its own."""
    height, width = frame.shape
    yield f"DATA {width:04X},{height:04X}"
    packed = bitmaps.pack(frame.tobytes(), width, planes)
    for row in bitmaps.cut(packed, 2 * _WORDS_IN_A_ROW, 2 * _WORDS_IN_A_ROW):
        words = (int.from_bytes(pair, "little") for pair in bitmaps.cut(row, 2, 2))
        yield "DATA " + ",".join(f"{word:04X}" for word in words)
