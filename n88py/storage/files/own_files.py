"""Recognises the data files that programs wrote here, so that their encoding is never guessed.

A file is known by a digest of its beginning, up to the end of its first line that is not plain
ASCII. Saving it in another encoding changes that digest. Appending, copying and renaming do not.
Each digest is the name of an empty file in the data folder, so no lock is needed.
"""

import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path

from n88py import folders

_SHELVES, _PER_SHELF = 64, 256
"""The digests are spread over this many folders. A full folder drops its oldest digests."""
_PER_FILE = 16
"""A file that is rewritten all through a run leaves only its latest digests."""
_LONGEST_LINE = 256
_PLAIN = bytes(range(128)).replace(b"\x1b", b"")
"""These bytes are the same in any encoding. ESC may begin disk BASIC's kanji."""
_BLOCK = 1 << 12


class OwnFiles:
    """In each method, `file` is a file's identity on its drive."""

    def __init__(self, lasting: bool) -> None:
        """Unless `lasting` is true, nothing is written to the data folder."""
        self._lasting = lasting
        self._unstored: dict[Hashable, str] = {}
        """These are the digests that are not in the data folder, one for each file."""
        self._added: defaultdict[Hashable, deque[str]] = defaultdict(deque)
        """Each file has added these digests in this run."""
        self._shared: set[str] = set()
        """These digests have been met twice, so they may belong to another file too."""

    def recognises(self, data: bytes, file: Hashable) -> bool:
        head = _head(data)
        return bool(head) and (self._knows(_digest(head)) or self._knows(_digest(head, file)))

    def follow(self, data: bytes, file: Hashable) -> "GrowingText | None":
        """Starts to follow a file that will grow. Returns None if it holds someone else's text."""
        head = _head(data)
        return GrowingText(self, file, data) if not head or self._knows(_digest(head)) else None

    def remember_text(self, data: bytes, file: Hashable) -> bool:
        """Returns whether the digest is final, which means that appending will not change it."""
        if not (head := _head(data)):
            return False
        self._store(_digest(head), file)
        return data.startswith((b"\r", b"\n"), len(head)) or len(data) > len(head) + _LONGEST_LINE

    def remember_bytes(self, data: bytes, file: Hashable) -> None:
        """The bytes may be a copy of someone else's text, so they count for this file only."""
        if head := _head(data):
            self._store(_digest(head, file), file)

    def end_run(self) -> None:
        self._added.clear()
        self._shared.clear()

    def _knows(self, digest: str) -> bool:
        return digest in self._unstored.values() or os.path.lexists(_path(digest))

    def _store(self, digest: str, file: Hashable) -> None:
        self._unstored[file] = digest
        if not self._lasting:
            return
        with suppress(OSError):
            path, added = _path(digest), self._added[file]
            if path.exists():
                self._shared.add(digest)
            else:
                _make_room(path.parent)
                added.append(digest)
            path.touch()
            del self._unstored[file]
            if len(added) > _PER_FILE and (oldest := added.popleft()) not in self._shared:
                _path(oldest).unlink()


class GrowingText:
    """Keeps the digest of a sequential file up to date while a program writes it."""

    def __init__(self, own_files: OwnFiles, file: Hashable, data: bytes) -> None:
        """`data` is what the file holds so far."""
        self._own_files, self._file = own_files, file
        self._is_plain = _is_plain(data)
        self._is_final = own_files.remember_text(data, file)

    def extend(self, added: bytes, whole: Callable[[], bytes]) -> None:
        """`whole` reads the file, to which other processes may have added too."""
        if not self._is_final and not (self._is_plain and _is_plain(added)):
            self._is_plain = False
            self._is_final = self._own_files.remember_text(whole(), self._file)


def _is_plain(data: bytes) -> bool:
    return data.isascii() and b"\x1b" not in data


def _head(data: bytes) -> bytes:
    """Returns the part by which a file is recognised. It is empty if the whole file is plain."""
    for start in range(0, len(data), _BLOCK):
        if not _is_plain(block := data[start : start + _BLOCK]):
            first = start + len(block) - len(block.lstrip(_PLAIN))
            line = re.split(rb"[\r\n\x1a]", data[first : first + _LONGEST_LINE], maxsplit=1)[0]
            return data[: first + len(line)]
    return b""


def _digest(head: bytes, file: Hashable = None) -> str:
    import hashlib

    return hashlib.sha256(ascii(file).encode() + head).hexdigest()[:32]


def _path(digest: str) -> Path:
    return folders.data() / "written" / str(int(digest, 16) % _SHELVES) / digest


def _make_room(shelf: Path) -> None:
    shelf.mkdir(mode=0o700, parents=True, exist_ok=True)
    if len(names := os.listdir(shelf)) >= _PER_SHELF:  # noqa: PTH208
        by_age = sorted((shelf / name for name in names), key=lambda path: path.stat().st_mtime_ns)
        for path in by_age[: _PER_SHELF // 8]:
            path.unlink(missing_ok=True)
