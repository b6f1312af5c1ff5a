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
    """values[1] goes to values[0], which is a LOAD or an ITEM."""
    DO = auto()
    """Calls values[0] for its effect."""
    BRANCH = auto()
    """Goes to `target` if values[0]."""
    JUMP = auto()
    """Counts its `work`, if any, and goes on."""
    SAFEPOINT = auto()
    """Counts its `work`, and serves the machine if that passes the limit."""
    RETURN = auto()
    """Goes to the address values[0]."""
    TRANSFER = auto()
    """Calls values[0], which may change anything, and goes to the address that it gives."""


class Step(NamedTuple):
    op: StepOp
    values: tuple[Expr, ...] = ()
    next: CodeAddress | None = None
    target: CodeAddress | None = None
    returns_to: CodeAddress | None = None
    """Where a subroutine that this enters will come back, or where a transfer usually goes."""
    work: int = 0
    """In simple statements."""
    ends_run: bool = False
    """The pacing pass adds the straight run of statements before it to its work."""
    rare: bool = False
    """A branch that is seldom taken."""

    @property
    def enters_subroutine(self) -> bool:
        return self.op is StepOp.SAFEPOINT and self.returns_to is not None

    @property
    def usual_target(self) -> CodeAddress | None:
        return None if self.rare else self.target

    @property
    def successors(self) -> list[CodeAddress]:
        """Where control can go, staying out of subroutines."""
        if self.enters_subroutine:
            return []
        return [address for address in (self.next, self.target) if address is not None]

    @property
    def operands(self) -> tuple[Expr, ...]:
        """What is evaluated, in order."""
        if self.op is StepOp.ASSIGN:
            return *self.values[0].args, self.values[1]
        return self.values

    @property
    def needs_native_exit(self) -> bool:
        """Whether only Python code can do it."""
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
    """What a SAFEPOINT step works with."""

    work: CellType
    limit: CellType
    serve: Callable[[], None]


class Location(NamedTuple):
    """Where something was raised."""

    address: CodeAddress
    offset: int | None = None
    """Of the expression, in its line."""
