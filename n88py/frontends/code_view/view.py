"""The code view as a host sees it: keys, text and clicks go in, and bands of dots come out."""

import math
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from n88py.frontends.code_view import layout
from n88py.frontends.code_view.grid import CELL_HEIGHT, CELL_WIDTH, PALETTE, Box, Grid, Patch
from n88py.frontends.code_view.inspector import describe
from n88py.frontends.code_view.pointer import Pointer
from n88py.frontends.code_view.workbench import Surroundings, Workbench
from n88py.hardware.computer import Computer
from n88py.interpreter.debugger.status import Phase
from n88py.machine import Machine
from n88py.runtime.errors import BasicError

_LIVE_EVERY = 0.2
_STUDY_AFTER, _KEEP_AFTER = 0.3, 1.0
"""The program is checked, and its safety copy is written, when the keys have rested this long."""
_RESTS_PER_KEEP = 20
"""The copy of a very long program holds up the keys, so it waits for a longer rest."""
_STRAY_KEYS_FOR = 0.6
"""When a stop takes the keys from a player, typing is ignored until it has rested this long."""


class CodeView:
    PALETTE, CELL = PALETTE, (CELL_WIDTH, CELL_HEIGHT)

    def __init__(self, machine: Machine, pc: Computer, host: Surroundings) -> None:
        self._debugger, self._pc, self._host = machine.debugger, pc, host
        self._bench = Workbench(machine, host, self.leave, self.close)
        self._source, self._editor = self._bench.source, self._bench.source.editor
        self._pointer = Pointer(self._bench)
        machine.edits.collect_draft = self.keep
        self.is_open = self.has_keys = False
        self._size = 80, 25
        self._events: deque[Callable[[], object]] = deque()
        self._composition = ""
        self._grid = Grid(*self._size)
        self._shown: Grid | None = None
        self._is_stale = self._must_reveal = True
        self._is_kept, self._is_handling = True, False
        self._keep_after = _KEEP_AFTER
        self._worked_on: object = None
        self._worked_at = self._touched_at = self._deaf_until = -math.inf

    # These methods open and close the view, and pass the keys between it and the screen.

    def show(self) -> None:
        """Opens the view, and leaves the keys where they are."""
        self.is_open, self._shown = True, None
        self._debugger.soon(self._work)

    def enter(self) -> None:
        hides_game = (
            not (self.has_keys or self._host.has_room_for_code()) and self._pc.clock.is_paced
        )
        self.has_keys, self._deaf_until = True, -math.inf
        self._debugger.soon(self._debugger.open)
        self.show()
        if hides_game:
            self._take(self._bench.runner.cover)

    def leave(self) -> None:
        self.has_keys, self._composition = False, ""
        if self._is_handling:  # Keys that came after F5 or Esc were not meant for the view.
            self._events.clear()
        self._take(self._source.settle)
        self._take(self._bench.runner.uncover)

    def close(self) -> None:
        self.is_open = False
        self.leave()
        self._take(self._debugger.close)
        self._take(self.keep)

    def keep(self) -> None:
        """Puts all that has been typed into RECOVER's copy."""
        if not self._is_kept:
            self._is_kept, began = True, time.perf_counter()
            self._source.keep()
            self._keep_after = max(_KEEP_AFTER, (time.perf_counter() - began) * _RESTS_PER_KEEP)

    # These methods take the user's input. Places are columns and rows of the view.

    def press(self, key: str) -> None:
        """Takes a key that is named as the buttons name it, such as "Shift+F8" or "Ctrl+Left"."""
        is_function_key = key.rpartition("+")[2][1:].isdigit()
        if is_function_key or not self._is_deaf():
            self._take(partial(self._bench.press, key), reveals=True)

    def type(self, text: str) -> None:
        self._composition = ""
        if not self._is_deaf():
            self._take(partial(self._bench.type, text), reveals=True)

    def compose(self, text: str) -> None:
        """Shows text that the input method has not confirmed yet."""
        self._composition, self._is_stale = text, True

    def click(self, x: int, y: int, shift: bool = False, control: bool = False) -> None:
        self.enter()
        self._take(partial(self._pointer.click, self._grid, x, y, shift, control))

    def drag(self, x: int, y: int) -> None:
        self._take(partial(self._pointer.drag, x, y))

    def scroll(self, x: int, y: int, rows: int) -> None:
        self._pointer.scroll(x, y, rows)
        self._is_stale = True

    def wants_text_at(self, x: int, y: int) -> bool:
        return self._pointer.wants_text_at(x, y)

    # These methods give the picture.

    def resize(self, columns: int, rows: int) -> None:
        """The view needs at least 36 columns and 12 rows."""
        self._size, self._shown, self._must_reveal = (columns, rows), None, True

    def tick(self) -> None:
        """Follows the program. The host calls this often while the view is open."""
        now, debugger = time.perf_counter(), self._debugger
        has_changed = self._worked_on != (debugger.status, debugger.version)
        if self._events or has_changed or now - self._worked_at > _LIVE_EVERY:
            debugger.soon(self._work)
        elif now - self._touched_at > _STUDY_AFTER:
            self._bench.study.advance(self._bench.shows_problems)

    def patches(self) -> list[Patch]:
        """Returns the parts of the picture that have changed since the last call."""
        if self._shown and not self._is_stale:
            return []
        layout.arrange(self._bench, *self._size)
        if self._must_reveal:
            self._must_reveal = bool(self._events)
            self._bench.listing.reveal_cursor()
        self._grid, self._is_stale = Grid(*self._size), False
        layout.draw(self._bench, self._grid, self.has_keys, self._composition)
        patches, self._shown = self._grid.patches(self._shown), self._grid
        return patches

    @property
    def has_work(self) -> bool:
        return bool(self._events) or not self._bench.study.is_done

    @property
    def caret(self) -> tuple[int, int]:
        return self._grid.caret

    @property
    def words(self) -> list[tuple[Box, str]]:
        """This lists each piece of text that is shown, with its place."""
        return self._grid.written

    @property
    def text(self) -> str:
        return self._editor.text

    @property
    def listing(self) -> str:
        """This is the text as it was last settled."""
        return self._source.settled_text

    @property
    def spoken(self) -> str:
        """A screen reader says this: what the keys are on, and any remark about it."""
        bench = self._bench
        focus = bench.panel.chosen_text or self._editor.document.current_line
        if bench.dialogue.question:
            focus = bench.dialogue.field.text
        return "\n".join([bench.runner.state, focus, bench.remark.text])

    def _is_deaf(self) -> bool:
        now = time.perf_counter()
        if is_deaf := now < self._deaf_until:
            self._deaf_until = now + _STRAY_KEYS_FOR
        return is_deaf

    def _take(self, event: Callable[[], object], reveals: bool = False) -> None:
        self._must_reveal |= reveals
        self._touched_at = time.perf_counter()
        if self._is_handling:  # One event has led to another, as Ctrl+V does to its text.
            event()
        else:
            self._events.append(event)
            self._debugger.soon(self._work)

    def _work(self) -> None:
        """Does all that needs the program to stand still."""
        bench, debugger = self._bench, self._debugger
        self._source.follow(self._pc.text.graphic)
        self._follow_stop()
        while self._events and not (self.is_open and bench.runner.is_stepping):
            self._handle(self._events.popleft())
            self._follow_stop()
        status = debugger.status
        if not (self.has_keys or status.is_held or status.phase is Phase.RUNNING):
            debugger.close()  # The user is at the prompt, which reports errors itself.
        self._worked_on, self._worked_at = (status, debugger.version), time.perf_counter()
        if self._worked_at - self._touched_at > self._keep_after:
            self.keep()
        bench.refresh()
        self._is_stale = True

    def _follow_stop(self) -> None:
        status = self._debugger.status
        if self._bench.runner.follow():
            self._must_reveal = True
            if status.is_held and self.is_open and not self.has_keys:
                self.has_keys, self._deaf_until = True, time.perf_counter() + _STRAY_KEYS_FOR

    def _handle(self, event: Callable[[], object]) -> None:
        source, dialogue = self._source, self._bench.dialogue
        before, row = self._editor.document, self._editor.place[0]
        self._is_handling = True
        try:
            event()
            if self._editor.text != before.text:
                self._is_kept = False
                if excess := source.excess():
                    self._editor.rewrite(before.lines, row, before.cursor_position_col)
                    dialogue.say(excess)
            elif self._editor.place[0] != row and not self._editor.selected:
                source.settle()
        except BasicError as error:
            dialogue.say(describe(error))
        finally:
            self._is_handling = False
        self._must_reveal |= self._editor.cursor != before.cursor_position
