"""What is reported outside the BASIC screen."""

import sys
from pathlib import Path

from n88py import __version__
from n88py.charset import printable
from n88py.messages import translate
from n88py.messages.wrapping import columns
from n88py.runtime.errors import BasicError


def basic_error(error: BasicError) -> str:
    """Returns N88's message, then the line, and then what is wrong with the line."""
    lines = [str(error)]
    indent = ""
    if error.source:
        source = printable(error.source.replace("\t", " "))
        width = columns(source[: error.column])
        lines.append(f"  {source}")
        indent = " " * width + "^ "
    lines.append(f"  {indent}{error.detail.for_user()}".rstrip())
    if error.origin:
        lines.append("  " + translate("at {}", error.origin))
    return "\n".join(filter(None, lines))


def internal_fault(error: Exception) -> str:
    """Describes a fault in n88py itself, in one line that a user can send in."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-3:]
    where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[::-1])
    return translate(
        "Internal error in n88py {} on Python {}: {} at {}. "
        "Please report this line, with the program.",
        __version__,
        sys.version.split()[0],
        f"{error!r:.200}",
        where,
    )
