"""ZIP archives."""

import struct
import zipfile
import zlib
from functools import partial
from io import BytesIO

from n88py.messages import Message
from n88py.storage.errors import unreadable
from n88py.storage.media.archives import member
from n88py.storage.media.archives.member import MAX_MEMBERS, Member, Unreadable

_ENCRYPTED, _UTF8 = 0x1, 0x800
_DIRECTORY_ENTRY = b"PK\1\2"
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""With any other method, zipfile may unpack without limit before it looks at the size."""
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, NotImplementedError,
    OverflowError,
)  # fmt: skip


def members(data: bytes, name: object) -> list[Member]:
    if data.count(_DIRECTORY_ENTRY) > MAX_MEMBERS:
        raise member.too_large(name)
    try:
        archive = zipfile.ZipFile(BytesIO(data))
    except _DAMAGE:
        raise unreadable(name, "the ZIP archive is damaged or cut short") from None
    infos = archive.infolist()
    # zipfile takes a name that is not marked as UTF-8 for code page 437.
    unmarked = [info.orig_filename for info in infos if not info.flag_bits & _UTF8]
    decoded = iter(member.decode_names([text.encode("cp437") for text in unmarked]))
    return [
        Member(
            info.orig_filename if info.flag_bits & _UTF8 else next(decoded),
            info.file_size,
            info.CRC,
            partial(_unpack, archive, info),
        )
        for info in infos
    ]


def _unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise Unreadable(Message("it has a password; unpack the archive first"))
    if info.compress_type not in _SAFE_METHODS:
        raise member.unknown_method(info.compress_type)
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except _DAMAGE:
        raise Unreadable(member.DAMAGED) from None
