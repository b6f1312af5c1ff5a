"""The builder collects the steps of one statement."""

from collections import Counter
from collections.abc import Callable, Mapping
from copy import copy
from types import CellType
from typing import Any, TypeVar

from n88py.compiler import ir
from n88py.compiler.arithmetic import Arithmetic
from n88py.compiler.declarations import Keywords
from n88py.compiler.ir import Callee, Expr, Operand
from n88py.compiler.primitives import Kind
from n88py.compiler.steps import Step, StepOp, Steps
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.settings import Settings
from n88py.runtime.state import State

_Part = TypeVar("_Part")
_Function = Callable[..., Any]
Transfer = Callable[..., CodeAddress]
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
        """Keywords ask for these parts of the machine by their types."""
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
        self._here, self._after = here, after
        self.here, self.after, self.program = here, after, context.state.program
        """A keyword learns its place in the program only from these and from `relative`."""
        self.offset = 0
        """The source that is being translated starts at this offset in its line."""
        self.cost = 0
        """The statement costs this much more work than a simple one."""
        self.calls_out = False
        """If this is set, a call may have started a wait, so the statement ends at a safepoint."""
        self.faults: list[BasicError] = []
        self._steps: list[tuple[Step, Destination | None, Destination | None]] = []
        self._temporaries: Counter[Kind] = Counter()
        self._double_pass = False
        self._forks: list[tuple[Label, Label]] = []
        self._forks_passed = 0
        self._fork_in_use = False

    def relative(self, find: Callable[[Program, CodeAddress], CodeAddress]) -> CodeAddress:
        """Returns the address that `find` works out from this statement's address."""
        return find(self.program, self.here)

    def assign(self, destination: Expr, value: Operand) -> None:
        value = ir.lift(value)
        assert destination.kind is value.kind, (destination.kind, value.kind)
        self._emit(Step(StepOp.ASSIGN, (destination, value)), self._following)
        self._fork_in_use = False

    def to_temp(self, value: Expr) -> Expr:
        """Evaluates a value now, into a temporary that lasts to the end of the statement."""
        if value.constant:
            return value
        self._temporaries[value.kind] += 1
        # A direct line, or an expression, may run while the program is inside a statement.
        # Lines share their temporaries with templates, as a line goes on where its template stops.
        owner = max(code_address.line_of(self._here), code_address.TEMPLATE)
        key = (owner, value.kind, self._temporaries[value.kind])
        cell = self.context.temporaries.setdefault(key, CellType(_EMPTY.get(value.kind)))
        temporary = ir.load(cell, value.kind, value.bounds)
        temporary.min_nonzero = value.min_nonzero
        self._emit(Step(StepOp.ASSIGN, (temporary, value)), self._following)
        return temporary

    def result_of(
        self, callee: _Function | Callee, kind: Kind, *args: object, bounds: ir.Bounds | None = None
    ) -> Expr:
        """Calls a function that has an effect, or whose result can change."""
        self.calls_out = True
        callee = callee if isinstance(callee, Callee) else Callee(callee, pure=False)
        return self.to_temp(ir.call(callee, kind, *args, bounds=bounds))

    def looked_up(self, find: Callable[[Any], object], key: Expr) -> Expr:
        """Finds an object by its key. For a constant key it is found now, so kernels can use it."""
        if key.constant:
            return ir.const(find(key.data))
        return self.to_temp(ir.call(Callee(find, pure=False), Kind.OBJECT, key))

    def do(self, function: _Function, *args: object, needs_native_exit: bool = False) -> None:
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
        self.branch(condition, label := Label())
        return label

    def jump(self, target: Destination) -> None:
        """Jumps forwards, within the same straight run of statements."""
        self._emit(Step(StepOp.JUMP), target)

    def goto(self, target: CodeAddress) -> None:
        """Ends a straight run. A jump back closes a cycle, and so is a safepoint."""
        op = StepOp.SAFEPOINT if target <= self.here else StepOp.JUMP
        self._emit(Step(op, work=self.cost, ends_run=True), target)

    def gosub(self, target: CodeAddress) -> None:
        self._emit(Step(StepOp.SAFEPOINT, returns_to=self.after, ends_run=True), target)

    def end_run(self) -> None:
        """Ends a straight run, in a statement that JUMPS but has no `goto` or `gosub` here."""
        self._emit(Step(StepOp.JUMP, ends_run=True), self._following)

    def safepoint(self, target: Destination, work: int = 1) -> None:
        """Emits a jump at which the program can be interrupted. Every cycle needs one."""
        self._emit(Step(StepOp.SAFEPOINT, work=work), target)

    def return_to(self, address: Expr) -> None:
        self._emit(Step(StepOp.RETURN, (address,)))

    def transfer(self, to: Transfer, *args: object, usually: CodeAddress | None = None) -> None:
        """Emits a transfer, whose function may change anything and returns the next address."""
        self.safepoint(self._following)  # The transfer might close a cycle.
        self.terminate(to, *args, usually=usually)

    def terminate(self, to: Transfer, *args: object, usually: CodeAddress | None = None) -> None:
        """Emits a transfer with no safepoint, for a function that ends the program or raises."""
        call = ir.call(Callee(to, pure=False, needs_native_exit=True), Kind.INT, *args)
        self._emit(Step(StepOp.TRANSFER, (call,), returns_to=usually))

    def adopt(self, settings: Settings) -> None:
        """Makes the program go on under other settings, and so in code compiled for those."""
        self.settings_after = settings
        if settings != self.settings:
            self.transfer(_adopt, self.state, settings, self.after, usually=self.after)

    def fail(self, error: BasicError) -> None:
        """Emits a step that raises the error when it is reached."""
        self.faults.append(error)
        self.terminate(_raise, error)

    def fork(self, double: Expr) -> bool:
        """Branches on a precision that is only known at run time, as that of VAL is.

        The statement is compiled twice, and control crosses to the copy that fits. Returns True in
        the copy for doubles. Control stays in that copy while an earlier double is in use.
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
        """Returns the steps that `body` emits, and those that go on to the next statement."""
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
