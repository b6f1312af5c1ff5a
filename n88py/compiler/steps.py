"""The intermediate form's steps.

A step evaluates its expressions and then has one effect. So it can be given up at any point and
done again from its start, and every step is an entry point.
"""

from collections import Counter
from typing import NamedTuple

from n88py.compiler.ir import Expr


class Step(NamedTuple):
    op: str
    """
    assign   values[1] goes to values[0], which is a `load` or an `item`
    do       calls values[0] for its effect
    branch   goes to `target` if values[0]
    jump     only goes on
    tick     adds values[0] to the work done, and calls for attention if the limit is passed
    return   goes to the place values[0]
    transfer calls values[0], which may change anything, and goes to the place that it gives
    """
    values: tuple[Expr, ...]
    next: int | None
    target: int | None = None
    """For a tick, the place that the subroutine it enters will return to."""

    @property
    def successors(self) -> list[int]:
        """Where control can go, staying out of subroutines."""
        if self.op == "tick" and self.target is not None:
            return []
        return [place for place in (self.next, self.target) if place is not None]

    @property
    def operands(self) -> tuple[Expr, ...]:
        """What is evaluated, in order."""
        if self.op == "assign":
            return *self.values[0].args, self.values[1]
        return self.values

    @property
    def leaves(self) -> bool:
        """Whether only Python code can do it."""
        return any(value.op == "call" and value.data.leaves for value in self.values)

    def uses(self) -> Counter[Expr]:
        counts: Counter[Expr] = Counter()
        pending = list(self.operands)
        while pending:
            node = pending.pop()
            counts[node] += 1
            if counts[node] == 1:
                pending += node.args
        return counts
