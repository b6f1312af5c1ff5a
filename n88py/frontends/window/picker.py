"""The list of a collection's programs. It has a screen of its own, over the machine's."""

import time
from collections.abc import Callable
from functools import lru_cache
from itertools import chain

from n88py import charset
from n88py.frontends.graphical.panels import PALETTE, width, wrap
from n88py.frontends.readme import Readme, Readmes
from n88py.frontends.shelf import Item, Shelf
from n88py.frontends.trial import Trial, Verdict
from n88py.frontends.window import thumbnails
from n88py.frontends.window.picker_rows import Recent, Row, arrange
from n88py.frontends.window.previews import Previews
from n88py.hardware import picture
from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.models import PC98
from n88py.hardware.picture import Dots, Palette
from n88py.hardware.text import cells
from n88py.messages import Message, localised, translate
from n88py.messages.wrapping import right_aligned

_FIRST_ROW, _ROWS, _LIST_COLUMNS, _NAME_COLUMNS = 2, 21, 39, 18
_TITLE_COLUMNS = _LIST_COLUMNS - _NAME_COLUMNS
_SIDE, _SIDE_COLUMNS, _BELOW_PICTURE = 40, 39, 15
_PICTURE_TOP = 32
_SLICE_SECONDS = 0.008
_DOUBLE_CLICK = 0.5
_RED, _GREEN, _CYAN, _YELLOW, _WHITE = 2, 4, 5, 6, 7
_VERDICT_COLOURS = dict(zip(Verdict, (_GREEN, _CYAN, _YELLOW, _RED), strict=True))
_MOVES = {"UP": -1, "DOWN": 1, "ROLLDOWN": -_ROWS, "ROLLUP": _ROWS, "LEFT": -_ROWS, "RIGHT": _ROWS}
_KEY_ROW = Message(" RETURN run   TAB list   ESC BASIC   Type to filter   F12 menu")
_LAST_SIDE_ROW = 22


class Picker:
    def __init__(
        self, shelf: Shelf, previews: Previews, choose: Callable[[Item | None, bytes], None]
    ) -> None:
        """`choose` is given a program and the command for it, or None to leave."""
        self._shelf, self._previews, self._choose = shelf, previews, choose
        self._pc = Computer(PC98, Host())
        self._pc.text.show_keys(False)
        self._filter = ""
        self._recent = Recent()
        self._rows: list[Row] = []
        self._has_moved = False
        self._index = self._top = 0
        self._clicked = 0.0, -1
        self._trial: Trial | None = None
        self._titles = 0
        self._matched: object = None
        self._readme_beside = lru_cache(1)(Readmes(shelf.encoding, shelf.archives).beside)

    @property
    def _selected(self) -> Item | None:
        return self._rows[self._index].item if self._rows else None

    @property
    def _visible(self) -> list[Row]:
        return self._rows[self._top : self._top + _ROWS]

    @property
    def readme(self) -> Readme | None:
        """This is the text file beside the selected program."""
        return self._readme_beside(self._selected.path) if self._selected else None

    @property
    def state(self) -> object:
        """The picture has to be redrawn only when this value changes."""
        titles = [item.title for _, item in self._visible if item]
        return self._matched, self._index, self._top, titles, self._trial

    def work(self) -> None:
        """Spends a moment on finding programs and reading titles. Only a filter needs them all."""
        shelf, until = self._shelf, time.perf_counter() + _SLICE_SECONDS
        shelf.fill(until)
        self._match()
        visible = (item for _, item in self._visible if item)
        for item in chain(visible, shelf.items if self._filter else ()):
            if item.title is None:
                shelf.read_title(item)
                self._titles += bool(self._filter)
                if time.perf_counter() > until:
                    break
        selected = self._selected
        self._trial = self._previews.of(selected.path) if selected else None

    def _match(self) -> None:
        shelf = self._shelf
        now = self._filter, len(shelf.items), shelf.is_complete, self._titles
        if self._matched == now:
            return
        selected = self._selected if self._has_moved else None
        heading = self._rows[self._index].heading if self._rows else ""
        self._matched, items = now, shelf.matching(self._filter)
        recent = [] if self._filter else self._recent.among(items)
        self._rows = arrange(items, shelf.path.absolute().name, recent)
        own = [at for at, row in enumerate(self._rows) if selected and row.item is selected]
        self._select(max(own, key=lambda at: self._rows[at].heading == heading, default=0))

    def _select(self, index: int, way: int = 1) -> None:
        """Selects a row. From a heading, the selection goes on in the way that it was moving."""
        rows = self._rows
        index = max(0, min(index, len(rows) - 1))
        if rows and not rows[index].item:
            index += way if index else 1
        self._index = index
        self._top = min(max(self._top, index - _ROWS + 1), index - 1)
        self._top = max(0, min(self._top, len(rows) - _ROWS))

    def move(self, rows: int) -> None:
        self._has_moved = True
        self._select(self._index + rows, -1 if rows < 0 else 1)

    def press(self, key: str) -> None:
        self._match()
        match key:
            case "RETURN" | "TAB" if self._selected:
                self._recent.add(self._selected.path)
                self._has_moved, self._matched = True, None
                self._choose(self._selected, b"RUN" if key == "RETURN" else b"LIST")
            case "ESC" if not self._filter:
                self._choose(None, b"")
            case "ESC" | "BS":
                self._filter = self._filter[:-1] if key == "BS" else ""
            case "HOME" | "HELP":
                self.move(-len(self._rows) if key == "HOME" else len(self._rows))
            case _ if key in _MOVES:
                self.move(_MOVES[key])

    def type(self, text: str) -> None:
        self._filter = (self._filter + "".join(filter(str.isprintable, text)))[:_SIDE_COLUMNS]

    def click(self, x: int, y: int) -> None:
        """Selects a program. A double click runs it, and so does a click on the picture."""
        index, now = self._top + y // 16 - _FIRST_ROW, time.perf_counter()
        on_row = x // 8 < _LIST_COLUMNS and 0 <= index - self._top < len(self._visible)
        on_list = on_row and self._rows[index].item is not None
        if on_list:
            self.move(index - self._index)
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
        matches = sum(bool(row.item) for row in self._rows) if self._filter else 0
        place = translate("{} of {}", matches, total) if self._filter else total
        self._write(60, 0, right_aligned(f"{place} ", 20), 20, _CYAN, reverse=True)
        for row, (heading, item) in enumerate(self._visible, _FIRST_ROW):
            if not item:
                self._write(0, row, _end_of(heading, _LIST_COLUMNS), _LIST_COLUMNS, _CYAN)
                continue
            chosen = row - _FIRST_ROW == self._index - self._top
            colour = _YELLOW if chosen else _RED if item.problem else _WHITE
            name = _start_of(f" {item.path.name}", _NAME_COLUMNS)
            title = _start_of(f" {item.title or ''}", _TITLE_COLUMNS)
            title_colour = colour if chosen else _GREEN
            self._write(0, row, name, _NAME_COLUMNS, colour, chosen)
            self._write(_NAME_COLUMNS, row, title, _TITLE_COLUMNS, title_colour, chosen)
        if not self._rows:
            is_done = shelf.is_complete and all(item.title is not None for item in shelf.items)
            why = Message("Nothing matches") if shelf.items else Message("No BASIC program is here")
            shown = why if is_done else Message("Looking...")
            self._write(1, _FIRST_ROW, shown.for_user(), _LIST_COLUMNS - 1, _WHITE)
        if self._filter:
            self._write(1, 23, translate("Filter: {}_", self._filter), 78, _YELLOW)
        self._write(0, 24, _KEY_ROW.for_user(), cells.COLUMNS, _WHITE, reverse=True)

    def _write_side(self) -> None:
        if not (item := self._selected):
            return
        trial = self._trial
        fate = f"{trial.verdict.label} {localised(trial.detail)}" if trial else "..."
        colour = _VERDICT_COLOURS[trial.verdict] if trial else _WHITE
        texts = (item.name, _WHITE), (item.title or "", _GREEN), (fate, colour)
        lines = [(line, colour) for text, colour in texts if text for line in _wrapped(text)[:3]]
        room = _LAST_SIDE_ROW + 1 - _BELOW_PICTURE
        if found := self.readme:
            start = filter(None, map(str.strip, found.text.splitlines()[:20]))
            lines += [(line, _WHITE) for text in start for line in _wrapped(text)]
            lines[room - 1 :] = [(translate("Ctrl+Shift+F1 shows {}", found.name), _CYAN)]
        for row, (line, colour) in enumerate(lines[:room], _BELOW_PICTURE):
            self._write(_SIDE, row, line, _SIDE_COLUMNS + 1, colour)

    def _write(
        self, column: int, row: int, text: str, room: int, colour: int, reverse: bool = False
    ) -> None:
        style = colour << cells.COLOUR_SHIFT | cells.VISIBLE | (cells.REVERSE if reverse else 0)
        end = column + room
        for character in charset.characters(charset.encode_lossy(text) + b" " * room):
            low, high, _ = cells.spell(character)
            if column + len(low) <= end:
                self._pc.text.cells.put(row, column, low, high, style)
                column += len(low)


def _start_of(text: str, columns: int) -> str:
    """Returns as much of a text as fits, with a mark if that is not all."""
    if width(text) <= columns:
        return text
    return next(cut for n in range(columns, -1, -1) if width(cut := f"{text[:n]}…") <= columns)


def _end_of(text: str, columns: int) -> str:
    return _start_of(text[::-1], columns)[::-1]


def _wrapped(text: str) -> list[str]:
    return [charset.decode(line) for line in wrap(text[: 10 * _SIDE_COLUMNS], _SIDE_COLUMNS)]
