"""A machine between two pipes: standard input is its keyboard, and its text goes to a stream."""

import re
import sys
import time
from collections import deque
from typing import BinaryIO, TextIO

from n88py.frontends import typist
from n88py.frontends.blocking import BlockingHost
from n88py.frontends.pipe import Pipe
from n88py.messages import Message, localised
from n88py.storage import encodings

_RETURN = b"\r"
_WAIT = 0.05
_LONGEST_LEAD = 60.0
"""A program that polls a silent pipe may skip this many seconds of waiting before it is slowed."""


class StreamHost(BlockingHost):
    takes = "text"

    def __init__(
        self, keys: BinaryIO, output: TextIO, keys_from: float = 0.0, encoding: str | None = None
    ) -> None:
        """The stream `keys` is left unread until the machine time `keys_from`."""
        self._pipe = Pipe(keys)
        self._keys_from = keys_from
        self._encoding = encoding
        self._lines: deque[str | bytes] = deque()
        """Text waits as Unicode, since the screen's mode may change before it is typed."""
        self._told: set[str] = set()
        self._pending: deque[bytes] = deque()
        self._polled = self._mid_line = False
        self._lead_at_key: float | None = None
        self._output = output

    def supply_keys(self, wait: bool) -> bool:
        if self._keys_from and self.pc.clock.elapsed() < self._keys_from:
            return True
        # A loop that empties the key buffer must not swallow the answers to later questions.
        self._polled = not (wait or self._polled)
        if self._polled or not (self._pending or self._read(wait)):
            return bool(self._pending or self._lines) or not self._pipe.ended
        key = self._pending.popleft()
        self.pc.keyboard.type(key)
        while self.pc.editor.reading and self._pending and key != _RETURN:
            key = self._pending.popleft()
            self.pc.keyboard.type(key)
        self._mid_line = self.pc.editor.reading and key != _RETURN
        return True

    def _read(self, wait: bool) -> bool:
        if not self._lines and not self._pipe.ended:
            if wait:
                self._output.flush()
            if data := self._pipe.read_lines(_WAIT if wait or self._is_spinning() else 0):
                self._lead_at_key = None
                self._decode(data)
        if self._lines:
            self._pending += self.pc.text.split(self._to_machine(self._lines.popleft()))
        if self._pipe.ended and self._mid_line and not (self._pending or self._lines):
            self._pending.append(_RETURN)  # The last line need not end in a newline.
        return bool(self._pending)

    def _decode(self, data: bytes) -> None:
        decoded = encodings.decode(data, self._encoding)
        self._tell(decoded.doubt)
        if not decoded.codec:
            self._lines += re.sub(rb"\r?\n", _RETURN, data).splitlines(keepends=True)
            return
        self._lines += re.findall(r"[^\n]*\n|[^\n]+", decoded.text)
        if not decoded.doubt:
            self._encoding = decoded.encoding

    def _to_machine(self, line: str | bytes) -> bytes:
        if isinstance(line, bytes):
            return line
        data, problem = typist.to_machine(line, self.pc.text.graphic)
        self._tell(problem)
        return data

    def _tell(self, note: Message) -> None:
        if note and note not in self._told:
            self._told.add(note)
            self.notify(Message("Standard input: {}", note))

    def _is_spinning(self) -> bool:
        lead = self.pc.clock.skipped() - time.perf_counter()
        if self._lead_at_key is None:
            self._lead_at_key = lead
        return self.pc.deadline is None and lead - self._lead_at_key > _LONGEST_LEAD

    def refresh(self) -> None:
        self._output.flush()

    def notify(self, message: str) -> None:
        outbox = self.pc.outbox
        if outbox.column and self._output.isatty():
            outbox.line_ended()
        outbox.send()
        self._output.flush()
        print(localised(message), file=sys.stderr)

    def text_printed(self, text: str) -> None:
        self._output.write(text)
