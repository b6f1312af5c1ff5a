"""Tells a self-extracting archive from any other machine-code program.

The archive must follow the program and reach the end of the file, or it is only a program's data.
"""

import re
import struct
from contextlib import suppress

from n88py.storage.media.archives import lzh_headers
from n88py.storage.media.archives.lzh_headers import Contents

_DOS_HEADER = struct.Struct("<2sHH54xI")
_DOS_PAGE = 512
_WINDOWS_HEADER = struct.Struct("<4s2xH12xH2x")
_SECTION = struct.Struct("<16xII16x")
_PADDING = re.compile(rb"[\0\x1a]*")
_ZIP_END = struct.Struct("<12xI4xH")
_LONGEST_ZIP_END = _ZIP_END.size + 0xFFFF


def program_size(data: Contents) -> int:
    """Returns how much of an .EXE file MS-DOS or Windows loads, or 0 for any other file."""
    header = data[: _DOS_HEADER.size].ljust(_DOS_HEADER.size)
    mark, last_page, pages, windows_at = _DOS_HEADER.unpack(header)
    if mark != b"MZ":
        return 0
    size = max(0, pages * _DOS_PAGE - -last_page % _DOS_PAGE)
    with suppress(struct.error):
        mark, sections, skipped = _WINDOWS_HEADER.unpack_from(data, windows_at)
        table = windows_at + _WINDOWS_HEADER.size + skipped
        for index in range(sections if mark == b"PE\0\0" else 0):
            length, start = _SECTION.unpack_from(data, table + index * _SECTION.size)
            size = max(size, start + length)
    return size


def is_lzh(data: Contents) -> bool:
    if (start := lzh_headers.first(data, program_size(data))) is None:
        return False
    try:
        end = max(header.end for header in lzh_headers.read(data, start))
    except EOFError:
        return True  # The archive is cut short, and opening it will say so.
    except ValueError:
        return False
    return bool(_PADDING.fullmatch(data, end))


def is_zip(data: Contents) -> bool:
    end = data.rfind(b"PK\5\6", max(program_size(data), len(data) - _LONGEST_ZIP_END))
    if not 0 <= end <= len(data) - _ZIP_END.size:
        return False
    directory_size, comment_size = _ZIP_END.unpack_from(data, end)
    start = end - directory_size
    has_directory = start >= 0 and data[start : start + 4] == b"PK\1\2"
    return has_directory and bool(_PADDING.fullmatch(data, end + _ZIP_END.size + comment_size))
