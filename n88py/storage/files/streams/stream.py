"""The base classes of open files: Stream for all, and Writer and Reader for text."""

from contextlib import suppress

from n88py import charset
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.storage.files.streams.bookmark import Bookmark
from n88py.storage.files.streams.cursor import Cursor

_LONGEST_LINE = 1 << 16
"""A line that grows past this many bytes is written without waiting for its end."""


class Stream:
    """By default, a stream refuses each operation as one that does not suit its kind of file."""

    @property
    def failed(self) -> bool:
        """Returns whether a write has failed, and has not been made good since."""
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
        """Stores everything that has been written."""

    def checkpoint(self) -> None:
        """Stores what it can while the program runs on. A later statement reports any failure."""

    def bookmark(self) -> Bookmark:
        return Bookmark()

    def go_to(self, bookmark: Bookmark) -> None:
        """Goes back to a bookmark, in a file that has just been opened."""

    def leave(self) -> None:
        """Stores what should last of a file that a restored state is about to drop."""
        self.flush()

    def complete(self) -> None:
        """The program is about to close the file."""

    def close(self) -> None:
        """If closing fails, the file stays open."""
        self.flush()
        self.abandon()

    def abandon(self) -> None:
        """Closes the file, and discards whatever is still unwritten."""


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
        """These are the length of `_pending` and the column before the present statement."""
        self._failure: tuple[bytes, BasicError] | None = None
        """If a statement has failed, these are the bytes that it printed and its error."""

    @property
    def failed(self) -> bool:
        return self._failure is not None

    def bookmark(self) -> Bookmark:
        return Bookmark(self.column, self.width)

    def go_to(self, bookmark: Bookmark) -> None:
        self.column, self.width = bookmark.position, bookmark.width
        self._before_statement = len(self._pending), self.column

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
            self._write_pending(but_for=unfinished if unfinished <= _LONGEST_LINE else 0)
        except BasicError as error:
            self._failure = self._failure or (bytes(pending[start:]), error)
            self.column = self._before_statement[1]
            del pending[start:]
            raise
        self._failure = None
        self._before_statement = len(pending), self.column

    def add_batch(self, statements: bytes, unfinished: bytes) -> None:
        """Takes the output of whole statements, and then that of the statement that is running."""
        self._add(statements)
        self._before_statement = len(self._pending), self.column
        self._add(unfinished)

    def try_to_write_pending(self) -> None:
        """A later statement reports any failure."""
        with suppress(BasicError):
            self._write_pending()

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

    def _write_pending(self, but_for: int = 0) -> None:
        """Delivers the pending bytes, except for the last `but_for` of them."""
        if count := len(self._pending) - but_for:
            self._deliver(bytes(self._pending[:count]))
            del self._pending[:count]
            self._before_statement = but_for, self.column

    def _reserve(self, count: int) -> None:
        """Raises BasicError if `count` more bytes are sure not to fit."""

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
