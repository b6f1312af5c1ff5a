"""LZH archives, unpacked by lhafile's decoder.

Its reader of headers is not used. That refuses a whole archive for the padding that a modem added
or for one member of LHarc's, spoils a kanji that ends in 5Ch, and unpacks past the stated size.
"""

import struct
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import NamedTuple

import lzhlib

from n88py.storage.archives import lh1
from n88py.storage.archives.member import MAX_MEMBERS, Member, Unreadable, decode_names, too_large
from n88py.storage.errors import unreadable

_COMMON = struct.Struct("<2x5sII5xB")
_NAME, _FOLDER_NAME = 1, 2
_FOLDER, _STORED, _LHARC = b"-lhd-", b"-lh0-", b"-lh1-"
_DECODED_BY_LHAFILE = (_STORED, b"-lh5-", b"-lh6-", b"-lh7-")


class _Header(NamedTuple):
    """With the names that the decoder looks for."""

    compress_type: bytes
    compress_size: int
    file_size: int
    CRC: int
    name: bytes
    start: int


def members(data: bytes, name: object) -> list[Member]:
    headers: list[_Header] = []
    position = 0
    # The end is a zero byte, though some archives just stop, or go on with padding.
    while not headers or data[position : position + 3].strip(b"\x1a")[:1] not in b"\0":
        try:
            headers.append(header := _header(data, position))
        except (struct.error, IndexError, ValueError):
            raise unreadable(name, "the LZH archive is damaged or cut short") from None
        if len(headers) > MAX_MEMBERS:
            raise too_large(name)
        position = header.start + header.compress_size
    names = decode_names([header.name for header in headers])
    return [
        Member(text, header.file_size, header.CRC, partial(_unpack, data, header))
        for text, header in zip(names, headers, strict=True)
    ]


def _header(data: bytes, start: int) -> _Header:
    method, packed, size, level = _COMMON.unpack_from(data, start)
    after = start + _COMMON.size
    if level == 2:
        name, checksum_at, end = b"", after, after + 5
    else:
        checksum_at, end = after + 1 + data[after], start + 2 + data[start]
        name = data[after + 1 : checksum_at]
        if (
            level > 2
            or end < checksum_at + 2
            or sum(data[start + 2 : end]) % 256 != data[start + 1]
        ):
            raise ValueError
    extensions, body = _extensions(data, end) if level else ({}, end)
    if level == 1:
        packed -= body - end
    elif level == 2:
        body = max(body, start + _word(data, start))
    if packed < 0 or body + packed > len(data) or method[:2] + method[4:] != b"-l-":
        raise ValueError
    name = (
        extensions.get(_FOLDER_NAME, b"") + b"/" + extensions.get(_NAME, name).partition(b"\0")[0]
    )
    name = name.replace(b"\xff", b"/") + (b"/" if method == _FOLDER else b"")
    return _Header(method, packed, size, _word(data, checksum_at), name, body)


def _extensions(data: bytes, position: int) -> tuple[dict[int, bytes], int]:
    """By type, and where they end. The word before each is its size."""
    found: dict[int, bytes] = {}
    while size := _word(data, position - 2):
        if size < 3 or data[position] in found:
            raise ValueError
        found[data[position]] = data[position + 1 : position + size - 2]
        position += size
    return found, position


def _word(data: bytes, position: int) -> int:
    return data[position] | data[position + 1] << 8


def _unpack(archive: bytes, header: _Header) -> bytes:
    data = archive[header.start : header.start + header.compress_size]
    if header.compress_type == _LHARC:  # The decoder is still wanted, for the checksum.
        data, header = lh1.decode(data, header.file_size), header._replace(compress_type=_STORED)
    if header.compress_type not in _DECODED_BY_LHAFILE:
        method = header.compress_type.decode("latin-1")
        raise Unreadable(f"it is packed by method {method}; unpack the archive first")
    with suppress(RuntimeError):
        session = lzhlib.LZHDecodeSession(BytesIO(data), output := BytesIO(), header)
        while not session.do_next() and session.output_pos <= header.file_size:
            pass
        if (session.output_pos, session.crc16) == (header.file_size, header.CRC):
            return output.getvalue()
    raise Unreadable("it is damaged in the archive")
