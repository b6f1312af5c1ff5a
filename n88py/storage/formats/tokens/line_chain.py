"""The chain of lines in a tokenised program."""

import re
import struct
from typing import Literal, NamedTuple

from n88py.runtime.code_address import LAST_LINE
from n88py.storage.formats.listing import MAX_LINE_BYTES
from n88py.storage.formats.tokens.dialects import MS_DOS_HEADER, PC88, PC98, Dialect

_HEAD = struct.Struct("<HH")
_LONGEST_RECORD = 5 * MAX_LINE_BYTES
"""A tokenised line can be longer than its text, because a constant can take more bytes."""
_PC88_PART = rb"""
    [\x0b-\x0e\x1c].. | \x0f. | \x1d.{4} | \x1f.{8} | \xff[^\0] | "[^"\0]*+"? | \x8f[^\0]*+
  | \x84(?:[^":\0]|"[^"\0]*+"?)*+ | [^\0]
"""
_PC88_BODY = re.compile(rb"(?:%s)*+" % _PC88_PART, re.VERBOSE | re.DOTALL)
_PC98_BODY = re.compile(
    rb"""(?: [\x0b-\x0e\x1c].. | \x0f. | \x1d.{4} | \x1f.{8} | \xff[^\0] | "[^"\0]*+"?
           | [A-Z].[\w.]*+ | \x91(?:[^":\0]|"[^"\0]*+"?)*+ | \0(?:'|REM)[^\0]*+ | [^\0] )*+""",
    re.VERBOSE | re.DOTALL,
)
_FEWEST_TO_JUDGE = 10
"""Any bytes may look like the first few lines of a damaged program."""
_N_BASIC_ADDRESSES = (0x8021, 0xC021)
_N_BASIC_APOSTROPHE = b":\x8f\xe4"
_N_BASIC_CONSOLE = b"\x9f"
_N_BASIC_STATEMENT = rb"""
    [\xa0\xd5][ ]*[\x0f\x11-\x1a]   # WIDTH or LOCATE and a number, which are our TRON and BSAVE
  | \x82[^:\xdc]*\xd7              # FOR and TO, which is our BEEP
  | \x8b[^:\xdd]*\xd8              # IF and THEN, which is our ROLL
"""


class Chain(NamedTuple):
    bodies: dict[int, bytes]
    ending: Literal["marked", "unmarked", "cut short", "damaged"]
    """A chain is unmarked if the file just stops after a line."""

    @property
    def whole(self) -> bool:
        return self.ending in ("marked", "unmarked")


def split(data: bytes, dialect: Dialect) -> Chain:
    """Follows the chain as far as it holds. What follows its end is left over from memory."""
    base = _base_address(data) if dialect is PC88 else 1
    chain = _follow(data, dialect, base)
    if base != 1 and len(chain.bodies) < 2:
        # Any bytes make one line at some address, so nothing else may be in the file.
        alone = join(chain.bodies, dialect)[2:].rstrip(b"\0") == data[2:].rstrip(b"\0")
        if not (alone and chain.ending == "marked"):
            return _follow(data, dialect, 1)
    return chain


def _follow(data: bytes, dialect: Dialect, base: int) -> Chain:
    position = len(MS_DOS_HEADER) if dialect is PC98 else 0
    bodies: dict[int, bytes] = {}
    last = -1
    while head := data[position : position + _HEAD.size]:
        link, number = _HEAD.unpack(head.ljust(_HEAD.size, b"\0"))
        # The PC-88 gives the address of the next line, and the PC-98 the length of this one.
        length = (link - base - position) & 0xFFFF if dialect is PC88 else link
        end = position + length
        plausible = last < number <= LAST_LINE and _HEAD.size < length <= _LONGEST_RECORD
        if link and plausible and data[end - 1 : end] == b"\0":
            bodies[number] = data[position + _HEAD.size : end - 1]
            position, last = end, number
        elif not link or (dialect is not PC88 and _is_pc98_end(head, bool(bodies), plausible)):
            return Chain(bodies, "marked")
        elif len(head) < _HEAD.size or (plausible and end > len(data)):
            return Chain(bodies, "cut short")
        else:
            return Chain(bodies, "damaged")
    return Chain(bodies, "unmarked")


def scan(data: bytes, dialect: Dialect) -> Chain:
    """Finds the end of each line from its tokens, as the original did when it rebuilt the links."""
    position = len(MS_DOS_HEADER) if dialect is PC98 else 0
    bodies: dict[int, bytes] = {}
    last = -1
    while head := data[position : position + _HEAD.size]:
        link, number = _HEAD.unpack(head.ljust(_HEAD.size, b"\0"))
        if not link or (dialect is PC98 and data[position:].rstrip(b"\0") == b"\x1a"):
            return Chain(bodies, "marked")
        body = (_PC88_BODY if dialect is PC88 else _PC98_BODY).match(data, position + _HEAD.size)
        if not (body and body[0] and last < number <= LAST_LINE) or body.end() >= len(data):
            break
        bodies[number], position, last = body[0], body.end() + 1, number
    return Chain(bodies, "damaged")


def is_n_basic(data: bytes, chain: Chain) -> bool:
    """Returns whether a chain has N-BASIC's tokens. The PC-8001 shares the PC-88's layout."""
    if not chain.whole and len(chain.bodies) < _FEWEST_TO_JUDGE:
        return False
    bodies, address = chain.bodies.values(), _base_address(data)
    # Its CONSOLE has the token of our ELSE, which starts no line.
    if any(body.lstrip().startswith(_N_BASIC_CONSOLE) for body in bodies):
        return True
    if address == 1:
        return False
    # Of a string, a constant or DATA, only the first byte is left.
    parts = (re.findall(_PC88_PART, body, re.VERBOSE | re.DOTALL) for body in bodies)
    tokens = b":".join(bytes(part[0] for part in line) for line in parts)
    if address not in _N_BASIC_ADDRESSES:
        return bool(re.search(_N_BASIC_STATEMENT, tokens, re.VERBOSE))
    # The two languages have the same tokens up to CONT, and for the operators.
    has_apostrophe = any(_N_BASIC_APOSTROPHE in body for body in bodies)
    return has_apostrophe or bool(re.search(rb"[\x9a-\xef]", tokens))


def join(bodies: dict[int, bytes], dialect: Dialect) -> bytes:
    data = bytearray(MS_DOS_HEADER if dialect is PC98 else b"")
    for number, body in sorted(bodies.items()):
        length = _HEAD.size + len(body) + 1
        link = (1 + len(data) + length) & 0xFFFF if dialect is PC88 else length
        data += _HEAD.pack(link, number) + body + b"\0"
    return bytes(data) + (b"\x1a" if dialect is PC98 else b"\0\0")


def _is_pc98_end(head: bytes, after_a_line: bool, plausible: bool) -> bool:
    """Line number 0 ends a program, and so does Ctrl-Z, unless it is a line's length of 26."""
    if head[0] == 0x1A:
        return len(head) == 1 or not (plausible and head[1] == 0)
    return after_a_line and head[2:] == b"\0\0"


def _base_address(data: bytes) -> int:
    """Returns the address at which the program lay in memory, which is usually 1."""
    body = _PC88_BODY.match(data, _HEAD.size)
    return int.from_bytes(data[:2], "little") - (body.end() + 1) if body else 1
