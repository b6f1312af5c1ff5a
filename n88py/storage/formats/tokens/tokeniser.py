"""Turns the text of a line into a tokenised body that means the same."""

import re
from collections.abc import Sequence, Set
from contextlib import suppress

from n88py.runtime.errors import BasicError
from n88py.runtime.program import Program
from n88py.runtime.reading import parse_literal
from n88py.storage.formats import characters
from n88py.storage.formats.tokens import constants
from n88py.storage.formats.tokens.dialects import PC88, PC98_DISK, RESERVED, Dialect
from n88py.storage.formats.tokens.lister import Lister
from n88py.syntax.lexer import Token, TokenKind, scan

_NAME = re.compile(r"([A-Z])([A-Z0-9._]{0,255})(.*)")


class Tokeniser:
    def __init__(self, dialect: Dialect, graphic: bool) -> None:
        self._dialect = dialect
        self._kanji_shifts = dialect is PC98_DISK
        self._graphic = graphic
        self._lister = Lister(dialect)
        self._codes = {spelling: code for code, spelling in dialect.words.items()}
        self._codes["ELSE"] = b":" + self._codes["ELSE"]
        if dialect is PC88:
            self._codes["WHILE"] += self._codes["+"]

    def tokenise(self, program: Program, number: int) -> bytes | None:
        """Returns the body of a line, or None if tokens would change its meaning."""
        line, tokens = program.lines[number], program.tokens(number)
        references = {reference.token for reference in program.line_references(number)}
        with suppress(BasicError):  # A constant is out of range.
            body = self._body(line, tokens, references)
            listed = self._list(body)
            if listed == line or _meaning(scan(listed, RESERVED)) == _meaning(tokens):
                return body
        return None

    def verbatim(self, line: bytes) -> bytes | None:
        """Returns a body that holds the line as plain text, or None if that is impossible."""
        body = line if self._dialect is PC88 else b"\x01\0" + self._text(line)
        return body if self._list(body) == line else None

    def _list(self, body: bytes) -> bytes:
        line = self._lister.list(body)
        return characters.from_jis(line, self._graphic) if self._kanji_shifts else line

    def _body(self, line: bytes, tokens: Sequence[Token], references: Set[Token]) -> bytes:
        body = bytearray()
        position = 0
        gap = b"" if self._dialect is PC88 else b" "  # The space after the line number.
        for token in tokens:
            if token.start < position:
                continue
            body += self._spaces(gap + line[position : token.start])
            gap = b""
            position = token.end
            if token.kind == TokenKind.NUMBER:
                body += constants.encode(token.text, self._dialect, token in references)
            elif line[position : position + 1] == b"(" and f"{token.text}(" in self._codes:
                body += self._codes[f"{token.text}("]
                position += 1
            else:
                body += self._token(token, line[token.start : position])
        return bytes(body + self._spaces(gap + line[position:]))

    def _token(self, token: Token, source: bytes) -> bytes:
        match token.kind:
            case TokenKind.KEYWORD if token.text == "USR" and source[3:].isdigit():
                return self._codes["USR"] + constants.encode(source[3:].decode(), self._dialect)
            case TokenKind.KEYWORD | TokenKind.NAME:
                return self._codes.get(token.text) or self._name(token.text)
            case TokenKind.LABEL:
                star = self._codes["*"] if self._dialect is PC88 else b"*"
                return star + self._name(token.text)
            case TokenKind.PUNCTUATION:
                return b"".join(self._codes.get(chr(c)) or self._spaces(bytes([c])) for c in source)
            case TokenKind.COMMENT if self._dialect is not PC88:
                return b"\0" + self._text(source)
            case TokenKind.COMMENT:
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
        """Encodes white space as the dialect does. Anything else is returned unchanged."""
        gap = gap.replace(b"\t", b" ").replace(b"\n", b" ")
        if self._dialect is PC88 or not gap.isspace():
            return gap
        nines, rest = divmod(len(gap), 9)
        return b"\x09" * nines + bytes([rest] if rest else [])


def _meaning(tokens: Sequence[Token]) -> list[object]:
    return [_value(token) for token in tokens]


def _value(token: Token) -> object:
    if token.kind is TokenKind.NUMBER:
        return parse_literal(token.text)
    if token.kind is TokenKind.COMMENT:
        return token.text[3:].strip() if token.text[0] != "'" else token.text
    if token.kind is TokenKind.DATA_ITEMS:
        return token.kind, token.text.lstrip(" ")
    return token.text  # A word that only some editions reserve may be a name or a keyword.
