"""Marks that a word processor, an input method or a web page has put in place of ASCII ones."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from n88py import charset

QUOTE = "“"
"""This stands for any look-alike of the quotation mark. It cannot end a string that " began."""
ENTITY = rb"&(?:[A-Za-z]{2,8}|#\d{2,5}|#[Xx][\dA-Fa-f]{2,4});"

_AMPERSAND = ord("&")
_OTHER = "\ufffd"
_DISGUISED = re.compile(rb"%s|%s" % (charset.PAIR, ENTITY))
_ASCII_FORMS = {
    **dict.fromkeys('"“”„″＂', QUOTE),
    **dict.fromkeys("‘’′", "'"),
    **dict.fromkeys("‐–—―−ー", "-"),
    **dict.fromkeys("¥￥", "\\"),
    **{"≦": "<=", "≤": "<=", "≧": ">=", "≥": ">=", "≠": "<>"},
}

View = tuple[str, Sequence[int]]
"""A view is a line's text, with ASCII for each look-alike and U+FFFD for any other two-byte
character, and then the offsets of its characters and of its end in the line's bytes."""


def is_plain(line: bytes) -> bool:
    return (line.isascii() and _AMPERSAND not in line) or not _DISGUISED.search(line)


def has_entity(text: bytes) -> bool:
    return any(_unescape(found) != found.decode() for found in re.findall(ENTITY, text))


def is_lookalike(character: str) -> bool:
    return _ascii_form(character) != _OTHER


def view(line: bytes) -> View:
    return (line.decode("latin-1"), range(len(line) + 1)) if is_plain(line) else _view(line)


def text_of(line: bytes) -> str:
    return view(line)[0]


@lru_cache(maxsize=16)
def _view(line: bytes) -> View:
    text, offsets, done = "", list[int](), 0
    for match in _DISGUISED.finditer(line):
        plain = _ascii_form_of_code(match[0])
        if plain != _OTHER or not match[0].startswith(b"&"):
            text += line[done : match.start()].decode("latin-1") + plain
            offsets += [*range(done, match.start()), *[match.start()] * len(plain)]
            done = match.end()
    return text + line[done:].decode("latin-1"), [*offsets, *range(done, len(line) + 1)]


def string_contents(data: bytes) -> bytes:
    """Restores the apostrophes and HTML entities in a string whose quotes are look-alikes."""

    def restore(match: re.Match[bytes]) -> bytes:
        plain, is_entity = _ascii_form_of_code(match[0]), match[0].startswith(b"&")
        if is_entity and plain == _OTHER:
            return charset.encode_lossy(_unescape(match[0]))
        return plain.encode() if is_entity or plain == "'" else match[0]

    return _DISGUISED.sub(restore, data)


@lru_cache(maxsize=4096)
def _ascii_form_of_code(code: bytes) -> str:
    return _ascii_form(_unescape(code) if code.startswith(b"&") else charset.decode(code))


def _ascii_form(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)
    return _ASCII_FORMS.get(character, plain if re.fullmatch("[ -~]", plain) else _OTHER)


def _unescape(entity: bytes) -> str:
    import html

    return html.unescape(entity.decode())
