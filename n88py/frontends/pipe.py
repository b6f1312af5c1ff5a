"""Reads lines from a file or a pipe, without ever blocking for long."""

import os
import re
import stat
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from queue import Queue

_CHUNK = 1 << 16
_GRACE = 0.05
"""A writer that has just written gets this long to write more, so that a run is repeatable."""
_POLL = 0.002


class Pipe:
    def __init__(self, stream: BinaryIO) -> None:
        """A stream that may block must be unbuffered."""
        self._stream = stream
        self._kind = _kind_of(stream)
        self._data = bytearray()
        self._chunks: Queue[bytes] | None = None
        self._flowing = True
        self._closed = False

    @property
    def ended(self) -> bool:
        return self._closed and not self._data

    def read_lines(self, timeout: float) -> bytes:
        """Returns the whole lines that have come, or else as much of a line as there is."""
        data = self._data
        while not self._closed and len(data) < _CHUNK and not data.endswith((b"\n", b"\n\0")):
            chunk = self._fetch(_GRACE if self._flowing else timeout)
            self._flowing, self._closed = bool(chunk), chunk == b""
            if not chunk:
                break
            data += chunk
        # Only a full buffer is likely to end in the middle of a character.
        end = _last_line_end(data) if len(data) >= _CHUNK else len(data)
        lines = bytes(data[:end])
        del data[:end]
        return lines

    def _fetch(self, timeout: float) -> bytes | None:
        """Returns more bytes, no bytes if the stream has ended, or None if none come in time."""
        if self._kind == stat.S_IFREG:
            return self._read()
        if sys.platform == "win32" and self._kind != stat.S_IFIFO:
            return self._fetch_from_thread(timeout)
        return self._read() if _is_ready(self._stream, timeout) else None

    def _fetch_from_thread(self, timeout: float) -> bytes | None:
        """Windows cannot say whether a console has a whole line, so a thread does the waiting."""
        from queue import Empty, Queue
        from threading import Thread

        if self._chunks is None:
            self._chunks = Queue(maxsize=2)
            Thread(target=self._pump, args=[self._chunks], daemon=True).start()
        try:
            return self._chunks.get(timeout=timeout)
        except Empty:
            return None

    def _pump(self, chunks: "Queue[bytes]") -> None:
        while chunk := self._read():
            chunks.put(chunk)
        chunks.put(b"")

    def _read(self) -> bytes:
        try:
            return self._stream.read(_CHUNK) or b""
        except OSError:
            return b""


def _last_line_end(data: bytearray) -> int:
    """Finds the end of the last line, at an even offset if possible, in case it is UTF-16."""
    whole = re.match(rb"(?s)(?:..)*(?:.\n|\n\0)|.*\n", data)
    return whole.end() if whole else len(data)


def _kind_of(stream: BinaryIO) -> int:
    try:
        return stat.S_IFMT(os.fstat(stream.fileno()).st_mode)
    except OSError:  # The stream is in memory.
        return stat.S_IFREG


if sys.platform == "win32":

    def _is_ready(pipe: BinaryIO, timeout: float) -> bool:
        """Polls, because a thread blocked in a read would hang the loading of numpy's DLLs."""
        from _winapi import PeekNamedPipe
        from msvcrt import get_osfhandle

        deadline = time.perf_counter() + timeout
        with suppress(OSError):  # The pipe has ended, as the read will find.
            while not PeekNamedPipe(get_osfhandle(pipe.fileno()))[0]:
                if time.perf_counter() >= deadline:
                    return False
                time.sleep(_POLL)
        return True

else:

    def _is_ready(pipe: BinaryIO, timeout: float) -> bool:
        from select import select

        return bool(select([pipe], [], [], timeout)[0])
