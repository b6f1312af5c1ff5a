"""Everything that compiled code reads and changes, apart from the hardware and the files."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple, cast

from n88py.messages import Message
from n88py.runtime import code_address, saved
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.data import DataReader
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.overflow import Overflow
from n88py.runtime.program import Program
from n88py.runtime.random import MicrosoftRandom, Random
from n88py.runtime.run_state import RunState
from n88py.runtime.settings import Settings, UserFunction
from n88py.runtime.stack import CAPACITY, FRAME, Frame, Stack
from n88py.runtime.tracer import Tracer
from n88py.runtime.variables import Holder, Variables
from n88py.syntax import tree

LineEdits = Mapping[int, bytes | None]
"""An edit maps each line's number to its new text, or to None to delete the line."""
_MOST_UNDONE = 100


class _Declarations(NamedTuple):
    """The settings in BASIC's own terms. A function is known by the place of its DEF FN."""

    suffixes: str
    base: int | None
    functions: dict[str, CodeAddress | None]
    controls: list[CodeAddress]
    alarms: list[CodeAddress]


class State:
    SAVED = saved.Fields(
        variables=saved.PART,
        _shows_lines=saved.FLAG,
        _declarations=saved.Record(
            _Declarations,
            saved.Text("[%!#$]{26}"),
            saved.OneOf(None, 0, 1),
            saved.Table(saved.NAME, saved.PLACE),
            saved.Many(saved.PLACE),
            saved.Many(saved.PLACE),
        ),
        _frames=saved.Many(FRAME, CAPACITY),
        data=saved.PART,
        random=saved.PART,
        microsoft_random=saved.PART,
        run=saved.PART,
        derived="program overflow tracer stack settings history on_halfway_wait on_start",
    )

    def __init__(self, program: Program, run: RunState, overflow: Overflow, tracer: Tracer) -> None:
        self.program, self.run, self.overflow, self.tracer = program, run, overflow, tracer
        self.variables = Variables()
        self.stack = Stack()
        self.settings = Settings()
        self.data = DataReader(program)
        self.random = Random()
        self.microsoft_random = MicrosoftRandom()
        self.history: deque[tuple[LineEdits, Callable[[], None]]] = deque(maxlen=_MOST_UNDONE)
        self.on_halfway_wait: Callable[[CodeAddress], None] = lambda _statement: None
        """A statement calls this at its start if it may wait for a key when it is half done."""
        self.on_start: Callable[[CodeAddress], None] = lambda _statement: None

    @property
    def _shows_lines(self) -> bool:
        return self.tracer.shows_lines

    @_shows_lines.setter
    def _shows_lines(self, shows_lines: bool) -> None:
        self.tracer.shows_lines = shows_lines

    @property
    def _declarations(self) -> _Declarations:
        suffixes, base, functions, controls, alarms, _ = self.settings
        places = dict(sorted((function.name, function.place) for function in functions))
        return _Declarations(suffixes, base, places, sorted(controls), sorted(alarms))

    @_declarations.setter
    def _declarations(self, declarations: _Declarations) -> None:
        suffixes, base, places, controls, alarms = declarations
        functions = frozenset(self.function(*each) for each in places.items())
        routines = frozenset(controls), frozenset(alarms)
        self.settings = Settings(suffixes, base, functions, *routines, self.tracer.wanted)

    def function(self, name: str, place: CodeAddress | None) -> UserFunction:
        match self.program.statement(place or code_address.at(0)):
            case tree.Statement("DEF FN", (tree.Declaration(_, parameters), body), fault=None):
                return UserFunction(name, parameters or (), cast(tree.Expression, body), place)
        raise saved.Unfit

    @property
    def _frames(self) -> list[Frame]:
        return [self.stack.frame(depth) for depth in reversed(self.stack.frames())]

    @_frames.setter
    def _frames(self, frames: list[Frame]) -> None:
        self.stack.clear()
        for frame in frames:
            self.stack.push(frame, is_as_written=frame.name == self._counter_at(frame.place))

    def _counter_at(self, place: CodeAddress) -> str | None:
        match self.program.statement(place):
            case tree.Statement("FOR", (tree.Variable(name), *_)):
                return self.settings.typed(name)
        return None

    def clear(self, keep: frozenset[Holder] = frozenset()) -> None:
        """Does the work of CLEAR, which RUN and every edit also do."""
        self.variables.clear(keep)
        self.stack.clear()
        self.data.restore()
        self.random.restart()
        self.microsoft_random.restart()
        self.run.reset()
        self.tracer.stopped_at = self.tracer.halt = None
        self.settings = Settings(traced=self.tracer.wanted)

    def edit(
        self,
        lines: LineEdits,
        keep: frozenset[Holder] = frozenset(),
        revert: Callable[[], None] = lambda: None,
    ) -> None:
        """Changes lines, and ends the run."""
        self.amend(lines, revert)
        self._forget_run(keep)

    def amend(self, lines: LineEdits, revert: Callable[[], None]) -> None:
        """Changes lines. If the edit is undone, `revert` takes back whatever changed with them."""
        old = self.program.lines
        if before := {n: old.get(n) for n, text in lines.items() if old.get(n) != text}:
            self.history.append((before, revert))
        self._update(lines)

    def undo(self) -> LineEdits:
        """Takes back the latest edit, if there is one, and returns what that changed."""
        if not self.history:
            return {}
        lines, revert = self.history.pop()
        revert()
        self._update(lines)
        self._forget_run(frozenset())
        return lines

    def _update(self, lines: LineEdits) -> None:
        self.program.update(lines)
        self.data = DataReader(self.program)

    def _forget_run(self, keep: frozenset[Holder]) -> None:
        self.clear(keep)
        self.stack.forget_counters()
        self.variables.forget_all_but(keep)

    def start(self, address: CodeAddress | None = None) -> CodeAddress:
        """Does the work of RUN, apart from closing files."""
        self.clear()
        for label, (first, second, *_) in self.program.duplicate_labels().items():
            cause = Message("*{} is on lines {} and {}", label, first, second)
            error = BasicError(Error.DUPLICATE_LABEL, cause)
            error.line = code_address.DIRECT
            raise error
        self.run.enter_program()
        self.on_start(address := self.program.start if address is None else address)
        return address

    def finish(self, address: CodeAddress) -> CodeAddress:
        """Ends a program, or a direct line, that has run past its last statement."""
        if code_address.line_of(address) != code_address.DIRECT:
            self.run.stop(None)
            if self.run.failed_at is not None:
                cause = Message("the error routine runs to the end of the program without a RESUME")
                error = BasicError(Error.NO_RESUME, cause)
                error.line = self.program.numbers[-1]
                raise error
        return code_address.HALT

    @property
    def tracing_is_stale(self) -> bool:
        return self.settings.traced != self.tracer.wanted

    def sync_tracing(self) -> None:
        """Brings the compiled code into line with what the tracer now needs."""
        self.settings = self.settings._replace(traced=self.tracer.wanted)
        if not self.settings.traces(self.tracer.stopped_at or code_address.at(0)):
            self.tracer.stopped_at = None
