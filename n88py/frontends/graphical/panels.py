"""n88py's own text over the picture: messages in its corner."""

import time
from collections import deque

import numpy as np

from n88py import charset
from n88py.hardware import font, picture
from n88py.hardware.picture import HEIGHT, WIDTH, Dots
from n88py.messages import Message, wrapping

PAPER = picture.TEXT_COLOURS + 8
INK = PAPER + 1
DIM = INK + 1
PALETTE = [(32, 44, 96), (255, 240, 190), (150, 170, 220)]
MARGIN = 4

_COLUMNS, _CORNER_ROWS, _MOST_ROWS, _MOST_NOTICES = 76, 6, 21, 20
_SHORTEST_TIME, _LONGEST_TIME, _SECONDS_A_LETTER = 3.0, 12.0, 0.06
_CUT_SHORT = Message("... F12 shows more")

Rows = list[bytes]


class Panels:
    def __init__(self) -> None:
        self.notices: deque[str] = deque(maxlen=_MOST_NOTICES)
        """The latest notice is the first."""
        self.has_unread = False
        """The latest notice was cut short, and the user has not asked for the rest."""
        self._status: Rows = []
        self._notice: Rows = []
        self._status_at = self._notice_at = 0.0

    def announce(self, status: str) -> None:
        """Shows something that matters only for the moment, such as a new speed."""
        self._status, self._status_at = wrap(status), time.perf_counter()

    def notify(self, notice: str) -> None:
        """Shows something that the user may want to read again later."""
        rows = wrap(notice)[:_MOST_ROWS]
        earlier = _while_readable(self._notice, self._notice_at)
        self._notice, self._notice_at = [*earlier, *rows][-_MOST_ROWS:], time.perf_counter()
        self.notices.appendleft(notice)
        if len(rows) > 1:  # Otherwise "F12 opens the menu" could stand under "F12 shows more".
            self._status = []

    def mark_read(self) -> None:
        self.has_unread, self._notice = False, []

    def words(self, over_program: bool, state: str = "") -> Rows:
        """Over a running program a notice gets one row, so that it hides little and soon goes.

        A `state`, such as being paused, is shown for as long as it is given.
        """
        room = 1 if over_program else _CORNER_ROWS
        notice = _while_readable(_fitted(self._notice, room), self._notice_at)
        if notice:
            self.has_unread = len(self._notice) > room
        status = _while_readable(self._status, self._status_at)
        return notice + status + (wrap(state) if state else [])


def draw_in_corner(dots: Dots, words: Rows) -> None:
    if words:
        paste(dots, panel(words), WIDTH, 0)


def _while_readable(rows: Rows, since: float) -> Rows:
    """Returns the rows until there has been time to read them, and then none."""
    seconds = min(max(_SECONDS_A_LETTER * sum(map(len, rows)), _SHORTEST_TIME), _LONGEST_TIME)
    return rows if time.perf_counter() < since + seconds else []


def _fitted(rows: Rows, room: int) -> Rows:
    if len(rows) <= room:
        return rows
    ending = _CUT_SHORT.for_screen(graphic=False)
    last = wrap(charset.decode(rows[room - 1]), _COLUMNS - len(ending))[0]
    return [*rows[: room - 1], last + ending]


def wrap(text: str, columns: int = _COLUMNS) -> Rows:
    return [charset.encode_lossy(row) or b" " for row in wrapping.wrap(text, columns, "", width)]


def width(text: str) -> int:
    """Returns how many columns a text takes in the machine's font."""
    return len(charset.encode_lossy(text))


def panel(lines: Rows) -> Dots:
    rows = np.zeros((len(lines), font.ANK_BYTES, max(map(len, lines))), np.uint8)
    for row, line in zip(rows, lines, strict=True):
        column = 0
        for character in charset.characters(line):
            size = len(character)
            glyph = font.kanji(charset.to_jis(character)) if size == 2 else font.glyph(character[0])
            row[:, column : column + size] = np.frombuffer(glyph, np.uint8).reshape(-1, size)
            column += size
    dots = np.unpackbits(rows, axis=2).reshape(len(lines) * font.ANK_BYTES, -1)
    return np.pad(dots, MARGIN) + np.uint8(PAPER)


def paste(dots: Dots, patch: Dots, x: int, y: int) -> None:
    """Puts the patch as near to (x, y) as the whole of it fits."""
    down, across = patch.shape
    x, y = max(0, min(x, WIDTH - across)), max(0, min(y, HEIGHT - down))
    dots[y : y + down, x : x + across] = patch
