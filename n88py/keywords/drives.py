"""What is on a drive: its directory, attributes, folders and sectors."""

import re
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING, Annotated

from n88py import charset
from n88py.charset import printable
from n88py.compiler.declarations import Between, Effect, function, statement
from n88py.messages import Message
from n88py.runtime.channels import Output
from n88py.runtime.errors import BasicError, Error, unavailable
from n88py.storage.errors import located
from n88py.storage.files.drives.drive import Drive
from n88py.storage.files.open_files import Files
from n88py.storage.media.directory import DAMAGED, Attribute, Entry, not_found, sectors
from n88py.storage.media.names import split

if TYPE_CHECKING:
    from n88py.storage.files.drives.disk import Disk
    from n88py.storage.media.disks.disk_basic import DiskBasic

_LETTERS = {b"R": Attribute.VERIFIED, b"E": Attribute.ENCIPHERED, b"P": Attribute.READ_ONLY}
_COLUMN, _NAME_WIDTH = 20, 12
_on_path = partial(statement, cost=20, paths=(0,))
_A_FILE = 'OPEN "NOTE" FOR OUTPUT AS #1:CLOSE\n'
_NEEDS_A_DISK = 'ON ERROR GOTO *FOLDER\n{}\nEND\n*FOLDER:PRINT "Drive 1 is not a disk image":END'


@statement(
    "FILES",
    "FILES [drive]\nFILES pattern$",
    example=_A_FILE + "FILES",
    cost=100,
    effects=Effect.BROWSES | Effect.TYPED,
)
def list_files(files: Files, which: int | bytes = 1) -> None:
    """Shows where a drive is on the host, and its files with their sizes in 256-byte sectors.
    A pattern such as "2:*.BAS" picks some of them."""
    _catalogue(files, which, files.pc.text)


@statement(
    "LFILES",
    "LFILES [drive]\nLFILES pattern$",
    example=_A_FILE + "LFILES",
    cost=100,
    effects=Effect.BROWSES,
)
def print_files(files: Files, which: int | bytes = 1) -> None:
    """Sends what FILES shows to the printer."""
    _catalogue(files, which, files.printer)


@_on_path("KILL", "KILL name$", example=_A_FILE + 'KILL "NOTE"', effects=Effect.TYPED)
def kill(files: Files, name: bytes) -> None:
    """Deletes a file that is not open. Give its whole name: .BAS is not added."""
    drive, rest = files.closed_place(name)
    drive.remove(rest)


@statement(
    "NAME",
    "NAME old$ AS new$",
    example=_A_FILE + 'NAME "NOTE" AS "MEMO":FILES',
    cost=20,
    effects=Effect.TYPED,
    paths=(0, 1),
)
def rename(files: Files, old: bytes, new: bytes) -> None:
    """Renames a file that is not open. It stays on its drive, and never replaces another."""
    drive, rest = files.closed_place(old)
    new_drive, new_rest = files.mounts.place(new, default=drive)
    if new_drive is not drive:
        raise BasicError(Error.RENAME_ACROSS_DISKS, "both names must be on one drive")
    drive.rename(rest, new_rest)


@_on_path(
    "SET",
    'SET drive|#file|name$,"P"|"R"|""',
    example=_A_FILE + 'SET "NOTE","P":PRINT ATTR$("NOTE"):SET "NOTE",""',
)
def set_attribute(files: Files, which: int | bytes, letter: bytes) -> None:
    """P protects a file or a drive against writing, and R asks for writes to be verified.
    Anything else clears both. A number means the open file of that number, if there is one."""
    drive, name = _subject(files, which)
    attribute = _LETTERS[letter] if letter in (b"P", b"R") else Attribute.NONE
    drive.set_attributes(name, attribute)


@function("ATTR$", "ATTR$(drive|#file|name$)", example='PRINT "[";ATTR$(1);"]"')
def attributes(files: Files, which: int | bytes) -> bytes:
    """Gives three characters: R (verified), E (saved with ,P) and P (protected), or spaces."""
    drive, name = _subject(files, which)
    found = drive.attributes(name)
    return b"".join(letter if flag in found else b" " for letter, flag in _LETTERS.items())


@_on_path("CHDIR", "CHDIR folder$", example='MKDIR "SUB":CHDIR "SUB":FILES:CHDIR ".."')
def change_folder(files: Files, name: bytes) -> None:
    """Changes the current folder of a drive. It cannot leave the drive's top folder."""
    drive, rest = files.mounts.place(name)
    drive.change_folder(rest)


@_on_path("MKDIR", "MKDIR folder$", example='MKDIR "SUB":FILES')
def make_folder(files: Files, name: bytes) -> None:
    """Makes a folder."""
    drive, rest = files.mounts.place(name)
    drive.make_folder(rest)


@_on_path("RMDIR", "RMDIR folder$", example='MKDIR "SUB":RMDIR "SUB"')
def remove_folder(files: Files, name: bytes) -> None:
    """Removes an empty folder."""
    drive, rest = files.mounts.place(name)
    drive.remove_folder(rest)


@function("DSKF", "DSKF(drive[,fact])", example="PRINT DSKF(1)>0")
def disk_facts(files: Files, drive: int, fact: Annotated[int, Between(0, 10)] | None = None) -> int:
    """Gives a drive's free clusters. A BASIC disk's facts 0 to 10 are: the last track, sectors
    a track, the last side, clusters a track, clusters, the directory's track, sectors a cluster,
    the first and last sector of the allocation table, its copies, and the ID sector."""
    if fact is None:
        return files.mounts.drive(drive).free_clusters()
    return _disk(files, drive)[1].geometry.facts()[fact]


@function(
    "DSKI$",
    "DSKI$(drive,side,track,sector)",
    example=_NEEDS_A_DISK.format("PRINT LEFT$(DSKI$(1,0,35,1),9)"),
    cost=20,
    effects=Effect.ALIASES | Effect.FILES | Effect.CONSUMES,
)
def read_sector(
    files: Files, drive: int, side: int, track: int, sector: int | None = None
) -> bytes:
    """Reads a sector of a disk image into the fields of file 0, and gives its first 255 bytes.
    The form without a side is for one-sided disks, which are not emulated."""
    place = _track_and_sector(side, track, sector)
    data = _disk(files, drive)[1].image.read(*place)
    files.fields.buffer(0)[:] = data[:256].ljust(256, b"\0")
    files.fields.follow_all(0)
    return data[:255]


@statement(
    "DSKO$",
    "DSKO$ drive,side,track,sector",
    example=_NEEDS_A_DISK.format("A$=DSKI$(1,0,2,1):DSKO$ 1,0,2,1"),
    cost=20,
    effects=Effect.FILES,
)
def write_sector(
    files: Files, drive: int, side: int, track: int, sector: int | None = None
) -> None:
    """Writes the fields of file 0 to a sector of a disk image.
    The form without a side is for one-sided disks, which are not emulated."""
    place = _track_and_sector(side, track, sector)
    _disk(files, drive)[0].write_sector(*place, bytes(files.fields.buffer(0)))


def _catalogue(files: Files, which: int | bytes, output: Output) -> None:
    drive, name = (
        files.mounts.place(which) if isinstance(which, bytes) else (files.mounts.drive(which), b"")
    )
    folder, pattern = split(name)
    entries = drive.entries(folder)
    if pattern:
        entries = [entry for entry in entries if _matches(entry.name, pattern)]
        if not entries:
            raise not_found(name)
    if output.column:
        output.newline()
    if not files.pc.host.scratch:  # The screen of a trial may be published in a gallery.
        location = printable(located(drive.location(folder)))
        output.write(charset.encode_lossy(location.replace("\\", "/")))
        output.newline()
    for cell in map(_column_text, entries):
        gap = -output.column % _COLUMN
        if output.column and output.column + gap + len(cell) >= (output.width or 80):
            output.newline()
        output.write(b" " * (-output.column % _COLUMN) + cell)
    if output.column:
        output.newline()


def _matches(name: bytes, pattern: bytes) -> bool:
    text, wanted = charset.decode(name).upper(), charset.decode(pattern).upper()
    wanted = wanted.replace("[", "[[]")
    return fnmatchcase(text, wanted) or ("." not in text and fnmatchcase(text + ".", wanted))


def _column_text(entry: Entry) -> bytes:
    name = re.sub(rb"[\0-\x1f\x7f]", b"?", entry.name)
    name += b" " * ((_NAME_WIDTH - len(name)) % _COLUMN)  # A long name takes more columns.
    if entry.size is None:
        return b"%s <DIR> " % name
    return b"%s %5s " % (name, b"?" if entry.size == DAMAGED else b"%d" % sectors(entry.size))


def _subject(files: Files, which: int | bytes) -> tuple[Drive, bytes | None]:
    if isinstance(which, bytes):
        return files.mounts.place(which)
    return files.place_of(which) or (files.mounts.drive(which), None)


def _disk(files: Files, number: int) -> tuple["Disk", "DiskBasic"]:
    from n88py.storage.files.drives.disk import Disk
    from n88py.storage.media.disks.disk_basic import DiskBasic

    drive = files.mounts.drive(number)
    if isinstance(drive, Disk) and isinstance(volume := drive.volume(), DiskBasic):
        return drive, volume
    cause = Message(
        "drive {} is not a disk image of disk BASIC's, so it has no sectors to reach", number
    )
    raise BasicError(Error.FEATURE_NOT_AVAILABLE, cause)


def _track_and_sector(side: int, track: int, sector: int | None) -> tuple[int, int]:
    """Counts the tracks through both sides of the disk."""
    if sector is None:
        # On a two-sided disk the same numbers would reach other data, and might overwrite it.
        raise unavailable("a drive for one-sided disks")
    if side not in (0, 1):
        raise BasicError(Error.BAD_TRACK_OR_SECTOR, "a disk has sides 0 and 1")
    return track * 2 + side, sector
