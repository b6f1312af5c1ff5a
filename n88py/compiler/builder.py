"""Collects the steps of one statement."""

from collections import Counter
from collections.abc import Callable, Mapping
from copy import copy
from types import CellType
from typing import Any, TypeVar

from n88py.compiler import ir
from n88py.compiler.arithmetic import Arithmetic
from n88py.compiler.declarations import Keywords
from n88py.compiler.ir import Callee, Expr, Operand
from n88py.compiler.primitives import Kind, Op
from n88py.compiler.steps import Step, StepOp, Steps
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.settings import Settings
from n88py.runtime.state import State

_Part = TypeVar("_Part")
_EMPTY = {Kind.INT: 0, Kind.SINGLE: 0.0, Kind.DOUBLE: 0, Kind.FLOAT: 0.0, Kind.STRING: b""}


class Label:
    """A step of the same statement, which may be jumped to before it is marked."""

    index: int | None = None


Destination = CodeAddress | Label


class Context:
    """What all the statements of a machine share while they are compiled."""

    def __init__(self, keywords: Keywords, parts: Mapping[type, object]) -> None:
        self.keywords = keywords
        self.parts = parts
        """What keywords can ask for, by type."""
        self.state = self.part(State)
        self.arithmetic = Arithmetic(self.state.overflow)
        self.temporaries: dict[tuple[int, Kind, int], CellType] = {}

    def part(self, type: type[_Part]) -> _Part:
        part = self.parts[type]
        assert isinstance(part, type)
        return part


class Builder:
    def __init__(self, context: Context, here: CodeAddress, after: CodeAddress) -> None:
        self.context = context
        self.part = context.part
        self.state = context.state
        self.settings = self.settings_after = context.state.settings
        self.arithmetic = context.arithmetic
        self._here = here
        self._after = after
        self.offset = 0
        """In the line, of what is being translated."""
        self.cost = 0
        """Work beyond that of a simple statement."""
        self.calls_out = False
        """It may have started a wait, so it ends at a safepoint."""
        self.faults: list[BasicError] = []
        self._steps: list[tuple[Step, Destination | None, Destination | None]] = []
        self._temporaries: Counter[Kind] = Counter()
        self._double_pass = False
        self._forks: list[tuple[Label, Label]] = []
        self._forks_passed = 0
        self._fork_in_use = False

    # What a statement compiles to depends on where it stands only through these.

    @property
    def here(self) -> CodeAddress:
        return self._here

    @property
    def after(self) -> CodeAddress:
        return self._after

    @property
    def program(self) -> Program:
        return self.state.program

    def relative(self, find: Callable[[Program, CodeAddress], CodeAddress]) -> CodeAddress:
        """An address that is found from the statement's own."""
        return find(self.program, self.here)

    def assign(self, destination: Expr, value: Operand) -> None:
        value = ir.lift(value)
        assert destination.kind is value.kind, (destination.kind, value.kind)
        self._emit(Step(StepOp.ASSIGN, (destination, value)), self._following)
        self._fork_in_use = False

    def to_temp(self, value: Expr) -> Expr:
        """Evaluates now, into a temporary that lasts to the end of the statement."""
        if value.constant:
            return value
        temporary = self.temporary(value.kind, value.bounds, value.min_nonzero_abs)
        self._emit(Step(StepOp.ASSIGN, (temporary, value)), self._following)
        return temporary

    def temporary(
        self, kind: Kind, bounds: ir.Bounds | None = None, min_nonzero_abs: float = 0.0
    ) -> Expr:
        self._temporaries[kind] += 1
        # A direct line, or an expression, may run while the program is inside a statement.
        owner = max(code_address.line_of(self._here), code_address.LAST_LINE)
        key = (owner, kind, self._temporaries[kind])
        cell = self.context.temporaries.setdefault(key, CellType(_EMPTY.get(kind)))
        return Expr(Op.LOAD, kind, data=cell, bounds=bounds, min_nonzero_abs=min_nonzero_abs)

    def result_of(
        self,
        function: Callable[..., Any] | Callee,
        kind: Kind,
        *args: object,
        bounds: ir.Bounds | None = None,
    ) -> Expr:
        """Calls a function that has an effect, or whose result can change."""
        self.calls_out = True
        callee = function if isinstance(function, Callee) else Callee(function, pure=False)
        return self.to_temp(ir.call(callee, kind, *args, bounds=bounds))

    def looked_up(self, find: Callable[[Any], object], key: Expr) -> Expr:
        """With a constant key the object is known when compiling, and kernels can use it."""
        if key.constant:
            return ir.const(find(key.data))
        return self.to_temp(ir.call(Callee(find, pure=False), Kind.OBJECT, key))

    def do(
        self, function: Callable[..., Any], *args: object, needs_native_exit: bool = False
    ) -> None:
        self.calls_out = True
        call = ir.call(Callee(function, False, needs_native_exit), Kind.OBJECT, *args)
        self._emit(Step(StepOp.DO, (call,)), self._following)
        self._fork_in_use = False

    def mark(self, label: Label | None = None) -> Label:
        label = label or Label()
        label.index = len(self._steps)
        return label

    def branch(self, condition: Expr, target: Destination, rare: bool = False) -> None:
        self._emit(Step(StepOp.BRANCH, (condition,), rare=rare), self._following, target)

    def skip_if(self, condition: Expr) -> Label:
        """Skips what follows, up to the returned label, if the condition holds."""
        label = Label()
        self.branch(condition, label)
        return label

    def jump(self, target: Destination) -> None:
        """Forwards, within the same straight run of statements."""
        self._emit(Step(StepOp.JUMP), target)

    def goto(self, target: CodeAddress) -> None:
        """Ends a straight run. A jump back closes a cycle, and so is a safepoint."""
        op = StepOp.SAFEPOINT if target <= self.here else StepOp.JUMP
        self._emit(Step(op, work=self.cost, ends_run=True), target)

    def gosub(self, target: CodeAddress) -> None:
        self._emit(Step(StepOp.SAFEPOINT, returns_to=self.after, ends_run=True), target)

    def end_run(self) -> None:
        """For a statement that JUMPS, on a path with no `goto` or `gosub`."""
        self._emit(Step(StepOp.JUMP, ends_run=True), self._following)

    def safepoint(self, target: Destination, work: int = 1) -> None:
        """A jump at which the program can be interrupted. Every cycle needs one."""
        self._emit(Step(StepOp.SAFEPOINT, work=work), target)

    def return_to(self, address: Expr) -> None:
        self._emit(Step(StepOp.RETURN, (address,)))

    def transfer(
        self,
        function: Callable[..., CodeAddress],
        *args: object,
        usually: CodeAddress | None = None,
    ) -> None:
        """Calls a function that may change anything, and goes to the address that it gives."""
        self.safepoint(self._following)  # It might close a cycle.
        self.terminate(function, *args, usually=usually)

    def terminate(
        self,
        function: Callable[..., CodeAddress],
        *args: object,
        usually: CodeAddress | None = None,
    ) -> None:
        """A transfer that only ends the program or raises, and so needs no safepoint."""
        call = ir.call(Callee(function, pure=False, needs_native_exit=True), Kind.INT, *args)
        self._emit(Step(StepOp.TRANSFER, (call,), returns_to=usually))

    def adopt(self, settings: Settings) -> None:
        """Goes on under other settings, and so in other code."""
        self.settings_after = settings
        if settings != self.settings:
            self.transfer(_adopt, self.state, settings, self.after, usually=self.after)

    def fail(self, error: BasicError) -> None:
        """Errors happen when they are reached."""
        self.faults.append(error)
        self.terminate(_raise, error)

    def fork(self, double: Expr) -> bool:
        """For a value whose precision is only known at run time, as VAL's is.

        The statement is compiled twice, and control crosses to the copy that fits. Returns whether
        this is the copy for doubles, which is kept for as long as an earlier double is in use.
        """
        if not self._double_pass:
            self._forks.append((Label(), Label()))
        elif self._forks_passed >= len(self._forks):
            return True  # The first copy failed before it got here.
        for_singles, for_doubles = self._forks[self._forks_passed]
        if not self._double_pass:
            self.branch(double, for_doubles, rare=True)
        elif not self._fork_in_use:
            self.branch(~double, for_singles)
        self.mark(for_doubles if self._double_pass else for_singles)
        self._forks_passed += 1
        self._fork_in_use = True
        return self._double_pass

    def build(self, body: Callable[[], object]) -> Steps:
        """The steps that `body` emits, and then those that go on to the next statement."""
        self._copy(body)
        if self._forks:
            self._double_pass, self.cost, self._forks_passed, self._fork_in_use = True, 0, 0, False
            self._temporaries.clear()
            self._copy(body)
        return {
            code_address.with_step(self._here, index): step._replace(
                next=self._resolve(next), target=self._resolve(target)
            )
            for index, (step, next, target) in enumerate(self._steps)
        }

    def _copy(self, body: Callable[[], object]) -> None:
        try:
            body()
        except BasicError as error:
            self.fail(error)
        except RecursionError:
            self.fail(BasicError(Error.OUT_OF_MEMORY, "the expression is nested too deeply"))
        op = StepOp.SAFEPOINT if self.calls_out else StepOp.JUMP
        self._emit(Step(op, work=self.cost), self._after)

    @property
    def _following(self) -> CodeAddress:
        return code_address.with_step(self._here, len(self._steps) + 1)

    def _resolve(self, target: Destination | None) -> CodeAddress | None:
        if not isinstance(target, Label):
            return target
        index = target.index
        if index is None:  # An error cut the statement short, so the label leads to that.
            index = max(i for i, (step, *_) in enumerate(self._steps) if step.op is StepOp.TRANSFER)
        return code_address.with_step(self._here, index)

    def _emit(
        self, step: Step, next: Destination | None = None, target: Destination | None = None
    ) -> None:
        for value in step.values:
            value.locate(self.offset)
        self._steps.append((step, next, target))


def _adopt(state: State, settings: Settings, after: CodeAddress) -> CodeAddress:
    state.settings = settings
    return after


def _raise(error: BasicError) -> CodeAddress:
    raise copy(error)  # Each time, the interpreter adds where it happened.
