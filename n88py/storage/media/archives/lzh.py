"""LZH archives, unpacked by lhafile's decoder."""

import re
import struct
from contextlib import suppress
from functools import partial
from io import BytesIO
from itertools import islice
from types import SimpleNamespace

import lzhlib

from n88py.messages import Message
from n88py.storage.errors import unreadable
from n88py.storage.media.archives import lh1, lzh_headers, member, self_extracting
from n88py.storage.media.archives.lzh_headers import Header
from n88py.storage.media.archives.member import MAX_MEMBERS, Member, Unreadable

_STORED, _LHARC = b"-lh0-", b"-lh1-"
_DECODED_AS = {
    **dict.fromkeys((_STORED, b"-lz4-", b"-pm0-"), _STORED),
    _LHARC: _STORED,  # We decode this one first, and lhafile only works out its checksum.
    **dict.fromkeys((b"-lh4-", b"-lh5-"), b"-lh5-"),
    b"-lh6-": b"-lh6-",
    b"-lh7-": b"-lh7-",
}
"""This gives the method that lhafile is told to use for each method that we read."""
_MACINTOSH, _LHARK = b"m", b" "
_MACBINARY = struct.Struct(">B82xII37x")


def members(data: bytes, name: object) -> list[Member]:
    start = lzh_headers.first(data, self_extracting.program_size(data))
    if start is None:
        limit = lzh_headers.MAX_PREFIX_BYTES >> 10
        raise unreadable(name, "it is damaged, or no LZH archive starts in its first {} KB", limit)
    try:
        headers = list(islice(lzh_headers.read(data, start), MAX_MEMBERS + 1))
    except (ValueError, EOFError):
        raise unreadable(name, "the LZH archive is damaged or cut short") from None
    if len(headers) > MAX_MEMBERS:
        raise member.too_large(name)
    names = member.decode_names([header.name for header in headers])
    return [_member(data, header, text) for header, text in zip(headers, names, strict=True)]


def _member(archive: bytes, header: Header, name: str) -> Member:
    unpack = partial(_unpack, archive, header)
    return Member(name, header.size, header.checksum, unpack, _unicode_name(name, header))


def _unicode_name(plain: str, header: Header) -> str:
    """A header has Unicode only for the part of a name that its plain characters cannot spell."""
    if not (header.unicode_folder or header.unicode_name):
        return ""
    *folders, last = re.split(r"[/\\]", plain)
    return f"{header.unicode_folder or '/'.join(folders)}/{last and (header.unicode_name or last)}"


def _unpack(archive: bytes, header: Header) -> bytes:
    if header.method not in _DECODED_AS:
        raise member.unknown_method(header.method.decode("latin-1"))
    data = archive[header.start : header.end]
    if header.method == _LHARC:
        data = lh1.decode(data, header.size)
    facts = SimpleNamespace(
        compress_type=_DECODED_AS[header.method],
        compress_size=header.end - header.start,
        file_size=header.size,
        CRC=header.checksum,
    )
    with suppress(RuntimeError):
        session = lzhlib.LZHDecodeSession(BytesIO(data), output := BytesIO(), facts)
        # Left to itself, the decoder would go on past the stated size.
        while not session.do_next() and session.output_pos <= header.size:
            pass
        if (session.output_pos, session.crc16) == (header.size, header.checksum):
            data = output.getvalue()
            return _without_macbinary(data) if header.system == _MACINTOSH else data
    if (header.method, header.system) == (b"-lh7-", _LHARK):
        cause = Message("it is packed by LHARK's own kind of -lh7-; unpack the archive first")
        raise Unreadable(cause)
    raise Unreadable(member.DAMAGED)


def _without_macbinary(data: bytes) -> bytes:
    """MacLHA may put a header before a file and its resources after it, each in 128-byte blocks."""
    block = _MACBINARY.size
    version, size, resources = _MACBINARY.unpack(data[:block].ljust(block))
    is_wrapped = not version and 0 <= len(data) - (block + size + resources) < 2 * block
    return data[block : block + size] if is_wrapped else data
