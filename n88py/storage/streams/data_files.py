"""Sequential and random files on a drive."""

from n88py.runtime.errors import BasicError, Error, illegal
from n88py.storage.drives.drive import SECTOR, Handle, sectors
from n88py.storage.streams.stream import Reader, Stream, Writer

MAX_RECORD = 65000


class InputFile(Reader):
    def __init__(self, data: bytes) -> None:
        super().__init__(data.partition(b"\x1a")[0])
        self._size = len(data)

    def at_end(self) -> bool:
        return self._offset >= len(self._data)

    def position(self) -> int:
        return sectors(self._offset)

    def length(self) -> int:
        return sectors(self._size)


class OutputFile(Writer):
    def __init__(self, handle: Handle) -> None:
        super().__init__()
        self._handle = handle

    def position(self) -> int:
        return (self._handle.size + len(self._line)) // SECTOR

    def length(self) -> int:
        return sectors(self._handle.size + len(self._line))

    def flush(self) -> None:
        self._pass_on()
        self._handle.commit()

    def close(self) -> None:
        try:
            self._pass_on()
        finally:
            self._handle.close()

    def _deliver(self, data: bytes) -> None:
        self._handle.write(self._handle.size, data)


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
        record = self._chosen(record)
        if record > self.length():
            cause = f"record {record} is not there; the file has {self.length()}"
            raise BasicError(Error.INPUT_PAST_END, cause)
        self.buffer.fill(self._handle.read((record - 1) * SECTOR, SECTOR))
        self._record = record

    def put(self, record: int | None) -> None:
        record = self._chosen(record)
        self._handle.write((record - 1) * SECTOR, self.buffer.data)
        self._record = record

    def flush(self) -> None:
        self._handle.commit()

    def close(self) -> None:
        self._handle.close()

    def _chosen(self, record: int | None) -> int:
        record = self._record + 1 if record is None else record
        if not 1 <= record <= MAX_RECORD:
            raise illegal(f"records are numbered from 1 to {MAX_RECORD}")
        return record
