"""Takes lines, runs them, and decides what happens when a program is stopped."""

import sys
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from n88py import charset
from n88py.compiler.engine import Engine, Stopped
from n88py.interpreter.frontend import Frontend
from n88py.interpreter.outcome import Outcome
from n88py.interpreter.parts import Parts
from n88py.messages import Message, joined
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import (
    BasicError,
    Break,
    Error,
    InputEnded,
    Pause,
    Quit,
    Stop,
    System,
    Trapped,
    Turn,
)
from n88py.runtime.tracer import Breakpoint
from n88py.runtime.types import Value
from n88py.storage.formats.listing import MAX_LINE_BYTES
from n88py.syntax import lookalikes
from n88py.syntax.faults import letter_for_digit
from n88py.syntax.lexer import scan, split_number

if TYPE_CHECKING:
    from n88py.interpreter.states import States

_KEYS_TO_SPARE = 255
"""A statement that finds more keys than this in the buffer will not have to wait."""


class Interpreter:
    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.engine = Engine(parts.context)
        self._pc, self._state, self._files = parts.pc, parts.state, parts.files
        self._program, self._run = parts.program, parts.run
        self._suspended_under: object = None
        self._state.on_halfway_wait = self._note_start
        self.expects_saving = not isinstance(self._pc.host, Frontend)
        """Being ready to save in every wait would slow a flood of keys from a pipe."""
        self.is_restored = False
        """A state has been restored, and nothing has run since."""
        self.is_running = False
        """While this is true, compiled code may hold newer values than the variables do."""
        self.takeover: Callable[[], Outcome | None] | None = None
        """If the debugger sets this, the prompt calls it before it does anything else."""

    @cached_property
    def states(self) -> "States":
        from n88py.interpreter.states import States

        return States(self)

    @property
    def uses_states(self) -> bool:
        return "states" in vars(self)

    def note_restored(self) -> None:
        self.is_restored, self._suspended_under = True, None
        self._files.journal.actor = f"RUN ({self.parts.workspace.name})"

    def _note_start(self, statement: CodeAddress) -> None:
        if self.expects_saving or self.uses_states:
            self.states.note_start(statement, len(self._pc.keyboard.buffer) <= _KEYS_TO_SPARE)

    def store(self, line: bytes) -> int | None:
        """Stores or deletes a numbered line, and returns its number. Other lines give None."""
        if len(line) > MAX_LINE_BYTES:
            raise BasicError(Error.LINE_BUFFER_OVERFLOW, "a line holds {} bytes", MAX_LINE_BYTES)
        digits, rest = split_number(line)
        if not digits:
            return None
        number, text = int(digits), rest if rest.strip() else None
        if number > code_address.LAST_LINE:
            raise BasicError(Error.SYNTAX, "line numbers go up to {}", code_address.LAST_LINE)
        if text is None:
            self._program.find(number)
        elif lookalikes.text_of(line).lstrip() == digits + lookalikes.text_of(text):
            # No space follows the number.
            self._refuse_a_mistyped_number(digits, text)
        self._state.edit({number: text})
        self._run.forbid_cont(Message("line {} was changed after the program stopped", number))
        self._program.current = number
        return number

    def _refuse_a_mistyped_number(self, digits: str, rest: bytes) -> None:
        """Refuses a line such as 2O0 NEXT, which on the original replaced line 2."""
        tokens = scan(rest, self._program.parser.reserved)
        if question := tokens and letter_for_digit(tokens):
            typed = digits + tokens[0].text
            cause = Message("{} is not a line number, so nothing was stored", typed)
            raise BasicError(Error.SYNTAX, joined(cause, question))

    def direct(self, line: bytes) -> Outcome:
        self.is_restored = self._pc.editor.has_asked = False
        self._run.leave_program()
        self._program.set_direct(line)
        self._state.stack.forget_direct_line()
        self._run.forget_direct_line()
        typed, name = charset.decode(line, self._pc.text.graphic).strip(), self.parts.workspace.name
        self._files.journal.actor = f"{typed:.40} ({name})" if name else f"{typed:.40}"
        return self._go(code_address.at(code_address.DIRECT))

    def evaluate(self, text: bytes) -> Value:
        """Evaluates an expression. An error in it never reaches the program's ON ERROR routine."""
        handler, self._run.handler = self._run.handler, None
        try:
            return self.parts.evaluator.evaluate(text)
        except InputEnded:
            raise BasicError(Error.INPUT_PAST_END, "the expression waits for a key") from None
        except BasicError as error:
            error.message = self._pc.model.messages.get(error.number, error.message)
            error.source = charset.decode(text, self._pc.text.graphic)
            error.column = len(charset.decode(text[: error.offset or 0], self._pc.text.graphic))
            raise error.with_traceback(None) from None
        finally:
            self._run.handler = handler

    def explain(self, hint: Message) -> None:
        """Shows a hint in brackets, in rows of its own. A transcript is kept free of hints."""
        text = self._pc.text
        shown = Message("({})", hint)
        if hint and self._pc.host.realtime:
            text.insert(shown.for_screen(text.graphic, text.width))
        elif hint:
            self._pc.host.notify(shown)

    def run(self) -> Outcome:
        """Carries on with a suspended program, or else starts the program."""
        if not self._run.suspended:
            return self.direct(b"RUN")
        self._pc.pace.wake_cues()
        return self.resume()

    def suspend(self, address: CodeAddress, at_safepoint: bool = False) -> None:
        self._run.suspend(address, at_safepoint)
        self._suspended_under = self._resume_key()

    def resume(self, cause: Break | BasicError | None = None) -> Outcome:
        """Carries on with a suspended program. With a cause, the program stops again at once."""
        address = self._take_up()
        if cause:
            self._pc.interrupt(cause)
        return self._go(address, self._run.at_safepoint or bool(cause))

    def _take_up(self) -> CodeAddress:
        address, editor = self._run.resume(), self._pc.editor
        # What a statement has worked out so far is void if a type or an array has changed since.
        if self._suspended_under != self._resume_key():
            address = code_address.statement_of(address)
        editor.has_asked = editor.reading and not code_address.step_of(address)
        editor.has_asked &= not editor.whole_screen
        self.is_restored = False
        return address

    def _resume_key(self) -> object:
        return self._state.settings, self._state.variables.erasures

    def _go(self, address: CodeAddress, from_safepoint: bool = False) -> Outcome:
        self.is_running = True
        self._pc.clock.hold(False)
        try:
            with self._pc.host.running():
                while True:
                    try:
                        self.engine.run(address, from_safepoint)
                        return Outcome.ENDED
                    except Stopped as stop:
                        result, is_turn = self._handle(stop), isinstance(stop.cause, Turn)
                    if is_turn and self._give_turn():
                        address, from_safepoint = self._take_up(), self._run.at_safepoint
                    elif isinstance(result, Outcome):
                        return result
                    else:
                        address, from_safepoint = result, False
        finally:
            self.is_running = False
            if not self._run.suspended:  # Between two slices of a run, keys still set traps off.
                self._run.leave_program()
            self._pc.outbox.send()
            self._finish_run()

    def _give_turn(self) -> bool:
        """Does what was asked for between two statements, and says whether the run goes on."""
        self.is_running = False
        self.states.attend()
        self.is_running = True
        return self._run.suspended and not self.takeover

    def _finish_run(self) -> None:
        in_flight = sys.exception()
        try:
            self._files.flush()
        except BasicError:
            if in_flight is None:  # Otherwise that error is reported now, and this one at closing.
                raise
        finally:
            if not self._run.suspended:
                self._files.end_run()
                self._state.tracer.statements_left = None
                self._pc.pace.start_afresh()

    def _handle(self, stop: Stopped) -> CodeAddress | Outcome:
        cause, statement = stop.cause, code_address.statement_of(stop.location.address)
        if isinstance(cause, Pause | InputEnded):
            self.suspend(stop.resume_at, stop.at_safepoint)
            return Outcome.PAUSED if isinstance(cause, Pause) else Outcome.WAITING
        if isinstance(cause, Quit) and not isinstance(cause, System):
            self.suspend(stop.resume_at, stop.at_safepoint)  # Its state may yet be saved.
            return Outcome.QUIT
        between = stop.at_safepoint and code_address.statement_of(stop.resume_at) == stop.resume_at
        restart = stop.resume_at if between else statement
        self._pc.editor.abandon()
        match cause:
            case Trapped():
                return self._enter_trap(restart, statement)
            case Break():
                return self._break(cause, statement, restart)
            case System():
                return Outcome.QUIT
            case BasicError():
                if cause.offset is None:
                    cause.offset = stop.location.offset
                return self._fail(cause, statement)
        raise cause

    def _enter_trap(self, resume_at: CodeAddress, statement: CodeAddress) -> CodeAddress | Outcome:
        traps = self._pc.traps
        event = traps.ready()
        trap = traps[event or ""]
        trap.pending = False
        if event is None or trap.target is None:
            return resume_at
        trap.busy = True
        try:
            self._state.stack.push_trap(event, resume_at)
        except BasicError as error:
            return self._fail(error, statement)
        return trap.target

    def _break(self, cause: Break, statement: CodeAddress, restart: CodeAddress) -> Outcome:
        program, text, line = self._program, self._pc.text, code_address.line_of(statement)
        place = statement if isinstance(cause, Stop) else restart
        self._state.tracer.statements_left = None
        if line in program.lines and self._is_held(cause, place):
            return Outcome.PAUSED
        self._pc.clock.cancel_wait()
        by_key = not isinstance(cause, Stop | Breakpoint)
        if by_key:
            self._pc.sound.stop()
        if line in program.lines:
            self._run.stop(program.after(place) if isinstance(cause, Stop) else place, broken=True)
            program.current = line
        text.make_legible()
        text.say(b"Break in %d" % line if line in program.lines else b"Break")
        if isinstance(cause, Breakpoint):
            text.say(program.listed(line, code_address.index_of(statement)))
            if cause.failure:
                self.explain(joined(Message("the breakpoint's condition failed"), cause.failure))
        return Outcome.BROKEN if by_key else Outcome.STOPPED

    def _is_held(self, cause: Break | BasicError, place: CodeAddress) -> bool:
        """Tells the debugger of a stop. The program stays suspended if the debugger holds it."""
        self.suspend(place)
        if self.uses_states and self.states.history.is_on:
            self.states.history.record()  # Stepping back starts from this snapshot.
        return self._state.tracer.holds_at(cause, place)

    def _fail(self, error: BasicError, statement: CodeAddress) -> CodeAddress | Outcome:
        run, place = self._run, statement
        if error is not run.error:
            self._describe(error, statement)
        elif run.failed_at is not None and run.handler is None:  # ON ERROR GOTO 0 passed it on.
            place = run.failed_at
            run.end_handling()
        run.error = error
        if run.handler is not None and run.failed_at is None:
            run.begin_handling(statement)
            self._pc.clock.spend(1)
            return run.handler
        if code_address.line_of(statement) != code_address.DIRECT:
            if self._is_held(error, place):
                return Outcome.PAUSED
            run.stop(None)
            run.forbid_cont(Message("the program stopped at an error"))
            run.end_handling()
        if error.line is not None:
            self._program.current = error.line
        self._files.drop_failed()
        raise error.with_traceback(None)

    def _describe(self, error: BasicError, statement: CodeAddress) -> None:
        """Adds the statement's place to the error, unless the error names another line."""
        program, line, offset = self._program, code_address.line_of(statement), error.offset
        if error.line is not None:
            line, offset = error.line, 0
        elif offset is None:
            offset = program.statement(statement).offset
        error.line = line if line in program.lines else None
        error.message = self._pc.model.messages.get(error.number, error.message)
        error.origin = self.parts.workspace.origin_of(line)
        prefix, graphic = b"" if error.line is None else b"%d " % line, self._pc.text.graphic
        error.source = charset.decode(prefix + program.folded(line), graphic)
        error.column = len(charset.decode(prefix + program.folded(line, offset), graphic))
