"""A file number, as the statements use it. Kernels can work on one, whatever is open there."""

from collections.abc import Callable
from functools import cached_property

from n88py.runtime.channels import Input, Output
from n88py.runtime.kernels import Fixed, Shared, Word, kernel, shared
from n88py.runtime.scanning import skip
from n88py.storage.files.streams.cursor import IN_LINE, Cursor
from n88py.storage.files.streams.record_cache import RecordCache
from n88py.storage.files.streams.stream import Writer

_BATCH_BYTES = 1 << 15
_FLOOD = 100
"""Statements, after which a file's lines go in batches."""


@shared
class Channel(Shared):
    _room: Word
    """The size at which the batch is full, or 0 while there is none."""
    _used: Word
    _statement_end: Word
    _line_end: Word
    """Of the latest statement that ended a line."""
    _column: Word
    cursor: Fixed[Cursor]
    """It has nothing left unless an input file is open here."""
    records: Fixed[RecordCache]

    def __init__(
        self, output: Callable[[], Output], input: Callable[[], Input], records: RecordCache
    ) -> None:
        self._output, self._input, self.records = output, input, records
        self.cursor = Cursor()
        self._writer: Writer | None = None
        self._statements = 0

    def allow_batches(self, writer: Writer | None) -> None:
        """For a file that takes any bytes."""
        self._writer, self._statements = writer, 0

    def end_batch(self) -> None:
        """Hands it to the stream, before anything else uses that."""
        self.records.end_batch()
        if self._room and self._writer:
            batch = bytes(self._batch[: self._used])
            self._writer.add_batch(batch[: self._statement_end], batch[self._statement_end :])
            self._room = self._used = self._statement_end = self._line_end = 0

    def pass_on(self) -> None:
        """The batch is no larger for that, so that an error comes at the same statement."""
        self.records.end_batch()
        if (count := self._line_end) and self._writer:
            self._writer.add_batch(bytes(self._batch[:count]), b"")
            self._batch[: self._used - count] = self._batch[count : self._used]
            self._used, self._statement_end = self._used - count, self._statement_end - count
            self._room, self._line_end = max(self._room - count, 1), 0
            self._writer.try_to_pass_on()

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
        return (
            self.cursor.read_field(numeric)
            if self.cursor.left
            else self._input().read_field(numeric)
        )

    def _end_in_stream(self) -> None:
        output = self._output()
        if isinstance(output, Writer):
            output.end_statement()
            self._statements += 1
            if output is self._writer and self._statements >= _FLOOD and not output.width:
                self._start_batch(output)

    def _start_batch(self, output: Writer) -> None:
        if output.has_room(2 * _BATCH_BYTES):
            self._room, self._column = _BATCH_BYTES, output.column
        else:  # Each statement must meet its own error.
            self._statements = 0
