"""The menu as the window draws it, in the machine's font, and the mouse over it."""

from bisect import bisect_right
from itertools import accumulate

from n88py import charset
from n88py.frontends.graphical import panels
from n88py.frontends.graphical.menu import Item, Menu, Page
from n88py.frontends.graphical.panels import DIM, INK, MARGIN, PAPER
from n88py.frontends.window import thumbnails
from n88py.hardware.picture import HEIGHT, WIDTH, Dots, Palette

_MOST_ROWS, _MOST_COLUMNS, _FEWEST_COLUMNS = 21, 78, 30
_BESIDE_PICTURE = 38
_HEAD_ROWS = 1


class MenuView:
    def __init__(self, menu: Menu) -> None:
        self._menu = menu
        self._page: Page | None = None
        self._depth = self._top = self._columns = 0
        self._rows: list[tuple[int, bytes]] = []
        """Each row comes with the number of its item. A long item takes several rows."""
        self._has_pictures = False

    @property
    def state(self) -> object:
        """The picture has to be redrawn only when this value changes."""
        return self._menu.page and (self._menu.page, self._menu.selected)

    def draw(self, dots: Dots, palette: Palette) -> None:
        if not (page := self._lay_out()):
            return
        rows, selected = self._visible, self._menu.selected
        more = "↑" * (self._top > 0) + "↓" * (self._top + len(rows) < len(self._rows))
        head = _spread(f" {page.title}", f"{more} ", self._columns)
        sheet = panels.panel([head, *(text for _, text in rows)])
        bands = sheet[MARGIN:-MARGIN].reshape(-1, 16, sheet.shape[1])
        bands[0][bands[0] == INK], bands[0, -1] = DIM, DIM
        for band, (index, _) in zip(bands[_HEAD_ROWS:], rows, strict=True):
            item = page.items[index]
            if index == selected and item.is_choice:
                band[:] = PAPER + INK - band
            elif item.is_heading or not item.enabled:
                band[band == INK] = DIM
        sheet[[0, -1]] = sheet[:, [0, -1]] = DIM
        panels.paste(dots, sheet, *self._corner)
        if self._has_pictures:  # Otherwise the screen could be taken for the saved picture.
            palette[:PAPER] = [
                (red // 4, green // 4, blue // 4) for red, green, blue in palette[:PAPER]
            ]
        if (picture := page.items[selected].picture) and (png := picture()):
            thumbnails.inset(dots, palette, png, (HEIGHT - thumbnails.HEIGHT) // 2)

    def point(self, x: int, y: int) -> int | None:
        """Selects the item under the mouse and returns its number, or None outside the menu."""
        if not (page := self._lay_out()):
            return None
        left, top = self._corner
        row = (y - top - MARGIN) // 16 - _HEAD_ROWS
        if not (0 <= x - left < 8 * self._columns + 2 * MARGIN and 0 <= row < len(self._visible)):
            return None
        index = self._visible[row][0]
        if page.items[index].is_choice:
            self._menu.select(index)
        return index

    def click(self, x: int, y: int) -> None:
        """A click on the title or outside the menu goes back a page."""
        if (index := self.point(x, y)) is None:
            self._menu.back()
        else:
            self._menu.choose(index)

    @property
    def _visible(self) -> list[tuple[int, bytes]]:
        return self._rows[self._top : self._top + _MOST_ROWS]

    @property
    def _corner(self) -> tuple[int, int]:
        left = 0 if self._has_pictures else (WIDTH - 8 * self._columns) // 2 - MARGIN
        return left, (HEIGHT - 16 * (len(self._visible) + _HEAD_ROWS)) // 2 - MARGIN

    def _lay_out(self) -> Page | None:
        """Makes the rows of a new page, and scrolls them so that the selected item shows."""
        menu = self._menu
        if not (page := menu.page):
            return None
        if page is not self._page:
            self._top *= menu.depth == self._depth
            self._page, self._depth = page, menu.depth
            self._has_pictures = any(item.picture for item in page.items)
            sides = [_sides(item) for item in page.items]
            needed = [
                panels.width(f"{left}  {right}") for left, right in (*sides, (page.title, " ↑↓ "))
            ]
            most = _BESIDE_PICTURE if self._has_pictures else _MOST_COLUMNS
            self._columns = min(max(_FEWEST_COLUMNS, *needed), most)
            self._rows = [
                (index, row)
                for index, (left, right) in enumerate(sides)
                for row in _rows(left, right, self._columns)
            ]
        own = [at for at, (index, _) in enumerate(self._rows) if index == menu.selected]
        if page.items[menu.selected].is_choice:
            self._top = min(max(self._top, own[-1] + 1 - _MOST_ROWS), own[0], self._last_top)
        else:  # A page of text scrolls, and its selection must not run on past its last screen.
            self._top = min(own[0], self._last_top)
            menu.select(min(menu.selected, self._rows[self._last_top][0] + 1))
        return page

    @property
    def _last_top(self) -> int:
        return max(0, len(self._rows) - _MOST_ROWS)


def _sides(item: Item) -> tuple[str, str]:
    mark = "●" if item.checked else "  " if item.action or item.submenu else ""
    right = "  ".join(filter(None, (item.value, item.shortcut, ">" * bool(item.submenu))))
    return f" {mark}{item.label}", right and f"{right} "


def _rows(left: str, right: str, columns: int) -> list[bytes]:
    if right or panels.width(left) <= columns:
        return [_spread(left, right, columns)]
    return [(b" " + row).ljust(columns) for row in panels.wrap(left[1:], columns - 2)]


def _spread(left: str, right: str, columns: int) -> bytes:
    """Returns a row with a text at each end. The left one is cut if there is no room for both."""
    end = charset.encode_lossy(right)
    room, characters = columns - len(end), charset.characters(charset.encode_lossy(left))
    count = bisect_right(list(accumulate(map(len, characters))), room)
    return b"".join(characters[:count]).ljust(room) + end
