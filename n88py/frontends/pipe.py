"""Lines from a file or a pipe, without ever blocking for long."""

from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from queue import Queue

_CHUNK = 1 << 16
_GRACE = 0.05
"""A writer that is still at work gets so long to say more, so that a run is repeatable."""


class Pipe:
    def __init__(self, stream: BinaryIO) -> None:
        """The stream must be unbuffered, unless it is seekable."""
        self._stream = stream
        self._data = bytearray()
        self._chunks: Queue[bytes] | None = None
        self._flowing = True
        self._closed = False

    @property
    def ended(self) -> bool:
        return self._closed and not self._data

    def read_line(self, patience: float) -> bytes:
        """A line with its ending, or as much of one as has come."""
        data = self._data
        while not self._closed and b"\n" not in data and len(data) < _CHUNK:
            chunk = self._fetch(_GRACE if self._flowing else patience)
            self._flowing, self._closed = bool(chunk), chunk == b""
            if not chunk:
                break
            data += chunk
        end = data.find(b"\n") + 1 or len(data)
        line = bytes(data[:end])
        del data[:end]
        return line

    def _fetch(self, patience: float) -> bytes | None:
        """None if nothing comes in time."""
        if self._chunks is None and self._stream.seekable() and not self._stream.isatty():
            return self._read()
        if self._chunks is None:
            self._chunks = self._start_reading()
        if not patience and self._chunks.empty():
            return None
        from queue import Empty

        try:
            return self._chunks.get(timeout=patience)
        except Empty:
            return None

    def _start_reading(self) -> "Queue[bytes]":
        """Windows cannot ask a pipe whether a read would block, so a thread does the waiting."""
        from queue import Queue
        from threading import Thread

        chunks: Queue[bytes] = Queue(maxsize=2)

        def pump() -> None:
            while chunk := self._read():
                chunks.put(chunk)
            chunks.put(b"")

        Thread(target=pump, daemon=True).start()
        return chunks

    def _read(self) -> bytes:
        try:
            return self._stream.read(_CHUNK) or b""
        except OSError:
            return b""
