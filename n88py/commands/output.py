"""Where a command puts its result."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import click

from n88py.messages import localised
from n88py.runtime.errors import Error
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import fault

force_option = click.option(
    "-f", "--force", is_flag=True, help="Replace what is there. `n88py restore` undoes that."
)


def say(words: str, err: bool = False) -> None:
    """Prints a line. A Message is printed in the user's language."""
    click.echo(localised(words), err=err)


def command_changes() -> Journal:
    """Returns a journal for the files that this command changes. They are reported at exit."""
    changes = Journal(click.get_current_context().command_path)
    report_at_exit(changes)
    return changes


def report_at_exit(changes: Journal) -> None:
    def report() -> None:
        if line := changes.report():
            with suppress(OSError):  # The reader of the output may have gone.
                sys.stdout.flush()
            say(line, err=True)

    click.get_current_context().call_on_close(report)


def check_vacant(path: Path, force: bool) -> None:
    if os.path.lexists(path) and not force:
        raise fault(Error.FILE_ALREADY_EXISTS, path, "exists already; --force replaces it")


def write_new(path: Path, data: bytes, force: bool, changes: Journal) -> None:
    """Writes a file, or standard output if the path is -. Only `force` replaces a file."""
    if str(path) != "-":
        check_vacant(path, force)
        changes.write(path, data)
        return
    output = sys.stdout.buffer
    if output.isatty():
        text = data.decode(errors="replace")
        data = re.sub(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)", "?", text).encode()
    output.write(data)
    output.flush()
