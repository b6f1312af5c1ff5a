"""The intermediate form's steps.

A step evaluates its expressions and then has one effect. So it can be given up at any point and
done again from its start, and every step is an entry point.
"""

from collections import Counter
from collections.abc import Callable
from enum import StrEnum, auto
from types import CellType
from typing import NamedTuple

from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Op
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.kernels import is_kernel


class StepOp(StrEnum):
    ASSIGN = auto()
    """The step assigns values[1] to values[0], which is a LOAD or an ITEM."""
    DO = auto()
    """The step calls values[0] for its effect."""
    BRANCH = auto()
    """The step goes to `target` if values[0] is true."""
    JUMP = auto()
    """The step counts its `work`, if any, and goes on."""
    SAFEPOINT = auto()
    """The step counts its `work`, and serves the machine if the total passes the limit."""
    RETURN = auto()
    """The step goes to the address values[0]."""
    TRANSFER = auto()
    """The step calls values[0], which may change anything, and goes to the address returned."""


class Step(NamedTuple):
    op: StepOp
    values: tuple[Expr, ...] = ()
    next: CodeAddress | None = None
    target: CodeAddress | None = None
    returns_to: CodeAddress | None = None
    """A subroutine that the step enters returns here, or a transfer usually goes here."""
    work: int = 0
    """Work is counted in simple statements."""
    ends_run: bool = False
    """If this is set, the pacing pass adds the statements that lead here to the step's work."""
    rare: bool = False
    """This marks a branch that is seldom taken."""

    @property
    def enters_subroutine(self) -> bool:
        return self.op is StepOp.SAFEPOINT and self.returns_to is not None

    @property
    def usual_target(self) -> CodeAddress | None:
        return None if self.rare else self.target

    @property
    def successors(self) -> list[CodeAddress]:
        """Control can go to these addresses without entering a subroutine."""
        if self.enters_subroutine:
            return []
        return [address for address in (self.next, self.target) if address is not None]

    @property
    def operands(self) -> tuple[Expr, ...]:
        """The step evaluates these expressions, in this order."""
        if self.op is StepOp.ASSIGN:
            return *self.values[0].args, self.values[1]
        return self.values

    @property
    def needs_native_exit(self) -> bool:
        """Says whether only Python code can do the step."""
        calls = (value.data for value in self.values if value.op is Op.CALL)
        return any(call.needs_native_exit and not is_kernel(call.function) for call in calls)

    def uses(self) -> Counter[Expr]:
        counts: Counter[Expr] = Counter()
        pending = list(self.operands)
        while pending:
            node = pending.pop()
            counts[node] += 1
            if counts[node] == 1:
                pending += node.args
        return counts


Steps = dict[CodeAddress, Step]


class Safepoint(NamedTuple):
    """The cells and the function that a SAFEPOINT step uses."""

    work: CellType
    limit: CellType
    serve: Callable[[], None]


class Location(NamedTuple):
    """The place at which an exception was raised."""

    address: CodeAddress
    offset: int | None = None
    """The failing expression is at this offset in its line."""
