"""File names in the machine's bytes, where a kanji may end in the byte of a backslash."""

import re
from collections.abc import Iterable

from n88py import charset
from n88py.messages import Message
from n88py.runtime.errors import Error
from n88py.storage.errors import fault

TOP = b"\\"
MAX_DEPTH = 32

_FORBIDDEN = r'[\0-\x1f\x7f<>:"|?*/\\\ufffd]'
_WINDOWS_DEVICE = r"(?is)(?:CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|CLOCK\$|(?:COM|LPT)\d) *(?:\..*)?"


def fold(name: bytes) -> bytes:
    """In upper case, without harm to the second bytes of kanji."""
    if name.isascii():
        return name.upper()
    return b"".join(c.upper() if len(c) == 1 else c for c in charset.characters(name))


def parts(name: bytes) -> list[bytes]:
    """What lies between its separators."""
    found: list[bytes] = re.findall(rb"((?:%s|[^/\\])*+)[/\\]" % charset.PAIR, name + b"/")
    return found


def split(name: bytes) -> tuple[bytes, bytes]:
    """The folder, with its separator, and the last part."""
    last = parts(name)[-1]
    return name[: len(name) - len(last)], last


def resolve(folder: bytes, name: bytes) -> list[bytes]:
    """The way from a drive's top to what a name means in that folder."""
    way = [] if name.startswith(TOP) else list(filter(None, parts(folder)))
    for part in parts(name):
        if name.startswith((b"/", TOP * 2)) or (part == b".." and not way):
            raise fault(Error.BAD_FILE_NAME, charset.decode(name), "that is outside the drive")
        if part == b"..":
            way.pop()
        elif part := part.rstrip(b". "):
            way.append(part)
    if len(way) > MAX_DEPTH:
        cause = Message("folders nest deeper than the limit of {}", MAX_DEPTH)
        raise fault(Error.BAD_FILE_NAME, charset.decode(name), cause)
    return way


def join(way: Iterable[bytes]) -> bytes:
    """The name that leads that way from the top."""
    return TOP + b"".join(map(as_folder, way))[:-1]


def as_folder(name: bytes) -> bytes:
    """With a separator, which a stray first half of a kanji cannot swallow."""
    return name + (TOP if parts(name + TOP)[-1] == b"" else b"/")


def is_within(name: bytes, folder: bytes) -> bool:
    """For names that lead from the top."""
    way = resolve(b"", fold(folder))
    return resolve(b"", fold(name))[: len(way)] == way


def is_portable(name: str) -> bool:
    """Whether this is one plain file name on every system."""
    return portable(name) == name


def portable(name: str) -> str:
    """With _ for whatever some system would refuse, or take for more than a name."""
    name = re.sub(_FORBIDDEN + r"|^\.|[. ]\Z", "_", name)
    return f"_{name}" if not name or re.fullmatch(_WINDOWS_DEVICE, name) else name
