"""What every kind of drive can do. Names are the machine's bytes, without a drive prefix."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from contextlib import suppress
from enum import Enum
from pathlib import Path

from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import fault
from n88py.storage.media import directory
from n88py.storage.media.directory import Attribute, Entry, System
from n88py.storage.media.names import fold, split


class Mode(Enum):
    OUTPUT = "OUTPUT"
    APPEND = "APPEND"
    RANDOM = "RANDOM"


class Handle(ABC):
    """A file that is open for writing."""

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def read(self, offset: int, count: int) -> bytes: ...

    @abstractmethod
    def write(self, offset: int, data: bytes) -> None:
        """A write that fails has no effect. The same holds for `append`."""

    @abstractmethod
    def append(self, data: bytes) -> None:
        """Writes after whatever other processes have appended."""

    @abstractmethod
    def reserve(self, count: int) -> None:
        """Sets aside room for `count` more bytes if the drive can, or raises Disk full."""

    def has_room(self, count: int) -> bool:
        """Returns whether `count` more bytes are sure to fit."""
        return False

    @abstractmethod
    def drop_end_mark(self, mark: bytes) -> None:
        """Cuts the file at an end mark in its last sector."""

    @abstractmethod
    def commit(self) -> None:
        """Makes what has been written the file's contents. A failed commit may be tried again."""

    def checkpoint(self) -> None:
        """Commits, unless that would replace an older file. A later commit reports any failure."""
        if not self.replacing:
            with suppress(BasicError):
                self.commit()

    @property
    @abstractmethod
    def replacing(self) -> bool:
        """Returns whether the next commit will replace an older file."""

    @abstractmethod
    def release(self) -> None:
        """Closes the file, and discards whatever has not been committed."""


class Drive(ABC):
    """By default a drive has no folders and cannot be changed."""

    system = System.HOST

    def __init__(self, path: Path, read_only: bool) -> None:
        self.path = path
        self.read_only = read_only

    @abstractmethod
    def entries(self, folder: bytes = b"") -> list[Entry]: ...

    @abstractmethod
    def read(self, name: bytes) -> bytes: ...

    @abstractmethod
    def find(self, name: bytes) -> Entry | None:
        """Finds a file or a folder in any letter case, but prefers an exact match."""

    def is_file(self, name: bytes) -> bool:
        entry = self.find(name)
        return entry is not None and entry.size is not None

    def file_entry(self, name: bytes) -> Entry:
        entry = self.find(name)
        if not entry or entry.size is None:
            raise directory.not_a_file(name) if entry else directory.not_found(name)
        return entry

    def identity(self, name: bytes) -> Hashable:
        """Returns a value that is the same for all the names of one file."""
        return self.path.resolve(), fold(name)

    def location(self, folder: bytes) -> str:
        """Returns the path at which the user can find this folder."""
        return str(self.path.absolute())

    def program_name(self, name: bytes) -> bytes:
        """Returns the name that LOAD and SAVE use, which may have .BAS added."""
        last = split(name)[1]
        if self.system is System.DISK_BASIC or not last or b"." in last:
            return name
        plain = self.is_file(name) and not self.is_file(name + b".BAS")
        return name if plain else name + b".BAS"

    def attributes(self, name: bytes | None) -> Attribute:
        """Returns the attributes of a file, or those of the drive if `name` is None."""
        return Attribute.READ_ONLY

    def free_clusters(self) -> int:
        return 0

    def set_attributes(self, name: bytes | None, attributes: Attribute) -> None:
        raise self.protected()

    def write(
        self, name: bytes, data: bytes, kind: Attribute = Attribute.NONE, by_user: bool = False
    ) -> None:
        """Replaces a whole file in one step. The file stays executable only if `by_user`."""
        raise self.protected()

    def open(self, name: bytes, mode: Mode) -> Handle:
        raise self.protected()

    def remove(self, name: bytes) -> None:
        raise self.protected()

    def rename(self, name: bytes, new_name: bytes) -> None:
        raise self.protected()

    def current_folder(self) -> bytes:
        """Returns the current folder's name from the top, which is empty at the top itself."""
        return b""

    def change_folder(self, name: bytes) -> None:
        raise directory.has_no_folders(self.path)

    def make_folder(self, name: bytes) -> None:
        raise directory.has_no_folders(self.path)

    def remove_folder(self, name: bytes) -> None:
        raise directory.has_no_folders(self.path)

    def protected(self) -> BasicError:
        return fault(Error.WRITE_PROTECTED, self.path, "the drive is write-protected")
