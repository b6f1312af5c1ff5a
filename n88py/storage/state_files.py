"""The file of a saved state: a ZIP with the state as JSON, its long rows of bytes, and a picture.

Every command asks `is_state`, so the libraries are imported only when they are needed.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from n88py.runtime.errors import BasicError
from n88py.storage import os_files
from n88py.storage.errors import unreadable

SUFFIX = ".n88s"
FORMAT = 1
MAX_BYTES = 64 << 20
"""This limits the file, and also all its members together."""

_MAIN, _PICTURE = "n88py-state.json", "picture.png"
_NAME_AT = 30
"""The name of a ZIP's first member starts at this offset."""
_MAX_JSON_BYTES = 16 << 20
_MOST_CONTAINERS = 1 << 20
_LONGEST_AS_TEXT = 1000
_PICTURE_HEADER = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR" + (640).to_bytes(4) + (400).to_bytes(4)


def is_state(path: Path) -> bool:
    """A state is known by its suffix or by its first bytes."""
    if path.suffix.lower() == SUFFIX:
        return True
    if os.path.isfile(path):  # noqa: PTH113 (Path's may raise)
        with suppress(OSError), path.open("rb") as file:
            head = file.read(_NAME_AT + len(_MAIN))
            return head.startswith(b"PK") and head[_NAME_AT:] == _MAIN.encode()
    return False


def pack(state: dict[str, Any], picture: bytes, name: object) -> bytes:
    import json
    import zipfile

    members: dict[str, bytes] = {}

    def written(data: bytes) -> object:
        if len(data) <= _LONGEST_AS_TEXT:
            return data.decode("latin-1")
        members[member := f"{len(members)}.bin"] = data
        return {"member": member}

    whole = {"format": FORMAT, "state": state}
    text = json.dumps(whole, default=written, ensure_ascii=False, separators=(",", ":")).encode()
    members = {_MAIN: text, _PICTURE: picture, **members}
    _check_sizes(text, sum(map(len, members.values())), name)
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        for member, data in members.items():
            entry = zipfile.ZipInfo(member)
            entry.create_system = 0  # The file tells nothing of the machine that wrote it.
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def unpack(data: bytes, name: object) -> Any:
    """Returns the state's data, of which nothing has been checked yet."""
    import json

    with _opened(data, name) as read:
        _check_sizes(text := read(_MAIN), len(data), name)
        whole = json.loads(
            text, object_hook=lambda found: read(found["member"]) if "member" in found else found
        )
        if whole["format"] > FORMAT:
            raise unreadable(name, "a later release of n88py saved this state; please upgrade")
        return whole["state"]


def picture(data: bytes, name: object) -> bytes:
    """Returns the screen as it was, as a PNG of 640x400 dots."""
    with _opened(data, name) as read:
        if (png := read(_PICTURE)).startswith(_PICTURE_HEADER):
            return png
    raise damaged(name)


def damaged(name: object, field: str = "") -> BasicError:
    if field:
        return unreadable(name, "the saved state is damaged, in its field {}", field)
    return unreadable(name, "the file is damaged, or is not a saved state")


def _check_sizes(text: bytes, total: int, name: object) -> None:
    if total > MAX_BYTES:
        raise os_files.too_large(name, MAX_BYTES)
    if len(text) > _MAX_JSON_BYTES or text.count(b"[") + text.count(b"{") > _MOST_CONTAINERS:
        raise unreadable(name, "the state has too many values")


@contextmanager
def _opened(data: bytes, name: object) -> Iterator[Callable[[str], bytes]]:
    """Gives a function that reads a member, and turns any sign of damage into one error."""
    import zipfile
    import zlib

    def read(member: str) -> bytes:
        entry = unread.pop(member)  # Reading a member twice could fill the memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(name)
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)

    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            unread = {entry.filename: entry for entry in archive.infolist()}
            _check_sizes(b"", sum(entry.file_size for entry in unread.values()), name)
            yield read
    except (
        zipfile.BadZipFile, zlib.error, EOFError, LookupError, OverflowError, RuntimeError,
        TypeError, ValueError,
    ):  # fmt: skip
        raise damaged(name) from None
