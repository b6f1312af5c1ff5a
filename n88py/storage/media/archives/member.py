"""What the readers of archives have in common."""

import re
from collections.abc import Callable
from typing import NamedTuple

from n88py import charset
from n88py.runtime.errors import BasicError, Error
from n88py.storage import encodings
from n88py.storage.errors import fault

MAX_ARCHIVE_BYTES = 128 << 20
MAX_UNPACKED_BYTES = 512 << 20
MAX_MEMBERS = 50_000


class Member(NamedTuple):
    name: str
    """The name of a folder ends in a separator."""
    size: int
    checksum: int
    unpack: Callable[[], bytes]
    """Gives no more than `size` bytes. Raises Unreadable."""
    unicode_name: str = ""
    """An LZH archive may have this too, where `name` has lost some characters."""


class Unreadable(Exception):
    """`str()` is the cause."""


def too_large(archive: object) -> BasicError:
    limit = f"{MAX_UNPACKED_BYTES >> 20} MB or {MAX_MEMBERS:,} files"
    return fault(Error.OUT_OF_MEMORY, archive, "it unpacks to more than the limit of {}", limit)


def decode_names(names: list[bytes]) -> list[str]:
    """They are decoded together, since one short name can often be read in several ways."""
    joined = b"\n".join(re.sub(rb"[\0-\x1f]", b"_", name) for name in names)
    decoded = encodings.decode(joined)
    is_converted = decoded.codec and decoded.encoding != "utf-16"
    return (decoded.text if is_converted else charset.decode(joined)).split("\n")[: len(names)]
