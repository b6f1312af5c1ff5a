"""The entries that any drive lists, and the errors in looking for a file."""

from enum import Enum, IntFlag
from typing import NamedTuple

from n88py import charset
from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import fault

SECTOR = 256
"""Disk BASIC's sectors and the records of random files both have this size."""
END_MARK = b"\x1a"
DAMAGED = -1
"""This stands for the size of a file whose chain of clusters is broken."""


class Attribute(IntFlag):
    """The values are those in disk BASIC's directory."""

    NONE = 0
    MACHINE_CODE = 0x01
    READ_ONLY = 0x10
    ENCIPHERED = 0x20
    VERIFIED = 0x40
    TOKENISED = 0x80


SETTABLE = Attribute.READ_ONLY | Attribute.VERIFIED


class System(Enum):
    """The system whose files a drive holds. It decides the form of what is saved there."""

    HOST = "host"
    MS_DOS = "ms-dos"
    DISK_BASIC = "disk-basic"


class Entry(NamedTuple):
    name: bytes
    size: int | None
    """A folder's size is None."""
    attributes: Attribute = Attribute.NONE


def refusal(number: int, name: bytes, template: str, *arguments: object) -> BasicError:
    return fault(number, charset.decode(name) or '""', template, *arguments)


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
    return fault(Error.FEATURE_NOT_AVAILABLE, image, "disk BASIC's disks and tapes have no folders")


def sectors(size: int) -> int:
    return -(-size // SECTOR)


def end_of_text(tail: bytes, mark: bytes = END_MARK) -> int:
    """Counts the last bytes of a file that are its end mark and the leftovers after that."""
    starts = range(0, len(tail), len(mark))
    return next((len(tail) - start for start in starts if tail.startswith(mark, start)), 0)
