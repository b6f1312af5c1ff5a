"""What every kind of drive can do. Names are the machine's bytes, without a drive prefix."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from contextlib import suppress
from enum import Enum
from pathlib import Path

from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import fault
from n88py.storage.media.directory import Attribute, Entry, System, has_no_folders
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
        """Like `append`, it has no effect if it fails."""

    @abstractmethod
    def append(self, data: bytes) -> None:
        """Writes after whatever other processes have appended."""

    @abstractmethod
    def reserve(self, count: int) -> None:
        """Sets room aside for so many more bytes, where a drive can. Raises BasicError."""

    def has_room(self, count: int) -> bool:
        """Whether so many more bytes are sure to fit."""
        return False

    @abstractmethod
    def drop_end_mark(self, mark: bytes) -> None:
        """Cuts the file at an end mark in its last sector."""

    @abstractmethod
    def commit(self) -> None:
        """Makes what was written so far the file's contents. It may be tried again."""

    def checkpoint(self) -> None:
        """Commits, unless that would replace an older file. A later commit reports any failure."""
        if not self.replacing:
            with suppress(BasicError):
                self.commit()

    @property
    @abstractmethod
    def replacing(self) -> bool:
        """Whether the next commit takes the place of an older file."""

    @abstractmethod
    def release(self) -> None:
        """Lets go of the file, and of anything that is not committed."""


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
        """In this letter case if there is such a file or folder, and else in any."""

    def is_file(self, name: bytes) -> bool:
        entry = self.find(name)
        return entry is not None and entry.size is not None

    def identity(self, name: bytes) -> Hashable:
        """Equal for two names of one file."""
        return self.path.resolve(), fold(name)

    def location(self, folder: bytes) -> str:
        """Where the user can find these files."""
        return str(self.path.absolute())

    def program_name(self, name: bytes) -> bytes:
        """The file that LOAD and SAVE mean by this name."""
        last = split(name)[1]
        if self.system is System.DISK_BASIC or not last or b"." in last:
            return name
        plain = self.is_file(name) and not self.is_file(name + b".BAS")
        return name if plain else name + b".BAS"

    def attributes(self, name: bytes | None) -> Attribute:
        """Of a file, or for None of the drive."""
        return Attribute.READ_ONLY

    def free_clusters(self) -> int:
        return 0

    def set_attributes(self, name: bytes | None, attributes: Attribute) -> None:
        raise self.protected()

    def write(
        self, name: bytes, data: bytes, kind: Attribute = Attribute.NONE, by_user: bool = False
    ) -> None:
        """Replaces a whole file at one stroke. It stays executable only if `by_user`."""
        raise self.protected()

    def open(self, name: bytes, mode: Mode) -> Handle:
        raise self.protected()

    def remove(self, name: bytes) -> None:
        raise self.protected()

    def rename(self, name: bytes, new_name: bytes) -> None:
        raise self.protected()

    def change_folder(self, name: bytes) -> None:
        raise has_no_folders(self.path)

    def make_folder(self, name: bytes) -> None:
        raise has_no_folders(self.path)

    def remove_folder(self, name: bytes) -> None:
        raise has_no_folders(self.path)

    def protected(self) -> BasicError:
        return fault(Error.WRITE_PROTECTED, self.path, "the drive is write-protected")
