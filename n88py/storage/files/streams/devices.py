"""The screen, the keyboard and the printer as files."""

import re
from collections.abc import Callable

from n88py import charset
from n88py.hardware.computer import Computer
from n88py.messages import Message
from n88py.runtime.channels import Output
from n88py.runtime.errors import illegal
from n88py.storage.errors import located
from n88py.storage.files.drives.drive import Handle
from n88py.storage.files.drives.folder import Folder
from n88py.storage.files.streams.bookmark import Bookmark
from n88py.storage.files.streams.cursor import Cursor
from n88py.storage.files.streams.stream import Reader, Stream, Writer
from n88py.storage.media.directory import SECTOR

PRINTER_FILE = b"PRINTER.TXT"

# ESC and its letter are a command to the printer, and no use in a text file.
_PRINTER_CODES = r"\x1b.?|[\0-\x08\x0b\r\x0e-\x1f\x7f]"


class OutputDevice(Stream):
    """A file number that stands for the screen or the printer."""

    def __init__(self, output: Callable[[], Output]) -> None:
        self.output = output

    def position(self) -> int:
        return self.output().column

    def put(self, record: int | None, buffer: memoryview) -> None:
        output = self.output()
        output.write(bytes(buffer[: _byte_count(record)]))
        if isinstance(output, Writer):
            output.end_statement()


class KeyboardFile(Reader):
    """Takes keys only once enough have come, so an interrupted statement can start again."""

    def __init__(self, pc: Computer) -> None:
        super().__init__(Cursor())
        self._pc = pc

    def read(self, count: int) -> bytes:
        while self._cursor.left < count:
            self._take_key()
        return super().read(count)

    def position(self) -> int:
        self._pc.poll_keys()
        return self._cursor.left + len(self._pc.keyboard.buffer)

    def get(self, record: int | None, buffer: memoryview) -> None:
        keys = self.read(_byte_count(record))
        buffer[: len(keys)] = keys

    def bookmark(self) -> Bookmark:
        return Bookmark(contents=self._cursor.data[self._cursor.offset :])

    def go_to(self, bookmark: Bookmark) -> None:
        self._cursor.data = bookmark.contents

    def read_line(self) -> bytes:
        self._await_line()
        return super().read_line()

    def read_field(self, numeric: bool) -> bytes:
        self._await_line()
        return super().read_field(numeric)

    def _await_line(self) -> None:
        cursor = self._cursor
        while b"\r" not in cursor.data[cursor.offset :] and cursor.left < SECTOR:
            self._take_key()

    def _take_key(self) -> None:
        cursor = self._cursor
        self._pc.await_key()
        cursor.data = cursor.data[cursor.offset :] + bytes([self._pc.keyboard.take()])
        cursor.offset = 0


class Printer(Writer):
    """Appends to a UTF-8 file, which is not opened until there is something to print."""

    def __init__(self, pc: Computer, folder: Callable[[], Folder]) -> None:
        super().__init__()
        self._pc = pc
        self._folder = folder
        self._handle: Handle | None = None
        self._announced = ""

    def flush(self) -> None:
        if not self.failed:
            self._write_pending()
        self._release()

    def abandon(self) -> None:
        self._failure = None
        self._pending.clear()
        self._before_statement = 0, self.column
        self._release()

    def _release(self) -> None:
        if self._handle:
            self._handle.release()
            self._handle = None

    def _deliver(self, data: bytes) -> None:
        self._handle = handle = self._handle or self._open()
        text = re.sub(_PRINTER_CODES, "", charset.decode(data, self._pc.text.graphic))
        handle.append(text.encode())

    def _open(self) -> Handle:
        folder = self._folder()
        handle = folder.open_log(PRINTER_FILE, self)
        if (path := str(folder.locate(PRINTER_FILE))) != self._announced:
            self._announced = path
            self._pc.host.notify(Message("The printer's output goes to {}", located(path)))
        return handle


def _byte_count(count: int | None) -> int:
    if not 0 <= (count or 0) <= SECTOR:
        raise illegal("a device moves at most {} bytes at a time", SECTOR)
    return count or SECTOR
