"""Overflow and division by zero in floats, which a program survives unless it traps them."""

import math
from collections.abc import Callable

from n88py.runtime import numbers
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.run_state import RunState
from n88py.runtime.types import Type


class Overflow:
    def __init__(self, run: RunState, announce: Callable[[Error], None]) -> None:
        self._run, self._announce = run, announce

    def round_to(self, value: float, type: Type) -> float:
        """Brings an exact result into a float type."""
        if type is Type.SINGLE:
            value = numbers.to_single(value)
        if abs(value) < numbers.HUGE:
            return value if abs(value) >= numbers.TINY else 0.0
        return self._largest(Error.OVERFLOW, value, type)

    def divide_by_zero(self, dividend: float, type: Type) -> float:
        return self._largest(Error.DIVISION_BY_ZERO, dividend or 1.0, type)

    def _largest(self, error: Error, sign: float, type: Type) -> float:
        if self._run.handler is not None:
            raise BasicError(error)
        self._announce(error)
        return math.copysign(numbers.LARGEST[type], sign)
