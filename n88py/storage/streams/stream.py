"""What every open file has, and the two kinds that move text."""

import re

from n88py.hardware import charset
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.types import MAX_STRING
from n88py.storage.streams.fields import Buffer

_NEXT_ITEM = rb" *+(?:,|\r\n?|\n)?"
_LINE = re.compile(rb"([^\r\n]{0,%d}+)(?:\r\n?|\n)?" % MAX_STRING)
_NUMBER = re.compile(rb"[ \t\r\n]*+([^ \t,\r\n]{0,%d}+)\t?" % MAX_STRING + _NEXT_ITEM)
_STRING = re.compile(
    rb' *+(?:"([^"]{0,%d}+)"?|([^,\r\n]{0,%d}+))' % (MAX_STRING, MAX_STRING) + _NEXT_ITEM
)


class Stream:
    """By default it refuses each operation as one that does not suit this kind of file."""

    def __init__(self) -> None:
        self.buffer = Buffer()

    def at_end(self) -> bool:
        raise illegal("EOF is for a file that is open FOR INPUT")

    def position(self) -> int:
        raise illegal("this device has no position")

    def length(self) -> int:
        raise illegal("this device has no length")

    def get(self, record: int | None) -> None:
        raise _sequential()

    def put(self, record: int | None) -> None:
        raise _sequential()

    def flush(self) -> None:
        """Makes all that was written safe."""

    def close(self) -> None:
        self.flush()


class Writer(Stream):
    """Counts columns, and wraps lines if it has a width."""

    def __init__(self) -> None:
        super().__init__()
        self.column = 0
        self.width = 0
        self._line = bytearray()

    def write(self, data: bytes) -> None:
        if self.width and self.column + len(data) > self.width:
            for character in charset.characters(data):
                if self.column and self.column + len(character) > self.width and character >= b" ":
                    self.newline()
                self._add(character)
        else:
            self._add(data)

    def newline(self) -> None:
        self._line += b"\r\n"
        self.column = 0
        self._pass_on()

    def _add(self, data: bytes) -> None:
        self._line += data
        start = max(data.rfind(b"\r"), data.rfind(b"\n")) + 1
        self.column = len(data) - start if start else self.column + len(data)
        if len(self._line) > MAX_STRING:
            self._pass_on()

    def _pass_on(self) -> None:
        if self._line:
            data = bytes(self._line)
            self._line.clear()
            self._deliver(data)

    def _deliver(self, data: bytes) -> None:
        raise NotImplementedError


class Reader(Stream):
    """Cuts bytes into lines and items."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self._data = data
        self._offset = 0

    def read(self, count: int) -> bytes:
        start, end = self._offset, self._offset + count
        if end > len(self._data):
            raise _past_end()
        self._offset = end
        return self._data[start:end]

    def read_line(self) -> bytes:
        return self._take(_LINE)[1]

    def read_field(self, numeric: bool) -> bytes:
        if numeric:
            item = self._take(_NUMBER)
            if item.start(1) == len(self._data):
                raise _past_end()
            return item[1]
        quoted, bare = self._take(_STRING).groups()
        return bare.rstrip(b" ") if quoted is None else quoted

    def _take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        match = pattern.match(self._data, self._offset)
        if not match or self._offset >= len(self._data):
            raise _past_end()
        self._offset = match.end()
        return match


def _past_end() -> BasicError:
    return BasicError(Error.INPUT_PAST_END, "the file has nothing more to read; EOF tells when")


def _sequential() -> BasicError:
    return BasicError(Error.SEQUENTIAL_ONLY, "GET and PUT need a file that was opened without FOR")
