"""Recognises disk images and archives, without importing the code that reads them."""

import os
import struct
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from n88py.storage.media.archives.lzh_headers import Contents

HEAD = 0x30
"""This many of a file's first bytes are enough to tell its medium."""
D88_HEADER_SIZES = (0x2A0, 0x2B0)

_EXECUTABLES = (".exe", ".com")


class Medium(Enum):
    """Each value lists the endings that the names of such files have."""

    D88 = ".d88", ".88d", ".d98", ".98d"
    FDI = (".fdi",)
    NFD = (".nfd",)
    RAW = ".hdm", ".xdf", ".hd4", ".hd5", ".hd9", ".hdb", ".dd6", ".dd9", ".ddb", ".tfd"
    ZIP = (".zip",)
    LZH = ".lzh", ".lha"

    @property
    def is_archive(self) -> bool:
        return self in (Medium.ZIP, Medium.LZH)


class Shape(NamedTuple):
    """The number of tracks on both sides of a floppy disk, and of sectors in each track."""

    tracks: int
    sectors: int
    sector_size: int
    small_first_track: bool = False

    def size_in(self, track: int) -> int:
        """Returns the size of each sector in a track."""
        return 128 if self.small_first_track and not track else self.sector_size

    def start_of(self, track: int) -> int:
        """Returns the number of bytes before a track."""
        return track and self.sectors * (self.size_in(0) + (track - 1) * self.sector_size)

    @property
    def size(self) -> int:
        return self.start_of(self.tracks)


RAW_SHAPES = [
    *(Shape(tracks, 8, 1024) for tracks in (154, 156, 158, 160)),
    Shape(154, 9, 1024),
    *(Shape(160, sectors, 512) for sectors in (8, 9, 15, 18, 21)),
    *(Shape(80, sectors, 512) for sectors in (8, 9)),
    *(Shape(tracks, 16, 256) for tracks in (80, 160)),
    *(Shape(154, 26, 256, small) for small in (False, True)),
]
"""A raw image has no header, so only its size tells its shape."""


def identify(name: str, head: bytes, size: int) -> Medium | None:
    """Returns a file's medium by its contents, or else by its name.

    A self-extracting archive is recognised only if `head` is the whole file.
    """
    if medium := by_contents(head, size) or by_name(name):
        return medium
    return _self_extracting(head) if len(head) == size and is_executable(name) else None


def by_name(name: str) -> Medium | None:
    return next((medium for medium in Medium if name.lower().endswith(medium.value)), None)


def is_executable(name: str) -> bool:
    return name.lower().endswith(_EXECUTABLES)


def by_contents(head: bytes, size: int) -> Medium | None:
    head = head[:HEAD].ljust(HEAD, b"\0")
    words = struct.unpack("<12I", head)
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return Medium.ZIP
    if head[2:5] in (b"-lh", b"-lz", b"-pm") and head[6:7] == b"-" and head[20] <= 3:
        return Medium.LZH
    if head.startswith(b"T98FDDIMAGE"):
        return Medium.NFD
    if head[0x1B] < 0x50 and next(filter(None, words[8:]), 0) in D88_HEADER_SIZES:
        return Medium.D88
    if not words[0] and words[1] in range(0x10, 0x100, 0x20) and words[2] == 0x1000:
        return Medium.FDI
    # A disk starts with a jump, or with what formatting filled it with.
    is_like_a_disk = head[0] in b"\xeb\xe9" or (len(set(head)) == 1 and head[0] in b"\0@\xe5\xff")
    return Medium.RAW if is_like_a_disk and size in (s.size for s in RAW_SHAPES) else None


def of_file(path: Path) -> Medium | None:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head, size = file.read(HEAD), os.fstat(file.fileno()).st_size
            return identify(path.name, head, size) or of_executable(path, head, size)
    return None


def of_executable(path: Path, head: bytes, size: int) -> Medium | None:
    """Returns the kind of archive that a file holds, if it is a self-extracting one."""
    if not is_executable(path.name):
        return None
    from mmap import ACCESS_READ, mmap

    from n88py.storage.media.archives.self_extracting import program_size

    if program_size(head) >= size:  # Most programs have nothing after them.
        return None
    # Mapping the file reads only the parts that are looked at.
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        return _self_extracting(data)


def split(path: Path) -> tuple[Path, tuple[str, ...]]:
    """Splits a path such as `GAMES.LZH/DIR/NAME` into the real file and the names inside it."""
    for outer in () if os.path.lexists(path) else path.parents:
        if os.path.isfile(outer):  # noqa: PTH113 (Path's may raise)
            return outer, path.parts[len(outer.parts) :]
    return path, ()


def is_packed(path: Path) -> bool:
    """Says whether a path names a disk image or an archive, or leads into one or into a tape."""
    return bool(split(path)[1] or of_file(path))


def _self_extracting(data: "Contents") -> Medium | None:
    from n88py.storage.media.archives import self_extracting

    # LZH is tried first, because one whose last member is a ZIP archive looks like ZIP too.
    if self_extracting.is_lzh(data):
        return Medium.LZH
    return Medium.ZIP if self_extracting.is_zip(data) else None
