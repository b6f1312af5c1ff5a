"""What a saved state holds of an open file. Going back to it changes nothing on the drive."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from n88py.runtime import saved
from n88py.storage.files.drives.drive import Handle
from n88py.storage.media.directory import END_MARK
from n88py.storage.os_files import MAX_FILE_BYTES


class Opening(NamedTuple):
    """What OPEN was given, and the drive's current folder at that time."""

    name: bytes
    mode: str | None
    folder: bytes = b""


class Bookmark(NamedTuple):
    position: int = 0
    """This is the offset in an input file, the latest record, or the column of an output file."""
    width: int = 0
    graphic: bool = False
    checksum: int = 0
    """This shows whether the file has changed."""
    contents: bytes = b""
    """This is all that was written FOR OUTPUT, or the keys that were taken and not yet read."""


FOLDER = saved.Bytes(4096)
OPENING = saved.Record(
    Opening, saved.Bytes(255), saved.OneOf("INPUT", "OUTPUT", "APPEND", None), FOLDER
)
BOOKMARK = saved.Record(
    Bookmark, saved.COUNT, saved.BYTE, saved.FLAG, saved.COUNT, saved.Bytes(MAX_FILE_BYTES)
)


def as_text(data: bytes) -> bytes:
    """Leaves out the end mark, which a disk adds when it stores a file, and all that follows."""
    return data.partition(END_MARK)[0]


class Rewrite(Handle):
    """A file that was open FOR OUTPUT in a state, and now holds something else.

    The file stays as it is until the program writes to it or closes it. Then it is opened FOR
    OUTPUT again, and first gets what the program had written.
    """

    def __init__(self, contents: bytes, open_file: Callable[[], Handle]) -> None:
        self._contents, self._open_file, self._has_begun = contents, open_file, False

    @cached_property
    def file(self) -> Handle:
        file = self._open_file()
        try:
            file.append(self._contents)
        except BaseException:
            file.release()
            raise
        self._has_begun = True
        return file

    @property
    def size(self) -> int:
        return self.file.size if self._has_begun else len(self._contents)

    @property
    def replacing(self) -> bool:
        return not self._has_begun or self.file.replacing

    def read(self, offset: int, count: int) -> bytes:
        if self._has_begun:
            return self.file.read(offset, count)
        return self._contents[offset : offset + count]

    def write(self, offset: int, data: bytes) -> None:
        self.file.write(offset, data)

    def append(self, data: bytes) -> None:
        self.file.append(data)

    def reserve(self, count: int) -> None:
        self.file.reserve(count)

    def has_room(self, count: int) -> bool:
        return self._has_begun and self.file.has_room(count)

    def drop_end_mark(self, mark: bytes) -> None:
        self.file.drop_end_mark(mark)

    def commit(self) -> None:
        if self._has_begun:
            self.file.commit()

    def release(self) -> None:
        if self._has_begun:
            self.file.release()
