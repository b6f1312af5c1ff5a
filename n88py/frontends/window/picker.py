"""The list of a collection's programs. It has a screen of its own, over the machine's."""

import time
from collections.abc import Callable
from itertools import chain

from n88py import charset
from n88py.frontends.graphical.panels import PALETTE, wrap
from n88py.frontends.shelf import Item, Shelf
from n88py.frontends.trial import Trial, Verdict
from n88py.frontends.window import thumbnails
from n88py.frontends.window.previews import Previews
from n88py.hardware import picture
from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.models import PC98
from n88py.hardware.picture import Dots, Palette
from n88py.hardware.text import cells

_FIRST_ROW, _ROWS, _LIST_COLUMNS, _NAME_COLUMNS = 2, 21, 39, 18
_SIDE, _SIDE_COLUMNS, _BELOW_PICTURE = 40, 39, 15
_PICTURE_TOP = 32
_SLICE_SECONDS = 0.008
_DOUBLE_CLICK = 0.5
_RED, _GREEN, _CYAN, _YELLOW, _WHITE = 2, 4, 5, 6, 7
_VERDICT_COLOURS = dict(zip(Verdict, (_GREEN, _CYAN, _YELLOW, _RED), strict=True))
_MOVES = {"UP": -1, "DOWN": 1, "ROLLDOWN": -_ROWS, "ROLLUP": _ROWS, "LEFT": -_ROWS, "RIGHT": _ROWS}
_KEY_ROW = " RETURN run   TAB list   ESC BASIC   Type to filter   Ctrl+Shift+L back to here "


class Picker:
    def __init__(
        self, shelf: Shelf, previews: Previews, choose: Callable[[Item | None, bytes], None]
    ) -> None:
        """`choose` is given a program and the command for it, or None to leave."""
        self._shelf, self._previews, self._choose = shelf, previews, choose
        self._pc = Computer(PC98, Host())
        self._pc.text.show_keys(False)
        self._filter = ""
        self._items: list[Item] = []
        self._index = self._top = 0
        self._clicked = 0.0, -1
        self._trial: Trial | None = None
        self._titles = 0
        self._matched: object = None

    @property
    def _selected(self) -> Item | None:
        return self._items[self._index] if self._items else None

    @property
    def _visible(self) -> list[Item]:
        return self._items[self._top : self._top + _ROWS]

    @property
    def state(self) -> object:
        """The picture has to be redrawn only when this value changes."""
        titles = [item.title for item in self._visible]
        return self._matched, self._index, self._top, titles, self._trial

    def work(self) -> None:
        """Spends a moment on finding programs and reading titles. Only a filter needs them all."""
        shelf, until = self._shelf, time.perf_counter() + _SLICE_SECONDS
        shelf.fill(until)
        self._match()
        for item in chain(self._visible, shelf.items if self._filter else ()):
            if item.title is None:
                shelf.read_title(item)
                self._titles += bool(self._filter)
                if time.perf_counter() > until:
                    break
        selected = self._selected
        self._trial = self._previews.of(selected.path) if selected else None

    def _match(self) -> None:
        shelf, selected = self._shelf, self._selected
        now = self._filter, len(shelf.items), shelf.is_complete, self._titles
        if self._matched != now:
            self._matched, self._items = now, shelf.matching(self._filter)
            self.select(self._items.index(selected) if selected in self._items else 0)

    def select(self, index: int) -> None:
        self._index = max(0, min(index, len(self._items) - 1))
        self._top = min(max(self._top, self._index - _ROWS + 1), self._index)
        self._top = max(0, min(self._top, len(self._items) - _ROWS))

    def move(self, rows: int) -> None:
        self.select(self._index + rows)

    def press(self, key: str) -> None:
        self._match()
        match key:
            case "RETURN" | "TAB" if self._selected:
                self._choose(self._selected, b"RUN" if key == "RETURN" else b"LIST")
            case "ESC" if not self._filter:
                self._choose(None, b"")
            case "ESC" | "BS":
                self._filter = self._filter[:-1] if key == "BS" else ""
            case "HOME" | "HELP":
                self.select(0 if key == "HOME" else len(self._items))
            case _:
                self.move(_MOVES.get(key, 0))

    def type(self, text: str) -> None:
        self._filter = (self._filter + "".join(filter(str.isprintable, text)))[:_SIDE_COLUMNS]

    def click(self, x: int, y: int) -> None:
        """Selects a program. A double click runs it, and so does a click on the picture."""
        index, now = self._top + y // 16 - _FIRST_ROW, time.perf_counter()
        on_list = x // 8 < _LIST_COLUMNS and 0 <= index - self._top < len(self._visible)
        if on_list:
            self.select(index)
        is_second = on_list and index == self._clicked[1] and now - self._clicked[0] < _DOUBLE_CLICK
        self._clicked = now, index
        on_picture = x >= thumbnails.WIDTH and 0 <= y - _PICTURE_TOP < thumbnails.HEIGHT
        if is_second or on_picture:
            self.press("RETURN")

    def draw(self) -> tuple[Dots, Palette]:
        self._pc.text.cells.erase(0, cells.ROWS - 1)
        self._write_list()
        self._write_side()
        dots, palette = picture.compose(self._pc)
        palette += PALETTE
        thumbnails.inset(dots, palette, (self._trial and self._trial.picture) or b"", _PICTURE_TOP)
        return dots, palette

    def _write_list(self) -> None:
        shelf = self._shelf
        total = f"{len(shelf.items)}{'' if shelf.is_complete else '+'}"
        self._write(0, 0, f" {shelf.path.absolute().name}", 60, _CYAN, reverse=True)
        place = f"{len(self._items)} of {total}" if self._filter else total
        self._write(60, 0, f"{place} ".rjust(20), 20, _CYAN, reverse=True)
        for row, item in enumerate(self._visible, _FIRST_ROW):
            chosen, rest = item is self._selected, _LIST_COLUMNS - _NAME_COLUMNS
            colour = _YELLOW if chosen else _RED if item.problem else _WHITE
            self._write(0, row, f" {item.path.name}", _NAME_COLUMNS, colour, chosen)
            title_colour = colour if chosen else _GREEN
            self._write(_NAME_COLUMNS, row, f" {item.title or ''}", rest, title_colour, chosen)
        if not self._items:
            is_done = shelf.is_complete and all(item.title is not None for item in shelf.items)
            reason = "Nothing matches" if shelf.items else "No BASIC program is here"
            self._write(1, _FIRST_ROW, reason if is_done else "Looking...", 30, _WHITE)
        if self._filter:
            self._write(1, 23, f"Filter: {self._filter}_", 78, _YELLOW)
        self._write(0, 24, _KEY_ROW, cells.COLUMNS, _WHITE, reverse=True)

    def _write_side(self) -> None:
        if not (item := self._selected):
            return
        row, trial = _BELOW_PICTURE, self._trial
        fate = f"{trial.verdict} {trial.detail}" if trial else "..."
        colour = _VERDICT_COLOURS[trial.verdict] if trial else _WHITE
        for text, its_colour in (item.name, _WHITE), (item.title or "", _GREEN), (fate, colour):
            for line in wrap(text, _SIDE_COLUMNS)[: min(3, 23 - row)]:
                self._write(_SIDE, row, charset.decode(line), _SIDE_COLUMNS + 1, its_colour)
                row += 1

    def _write(
        self, column: int, row: int, text: str, width: int, colour: int, reverse: bool = False
    ) -> None:
        style = colour << cells.COLOUR_SHIFT | cells.VISIBLE | (cells.REVERSE if reverse else 0)
        end = column + width
        for character in charset.characters(charset.encode_lossy(text) + b" " * width):
            low, high, _ = cells.spell(character)
            if column + len(low) <= end:
                self._pc.text.cells.put(row, column, low, high, style)
                column += len(low)
