"""Everything that compiled code reads and changes, apart from the hardware."""

import math
from types import CellType
from typing import NamedTuple

from n88py.runtime import numbers
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.stack import Stack
from n88py.runtime.types import Type
from n88py.runtime.variables import Variables
from n88py.syntax.tree import Expression


class UserFunction(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    body: Expression


class Settings(NamedTuple):
    """What code is compiled for. Statements change these, and then other code takes over."""

    suffixes: str = "!" * 26
    """The type of a bare name, by its first letter."""
    base: int | None = None
    functions: frozenset[UserFunction] = frozenset()
    watched: bool = False
    """Each statement reports that it starts: for TRON, the debugger and the profiler."""

    def typed(self, name: str) -> str:
        """The name with its suffix."""
        return name if name[-1] in "%!#$" else name + self.suffixes[ord(name[0]) - ord("A")]


class State:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.variables = Variables()
        self.stack = Stack()
        self.settings = Settings()
        self.handler: int | None = None
        """Where ON ERROR goes."""
        self.glances: dict[int, CellType] = {}
        """For each poll that can only stop the program, the work at which it next looks."""

    def announce(self, error: Error) -> None:
        """Tells of an overflow or a division by zero that the program survives."""
        raise NotImplementedError

    def glance_interval(self) -> int:
        """How much work a poll that can only stop the program lets pass between two looks."""
        raise NotImplementedError

    def finish(self, where: int) -> int:
        """The program, or the direct line, has run off its end."""
        raise NotImplementedError

    def statement_starts(self, where: int) -> None:
        raise NotImplementedError

    def fit(self, value: float, type: Type) -> float:
        """Brings an exact result into a float type."""
        if type is Type.SINGLE:
            value = numbers.to_single(value)
        if abs(value) < numbers.HUGE:
            return value if abs(value) >= numbers.TINY else 0.0
        return self._largest(Error.OVERFLOW, value, type)

    def divide_by_zero(self, dividend: float, type: Type) -> float:
        return self._largest(Error.DIVISION_BY_ZERO, dividend or 1.0, type)

    def _largest(self, error: Error, sign: float, type: Type) -> float:
        if self.handler is not None:
            raise BasicError(error)
        self.announce(error)
        return math.copysign(numbers.LARGEST[type], sign)
