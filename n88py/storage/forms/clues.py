"""Tells from its statements that a listing with no tag was written for the PC-8801."""

import re
from collections.abc import Collection

from n88py.storage.forms import characters

_NOT_CODE = rb"""(?i)"[^"\n]*"?|(?:'|\bREM\b).*|\bDATA\b[^:\n]*"""
_ONLY_PC88 = rb"""(?x)
    \b(?: NEW\ *CMD | CMD\ *(?:PLAY|SING|TURTLE|PAL|VOICE|BGM|TEXT|CLS) | SCREEN\ *4\b
        | INP\ *\((?:\d|1[01]|&H0?[\dAB]|&H40|64)\)
        | (?:OUT|WAIT)\ *(?:&H4[045]|&H5[13-9A-E]|64|81)\ *, )
  | &HF3C8\b | \b62408\b
"""
_SETS_UP_SCREEN = rb"\b(?:WIDTH\ *[48]0|CONSOLE|SCREEN\ *[012])\b"
_ONLY_PC98 = rb"""(?x)
    \b(?: DEF\ *SEG | SCREEN\ *3\b | PLAY\ *ALLOC | INP\ *\((?:&HE[\dA-C]|22[4-9]|23[0-6])\)
        | (?:OUT|WAIT)\ *&H[6A][\dA-F]\b )
"""


def is_for_pc88(lines: Collection[bytes]) -> bool:
    """One sign could be a mistake, which must get its error. It takes two, and none against."""
    text = b"\n".join(lines).upper()
    if not any(word in text for word in (b"CMD", b"SCREEN", b"INP(", b"OUT", b"WAIT", b"POKE")):
        return False  # Compiling the patterns would slow every start.
    code = re.sub(_NOT_CODE, b"", text)
    signs = {sign.replace(b" ", b"") for sign in re.findall(_ONLY_PC88, code)}
    if not signs or re.search(_ONLY_PC98, code):
        return False
    # The PC-8801 shows kanji only in its SCREEN 3 and 4.
    if b"SCREEN4" not in signs and characters.must_be_kanji(lines):
        return False
    return len(signs) > 1 or bool(re.search(_SETS_UP_SCREEN, code))
