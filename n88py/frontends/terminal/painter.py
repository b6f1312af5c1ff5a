"""Keeps the terminal looking like the text screen, by rewriting the rows that differ.

The screen starts wherever the terminal's cursor is, and every move is relative. So rows that
scroll off the screen scroll up the terminal too, and stay in its scroll-back.
"""

import struct
from collections.abc import Iterator
from itertools import groupby, zip_longest

from prompt_toolkit.data_structures import Size
from prompt_toolkit.output import Output
from prompt_toolkit.styles import DEFAULT_ATTRS, Attrs
from prompt_toolkit.utils import get_cwidth

from n88py.hardware.computer import Computer
from n88py.hardware.text import cells

_HUES = ("blue", "red", "magenta", "green", "cyan", "yellow")
_COLOURS = ("ansiblack", *(f"ansibright{hue}" for hue in _HUES), "")
"""White is the terminal's own colour, which can be read on a light background too."""

_BLANK = cells.BLANK_ROW[: cells.LINK]
_PLAIN_CELLS = _BLANK[cells.HIGH :]
_PRINTABLE = bytes(range(0x20, 0x7F))


class Painter:
    def __init__(self, pc: Computer, output: Output) -> None:
        self.size_needed: tuple[int, int] | None = None
        """This is set if the terminal has been too small for the screen."""
        self._pc, self._output = pc, output
        self._shown: list[bytes] = [_BLANK]
        """These are the rows that the terminal shows so far, from the top of the screen."""
        self._cursor_row = 0
        self._reach = 0
        """Rows above this one cannot be rewritten, because other text has been printed since."""
        self._starts_at_top = False
        self._passed: list[bytes] = []
        """These rows have scrolled off the screen since it was last painted."""
        self._painted: object = None

    def note_scrolled(self, rows: bytes) -> None:
        self._passed += _split_rows(rows)

    def note_clearing(self) -> None:
        if self._passed or not self._starts_at_top:
            self._update([*self._passed, *self._shown[len(self._passed) :]], self._cursor_row)
            self._go_home()

    def paint(self) -> None:
        pc, text = self._pc, self._pc.text
        pc.outbox.send()
        lit = pc.editor.reading and text.cursor_shown
        state = bytes(text.cells), text.column, text.row, lit, text.visible, text.keys_shown
        if state == self._painted and not self._passed:
            return
        self._painted = state
        self._update([*self._passed, *self._rows()], len(self._passed) + text.row)
        self._output.cursor_forward(text.column)
        if lit:
            self._output.show_cursor()
        self._output.flush()

    def lowest_row(self) -> int:
        """Returns the last row that holds anything, or -1."""
        return max((row for row, shown in enumerate(self._rows()) if shown != _BLANK), default=-1)

    def step_aside(self) -> None:
        """Leaves the cursor on a clear line below the screen, for other text."""
        self.paint()
        self._move(max(self.lowest_row() + 1, self._pc.text.row))
        self._output.show_cursor()
        self._output.flush()
        self.carry_on_here()

    def carry_on_here(self) -> None:
        """Continues the screen from the terminal's present line, which must be blank."""
        self._pc.outbox.send()
        row = self._pc.text.row
        self._shown = [*self._rows()[:row], _BLANK]
        self._cursor_row = self._reach = row
        self._passed, self._starts_at_top, self._painted = [], False, None

    def _rows(self) -> list[bytes]:
        text = self._pc.text
        screen = bytes(text.cells) if text.visible else cells.BLANK_ROW * cells.ROWS
        return list(_split_rows(screen)[: text.last_row + 1])

    def _update(self, rows: list[bytes], cursor: int) -> None:
        """Makes the terminal show `rows`, which start with those that have scrolled off."""
        output, size = self._output, self._output.get_size()
        output.hide_cursor()
        output.disable_autowrap()
        passed, self._passed = len(self._passed), []
        if cursor < self._reach or rows[: self._reach] != self._shown[: self._reach]:
            self._go_home()
        known = len(self._shown)
        self._rewrite(rows[:known], 0, size)
        done = known + self._pour(rows[known:passed], size)
        self._rewrite(rows[done:], done, size)
        self._move(cursor, size.rows)
        output.enable_autowrap()
        if passed:
            del self._shown[:passed]
            self._cursor_row, self._reach = self._cursor_row - passed, max(0, self._reach - passed)
            self._starts_at_top = False

    def _rewrite(self, rows: list[bytes], first: int, size: Size) -> None:
        pairs = zip_longest(rows, self._shown[first:], fillvalue=_BLANK)
        for index, (row, shown) in enumerate(pairs, first):
            if row != shown:
                fits = self._move(index, size.rows)
                if not (fits and self._write(row) <= size.columns):
                    self.size_needed = self._pc.text.width, self._pc.text.height
                self._shown[index] = row

    def _pour(self, rows: list[bytes], size: Size) -> int:
        """Appends the rows in one write if all are plain ASCII. Returns how many it wrote."""
        lines = _plain_lines(rows)
        if not lines or size.columns < self._pc.text.width:
            return 0
        self._move(len(self._shown) - 1, size.rows)
        self._output.write(b"\r\n".join([b"", *lines]).decode())
        self._shown += rows
        self._cursor_row = len(self._shown) - 1
        return len(rows)

    def _go_home(self) -> None:
        """Starts on a clear terminal. What it showed goes to the scroll-back."""
        self._move(len(self._shown) - 1)
        self._output.write_raw("\n" * self._output.get_size().rows)
        self._output.cursor_goto(0, 0)
        self._shown, self._cursor_row, self._reach = [_BLANK], 0, 0
        self._starts_at_top, self._painted = True, None

    def _move(self, row: int, height: int = cells.ROWS) -> bool:
        """Goes to the start of a row, unless that has left the top of a small terminal."""
        self._shown += [_BLANK] * (row + 1 - len(self._shown))
        highest = len(self._shown) - height
        self._output.write_raw("\r" + "\n" * (row - self._cursor_row))
        self._output.cursor_up(max(0, self._cursor_row - max(row, highest)))
        self._cursor_row = max(row, highest)
        return row >= highest

    def _write(self, row: bytes) -> int:
        """Writes a row, and returns how many columns it took."""
        output, width = self._output, 0
        output.erase_end_of_line()
        for attribute, text in _runs(row):
            if attribute != cells.PLAIN:
                output.set_attributes(_style(attribute), output.get_default_color_depth())
            output.write(text)
            if attribute != cells.PLAIN:
                output.reset_attributes()
            width += len(text)
        return width


def _split_rows(rows: bytes) -> tuple[bytes, ...]:
    """Splits the screen's bytes into rows, without the byte that links a row to the next."""
    return struct.unpack(f"{cells.LINK}sx" * (len(rows) // cells.STRIDE), rows)


def _plain_lines(rows: list[bytes]) -> list[bytes]:
    """Returns the text of the rows if all their cells are plain ASCII, and otherwise nothing."""
    lines = [row[: cells.HIGH].rstrip(b" ") for row in rows if row.endswith(_PLAIN_CELLS)]
    is_plain = len(lines) == len(rows) and not b"".join(lines).translate(None, _PRINTABLE)
    return lines if is_plain else []


def _runs(row: bytes) -> Iterator[tuple[int, str]]:
    """Yields each stretch of a row that has one attribute, without the blanks at the end."""
    if lines := _plain_lines([row]):
        yield cells.PLAIN, lines[0].decode()
        return
    alone = cells.Cells()
    alone[: cells.LINK] = row
    pairs = zip(alone.attributes(0), alone.characters(0, cells.COLUMNS), strict=True)
    glyphs = [(attribute, _glyph(character, attribute)) for attribute, character in pairs]
    while glyphs and glyphs[-1][1] == " " and not glyphs[-1][0] & (cells.REVERSE | cells.UNDERLINE):
        glyphs.pop()
    for attribute, run in groupby(glyphs, lambda glyph: glyph[0]):
        yield attribute, "".join(glyph for _, glyph in run)


def _glyph(character: bytes, attribute: int) -> str:
    """Returns a cell's text, padded because a terminal shows some kanji codes in one column."""
    text = cells.as_text(character) if attribute & cells.VISIBLE else ""
    return text + " " * (len(character) - get_cwidth(text))


def _style(attribute: int) -> Attrs:
    return DEFAULT_ATTRS._replace(
        color=_COLOURS[attribute >> cells.COLOUR_SHIFT],
        reverse=bool(attribute & cells.REVERSE),
        blink=bool(attribute & cells.BLINK),
        underline=bool(attribute & cells.UNDERLINE),
    )
