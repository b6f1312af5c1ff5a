"""A back end must know these operations, and the kinds of value that they work on."""

from enum import Enum, StrEnum, auto


class Kind(Enum):
    """A kind that is one of BASIC's own types has that type's suffix as its value."""

    BOOL = "?"
    INT = "%"
    """An integer has 64 bits, and is exact."""
    SINGLE = "!"
    DOUBLE = "#"
    """A double is packed as in `runtime/doubles.py`. Only comparing and negating need no call."""
    FLOAT = "~"
    """This is the host's double. It holds a result before rounding, a coordinate or a time."""
    STRING = "$"
    OBJECT = "*"
    """This is any Python object that one call passes to another."""


class Op(StrEnum):
    """`ir.py` has a constructor for each operation, which says what it does."""

    CONST = auto()
    LOAD = auto()
    ITEM = auto()
    SEEK = auto()
    CALL = auto()
    GUARD = auto()
    SELECT = auto()

    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()
    QUOTIENT = auto()
    REMAINDER = auto()
    NEG = auto()
    ABS = auto()
    FLOOR = auto()
    MATHS = auto()

    AND = auto()
    OR = auto()
    XOR = auto()
    NOT = auto()
    SHIFT = auto()

    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()
    EQ = auto()
    NE = auto()

    TRUTH = auto()
    INT_TO_FLOAT = auto()
    WIDEN = auto()
    EXACT = auto()
    TO_SINGLE = auto()
    ROUND_TO_INT = auto()
    TRUNCATE = auto()
    NARROW = auto()

    LENGTH = auto()
    BYTE = auto()
    CHARACTER = auto()
    SLICE = auto()
    JOIN = auto()
    REPEAT = auto()
    FIND = auto()
    DIGITS = auto()
    FROM_DIGITS = auto()


FLOATS = (Kind.SINGLE, Kind.FLOAT)
INTEGERS = (Kind.INT, Kind.DOUBLE)
"""The host holds these kinds as integers."""
NUMBERS = (*INTEGERS, *FLOATS)
