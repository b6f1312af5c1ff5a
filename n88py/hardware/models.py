"""The differences between the PC-8801 and the PC-98, as data."""

from collections.abc import Mapping
from typing import NamedTuple


class Costs(NamedTuple):
    """The time that operations take, measured in simple statements."""

    element: int
    line_dot: float
    row: float
    """This is the cost of each row of a filled box."""
    filled_dot: float
    painted_dot: float
    moved_row: float
    """This is the cost of each row that PUT@ or ROLL moves."""


class Model(NamedTuple):
    name: str
    statements_per_second: int
    messages: Mapping[int, str]
    """These error messages differ from the PC-98's."""
    notices: Mapping[int, bytes]
    """An overflow (6) or a division by zero (11) prints this before the program goes on."""
    costs: Costs
    tighter_logic: str
    """This names the one of IMP and EQV that binds more tightly."""
    array_too_large: int
    """An array of more than 64 KB raises the error with this number."""
    tile_background: bool
    """PAINT refuses a tile in which three successive rows equal the background."""
    documented_rnd: bool
    unbroken_strings: bool
    """PRINT moves a string that does not fit to the next line, as both machines do a number."""
    screen_modes: tuple[int, ...]
    """Each mode number of SCREEN stands for the PC-98 mode at that index."""
    first_screen_mode: int
    kanji_screen_modes: tuple[int, ...]
    """These mode numbers of SCREEN switch the text from graphic characters to kanji."""
    bright_colours: bool
    """Colours 8 to 15 and codes up to &HFFF work in any palette mode, as in the later clones."""
    graphics_banks: bool
    """There are two banks of 640x400. Without them, only 640x200 monochrome has several pages."""
    screen_keeps_point: bool
    """A SCREEN that names no mode leaves the last point alone."""
    level_lines_backwards: bool
    """The style of a horizontal line starts at its second point."""
    clamps_filled_boxes: bool
    """The corners of a filled box are moved into the viewport, so some of the box always shows."""
    segments: bool
    """Addresses are relative to DEF SEG. Without segments there are 64 KB in all."""
    graphic_characters: bool
    """The text screen starts with one-byte graphic characters, not kanji."""
    text_attribute_runs: bool
    """Text memory has a table of attributes after each row, not a page of them."""
    key_labels: int
    """An 80-column screen shows this many function keys."""
    beep_pitch: int


PC98 = Model(
    name="pc98",
    statements_per_second=4000,
    messages={},
    notices={6: b"OV", 11: b"/0"},
    costs=Costs(
        element=0, line_dot=1 / 16, row=0.25, filled_dot=1 / 500, painted_dot=1 / 100, moved_row=0.5
    ),
    tighter_logic="IMP",
    array_too_large=7,
    tile_background=False,
    documented_rnd=False,
    unbroken_strings=False,
    screen_modes=(0, 1, 2, 3),
    first_screen_mode=3,
    kanji_screen_modes=(),
    bright_colours=True,
    graphics_banks=True,
    screen_keeps_point=False,
    level_lines_backwards=False,
    clamps_filled_boxes=False,
    segments=True,
    graphic_characters=False,
    text_attribute_runs=False,
    key_labels=10,
    beep_pitch=2000,
)
PC88 = Model(
    name="pc88",
    statements_per_second=750,
    messages={
        11: "Division by zero",
        27: "Tape read ERROR",
        51: "Internal error",
        58: "Sequential after PUT",
        60: "File not OPEN",
        63: "Disk not mounted",
        65: "File already exists",
        67: "Disk already mounted",
        72: "Deleted record",
        74: "Unprintable error",
        **dict.fromkeys((24, 25, 28, 66), "?"),
    },
    notices={6: b"Overflow", 11: b"Division by zero"},
    # These are fitted to timings of the ROM, which tests/hardware/test_pace.py lists.
    costs=Costs(
        element=1, line_dot=1 / 25, row=0.1, filled_dot=1 / 2000, painted_dot=1 / 60, moved_row=1.1
    ),
    tighter_logic="EQV",
    array_too_large=9,
    tile_background=True,
    documented_rnd=True,
    unbroken_strings=True,
    screen_modes=(0, 1, 2, 0, 2),
    first_screen_mode=0,
    kanji_screen_modes=(3, 4),
    bright_colours=False,
    graphics_banks=False,
    screen_keeps_point=True,
    level_lines_backwards=True,
    clamps_filled_boxes=True,
    segments=False,
    graphic_characters=True,
    text_attribute_runs=True,
    key_labels=5,
    beep_pitch=2400,
)
MODELS = {model.name: model for model in (PC98, PC88)}
