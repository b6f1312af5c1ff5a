"""Decides what each row of a text file is: a program line, the rest of one, or something else."""

import re

from n88py.runtime.errors import Error
from n88py.runtime.places import LAST_LINE
from n88py.storage.forms.tokens import RESERVED
from n88py.storage.listing import Report
from n88py.syntax.words import scan

_SPACE = rb"(?:[ \t\f]|\x81\x40)"
# Digits that run on into `,` or `)` are the rest of a wrapped line.
_NUMBERED = re.compile(_SPACE + rb"*+(\d{1,20}+)(?![,;)]|\.\d)(?:[ \t]|\x81\x40)?")
_NOTHING = re.compile(rb"(?:[\x00-\x20\x7f]|\x81\x40)*+(?:(?:Ok|OK|ok|```\w*)[ \t\xff]*)?")
_COMMAND = re.compile(rb"(?i)\s*(?:L?LIST|RUN|NEW|[-=_*]+)\s*")
_CONTINUING = frozenset(
    ["THEN", "ELSE", "TO", "STEP", "AND", "OR", "XOR", "MOD", "USING", "GOTO", "GOSUB"]
)
_FEWEST_TO_JUDGE = 4


class Numbering:
    """The lines of a listing, and the row of the file that each came from."""

    def __init__(self, rows: list[bytes], report: Report) -> None:
        self.lines: dict[int, bytes] = {}
        self.origins: dict[int, int] = {}
        self._report = report
        self._last: int | None = None
        entries = self._entries(rows)
        self._taken = {number for _, number, _ in entries if number is not None}
        if not self._taken:
            self._number_all(entries)
        else:
            self._merge(entries)
            self.lines = dict(sorted(self.lines.items()))

    def _entries(self, rows: list[bytes]) -> list[tuple[int, int | None, bytes]]:
        entries: list[tuple[int, int | None, bytes]] = []
        unnumbered = 0
        for row, text in enumerate(rows, 1):
            if match := _NUMBERED.match(text):
                entries.append((row, int(match[1]), text[match.end() :]))
            elif text and not _NOTHING.fullmatch(text):
                self._report.check_length(row, text)
                entries.append((row, None, text))
                if (unnumbered := unnumbered + 1) > LAST_LINE:
                    cause = f"more than {LAST_LINE:,} lines without numbers"
                    raise self._report.error(None, cause, Error.OUT_OF_MEMORY)
        return entries

    def _number_all(self, entries: list[tuple[int, int | None, bytes]]) -> None:
        sample = [text for _, _, text in entries[:40]]
        noise = re.search(rb"[\0-\x08\x0e-\x1f]", b"".join(sample))
        hardly_any = sum(map(_is_statement, sample)) * _FEWEST_TO_JUDGE < len(sample)
        if hardly_any and (noise or len(sample) >= _FEWEST_TO_JUDGE):
            cause = "not a BASIC listing: it has no line numbers and hardly a statement"
            raise self._report.error(None, cause, Error.DIRECT_STATEMENT_IN_FILE)
        step = 10 if len(entries) * 10 <= LAST_LINE else 1
        for index, (row, _, text) in enumerate(entries, 1):
            self._store(row, index * step, text)

    def _merge(self, entries: list[tuple[int, int | None, bytes]]) -> None:
        numbered = [row for row, number, _ in entries if number is not None]
        statements = {
            row
            for row, number, text in entries
            if number is None and not _COMMAND.fullmatch(text) and _is_statement(text)
        }
        # In such a file numbers are only labels, and a statement needs no remark.
        free_form = len(statements) >= len(numbered)
        for row, number, text in entries:
            inside = numbered[0] < row < numbered[-1]
            if number is not None:
                self._take_numbered(row, number, text)
            elif not free_form and _COMMAND.fullmatch(text):
                continue
            elif self._is_unfinished() and not (free_form and row in statements):
                self._join(row, text)
            elif free_form and (row in statements or self._last is not None):
                self._insert(row, text)
            elif inside and row in statements:
                self._insert(row, text)
                self._report.note(row, f"no line number; taken as line {self._last}")
            elif inside:
                self._join(row, text)
            else:
                self._report.note(row, "no line number; left out of the program")

    def _take_numbered(self, row: int, number: int, text: bytes) -> None:
        last = self._last
        out_of_place = last is not None and not last < number <= LAST_LINE
        if (out_of_place or not text) and self._is_unfinished() and not _is_statement(text):
            self._join(row, b"%d %s" % (number, text) if text else b"%d" % number)
            return
        if number > LAST_LINE:
            cause = f"line number {number} is above {LAST_LINE}"
            raise self._report.error(row, cause, Error.SYNTAX)
        if self.lines.get(number, text) != text:
            earlier = self.origins[number]
            self._report.note(row, f"line {number} again; it replaces the one on line {earlier}")
        self._store(row, number, text)

    def _store(self, row: int, number: int, text: bytes) -> None:
        self._report.check_length(row, text)
        self.lines[number], self.origins[number], self._last = text, row, number

    def _insert(self, row: int, text: bytes) -> None:
        number = 1 if self._last is None else self._last + 1
        if number in self._taken or number > LAST_LINE:
            cause = "no line number, and none is free here; number it or join it to the line above"
            raise self._report.error(row, cause, Error.DIRECT_STATEMENT_IN_FILE)
        self._store(row, number, text)

    def _join(self, row: int, text: bytes) -> None:
        assert self._last is not None
        start = self.lines[self._last]
        # A screen wraps anywhere in its last column; anything else wraps at a space, and eats it.
        cut_anywhere = (len(b"%d " % self._last) + len(start)) % 40 == 0
        at_space = not cut_anywhere and not start.endswith((b" ", b",")) and text[:1] != b" "
        self._store(self.origins[self._last], self._last, start + b" " * at_space + text)
        self._report.note(row, f"no line number; taken as the rest of line {self._last}")

    def _is_unfinished(self) -> bool:
        """Whether the last line stops where no statement can."""
        words = [] if self._last is None else scan(self.lines[self._last], RESERVED)
        if not words:
            return False
        kind, text, *_ = words[-1]
        if kind in ("STRING", "RAW"):
            return text.count('"') % 2 == 1 or text.rstrip().endswith(",")
        return text in _CONTINUING or (kind == "MARK" and text not in ");:.")


def _is_statement(text: bytes) -> bool:
    """Whether the text begins as a statement does."""
    words = scan(text[:80], RESERVED)
    if not words:
        return False
    if words[0].kind == "NAME":
        return words[0].text == "PLAY" or (len(words) > 1 and words[1].text in ("=", "("))
    if words[0].kind == "KEYWORD":
        return words[0].text not in _CONTINUING - {"GOTO", "GOSUB"}
    return words[0].kind in ("LABEL", "REMARK")
