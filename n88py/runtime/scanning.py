"""Runs of bytes that are in a set. Python has a quick way to find them, and native code another."""

import re
from functools import cached_property


class ByteSet:
    def __init__(self, members: bytes) -> None:
        """The members are written as between the brackets of a regular expression."""
        self._members = members

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        return re.compile(b"[%s]*" % self._members)

    @cached_property
    def table(self) -> bytes:
        return bytes(skip(bytes([code]), 0, 1, self) for code in range(256))


def skip(data: bytes, start: int, stop: int, members: ByteSet) -> int:
    """Returns the offset of the first byte that is not in the set, or else `stop` or the end."""
    return members.pattern.match(data, start, stop).end()  # type: ignore[union-attr]
