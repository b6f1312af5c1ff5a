"""All that the code view sees of a program and its run."""

import math
from collections.abc import Callable, Mapping
from itertools import islice
from typing import NamedTuple

from n88py import charset
from n88py.interpreter.access import encode
from n88py.interpreter.core import Interpreter
from n88py.interpreter.debugger.busy import BusyLines
from n88py.interpreter.debugger.control import Control
from n88py.interpreter.debugger.editing import edit
from n88py.interpreter.debugger.onlooker import Onlooker
from n88py.interpreter.debugger.status import Phase, Status, describe
from n88py.interpreter.debugger.stepping_back import SteppingBack
from n88py.keywords.prompt_commands import set_breakpoint
from n88py.runtime import descriptions, stack
from n88py.runtime.code_address import CodeAddress, line_of
from n88py.runtime.state import LineEdits
from n88py.storage.formats.listing import Listing
from n88py.syntax import tree

_LONGEST_REPLAY = 0.5
"""While the view is open, even a computation gets a snapshot after this many seconds."""


class Named(NamedTuple):
    name: str
    value: str


class Frame(NamedTuple):
    text: str
    line: int


class Debugger:
    """The debugger works while a `Prompt` drives the machine. Bad input raises BasicError.

    `status`, `breakpoints`, `version` and `lines` may be read at any time. Use the rest only in a
    job that is given to `soon`.
    """

    def __init__(self, interpreter: Interpreter) -> None:
        self._parts = parts = interpreter.parts
        self._state, self._program, self._tracer = parts.state, parts.program, parts.state.tracer
        self._interpreter, self._history = interpreter, interpreter.states.history
        self._control = Control(interpreter)
        self._onlooker = Onlooker(parts)
        self._stepping_back = SteppingBack(interpreter, self._control)
        self._busy = BusyLines(parts, self.soon)
        self._listed: dict[int, tuple[bytes, bytes]] = {}
        """Each line has its stored text, and that text as LIST shows it."""

    def soon(self, job: Callable[[], None]) -> None:
        """Does a job at once if no code is running, and otherwise in a brief pause of the run."""
        self._control.soon(job)

    def open(self) -> None:
        """From now on a program that stops is held, and nothing is printed on its screen."""
        self._control.is_open, self._history.longest_gap = True, _LONGEST_REPLAY
        self._history.start()

    def close(self) -> None:
        """A held program goes on, unless it is at an error or a STOP, which the prompt reports."""
        self._control.close()
        self._history.longest_gap = math.inf

    @property
    def status(self) -> Status:
        control = self._control
        if halt := control.halt:
            status = describe(halt, self._program, self._graphic)
            return status._replace(stops=control.stops, is_held=control.is_held)
        return Status(Phase.RUNNING if control.is_running else Phase.IDLE, stops=control.stops)

    # These methods steer the run. They return at once, and the status shows what follows.

    def pause(self) -> None:
        self._control.pause()

    def go_on(self) -> None:
        self._control.go_on()

    def restart(self) -> None:
        self._control.restart()

    def stop(self) -> None:
        """Leads to the prompt, as the STOP key does. No trap can prevent it."""
        self._control.stop()

    def step_into(self) -> None:
        self._step_within(stack.CAPACITY)

    def step_over(self) -> None:
        self._step_within(self._subroutine_depth() if self._control.halt else stack.CAPACITY)

    def step_out(self) -> None:
        self._step_within(self._subroutine_depth() - 1 if self._control.halt else stack.CAPACITY)

    def run_to(self, line: int) -> None:
        start = self._program.find(line)
        self._control.go_on(lambda address: address == start, goal=line)

    def step_back(self) -> str:
        """Goes back by one statement. If it cannot, it returns a sentence that says why."""
        self.pause()
        return self._stepping_back.step()

    @property
    def breakpoints(self) -> dict[int, str]:
        """Each line that has a breakpoint maps to its condition, which may be empty."""
        points, lines = self._tracer.breakpoints, self._program.lines
        return {line: self._text(points[line]) for line in points if line in lines}

    def set_breakpoint(self, line: int, condition: str = "") -> None:
        set_breakpoint(self._state, line, encode(condition.strip(), self._graphic) or None)

    def clear_breakpoint(self, line: int) -> None:
        self._tracer.breakpoints.pop(line, None)

    # These methods look at the run. Only `assign` changes it.

    def variables(self) -> list[Named]:
        scalars = (scalar for _, scalar in sorted(self._state.variables.scalars.items()))
        pairs = *map(descriptions.of_scalar, scalars), *descriptions.of_arrays(self._state)
        return [Named(name.decode(), self._text(value)) for name, value in pairs]

    def elements(self, name: str, first: int = 0, count: int = 100) -> list[Named]:
        """Lists elements of the array whose name, with its suffix, is given."""
        array = self._state.variables.arrays.get(name)
        elements = descriptions.elements(self._state, array, first) if array else ()
        return [
            Named(f"{name}({','.join(map(str, subscripts))})", self._text(value))
            for subscripts, value in islice(elements, count)
        ]

    def value_of(self, expression: str) -> str:
        return self._text(self._onlooker.shown(self._parse(expression)))

    def assign(self, variable: str, expression: str) -> None:
        reference = self._onlooker.reference(self._parse(variable))
        reference.set(self._onlooker.value(self._parse(expression), reference.type))

    def stack(self) -> list[Frame]:
        """Lists the open GOSUBs and loops, innermost first."""
        state, addresses = self._state, self._state.stack.addresses
        return [
            Frame(descriptions.of_frame(state, depth).for_user(), line_of(addresses[depth]))
            for depth in state.stack.frames()
        ]

    def busy_lines(self) -> dict[int, float]:
        """Gives the busiest line 1, and others less. Sampling goes on while this is being asked."""
        return self._busy.shares()

    # These methods read and change the program.

    @property
    def version(self) -> int:
        return self._program.edits

    def lines(self) -> dict[int, bytes]:
        """Returns each line in order, as LIST shows it. Only those that have changed take time."""
        program, known = self._program, self._listed
        self._listed = {
            line: known[line]
            if line in known and known[line][0] is program.lines[line]
            else (program.lines[line], program.listed(line))
            for line in program.numbers
        }
        return {line: listed for line, (_, listed) in self._listed.items()}

    def listing(self) -> Listing:
        return self._parts.workspace.listing

    @property
    def unsaved(self) -> bool:
        return self._parts.workspace.unsaved

    def holds_other_work(self, name: str) -> bool:
        return self._parts.workspace.holds_other_work(encode(name, self._graphic))

    def save(self, name: str) -> None:
        self._parts.files.journal.actor = f'SAVE "{name}"'
        self._parts.workspace.save(encode(name, self._graphic), None, by_user=True)
        self._parts.edits.keep()

    def edit(self, changes: LineEdits, moved: Mapping[int, int] = {}) -> list[str]:
        """Changes lines, keeps the run, and returns sentences that tell what that has done.

        `moved` gives the new number of each line that the changes have renumbered.
        """
        return edit(self._interpreter, self._control, self._onlooker, changes, moved)

    def _step_within(self, depth: int) -> None:
        """Runs on to the next statement that is not in a subroutine above this depth."""

        def stops_before(address: CodeAddress) -> bool:
            is_comment = self._program.statement(address).name == "REM"
            return not is_comment and self._subroutine_depth() <= depth

        self._control.go_on(stops_before)

    def _subroutine_depth(self) -> int:
        frames = self._state.stack
        return stack.seek(frames.tags, frames.depth.cell_contents, stack.GOSUB)

    def _parse(self, expression: str) -> tree.Expression:
        return self._onlooker.parse(encode(expression, self._graphic))

    def _text(self, data: bytes) -> str:
        return charset.decode(data, self._graphic)

    @property
    def _graphic(self) -> bool:
        return bool(self._parts.pc.text.graphic)
