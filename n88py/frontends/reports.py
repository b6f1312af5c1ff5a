"""Errors, as they are shown outside the BASIC screen."""

import sys
import traceback
from pathlib import Path
from unicodedata import east_asian_width

from n88py import __version__
from n88py.runtime.errors import BasicError
from n88py.storage.errors import printable


def basic_error(error: BasicError) -> str:
    """N88's words, then the line, then what is wrong with it."""
    lines = [str(error)]
    indent = ""
    if error.source:
        source = printable(error.source.replace("\t", " "))
        width = sum(1 + (east_asian_width(c) in "WF") for c in source[: error.column])
        lines.append(f"  {source}")
        indent = " " * width + "^ "
    lines.append(f"  {indent}{printable(error.detail)}".rstrip())
    return "\n".join(filter(None, lines))


def internal_fault(error: Exception) -> str:
    """A fault of n88py's own, short enough to send with the program that shows it."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[::-1])
    return printable(
        f"Internal error in n88py {__version__} on Python {sys.version.split()[0]}: "
        f"{error!r:.200} at {where}. Please report this line, with the program."
    )
