"""The palette, which gives the colour that each palette number shows."""

from n88py.runtime import saved
from n88py.runtime.errors import illegal

Rgb = tuple[int, int, int]
COLOUR = saved.Whole(0, 15)
_PLANES = saved.Whole(3, 4)


def rgb(code: int, bits: int) -> Rgb:
    """Converts a code that has `bits` bits for each of green, red and blue, in that order."""
    full = (1 << bits) - 1
    green, red, blue = (round((code >> bits * place & full) * 255 / full) for place in (2, 1, 0))
    return red, green, blue


_DEFAULTS = (
    *(rgb(code, 1) for code in range(8)),
    *(rgb(code, 4) for code in (0x777, 0x00A, 0x0A0, 0x0AA, 0xA00, 0xA0A, 0xAA0, 0xAAA)),
)


class Palette:
    SAVED = saved.Fields(
        mode=saved.Whole(0, 2),
        planes=_PLANES,
        drawn_planes=_PLANES,
        shown_planes=_PLANES,
        entries=saved.Many(saved.Row(*[saved.BYTE] * 3), len(_DEFAULTS), len(_DEFAULTS)),
        analogue=saved.FLAG,
        selected=COLOUR,
    )

    def __init__(self, mode: int = 0) -> None:
        self.mode = mode
        """Mode 0 has eight fixed colours, 1 has eight of 4,096, and 2 has sixteen of 4,096."""
        self.planes = self.drawn_planes = 4 if mode == 2 else 3
        """A fourth plane is drawn on in any mode, once a program has used a colour above 7."""
        self.entries = list(_DEFAULTS)
        # A program can change these through ports, behind BASIC's back.
        self.analogue = mode != 0
        self.shown_planes = self.planes
        self.selected = 0

    def check(self, number: int) -> int:
        if not 0 <= number < 1 << self.drawn_planes:
            last = (1 << self.drawn_planes) - 1
            if 8 <= number < 16:
                raise illegal("palette numbers go from 0 to {}, and COLOR ,,,,2 gives 16", last)
            raise illegal("palette numbers go from 0 to {}", last)
        return number

    def assign(self, number: int, code: int | None, bits: int) -> None:
        """Sets one entry. A code of None restores its default."""
        if code is not None and not 0 <= code < 8**bits:
            raise illegal("colour codes go from 0 to {} here", 8**bits - 1)
        self.entries[number] = _DEFAULTS[number] if code is None else rgb(code, bits)

    def set_component(self, number: int, component: int, level: float) -> None:
        """Sets the red (0), green (1) or blue (2) of an entry, as a part of full brightness."""
        parts = list(self.entries[number])
        parts[component] = round(level * 255)
        self.entries[number] = (parts[0], parts[1], parts[2])

    def restore(self) -> None:
        self.entries[:] = _DEFAULTS
