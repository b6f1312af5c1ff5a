"""What every kind of drive can do. Names are the machine's bytes, without a drive prefix."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from contextlib import suppress
from enum import Enum, IntFlag
from pathlib import Path
from typing import NamedTuple

from n88py import charset
from n88py.runtime.errors import BasicError, Error
from n88py.storage.drives.names import fold, split
from n88py.storage.errors import fault

SECTOR = 256
"""The size of a sector, and of a record."""
END_MARK = b"\x1a"
DAMAGED = -1
"""The size of a file whose clusters cannot be followed."""


class Attribute(IntFlag):
    """With the values that a disk's directory gives them."""

    NONE = 0
    MACHINE_CODE = 0x01
    READ_ONLY = 0x10
    ENCIPHERED = 0x20
    VERIFIED = 0x40
    TOKENISED = 0x80


SETTABLE = Attribute.READ_ONLY | Attribute.VERIFIED


class Mode(Enum):
    OUTPUT = "OUTPUT"
    APPEND = "APPEND"
    RANDOM = "RANDOM"


class System(Enum):
    """Whose files a drive holds, which decides the form of what is saved there."""

    HOST = "host"
    MS_DOS = "ms-dos"
    DISK_BASIC = "disk-basic"


class Entry(NamedTuple):
    name: bytes
    size: int | None
    """None for a folder."""
    attributes: Attribute = Attribute.NONE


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


def refusal(number: int, name: bytes, cause: str) -> BasicError:
    return fault(number, charset.decode(name) or '""', cause)


def not_found(name: bytes) -> BasicError:
    return refusal(Error.FILE_NOT_FOUND, name, "there is no such file")


def not_a_file(name: bytes) -> BasicError:
    return refusal(Error.BAD_FILE_NAME, name, "that is not the name of a file")


def no_folder(name: bytes) -> BasicError:
    return refusal(Error.FILE_NOT_FOUND, name, "there is no such folder")


def name_taken(name: bytes) -> BasicError:
    return refusal(Error.FILE_ALREADY_EXISTS, name, "that name is taken")


def folder_in_use(name: bytes) -> BasicError:
    return refusal(Error.BAD_FILE_NAME, name, "that folder is in use")


def has_no_folders(image: object) -> BasicError:
    cause = "disk BASIC's disks and tapes have no folders"
    return fault(Error.FEATURE_NOT_AVAILABLE, image, cause)


def sectors(size: int) -> int:
    return -(-size // SECTOR)


def end_of_text(tail: bytes, mark: bytes = END_MARK) -> int:
    """How many of a file's last bytes are its end mark and what is left over after that."""
    starts = range(0, len(tail), len(mark))
    return next((len(tail) - start for start in starts if tail.startswith(mark, start)), 0)
