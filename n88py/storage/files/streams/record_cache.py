"""Serves GET and PUT. When many come in a row, kernels work on a copy of the file in memory."""

import re
from collections.abc import Callable
from functools import cached_property

from n88py.runtime.kernels import Fixed, Shared, Word, restartable, shared
from n88py.storage.files.streams.data_files import RandomFile
from n88py.storage.files.streams.stream import Stream
from n88py.storage.media.directory import SECTOR

_MOST_COPIED = 8192
"""The copy holds at most this many records, which is more than a floppy disk holds."""
_FLOOD = 100
"""The copy is made after this many statements. A long file needs more, to repay the copying."""
_COPIED_PER_STATEMENT = 16


@shared
class RecordCache(Shared):
    _count: Word
    """The copy holds this many records, or 0 while there is no copy."""
    _room: Word
    """Records up to this number are sure to be written without an error."""
    _position: Word
    _buffer: Fixed[memoryview]

    def __init__(self, stream: Callable[[], Stream], buffer: memoryview) -> None:
        self._stream, self._buffer = stream, buffer
        self._file: RandomFile | None = None
        self._statements, self._flood = 0, _FLOOD

    @restartable
    def get(self, record: int | None) -> None:
        chosen = self._position + 1 if record is None else record
        if not 1 <= chosen <= self._count:
            self._use_stream(record, writing=False)
            return
        self._buffer[:] = self._copy[(chosen - 1) * SECTOR : chosen * SECTOR]
        self._position = chosen

    @restartable
    def put(self, record: int | None) -> None:
        chosen = self._position + 1 if record is None else record
        if not 1 <= chosen <= min(self._count + 1, self._room):
            self._use_stream(record, writing=True)
            return
        self._copy[(chosen - 1) * SECTOR : chosen * SECTOR] = self._buffer
        self._changed[chosen - 1] = 1
        self._position, self._count = chosen, max(chosen, self._count)

    def end_batch(self) -> None:
        """Writes the changed records. The copy is dropped, as others may change the file."""
        if self._file:
            runs = [run.span() for run in re.finditer(b"\1+", self._changed[: self._count])]
            changes = [(a * SECTOR, bytes(self._copy[a * SECTOR : b * SECTOR])) for a, b in runs]
            self._file.add_batch(changes, self._position)
            self._changed[: self._count] = bytes(self._count)
            self._file, self._count, self._room = None, 0, 0

    @cached_property
    def _copy(self) -> bytearray:
        return bytearray(_MOST_COPIED * SECTOR)

    @cached_property
    def _changed(self) -> bytearray:
        return bytearray(_MOST_COPIED)

    def _use_stream(self, record: int | None, writing: bool) -> None:
        stream = self._stream()
        (stream.put if writing else stream.get)(record, self._buffer)
        self._statements += 1
        if self._statements >= self._flood and isinstance(stream, RandomFile):
            self._start_batch(stream)

    def _start_batch(self, file: RandomFile) -> None:
        head = file.first_records(_MOST_COPIED)
        self._copy[: len(head)] = head
        self._file, self._count, self._position = file, len(head) // SECTOR, file.position()
        self._room = _MOST_COPIED if file.has_room(len(self._copy)) else 0
        self._statements, self._flood = 0, max(_FLOOD, self._count // _COPIED_PER_STATEMENT)
