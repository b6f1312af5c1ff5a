"""Listings that a modern editor or a web page has made Unicode."""

import codecs
import re
import unicodedata

from n88py.hardware import charset
from n88py.storage.forms import characters
from n88py.storage.forms.tokens import RESERVED
from n88py.storage.listing import MAX_LINE_BYTES, Report
from n88py.syntax.words import scan

_UTF16_START = re.compile(rb"\xff\xfe|\xfe\xff|(?:[\t\n\r -~]\0){3}|(?:\0[\t\n\r -~]){3}")
_SPACES = {
    **dict.fromkeys([*range(0x2000, 0x200B), 0x202F, 0x205F], " "),
    **dict.fromkeys([*range(0x200B, 0x2010), 0xAD, 0x2060, 0xFE0E, 0xFE0F, 0xFEFF]),
}
_GRAPHICS = frozenset(charset.GRAPHICS.values())
_WIDE_YEN = "￥".encode("cp932")


def is_utf16(data: bytes) -> bool:
    return bool(_UTF16_START.match(data))


def encoding_of(data: bytes) -> str | None:
    """The codec of Unicode text, or None for the machine's own bytes."""
    if data.isascii() and not is_utf16(data):
        return None
    from charset_normalizer import from_bytes

    # A listing is mostly punctuation, which the library's threshold would take for noise.
    choices = ["utf_16", "utf_16_le", "utf_16_be"] if is_utf16(data) else ["utf_8"]
    best = from_bytes(data, cp_isolation=choices, threshold=99, preemptive_behaviour=False).best()
    if best is None or _is_katakana(data):
        return None
    if best.encoding == "utf_16":
        return "utf_16_le" if data.startswith(codecs.BOM_UTF16_LE) else "utf_16_be"
    return best.encoding


def _is_katakana(data: bytes) -> bool:
    """Shift-JIS `ﾈｺ` is also UTF-8, for a lone letter that the PC-98 does not have."""
    if is_utf16(data) or re.search(rb"[\x80-\xa0\xe0-\xff]", data):
        return False
    text = data.decode("utf-8", "replace")
    foreign = "".join(c for c in set(text) if _code(c, graphic=False) is None)
    return bool(foreign) and not re.search(f"[A-Za-z][{foreign}]|[{foreign}][a-z]|©", text)


def to_machine(rows: list[str], report: Report) -> tuple[list[bytes], bool]:
    """The rows in the machine's bytes, and whether those are in the graphic mode."""
    rows = [row if row.isascii() else _tidy(row) for row in rows]
    alphabet = {c for row in rows if not row.isascii() for c in row}
    _, tagged = characters.tags([row.encode("ascii", "replace") for row in rows if "{" in row])
    if tagged is not None:
        modes = [tagged]
    elif any(len(_code(c, graphic=False) or b"") < 2 for c in alphabet & _GRAPHICS):
        modes = [True, False]
    else:
        modes = [False]
    attempts = [_Attempt(rows, alphabet, graphic) for graphic in modes]
    best = min(attempts, key=lambda attempt: (len(attempt.fatal), len(attempt.harmless)))
    if best.fatal:
        raise report.error(*best.fatal[0])
    for row, cause in best.harmless:
        report.note(row, f"{cause}, so it has become ?")
    return best.rows, best.graphic


class _Attempt:
    """The rows in one mode, with those where a character is missing from it."""

    def __init__(self, rows: list[str], alphabet: set[str], graphic: bool) -> None:
        self.graphic = graphic
        self.fatal: list[tuple[int, str]] = []
        self.harmless: list[tuple[int, str]] = []
        codes = {c: _code(c, graphic) for c in alphabet}
        self._missing = {c for c, code in codes.items() if code is None}
        self._table = {ord(c): (code or b"?").decode("latin-1") for c, code in codes.items()}
        self.rows = [
            row.encode("ascii") if row.isascii() else self._convert(number, row)
            for number, row in enumerate(rows, 1)
        ]

    def _bytes(self, text: str) -> bytes:
        return text.translate(self._table).encode("latin-1")

    def _convert(self, number: int, row: str) -> bytes:
        if not self._missing.isdisjoint(row):
            index, character = next(pair for pair in enumerate(row) if pair[1] in self._missing)
            before = scan(self._bytes(row[: min(index, MAX_LINE_BYTES)]), RESERVED)
            # Text with no word before it, or only names, is a title and not a statement.
            is_title = all(word.kind in ("NAME", "STRAY") for word in before)
            faults = self.harmless if is_title or before[-1].kind == "REMARK" else self.fatal
            faults.append((number, self._lack(character)))
        data = self._bytes(row)
        return _narrow_yen(data) if "￥" in row and len(row) <= MAX_LINE_BYTES else data

    def _lack(self, character: str) -> str:
        name = f"{character} (U+{ord(character):04X})"
        if character == "\ufffd":
            return f"an earlier conversion has left {name} in place of a character"
        if _code(character, not self.graphic) is None:
            return f"the PC-98 has no character {name}"
        return f"{name} cannot be shown beside {'graphic characters' if self.graphic else 'kanji'}"


def _code(character: str, graphic: bool) -> bytes | None:
    try:
        return charset.encode(character, graphic)
    except UnicodeEncodeError:
        return b"\\" if character == "￥" else b" " if character == "\u3000" else None


def _tidy(row: str) -> str:
    """Joins a separate voicing mark to its kana, and drops what a web page leaves unseen."""
    row = re.sub(".[\u3099\u309a]", lambda pair: unicodedata.normalize("NFC", pair[0]), row)
    return row.translate(_SPACES)


def _narrow_yen(line: bytes) -> bytes:
    """A full-width yen sign is text in a string, and integer division anywhere else."""
    for word in reversed(scan(line, RESERVED)):
        if word.kind == "STRAY" and line.startswith(_WIDE_YEN, word.start):
            line = line[: word.start] + b"\\" + line[word.start + len(_WIDE_YEN) :]
    return line
