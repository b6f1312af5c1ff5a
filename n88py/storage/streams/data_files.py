"""Sequential and random files on a drive."""

from n88py.runtime.errors import BasicError, Error
from n88py.storage.drives.drive import END_MARK, SECTOR, Handle, sectors
from n88py.storage.forms.data import DataForm
from n88py.storage.streams.cursor import Cursor
from n88py.storage.streams.stream import Reader, Stream, Writer

MAX_RECORD = 65000


class InputFile(Reader):
    def __init__(self, text: bytes, size: int, cursor: Cursor) -> None:
        super().__init__(cursor)
        cursor.data, cursor.offset = text.partition(END_MARK)[0], 0
        self._size = size

    def at_end(self) -> bool:
        return not self._cursor.left

    def position(self) -> int:
        return sectors(self._cursor.offset)

    def length(self) -> int:
        return sectors(self._size)

    def abandon(self) -> None:
        self._cursor.data, self._cursor.offset = b"", 0


class OutputFile(Writer):
    def __init__(self, handle: Handle, form: DataForm, appending: bool) -> None:
        super().__init__()
        self._handle, self._form = handle, form
        self._may_have_end_mark = appending

    def position(self) -> int:
        return (self._handle.size + len(self._pending)) // SECTOR

    def length(self) -> int:
        return sectors(self._handle.size + len(self._pending))

    def has_room(self, count: int) -> bool:
        return self._handle.has_room(count)

    def flush(self) -> None:
        if not self.failed:
            self._pass_on()
        # Half of a new file must not replace the whole of an old one.
        if not (self.failed and self._handle.replacing):
            self._handle.commit()

    def abandon(self) -> None:
        self._handle.release()

    def _deliver(self, data: bytes) -> None:
        data = self._form.encode(data)
        if self._may_have_end_mark:
            self._handle.drop_end_mark(self._form.encode(END_MARK))
            self._may_have_end_mark = False
        self._handle.append(data)


class RandomFile(Stream):
    def __init__(self, handle: Handle) -> None:
        super().__init__()
        self._handle = handle
        self._record = 0

    def position(self) -> int:
        return self._record

    def length(self) -> int:
        return sectors(self._handle.size)

    def get(self, record: int | None) -> None:
        record = self._chosen(record, Error.INPUT_PAST_END)
        data = self._handle.read((record - 1) * SECTOR, SECTOR)
        if not data:
            cause = f"record {record} is not there; the file has {self.length()}"
            raise BasicError(Error.INPUT_PAST_END, cause)
        self.buffer.fill(data)
        self._record = record

    def put(self, record: int | None) -> None:
        record = self._chosen(record, Error.DISK_FULL)
        self._handle.write((record - 1) * SECTOR, self.buffer.data)
        self._record = record

    def flush(self) -> None:
        self._handle.commit()

    def abandon(self) -> None:
        self._handle.release()

    def _chosen(self, record: int | None, for_zero: Error) -> int:
        record = self._record + 1 if record is None else record
        if not 1 <= record <= MAX_RECORD:
            number = Error.ILLEGAL_FUNCTION_CALL if record else for_zero
            raise BasicError(number, f"records are numbered from 1 to {MAX_RECORD}")
        return record
