"""The parts that the readers of ZIP and LZH archives share."""

import re
from collections.abc import Callable
from typing import NamedTuple

from n88py import charset
from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage import encodings
from n88py.storage.errors import fault

MAX_ARCHIVE_BYTES = 128 << 20
MAX_UNPACKED_BYTES = 512 << 20
MAX_MEMBERS = 50_000
DAMAGED = Message("it is damaged in the archive")


class Member(NamedTuple):
    name: str
    """The name of a folder ends in a separator."""
    size: int
    checksum: int
    unpack: Callable[[], bytes]
    """This returns at most `size` bytes, or raises Unreadable."""
    unicode_name: str = ""
    """An LZH archive may give this name too, if `name` has lost some characters."""


class Unreadable(Exception):
    """A member cannot be unpacked. The argument is a Message that says why."""


def unknown_method(method: object) -> Unreadable:
    return Unreadable(Message("it is packed by method {}; unpack the archive first", method))


def too_large(archive: object) -> BasicError:
    limits = MAX_UNPACKED_BYTES >> 20, MAX_MEMBERS
    cause = Message("it unpacks to more than the limit of {} MB or {:,} files", *limits)
    return fault(Error.OUT_OF_MEMORY, archive, cause)


def decode_names(names: list[bytes]) -> list[str]:
    """Decodes the names together, since one short name often fits several encodings."""
    joined = b"\n".join(re.sub(rb"[\0-\x1f]", b"_", name) for name in names)
    decoded = encodings.decode(joined)
    is_converted = decoded.codec and decoded.encoding != "utf-16"
    return (decoded.text if is_converted else charset.decode(joined)).split("\n")[: len(names)]
