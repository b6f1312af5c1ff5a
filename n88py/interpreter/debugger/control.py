"""Stops a program and lets it go on, without printing anything on its screen."""

from collections.abc import Callable
from functools import partial

from n88py.interpreter.core import Interpreter
from n88py.interpreter.outcome import Outcome
from n88py.runtime.code_address import CodeAddress, line_of, statement_of
from n88py.runtime.errors import BasicError, Break, Pause, Stop
from n88py.runtime.tracer import Breakpoint, Halt, StatementTest, Stepped

_NAP = 0.016


class Control:
    """A held program is a suspended one that the prompt does not resume."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter, parts = interpreter, interpreter.parts
        self._pc, self._run, self._program = parts.pc, parts.run, parts.program
        self._tracer = parts.state.tracer
        self._tracer.on_halt = self._on_halt
        self.is_open = False
        """While this is false, a program that stops goes to the prompt."""
        self.stops = 0
        self._held: object = None
        self._jobs: set[Callable[[], None]] = set()
        self._next: Callable[[], Outcome] | None = None

    @property
    def is_held(self) -> bool:
        return self._held == self._position and self._tracer.halt is not None

    @property
    def is_running(self) -> bool:
        goes_on = self._run.suspended and not self.is_held
        return bool(goes_on or self._interpreter.is_running or self._next)

    @property
    def halt(self) -> Halt | None:
        """This is the stop from which the program could go on, even if it is now at the prompt."""
        halt, run = self._tracer.halt, self._run
        if halt is None or self.is_held or self.is_running:
            return halt if self.is_held else None
        if isinstance(halt.cause, BasicError):
            return halt if run.error is halt.cause and run.resume_at is None else None
        return halt if run.resume_at == self._onward(halt) else None

    def soon(self, job: Callable[[], None]) -> None:
        if not self._interpreter.is_running:
            job()
        elif job not in self._jobs:
            self._jobs.add(job)
            self._interpreter.states.request(partial(self._do, job), needs_state=False)

    def hold(self, halt: Halt) -> None:
        """Keeps a program that is suspended from going on."""
        self._tracer.halt, self._tracer.statements_left = halt, None
        self._held, self._next = self._position, None
        self.stops += 1
        self._pc.clock.hold(True)
        self._take_over()

    def pause(self) -> None:
        address = self._run.resume_at
        if self.is_held or not self.is_running:
            return
        if self._run.suspended and address is not None and line_of(address) in self._program.lines:
            self.hold(Halt(Stepped(), statement_of(address)))
            self._record()
        else:
            self._tracer.stop_before(lambda _address: True)

    def go_on(self, stops_before: StatementTest | None = None, goal: int | None = None) -> None:
        """Goes on with the program, or starts it, up to a statement that passes the test."""
        if halt := self.halt:
            self._release(self._onward(halt))
            # Inside a statement its breakpoint has been passed, and must stop the next arrival.
            is_at_start = self._run.resume_at == halt.place
            self._tracer.stopped_at = halt.place if is_at_start or stops_before else None
        elif not self.is_running:
            self.restart()
        self._tracer.stop_before(stops_before, goal)

    def restart(self) -> None:
        self._next = self._run_afresh
        self._held = self._tracer.statements_left = None
        self._take_over()

    def stop(self) -> None:
        if halt := self.is_held and self.halt:
            cause = halt.cause if isinstance(halt.cause, BasicError | Stop) else Break()
            self._held, self._next = None, partial(self._report, cause)
        elif self.is_running:
            self._pc.interrupt(Break())

    def close(self) -> None:
        halt, self.is_open = self.is_held and self.halt, False
        if halt and isinstance(halt.cause, BasicError | Stop):
            self.stop()
        elif halt:
            self.go_on()
        if self._tracer.stops_before:
            self._tracer.stop_before(None)

    def follow(self, halt: Halt | None, address: CodeAddress | None) -> None:
        """Moves the run in an edited program. `halt` is where it stood, or None if it runs."""
        run, was_held = self._run, self._held == self._position
        if run.suspended and address is not None:
            self._interpreter.suspend(address, run.at_safepoint)
        else:
            run.resume_at = self._onward(halt) if halt else address
        if halt:
            self._tracer.halt, self._tracer.stopped_at = halt, halt.place
            self._held = self._position if was_held else None

    def _do(self, job: Callable[[], None]) -> None:
        self._jobs.discard(job)
        job()

    def _release(self, place: CodeAddress) -> None:
        if not (self.is_held and statement_of(self._run.resume_at or 0) == place):
            self._pc.editor.abandon()
            self._interpreter.suspend(place)
        self._held = self._tracer.halt = None
        self._record()  # The user may have changed something.
        self._take_over()

    def _record(self) -> None:
        if self._interpreter.states.can_take:
            self._interpreter.states.history.record()

    def _report(self, cause: Break | BasicError) -> Outcome:
        is_open, self.is_open = self.is_open, False
        try:
            return self._interpreter.resume(cause)
        finally:
            self.is_open = is_open

    def _run_afresh(self) -> Outcome:
        self._pc.editor.abandon()
        self._pc.sound.stop()
        self._pc.clock.cancel_wait()
        return self._interpreter.direct(b"RUN")

    def _onward(self, halt: Halt) -> CodeAddress:
        return self._program.after(halt.place) if isinstance(halt.cause, Stop) else halt.place

    @property
    def _position(self) -> object:
        return self._run.suspended, self._run.resumptions, self._run.resume_at

    def _on_halt(self, halt: Halt) -> bool:
        """The STOP key and the command STEP lead to the prompt, even while the view is open."""
        self.stops += 1
        if isinstance(halt.cause, Stepped):
            holds = self._tracer.stops_before is not None
        else:
            holds = self.is_open and isinstance(halt.cause, Breakpoint | Stop | BasicError)
        if holds:
            self.hold(halt)
        return holds

    def _take_over(self) -> None:
        self._interpreter.takeover = self._attend
        if not self._pc.is_interrupted:
            self._pc.interrupt(Pause())

    def _attend(self) -> Outcome | None:
        """The prompt calls this between two runs of compiled code."""
        self._pc.clock.hold(self.is_held)
        try:
            if self.is_held:
                self._pc.pump_events()
                self._pc.host.sleep(_NAP)
                return None
        except Break:
            self.stop()
        action, self._next, self._interpreter.takeover = self._next, None, None
        if action:
            return action()
        return Outcome.PAUSED if self._run.suspended else None
