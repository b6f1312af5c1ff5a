"""Steps through Shift-JIS a character at a time."""

from n88py import charset
from n88py.runtime.kernels import kernel


@kernel
def character_size(text: bytes, at: int) -> int:
    return (
        2 if charset.LEADS[text[at]] and at + 1 < len(text) and charset.TRAILS[text[at + 1]] else 1
    )


@kernel
def offset_of(text: bytes, count: int, start: int = 0) -> int:
    """After so many characters, or else the end."""
    while count and start < len(text):
        start, count = start + character_size(text, start), count - 1
    return start
