"""Decides what encoding a text is in: a listing, a pipe, a key script or a data file.

The library finds the encodings that fit the bytes. Often several do, and the machine's own bytes
always do, so the reading with the fewest characters that are unusual on a PC-98 wins.
"""

import codecs
import math
import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

OWN = "shift-jis"
"""The machine's bytes, which are never converted."""
ENCODINGS = ("utf-8", OWN, "euc-jp", "utf-16")
"""By preference."""

_CODECS = {"utf_8": "utf-8", "euc_jp": "euc-jp", "utf_16_le": "utf-16", "utf_16_be": "utf-16"}
_ALIASES = {"shift_jis": OWN, "cp932": OWN, "euc_jp": "euc-jp", "utf-8-sig": "utf-8"}
_MARK = "\ufeff"
_SAMPLE = 20_000
_PLAIN = "\t\n\r -~"
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏЀ-ӿ]"
# Signs, Greek, kana, full-width forms, emoji, and the letters of other alphabets within a word.
# Punctuation is usual too, except as every second character.
_USUAL = (
    f"[{_PLAIN}\xa0-¿×÷\u0300-\u036fΑ-ω\u2000-\u27bf\u3000-\u30ff！-｣ｦ-\uffe5\U0001f300-\U0001faff]+"
    f"|(?<={_LETTER}){_LETTER}|{_LETTER}(?={_LETTER})|[､･](?![^､･ -~][､･])"
)
_LEVEL_1, _LEVEL_2, _LAST_KANJI = b"\x88\x9f", b"\x98\x9f", b"\xea\xa4"
_EUC_FORMS = str.maketrans("～∥－￠￡￢", "〜‖−¢£¬")


class Decoded(NamedTuple):
    text: str
    codec: str | None = None
    """Python's name for the encoding. None for the machine's own bytes."""
    marked: bool = False
    """It starts with a byte-order mark."""
    doubt: str = ""
    """What to tell the user, if it reads sensibly in another way too."""

    @property
    def encoding(self) -> str:
        return _CODECS[self.codec] if self.codec else OWN


def named(name: str) -> str:
    """The one of ENCODINGS that a user means. Raises ValueError."""
    with suppress(LookupError):
        usual = codecs.lookup(name).name
        if (usual := _ALIASES.get(usual, usual)) in ENCODINGS:
            return usual
    raise ValueError(f"the encodings are {', '.join(ENCODINGS)}")


def decode(data: bytes, preferred: str | None = None, may_be_binary: bool = False) -> Decoded:
    """The `preferred` encoding is taken if it fits.

    What `may_be_binary`, as a data file, stays as it is unless it is plainly something else.
    """
    if data.isascii() and b"\0" not in data:
        return Decoded(data.decode("ascii"))
    from charset_normalizer import from_bytes

    # A listing is mostly punctuation, which the library's threshold would take for noise.
    matches = from_bytes(
        data, steps=1, threshold=99, cp_isolation=list(_CODECS), preemptive_behaviour=False
    )
    # The library looks no further than UTF-8 that fits.
    fitting = {match.encoding for match in matches} | {"euc_jp"}
    own = Decoded(data.decode("cp932", "replace"))
    readings = [own]
    for codec in sorted(fitting):
        with suppress(UnicodeDecodeError):
            if (text := data.decode(codec)) != own.text:
                readings.append(Decoded(text.removeprefix(_MARK), codec, text.startswith(_MARK)))
    return _choose(readings, preferred, may_be_binary)


def encode(text: str, codec: str) -> bytes:
    """Raises UnicodeEncodeError."""
    return (text.translate(_EUC_FORMS) if codec == "euc_jp" else text).encode(codec)


def _choose(readings: list[Decoded], preferred: str | None, may_be_binary: bool) -> Decoded:
    own, *others = readings
    unusual = {reading: _count_unusual(reading.text) for reading in readings}
    sensible = [r for r in others if _is_text(r, unusual[r], own, may_be_binary)]
    # A program can write any bytes, but it ends no line with a bare LF.
    may_be_written = may_be_binary and not re.search("(?<!\r)\n", own.text)
    for reading in sensible:
        if reading.marked:
            # FFh FEh may also start a row of MKI$ values.
            sure = (
                reading.encoding in ("utf-8", preferred)
                or not may_be_binary
                or "\n" in reading.text
            )
            return reading if sure else own._replace(doubt=_doubt(own, [reading]))
    # Any bytes fit UTF-16, so it must also make sense.
    eligible = [r for r in readings if r in sensible or r.encoding != "utf-16"]
    if chosen := [reading for reading in eligible if reading.encoding == preferred]:
        return min(chosen, key=unusual.__getitem__)

    def rank(reading: Decoded) -> tuple[float, int]:
        if reading is own:
            credit = 1.5 if may_be_written else 0.5 if may_be_binary else 0
        elif reading.encoding == "utf-8":
            credit = 2 * _count_telling(reading.text)
        else:
            credit = -math.inf if may_be_written and _may_be_own(own, reading) else 0
        return unusual[reading] - credit, ENCODINGS.index(reading.encoding)

    best, *rest = sorted([own, *sensible], key=rank)
    # Bytes seldom fit UTF-8 by chance, so that is always worth a mention.
    rivals = [r for r in rest if unusual[r] < unusual[best] + 1 or r.encoding == "utf-8"]
    if may_be_written and best.encoding == "euc-jp" and own not in rivals:
        rivals.append(own)
    return best._replace(doubt=_doubt(best, rivals)) if rivals else best


def _is_text(reading: Decoded, unusual: float, own: Decoded, may_be_binary: bool) -> bool:
    if may_be_binary and reading.encoding == "utf-16" and not reading.marked:
        return False  # A row of MKI$ values looks the same.
    keeps_ascii = re.search(f"[{_PLAIN}]", reading.text) or not re.search(f"[{_PLAIN}]", own.text)
    return bool(keeps_ascii) and 2 * unusual <= min(len(reading.text), _SAMPLE)


def _may_be_own(own: Decoded, other: Decoded) -> bool:
    """Whether the bytes are good Shift-JIS, or else are graphic characters and no other text."""
    return "\ufffd" not in own.text or 2 * _count_unusual(other.text) >= len(_foreign(other.text))


def _count_unusual(text: str) -> float:
    """A kanji of JIS level 2 counts half, since names have them."""
    counts = Counter(re.sub(_USUAL, "", _sample(text)))
    return sum(count * _oddness(character) for character, count in counts.items())


def _oddness(character: str) -> float:
    code = character.encode("cp932", "ignore")
    return 0 if _LEVEL_1 <= code < _LEVEL_2 else 0.5 if _LEVEL_2 <= code <= _LAST_KANJI else 1


def _count_telling(text: str) -> int:
    """Characters whose UTF-8 hardly comes by chance: Japanese, and accents in a Latin word."""
    japanese = [c for c in _foreign(text) if c >= "\u3000" and c.encode("cp932", "ignore")]
    return len(japanese) + len(re.findall("(?<=[a-z])[à-ÿ]|[À-ÿ](?=[a-z])", _sample(text)))


def _foreign(text: str) -> str:
    return re.sub(f"[{_PLAIN}]", "", _sample(text))


def _sample(text: str) -> str:
    first = re.search(f"[^{_PLAIN}]", text)
    start = max(0, first.start() - 1) if first else 0
    return text[start : start + _SAMPLE]


def _doubt(taken: Decoded, others: list[Decoded]) -> str:
    def glimpse(reading: Decoded) -> str:
        run = re.search(f"[^{_PLAIN}]{{1,8}}", reading.text)
        return (
            f"{reading.encoding.upper().replace('SHIFT', 'Shift')} ({run[0] if run else 'ASCII'})"
        )

    options = " or ".join(f"--encoding {reading.encoding}" for reading in [taken, *others])
    could_be = " or ".join(map(glimpse, others))
    return f"read as {glimpse(taken)}, but it could be {could_be}; {options} settles that"
