"""Turns the body of a tokenised line into text."""

import re
from functools import cache

from n88py.storage.formats import characters
from n88py.storage.formats.tokens import constants
from n88py.storage.formats.tokens.dialects import PC88, PC98_DISK, Dialect

_STRING = rb'"(?:' + characters.KANJI_RUN + rb'|[^"])*+"?'
_PLAIN_STRING = rb'"[^"]*+"?'
_PC98_PARTS = rb"""
    \0(?P<comment>.*) | (?P<spaces>[\x01-\x0a]) | :?(?P<else>\x99) | (?P<data>\x91)
  | (?P<name>[A-Z].) | (?P<text>%s|[ -@\[-~])
"""
_PC88_PARTS = rb"""
    (?P<apostrophe>:\x8f\xe9) | (?P<rem>\x8f) | :?(?P<else>\x9f) | (?P<data>\x84)
  | (?P<while>\xaf)\xf3? | (?P<letters>[A-Za-z][A-Za-z0-9._]*+) | (?P<text>%s|[\t\n -~])
"""
_NAME_TAIL = re.compile(rb"[A-Za-z0-9._]*")
_JOINS_A_NAME = re.compile(rb"[A-Za-z0-9._]")


class Lister:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.unknown = 0
        """This counts the unknown codes. Each is listed as `{XX}`, which is a syntax error."""
        self._words = {token: word.encode() for token, word in dialect.words.items()}
        self._part, self._items = _patterns(dialect.name)
        self._numbers: dict[bytes, bytes] = {}

    def list(self, body: bytes) -> bytes:
        """Disk BASIC's kanji are left as JIS."""
        line = bytearray()
        position = 0
        open_word = b""
        while part := self._part.match(body, position):
            text, position = self._expand(part)
            # The machine needs no space between two tokens, but the text of them does.
            if open_word and _JOINS_A_NAME.match(text) and _would_join(open_word, text):
                line += b" "
            line += text
            is_word = part.lastgroup != "text" and _JOINS_A_NAME.match(text[-1:])
            open_word = text if is_word else b""
        # The PC-98 stores the space after the line number.
        return bytes(line if self.dialect is PC88 else line.removeprefix(b" "))

    def _expand(self, part: re.Match[bytes]) -> tuple[bytes, int]:
        """Returns the text of one part, and the offset at which the next part starts."""
        kind, body, end = part.lastgroup or "", part.string, part.end()
        code = part[kind]
        match kind:
            case "text" | "letters" | "comment":
                return code, end
            case "spaces":
                return b" " * (code[0] if code != b"\n" else 1), end
            case "name":
                tail = body[end : end + code[1]]
                if len(tail) == code[1] and _NAME_TAIL.fullmatch(tail):
                    return code[:1] + tail, end + len(tail)
            case "number":
                if code not in self._numbers:
                    self._numbers[code] = constants.decode(code, self.dialect).encode()
                return self._numbers[code], end
            case "apostrophe":
                return b"'" + body[end:], len(body)
            case "rem":
                return _followed(b"REM", body[end:]), len(body)
            case "data":
                items = self._items.match(body, end)
                assert items
                return _followed(b"DATA", items[0]), items.end()
            case _ if code in self._words:
                return self._words[code], end
        self.unknown += 1
        return b"{%s}" % code.hex().upper().encode(), end


@cache
def _patterns(dialect: str) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """Returns the patterns for one part of a body, and for the items of DATA."""
    string = _STRING if dialect == PC98_DISK.name else _PLAIN_STRING
    kanji = characters.KANJI_RUN + b"|" if dialect == PC98_DISK.name else b""
    parts = (_PC88_PARTS if dialect == PC88.name else _PC98_PARTS) % string
    token = rb"\x85\$|\xff.|." if dialect == PC88.name else rb"\xff.|."
    flags = re.VERBOSE | re.DOTALL
    return (
        re.compile(rb"%s|(?P<number>%s)|(?P<token>%s)" % (parts, constants.PATTERN, token), flags),
        re.compile(rb'(?:%s%s|[^":])*+' % (kanji, string), flags),
    )


def _would_join(word: bytes, following: bytes) -> bool:
    if word[:1].isalpha():
        return word not in (b"FN", b"USR")
    if word.startswith(b"&H"):
        return following[:1] in b"0123456789ABCDEF"
    return not following[:1].isalpha()


def _followed(keyword: bytes, text: bytes) -> bytes:
    return keyword + b" " + text if _JOINS_A_NAME.match(text) else keyword + text
