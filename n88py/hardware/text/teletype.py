"""The screen as PRINT sees it: a stream of text, control codes and escape sequences."""

import re

from n88py import charset
from n88py.hardware.text import escapes
from n88py.hardware.text.outbox import MOST_AT_ONCE
from n88py.hardware.text.screen import TAB_STOP, Screen
from n88py.runtime.kernels import kernel
from n88py.runtime.scanning import ByteSet, skip

_KANJI_IN, _KANJI_OUT = b"\x1bK", b"\x1bH"
_CONTROL = rb"(\r\n|[\x00\x07-\x0d\x1c-\x1f]|\x1b[KH]|%s)" % escapes.SEQUENCE
_PLAIN = ByteSet(b" -~")
_MOVES = {b"\b": (-1, 0), b"\x1c": (1, 0), b"\x1d": (-1, 0), b"\x1e": (0, -1), b"\x1f": (0, 1)}


class TextScreen(Screen):
    @kernel
    def write(self, data: bytes) -> None:
        """Prints at the cursor, obeying control codes."""
        count = len(data)
        if self.muted or self._held or self._shifted or skip(data, 0, MOST_AT_ONCE, _PLAIN) < count:
            self._write_any(data)
        else:
            self._put_plain(data)

    def _write_any(self, data: bytes) -> None:
        if self.muted or not data:
            return
        data = self._resumed(data)
        unfinished = re.search(escapes.UNFINISHED, data) if b"\x1b" in data else None
        parts = re.split(_CONTROL, data[: unfinished.start()] if unfinished else data)
        for index, part in enumerate(parts):
            if index % 2:
                self._obey(part)
            elif part and self._shifted:
                self._show_jis(part)
            elif part:
                self.show(part)
        if unfinished:
            self.flush()
            self._held, self._held_at = unfinished[0], self.column

    def say(self, message: bytes, erases: bool = True) -> None:
        """Prints on a line of its own. Unless told otherwise, it erases the rest of that row."""
        self.fresh_line()
        self.start_line()
        self.write(message)
        if erases and self.column:
            self.end_line()
        self.newline()
        self.outbox.send()

    def insert(self, message: bytes) -> None:
        """Prints a message in new rows, and pushes down the rows that are in the way."""
        self.fresh_line()
        for _ in range(-(-len(message) // self.width) if self.row >= self.top else 0):
            self.cells.scroll_down(self.row, self.bottom)
        self.say(message)

    def _obey(self, control: bytes) -> None:
        self.flush()
        match control:
            case b"\r\n":
                self.newline()
            case b"\a":
                self.bell()
            case b"\t":
                self.show(b" " * (TAB_STOP - self.column % TAB_STOP))
            case b"\n":
                column = self.column
                self.newline()
                if column:
                    self.locate(column, self.row)
            case b"\v":
                self.locate(0, self.top)
            case b"\f":
                self.clear()
            case b"\r" if self.column:
                self.locate(0, self.row)
            case _ if control in _MOVES:
                self.move_cursor(*_MOVES[control])
            case _ if control in (_KANJI_IN, _KANJI_OUT):
                self._shifted = control == _KANJI_IN
            case _ if control.startswith(b"\x1b"):
                escapes.obey(self, control)

    def _show_jis(self, data: bytes) -> None:
        """Prints JIS codes between KI and KO, which are kanji in either mode, as in disk BASIC."""
        codes = re.findall(rb"(?s)[!-~]{2}|%s|." % charset.PAIR, data)
        half = codes.pop() if re.fullmatch(rb"[!-~]", codes[-1]) else b""
        self._put_characters([_from_jis(code) for code in codes])
        if half:
            self._held, self._held_at = half, self.column


def _from_jis(code: bytes) -> bytes:
    """Converts a JIS code to Shift-JIS, and leaves other bytes alone, such as KNJ$ gives."""
    return charset.from_jis(int.from_bytes(code)) if len(code) == 2 and code.isascii() else code
