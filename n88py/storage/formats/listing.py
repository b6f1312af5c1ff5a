"""A program as it comes from a file, or goes to one."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from n88py.charset import printable
from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import fault

MAX_LINE_BYTES = 1000
MAX_LISTING_BYTES = 8 << 20
_MAX_NOTES = 20
_MOST_ROWS_NAMED = 2000


class TextForm(NamedTuple):
    encoding: str = "sjis"
    """`sjis` for the machine's own bytes, `jis` for those with KI and KO, or another codec."""
    newline: bytes = b"\r\n"
    byte_order_mark: bool = False
    end_mark: bool = False
    header: tuple[bytes, ...] = ()
    """The rows before the program: a shebang, or a comment that holds only tags."""
    unnumbered: frozenset[int] = frozenset()
    """The lines that have no number in a file that is written so."""

    @property
    def is_unicode(self) -> bool:
        return self.encoding not in ("sjis", "jis")


class TokenForm(NamedTuple):
    dialect: str
    """`pc98` (the MS-DOS edition), `pc98-disk` or `pc88`."""
    protected: bool = False


Form = TextForm | TokenForm


class Source(NamedTuple):
    """A text file as it was read. The machine's own bytes are held as Latin-1."""

    form: TextForm
    text: str
    """All the rows before any Ctrl-Z, with their line ends."""
    tail: str
    """The Ctrl-Z or the padding after the rows, and whatever follows that."""
    lines: Mapping[int, bytes]
    first_rows: Mapping[int, int]
    """The row, counted from 1, on which each line starts."""
    last_rows: Mapping[int, int]
    """The row on which each wrapped line ends."""


class Listing(NamedTuple):
    lines: dict[int, bytes]
    """The text after each line number and its one space, in rising order."""
    form: Form | None = None
    """How the program was stored, or None for a new one."""
    graphic: bool = False
    """Whether bytes from 80h are one-byte graphic characters, not halves of kanji."""
    model: str | None = None
    notes: Sequence[str] = ()
    """What the user should be told about the reading, each naming the file."""
    origins: Mapping[int, int] = MappingProxyType({})
    """The row of a text file that each program line came from."""
    source: Source | None = None
    """The text file that the program was loaded from, before any edits."""
    merged: Sequence[Source] = ()
    """The text files that MERGE has added to it."""

    @property
    def tokenised(self) -> bool:
        return isinstance(self.form, TokenForm)


class Report:
    """Collects remarks on one file, and makes its errors."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._notes: list[str] = []
        self._more = 0

    def note(self, row: int | None, remark: str) -> None:
        if len(self._notes) < _MAX_NOTES:
            self._notes.append(printable(f"{self._place(row)}: {remark}"))
        else:
            self._more += 1

    def note_rows(self, remarks: Mapping[str, Sequence[int]]) -> None:
        """Makes one note, which names the rows that each remark is about."""
        parts = []
        for remark, rows in remarks.items():
            named = ", ".join(map(str, rows[:_MOST_ROWS_NAMED]))
            more = f" and {len(rows) - _MOST_ROWS_NAMED} more" if rows[_MOST_ROWS_NAMED:] else ""
            parts += [f"{'rows' if rows[1:] else 'row'} {named}{more}: {remark}"] if rows else []
        if parts:
            self.note(min(rows[0] for rows in remarks.values() if rows), "; ".join(parts))

    def notes(self) -> list[str]:
        rest = [printable(f"{self.name}: and {self._more} more notes")] if self._more else []
        return self._notes + rest

    def error(
        self, row: int | None, template: str, *arguments: object, number: int = Error.DISK_IO
    ) -> BasicError:
        return fault(number, self._place(row), template, *arguments)

    def check_length(self, row: int | None, text: bytes) -> None:
        if len(text) > MAX_LINE_BYTES:
            cause = Message("a line is longer than the limit of {:,} bytes", MAX_LINE_BYTES)
            raise self.error(row, cause, number=Error.LINE_BUFFER_OVERFLOW)

    def _place(self, row: int | None) -> str:
        return self.name if row is None else f"{self.name}:{row}"
