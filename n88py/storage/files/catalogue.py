"""Finds the programs under a folder, in an image or in an archive, without loading any."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage import media
from n88py.storage.errors import fault, from_os, located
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
"""Images and archives may lie this deep inside one another."""

_MOST_NAMED = 12

_Result = tuple[DrivePath, BasicError | None]
"""A result is a program, or else a file that could not be searched and its error."""


class Found(NamedTuple):
    path: Path
    """The path may lead into an image or an archive, as GAMES.LZH/DIR/NAME.BAS does."""
    problem: BasicError | None = None
    """This error says why the file could not be searched."""


def find(path: Path) -> Iterator[Found]:
    """Yields the programs in order of name. If `path` is a plain file, it counts as a program."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may raise)
        yield from _in_folder(path)
    elif media.is_packed(path) or path.name.lower().endswith(tape.SUFFIXES):
        yield from _in_file(path)
    else:
        yield Found(path)


def find_all(paths: Sequence[Path]) -> list[Found]:
    """Returns each program once. Raises BasicError if there are none."""
    if found := {each.path: each for path in paths for each in find(path)}:
        return list(found.values())
    raise BasicError(Error.FILE_NOT_FOUND, "no BASIC program in {}", ", ".join(map(str, paths)))


def only_program(drive_path: DrivePath) -> DrivePath:
    """Returns the only program in a folder, an image or an archive, or else the file itself."""
    found = _programs_at(drive_path)
    if len(found) == 1:
        return found[0]
    named = ", ".join(str(each.path.relative_to(drive_path.path)) for each in found[:_MOST_NAMED])
    first = located(found[0].path)
    cause = Message("it holds {}; name one, as in {}", named, first)
    if more := len(found[_MOST_NAMED:]):
        cause = Message("it holds {} and {} more; name one, as in {}", named, more, first)
    raise fault(Error.BAD_FILE_NAME, drive_path.path, cause)


def start_of(path: Path, recent: RecentArchives) -> tuple[Path, bool]:
    """Returns the path to open for an image or an archive, and whether that path is a program.

    If it is no program, it is to be a drive: a disk, or the folder of an archive's programs.
    """
    start = mounting.resolve(path, recent=recent)
    medium = start.medium() if start.file else None if start.folder else media.of_file(path)
    if medium and not medium.is_archive:
        return path, False
    paths = [program.path for program in _programs_at(start)]
    return Path(os.path.commonpath(paths)), len(paths) == 1


def can_open(name: str, data: bytes) -> bool:
    """Says whether a file is a program, or holds files, rather than being data."""
    size = len(data)
    is_program = sniff.is_named_as_program(name) or sniff.is_program(data, size)
    return is_program or holds_files(name, data, size)


def _programs_at(drive_path: DrivePath) -> list[DrivePath]:
    """Returns at least one program, or raises BasicError."""
    if drive_path.file and not drive_path.medium():
        return [drive_path]
    drive_path = drive_path.opened()
    results = list(_Search(drive_path.path).folder(drive_path, 0))
    if found := [inner for inner, error in results if not error]:
        return found
    if results and results[0][1]:
        raise results[0][1]
    match drive_path.children() if drive_path.drive.system is System.DISK_BASIC else []:
        case [lone] if lone.file and Attribute.MACHINE_CODE not in lone.file.attributes:
            return [lone]  # A program on a disk BASIC disk needs no .BAS.
    raise fault(Error.FILE_NOT_FOUND, drive_path.path, "it holds no BASIC program")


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
                children.sort(key=lambda child: child[0].name.casefold(), reverse=True)
                pending += children
            elif sniff.is_named_as_program(path.name):
                yield Found(path)
            else:
                yield from _by_contents(path)
        except OSError as error:
            yield Found(path, from_os(error, path))


def _by_contents(path: Path) -> Iterator[Found]:
    with path.open("rb") as file:
        head, size = file.read(sniff.HEAD), os.fstat(file.fileno()).st_size
    is_machine_code = head.startswith(b"MZ") and media.is_executable(path.name)
    if holds_files(path.name, head, size) or media.of_executable(path, head, size):
        yield from _in_file(path)
    elif not is_machine_code and sniff.is_program(head, size):
        yield Found(path)


def _in_file(path: Path) -> Iterator[Found]:
    try:
        top = mounting.resolve(path)
        if top.file and not holds_files(path.name, data := top.read(), len(data)):
            results: list[_Result] = [(top, None)]
        else:
            results = list(_Search(path).folder(top.opened(), 0))
    except BasicError as error:
        yield Found(path, error)
    else:
        yield from (Found(inner.path, error) for inner, error in results)


def holds_files(name: str, head: bytes, size: int) -> bool:
    """A tape is recognised by its name, because its first bytes are too like a picture's."""
    return bool(media.identify(name, head, size)) or name.lower().endswith(tape.SUFFIXES)


class _Search:
    """Searches one file of the host. All the archives in it share one limit on bytes and files."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._bytes, self._files = MAX_UNPACKED_BYTES, MAX_MEMBERS

    def folder(self, drive_path: DrivePath, nesting: int) -> Iterator[_Result]:
        for child in sorted(drive_path.children(), key=lambda child: child.path.name.casefold()):
            self._files -= 1
            self._bytes -= (child.file.size or 0) if child.file else 0
            try:
                self._check_allowance()
                yield from self._file(child, nesting) if child.file else self.folder(child, nesting)
            except BasicError as error:
                self._check_allowance()
                yield child, error

    def _file(self, child: DrivePath, nesting: int) -> Iterator[_Result]:
        assert child.file
        name, attributes = child.path.name, child.file.attributes
        if Attribute.MACHINE_CODE in attributes:
            return
        is_known = Attribute.TOKENISED in attributes or isinstance(child.drive, Tape)
        if is_known or sniff.is_named_as_program(name):
            yield child, None
        elif media.by_name(name) or (child.file.size or 0) <= MAX_LISTING_BYTES:
            data = child.read()
            if holds_files(name, data, len(data)):
                if nesting == MAX_NESTING:
                    cause = Message("images and archives nest deeper than the limit of {}", nesting)
                    raise fault(Error.OUT_OF_MEMORY, child.path, cause)
                yield from self.folder(child.opened(data), nesting + 1)
            elif sniff.is_program(data, len(data)):
                yield child, None

    def _check_allowance(self) -> None:
        if min(self._bytes, self._files) < 0:
            raise too_large(self._path)
