"""What PRINT and INPUT need of a screen, printer or file."""

from typing import Protocol


class Output(Protocol):
    @property
    def column(self) -> int:
        """The next byte goes in this column, counted from 0."""

    @property
    def width(self) -> int:
        """A line has this many columns. 0 means that there is no limit."""

    def write(self, data: bytes) -> None: ...

    def newline(self) -> None: ...


class Input(Protocol):
    """Each method raises `Input past end` when nothing is left."""

    def read(self, count: int) -> bytes: ...

    def read_line(self) -> bytes: ...

    def read_field(self, numeric: bool) -> bytes:
        """Returns the next item for INPUT #, without its quotes."""
