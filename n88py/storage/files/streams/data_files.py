"""Sequential and random files on a drive."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from zlib import crc32

from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage.files.drives.drive import Handle
from n88py.storage.files.own_files import GrowingText
from n88py.storage.files.streams.bookmark import Bookmark, Rewrite, as_text
from n88py.storage.files.streams.cursor import Cursor
from n88py.storage.files.streams.stream import Reader, Stream, Writer
from n88py.storage.formats.data import DataForm
from n88py.storage.media.directory import END_MARK, SECTOR, sectors

MAX_RECORD = 65000

_REMEMBERED_RECORDS = 256
_COMPARED_BYTES = 1 << 16
"""Only the end of a file that is appended to is checked for changes."""


class InputFile(Reader):
    def __init__(self, text: bytes, size: int, cursor: Cursor) -> None:
        super().__init__(cursor)
        cursor.data, cursor.offset = as_text(text), 0
        self._size = size

    def at_end(self) -> bool:
        return not self._cursor.left

    def position(self) -> int:
        return sectors(self._cursor.offset)

    def length(self) -> int:
        return sectors(self._size)

    def bookmark(self) -> Bookmark:
        return Bookmark(self._cursor.offset, checksum=self._checksum)

    def go_to(self, bookmark: Bookmark) -> None:
        self._cursor.offset = min(bookmark.position, len(self._cursor.data))

    @cached_property
    def _checksum(self) -> int:
        return crc32(self._cursor.data)

    def abandon(self) -> None:
        self._cursor.data, self._cursor.offset = b"", 0


class OutputFile(Writer):
    def __init__(
        self, handle: Handle, form: DataForm, appending: bool, text: GrowingText | None
    ) -> None:
        """`text` is None for a file that is not known to hold the machine's own bytes."""
        super().__init__()
        self._handle, self._form, self._text = handle, form, text
        self._is_appending = self._may_have_end_mark = appending
        self._marked: tuple[int, bytes] = -1, b""
        """The file had this size at the latest bookmark, which needed these of its bytes."""

    def position(self) -> int:
        return (self._handle.size + len(self._pending)) // SECTOR

    def length(self) -> int:
        return sectors(self._handle.size + len(self._pending))

    def has_room(self, count: int) -> bool:
        return self._handle.has_room(len(self._pending) + count)

    def checkpoint(self) -> None:
        self._handle.checkpoint()

    def bookmark(self) -> Bookmark:
        self.try_to_write_pending()
        if (size := self._handle.size) != self._marked[0]:
            start = max(size - _COMPARED_BYTES, 0) if self._is_appending else 0
            self._marked = size, self._handle.read(start, size - start)
        mark, data = super().bookmark()._replace(graphic=self._form.graphic), self._marked[1]
        if self._is_appending:
            return mark._replace(checksum=crc32(as_text(data)))
        return mark._replace(contents=data)

    def go_to(self, bookmark: Bookmark) -> None:
        super().go_to(bookmark)
        self._form = self._form._replace(graphic=bookmark.graphic)

    def leave(self) -> None:
        """Half of a new file must not replace the whole of an old one."""
        if not self._handle.replacing:
            self.flush()

    def complete(self) -> None:
        if isinstance(self._handle, Rewrite):
            self._handle.append(b"")

    def flush(self) -> None:
        try:
            self._write_pending()
        except BasicError:
            self.checkpoint()  # The earlier lines must not be lost with the last one.
            if not self.failed:  # Otherwise a statement has reported it already.
                raise
        # Half of a new file must not replace the whole of an old one.
        if not (self.failed and self._handle.replacing):
            self._handle.commit()

    def abandon(self) -> None:
        self._handle.release()

    def _reserve(self, count: int) -> None:
        self._handle.reserve(count)

    def _deliver(self, data: bytes) -> None:
        data = self._form.encode(data)
        if self._may_have_end_mark:
            self._handle.drop_end_mark(self._form.encode(END_MARK))
            self._may_have_end_mark = False
        self._handle.append(data)
        if self._text:
            self._text.extend(data, self._contents)

    def _contents(self) -> bytes:
        with suppress(BasicError):  # The line has been written, so its statement must not fail.
            return self._handle.read(0, self._handle.size)
        return b""


class RandomFile(Stream):
    def __init__(self, handle: Handle, remember: Callable[[bytes], None]) -> None:
        """`remember` is given the first records, whenever a changed file has been stored."""
        self._handle, self._remember = handle, remember
        self._record = 0
        self._has_written = False
        self._checksum: int | None = None
        self._pending: deque[tuple[int, bytes]] = deque()
        """These records of a batch are unwritten, with their offsets. They are written first."""

    @property
    def failed(self) -> bool:
        return bool(self._pending)

    def position(self) -> int:
        return self._record

    def length(self) -> int:
        self._write_pending()
        return sectors(self._handle.size)

    def get(self, record: int | None, buffer: memoryview) -> None:
        self._write_pending()
        record = self._record_number(record, Error.INPUT_PAST_END)
        data = self._handle.read((record - 1) * SECTOR, SECTOR)
        if not data:
            cause = Message("record {} is not there; the file has {}", record, self.length())
            raise BasicError(Error.INPUT_PAST_END, cause)
        buffer[:] = data.ljust(SECTOR, b"\0")
        self._record = record

    def put(self, record: int | None, buffer: memoryview) -> None:
        self._write_pending()
        record = self._record_number(record, Error.DISK_FULL)
        self._handle.write((record - 1) * SECTOR, bytes(buffer))
        self._record, self._has_written, self._checksum = record, True, None

    def bookmark(self) -> Bookmark:
        if self._checksum is None:
            self._checksum = crc32(self._handle.read(0, self._handle.size))
        return Bookmark(self._record, checksum=self._checksum)

    def go_to(self, bookmark: Bookmark) -> None:
        self._record = min(bookmark.position, MAX_RECORD)

    def first_records(self, most: int) -> bytes:
        data = self._handle.read(0, min(most, self.length()) * SECTOR)
        return data.ljust(sectors(len(data)) * SECTOR, b"\0")

    def has_room(self, count: int) -> bool:
        return self._has_written and self._handle.has_room(count)

    def add_batch(self, changes: list[tuple[int, bytes]], position: int) -> None:
        self._pending += changes
        self._record = position
        with suppress(BasicError):  # A later statement reports the failure.
            self._write_pending()

    def checkpoint(self) -> None:
        self._handle.checkpoint()

    def flush(self) -> None:
        self._write_pending()
        self._handle.commit()
        if self._has_written:
            self._remember(self._handle.read(0, _REMEMBERED_RECORDS * SECTOR))

    def _write_pending(self) -> None:
        while self._pending:
            self._handle.write(*self._pending[0])
            self._pending.popleft()
            self._checksum = None

    def abandon(self) -> None:
        self._handle.release()

    def _record_number(self, record: int | None, for_zero: Error) -> int:
        record = self._record + 1 if record is None else record
        if not 1 <= record <= MAX_RECORD:
            number = Error.ILLEGAL_FUNCTION_CALL if record else for_zero
            raise BasicError(number, "records are numbered from 1 to {}", MAX_RECORD)
        return record
