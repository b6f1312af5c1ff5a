"""A machine between two pipes: standard input is its keyboard, and its text goes to a stream."""

import sys
from collections import deque
from typing import BinaryIO, TextIO

from n88py.hardware import charset
from n88py.hardware.host import Host

_RETURN = 13


class StreamHost(Host):
    def __init__(self, keys: BinaryIO, output: TextIO) -> None:
        self._keys = keys
        self._output = output
        self._pending: deque[int] = deque()
        self._polled = False
        self._row = 0
        self._column = 0

    def supply_keys(self, wait: bool) -> bool:
        # A loop that empties the key buffer must not swallow the answers to later questions.
        self._polled = not (wait or self._polled)
        if self._polled:
            return bool(self._pending) or not self._keys.closed
        if not self._pending and not self._keys.closed:
            self._output.flush()
            self._read_line()
        if not self._pending:
            return False
        count = len(self._pending) if self.pc.editor.reading else 1
        self.pc.keyboard.type(bytes(self._pending.popleft() for _ in range(count)))
        return True

    def _read_line(self) -> None:
        line = self._keys.readline()
        if not line:
            self._keys.close()
        text = line.decode(errors="replace").replace("\r\n", "\r").replace("\n", "\r")
        self._pending += charset.encode_lossy(text, self.pc.text.graphic)

    def refresh(self) -> None:
        self._output.flush()

    def notify(self, message: str) -> None:
        self._output.flush()
        print(message, file=sys.stderr)

    def text_written(self, text: str) -> None:
        self._output.write(text)
        self._column = 1

    def line_ended(self) -> None:
        self._output.write("\n")
        self._column = 0

    def cursor_moved(self) -> None:
        if self._column:
            self.line_ended()

    text_cleared = cursor_moved
