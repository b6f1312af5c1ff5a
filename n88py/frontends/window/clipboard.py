"""Text between the screen and the rest of the desktop."""

import re

import pygame

from n88py.hardware import charset
from n88py.hardware.computer import Computer
from n88py.hardware.picture import HEIGHT, WIDTH
from n88py.hardware.text import TextScreen
from n88py.hardware.text.cells import WRAPS_EARLY, as_text

LONGEST_PASTE = 2_000_000


def cell_at(text: TextScreen, x: int, y: int) -> int:
    """The cell with this dot in it, counted along the rows."""
    return y * text.height // HEIGHT * text.width + x * text.width // WIDTH


def selected_text(text: TextScreen, selection: range) -> str:
    """Rows that wrap come out as one line."""
    lines = [""]
    for row in range(
        selection[0] // text.width, min(selection[-1] // text.width, text.last_row) + 1
    ):
        link = text.cells.link(row)
        cells = text.cells.characters(row, text.width)[: text.width - (link == WRAPS_EARLY)]
        chosen = (cell for at, cell in enumerate(cells, row * text.width) if at in selection)
        lines[-1] += "".join(map(as_text, chosen))
        if not link:
            lines.append("")
    return "\n".join(line.rstrip(" ") for line in lines).rstrip("\n")


def copy(text: TextScreen, selection: range | None) -> str:
    """Returns what to tell the user."""
    try:
        pygame.scrap.put_text(selected_text(text, selection or range(text.width * text.height)))
    except pygame.error as error:
        return f"Cannot copy: {error}"
    return "Copied" if selection else "Copied the whole screen"


def paste(pc: Computer) -> str:
    """Returns what went wrong, if anything."""
    try:
        text = pygame.scrap.get_text()
    except (pygame.error, UnicodeError):
        return "The clipboard holds no text that can be read"
    if len(text) > LONGEST_PASTE:
        return f"Nothing was pasted: the limit is {LONGEST_PASTE:,} characters"
    data, problem = to_machine(text.removeprefix("\ufeff"), pc.text.graphic)
    pc.keyboard.type(data)
    return problem


def to_machine(text: str, graphic: bool) -> tuple[bytes, str]:
    """The keys for a text, and a report of any characters that had to become question marks."""
    text = re.sub(r"\r?\n", "\r", text)
    codes, lacking = {}, []
    for character in dict.fromkeys(text):
        try:
            codes[character] = charset.encode(character, graphic)
        except UnicodeEncodeError:
            codes[character] = b"?"
            lacking.append(character)
    data = b"".join(map(codes.__getitem__, text))
    if not lacking:
        return data, ""
    first, count = lacking[0], len(lacking)
    line = text.count("\r", 0, text.index(first)) + 1
    where = f" on line {line} of the pasted text" if "\r" in text else ""
    others = f" and {count - 1} more" if count > 1 else ""
    problem = f"Typed ? for {first} (U+{ord(first):04X}){where}{others}: "
    try:
        charset.encode(first, not graphic)
    except UnicodeEncodeError:
        return data, problem + "the PC-98 has no such character"
    return data, problem + f"that needs CONSOLE ,,,,{int(not graphic)} first"
