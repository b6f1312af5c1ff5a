"""Marks that a word processor, an input method or a web page has put in place of ASCII ones."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from n88py import charset

QUOTE = "“"
"""Stands for any twin of the quotation mark. Unlike that, it cannot end a plain string."""
ENTITY = rb"&(?:[A-Za-z]{2,8}|#\d{2,5}|#[Xx][\dA-Fa-f]{2,4});"

_AMPERSAND = ord("&")
_OTHER = "\ufffd"
_DISGUISED = re.compile(rb"%s|%s" % (charset.PAIR, ENTITY))
_TWINS = {
    **dict.fromkeys('"“”„″＂', QUOTE),
    **dict.fromkeys("‘’′", "'"),
    **dict.fromkeys("‐–—―−ー", "-"),
    **dict.fromkeys("¥￥", "\\"),
    **{"≦": "<=", "≤": "<=", "≧": ">=", "≥": ">=", "≠": "<>"},
}

View = tuple[str, Sequence[int]]
"""A line with every twin replaced, and one character for each other two-byte one. Then where each
character starts in the line's bytes, and where the last ends."""


def is_plain(line: bytes) -> bool:
    return (line.isascii() and _AMPERSAND not in line) or not _DISGUISED.search(line)


def has_entity(text: bytes) -> bool:
    return any(_unescape(found) != found.decode() for found in re.findall(ENTITY, text))


def has_twin(character: str) -> bool:
    return _twin_of(character) != _OTHER


def view(line: bytes) -> View:
    return (line.decode("latin-1"), range(len(line) + 1)) if is_plain(line) else _view(line)


def text_of(line: bytes) -> str:
    return view(line)[0]


@lru_cache(maxsize=16)
def _view(line: bytes) -> View:
    text, offsets, done = "", list[int](), 0
    for match in _DISGUISED.finditer(line):
        twin = _twin(match[0])
        if twin != _OTHER or not match[0].startswith(b"&"):
            text += line[done : match.start()].decode("latin-1") + twin
            offsets += [*range(done, match.start()), *[match.start()] * len(twin)]
            done = match.end()
    return text + line[done:].decode("latin-1"), [*offsets, *range(done, len(line) + 1)]


def string_contents(data: bytes) -> bytes:
    """Of a string between twins of quotes, inside which the same has happened to other marks."""

    def restore(match: re.Match[bytes]) -> bytes:
        if match[0].startswith(b"&") and _twin(match[0]) == _OTHER:
            return charset.encode_lossy(_unescape(match[0]))
        twin = _twin(match[0])
        return twin.encode() if match[0].startswith(b"&") or twin == "'" else match[0]

    return _DISGUISED.sub(restore, data)


@lru_cache(maxsize=4096)
def _twin(code: bytes) -> str:
    return _twin_of(_unescape(code) if code.startswith(b"&") else charset.decode(code))


def _twin_of(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)
    return _TWINS.get(character, plain if re.fullmatch("[ -~]", plain) else _OTHER)


def _unescape(entity: bytes) -> str:
    import html

    return html.unescape(entity.decode())
