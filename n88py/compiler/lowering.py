"""Lowering turns the program into steps that are ready for a back end."""

from n88py.compiler.builder import Context
from n88py.compiler.control_flow import Block, ControlFlow
from n88py.compiler.pacing import Pacing
from n88py.compiler.steps import Step, Steps
from n88py.compiler.templates import GeneralTranslator
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.settings import Settings


class Lowering(Steps):
    """A program's steps. Each statement is lowered when it is first asked for.

    The steps stay valid for as long as the program and its settings stay the same.
    """

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._flow = ControlFlow(context)
        self._pacing = Pacing(self._flow)
        self._direct: set[CodeAddress] = set()

    def __missing__(self, address: CodeAddress) -> Step:
        start = code_address.statement_of(address)
        steps = self.statement(start)
        self.update(steps)
        if code_address.line_of(address) == code_address.DIRECT:
            self._direct.update(steps)
        return steps.get(address, steps[start])

    def statement(self, start: CodeAddress) -> Steps:
        return dict(sorted(self._pacing.paced(self._flow[start]).items()))

    def leave_template(self, address: CodeAddress) -> CodeAddress:
        """Recompiles a statement with its template's step numbers, after a stop at this step.

        Returns the step's new address, since the statement may start with the steps of a cue.
        """
        start = code_address.statement_of(address)
        block = self._flow[start] = Block(self._flow.context, start, GeneralTranslator)
        self.update(steps := self.statement(start))
        index = code_address.step_of(address) + len(steps) - len(block.steps)
        return code_address.with_step(start, index)

    def settings_after(self, start: CodeAddress) -> Settings:
        return self._flow[start].settings_after

    def forget_direct_line(self) -> set[CodeAddress]:
        stale, self._direct = self._direct, set()
        for address in stale:
            del self[address]
        self._flow.forget_direct_line()
        self._pacing.forget_direct_line()
        return stale
