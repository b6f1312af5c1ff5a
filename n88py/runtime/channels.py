"""What PRINT and INPUT need of a screen, printer or file."""

from typing import Protocol


class Output(Protocol):
    @property
    def column(self) -> int:
        """Where the next byte goes, from 0."""

    @property
    def width(self) -> int:
        """Columns to a line, or 0 for lines without limit."""

    def write(self, data: bytes) -> None: ...

    def newline(self) -> None: ...


class Input(Protocol):
    """Each method raises `Input past end` when nothing is left."""

    def read(self, count: int) -> bytes: ...

    def read_line(self) -> bytes: ...

    def read_field(self, numeric: bool) -> bytes:
        """The next item for INPUT #, without its quotes."""
