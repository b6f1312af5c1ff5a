"""A kernel gives up where it must. Under test, it also reports each step outside its subset."""

import ctypes
from collections.abc import Callable
from types import CellType, FunctionType

from n88py.compiler.native import cpython
from n88py.compiler.native.builder import BlockTerminated
from n88py.compiler.native.kernels.wide import Wide, to_float
from n88py.compiler.native.lir import FLOAT, INT, Block, Constant, Function, Opcode, Scalar
from n88py.compiler.native.strings import Strings
from n88py.compiler.native.values import NotInSubset, Value

FRACTION_BITS, BIAS = 52, 1023
ARENA_BYTES = 1 << 16
_Integer = Scalar | Wide
_MAY_WRAP = ("add", "sub", "mul", "shl")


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


class Memory:
    """Kernels share this memory with each other, and with the regions that call them."""

    def __init__(self, is_strict: bool) -> None:
        self.arena = cpython.buffer_symbol(bytearray(ARENA_BYTES), "arena")
        """New bytes go into the arena, whose first word counts the bytes in use."""
        self.cell_copy = cpython.buffer_symbol(ctypes.c_double(), "copy")
        """A kernel's caller puts the float of the kernel's cell here, and takes it back."""
        self.faults = Faults() if is_strict else None
        """Without this, the only checks are those that keep memory and results safe."""


class Checks(Strings):
    def __init__(self, source: FunctionType, function: Function, memory: Memory) -> None:
        super().__init__(function)
        self.source, self.memory, self._faults = source, memory, memory.faults
        self.giving_up = Block("give_up")
        self.place = function.name
        """A fault's message names this kernel and statement."""
        self.gives_up = self.writes = self.uses_arena = False
        self.has_written = False
        """This is set if a buffer may have been changed on the way to the present point."""
        self.cell: CellType | None = None
        """A kernel may use the float in one cell."""
        self._estimates: dict[Value | Wide, Scalar] = {}
        self.checking_size = 0
        """This many of the instructions exist only under test."""

    def give_up(self) -> BlockTerminated:
        self.may_give_up()
        self.jump(self.giving_up)
        return BlockTerminated()

    def may_give_up(self) -> None:
        if self.has_written and not hasattr(self.source, "is_restartable"):
            raise NotInSubset(f"{self.source.__qualname__} may give up after it has written")
        self.gives_up = True

    def require(self, condition: Scalar, fault: str = "") -> None:
        """Gives up unless the condition holds. With a `fault`, the kernel is to blame for that."""
        if fault and self._faults:
            word, number = self._faults.word, self._faults.number(f"{fault} in {self.place}")
            self.store(word, self.select(condition, self.load(INT, word), number))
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

    def check_operands(self, opcode: Opcode, a: _Integer, b: _Integer) -> None:
        """An operand may have wrapped only if the result depends on its low bits alone."""
        if opcode in ("shl", "shr"):
            count, most = (b.low, 127) if isinstance(b, Wide) else (b, 63)
            self.assume_exact(b)
            self.assume_within(count, 0, most, "a shift is too long or negative")
        is_mask = opcode == "and" and any(map(is_natural_constant, (a, b)))
        if not (opcode in _MAY_WRAP or is_mask):
            self.assume_exact(a)
            self.assume_exact(b)

    def estimate(self, result: _Integer, opcode: Opcode, a: _Integer, b: _Integer) -> None:
        """Repeats a sum, a product or a left shift in floats, which do not wrap.

        The terms of such an expression may wrap without harm, as long as its result fits.
        """
        if self._faults and opcode in _MAY_WRAP:
            before, x = self.size, self._roughly(a)
            if opcode == "shl":
                opcode, y = "mul", self.power_of_two(b.low if isinstance(b, Wide) else b)
            else:
                y = self._roughly(b)
            self._estimates[result] = self.op(opcode, x, y)
            self.checking_size += self.size - before

    def assume_exact(self, value: Value | Wide) -> None:
        """A result that has wrapped is a whole turn away from its estimate."""
        if (estimate := self._estimates.pop(value, None)) and isinstance(value, _Integer):
            half_turn = 2.0 ** (127 if isinstance(value, Wide) else 63)

            def is_near() -> Scalar:
                error = self.op("abs", self.op("sub", estimate, self._roughly(value)))
                return self.op("lt", error, half_turn)

            self.assume(is_near, "an integer wraps")

    def _roughly(self, value: _Integer) -> Scalar:
        if value in self._estimates:
            return self._estimates[value]
        return to_float(self, value) if isinstance(value, Wide) else self.convert(value, FLOAT)


def is_natural_constant(number: object) -> bool:
    return isinstance(number, Constant) and number.value >= 0
