"""Collects the steps of one statement."""

from collections import Counter
from collections.abc import Callable, Mapping
from types import CellType
from typing import Any, TypeVar

from n88py.compiler import ir
from n88py.compiler.arithmetic import Arithmetic
from n88py.compiler.ir import Callee, Expr, Kind, Operand
from n88py.compiler.steps import Step
from n88py.runtime import places
from n88py.runtime.errors import BasicError
from n88py.runtime.state import Settings, State

_Part = TypeVar("_Part")
_EMPTY = {Kind.INT: 0, Kind.SINGLE: 0.0, Kind.DOUBLE: 0.0, Kind.STRING: b""}


class Label:
    """A step of the same statement, which may be jumped to before it is marked."""

    index: int | None = None


class Context:
    """What all the statements of a machine share while they are compiled."""

    def __init__(self, state: State, parts: Mapping[type, object], work: CellType) -> None:
        self.state = state
        self.parts = parts
        """What keywords can ask for, by type."""
        self.work = ir.load(work, Kind.DOUBLE)
        self.arithmetic = Arithmetic(state)
        self.temporaries: dict[tuple[bool, Kind, int], CellType] = {}


class Builder:
    def __init__(self, context: Context, here: int) -> None:
        self.context = context
        self.state = context.state
        self.program = context.state.program
        self.settings = context.state.settings
        self.arithmetic = context.arithmetic
        self.here = here
        self.after = self.program.after(here)
        self.cost = 0
        """Work beyond that of a simple statement."""
        self.calls_out = False
        self.faults: list[BasicError] = []
        self.double_pass = False
        self._steps: list[tuple[str, tuple[Expr, ...], Any, Any]] = []
        self._temporaries: Counter[Kind] = Counter()
        self._forks: list[tuple[Label, Label]] = []
        self._forks_passed = 0
        self._fork_in_use = False

    def part(self, type: type[_Part]) -> _Part:
        part = self.context.parts[type]
        assert isinstance(part, type)
        return part

    def assign(self, destination: Expr, value: Operand) -> None:
        value = ir.lift(value)
        assert destination.kind is value.kind, (destination.kind, value.kind)
        self._emit("assign", destination, value)
        self._fork_in_use = False

    def hold(self, value: Expr) -> Expr:
        """Evaluates now, into a temporary that lasts to the end of the statement."""
        if value.constant:
            return value
        temporary = self.temporary(value.kind, value.bounds, value.least)
        self._emit("assign", temporary, value)
        return temporary

    def temporary(self, kind: Kind, bounds: ir.Bounds | None = None, least: float = 0.0) -> Expr:
        self._temporaries[kind] += 1
        # A direct statement may run while the program is paused inside one of its own.
        key = (places.line_of(self.here) == places.DIRECT, kind, self._temporaries[kind])
        cell = self.context.temporaries.setdefault(key, CellType(_EMPTY.get(kind)))
        return Expr("load", kind, data=cell, bounds=bounds, least=least)

    def result_of(
        self,
        function: Callable[..., Any],
        kind: Kind,
        *args: object,
        leaves: bool = False,
        bounds: ir.Bounds | None = None,
    ) -> Expr:
        """Calls a function that has an effect, or whose result can change."""
        self.calls_out = True
        return self.hold(ir.call(Callee(function, False, leaves), kind, *args, bounds=bounds))

    def do(self, function: Callable[..., Any], *args: object, leaves: bool = False) -> None:
        self.calls_out = True
        self._emit("do", ir.call(Callee(function, False, leaves), Kind.OBJECT, *args))
        self._fork_in_use = False

    def mark(self, label: Label | None = None) -> Label:
        label = label or Label()
        label.index = len(self._steps)
        return label

    def branch(self, condition: Expr, target: int | Label) -> None:
        self._emit("branch", condition, target=target)

    def unless(self, condition: Expr) -> Label:
        """Skips what follows, up to the returned label, if the condition holds."""
        label = Label()
        self.branch(condition, label)
        return label

    def jump(self, target: int | Label) -> None:
        self._emit("jump", next=target)

    def charge(self, statements: int) -> None:
        if statements:
            self._emit("assign", self.context.work, self.context.work + statements)

    def tick(self, statements: int, target: int | Label, returning: int | None = None) -> None:
        """A jump at which the program can be interrupted. Every cycle needs one."""
        self._emit("tick", ir.const(float(statements)), next=target, target=returning)

    def return_to(self, place: Expr) -> None:
        self._emit("return", place, next=None)

    def transfer(self, function: Callable[..., int], *args: object) -> None:
        """Calls a function that may change anything, and goes to the place that it gives."""
        self.tick(1, label := Label())  # It might close a cycle.
        self.mark(label)
        self.conclude(function, *args)

    def conclude(self, function: Callable[..., int], *args: object) -> None:
        """A transfer that only ends the program or raises, and so needs no tick."""
        self._emit("transfer", ir.call(Callee(function, False, True), Kind.INT, *args), next=None)

    def adopt(self, settings: Settings) -> None:
        """Goes on under other settings, and so in other code."""
        if settings != self.settings:
            self.transfer(_adopt, self.state, settings, self.after)

    def fail(self, error: BasicError) -> None:
        """Errors happen when they are reached."""
        self.faults.append(error)
        self.conclude(_raise, error.number, error.detail, error.column)

    def fork(self, double: Expr) -> bool:
        """For a value whose precision is only known at run time, as VAL's is.

        The statement is compiled twice, and control crosses to the copy that fits. Returns whether
        this is the copy for doubles, which is kept for as long as an earlier double is in use.
        """
        if not self.double_pass:
            self._forks.append((Label(), Label()))
            self.branch(double, self._forks[-1][1])
        elif self._forks_passed >= len(self._forks):
            return True  # The first copy failed before it got here.
        elif not self._fork_in_use:
            self.branch(~double, self._forks[self._forks_passed][0])
        self.mark(self._forks[self._forks_passed][self.double_pass])
        self._forks_passed += 1
        self._fork_in_use = True
        return self.double_pass

    def end_pass(self) -> bool:
        """Goes on to the next statement. Says whether the copy for doubles must now be built."""
        if self.calls_out:
            self.tick(self.cost, self.after)
        else:
            self.charge(self.cost)
            self.jump(self.after)
        if self.double_pass or not self._forks:
            return False
        self.double_pass, self.cost, self._forks_passed, self._fork_in_use = True, 0, 0, False
        self._temporaries.clear()
        return True

    def finish(self) -> dict[int, Step]:
        def resolve(target: int | Label | None) -> int | None:
            if not isinstance(target, Label):
                return target
            index = target.index
            if index is None:  # An error cut the statement short, so the label leads to that.
                index = max(i for i, (op, *_) in enumerate(self._steps) if op == "transfer")
            return places.with_step(self.here, index)

        return {
            places.with_step(self.here, index): Step(op, values, resolve(next), resolve(target))
            for index, (op, values, next, target) in enumerate(self._steps)
        }

    def _emit(self, op: str, *values: Expr, next: Any = ..., target: Any = None) -> None:
        if next is ...:
            next = places.with_step(self.here, len(self._steps) + 1)
        self._steps.append((op, values, next, target))


def _adopt(state: State, settings: Settings, onward: int) -> int:
    state.settings = settings
    return onward


def _raise(number: int, detail: str, column: int | None) -> int:
    error = BasicError(number, detail)
    error.column = column
    raise error
