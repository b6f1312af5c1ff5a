"""The escape sequences of the PC-98's MS-DOS console."""

from n88py.hardware.text import cells
from n88py.hardware.text.screen import Screen

SEQUENCE = rb"\x1b(?:\[[\d;]{0,20}[ABCDHJKfmsu]|\[>[15][hl]|\)[03]|\*|=[ -~]{2})"
UNFINISHED = rb"\x1b(?:\[[\d;]{0,20}|\[>[15]?|\)|=[ -~]?)?\Z"
"""This matches the start of a sequence, whose rest may come with the next item of a PRINT."""

_WAYS = {b"A": (0, -1), b"B": (0, 1), b"C": (1, 0), b"D": (-1, 0)}
_ANSI_COLOURS = (0, 2, 4, 6, 1, 3, 5, 7)
_COLOURS = {
    **dict(enumerate((2, 1, 3, 4, 6, 5, 7), 17)),
    **dict(enumerate(_ANSI_COLOURS, 30)),
    **dict(enumerate(_ANSI_COLOURS, 40)),
}
_EFFECTS = {4: cells.UNDERLINE, 5: cells.BLINK, **dict.fromkeys([7, *range(40, 48)], cells.REVERSE)}
_SECRET = (8, 16)


def obey(text: Screen, sequence: bytes) -> None:
    match sequence[1:]:
        case b"*":
            text.clear()
        case b")0" | b")3":
            text.graphic = sequence.endswith(b"3")
        case b"[>1h" | b"[>1l":
            text.show_keys(sequence.endswith(b"l"))
        case b"[>5h" | b"[>5l":
            text.cursor_shown = sequence.endswith(b"l")
        case place if place.startswith(b"="):
            text.locate(place[2] - 0x20, place[1] - 0x20)
        case _:
            numbers = [int(number or 0) for number in sequence[2:-1].split(b";")]
            _obey_numbered(text, sequence[-1:], numbers)


def _obey_numbered(text: Screen, command: bytes, numbers: list[int]) -> None:
    first, second, *_ = (*numbers, 0)
    match command:
        case b"H" | b"f":
            text.locate(max(second - 1, 0), max(first - 1, 0))
        case b"J" if first == 2:
            text.clear()
        case b"J" | b"K":
            _erase(text, first, whole_screen=command == b"J")
        case b"m":
            text.style = _style(numbers)
        case b"s":
            text.saved_cursor = text.column, text.row, text.style
        case b"u":
            column, row, text.style = text.saved_cursor
            text.locate(column, row)
        case _:
            right, down = (step * (first or 1) for step in _WAYS[command])
            text.locate(max(text.column + right, 0), max(text.row + down, 0))


def _erase(text: Screen, part: int, whole_screen: bool) -> None:
    """Part 0 is from the cursor on, 1 is up to the cursor, and 2 is both."""
    start = 0 if part else text.column
    text.cells.blank(text.row, start, text.column + 1 if part == 1 else text.width)
    if whole_screen:
        text.cells.erase(*((0, text.row - 1) if part else (text.row + 1, text.last_row)))


def _style(numbers: list[int]) -> int:
    """Returns the attribute for ESC[...m. Unlike on a modern terminal, it starts from white."""
    colour, effects = 7, cells.VISIBLE
    for number in numbers:
        colour = _COLOURS.get(number, colour)
        effects |= _EFFECTS.get(number, 0)
        if number in _SECRET:
            effects &= ~cells.VISIBLE
    return colour << cells.COLOUR_SHIFT | effects
