"""A kernel gives up where it must. Under test, it also reports each step outside its subset."""

import ctypes
from collections.abc import Callable

from n88py.compiler.native import cpython
from n88py.compiler.native.kernels import wide
from n88py.compiler.native.lir import FLOAT, INT, Block, Constant, Function, Opcode, Scalar
from n88py.compiler.native.strings import Strings
from n88py.compiler.native.values import NotInSubset, Value, Wide

FRACTION_BITS, BIAS = 52, 1023


class Faults:
    """A kernel that leaves its subset stores the number of a message here, and gives up."""

    def __init__(self) -> None:
        self._number, self._messages = ctypes.c_int64(), [""]
        self.word = cpython.buffer_symbol(self._number, "fault")

    def number(self, message: str) -> int:
        self._messages.append(message)
        return len(self._messages) - 1

    def raise_any(self) -> None:
        number, self._number.value = self._number.value, 0
        if number:
            raise NotInSubset(self._messages[number])


class Checks(Strings):
    def __init__(self, function: Function, faults: Faults | None) -> None:
        """Without `faults`, the only checks are those that keep memory and results safe."""
        super().__init__(function)
        self.giving_up = Block("give_up")
        self.place = function.name
        """A fault's message names this kernel and statement."""
        self._faults = faults
        self._estimates: dict[Value, Scalar] = {}
        self.checking_size = 0
        """This many of the instructions exist only under test."""

    def require(self, condition: Scalar, fault: str = "") -> None:
        """Gives up unless the condition holds. With a `fault`, the kernel is to blame for that."""
        if fault and self._faults:
            passed, failed = Block(), Block("fault")
            self.branch(condition, passed, failed, likely=True)
            self.enter(failed)
            number = self._faults.number(f"{fault} in {self.place}")
            self.store(self._faults.word, Constant(INT, number))
            self.jump(self.giving_up)
            self.enter(passed)
        else:
            self.go_on_if(condition, self.giving_up)

    def assume(self, condition: Callable[[], Scalar], fault: str) -> None:
        """States a rule of the subset that is too costly to check except under test."""
        if self._faults:
            before = self.size
            self.require(condition(), fault)
            self.checking_size += self.size - before

    def assume_within(self, value: Scalar, low: int, high: int, fault: str) -> None:
        if not (isinstance(value, Constant) and low <= value.value <= high):
            self.assume(lambda: self.op("below", self.op("sub", value, low), high - low + 1), fault)

    def power_of_two(self, exponent: Scalar) -> Scalar:
        biased = self.op("add", exponent, BIAS)
        return self.emit("bitcast", FLOAT, self.op("shl", biased, FRACTION_BITS))

    def estimate(self, result: Value, opcode: Opcode, a: Scalar | Wide, b: Scalar | Wide) -> None:
        """Repeats a sum, a product or a left shift in floats, which do not wrap.

        The terms of such an expression may wrap without harm, as long as its result fits.
        """
        if self._faults:
            before, x = self.size, self._roughly(a)
            if opcode == "shl":
                opcode, y = "mul", self.power_of_two(b.low if isinstance(b, Wide) else b)
            else:
                y = self._roughly(b)
            self._estimates[result] = self.op(opcode, x, y)
            self.checking_size += self.size - before

    def assume_exact(self, value: Value) -> None:
        """A result that has wrapped is a whole turn away from its estimate."""
        if (estimate := self._estimates.pop(value, None)) and isinstance(value, Scalar | Wide):
            half_turn = 2.0 ** (127 if isinstance(value, Wide) else 63)

            def is_near() -> Scalar:
                error = self.op("abs", self.op("sub", estimate, self._roughly(value)))
                return self.op("lt", error, half_turn)

            self.assume(is_near, "an integer wraps")

    def _roughly(self, value: Scalar | Wide) -> Scalar:
        if value in self._estimates:
            return self._estimates[value]
        return wide.to_float(self, value) if isinstance(value, Wide) else self.convert(value, FLOAT)
