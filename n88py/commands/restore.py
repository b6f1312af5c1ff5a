"""`n88py restore`."""

import os
import time
from collections import Counter
from pathlib import Path

import click

from n88py.commands.options import Paths
from n88py.runtime.errors import Error
from n88py.storage.errors import fault, outside_basic, printable
from n88py.storage.safety import versions
from n88py.storage.safety.changes import Changes, shown
from n88py.storage.safety.versions import Version


@click.command()
@click.argument("files", metavar="[FILE]...", cls=Paths)
@click.option(
    "--version",
    "number",
    metavar="N",
    type=click.IntRange(min=1),
    default=1,
    help="Which one, by its number in the list. 1 is the newest.",
)
@click.option("--list", "only_list", is_flag=True, help="Only list the versions of FILE.")
@outside_basic()
def restore(files: tuple[Path, ...], number: int, only_list: bool) -> None:
    """Bring back a file that was changed or deleted.

    FILE becomes as it was before the last run that changed it; the same command again undoes that.
    Without FILE, lists the versions that are kept.
    """
    if not files:
        _list(versions.find())
    elif only_list:
        _list([version for file in files for version in _versions_of(file)])
    else:
        changes = Changes("n88py restore")
        for version in [_choose(file, number) for file in files]:
            _restore(version, changes)


def _list(found: list[Version]) -> None:
    numbers: Counter[Path] = Counter()
    for version in found:
        numbers[version.path] += 1
        row = f"{_date(version)} {numbers[version.path]:3}  {shown(version.path)}  {version.cause}"
        click.echo(printable(row))
    if not found:
        click.echo("No old versions are kept.")


def _versions_of(file: Path) -> list[Version]:
    """Of a link itself if that was deleted, and else of what it points to."""
    itself = Path(os.path.realpath(file.parent)) / file.name
    found = versions.find(itself) or versions.find(Path(os.path.realpath(file)))
    if not found:
        raise fault(Error.FILE_NOT_FOUND, file, "no old version is kept; `n88py restore` lists all")
    return found


def _choose(file: Path, number: int) -> Version:
    found = _versions_of(file)
    if number > len(found):
        raise fault(Error.FILE_NOT_FOUND, file, f"its oldest version is number {len(found)}")
    return found[number - 1]


def _restore(version: Version, changes: Changes) -> None:
    name = shown(version.path)
    if version.is_current():
        click.echo(f"{name} is already as it was on {_date(version)}; --version picks another.")
        return
    undoable = os.path.lexists(version.path)
    changes.restore(version)
    undo = " To undo that, restore it again." if undoable else ""
    click.echo(
        printable(f"{name} is as it was on {_date(version)}, before it was {version.cause}.") + undo
    )


def _date(version: Version) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(version.kept_at))
