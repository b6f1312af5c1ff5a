"""Text that is selected on the screen."""

from n88py.hardware.picture import HEIGHT, WIDTH
from n88py.hardware.text import TextScreen
from n88py.hardware.text.cells import WRAPS_EARLY, Cells, as_text


def cell_at(text: TextScreen, x: int, y: int) -> int:
    """Returns the number of the cell that holds a dot. Cells are numbered along the rows."""
    return y * text.height // HEIGHT * text.width + x * text.width // WIDTH


def selected_text(text: TextScreen, view: Cells, selection: range) -> str:
    """Returns the text of the selected cells. Rows that wrap come out as one line."""
    lines = [""]
    last_row = min(selection[-1] // text.width, text.last_row)
    for row in range(selection[0] // text.width, last_row + 1):
        link = view.link(row)
        end = text.width - 1 if link == WRAPS_EARLY else text.width
        cells = view.characters(row, text.width)[:end]
        chosen = (cell for at, cell in enumerate(cells, row * text.width) if at in selection)
        lines[-1] += "".join(map(as_text, chosen))
        if not link:
            lines.append("")
    return "\n".join(line.rstrip(" ") for line in lines).rstrip("\n")
