"""The menu as data, and the way keys move through it. The window and the page each show it."""

from collections.abc import Callable
from typing import NamedTuple

_PAGE_OF_ITEMS = 16
_STEPS = {"UP": -1, "DOWN": 1}
_LEAPS = {"ROLLDOWN": -_PAGE_OF_ITEMS, "ROLLUP": _PAGE_OF_ITEMS, "HOME": -(10**6), "HELP": 10**6}


class Item(NamedTuple):
    """An item with no action and no submenu is only there to be read."""

    label: str
    action: Callable[[], object] | None = None
    submenu: "Callable[[], Page] | None" = None
    shortcut: str = ""
    value: str = ""
    checked: bool | None = None
    """This is None unless the item is a switch or one of several choices."""
    enabled: bool = True
    picture: Callable[[], bytes] | None = None
    """This gives a PNG file, or no bytes if it cannot be read."""
    is_heading: bool = False
    stays: bool = False
    """The menu stays open after this item's action."""

    @property
    def is_choice(self) -> bool:
        return self.enabled and bool(self.action or self.submenu)


class Page(NamedTuple):
    title: str
    items: list[Item]
    """There is at least one item."""

    @classmethod
    def of_text(cls, title: str, text: str) -> "Page":
        return cls(title, [Item(line) for line in text.splitlines() or [""]])

    @property
    def stops(self) -> list[int]:
        """The selection stops at each choice. If there is none, it scrolls the page instead."""
        choices = [index for index, item in enumerate(self.items) if item.is_choice]
        return choices or list(range(len(self.items)))


class Menu:
    def __init__(self) -> None:
        self.page: Page | None = None
        """The menu is closed while this is None. Each change of an item makes a new page."""
        self.selected = 0
        self._trail: list[tuple[Callable[[], Page], int]] = []
        """This has the maker of each open page, and what was selected on the page before it."""

    @property
    def is_open(self) -> bool:
        return self.page is not None

    @property
    def depth(self) -> int:
        return len(self._trail)

    def open(self, make: Callable[[], Page]) -> None:
        self.close()
        self.enter(make)

    def enter(self, make: Callable[[], Page]) -> None:
        self._trail.append((make, self.selected))
        self.selected = 0
        self.update()

    def close(self) -> None:
        self.page, self._trail = None, []

    def back(self) -> None:
        if self._trail:
            self.selected = self._trail.pop()[1]
            self.update()

    def update(self) -> None:
        """Makes the page again, so that it shows the present state of things."""
        self.page = self._trail[-1][0]() if self._trail else None
        self.select(self.selected)

    def select(self, index: int) -> None:
        """Selects the item, or the nearest one that can be selected."""
        if self.page:
            self.selected = min(self.page.stops, key=lambda stop: abs(stop - index))

    def choose(self, index: int) -> None:
        items = self.page.items if self.page else []
        if not (0 <= index < len(items) and (item := items[index]).is_choice):
            return
        self.selected = index
        if item.submenu:
            self.enter(item.submenu)
        elif item.action:
            if not item.stays:
                self.close()
            item.action()
            self.update()

    def press(self, key: str) -> None:
        """Takes one of the PC-98's keys. A letter goes to the next item that starts with it."""
        if not (page := self.page):
            return
        stops, at = page.stops, self.selected
        item, accepts = page.items[at], key in ("RETURN", "SPACE")
        if item.is_choice and (accepts or (key == "RIGHT" and item.submenu)):
            self.choose(at)
        elif accepts or key in ("ESC", "BS") or (key == "LEFT" and self.depth > 1):
            self.back()
        elif key in _STEPS and item.is_choice:
            self.selected = stops[(stops.index(at) + _STEPS[key]) % len(stops)]
        elif distance := _STEPS.get(key) or _LEAPS.get(key):
            self.select(at + distance)
        elif len(key) == 1:
            named = [stop for stop in stops if page.items[stop].label.upper().startswith(key)]
            self.selected = min(named, key=lambda stop: (stop <= at, stop), default=at)
