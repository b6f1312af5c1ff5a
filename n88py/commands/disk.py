"""`n88py disk`."""

import os
import re
from pathlib import Path

import click

from n88py import charset
from n88py.commands.options import PATH
from n88py.commands.output import check_vacant, command_changes, force_option, write_new
from n88py.runtime.errors import BasicError, Error
from n88py.storage import host_files, programs
from n88py.storage.drives import images, volume
from n88py.storage.drives.disk import Disk
from n88py.storage.drives.drive import DAMAGED, SECTOR, Attribute, Drive, Entry, end_of_text
from n88py.storage.drives.folder import is_portable
from n88py.storage.errors import fault, host_errors, outside_basic, printable

_image_argument = click.argument("image", type=PATH)
_KINDS = {Attribute.TOKENISED: "program", Attribute.MACHINE_CODE: "machine code"}
_FLAGS = {Attribute.ENCIPHERED: "protected", Attribute.READ_ONLY: "read-only"}


@click.group()
def disk() -> None:
    """Work with the files on a D88 disk image.

    ls and get also read T88 and CMT tapes.
    """


@disk.command()
@_image_argument
@outside_basic()
def ls(image: Path) -> None:
    """List the files on IMAGE."""
    drive = images.mount(image, command_changes())
    entries = drive.entries()
    for entry in entries:
        click.echo(_describe(entry))
    if isinstance(drive, Disk):
        locked = ", write-protected" if Attribute.READ_ONLY in drive.attributes(None) else ""
        files = "1 file" if len(entries) == 1 else f"{len(entries)} files"
        click.echo(f"{files}, {drive.volume().room(None):,} bytes free{locked}")
        if drive.volume().image.more_disks:
            click.echo(printable(f"{image}: holds several disks; only the first is used"), err=True)
    for entry in entries:
        if entry.size == DAMAGED:
            drive.read(entry.name)  # This raises the cause.


@disk.command()
@_image_argument
@click.argument("name", required=False)
@click.argument("target", metavar="[OUT]", type=PATH, required=False)
@click.option("--into", type=PATH, default=Path(), help="The folder for the copies.")
@force_option
@outside_basic()
def get(image: Path, name: str | None, target: Path | None, into: Path, force: bool) -> None:
    """Copy the file NAME out of IMAGE, or without NAME every file.

    OUT is a file, a folder, or - for standard output.
    """
    drive = images.mount(image)
    if target is not None and os.path.isdir(target):  # noqa: PTH112
        into, target = target, None
    entries = drive.entries() if name is None else [drive.entry(images.machine_name(name))]
    paths = [target] if target else [into / safe for safe in _host_names(entries)]
    for path in paths:
        check_vacant(path, force)
        if not target and path.is_symlink():
            raise fault(Error.BAD_FILE_NAME, path, "a link is in the way")
    with host_errors(into):
        into.mkdir(parents=True, exist_ok=True)
    failures, changes = [], command_changes()
    for entry, path in zip(entries, paths, strict=True):
        try:
            write_new(path, _contents(drive, entry), force, changes)
        except BasicError as error:
            failures.append(error)  # The rest of a damaged disk is still worth having.
        else:
            click.echo(printable(f"{charset.decode(entry.name)} -> {path}"), err=True)
    if failures:
        raise BasicError(failures[0].number, "; ".join(error.detail for error in failures))


@disk.command()
@_image_argument
@click.argument("source", metavar="FILE", type=PATH)
@click.argument("name", required=False)
@click.option("--machine-code", is_flag=True, help="Mark the file as one for BLOAD.")
@force_option
@outside_basic()
def put(image: Path, source: Path, name: str | None, machine_code: bool, force: bool) -> None:
    """Copy FILE onto IMAGE as it is, under NAME or its own name."""
    drive = images.mount(image, command_changes())
    if not isinstance(drive, Disk):
        raise drive.protected()
    data = host_files.read(source)
    stored = images.machine_name(source.name if name is None else name)

    def contents() -> bytes:
        if drive.volume().find(stored) and not force:
            cause = f"has a file {charset.decode(stored)} already; --force replaces it"
            raise fault(Error.FILE_ALREADY_EXISTS, image, cause)
        return data

    drive.rewrite(stored, contents, Attribute.MACHINE_CODE if machine_code else _kind_of(data))


@disk.command()
@_image_argument
@click.option(
    "--type",
    "media",
    type=click.Choice(list(volume.GEOMETRIES), case_sensitive=False),
    default="2hd",
    show_default=True,
    help="2hd and 2dd are usual on the PC-98, and 2d on the PC-88.",
)
@force_option
@outside_basic()
def new(image: Path, media: str, force: bool) -> None:
    """Make an empty, formatted IMAGE."""
    write_new(image, volume.blank(volume.GEOMETRIES[media]), force, command_changes())


def _describe(entry: Entry) -> str:
    kind = next((word for flag, word in _KINDS.items() if flag in entry.attributes), "text or data")
    flags = [word for flag, word in _FLAGS.items() if flag in entry.attributes]
    size = "damaged" if entry.size == DAMAGED else f"{entry.size:,}"
    padding = " " * (12 - len(entry.name))  # A kanji has two bytes and takes two columns.
    return (
        f"{printable(charset.decode(entry.name))}{padding}{size:>10}  {', '.join([kind, *flags])}"
    )


def _host_names(entries: list[Entry]) -> list[str]:
    """Plain names that differ on every system, whatever the directory holds."""
    names: dict[str, str] = {}
    for entry in entries:
        name = re.sub(r"[^\w$#!&@+=()~'%.-]|^[.-]|\.$", "_", charset.decode(entry.name))
        while name.casefold() in names or not is_portable(name):
            name = "_" + name
        names[name.casefold()] = name
    return list(names.values())


def _contents(drive: Drive, entry: Entry) -> bytes:
    """A disk keeps whole sectors. Only what follows the end of plain text is surely padding."""
    data = drive.read(entry.name)
    text = data[: len(data) - end_of_text(data[-SECTOR:])]
    is_text = not entry.attributes & (Attribute.TOKENISED | Attribute.MACHINE_CODE)
    return text if is_text and text.endswith((b"\r", b"\n")) and b"\0" not in text else data


def _kind_of(data: bytes) -> Attribute:
    try:
        return programs.attributes_of(programs.parse(data, "").form)
    except BasicError:
        return Attribute.NONE
