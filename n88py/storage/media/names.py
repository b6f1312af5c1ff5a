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
    """Returns a name in upper case, and leaves the second bytes of kanji alone."""
    if name.isascii():
        return name.upper()
    return b"".join(c.upper() if len(c) == 1 else c for c in charset.characters(name))


def parts(name: bytes) -> list[bytes]:
    """Splits a name at each slash and backslash."""
    found: list[bytes] = re.findall(rb"((?:%s|[^/\\])*+)[/\\]" % charset.PAIR, name + b"/")
    return found


def split(name: bytes) -> tuple[bytes, bytes]:
    """Returns the folder, with its separator, and the last part."""
    last = parts(name)[-1]
    return name[: len(name) - len(last)], last


def resolve(folder: bytes, name: bytes) -> list[bytes]:
    """Returns the parts of the full path that `name` means when `folder` is the current one."""
    path = [] if name.startswith(TOP) else list(filter(None, parts(folder)))
    for part in parts(name):
        if name.startswith((b"/", TOP * 2)) or (part == b".." and not path):
            raise fault(Error.BAD_FILE_NAME, charset.decode(name), "that is outside the drive")
        if part == b"..":
            path.pop()
        elif part := part.rstrip(b". "):
            path.append(part)
    if len(path) > MAX_DEPTH:
        cause = Message("folders nest deeper than the limit of {}", MAX_DEPTH)
        raise fault(Error.BAD_FILE_NAME, charset.decode(name), cause)
    return path


def join(path: Iterable[bytes]) -> bytes:
    """Makes a full name of the parts that `resolve` gives."""
    return TOP + b"".join(map(as_folder, path))[:-1]


def as_folder(name: bytes) -> bytes:
    """Adds a backslash, or a slash if a stray first half of a kanji would swallow that."""
    return name + (TOP if parts(name + TOP)[-1] == b"" else b"/")


def is_within(name: bytes, folder: bytes) -> bool:
    """Both names must start at the top of the drive."""
    path = resolve(b"", fold(folder))
    return resolve(b"", fold(name))[: len(path)] == path


def is_portable(name: str) -> bool:
    return portable(name) == name


def portable(name: str) -> str:
    """Puts _ for whatever some operating system would refuse in a name, or treat specially."""
    name = re.sub(_FORBIDDEN + r"|^\.|[. ]\Z", "_", name)
    return f"_{name}" if not name or re.fullmatch(_WINDOWS_DEVICE, name) else name
