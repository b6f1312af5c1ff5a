"""Overflow and division by zero in floats, which a program survives unless it traps them."""

import math
from collections.abc import Callable

from n88py.messages import Message
from n88py.runtime import doubles, numbers
from n88py.runtime.doubles import Double
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.run_state import RunState

_HINTS = {
    Error.OVERFLOW: Message("numbers go up to about 1.7E+38"),
    Error.DIVISION_BY_ZERO: Message("the divisor is 0"),
}


class Overflow:
    def __init__(self, run: RunState, announce: Callable[[Error], None]) -> None:
        self._run, self._announce = run, announce

    def to_single(self, value: float) -> float:
        """Brings an exact result into a single's precision and range."""
        value = numbers.to_single(value)
        if abs(value) < numbers.HUGE:
            return value if abs(value) >= numbers.TINY else 0.0
        self._report(Error.OVERFLOW)
        return math.copysign(numbers.LARGEST_SINGLE, value)

    def single_by_zero(self, dividend: float) -> float:
        self._report(Error.DIVISION_BY_ZERO)
        return math.copysign(numbers.LARGEST_SINGLE, dividend or 1.0)

    def of_double(self, sign: int) -> Double:
        self._report(Error.OVERFLOW)
        return doubles.largest(sign)

    def double_by_zero(self, dividend: Double) -> Double:
        self._report(Error.DIVISION_BY_ZERO)
        return doubles.largest(dividend)

    def _report(self, error: Error) -> None:
        if self._run.handler is not None:
            raise BasicError(error, _HINTS[error])
        self._announce(error)
