"""Steps through Shift-JIS a character at a time."""

from n88py import charset
from n88py.runtime.kernels import kernel


@kernel
def is_pair(text: bytes, at: int) -> bool:
    """Says whether the character that starts here has two bytes."""
    return charset.LEADS[text[at]] > 0 and at + 1 < len(text) and charset.TRAILS[text[at + 1]] > 0


@kernel
def offset_of(text: bytes, count: int, start: int = 0) -> int:
    """Returns the offset that is `count` characters after `start`, or else the end of the text.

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
