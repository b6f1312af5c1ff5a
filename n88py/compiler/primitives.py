"""The operations that a back end must know, and the kinds of value that they work on."""

from enum import Enum, StrEnum, auto


class Kind(Enum):
    """Those of BASIC's own types are named by their suffixes."""

    BOOL = "?"
    INT = "%"
    """64 bits, exact."""
    SINGLE = "!"
    DOUBLE = "#"
    """Packed, as `runtime/doubles.py` has it. It can be compared and negated; the rest is calls."""
    FLOAT = "~"
    """The host's double: a result before it is rounded, a coordinate, a time."""
    STRING = "$"
    OBJECT = "*"
    """Any Python object, on its way from one call to another."""


class Op(StrEnum):
    """`ir.py` has a constructor for each, which says what it does."""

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
"""The kinds that the host holds as integers."""
NUMBERS = (*INTEGERS, *FLOATS)
