"""Tells from a file's name or its first bytes whether it is a program, among files of all kinds."""

import re

from n88py.storage.formats.listing import MAX_LISTING_BYTES
from n88py.storage.formats.tokens import line_chain, protection
from n88py.storage.formats.tokens.dialects import MS_DOS_HEADER, PC88, PC98, PC98_DISK, RESERVED
from n88py.storage.media.directory import SECTOR

HEAD = 1024

_SUFFIXES = (".bas", ".n88")
_NUMBERED = re.compile(rb"\s*(\d{1,5})[ \t]*(?:['*?]|([A-Za-z][\w.]*[$%!#]?)[ \t]*([=(])?)")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def is_named_as_program(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def is_program(head: bytes, size: int) -> bool:
    head = head[:HEAD]
    return size <= MAX_LISTING_BYTES and (_is_listing(head) or _is_tokenised(head))


def _is_listing(head: bytes) -> bool:
    """Looks for statements with rising numbers in the first rows, which a table seldom has."""
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.decode("utf-16", "replace").encode()
    rows = head.removeprefix(_BYTE_ORDER_MARK).partition(b"\x1a")[0].splitlines()
    starts = [_NUMBERED.match(row) for row in rows if row.strip() and row[:2] != b"#!"][:2]
    numbers = [int(start[1]) for start in starts if start and _is_statement(start)]
    return bool(starts) and len(numbers) == len(starts) and numbers == sorted(set(numbers))


def _is_statement(start: re.Match[bytes]) -> bool:
    word = (start[2] or b"").decode().upper()
    return not word or word in RESERVED or bool(start[3])


def _is_tokenised(head: bytes) -> bool:
    """Looks for first lines that are properly linked and hold tokens."""
    if head.isascii():
        return False
    readings = [(head, PC98)] if head.startswith(MS_DOS_HEADER) else []
    for dialect in (PC88, PC98_DISK):
        readings += [(head, dialect), (protection.decipher(head, dialect), dialect)]
    for data, dialect in readings:
        chain = line_chain.split(data, dialect)
        # One or two lines may be chance, unless no more than a sector's padding follows them.
        rest = len(head) - len(line_chain.join(chain.bodies, dialect))
        is_sound = len(chain.bodies) > 2 or (chain.ending == "marked" and rest < SECTOR)
        if is_sound and not b"".join(chain.bodies.values()).isascii():
            return True
    return False
