"""Places the parts of the view, and composes them in a grid."""

from n88py.frontends.code_view import toolbar
from n88py.frontends.code_view.grid import Box, Colour, Grid, width
from n88py.frontends.code_view.workbench import Workbench
from n88py.messages import translate

_TOP = 1 + toolbar.HEIGHT
_PANEL_BESIDE_FROM = 130
"""With this many columns, the panel stands beside the listing."""


def arrange(bench: Workbench, columns: int, rows: int) -> None:
    panel = bench.panel
    if columns >= _PANEL_BESIDE_FROM:
        across, bottom = columns * 2 // 3, rows
        panel.box = Box(across, _TOP, columns - across, rows - _TOP)
    else:
        share = 4 if panel.chosen is None else 2
        height = max((rows - _TOP) // share, 2) if panel.page else 1
        across, bottom = columns, rows - height
        panel.box = Box(0, bottom, columns, height)
    height = min(bench.dialogue.height(bench.remark, across), bottom - _TOP - 1)
    bench.dialogue.box = Box(0, bottom - height, across, height)
    bench.listing.box = Box(0, _TOP, across, bottom - height - _TOP)


def draw(bench: Workbench, grid: Grid, has_keys: bool, composition: str) -> None:
    _draw_title(bench, grid, has_keys)
    key_ink = Colour.NOTE if has_keys else Colour.DIM
    toolbar.draw(grid, 1, bench.commands, key_ink if bench.names_keys else None)
    is_in_listing = not bench.dialogue.question and bench.panel.chosen is None
    bench.listing.draw(grid, bench.marks, has_caret=has_keys and is_in_listing)
    bench.dialogue.draw(grid, bench.remark, has_caret=has_keys)
    bench.panel.draw(grid, bench.source.graphic)
    if composition:
        cells = min(width(composition), grid.columns)
        box = Box(min(grid.caret[0], grid.columns - cells), grid.caret[1], cells)
        grid.fill(box, Colour.ACTIVE)
        grid.write(box, composition, Colour.TEXT)


def _draw_title(bench: Workbench, grid: Grid, has_keys: bool) -> None:
    keys = translate("Keys go here") if has_keys else translate("Keys go to the screen")
    close = Box(grid.columns - 4, 0, 4)
    grid.fill(Box(0, 0, grid.columns), Colour.ACTIVE if has_keys else Colour.BAR)
    end = grid.write(Box(1, 0, close.x - 1), bench.title, Colour.TEXT)
    if bench.names_keys and end + width(keys) + 2 < close.x:
        grid.write(Box(close.x - width(keys) - 1, 0, width(keys)), keys, Colour.NOTE)
    grid.put_button(close, "×", bench.close)
