"""Turns the text of a line into a tokenised body that means the same."""

import re
from contextlib import suppress
from itertools import pairwise

from n88py.runtime.errors import BasicError
from n88py.runtime.numbers import parse_literal
from n88py.storage.forms import characters, constants
from n88py.storage.forms.lister import Lister
from n88py.storage.forms.tokens import PC88, PC98_DISK, RESERVED, Dialect
from n88py.syntax.words import Word, line_references, plain_spelling, scan

_NAME = re.compile(r"([A-Z])([A-Z0-9._]{0,255})(.*)")
_BEFORE_STATEMENT = (":", "THEN", "ELSE")


class Tokeniser:
    def __init__(self, dialect: Dialect, graphic: bool) -> None:
        self._dialect = dialect
        self._kanji_shifts = dialect is PC98_DISK
        self._graphic = graphic
        self._lister = Lister(dialect)
        self._tokens = {word: token for token, word in dialect.words.items()}
        self._tokens["ELSE"] = b":" + self._tokens["ELSE"]
        if dialect is PC88:
            self._tokens["WHILE"] += self._tokens["+"]

    def tokenise(self, line: bytes) -> bytes | None:
        """The body, or None if tokens would change the line's meaning."""
        line = plain_spelling(line, RESERVED)
        words = scan(line, RESERVED)
        if not _has_crunched_data(words):
            with suppress(BasicError):  # A constant is out of range.
                body = self._body(line, words)
                listed = self._list(body)
                if listed == line or _meaning(scan(listed, RESERVED)) == _meaning(words):
                    return body
        return None

    def verbatim(self, line: bytes) -> bytes | None:
        """A body that holds the line as plain text, or None if the dialect cannot."""
        body = line if self._dialect is PC88 else b"\x01\0" + self._text(line)
        return body if self._list(body) == line else None

    def _list(self, body: bytes) -> bytes:
        line = self._lister.list(body)
        return characters.from_jis(line, self._graphic) if self._kanji_shifts else line

    def _body(self, line: bytes, words: list[Word]) -> bytes:
        references = set(line_references(words))
        body = bytearray()
        position = 0
        gap = b"" if self._dialect is PC88 else b" "  # The space after the line number.
        for word in words:
            if word.start < position:
                continue
            body += self._spaces(gap + line[position : word.start])
            gap = b""
            position = word.end
            if word.kind == "NUMBER":
                body += constants.encode(word.text, self._dialect, word in references)
            elif line[position : position + 1] == b"(" and f"{word.text}(" in self._tokens:
                body += self._tokens[f"{word.text}("]
                position += 1
            else:
                body += self._word(word, line[word.start : position])
        return bytes(body + self._spaces(gap + line[position:]))

    def _word(self, word: Word, source: bytes) -> bytes:
        match word.kind:
            case "KEYWORD" if word.text == "USR" and source[3:].isdigit():
                return self._tokens["USR"] + constants.encode(source[3:].decode(), self._dialect)
            case "KEYWORD" | "NAME":
                return self._tokens.get(word.text) or self._name(word.text)
            case "LABEL":
                star = self._tokens["*"] if self._dialect is PC88 else b"*"
                return star + self._name(word.text)
            case "MARK":
                return b"".join(
                    self._tokens.get(chr(c)) or self._spaces(bytes([c])) for c in source
                )
            case "REMARK" if self._dialect is not PC88:
                return b"\0" + self._text(source)
            case "REMARK":
                return b":\x8f\xe9" + source[1:] if source[:1] == b"'" else b"\x8f" + source[3:]
        return self._text(source)

    def _name(self, name: str) -> bytes:
        parts = _NAME.match(name)
        if self._dialect is PC88 or not parts:
            return name.encode()
        return f"{parts[1]}{chr(len(parts[2]))}{parts[2]}{parts[3]}".encode("latin-1")

    def _text(self, text: bytes) -> bytes:
        return characters.to_jis(text, self._graphic) if self._kanji_shifts else text

    def _spaces(self, gap: bytes) -> bytes:
        """White space in the dialect's way. Anything else is unchanged."""
        gap = gap.replace(b"\t", b" ").replace(b"\n", b" ")
        if self._dialect is PC88 or not gap.isspace():
            return gap
        nines, rest = divmod(len(gap), 9)
        return b"\x09" * nines + bytes([rest] if rest else [])


def _has_crunched_data(words: list[Word]) -> bool:
    """In `DATA1,007` the items look like names and numbers, but their spelling matters."""
    texts = [":", *(word.text for word in words), ":"]
    return any(
        before in _BEFORE_STATEMENT and after not in ("=", "(")
        for (before, text), after in zip(pairwise(texts), texts[2:], strict=False)
        if text.startswith("DATA") and text != "DATA"
    )


def _meaning(words: list[Word]) -> list[object]:
    references = set(line_references(words))
    return [_value(word, word in references) for word in words]


def _value(word: Word, is_line_number: bool) -> object:
    if word.kind == "NUMBER":
        return int(word.text) if is_line_number else parse_literal(word.text)
    if word.kind == "REMARK":
        return word.text[3:].strip() if word.text[0] != "'" else word.text
    return word.kind, word.text.lstrip(" ") if word.kind == "RAW" else word.text
