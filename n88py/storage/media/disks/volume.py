"""What both file systems can do. They change their image in memory only."""

from abc import ABC, abstractmethod

from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import fault
from n88py.storage.media.directory import Attribute, Entry, System, has_no_folders
from n88py.storage.media.disks.image import Image


class Volume(ABC):
    """A name leads from the top of the disk. One of a file to read or alter must exist."""

    system: System

    def __init__(self, image: Image) -> None:
        self.image = image

    @abstractmethod
    def full_name(self, folder: bytes, name: bytes) -> bytes:
        """What a name that was given in that folder stands for."""

    def key(self, name: bytes) -> bytes:
        """Equal for all the names of one file, whether or not it exists."""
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
        """The usable clusters, in the order in which they are taken."""

    @abstractmethod
    def room(self, name: bytes | None) -> int:
        """How many bytes a file may have if it replaces that one."""

    def make_folder(self, name: bytes) -> None:
        raise has_no_folders(self.image.name)

    def padded(self, data: bytes) -> bytes:
        """What is read from a file that this was written to."""
        return data

    def disk_attributes(self) -> Attribute:
        return Attribute.NONE

    def set_disk_attributes(self, attributes: Attribute) -> None:
        if attributes:
            cause = Message("an MS-DOS disk has no attributes of its own")
            raise fault(Error.FEATURE_NOT_AVAILABLE, self.image.name, cause)

    def full(self, what: str = "the disk") -> BasicError:
        return fault(Error.DISK_FULL, self.image.name, "{} is full", what)

    def _bad_chain(self, loops: bool, name: str) -> BasicError:
        cause = Message(
            "the allocation table {} in the file {}", "loops" if loops else "is broken", name
        )
        return fault(Error.BAD_ALLOCATION_TABLE, self.image.name, cause)
