"""A program as it comes from a file, or goes to one."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from n88py.messages import Message, about, joined
from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import fault, located

MAX_LINE_BYTES = 1000
MAX_LISTING_BYTES = 8 << 20
_MAX_NOTES = 20
_MOST_ROWS_NAMED = 2000


class TextForm(NamedTuple):
    encoding: str = "sjis"
    """This is `sjis` for the machine's own bytes, `jis` for those with KI and KO, or a codec."""
    newline: bytes = b"\r\n"
    byte_order_mark: bool = False
    end_mark: bool = False
    header: tuple[bytes, ...] = ()
    """These rows come before the program: a shebang, or a comment that holds only tags."""
    unnumbered: frozenset[int] = frozenset()
    """These lines are written without their numbers."""

    @property
    def is_unicode(self) -> bool:
        return self.encoding not in ("sjis", "jis")


class TokenForm(NamedTuple):
    dialect: str
    """The dialect is `pc98` (the MS-DOS edition), `pc98-disk` or `pc88`."""
    protected: bool = False


Form = TextForm | TokenForm


class Source(NamedTuple):
    """A text file as it was read. The machine's own bytes are held as Latin-1."""

    form: TextForm
    text: str
    """The text is all the rows before any Ctrl-Z, with their line ends."""
    tail: str
    """The tail is the Ctrl-Z or the padding after the rows, and whatever follows that."""
    lines: Mapping[int, bytes]
    first_rows: Mapping[int, int]
    """Each line starts on this row, counted from 1."""
    last_rows: Mapping[int, int]
    """Each wrapped line ends on this row."""


class Listing(NamedTuple):
    lines: dict[int, bytes]
    """Each line is the text after its number and one space. The numbers are in rising order."""
    form: Form | None = None
    """The program was stored in this form. A new program has none."""
    graphic: bool = False
    """If this is true, bytes from 80h are graphic characters, and not halves of kanji."""
    model: str | None = None
    notes: Sequence[Message] = ()
    """These remarks on the reading are for the user. Each names the file."""
    origins: Mapping[int, int] = MappingProxyType({})
    """Each line came from this row of a text file."""
    source: Source | None = None
    """The program was loaded from this text file, before any edits."""
    merged: Sequence[Source] = ()
    """MERGE has added these text files to the program."""

    @property
    def tokenised(self) -> bool:
        return isinstance(self.form, TokenForm)


class Report:
    """Collects remarks on one file, and makes its errors."""

    def __init__(self, name: str) -> None:
        self.name = located(name)
        self._notes: list[Message] = []

    def note(self, row: int | None, template: str, *arguments: object) -> None:
        self._notes.append(about(self._place(row), Message(template, *arguments)))

    def note_rows(self, remarks: Mapping[Message, Sequence[int]]) -> None:
        """Makes one note, which names the rows that each remark is about."""
        if parts := [about(_named(rows), remark) for remark, rows in remarks.items() if rows]:
            self.note(min(rows[0] for rows in remarks.values() if rows), joined(*parts))

    def notes(self) -> list[Message]:
        more = len(self._notes[_MAX_NOTES:])
        rest = [Message("{}: and {} more notes", self.name, more)] if more else []
        return self._notes[:_MAX_NOTES] + rest

    def error(
        self, number: int, template: str, *arguments: object, row: int | None = None
    ) -> BasicError:
        return fault(number, self._place(row), template, *arguments)

    def check_length(self, row: int | None, text: bytes) -> None:
        if len(text) > MAX_LINE_BYTES:
            cause = Message("a line is longer than the limit of {:,} bytes", MAX_LINE_BYTES)
            raise self.error(Error.LINE_BUFFER_OVERFLOW, cause, row=row)

    def _place(self, row: int | None) -> str:
        return self.name if row is None else f"{self.name}:{row}"


def _named(rows: Sequence[int]) -> Message:
    numbers = ", ".join(map(str, rows[:_MOST_ROWS_NAMED]))
    if more := rows[_MOST_ROWS_NAMED:]:
        return Message("rows {} and {} more", numbers, len(more))
    return Message("rows {}", numbers) if rows[1:] else Message("row {}", numbers)
