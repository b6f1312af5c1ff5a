"""Finds and reads the headers of an LZH archive, of levels 0 to 3.

lhafile's reader of headers is not used. It refuses a whole archive for the padding that a modem
added or for one member of LHarc's, and it spoils a kanji that ends in 5Ch.
"""

import re
import struct
from collections.abc import Iterator
from mmap import mmap
from typing import NamedTuple

Contents = bytes | mmap

MAX_PREFIX_BYTES = 256 << 10
"""The first header is looked for only this far past any program, much as lhasa does."""

_COMMON = struct.Struct("<2x5sII5xB")
_METHOD_AT = 2
_METHOD = re.compile(rb"-(?:lh.|lz.|pm\d)-", re.S)
_LIKE_A_HEADER = re.compile(_METHOD.pattern + rb"(?!\0{13}).{3}[\0-\7].{9}[\0-\3]", re.S)
"""This needs a size and a level after the method, since an unpacker's own strings name methods."""
_NAME, _FOLDER, _UTF16_NAME, _UTF16_FOLDER = 0x01, 0x02, 0x44, 0x45
_FOLDER_METHOD = b"-lhd-"


class Header(NamedTuple):
    method: bytes
    size: int
    checksum: int
    start: int
    end: int
    """The packed bytes lie from `start` to `end`."""
    system: bytes
    """One letter tells which system packed the file. A header of level 0 has none."""
    name: bytes
    """The name includes the folders, with a slash after each."""
    unicode_folder: str
    unicode_name: str
    """Where these two are not empty, they are more exact than the parts of `name`."""


def first(data: Contents, program_size: int) -> int | None:
    """Finds the first header. A program, or a note from a download, may come before it."""
    if _METHOD.match(data, _METHOD_AT):
        return 0
    found = _LIKE_A_HEADER.search(data, program_size + _METHOD_AT, program_size + MAX_PREFIX_BYTES)
    return found.start() - _METHOD_AT if found else None


def read(data: Contents, position: int) -> Iterator[Header]:
    """Raises ValueError if the archive is damaged, and EOFError if it is cut short."""
    while True:
        try:
            header = _header(data, position)
        except (struct.error, IndexError):
            raise EOFError from None
        yield header
        position = header.end
        # The end is a zero byte, though some archives just stop, or go on with padding.
        if data[position : position + 3].strip(b"\x1a")[:1] in b"\0":
            return


def _header(data: Contents, start: int) -> Header:
    method, packed, size, level = _COMMON.unpack_from(data, start)
    after = start + _COMMON.size
    if level > 3 or not _METHOD.match(method):
        raise ValueError
    if level < 2:
        checksum_at, body = after + 1 + data[after], start + 2 + data[start]
        name = data[after + 1 : checksum_at]
        if body < checksum_at + 2 or sum(data[start + 2 : body]) % 256 != data[start + 1]:
            raise ValueError
        end = body + packed  # At level 1, the packed size counts the extensions too.
        extensions, body = _extensions(data, body - 2, 2) if level else ({}, body)
    else:
        name, checksum_at = b"", after
        width, size_at, chain = (2, start, after + 3) if level == 2 else (4, after + 3, after + 7)
        extensions, body = _extensions(data, chain, width)
        body = max(body, start + _number(data, size_at, width))
        end = body + packed
    if end < body:
        raise ValueError
    if end > len(data):
        raise EOFError
    name = extensions.get(_FOLDER, b"") + b"/" + extensions.get(_NAME, name).partition(b"\0")[0]
    return Header(
        method,
        size,
        _number(data, checksum_at, 2),
        body,
        end,
        data[checksum_at + 2 : checksum_at + 3] if level else b"",
        name.replace(b"\xff", b"/") + b"/" * (method == _FOLDER_METHOD),
        _from_utf16(extensions.get(_UTF16_FOLDER, b"")),
        _from_utf16(extensions.get(_UTF16_NAME, b"")),
    )


def _extensions(data: Contents, position: int, width: int) -> tuple[dict[int, bytes], int]:
    """Returns the extensions by type, and their end. Each starts with a size of `width` bytes."""
    found: dict[int, bytes] = {}
    while size := _number(data, position, width):
        kind = data[position + width]
        if size <= width or kind in found:
            raise ValueError
        found[kind] = data[position + width + 1 : position + size]
        position += size
    return found, position + width


def _number(data: Contents, position: int, width: int) -> int:
    return int(struct.unpack_from("<H" if width == 2 else "<I", data, position)[0])


def _from_utf16(name: bytes) -> str:
    return name.decode("utf-16-le", "replace").partition("\0")[0].replace("\uffff", "/")
