"""Where a command puts its result."""

import os
import re
import sys
from pathlib import Path

import click

from n88py.runtime.errors import Error
from n88py.storage import host_files
from n88py.storage.errors import fault

force_option = click.option(
    "-f", "--force", is_flag=True, help="Replace what is there already, keeping a backup."
)


def check_vacant(path: Path, force: bool) -> None:
    if os.path.lexists(path) and not force:
        raise fault(Error.FILE_ALREADY_EXISTS, path, "exists already; --force replaces it")


def write_new(path: Path, data: bytes, force: bool) -> None:
    """A path of - is standard output."""
    if str(path) != "-":
        check_vacant(path, force)
        host_files.replace(path, data, backup=True)
        return
    output = sys.stdout.buffer
    if output.isatty():
        text = data.decode(errors="replace")
        data = re.sub(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)", "?", text).encode()
    output.write(data)
    output.flush()
