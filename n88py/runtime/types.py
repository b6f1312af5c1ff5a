"""BASIC's four types."""

from enum import Enum

Value = int | float | bytes
"""A double is a packed int, so only its type tells it from an integer."""

MAX_STRING = 255


class Type(Enum):
    """A type's value is its suffix. Numbers widen in this order."""

    INTEGER = "%"
    SINGLE = "!"
    DOUBLE = "#"
    STRING = "$"

    @property
    def zero(self) -> Value:
        return b"" if self is Type.STRING else 0.0 if self is Type.SINGLE else 0

    @property
    def size(self) -> int:
        """A value, or a string's descriptor, takes this many bytes in the original's memory."""
        return 2 if self is Type.INTEGER else 8 if self is Type.DOUBLE else 4
