"""`n88py check`."""

import sys
from pathlib import Path

import click

from n88py.commands.options import PATH, encoding_option
from n88py.interpreter import checking
from n88py.storage import programs
from n88py.storage.errors import StorageError, printable


@click.command()
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@encoding_option
def check(files: tuple[Path, ...], encoding: str | None) -> None:
    """Report syntax errors and missing jump targets.

    A folder stands for its .BAS files. The exit status is 1 if there are faults, and 2 if a file
    cannot be loaded.
    """
    sys.exit(max(_check_file(path, encoding) for given in files for path in _listings(given)))


def _listings(path: Path) -> list[Path]:
    return sorted(path.glob("*.[Bb][Aa][Ss]")) or [path]


def _check_file(path: Path, encoding: str | None) -> int:
    try:
        listing = programs.load(path, encoding)
    except StorageError as error:
        click.echo(error, err=True)
        return 2
    for note in listing.notes:
        click.echo(note, err=True)
    findings = checking.check(listing)
    for line, column, message, is_note in findings:
        place = f"{path}:{listing.origins.get(line, line)}:{column}"
        click.echo(printable(f"{place}: {'note: ' if is_note else ''}{message} (line {line})"))
    return int(any(not finding.is_note for finding in findings))
