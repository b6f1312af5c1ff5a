"""What every open file has, and the two kinds that move text."""

from contextlib import suppress

from n88py import charset
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.storage.files.streams.cursor import Cursor

_LONGEST_LINE = 1 << 16
"""A line that grows past so many bytes is written without waiting for its end."""


class Stream:
    """By default it refuses each operation as one that does not suit this kind of file."""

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

    def get(self, record: int | None, buffer: memoryview) -> None:
        raise _sequential()

    def put(self, record: int | None, buffer: memoryview) -> None:
        raise _sequential()

    def flush(self) -> None:
        """Makes all that was written safe."""

    def checkpoint(self) -> None:
        """Stores what it can while the program runs on. A later statement reports any failure."""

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
        self.column = 0
        self.width = 0
        self._pending = bytearray()
        self._before_statement = 0, 0
        """The length of `_pending`, and the column."""
        self._failure: tuple[bytes, BasicError] | None = None
        """What the statement that failed had printed, and its error."""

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
        pending, start = self._pending, self._before_statement[0]
        unfinished = min(self.column, len(pending))
        try:
            if self._failure and pending[start:] != self._failure[0]:
                raise self._gap()
            if unfinished:
                self._reserve(len(pending))
            self._pass_on(but_for=unfinished if unfinished <= _LONGEST_LINE else 0)
        except BasicError as error:
            self._failure = self._failure or (bytes(pending[start:]), error)
            self.column = self._before_statement[1]
            del pending[start:]
            raise
        self._failure = None
        self._before_statement = len(pending), self.column

    def has_room(self, count: int) -> bool:
        """Whether so many more bytes are sure to fit."""
        return False

    def add_batch(self, statements: bytes, unfinished: bytes) -> None:
        """Takes what whole statements have printed, and then what the present one has."""
        self._add(statements)
        self._before_statement = len(self._pending), self.column
        self._add(unfinished)

    def try_to_pass_on(self) -> None:
        """Writes what is pending. A later statement reports any failure."""
        with suppress(BasicError):
            self._pass_on()

    def close(self) -> None:
        if self._failure:
            raise self._gap()
        super().close()

    def _gap(self) -> BasicError:
        assert self._failure
        error = self._failure[1]
        return BasicError(error.number, "{}; what could not be written is missing", error.detail)

    def _add(self, data: bytes) -> None:
        self._pending += data
        start = max(data.rfind(b"\r"), data.rfind(b"\n")) + 1
        self.column = len(data) - start if start else self.column + len(data)

    def _pass_on(self, but_for: int = 0) -> None:
        """Delivers what is pending, but for so many bytes at its end."""
        if count := len(self._pending) - but_for:
            self._deliver(bytes(self._pending[:count]))
            del self._pending[:count]
            self._before_statement = but_for, self.column

    def _reserve(self, count: int) -> None:
        """Raises BasicError if so many more bytes are sure not to fit."""

    def _deliver(self, data: bytes) -> None:
        raise NotImplementedError


class Reader(Stream):
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor

    def read(self, count: int) -> bytes:
        return self._cursor.read(count)

    def read_line(self) -> bytes:
        return self._cursor.read_line()

    def read_field(self, numeric: bool) -> bytes:
        return self._cursor.read_field(numeric)


def _sequential() -> BasicError:
    return BasicError(Error.SEQUENTIAL_ONLY, "GET and PUT need a file that was opened without FOR")
