"""`n88py restore`."""

import math
import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import click

from n88py.commands.options import Paths
from n88py.commands.output import say
from n88py.messages import Message, counted, translate
from n88py.messages.wrapping import right_aligned
from n88py.runtime.errors import BasicError, Error
from n88py.storage import media
from n88py.storage.backup import versions
from n88py.storage.backup.causes import as_message
from n88py.storage.backup.journal import Journal, shown
from n88py.storage.backup.versions import Version
from n88py.storage.errors import fault
from n88py.storage.files.drives import mounting


@click.command()
@click.argument("files", metavar="[FILE]...", cls=Paths)
@click.option(
    "--version",
    "number",
    metavar="N",
    type=click.IntRange(min=1),
    help="Which one, by its number in the list. 1 is the newest, and the default.",
)
@click.option("--list", "only_list", is_flag=True, help="Only list the versions of FILE.")
@click.option(
    "--forget",
    is_flag=True,
    help="Delete the versions of FILE for good, to make room. Alone, shows what takes the room.",
)
@click.option(
    "--older-than",
    "days",
    metavar="DAYS",
    type=click.IntRange(0, 36500),
    help="With --forget: only the versions of that age, of FILE or of all files.",
)
def restore(
    files: tuple[Path, ...], number: int | None, only_list: bool, forget: bool, days: int | None
) -> None:
    """Bring back a file that was changed or deleted.

    FILE becomes as it was before the last run that changed it; the same command again undoes that.
    Without FILE, lists the versions that are kept.
    """
    if forget and (number or only_list):
        raise click.UsageError(translate("--forget cannot be used with --version or --list."))
    if days is not None and not forget:
        raise click.UsageError(translate("--older-than needs --forget."))
    if forget and (files or days is not None):
        _forget(files, days)
    elif forget:
        _list_sizes()
    elif not files:
        _list(versions.find())
    elif only_list:
        _list([version for file in files for version in _versions_of(file)])
    else:
        changes = Journal("n88py restore")
        for version in [_choose(file, number or 1) for file in files]:
            _restore(version, changes)


def _forget(files: tuple[Path, ...], days: int | None) -> None:
    chosen = {version.archive for file in files for version in _versions_of(file)}
    if days is not None:
        old = set(versions.older_than(days))
        chosen = chosen & old if files else old
    freed = versions.delete(chosen)
    if left := [archive for archive in chosen if os.path.lexists(archive)]:
        cause = Message("{:,} of the old versions could not be deleted", len(left))
        raise fault(Error.WRITE_PROTECTED, versions.folder(), cause)
    deleted = counted(len(chosen), "{:,} old version", "{:,} old versions")
    say(Message("Deleted {}, which freed {}.", deleted, _amount(freed)))


def _list_sizes() -> None:
    for found in versions.by_file():
        size = _amount(sum(version.size for version in found))
        count = counted(len(found), "{:,} version", "{:,} versions").for_user()
        click.echo(f"{size:>12} {right_aligned(count, 15)}  {shown(found[0].path)}")
    click.echo(translate("Nothing has been deleted yet. Choose by file or by age:"))
    click.echo("    n88py restore --forget FILE\n    n88py restore --forget --older-than DAYS")


def _amount(size: int) -> str:
    return f"{math.ceil(size / 1024):,} KB"


def _list(found: list[Version]) -> None:
    numbers: Counter[Path] = Counter()
    for version in found:
        numbers[version.path] += 1
        cause = as_message(version.cause).for_user()
        click.echo(f"{_date(version)} {numbers[version.path]:3}  {shown(version.path)}  {cause}")
    if not found:
        click.echo(translate("No old versions are kept."))


def _versions_of(file: Path) -> list[Version]:
    if found := _kept(file):
        return found
    if image := next(filter(_kept, file.parents[: len(media.split(file)[1])]), None):
        raise fault(Error.FILE_NOT_FOUND, file, "its whole disk is kept, so restore {}", image)
    raise fault(Error.FILE_NOT_FOUND, file, "no old version is kept; `n88py restore` lists all")


def _kept(file: Path) -> list[Version]:
    """Returns a file's versions. A link means its target, unless the link itself was deleted."""
    with suppress(BasicError):
        file = mounting.changed_path(file)
    itself = Path(os.path.realpath(file.parent)) / file.name
    return versions.find(itself) or versions.find(Path(os.path.realpath(file)))


def _choose(file: Path, number: int) -> Version:
    found = _versions_of(file)
    if number > len(found):
        raise fault(Error.FILE_NOT_FOUND, file, "its oldest version is number {}", len(found))
    return found[number - 1]


def _restore(version: Version, changes: Journal) -> None:
    name = shown(version.path)
    if version.is_current():
        click.echo(
            translate(
                "{} is already as it was on {}; --version picks another.", name, _date(version)
            )
        )
        return
    undoable = os.path.lexists(version.path)
    cause = as_message(version.cause)
    done = Message("{} is as it was on {}, before it was {}.", name, _date(version), cause)
    if aside := changes.restore(version):
        say(
            Message(
                "{} What it held could not be kept as a version, and is now in {}.",
                done,
                shown(aside),
            )
        )
    else:
        say(Message("{} To undo that, restore it again.", done) if undoable else done)


def _date(version: Version) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(version.kept_at))
