"""`n88py disk`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import click

from n88py import charset
from n88py.charset import printable
from n88py.commands.check import warn_of_differences
from n88py.commands.convert import converted, form_option
from n88py.commands.options import PATH, encoding_option
from n88py.commands.output import check_vacant, command_changes, force_option, say, write_new
from n88py.messages import Message, counted, joined, listed, translate
from n88py.messages.wrapping import right_aligned
from n88py.runtime.errors import BasicError, Error
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import fault, os_errors
from n88py.storage.files.drives import mounting
from n88py.storage.files.drives.disk import Disk
from n88py.storage.files.drives.mounting import DrivePath
from n88py.storage.files.drives.overlay import Overlay
from n88py.storage.formats import programs, sniff
from n88py.storage.formats.listing import Listing
from n88py.storage.formats.tokens.dialects import PC88, PC98, PC98_DISK
from n88py.storage.media import names
from n88py.storage.media.directory import DAMAGED, SECTOR, Attribute, Entry, System, end_of_text
from n88py.storage.media.disks import formats, new_image

_image_argument = click.argument("image", type=PATH)
_KINDS = {Attribute.TOKENISED: Message("program"), Attribute.MACHINE_CODE: Message("machine code")}
_FLAGS = {Attribute.ENCIPHERED: Message("protected"), Attribute.READ_ONLY: Message("read-only")}
_SYSTEMS = {system.value: system for system in (System.MS_DOS, System.DISK_BASIC)}


@click.group()
def disk() -> None:
    """Work with the files on a disk image: D88, FDI, HDM, XDF or NFD.

    ls and get also read LZH and ZIP archives, and T88 and CMT tapes.
    """


@disk.command()
@_image_argument
def ls(image: Path) -> None:
    """List the files on IMAGE, and those in its folders."""
    top = _open(image, command_changes())
    drive, items = top.drive, list(_walk(top))
    width = max([12, *(len(item.name) - len(top.folder) for item in items)])
    for item in items:
        click.echo(_describe(item, item.name[len(top.folder) :], width))
    files = counted(sum(item.file is not None for item in items), "{:,} file", "{:,} files")
    if isinstance(drive, Disk):
        locked = [Message("write-protected")] * (Attribute.READ_ONLY in drive.attributes(None))
        say(listed(files, Message("{:,} bytes free", drive.volume().room(None)), *locked))
        if drive.volume().image.more_disks:
            say(Message("{}: holds several disks; only the first is used", image), err=True)
    elif isinstance(drive, Overlay):
        saves = drive.changed_path(names.TOP)
        with_saves = Message("{}, with what its programs have saved in {}", files, saves)
        say(with_saves if saves.exists() else files)
    for item in items:
        if item.file and item.file.size == DAMAGED:
            item.read()  # This raises the cause.


@disk.command()
@_image_argument
@click.argument("name", required=False)
@click.argument("target", metavar="[OUT]", type=PATH, required=False)
@click.option("--into", type=PATH, default=Path(), help="The folder for the copies.")
@force_option
def get(image: Path, name: str | None, target: Path | None, into: Path, force: bool) -> None:
    """Copy the file or folder NAME out of IMAGE, or without NAME every file.

    OUT is a file, a folder, or - for standard output.
    """
    top = _open(image)
    if name is not None:
        parts = [name] if top.drive.system is System.DISK_BASIC else re.findall(r"[^/\\¥]+", name)
        top = top.follow(tuple(parts))
    if target is not None and (os.path.isdir(target) or not top.file):  # noqa: PTH112
        into, target = target, None
    chosen = [top] if top.file else top.children()
    copies = [(top, target)] if target else list(_destinations(chosen, into))
    for item, path in copies:
        if item.file:
            check_vacant(path, force)
        if not target and path.is_symlink():
            raise fault(Error.BAD_FILE_NAME, path, "a link is in the way")
    with os_errors(into):
        into.mkdir(parents=True, exist_ok=True)
    failures, changes = [], command_changes()
    for item, path in copies:
        try:
            if item.file:
                write_new(path, _contents(item, item.file), force, changes)
                click.echo(printable(f"{_shown(item.name)} -> {path}"), err=True)
            else:
                with os_errors(path):
                    path.mkdir(exist_ok=True)
        except BasicError as error:
            failures.append(error)  # The rest of a damaged disk is still worth having.
    if failures:
        raise BasicError(failures[0].number, joined(*(error.detail for error in failures)))


@disk.command()
@_image_argument
@click.argument("source", metavar="FILE", type=PATH)
@click.argument("name", required=False)
@form_option(
    help="Convert a program on the way: to pc98 or sjis for MS-DOS, pc98-disk or jis, or pc88.",
)
@click.option("--machine-code", is_flag=True, help="Mark the file as one for BLOAD.")
@force_option
@encoding_option
def put(
    image: Path,
    source: Path,
    name: str | None,
    form: str | None,
    machine_code: bool,
    force: bool,
    encoding: str | None,
) -> None:
    """Copy FILE onto IMAGE, under NAME or its own name.

    On an MS-DOS disk NAME may have folders, which are made if need be. A program gets the warnings
    of `check --strict`.
    """
    top = _open(image, command_changes())
    if not isinstance(drive := top.drive, Disk) or drive.is_copy:
        raise fault(Error.WRITE_PROTECTED, image, "n88py never changes an archive or a tape")
    listing: Listing | None
    if form:
        data, listing = converted(source, form, str(source), encoding)
    else:
        data = mounting.read(source)
        listing = None if machine_code else _program_in(data, source, encoding)
    stored = _name_on(drive, top.folder, name or "", source.name)

    def contents() -> bytes:
        if drive.find(stored) and not force:
            cause = Message("has a file {} already; --force replaces it", _shown(stored))
            raise fault(Error.FILE_ALREADY_EXISTS, image, cause)
        return data

    kind = programs.attributes_of(listing.form if listing else None)
    drive.rewrite(stored, contents, Attribute.MACHINE_CODE if machine_code else kind)
    if listing:
        for note in listing.notes if form else ():
            say(note, err=True)
        on_disk = PC88 if listing.model == "pc88" else PC98_DISK
        warn_of_differences(source, listing, PC98 if drive.system is System.MS_DOS else on_disk)


@disk.command()
@_image_argument
@click.option(
    "--type",
    "density",
    type=click.Choice(formats.DENSITIES, case_sensitive=False),
    help="2hd and 2dd are usual on the PC-98, and 2d on the PC-88. By default the name decides.",
)
@click.option(
    "--system",
    type=click.Choice(list(_SYSTEMS), case_sensitive=False),
    help="The file system. By default it is disk-basic for a D88, HDB or DDB, and else ms-dos.",
)
@force_option
def new(image: Path, density: str | None, system: str | None, force: bool) -> None:
    """Make an empty, formatted IMAGE.

    The ending of its name says what kind: .D88, .FDI, .NFD, .HDM and .XDF are 2hd unless --type
    says otherwise. Each of .DD6, .DD9, .DDB, .HD4, .HD5, .HD9 and .HDB means one kind of disk.
    """
    data = new_image.named(image, density, _SYSTEMS[system] if system else None)
    write_new(image, data, force, command_changes())


def _open(image: Path, changes: Journal | None = None) -> DrivePath:
    if os.path.isdir(image):  # noqa: PTH112
        raise fault(Error.BAD_FILE_NAME, image, "a folder, not an image or an archive")
    return mounting.resolve(image, changes).opened()


def _walk(folder: DrivePath) -> Iterator[DrivePath]:
    for item in folder.children():
        yield item
        yield from () if item.file else _walk(item)


def _shown(name: bytes) -> str:
    return printable(charset.decode(name)).replace("\\", "/")


def _describe(item: DrivePath, name: bytes, width: int) -> str:
    if not (entry := item.file):
        return _shown(name)
    words = [word for flag, word in (_KINDS | _FLAGS).items() if flag in entry.attributes]
    if item.drive.system is not System.DISK_BASIC:
        words[:0] = [Message("program")] if sniff.is_named_as_program(item.path.name) else []
    elif not any(flag in entry.attributes for flag in _KINDS):
        words[:0] = [Message("text or data")]
    size = translate("damaged") if entry.size == DAMAGED else f"{entry.size:,}"
    padding = " " * (width - len(name))  # A kanji has two bytes and takes two columns.
    return f"{_shown(name)}{padding}{right_aligned(size, 10)}  {listed(*words).for_user()}".rstrip()


def _destinations(items: list[DrivePath], folder: Path) -> Iterator[tuple[DrivePath, Path]]:
    """Pairs each item with a path in `folder`, whose name is safe and unique on every system."""
    taken = set()
    for item in items:
        name = re.sub(r"[^\w$#!&@+=()~'%.-]|^-", "_", item.path.name)
        while name.casefold() in taken:
            name = "_" + name
        taken.add(name.casefold())
        yield item, folder / name
        yield from () if item.file else _destinations(item.children(), folder / name)


def _contents(item: DrivePath, entry: Entry) -> bytes:
    """Returns a file's bytes. Plain text loses the padding that fills disk BASIC's last sector."""
    data = item.read()
    if item.drive.system is not System.DISK_BASIC or any(k in entry.attributes for k in _KINDS):
        return data
    text = data[: len(data) - end_of_text(data[-SECTOR:])]
    return text if text.endswith((b"\r", b"\n")) and b"\0" not in text else data


def _name_on(drive: Disk, folder: bytes, given: str, own: str) -> bytes:
    """Returns the full name that a new file gets on the disk, and makes the folders in it."""
    if drive.system is System.DISK_BASIC:
        return _machine_name(given or own)
    name = folder + _machine_name(given)
    entry = drive.find(name)
    if not names.split(name)[1] or (entry and entry.size is None):
        name = names.join([*names.resolve(b"", name), _machine_name(own)])
    parts = names.resolve(b"", name)
    if drive.full_name(name) != names.fold(names.join(parts)):
        cause = Message(
            "a name on an MS-DOS disk has 8 characters and 3 of extension at most; give a NAME"
        )
        raise fault(Error.BAD_FILE_NAME, _shown(name).lstrip("/"), cause)
    for depth in range(1, len(parts)):
        if not drive.find(names.join(parts[:depth])):
            drive.make_folder(names.join(parts[:depth]))
    return names.join(parts)


def _machine_name(name: str) -> bytes:
    try:
        return charset.encode(name)
    except UnicodeEncodeError:
        raise fault(Error.BAD_FILE_NAME, name, "the PC-98 has no such characters") from None


def _program_in(data: bytes, source: Path, encoding: str | None) -> Listing | None:
    """Returns the program in `data`. Text counts only if its name or start is a program's."""
    try:
        listing = programs.parse(data, str(source), encoding)
    except BasicError:
        return None
    is_listing = sniff.is_named_as_program(source.name) or sniff.is_program(data, len(data))
    return listing if listing.tokenised or is_listing else None
