"""Finds the programs under a folder, in an image or in an archive, without loading any."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage import media
from n88py.storage.errors import fault, from_os
from n88py.storage.files.drives import mounting
from n88py.storage.files.drives.mounting import DrivePath
from n88py.storage.files.drives.recent import RecentArchives
from n88py.storage.files.drives.tape import Tape
from n88py.storage.formats import sniff
from n88py.storage.formats.listing import MAX_LISTING_BYTES
from n88py.storage.media import tape
from n88py.storage.media.archives.member import MAX_MEMBERS, MAX_UNPACKED_BYTES, too_large
from n88py.storage.media.directory import Attribute, System

MAX_NESTING = 3
"""Images and archives within one."""

_MOST_NAMED = 12

_Result = tuple[DrivePath, BasicError | None]
"""A program, or what could not be looked into."""


class Found(NamedTuple):
    path: Path
    """Such as GAMES.LZH/DIR/NAME.BAS. Whatever loads a program takes it."""
    problem: BasicError | None = None
    """Why the file could not be looked into, if it could not."""


def find(path: Path) -> Iterator[Found]:
    """In order of name. A plain file that is asked for by name is taken for a program."""
    if os.path.isdir(path):  # noqa: PTH112 (Path's may raise)
        yield from _in_folder(path)
    elif media.is_packed(path) or path.name.lower().endswith(tape.SUFFIXES):
        yield from _in_file(path)
    else:
        yield Found(path)


def find_all(paths: Sequence[Path]) -> list[Found]:
    """Each once. Raises BasicError if there are none."""
    if found := {each.path: each for path in paths for each in find(path)}:
        return list(found.values())
    raise BasicError(Error.FILE_NOT_FOUND, "no BASIC program in {}", ", ".join(map(str, paths)))


def only_program(spot: DrivePath) -> DrivePath:
    """The program itself, or the one program of a folder, an image or an archive."""
    found = _programs_at(spot)
    if len(found) == 1:
        return found[0]
    shown = [str(program.path.relative_to(spot.path)) for program in found[:_MOST_NAMED]]
    more = f" and {len(found) - len(shown)} more" if found[len(shown) :] else ""
    cause = Message("it holds {}{}; name one, as in {}", ", ".join(shown), more, found[0].path)
    raise fault(Error.BAD_FILE_NAME, spot.path, cause)


def start_of(path: Path, recent: RecentArchives) -> tuple[Path, bool]:
    """What opening an image, an archive or a path into one comes to, and whether that is a program.

    A disk is a drive. So is an archive with several programs, at the place that has them all.
    """
    spot = mounting.reach(path, recent=recent)
    medium = spot.medium() if spot.file else None if spot.folder else media.of_file(path)
    if medium and not medium.is_archive:
        return path, False
    paths = [program.path for program in _programs_at(spot)]
    return Path(os.path.commonpath(paths)), len(paths) == 1


def _programs_at(spot: DrivePath) -> list[DrivePath]:
    """Raises BasicError if there are none."""
    if spot.file and not spot.medium():
        return [spot]
    spot = spot.opened()
    results = list(_Search(spot.path).folder(spot, 0))
    if found := [inner for inner, error in results if not error]:
        return found
    if results and results[0][1]:
        raise results[0][1]
    match spot.children() if spot.drive.system is System.DISK_BASIC else []:
        case [lone] if lone.file and Attribute.MACHINE_CODE not in lone.file.attributes:
            return [lone]  # It needs no .BAS on such a disk.
    raise fault(Error.FILE_NOT_FOUND, spot.path, "it holds no BASIC program")


def _in_folder(top: Path) -> Iterator[Found]:
    """Links to folders are not followed, as they may lead in a circle."""
    pending = [(top, True)]
    while pending:
        path, is_folder = pending.pop()
        try:
            if is_folder:
                with os.scandir(path) as entries:
                    children = [
                        (path / entry.name, entry.is_dir())
                        for entry in entries
                        if entry.is_dir(follow_symlinks=False) or os.path.isfile(entry)  # noqa: PTH113
                        if not entry.name.startswith(".")
                    ]
                pending += sorted(
                    children, key=lambda child: child[0].name.casefold(), reverse=True
                )
            elif sniff.is_named_as_program(path.name):
                yield Found(path)
            else:
                yield from _unless_other(path)
        except OSError as error:
            yield Found(path, from_os(error, path))


def _unless_other(path: Path) -> Iterator[Found]:
    with path.open("rb") as file:
        head, size = file.read(sniff.HEAD), os.fstat(file.fileno()).st_size
    is_machine_code = head.startswith(b"MZ") and media.is_executable(path.name)
    if _holds_files(path.name, head, size) or media.of_executable(path, head, size):
        yield from _in_file(path)
    elif not is_machine_code and sniff.is_program(head, size):
        yield Found(path)


def _in_file(path: Path) -> Iterator[Found]:
    try:
        spot = mounting.reach(path)
        if spot.file and not _holds_files(path.name, data := spot.read(), len(data)):
            results: list[_Result] = [(spot, None)]
        else:
            results = list(_Search(path).folder(spot.opened(), 0))
    except BasicError as error:
        yield Found(path, error)
    else:
        yield from (Found(inner.path, error) for inner, error in results)


def _holds_files(name: str, head: bytes, size: int) -> bool:
    """A tape's first bytes are too like those of a picture to go by."""
    return bool(media.identify(name, head, size)) or name.lower().endswith(tape.SUFFIXES)


class _Search:
    """One file of the host has one allowance, however many archives it holds."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._bytes, self._files = MAX_UNPACKED_BYTES, MAX_MEMBERS

    def folder(self, spot: DrivePath, nesting: int) -> Iterator[_Result]:
        for child in sorted(spot.children(), key=lambda child: child.path.name.casefold()):
            self._files -= 1
            self._bytes -= (child.file.size or 0) if child.file else 0
            try:
                self._check_allowance()
                yield from self._file(child, nesting) if child.file else self.folder(child, nesting)
            except BasicError as error:
                self._check_allowance()
                yield child, error

    def _file(self, spot: DrivePath, nesting: int) -> Iterator[_Result]:
        assert spot.file
        name, attributes = spot.path.name, spot.file.attributes
        if Attribute.MACHINE_CODE in attributes:
            return
        is_known = Attribute.TOKENISED in attributes or isinstance(spot.drive, Tape)
        if is_known or sniff.is_named_as_program(name):
            yield spot, None
        elif media.by_name(name) or (spot.file.size or 0) <= MAX_LISTING_BYTES:
            data = spot.read()
            if _holds_files(name, data, len(data)):
                if nesting == MAX_NESTING:
                    cause = Message(
                        "images and archives nest deeper than the limit of {}", MAX_NESTING
                    )
                    raise fault(Error.OUT_OF_MEMORY, spot.path, cause)
                yield from self.folder(spot.opened(data), nesting + 1)
            elif sniff.is_program(data, len(data)):
                yield spot, None

    def _check_allowance(self) -> None:
        if min(self._bytes, self._files) < 0:
            raise too_large(self._path)
