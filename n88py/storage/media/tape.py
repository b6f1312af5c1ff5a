"""Finds the programs on a CMT or T88 tape image."""

import re
import struct

from n88py.runtime.errors import Error
from n88py.storage.errors import fault
from n88py.storage.media.foreign import Z80, refusal_for

SUFFIXES = (".t88", ".cmt")

_T88 = b"PC-8801 Tape Image(T88)\0"
_END_BLOCK, _DATA_BLOCK = 0x0000, 0x0101
_DATA_HEADER = 12
# A tokenised program starts with ten D3h and a listing with several 9Ch. Then comes the name.
_HEADER = rb"(?s)(?:\xd3{10}|(\x9c{6,}+))(.{6})"
_PROGRAM_END = bytes(9)


def is_tape(data: bytes) -> bool:
    has_header = re.match(rb"[\0\xff]*+(?:\xd3{10}|\x9c{6})", data)
    return data.startswith(_T88) or bool(has_header) or _is_machine_code(data)


def files(data: bytes, name: object) -> list[tuple[bytes, bytes]]:
    """Returns the name and contents of each program, in order."""
    stream = _t88_stream(data, name) if data.startswith(_T88) else data
    found = []
    position = 0
    while header := re.compile(_HEADER).search(stream, position):
        mark = b"\x1a" if header[1] else _PROGRAM_END
        end = stream.find(mark, header.end())
        position = len(stream) if end < 0 else end + len(mark)
        found.append((header[2].rstrip(b"\0 "), stream[header.end() : position]))
    if not found and _is_machine_code(stream):
        raise refusal_for(Z80, name)
    if not found:
        raise fault(Error.TAPE_READ, name, "the tape holds no BASIC program")
    return found


def _is_machine_code(stream: bytes) -> bool:
    """The machine's monitor writes a colon, an address and a checksum, and then similar blocks."""
    start = re.match(rb"(?s)[\0\xff]*+:(...):(.)", stream)
    if not start:
        return False
    block = stream[start.start(2) :][: start[2][0] + 2]
    return sum(start[1]) % 256 == sum(block) % 256 == 0


def _t88_stream(data: bytes, name: object) -> bytes:
    parts: list[bytes] = []
    position = len(_T88)
    while position + 4 <= len(data):
        tag, length = struct.unpack_from("<HH", data, position)
        start, position = position + 4, position + 4 + length
        if tag == _END_BLOCK:
            return b"".join(parts)
        if tag == _DATA_BLOCK:
            count = int.from_bytes(data[start + 8 : start + 10], "little")
            parts.append(data[start + _DATA_HEADER : position][:count])
    if position != len(data):
        raise fault(Error.TAPE_READ, name, "the T88 tape image is cut short")
    return b"".join(parts)
