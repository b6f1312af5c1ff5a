"""What every open file has, and the two kinds that move text."""

import re

from n88py import charset
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.types import MAX_STRING
from n88py.storage.streams.fields import Buffer

_LONGEST_PENDING = 4096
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

    @property
    def failed(self) -> bool:
        """Whether something that could not be written is still missing."""
        return False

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
        """If it fails, the file is still open."""
        self.flush()
        self.abandon()

    def abandon(self) -> None:
        """Lets go of the file, whatever is still unwritten."""


class Writer(Stream):
    """Counts columns, and wraps lines if it has a width.

    A statement whose writing fails has no effect, so RESUME can do it again. Until then anything
    else fails too, as it would leave a gap.
    """

    def __init__(self) -> None:
        super().__init__()
        self.column = 0
        self.width = 0
        self._pending = bytearray()
        self._before_statement = 0, 0
        """The length of `_pending`, and the column."""
        self._failure: tuple[bytes, BasicError] | None = None

    @property
    def failed(self) -> bool:
        return self._failure is not None

    def write(self, data: bytes) -> None:
        if self.width and self.column + len(data) > self.width:
            for character in charset.characters(data):
                if self.column and self.column + len(character) > self.width and character >= b" ":
                    self.newline()
                self._add(character)
        else:
            self._add(data)

    def newline(self) -> None:
        self._pending += b"\r\n"
        self.column = 0

    def end_statement(self) -> None:
        """Writes whole lines at once, so that two processes never mix theirs."""
        pending = self._pending
        if self._failure or not self.column or len(pending) > _LONGEST_PENDING:
            try:
                if self._failure and pending != self._failure[0]:
                    raise self._gap()
                self._pass_on()
            except BasicError as error:
                self._failure = self._failure or (bytes(pending), error)
                length, self.column = self._before_statement
                del pending[length:]
                raise
            self._failure = None
        self._before_statement = len(pending), self.column

    def close(self) -> None:
        if self._failure:
            raise self._gap()
        super().close()

    def _gap(self) -> BasicError:
        assert self._failure
        error = self._failure[1]
        return BasicError(error.number, f"{error.detail}; what could not be written is missing")

    def _add(self, data: bytes) -> None:
        self._pending += data
        start = max(data.rfind(b"\r"), data.rfind(b"\n")) + 1
        self.column = len(data) - start if start else self.column + len(data)

    def _pass_on(self) -> None:
        if self._pending:
            self._deliver(bytes(self._pending))
            self._pending.clear()
            self._before_statement = 0, self.column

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
