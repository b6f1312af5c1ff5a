"""Everything that compiled code reads and changes, apart from the hardware and the files."""

from collections import deque
from collections.abc import Callable, Mapping

from n88py.messages import Message
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.data import DataReader
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.overflow import Overflow
from n88py.runtime.program import Program
from n88py.runtime.random import MicrosoftRandom, Random
from n88py.runtime.run_state import RunState
from n88py.runtime.settings import Settings
from n88py.runtime.stack import Stack
from n88py.runtime.tracer import Tracer
from n88py.runtime.variables import Holder, Variables

LineEdits = Mapping[int, bytes | None]
"""An edit maps each line's number to its new text, or to None to delete the line."""
_MOST_UNDONE = 100


class State:
    def __init__(self, program: Program, run: RunState, overflow: Overflow, tracer: Tracer) -> None:
        self.program, self.run, self.overflow, self.tracer = program, run, overflow, tracer
        self.variables = Variables()
        self.stack = Stack()
        self.settings = Settings()
        self.data = DataReader(program)
        self.random = Random()
        self.microsoft_random = MicrosoftRandom()
        self.history: deque[tuple[LineEdits, Callable[[], None]]] = deque(maxlen=_MOST_UNDONE)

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
        """Changes lines. If the edit is undone, `revert` takes back whatever changed with them."""
        old = self.program.lines
        if before := {n: old.get(n) for n, text in lines.items() if old.get(n) != text}:
            self.history.append((before, revert))
        self._update(lines, keep)

    def undo(self) -> LineEdits:
        """Takes back the latest edit, if there is one, and returns what that changed."""
        if not self.history:
            return {}
        lines, revert = self.history.pop()
        revert()
        self._update(lines, frozenset())
        return lines

    def _update(self, lines: LineEdits, keep: frozenset[Holder]) -> None:
        self.program.update(lines)
        self.data = DataReader(self.program)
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
        return self.program.start if address is None else address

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
