"""Memory and I/O ports."""

import struct
from typing import Annotated

from n88py.compiler.declarations import (
    Between,
    Byte,
    Effect,
    OwnAddress,
    Unsigned,
    function,
    statement,
)
from n88py.hardware import ports
from n88py.hardware.computer import Computer
from n88py.hardware.memory import DATA_SEGMENT, FREE_SEGMENT
from n88py.keywords.routines import Routines
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.kernels import kernel
from n88py.runtime.numbers import to_signed
from n88py.runtime.variables import Reference
from n88py.storage.files.open_files import Files

_SEGMENT_BYTES = 0x10000
_BYTES_PER_STATEMENT = 16
_START_AND_END = struct.Struct("<HH")
_MICROSOFT_HEADER = struct.Struct("<BHHH")
_SECTOR = 256


@statement("DEF SEG", "DEF SEG[=segment]", example="DEF SEG=&HA000:POKE 0,65")
@kernel
def def_seg(pc: Computer, segment: Unsigned = DATA_SEGMENT) -> None:
    """Chooses the 64 KB, from address segment*16, that PEEK, POKE, BLOAD and BSAVE reach.

    The text is at &HA000, its attributes at &HA200, and the graphics planes at &HA800, &HB000,
    &HB800 and &HE000.
    """
    if not pc.model.segments:
        raise BasicError(Error.FEATURE_NOT_AVAILABLE, "the PC-8801 has no segments")
    pc.memory.segment = segment


@function(
    "PEEK",
    "PEEK(address)",
    example='PRINT "A":DEF SEG=&HA000:PRINT PEEK(0)',
    effects=Effect.ALIASES,
)
@kernel
def peek(pc: Computer, address: Unsigned) -> int:
    """Gives the byte at an address in the segment of DEF SEG."""
    return pc.memory.peek(pc.memory.physical(address))


@statement(
    "POKE", "POKE address,byte", example="DEF SEG=&HA800:POKE 0,&HFF", effects=Effect.ALIASES
)
@kernel
def poke(pc: Computer, address: Unsigned, value: Byte) -> None:
    """Writes a byte at an address in the segment of DEF SEG."""
    pc.memory.poke(pc.memory.physical(address), value)


@function(
    "VARPTR", "VARPTR(variable[,0|1])", example="A%=258:DEF SEG=VARPTR(A%,1):PRINT PEEK(VARPTR(A%))"
)
def varptr(pc: Computer, variable: Reference, wants_segment: int = 0) -> int:
    """Gives the address of a variable or an element, or with 1 its segment."""
    segment, offset = pc.memory.variables.locate(variable)
    return to_signed(segment if wants_segment else offset)


@function("SEGPTR", "SEGPTR(area)", example="DEF SEG=SEGPTR(2):POKE 0,1")
def segptr(area: Annotated[int, Between(0, 7)]) -> int:
    """Gives the segment of one of BASIC's areas. Here they are all plain memory, 16 KB apart."""
    return to_signed(FREE_SEGMENT + area * 0x400)


@statement(
    "BSAVE",
    "BSAVE file$,address,length",
    example='DEF SEG=&HA800:BSAVE "BLUE.BIN",0,32000',
    effects=Effect.ALIASES | Effect.FILES,
    paths=(0,),
)
def bsave(pc: Computer, files: Files, name: bytes, address: Unsigned, length: Unsigned) -> None:
    """Saves bytes of memory, such as a plane of the picture, to a file."""
    if not 0 < length <= _SEGMENT_BYTES - address:
        raise illegal("the length must be at least 1, and end within the segment")
    data = pc.memory.read(pc.memory.physical(address), length)
    files.write_file(name, memory_file(address, data, needs_header=not pc.model.segments))
    pc.clock.spend(length / _BYTES_PER_STATEMENT)


@statement(
    "BLOAD",
    "BLOAD file$[,address][,R]",
    example='DEF SEG=&HA800:BSAVE "BLUE.BIN",0,32000\nDEF SEG=&HB000:BLOAD "BLUE.BIN"',
    effects=Effect.ALIASES | Effect.FILES,
    paths=(0,),
)
def bload(
    pc: Computer,
    files: Files,
    routines: Routines,
    here: OwnAddress,
    name: bytes,
    address: Unsigned | None = None,
    run: str = "",
) -> None:
    """Loads what BSAVE saved, by default at the address that it came from. R then calls it."""
    if name.lower().lstrip(b"0123456789:").startswith(b"@exst"):
        return  # This PC-8801 file adds the CMD statements, which are built in here.
    if run not in ("", "R"):
        raise BasicError(Error.SYNTAX, "expected R")
    saved_at, data = _split_header(files.read_file(name), padded=not pc.model.segments)
    address = saved_at if address is None else address
    if address + len(data) > _SEGMENT_BYTES:
        raise illegal("{} bytes do not fit between that address and the segment's end", len(data))
    if not routines.is_resumed(here):
        pc.memory.write(pc.memory.physical(address), data)
        pc.clock.spend(len(data) / _BYTES_PER_STATEMENT)
    if run:
        routines.call(here, address)


def memory_file(address: int, data: bytes, needs_header: bool = False) -> bytes:
    """Returns what BSAVE writes. On MS-DOS that has a header only if BLOAD would misread it."""
    if needs_header or _split_header(data, False) != (address, data):
        return _START_AND_END.pack(address, (address + len(data)) % _SEGMENT_BYTES) + data
    return data


def _split_header(file: bytes, padded: bool) -> tuple[int, bytes]:
    """Returns a file's address and data. A header counts only if it gives the file's length."""
    headers = []
    if len(file) > _MICROSOFT_HEADER.size and file[0] in (0xFD, 0xFE):
        _, _, start, length = _MICROSOFT_HEADER.unpack_from(file)
        headers.append((_MICROSOFT_HEADER.size, start, length))
    if len(file) > _START_AND_END.size:
        start, end = _START_AND_END.unpack_from(file)
        headers.append((_START_AND_END.size, start, (end - start) % _SEGMENT_BYTES))
    for size, start, length in headers:
        if length and 0 <= len(file) - size - length < (_SECTOR if padded else 1):
            return start, file[size : size + length]
    return 0, file


@function(
    "INP",
    "INP(port)",
    example='IF (INP(&HE9) AND 64)=0 THEN PRINT "SPACE IS DOWN"',
    effects=Effect.POLLS,
    idle=lambda port: 255 if ports.is_key_row(port) else None,
)
def inp(pc: Computer, port: Unsigned) -> int:
    """Reads a port. &HE0 to &HEC are the rows of the keyboard, where a key that is down reads 0."""
    return ports.read_port(pc, port)


@statement("OUT", "OUT port,byte", example="OUT &HA4,1:OUT &HA4,0", effects=Effect.SWITCHES)
def out(pc: Computer, port: Unsigned, value: Byte) -> None:
    """Writes to a port. The ports of the palette, graphics banks, GRCG and sound work."""
    ports.write_port(pc, port, value)


@statement(
    "WAIT",
    "WAIT port,mask[,flip]",
    example="WAIT &HA0,&H20,&H20:WAIT &HA0,&H20",
    effects=Effect.WAITS,
)
def wait(pc: Computer, port: Unsigned, mask: Byte, flip: Byte = 0) -> None:
    """Waits until (INP(port) XOR flip) AND mask is not 0.

    The example waits for the next vertical sync, which comes 56.42 times a second.
    """
    ports.await_port(pc, port, mask, flip)
