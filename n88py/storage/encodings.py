"""Turns bytes into text for listings, pipes, key scripts and data files.

charset-normalizer chooses the encoding. It does not know the machine's one-byte katakana and
graphic characters, so bytes that fit no encoding, or that may be those, are left as they are.
"""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from n88py import charset

OWN = "shift-jis"
"""The machine's own bytes, which are never converted."""
ENCODINGS = ("utf-8", OWN, "euc-jp", "utf-16")

_CODECS = {
    "utf_8": "utf-8",
    "cp932": OWN,
    "euc_jp": "euc-jp",
    "utf_16_le": "utf-16",
    "utf_16_be": "utf-16",
}
_PLAIN_CODECS = {"utf-8": "utf_8", OWN: "cp932", "euc-jp": "euc_jp"}
_ALIASES = {"shift_jis": OWN, "cp932": OWN, "euc_jp": "euc-jp", "utf-8-sig": "utf-8"}
_MARK = "\ufeff"
_KATAKANA_WORDS = rb"(?:[\0-\x7f]|(?<!\w)[\xa1-\xdf]++(?!\w))*+"
_SIGNS = "[\0-¿÷α-ω]*"
"""A sign such as ° may well stand alone in a listing, as a foreign letter seldom does."""
_EUC_FORMS = str.maketrans("～∥－￠￡￢", "〜‖−¢£¬")


class Decoded(NamedTuple):
    text: str
    codec: str | None = None
    """Python's name for the encoding, or None for the machine's own bytes."""
    marked: bool = False
    """Whether the text starts with a byte-order mark."""
    doubt: str = ""
    """What to tell the user, if the bytes read as well in another way."""

    @property
    def encoding(self) -> str:
        return _CODECS[self.codec] if self.codec else OWN


def named(name: str) -> str:
    """Returns the one of ENCODINGS that a user means, or raises ValueError."""
    with suppress(LookupError):
        usual = codecs.lookup(name).name
        if (usual := _ALIASES.get(usual, usual)) in ENCODINGS:
            return usual
    raise ValueError(f"the encodings are {', '.join(ENCODINGS)}")


def decode(data: bytes, preferred: str | None = None, may_be_binary: bool = False) -> Decoded:
    """A byte-order mark decides first, then the `preferred` encoding if it fits.

    A data file `may_be_binary`, since a program can write any bytes to it.
    """
    if data.isascii() and b"\0" not in data:
        return Decoded(data.decode("ascii"))
    readings = [reading for reading in _readings(data) if _is_text(reading, may_be_binary)]
    if marked := [reading for reading in readings if reading.marked]:
        return marked[0]
    if preferred in _PLAIN_CODECS:
        with suppress(UnicodeDecodeError):
            return _read(data, _PLAIN_CODECS[preferred])
    # The library marks down symbols such as ♥, but other bytes are seldom valid UTF-8.
    own, favourites = _read(data, "cp932"), (preferred, "utf-8")
    best = min(readings, key=lambda reading: reading.encoding not in favourites, default=own)
    if best == own:
        return _in_doubt(own, [reading for reading in readings if reading.encoding == "euc-jp"])
    if not _may_be_own(data, best):
        return best
    # Earlier releases kept no record of the files that they wrote, and those must still open.
    has_own_line_ends = data.count(b"\n") == data.count(b"\r\n")
    if best.encoding == "euc-jp":
        is_own = has_own_line_ends or own in readings
    else:
        is_own = has_own_line_ends if may_be_binary else not re.fullmatch(_SIGNS, best.text)
    return _in_doubt(own, [best]) if is_own else _in_doubt(best, [own])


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
    return Decoded(text.removeprefix(_MARK), codec, text.startswith(_MARK))


def _is_text(reading: Decoded, may_be_binary: bool) -> bool:
    """Nearly any bytes are valid UTF-16, such as a row of MKI$ values, so that has to show more."""
    if reading.encoding != "utf-16":
        return True
    has_rows = bool(re.search("[\r\n]", reading.text))
    if may_be_binary:
        return reading.marked and has_rows
    return reading.marked or has_rows or reading.text.isascii()


def _may_be_own(data: bytes, reading: Decoded) -> bool:
    """Two one-byte characters often make a kanji in EUC-JP, and sometimes a letter in UTF-8."""
    if reading.encoding == "euc-jp":
        is_katakana = not re.search(rb"[\x80-\xa0\xe0-\xff]", data)
        return is_katakana or not re.search("[ぁ-ヶｦ-ﾟ]", reading.text)
    return reading.encoding == "utf-8" and bool(re.fullmatch(_KATAKANA_WORDS, data))


def _in_doubt(taken: Decoded, others: list[Decoded]) -> Decoded:
    def glimpse(reading: Decoded) -> str:
        run = re.search("[^\t\n\r -~]{1,8}", reading.text)
        name = reading.encoding.upper().replace("SHIFT", "Shift")
        return f"{name} ({run[0] if run else 'ASCII'})"

    if not others:
        return taken
    options = " or ".join(f"--encoding {reading.encoding}" for reading in [taken, *others])
    could_be = " or ".join(map(glimpse, others))
    doubt = f"read as {glimpse(taken)}, but it could be {could_be}; {options} settles that"
    return taken._replace(doubt=doubt)
