"""The full-screen editor, which reads the lines of the prompt and of INPUT.

What is typed by hand changes the screen, and RETURN reads the line back from there. A line that is
only pasted or piped is kept aside as well, so that nothing on the screen can get into it.

The row on which a new line starts may hold leftovers, which are text that a program printed. They
are wiped when the user starts to type there. After an Ok the editor is also fresh, which means
that RETURN does not enter them. It stays fresh until the user moves the cursor to some other text.
"""

import re
from collections.abc import Callable

from n88py.hardware.keyboard import CODES, Command, Keyboard
from n88py.hardware.text import TextScreen
from n88py.hardware.text.cells import COLUMNS, ENDS, ROWS
from n88py.hardware.text.line import Line
from n88py.hardware.text.screen import TAB_STOP
from n88py.runtime import saved

_RETURN = CODES["RETURN"]
_KEY_NAMES = {code: "^" + chr(code + ord("@")) for code in range(0x20)} | {
    code: name for name, code in CODES.items()
}
_ARROWS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, -1), "DOWN": (0, 1)}
_MOVES = frozenset([*_ARROWS, "^B", "^F", "^K", "^X", "ROLLUP", "ROLLDOWN"])


class Editor:
    SAVED = saved.Fields(
        reading=saved.FLAG,
        whole_screen=saved.FLAG,
        inserting=saved.FLAG,
        fresh=saved.FLAG,
        deadline=saved.Maybe(saved.MOMENT),
        _margin=saved.Whole(0, COLUMNS - 1),
        _offer=saved.Maybe(saved.Row(saved.Bytes(1 << 16), saved.WORD)),
        _by_hand=saved.FLAG,
        _pasted=saved.Bytes(1 << 20),
        _start=saved.Maybe(saved.Row(saved.Whole(0, COLUMNS), saved.Whole(0, ROWS))),
        derived="_text _keyboard listing on_help completions _candidates has_asked",
    )

    def __init__(self, text: TextScreen, keyboard: Keyboard) -> None:
        self.listing: Callable[[int | None, int], tuple[int, bytes] | None] = lambda _n, _way: None
        """This finds the program line after (+1) or before (-1) a line number."""
        self.on_help: Callable[[], None] = lambda: None
        self.completions: Callable[[bytes], tuple[bytes, list[bytes]] | None] = lambda _line: None
        """This finds the partial name at the end of some text, and the names that complete it."""
        self._candidates: list[bytes] = []
        """The first is the name that TAB has just put in, and the rest are offered next."""
        self.reading = self.whole_screen = self.inserting = self.fresh = False
        self.deadline: float | None = None
        """INPUT WAIT gives up at this time."""
        self.has_asked = False
        """An INPUT is about to start afresh, and its question is on the screen already."""
        self._text, self._keyboard = text, keyboard
        self._margin = 0
        self._offer: tuple[bytes, int] | None = None
        self._by_hand = False
        self._pasted = bytearray()
        self._start: tuple[int, int] | None = None
        """The line starts at this column and row, until a key changes the screen."""

    def restored(self) -> None:
        saved.require(not self.reading or self._margin < self._text.width)

    @saved.repeatable
    def ask(self, question: bytes, deadline: float | None) -> None:
        """Shows INPUT's question, and notes the time at which the answer is due."""
        if not self.has_asked:
            self._text.write(question)
            self.deadline = deadline
        self.has_asked = False

    def read_line(
        self, await_key: Callable[[], bool], *, whole_screen: bool, stay: bool = False
    ) -> bytes | None:
        """Returns a line, or None if `await_key` gives up. If that raises, the next call resumes.

        With `stay`, RETURN leaves the cursor at the end of the line.
        """
        if not self.reading or whole_screen != self.whole_screen:
            self._begin(whole_screen)
        buffer = self._keyboard.buffer
        while True:
            self._put_up_offer()
            if not buffer and not await_key():
                self._finish()
                return None
            if buffer[0] == _RETURN:
                self._by_hand |= isinstance(buffer[0], Command) and not self._pasted
                self._keyboard.take()
                return self._finish(stay)
            if isinstance(buffer[0], Command):
                self._press(_KEY_NAMES[self._keyboard.take()])
            else:
                self._wipe_leftovers()
                self._type_run()

    def offer(self, line: bytes, cursor: int) -> None:
        """Puts text up for editing, with the cursor at an offset in its bytes."""
        self._offer = line, cursor

    def take_offer(self) -> tuple[bytes, int] | None:
        offer, self._offer = self._offer, None
        return offer

    def point_at(self, column: int, row: int) -> None:
        """Moves the cursor to a cell that was clicked. During INPUT it stays within the answer."""
        text, line = self._text, self._line()
        if not self.reading or row > text.last_row:
            return
        if self.whole_screen or line.first <= row <= line.last:
            self._by_hand, self.inserting = True, False
            right_half = not text.cells.characters(row, text.width)[column]
            text.locate(column - right_half, row)
            if not self.whole_screen:
                line.move(min(self._line().cursor, line.end))
            else:
                self._moved_from(line)

    def abandon(self) -> None:
        """Forgets the half-typed line, and leaves the cursor after it."""
        if self.reading and self._by_hand and not self._on_leftovers():
            line = self._line()
            line.move(line.end)
        self.reading = self.inserting = self.has_asked = False
        self._offer = None

    def distrust(self, is_for_program: bool) -> None:
        """Forgets a command that came from a file half typed, since it may hide something."""
        self.reading &= is_for_program and not self.whole_screen
        self._offer = None

    def _begin(self, whole_screen: bool) -> None:
        text = self._text
        self.reading, self.whole_screen, self._by_hand = True, whole_screen, False
        self._pasted.clear()
        self._start = (text.column, text.row) if whole_screen else None
        self._candidates = []
        text.muted = False
        self._margin = 0 if whole_screen else text.column
        text.start_line()

    def _finish(self, stay: bool = False) -> bytes:
        text, typed = self._text, bytes(self._pasted)
        self.reading = self.inserting = False
        if self._by_hand and not (self.fresh and self._on_leftovers()):
            line = self._line()
            typed = bytes(line)
            if stay:
                line.move(line.end)
            elif text.row != line.last:
                text.locate(0, line.last)
        if not stay:
            text.newline()
        return typed

    def _line(self) -> Line:
        return Line(self._text, self._margin)

    def _on_leftovers(self) -> bool:
        """Says whether the cursor is where the line started, on a row that typing must wipe.

        A listed line is spared, because someone who works down a listing may type over its number.
        """
        is_at_start = self._start == (self._text.column, self._text.row)
        return is_at_start and (self.fresh or not self._on_program_line())

    def _on_program_line(self) -> bool:
        shown = bytes(self._line()).upper()
        number = re.match(rb"\d+", shown)
        found = number and self.listing(int(number[0]) - 1, 1)
        return bool(found and found[1].upper().rstrip() == shown)

    def _wipe_leftovers(self) -> None:
        if self._on_leftovers():
            self._text.end_line()
        self._start = None

    def _press(self, key: str) -> None:
        self._by_hand = True
        if key in _MOVES:
            line = self._line()
            self._obey(key)
            self._moved_from(line)
        else:
            if self.fresh:  # Otherwise a key such as INS shows that the user wants this row.
                self._wipe_leftovers()
            self._start = None
            self._obey(key)

    def _moved_from(self, line: Line) -> None:
        """Ends the fresh state, unless the cursor moved within a line that the user has typed."""
        if self._start or not line.first <= self._text.row <= line.last:
            self.fresh = False

    def _put_up_offer(self) -> None:
        if not (offer := self.take_offer()):
            return
        self._wipe_leftovers()
        data, cursor = offer
        text, line = self._text, self._line()
        line.replace(0, len(line.characters), text.split(data))
        line.move(len(text.split(data[:cursor])))
        self._by_hand = cursor < len(data)
        self._pasted[:] = data

    def _type_run(self) -> None:
        """Types the next bytes that are all typed or all pasted, so that no kanji is cut in two."""
        text, buffer = self._text, self._keyboard.buffer
        kind = type(buffer[0])
        run = bytearray([self._keyboard.take()])
        while buffer and type(buffer[0]) is kind and buffer[0] != _RETURN:
            run.append(buffer.popleft())
        if kind is int and self._by_hand and buffer and not self._line().cursor:
            self._by_hand = False  # A whole line takes the place of the one that it lands on.
            self._pasted.clear()
        if kind is int and not self._by_hand:
            self._pasted += run
            text.show(bytes(run))
            if self.whole_screen:
                text.end_line()
        else:
            self._by_hand = True
            self._type(bytes(run), insert=self.inserting or kind is int)

    def _type(self, data: bytes, insert: bool) -> None:
        line = self._line()
        end, covered = line.cursor, 0
        while not insert and covered < len(data) and end < len(line.characters):
            covered += len(line.characters[end])
            end += 1
        line.replace(line.cursor, end, self._text.split(data))

    def _obey(self, key: str) -> None:
        line = self._line()
        here, count = line.cursor, len(line.characters)
        words = _word_starts(line)
        next_word = min((start for start in words if start > here), default=max(line.end, here))
        match key:
            case "BS" if here:
                line.replace(here - 1, here, [])
            case "DEL":
                line.replace(here, here + 1, [])
            case "^D":
                line.replace(here, next_word, [])
            case "^E":
                line.replace(here, count, [])
            case "^U":
                line.replace(0, count, [])
            case "^G":
                self._text.bell()
            case "INS":
                self.inserting = not self.inserting
            case "TAB" if self.whole_screen and self._complete(line):
                pass
            case "TAB":
                blanks = TAB_STOP - self._text.column % TAB_STOP
                passed = b"" if self.inserting else b"".join(line.characters[here : here + blanks])
                self._type(b"".join(self._text.split(passed)).ljust(blanks), self.inserting)
            case "^B":
                self._move(line, max((start for start in words if start < here), default=0))
            case "^F":
                self._move(line, next_word)
            case "^X":
                self._move(line, line.end)
            case _ if self.whole_screen:
                self._obey_on_screen(key, line)
            case "LEFT":
                self._move(line, here - 1)
            case "RIGHT":
                self._move(line, here + 1)
            case "HOME" | "^K":
                self._move(line, 0)

    def _complete(self, line: Line) -> bool:
        """Puts in the next completion, and returns whether the cursor is in a name at all."""
        before = b"".join(line.characters[: line.cursor])
        if len(self._candidates) > 1 and before.endswith(self._candidates[0]):
            typed, names = self._candidates[0], [*self._candidates[1:], self._candidates[0]]
        elif found := self.completions(before):
            typed, names = found
        else:
            return False
        if names:
            split = self._text.split
            line.replace(line.cursor - len(split(typed)), line.cursor, split(names[0]))
        self._candidates = names
        return True

    def _move(self, line: Line, index: int) -> None:
        self.inserting = False
        line.move(index)

    def _obey_on_screen(self, key: str, line: Line) -> None:
        text = self._text
        self.inserting &= key not in (*_ARROWS, "^K", "HOME")
        match key:
            case "HELP":
                self.on_help()
            case "^J" if self.inserting:
                line.split()
            case "^J":
                line.join()
            case "^K":
                text.locate(0, text.top)
            case "HOME":
                text.clear()
            case "ROLLUP":
                self._roll(1)
            case "ROLLDOWN":
                self._roll(-1)
            case _ if key in _ARROWS:
                text.move_cursor(*_ARROWS[key])
                if not text.cells.characters(text.row, text.width)[text.column]:
                    text.move_cursor(1 if key == "RIGHT" else -1, 0)

    def _roll(self, way: int) -> None:
        """Brings in the program line after the last one on the screen, or before the first."""
        text, cells = self._text, self._text.cells
        rows = text.lines()
        window = range(text.top, text.bottom + 1)
        starts = (re.match(r"\d+(?= )", rows[row]) for row in window if not cells.link(row - 1))
        numbers = [int(start[0]) for start in starts if start]
        found = self.listing(numbers[-1 if way > 0 else 0] if numbers else None, way)
        if found is None:
            return
        if way > 0:
            used = max((row for row in window if rows[row]), default=text.top - 1)
            if used == text.bottom:
                cells.scroll_up(text.top, text.bottom)
            text.locate(0, min(used + 1, text.bottom))
        else:
            cells.scroll_down(text.top, text.bottom)
            text.locate(0, text.top)
        cells.set_link(text.row - 1, ENDS)
        line = self._line()
        line.replace(0, 0, text.split(found[1]))
        line.move(0)


def _word_starts(line: Line) -> list[int]:
    shape = "".join("w" if c.isalnum() or not c.isascii() else " " for c in line.characters)
    return [word.start() for word in re.finditer("w+", shape)]
