"""Steps through Shift-JIS a character at a time."""

from n88py import charset
from n88py.runtime.kernels import kernel

# Native code reaches the items of a bytearray in one step fewer.
_LEADS, _TRAILS = bytearray(charset.LEADS), bytearray(charset.TRAILS)


@kernel
def is_pair(text: bytes, at: int) -> bool:
    """Says whether a character of two bytes starts here."""
    return at + 1 < len(text) and _LEADS[text[at]] > 0 and _TRAILS[text[at + 1]] > 0


@kernel
def offset_of(text: bytes, count: int, at: int = 0) -> int:
    """Returns the offset that is `count` characters after `at`, or else the end of the text.

    Kanji have a loop of their own, so that the processor can guess where the next one starts.
    """
    end = at + count
    while at < end and at < len(text):
        while at < end and is_pair(text, at):
            at, end = at + 2, end + 1
        at += 1
    return min(end, len(text))
