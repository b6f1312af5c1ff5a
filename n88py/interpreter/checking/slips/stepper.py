"""Runs a program's statements one at a time on a spare machine, with no input and no output.

Only the statements that calculate or jump are run. Of a statement that would use a device, only
the arguments are worked out and checked. So nothing here reaches a file, waits or draws.
"""

import math
from collections.abc import Callable
from types import CellType

from n88py import keywords
from n88py.compiler.builder import Context
from n88py.compiler.declarations import Effect, Keyword
from n88py.compiler.ir import Expr
from n88py.compiler.python.region import TRANSFER, Region, RegionWriter, gather
from n88py.compiler.steps import Safepoint, StepOp
from n88py.compiler.translator import Translator, parts_of
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.state import State
from n88py.syntax import tree

CALCULATING = frozenset(
    ["LET", "SWAP", "MID=", "DIM", "ERASE", "OPTION BASE", "DEFINT", "DEFSNG", "DEFDBL", "DEFSTR",
     "DEF FN", "CLEAR", "READ", "RESTORE", "FOR", "NEXT", "WHILE", "WEND", "IF", "ELSE", "GOTO",
     "GOSUB", "RETURN", "ON GOTO", "ON GOSUB"]
)  # fmt: skip
NO_SAFEPOINTS = Safepoint(CellType(0.0), CellType(math.inf), lambda: None)
Listener = Callable[..., None]
"""A listener is given the name of a keyword, and then the values of its arguments."""


class _DryTranslator(Translator):
    """This translator tells a listener of each statement that uses a device, and runs none."""

    def __init__(self, context: Context, here: CodeAddress, listener: Listener) -> None:
        super().__init__(context, here, context.state.program.after(here))
        self.is_foreseeable = True
        self._listener = listener

    def variable(self, node: tree.Variable) -> Expr:
        variable = super().variable(node)
        self.names[variable] = name_of(self.state, node)
        return variable

    def _invoke(self, keyword: Keyword, node: tree.Call | tree.Statement) -> Expr | None:
        parts = parts_of(keyword, self.context)
        if isinstance(node, tree.Statement):
            if keyword.name not in CALCULATING:
                arguments = self._arguments(keyword, node.arguments, len(parts), is_inline=False)
                self.do(self._listener, keyword.name, *arguments)
                return None
        elif keyword.effects or parts not in ([], [Translator]) or keyword.name in ("EOF", "POINT"):
            self.is_foreseeable = False
        return super()._invoke(keyword, node)


class Code:
    """One statement, which is compiled when it is first run."""

    def __init__(
        self, context: Context, address: CodeAddress, statement: tree.Statement, listener: Listener
    ) -> None:
        code = _DryTranslator(context, address, listener)
        self._address, self._steps = address, code.build(lambda: code.statement(statement))
        self._regions: dict[int, Region] = {}
        self.can_run = code.is_foreseeable and not code.faults
        """This is false if the statement needs a key, the time, a file, a device or chance."""
        steps, names = self._steps.values(), code.names
        self.reads = {names[node] for step in steps for node in step.uses() if node in names}
        targets = (step.values[0] for step in steps if step.op is StepOp.ASSIGN)
        self.writes = {names[node] for node in targets if node in names} | assigned(
            context.state, statement
        )

    def __contains__(self, address: object) -> bool:
        """Says whether an address starts a statement, where a region of this code must end."""
        return isinstance(address, int) and not code_address.step_of(address)

    def run(self) -> CodeAddress:
        """Runs the statement, and returns the address of the next one."""
        address = self._address
        while True:
            if address not in self._regions:
                order = gather(self._steps, address, 1, self)
                self._regions[address] = RegionWriter(
                    self._steps, order, self, NO_SAFEPOINTS
                ).build()
            address = CodeAddress(self._regions[address]() & ~TRANSFER)
            if address in self:
                return address


def has_arguments_to_check(context: Context, statement: tree.Statement) -> bool:
    keyword = keywords.find(statement.name)
    return Translator not in parts_of(keyword, context) and Effect.ASSIGNS not in keyword.effects


def name_of(state: State, node: tree.Variable) -> str:
    """Returns a variable's name with its suffix, and with brackets if it is an array."""
    return state.settings.typed(node.name) + "()" * bool(node.subscripts)


def assigned(state: State, statement: tree.Statement) -> set[str]:
    """Returns the variables that a statement which is not run, such as INPUT, would change."""
    is_assigning = Effect.ASSIGNS in keywords.find(statement.name).effects
    if statement.name in CALCULATING or not is_assigning:
        return set()
    named = (n for n in statement.arguments if isinstance(n, tree.Variable | tree.Declaration))
    return {state.settings.typed(node.name) + brackets for node in named for brackets in ("", "()")}


def cost_of_copying(state: State) -> int:
    """Taking or restoring a snapshot is about as slow as running this many statements."""
    arrays, scalars = state.variables.arrays.values(), state.variables.scalars
    depth: int = state.stack.depth.cell_contents
    elements = sum(len(array.values()) for array in arrays)
    return (len(scalars) + depth) // 10 + len(arrays) + elements // 200


class Snapshot:
    """The variables, the control stack and the DATA cursor, kept so that they can be put back."""

    def __init__(self, state: State) -> None:
        self._state, self._settings = state, state.settings
        stack, variables = state.stack, state.variables
        cells = [state.data.cursor, stack.depth, *(v.cell for v in variables.scalars.values())]
        self._cells = [(cell, cell.cell_contents) for cell in cells]
        self._frames = [cell.cell_contents[: stack.depth.cell_contents + 1] for cell in stack.cells]
        self._arrays = {name: (a.shape, a.values()[:]) for name, a in variables.arrays.items()}

    def restore(self) -> None:
        state = self._state
        state.settings = self._settings
        state.variables.clear()
        for cell, value in self._cells:
            cell.cell_contents = value
        for cell, frames in zip(state.stack.cells, self._frames, strict=True):
            cell.cell_contents[: len(frames)] = frames
        for name, (shape, values) in self._arrays.items():
            array = state.variables.arrays[name]
            array.reshape(shape)
            array.store(0, values)
