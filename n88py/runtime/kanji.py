"""Steps through Shift-JIS a character at a time."""

from n88py import charset
from n88py.runtime.kernels import kernel


@kernel
def is_pair(text: bytes, at: int) -> bool:
    """Whether the character that starts here has two bytes."""
    return charset.LEADS[text[at]] > 0 and at + 1 < len(text) and charset.TRAILS[text[at + 1]] > 0


@kernel
def offset_of(text: bytes, count: int, start: int = 0) -> int:
    """After so many characters, or else the end.

    It goes a byte at a time, so that the processor need not read one to know where the next is.
    """
    is_trail = False
    for at in range(start, len(text)):
        if is_trail:
            is_trail = False
        elif count:
            count, is_trail = count - 1, is_pair(text, at)
        else:
            return at
    return len(text)
