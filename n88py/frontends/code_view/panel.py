"""The panel beside the listing: a row of tabs over a list whose items can be chosen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from n88py import charset
from n88py.frontends.code_view.grid import Box, Colour, Grid, width

Action = Callable[[], object]


class Item(NamedTuple):
    text: str
    action: Action | None = None
    ink: Colour = Colour.TEXT
    cells: int = 1000
    """Short items stand in as many columns as give each of them the cells that it asks for."""


class Page(NamedTuple):
    title: str
    items: Callable[[], Sequence[Item]]


class Panel:
    def __init__(self, tabs: Sequence[Page]) -> None:
        self.box = Box(0, 0, 80, 10)
        self._tabs = tabs
        self.page: Page | None = tabs[0]
        """With no page, the panel is folded and shows only its tabs."""
        self.chosen: int | None = None
        """While the keys work the panel, they are on this item."""
        self._items: Sequence[Item] = ()
        self._top = 0

    @property
    def chosen_text(self) -> str:
        return "" if self.chosen is None or not self._items else self._items[self.chosen].text

    def show(self, page: Page | None, takes_keys: bool = False) -> None:
        self.page, self.chosen, self._top = page, 0 if takes_keys else None, 0

    def refresh(self) -> None:
        self._items = self.page.items() if self.page else ()
        if self.chosen is not None:
            self.chosen = max(min(self.chosen, len(self._items) - 1), 0)

    def scroll(self, rows: int) -> None:
        last_top = -(-len(self._items) // self._columns) - self._height
        self._top = max(min(self._top + rows, last_top), 0)

    def press(self, key: str) -> None:
        chosen, across, page = self.chosen or 0, self._columns, self._columns * self._height
        moves = {"Left": -1, "Right": 1, "Up": -across, "Down": across}
        moves |= {"Pageup": -page, "Pagedown": page, "Home": -chosen, "End": len(self._items)}
        if key in moves:
            self.chosen = max(min(chosen + moves[key], len(self._items) - 1), 0)
            row = self.chosen // across
            self._top = min(max(self._top, row - self._height + 1), row)
        elif key == "Tab":
            tab = self._tabs.index(self.page) + 1 if self.page in self._tabs else 0
            self.show(self._tabs[tab % len(self._tabs)], takes_keys=True)
        elif key == "Enter" and self._items:
            self._choose(self._items[chosen])

    def draw(self, grid: Grid, graphic: bool) -> None:
        box, columns = self.box, self._columns
        self._draw_tabs(grid)
        self.scroll(0)
        first, across = self._top * columns, (box.width - 1) // columns
        shown = self._items[first : first + self._height * columns]
        for index, item in enumerate(shown):
            row, column = divmod(index, columns)
            cell = Box(box.x + column * across, box.y + 1 + row, across)
            is_own = graphic and not charset.lacking(item.text, graphic)
            grid.write(Box(cell.x + 1, cell.y, across - 1), item.text, item.ink, is_own)
            if width(item.text, is_own) >= across:
                grid.write(Box(cell.x + across - 2, cell.y, 2), "…", item.ink)
            grid.on_click(cell, partial(self._choose, item))
            if first + index == self.chosen:
                grid.fill(cell, Colour.SELECTED)
        bar = Box(box.x + box.width - 1, box.y + 1, 1, self._height)
        grid.draw_scroll_bar(bar, first, first + len(shown), len(self._items))

    def _draw_tabs(self, grid: Grid) -> None:
        x, y = self.box[:2]
        grid.fill(Box(x, y, self.box.width), Colour.BAR)
        for page in self._tabs:
            tab, is_shown = Box(x, y, width(page.title) + 2), page is self.page
            x = grid.write(tab, f" {page.title} ", Colour.TEXT if is_shown else Colour.DIM)
            grid.fill(tab, Colour.BUTTON if is_shown else Colour.BAR)
            grid.on_click(tab, partial(self.show, None if is_shown else page))

    def _choose(self, item: Item) -> None:
        if item.action:
            self.chosen = None
            item.action()

    @property
    def _columns(self) -> int:
        widest = max((item.cells for item in self._items), default=1)
        return max((self.box.width - 1) // (widest + 1), 1)

    @property
    def _height(self) -> int:
        return self.box.height - 1
