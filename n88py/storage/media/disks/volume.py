"""The interface of both file systems. They change their image in memory only."""

from abc import ABC, abstractmethod

from n88py import charset
from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import fault
from n88py.storage.media.directory import Attribute, Entry, System, has_no_folders
from n88py.storage.media.disks.image import Image


class Volume(ABC):
    """Names start at the top of the disk. A file must exist to be read, removed or renamed."""

    system: System

    def __init__(self, image: Image) -> None:
        self.image = image

    @abstractmethod
    def full_name(self, folder: bytes, name: bytes) -> bytes:
        """Returns the full name that `name` means when `folder` is the current one."""

    def key(self, name: bytes) -> bytes:
        """Returns the same value for all the names of one file, even if it does not exist."""
        return name

    @abstractmethod
    def entries(self, folder: bytes) -> list[Entry]: ...

    @abstractmethod
    def find(self, name: bytes) -> Entry | None: ...

    @abstractmethod
    def read(self, name: bytes) -> bytes: ...

    @abstractmethod
    def write(self, name: bytes, data: bytes, attributes: Attribute) -> None: ...

    @abstractmethod
    def remove(self, name: bytes) -> None: ...

    @abstractmethod
    def rename(self, name: bytes, new_name: bytes) -> None: ...

    @abstractmethod
    def set_attributes(self, name: bytes, attributes: Attribute) -> None: ...

    @abstractmethod
    def free(self) -> list[int]:
        """Returns the free clusters that are usable, in the order in which they are taken."""

    @abstractmethod
    def room(self, name: bytes | None) -> int:
        """Returns how many bytes a new file may have, if it replaces any file `name`."""

    def make_folder(self, name: bytes) -> None:
        raise has_no_folders(self.image.name)

    def padded(self, data: bytes) -> bytes:
        """Returns what reading a file gives after `data` has been written to it."""
        return data

    def disk_attributes(self) -> Attribute:
        return Attribute.NONE

    def set_disk_attributes(self, attributes: Attribute) -> None:
        if attributes:
            cause = Message("an MS-DOS disk has no attributes of its own")
            raise fault(Error.FEATURE_NOT_AVAILABLE, self.image.name, cause)

    def full(self) -> BasicError:
        return fault(Error.DISK_FULL, self.image.name, "the disk is full")

    def _directory_full(self) -> BasicError:
        return fault(Error.DISK_FULL, self.image.name, "the disk's directory is full")

    def _bad_chain(self, loops: bool, name: bytes) -> BasicError:
        number, disk, file = Error.BAD_ALLOCATION_TABLE, self.image.name, charset.decode(name)
        if loops:
            return fault(number, disk, "the allocation table loops in the file {}", file)
        return fault(number, disk, "the allocation table is broken in the file {}", file)
