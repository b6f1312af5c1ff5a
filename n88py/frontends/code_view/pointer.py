"""What a click or a drag does in the view."""

import math
import time
from collections.abc import Callable

from n88py.frontends.code_view.grid import Grid
from n88py.frontends.code_view.listing import MARGIN
from n88py.frontends.code_view.workbench import Workbench

_DOUBLE_CLICK = 0.4


class Pointer:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._listing, self._editor = bench, bench.listing, bench.source.editor
        self._cell, self._clicked_at = (0, 0), -math.inf
        self._on_drag: Callable[[int, int], None] | None = None

    def click(self, grid: Grid, x: int, y: int, shift: bool, control: bool) -> None:
        bench, box, now = self._bench, self._listing.box, time.perf_counter()
        is_second = (x, y) == self._cell and now - self._clicked_at < _DOUBLE_CLICK
        self._cell, self._clicked_at, self._on_drag = (x, y), now, None
        bench.dialogue.said.clear()
        if action := grid.action_at(x, y):
            action()
        elif box.holds(x, y) and x == box.width - 1:
            self._on_drag = self._move_scroll_bar
            self._move_scroll_bar(x, y)
        elif box.holds(x, y):
            bench.focus_listing()
            self._editor.move_to(self._listing.index_at(x, y), selecting=shift)
            if x < MARGIN:
                bench.runner.toggle_breakpoint()
            elif control:
                bench.browser.jump()
            elif is_second:
                self._editor.select_word()
            else:
                self._on_drag = self._select_to

    def drag(self, x: int, y: int) -> None:
        if self._on_drag and (x, y) != self._cell:
            self._cell, self._clicked_at = (x, y), -math.inf
            self._on_drag(x, y)

    def scroll(self, x: int, y: int, rows: int) -> None:
        panel = self._bench.panel
        (panel if panel.box.holds(x, y) else self._listing).scroll(rows)

    def wants_text_at(self, x: int, y: int) -> bool:
        """Says whether a touch there should bring up a phone's keyboard."""
        return bool(self._bench.dialogue.question) or (
            self._listing.box.holds(x, y) and x >= MARGIN
        )

    def _move_scroll_bar(self, _x: int, y: int) -> None:
        self._listing.scroll_to(y)

    def _select_to(self, x: int, y: int) -> None:
        self._editor.move_to(self._listing.index_at(x, y), selecting=True)
