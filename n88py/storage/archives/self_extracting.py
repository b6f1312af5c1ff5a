"""Tells a self-extracting archive from any other machine-code program.

Its archive comes after the program and goes on to the end of the file. Bytes of an archive that
lie anywhere else are only a program's data.
"""

import re
import struct

from n88py.storage.archives import lzh_headers
from n88py.storage.archives.lzh_headers import Contents

_EXE_HEADER = struct.Struct("<2sHH")
_EXE_PAGE = 512
_PADDING = re.compile(rb"[\0\x1a]*")
_ZIP_END = struct.Struct("<12xI4xH")
_LONGEST_ZIP_END = _ZIP_END.size + 0xFFFF


def program_size(data: Contents) -> int:
    """How much of an .EXE file MS-DOS loads. Any other file does not say, and gives 0."""
    mark, last_page, pages = _EXE_HEADER.unpack(data[: _EXE_HEADER.size].ljust(_EXE_HEADER.size))
    return max(0, pages * _EXE_PAGE - -last_page % _EXE_PAGE) if mark == b"MZ" else 0


def is_lzh(data: Contents) -> bool:
    if (start := lzh_headers.first(data, program_size(data))) is None:
        return False
    try:
        end = max(header.end for header in lzh_headers.read(data, start))
    except EOFError:
        return True  # It is cut short, and opening it will say so.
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
