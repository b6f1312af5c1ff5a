"""The control-flow graph. Its nodes are statements, and its edges are read from their steps."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from n88py.compiler.builder import Context
from n88py.compiler.declarations import Effect
from n88py.compiler.ir import Expr
from n88py.compiler.restarting import waits_halfway
from n88py.compiler.steps import Step, StepOp, Steps
from n88py.compiler.translator import Translator
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.syntax import tree

_Factory = Callable[[Context, CodeAddress, CodeAddress], Translator]
DEEPEST = 5
"""A stage remembers this many subroutines. Old programs often leave them by GOTO, without end."""


class Block:
    """One statement's steps, and what the compiler knows of them."""

    def __init__(
        self, context: Context, address: CodeAddress, translator: _Factory = Translator
    ) -> None:
        self.address, self.statement = address, context.state.program.statement(address)
        code = self._translate(context, translator)
        if Effect.ASKS in code.effects and waits_halfway(self.steps, context):
            code = self._translate(context, translator, notes_start=True)
        self.after = code.after
        self.effects, self.faults, self._names = code.effects, code.faults, code.names
        self.ink = code.ink
        self.settings_after = code.settings_after

    def _translate(
        self, context: Context, translator: _Factory, notes_start: bool = False
    ) -> Translator:
        state, address = context.state, self.address
        code = translator(context, address, state.program.after(address))
        if notes_start:
            code.do(state.on_halfway_wait, address, needs_native_exit=True)
        line = code_address.line_of(address)
        if line == code_address.END_OF_PROGRAM or code.after == address:
            code.terminate(state.finish, address)
        elif state.settings.traces(address):
            code.do(state.tracer.statement_starts, address, needs_native_exit=True)
            code.calls_out = False  # A traced program has the same safepoints as any other.
        self.steps: Steps = code.build(lambda: code.statement(self.statement))
        return code

    @cached_property
    def exits(self) -> list[Step]:
        """Control usually leaves by these steps. The `next` of each says where it goes."""
        exits, reached = [], [self.address]
        for address in reached:
            step = self.steps[address]
            if step.op in (StepOp.RETURN, StepOp.TRANSFER):
                if step.op is StepOp.RETURN or step.returns_to is not None:
                    exits.append(Step(step.op, next=step.returns_to))
                continue
            for way in _usual_ways(step):
                if way == code_address.statement_of(way):
                    exits.append(step._replace(next=way))
                elif way not in reached:
                    reached.append(way)
        return exits

    @cached_property
    def reads(self) -> set[str]:
        nodes = (node for step in self.steps.values() for node in step.uses())
        return {self._names[node] for node in nodes if node in self._names}

    @cached_property
    def writes(self) -> set[str]:
        nodes = (step.values[0] for step in self.steps.values() if step.op is StepOp.ASSIGN)
        return {self._names[node] for node in nodes if node in self._names}

    @cached_property
    def constants(self) -> dict[str, Expr]:
        """The statement assigns these constants to plain variables."""
        pairs = (step.values for step in self.steps.values() if step.op is StepOp.ASSIGN)
        return {
            self._names[variable]: value
            for variable, value in pairs
            if variable in self._names and not variable.args and value.constant
        }


def _usual_ways(step: Step) -> list[CodeAddress]:
    ways = [step.next, step.usual_target]
    if step.op is StepOp.BRANCH and step.values[0].constant:
        ways = [step.target if step.values[0].data else step.next]
    return [way for way in ways if way is not None]


class Stage(NamedTuple):
    """A statement, together with the subroutines through which it is reached."""

    address: CodeAddress
    returns: tuple[CodeAddress, ...] = ()
    """Those subroutines return to these addresses. The innermost is last."""

    @property
    def place(self) -> tuple[CodeAddress, ...]:
        """Places sort as the text would, if each subroutine were written out at its GOSUB."""
        return *(CodeAddress(after - 1) for after in self.returns), self.address


class ControlFlow(dict[CodeAddress, Block]):
    """Each statement is translated when it is first asked for."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.program = context.state.program
        self._direct: list[CodeAddress] = []

    def __missing__(self, address: CodeAddress) -> Block:
        self[address] = Block(self.context, address)
        if code_address.line_of(address) == code_address.DIRECT:
            self._direct.append(address)
        return self[address]

    def forget_direct_line(self) -> None:
        while self._direct:
            del self[self._direct.pop()]

    def declared_effects(self, statement: tree.Statement) -> Effect:
        """Returns the effects of a statement's own keyword, which need no translation."""
        keyword = self.context.keywords.get(("statement", statement.name))
        return keyword.effects if keyword else Effect.NONE

    def ways(self, stage: Stage, block: Block | None = None) -> list[Stage]:
        """Returns the stages that can come next. A given block replaces the usual translation."""
        block, returns = block or self[stage.address], stage.returns
        ways: list[Stage] = []
        for step in block.exits:
            if step.next is None:
                ways += [Stage(returns[-1], returns[:-1])] if returns else []
            else:
                calls = (*returns, block.after) if step.enters_subroutine else returns
                calls = calls[:-1] if Effect.RETURNS in block.effects else calls
                ways.append(Stage(step.next, calls[-DEEPEST:]))
        return list(dict.fromkeys(ways))
