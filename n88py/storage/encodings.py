"""Turns bytes into text for listings, pipes, key scripts and data files.

charset-normalizer chooses the encoding. It does not know the machine's one-byte katakana and
graphic characters, so bytes that fit no encoding, or that may be those, are left as they are.
"""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from n88py import charset
from n88py.messages import Message, joined, off_the_web

OWN = "shift-jis"
"""This names the machine's own bytes, which are never converted."""
ENCODINGS = ("utf-8", OWN, "euc-jp", "utf-16")

_CODECS = {
    "utf_8": "utf-8",
    "cp932": OWN,
    "euc_jp": "euc-jp",
    "utf_16_le": "utf-16",
    "utf_16_be": "utf-16",
}
_EIGHT_BIT_CODECS = {"utf-8": "utf_8", OWN: "cp932", "euc-jp": "euc_jp"}
_ALIASES = {"shift_jis": OWN, "cp932": OWN, "euc_jp": "euc-jp", "utf-8-sig": "utf-8"}
_BYTE_ORDER_MARK = "\ufeff"
_KATAKANA_WORDS = rb"(?:[\0-\x7f]|(?<!\w)[\xa1-\xdf]++(?!\w))*+"
"""This matches ASCII with whole words of one-byte katakana in it."""
_ONLY_SIGNS = "[\0-¿÷α-ω]*"
"""This matches ASCII with signs such as °, which are likelier in a listing than foreign letters."""
_MOST_BY_CHANCE = 3
"""Graphic characters seldom pair up as more different kanji of EUC-JP than this."""
_EUC_FORMS = str.maketrans("～∥－￠￡￢", "〜‖−¢£¬")
"""Python's codecs for Shift-JIS and EUC-JP give these six signs different code points."""


class Decoded(NamedTuple):
    text: str
    codec: str | None = None
    """This is Python's name for the encoding, or None for the machine's own bytes."""
    marked: bool = False
    """This is true if the text starts with a byte-order mark."""
    doubt: Message = Message()
    """This warns the user if another encoding fits the bytes just as well."""

    @property
    def encoding(self) -> str:
        return _CODECS[self.codec] if self.codec else OWN


def named(name: str) -> str:
    """Returns the one of ENCODINGS that a user means, or raises ValueError."""
    with suppress(LookupError):
        usual = codecs.lookup(name).name
        if (usual := _ALIASES.get(usual, usual)) in ENCODINGS:
            return usual
    raise ValueError(Message("the encodings are {}", ", ".join(ENCODINGS)))


def decode(data: bytes, preferred: str | None = None, may_be_binary: bool = False) -> Decoded:
    """Chooses by a byte-order mark, or else takes `preferred` if it fits, or else guesses.

    A data file `may_be_binary`, since a program can write any bytes to it.
    """
    if data.isascii() and b"\0" not in data:
        return Decoded(data.decode("ascii"))
    readings = [reading for reading in _readings(data) if _is_text(reading, may_be_binary)]
    if marked := [reading for reading in readings if reading.marked]:
        return marked[0]
    if preferred in _EIGHT_BIT_CODECS:
        with suppress(UnicodeDecodeError):
            return _read(data, _EIGHT_BIT_CODECS[preferred])
    # The library marks down symbols such as ♥, but other encodings are seldom valid UTF-8.
    own, favourites = _read(data, "cp932"), (preferred, "utf-8")
    best = min(readings, key=lambda reading: reading.encoding not in favourites, default=own)
    if best == own:
        euc = [reading for reading in readings if reading.encoding == "euc-jp"]
        return _with_doubt(own, euc[0]) if euc else own
    if not _may_be_own(data, best):
        # A kanji of Shift-JIS may end in the byte of a letter, which UTF-8 shows after a kanji.
        is_doubtful = re.search("[一-龥][@-~]", best.text) and not re.search("[\ufffd｡-ﾟ]", own.text)
        return _with_doubt(best, own) if is_doubtful else best
    # The machine ends its lines with CR LF. That tells which files earlier releases wrote.
    has_own_line_ends = data.count(b"\n") == data.count(b"\r\n")
    if best.encoding == "euc-jp":
        is_own = has_own_line_ends or own in readings
    elif may_be_binary:
        is_own = has_own_line_ends
    else:
        is_own = not re.fullmatch(_ONLY_SIGNS, best.text)
    return _with_doubt(own, best) if is_own else _with_doubt(best, own)


def encode(text: str, codec: str) -> bytes:
    """Raises UnicodeEncodeError if the codec lacks a character."""
    usual = text.translate(_EUC_FORMS) if codec == "euc_jp" else text
    return usual.encode(codec, "surrogateescape")


def _readings(data: bytes) -> list[Decoded]:
    """Returns the ways in which the library can read the bytes, with its best score first."""
    from charset_normalizer import from_bytes

    # A listing is mostly punctuation, which the library's usual threshold would take for noise.
    matches = from_bytes(
        data, chunk_size=20_000, threshold=99, cp_isolation=[*_CODECS], preemptive_behaviour=False
    )
    ranked = sorted(matches, key=lambda match: (match.chaos, match.encoding != "cp932"))
    return [_read(data, match.encoding) for match in ranked]


def _read(data: bytes, codec: str) -> Decoded:
    if codec == "cp932" or (data.isascii() and _CODECS[codec] != "utf-16"):
        return Decoded(charset.decode(data))
    text = data.decode(codec)
    return Decoded(text.removeprefix(_BYTE_ORDER_MARK), codec, text.startswith(_BYTE_ORDER_MARK))


def _is_text(reading: Decoded, may_be_binary: bool) -> bool:
    """Nearly any bytes are valid UTF-16, even MKI$ values, so other signs of text are needed."""
    if reading.encoding != "utf-16":
        return True
    has_line_ends = bool(re.search("[\r\n]", reading.text))
    if may_be_binary:
        return reading.marked and has_line_ends
    return reading.marked or has_line_ends or reading.text.isascii()


def _may_be_own(data: bytes, reading: Decoded) -> bool:
    """Says whether the reading may be a mistake for the machine's one-byte characters.

    Two of those often make a kanji in EUC-JP, and sometimes a letter in UTF-8.
    """
    if reading.encoding == "euc-jp":
        is_all_katakana = not re.search(rb"[\x80-\xa0\xe0-\xff]", data)
        has_kana = re.search("[ぁ-ヶｦ-ﾟ]", reading.text)
        characters = set(re.findall("[^\0-\x7f]", reading.text))
        return is_all_katakana or (not has_kana and len(characters) <= _MOST_BY_CHANCE)
    return reading.encoding == "utf-8" and bool(re.fullmatch(_KATAKANA_WORDS, data))


def _with_doubt(taken: Decoded, other: Decoded) -> Decoded:
    doubt = Message("read as {}, but it could be {}", _sample(taken), _sample(other))
    both = taken.encoding, other.encoding
    advice = off_the_web(Message("--encoding {} or --encoding {} settles that", *both))
    return taken._replace(doubt=joined(doubt, advice))


def _sample(reading: Decoded) -> str:
    """Names the encoding, and shows the first characters that are not ASCII."""
    run = re.search("[^\t\n\r -~]{1,8}", reading.text)
    name = reading.encoding.upper().replace("SHIFT", "Shift")
    return f"{name} ({run[0] if run else 'ASCII'})"
