"""The cursor, the scroll window, and putting characters in the cells."""

from collections.abc import Callable

from n88py import charset
from n88py.hardware.models import Model
from n88py.hardware.text import cells
from n88py.hardware.text.cells import ENDS, LINK, ROWS, STRIDE, WRAPS, WRAPS_EARLY, Cells
from n88py.hardware.text.memory import TextMemory
from n88py.hardware.text.outbox import MOST_AT_ONCE, Outbox
from n88py.runtime import saved
from n88py.runtime.kernels import Fixed, Flag, Held, Shared, Word, kernel, shared

TAB_STOP = 8

_COLUMN, _ROW = saved.Whole(0, cells.COLUMNS - 1), saved.Whole(0, cells.ROWS - 1)
_LEADS = frozenset(bytes([code]) for code in range(256) if charset.LEADS[code])


@shared
class Screen(Shared):
    width: Word
    height: Word
    column: Word
    row: Word
    top: Word
    bottom: Word
    """The rows from `top` to `bottom` scroll."""
    style: Word
    """The next characters are printed with this attribute."""
    keys_shown: Flag
    coloured: Flag
    _mode_chosen: Flag
    graphic: Flag
    """Bytes that would start a kanji are one-byte graphic characters."""
    cursor_shown: Flag
    muted: Flag
    """Output is thrown away, as after CTRL+O."""
    _just_wrapped: Flag
    _shifted: Flag
    """KI has been printed, so pairs of bytes are JIS codes."""
    _held: Held
    """These bytes start a kanji or an escape sequence whose end has yet to come."""
    cells: Fixed[Cells]
    memory: Fixed[TextMemory]
    outbox: Fixed[Outbox]

    SAVED = saved.Fields(
        width=saved.OneOf(40, 80),
        height=saved.OneOf(20, 25),
        column=_COLUMN,
        row=_ROW,
        top=_ROW,
        bottom=_ROW,
        _window_rows=saved.Whole(1, ROWS),
        style=saved.BYTE,
        saved_cursor=saved.Row(_COLUMN, _ROW, saved.BYTE),
        keys_shown=saved.FLAG,
        coloured=saved.FLAG,
        _mode_chosen=saved.FLAG,
        graphic=saved.FLAG,
        visible=saved.FLAG,
        cursor_shown=saved.FLAG,
        muted=saved.FLAG,
        _just_wrapped=saved.FLAG,
        _shifted=saved.FLAG,
        _held=saved.Bytes(32),
        _held_at=_COLUMN,
        user_glyphs=saved.Table(saved.Whole(0x7621, 0x777E), saved.Bytes(32, 32)),
        cells=saved.buffer(ROWS * STRIDE),
        memory=saved.PART,
        derived="bell outbox",
    )

    def __init__(self, model: Model, outbox: Outbox, bell: Callable[[], None]) -> None:
        self.bell, self.outbox = bell, outbox
        self.cells = Cells()
        self.memory = TextMemory(self.cells, model.text_attribute_runs)
        self.width, self.height = cells.COLUMNS, cells.ROWS
        self.top, self.bottom = 0, cells.ROWS - 2
        self.keys_shown = self.coloured = self.visible = self.cursor_shown = True
        self.graphic = model.graphic_characters
        self.user_glyphs: dict[int, bytes] = {}
        self.style = cells.PLAIN
        self.saved_cursor = 0, 0, self.style
        self._window_rows = cells.ROWS
        self._held, self._held_at = b"", 0

    def restored(self) -> None:
        saved.require(self.column < self.width and (self._held_at < self.width or not self._held))
        saved.require(self.row <= self.last_row and self.top <= self.bottom <= self.last_row)
        saved.require(max(self.cells[LINK::STRIDE]) <= WRAPS_EARLY)

    @property
    def colour(self) -> int:
        return self.style >> cells.COLOUR_SHIFT

    @property
    @kernel
    def last_row(self) -> int:
        """Returns the lowest row that the cursor can reach."""
        return self.height - (2 if self.keys_shown else 1)

    def lines(self) -> list[str]:
        """Returns the rows, without trailing blanks and without the function keys."""
        rows = (self.cells.characters(row, self.width) for row in range(self.last_row + 1))
        return ["".join(map(cells.as_text, row)).rstrip(" ") for row in rows]

    def show(self, data: bytes) -> None:
        """Prints at the cursor, with a glyph for each control code."""
        if self._held:
            data = self._resumed(data)
        if len(data) <= MOST_AT_ONCE and data.isascii() and data.decode().isprintable():
            self._put_plain(data)
            return
        characters = self.split(data)
        lead = characters.pop() if not self.graphic and characters[-1] in _LEADS else b""
        self._put_characters(characters)
        if lead:  # Programs that spell out a message print kanji a byte at a time.
            self.cells.put(self.row, self.column, lead, b"\0", self.style)
            self._held, self._held_at = lead, self.column
            self.column = min(self.column + 1, self.width - 1)

    def split(self, data: bytes) -> list[bytes]:
        """Splits bytes into characters, according to the present mode."""
        return [bytes([code]) for code in data] if self.graphic else charset.characters(data)

    @kernel
    def newline(self) -> None:
        self.outbox.make_room()
        if self._held:
            self.flush()
        self._shifted = False
        if self._just_wrapped and not self.column:  # A full row has ended its line already.
            self.cells.set_link(self.row - 1, ENDS)
        elif not self.muted:
            self._next_row(ENDS)
        self._just_wrapped = False

    def flush(self) -> None:
        """Prints any bytes that are held as characters by themselves, since no more will follow."""
        if self._held:
            self._put_characters([bytes([code]) for code in self._resumed(b"")])

    def fresh_line(self) -> None:
        """Makes sure that what comes next is seen, and starts a row."""
        self.flush()
        self.muted = self._shifted = False
        if self.column or self._just_wrapped:
            self.newline()
        if self.row > self.bottom:
            self.cells.scroll_up(self.top, self.bottom)
            self.locate(0, self.bottom)

    def start_line(self) -> None:
        """Unlinks the cursor's row from the row above."""
        self.flush()
        self._just_wrapped = False
        self.cells.set_link(self.row - 1, ENDS)

    def end_line(self) -> None:
        """Blanks the rest of the cursor's row, and unlinks it from the row below."""
        self.cells.blank(self.row, self.column, self.width)
        self.cells.set_link(self.row, ENDS)

    def clear_ahead(self) -> None:
        """Blanks all that follows the cursor, down to the end of the scroll window."""
        self.end_line()
        if self.row < self.bottom:
            self.cells.erase(self.row + 1, self.bottom)

    @kernel
    def locate(self, column: int, row: int) -> None:
        """Moves the cursor to a cell, or as near to it as the cursor can go."""
        if self._held:
            self.flush()
        self._just_wrapped = False
        self.column, self.row = min(column, self.width - 1), min(row, self.last_row)
        self.outbox.cursor_moved(self.row, self.column)

    def move_cursor(self, right: int, down: int) -> None:
        """Moves as the cursor keys do: round the ends of rows, but not off the screen."""
        row, column = divmod((self.row + down) * self.width + self.column + right, self.width)
        if 0 <= row <= self.last_row:
            self.locate(column, row)

    def clear(self) -> None:
        """Clears the scroll window."""
        self._clear(self.top, self.bottom)

    @kernel
    def set_style(self, code: int) -> None:
        self.style = self._attribute(code)

    def restyle(self, columns: range, rows: range, code: int) -> None:
        for row in rows:
            self.cells.restyle(row, columns.start, bytes([self._attribute(code)]) * len(columns))

    def set_coloured(self, coloured: bool) -> None:
        """Chooses whether style codes are colours or effects."""
        if coloured != self.coloured:
            self.style = cells.PLAIN
        if coloured or self.coloured:
            self._clear(0, cells.ROWS - 1)
        self.coloured, self._mode_chosen = coloured, True

    def make_legible(self) -> None:
        self.visible = True
        if not (self.colour and self.style & cells.VISIBLE):
            self.style = cells.PLAIN

    def set_size(self, width: int, height: int) -> None:
        self.flush()
        self.width, self.height = width, height
        self._clear(0, cells.ROWS - 1)
        self.set_window(0, cells.ROWS)
        self.locate(0, 0)

    def set_window(self, top: int | None = None, rows: int | None = None) -> None:
        self._window_rows = rows or self._window_rows
        self.top = min(self.top if top is None else top, self.last_row)
        self.bottom = min(self.top + self._window_rows - 1, self.last_row)
        if self.row > self.last_row:
            self.locate(self.column, self.last_row)

    def show_keys(self, shown: bool) -> None:
        if shown != self.keys_shown:
            self.keys_shown = shown
            self.set_window()
            self.cells.erase(self.height - 1, self.height - 1)

    @kernel
    def _attribute(self, code: int) -> int:
        if self.coloured:
            # The original started in monochrome, where 0 is normal text.
            colour = code if code or self._mode_chosen else 7
            return colour << cells.COLOUR_SHIFT | cells.VISIBLE
        return cells.WHITE | code ^ cells.VISIBLE

    def _clear(self, top: int, bottom: int) -> None:
        self.flush()
        self.cells.erase(top, bottom)
        self.column, self.row, self._just_wrapped = 0, self.top, False
        self.outbox.text_cleared()

    def _resumed(self, data: bytes) -> bytes:
        """Moves the cursor back to any held bytes, and returns them followed by `data`."""
        if not self._held:
            return data
        self.column, held, self._held = self._held_at, self._held, b""
        return held + data

    def _put_characters(self, characters: list[bytes]) -> None:
        start, column = 0, self.column
        for index, character in enumerate(characters):
            span = len(cells.spell(character)[0])
            column += span
            if column > self.width:
                self._put_run(characters[start:index])
                if self.column:
                    self.cells.put(self.row, self.column, b" ", b"\0", self.style)
                    self._next_row(WRAPS_EARLY)
                start, column = index, span
        self._put_run(characters[start:])

    def _put_run(self, characters: list[bytes]) -> None:
        self.outbox.make_room()
        if characters:
            low, high, text = zip(*map(cells.spell, characters), strict=True)
            self._put(b"".join(low), b"".join(high), "".join(text).encode())

    @kernel
    def _put_plain(self, data: bytes) -> None:
        self.outbox.make_room()
        while len(data) > self.width - self.column:
            part = data[: self.width - self.column]
            self._put(part, cells.ONE_BYTE[: len(part)], part)
            data = data[len(part) :]
        if data:
            self._put(data, cells.ONE_BYTE[: len(data)], data)

    @kernel
    def _put(self, low: bytes, high: bytes | bytearray, utf8: bytes) -> None:
        row, column = self.row, self.column
        self.cells.put(row, column, low, high, self.style)
        self.column = column = column + len(low)
        self.outbox.text_written(utf8, row, column)
        if column == self.width:
            self._next_row(WRAPS)
            self._just_wrapped = True

    @kernel
    def _next_row(self, link: int) -> None:
        row = self.row
        self.cells[row * STRIDE + LINK] = link
        if row == self.bottom:
            if not self.top:
                self.outbox.top_row_leaves(self.cells)
            self.cells.scroll_up(self.top, row)
        elif row < self.last_row:
            self.row = row + 1
        self.column = 0
        self.outbox.line_ended()
