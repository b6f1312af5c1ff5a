"""A logical line: the rows that wrap into one another, read from the screen and changed there."""

from bisect import bisect_left

from n88py.charset import span
from n88py.hardware.text.cells import ENDS, WRAPS, WRAPS_EARLY
from n88py.hardware.text.teletype import TextScreen


class Line:
    """The line that the cursor is on, from column `margin` of its first row."""

    def __init__(self, text: TextScreen, margin: int = 0) -> None:
        self._text, self._margin = text, margin
        link = text.cells.link
        self.first = self.last = text.row
        while link(self.first - 1):
            self.first -= 1
        while link(self.last) and self.last < text.last_row:
            self.last += 1
        self.characters: list[bytes] = []
        for row in range(self.first, self.last + 1):
            start = margin if row == self.first else 0
            end = text.width - 1 if link(row) == WRAPS_EARLY else text.width
            self.characters += filter(None, text.cells.characters(row, text.width)[start:end])
        cursor = (text.row - self.first) * text.width + text.column
        self.cursor = min(bisect_left(self._places(), cursor), len(self.characters))
        """This is the index of the character under the cursor."""
        while len(self.characters) > self.cursor and self.characters[-1] == b" ":
            self.characters.pop()

    def __bytes__(self) -> bytes:
        return b"".join(self.characters).rstrip(b" ")

    @property
    def end(self) -> int:
        """Returns the index after the last character that is not a blank."""
        return len(self.characters) - len(b"".join(self.characters)) + len(bytes(self))

    def move(self, index: int) -> None:
        text = self._text
        self.cursor = max(0, min(index, len(self.characters)))
        row, column = divmod(self._places()[self.cursor], text.width)
        if self.first + row > self.last:
            row, column = row - 1, text.width - 1
        if (column, self.first + row) != (text.column, text.row):
            text.locate(column, self.first + row)

    def replace(self, start: int, end: int, new: list[bytes]) -> None:
        """Changes characters, and leaves the cursor after the new ones."""
        old, old_end = self.characters, self._places()[-1]
        self.characters = old[:start] + new + old[end:]
        new_end = self._places()[-1]
        if not self._grow(max(old_end, new_end) // self._text.width + 1):
            self.characters = old
            self._text.bell()
            return
        in_place = list(map(span, new)) == list(map(span, old[start:end]))
        changed = new if in_place else self.characters[start:]
        self.move(start)
        self._text.show(b"".join(changed) + b" " * (old_end - new_end))
        self.move(start + len(new))

    def split(self) -> None:
        """Moves what follows the cursor to a line of its own."""
        text, cursor = self._text, self.cursor
        rest = self.characters[cursor:]
        if self._grow(self.last - self.first + 2):
            self.replace(cursor, len(self.characters), [])
            text.newline()
            Line(text).replace(0, 0, rest)
            text.locate(0, Line(text).first)

    def join(self) -> None:
        """Appends the next line."""
        text, end = self._text, self.end
        if self.last < text.last_row:
            text.cells.set_link(self.last, WRAPS)
            joined = Line(text)
            gap = joined.characters[end : joined.end]
            blanks = next((i for i, character in enumerate(gap) if character != b" "), 0)
            joined.replace(end, end + blanks, [])

    def _places(self) -> list[int]:
        """Returns the offset in cells of the line's start, and then of each character's end."""
        width, place = self._text.width, self._margin
        places = [place]
        for character in self.characters:
            cells = span(character)
            if cells == 2 and place % width == width - 1:
                place += 1
            place += cells
            places.append(place)
        return places

    def _grow(self, rows: int) -> bool:
        """Pushes other lines out of the way until this one has so many rows, if they can fit."""
        text, cells = self._text, self._text.cells
        inside = text.top <= self.first and self.last <= text.bottom
        top, bottom = (text.top, text.bottom) if inside else (self.first, text.last_row)
        if rows > bottom - top + 1:
            return False
        while self.last - self.first + 1 < rows:
            if self.last == bottom:
                cells.scroll_up(top, bottom)
                self.first -= 1
                text.row -= 1
            else:
                self.last += 1
                if inside:
                    cells.scroll_down(self.last, bottom)
                else:
                    cells.erase(self.last, self.last)
            cells.set_link(self.last - 1, WRAPS)
            cells.set_link(self.last, ENDS)
        return True
