"""A Channel lets kernels read and write through a file number, whatever is open there."""

from collections.abc import Callable
from functools import cached_property

from n88py.runtime.channels import Input, Output
from n88py.runtime.kernels import Fixed, Shared, Word, kernel, shared
from n88py.runtime.scanning import skip
from n88py.storage.files.streams.cursor import IN_LINE, Cursor
from n88py.storage.files.streams.data_files import OutputFile
from n88py.storage.files.streams.record_cache import RecordCache
from n88py.storage.files.streams.stream import Writer

_BATCH_BYTES = 1 << 15
_FLOOD = 100
"""After this many statements, a file's lines are collected in batches."""


@shared
class Channel(Shared):
    _room: Word
    """The batch is full at this size. It is 0 while there is no batch."""
    _used: Word
    _statement_end: Word
    _line_end: Word
    """The latest statement that ended a line ends at this offset in the batch."""
    _column: Word
    cursor: Fixed[Cursor]
    """The cursor has nothing left to read unless an input file is open here."""
    records: Fixed[RecordCache]

    def __init__(
        self, output: Callable[[], Output], input: Callable[[], Input], records: RecordCache
    ) -> None:
        self._output, self._input, self.records = output, input, records
        self.cursor = Cursor()
        self._writer: OutputFile | None = None
        self._statements = 0

    def allow_batches(self, writer: OutputFile | None) -> None:
        """`writer` must be a file that can hold any bytes, or None to allow no batches."""
        self._writer, self._statements = writer, 0

    def end_batch(self) -> None:
        """Hands the batch to the stream. Call this before anything else uses the stream."""
        self.records.end_batch()
        if self._room and self._writer:
            batch = bytes(self._batch[: self._used])
            self._writer.add_batch(batch[: self._statement_end], batch[self._statement_end :])
            self._room = self._used = self._statement_end = self._line_end = 0

    def flush_lines(self) -> None:
        """Writes the whole lines. The room left stays the same, so Disk full comes no later."""
        self.records.end_batch()
        if (count := self._line_end) and self._writer:
            self._writer.add_batch(bytes(self._batch[:count]), b"")
            self._batch[: self._used - count] = self._batch[count : self._used]
            self._used, self._statement_end = self._used - count, self._statement_end - count
            self._room, self._line_end = max(self._room - count, 1), 0
            self._writer.try_to_write_pending()

    @cached_property
    def _batch(self) -> bytearray:
        return bytearray(_BATCH_BYTES)

    @property
    @kernel
    def column(self) -> int:
        return self._column if self._room else self._output().column

    @property
    @kernel
    def width(self) -> int:
        return 0 if self._room else self._output().width

    @kernel
    def write(self, data: bytes) -> None:
        used = self._used
        end = used + len(data)
        if end >= self._room or skip(data, 0, len(data), IN_LINE) < len(data):
            self._output().write(data)
            return
        self._batch[used:end] = data
        self._used = end
        self._column += len(data)

    @kernel
    def newline(self) -> None:
        used = self._used
        if used + 2 >= self._room:
            self._output().newline()
            return
        self._batch[used : used + 2] = b"\r\n"
        self._used, self._column = used + 2, 0

    @kernel
    def end_statement(self) -> None:
        if not self._room:
            self._end_in_stream()
            return
        self._statement_end = self._used
        if not self._column:
            self._line_end = self._used

    @kernel
    def read_line(self) -> bytes:
        return self.cursor.read_line() if self.cursor.left else self._input().read_line()

    @kernel
    def read_field(self, numeric: bool) -> bytes:
        if self.cursor.left:
            return self.cursor.read_field(numeric)
        return self._input().read_field(numeric)

    def _end_in_stream(self) -> None:
        output = self._output()
        if isinstance(output, Writer):
            output.end_statement()
            self._statements += 1
            if self._writer and self._statements >= _FLOOD and not output.width:
                self._start_batch(self._writer)

    def _start_batch(self, file: OutputFile) -> None:
        if file.has_room(2 * _BATCH_BYTES):
            self._room, self._column = _BATCH_BYTES, file.column
        else:  # The disk is nearly full, so each statement must get its own error.
            self._statements = 0
