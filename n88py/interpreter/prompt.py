"""The Ok prompt, which every front end shares."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from n88py import __version__, keywords
from n88py.compiler.declarations import Effect
from n88py.interpreter.commands import Commands
from n88py.interpreter.core import Interpreter
from n88py.interpreter.outcome import Outcome
from n88py.interpreter.reports import internal_fault
from n88py.messages import Message, about
from n88py.runtime import code_address
from n88py.runtime.errors import BasicError, Break, Error, InputEnded, Pause, Quit
from n88py.storage import state_files
from n88py.syntax import lexer
from n88py.syntax.lexer import TokenKind

Read = Callable[[Callable[[], None]], bytes]
"""Such a function reads a line at the prompt, and calls its argument before it waits."""
_Action = Callable[[], Outcome | None]
"""An action returns None if no Ok should follow it."""

_BANNER = Message("n88py {}: N88-BASIC(86). Type HELP to get started.", __version__)


class Prompt:
    """The prompt waits only where its host does. If the host cannot wait, `step` returns."""

    def __init__(
        self,
        interpreter: Interpreter,
        run_first: bool = False,
        read: Read | None = None,
        before_ok: Callable[[], None] = lambda: None,
    ) -> None:
        self._interpreter, self._parts = interpreter, interpreter.parts
        self._pc, self._program = self._parts.pc, self._parts.program
        self._editing, self._edits = self._parts.editing, self._parts.edits
        self._commands = Commands(interpreter)
        self._read: Read = read or self._read_on_screen
        self._before_ok = before_ok
        self._next: _Action | None = self._begin if run_first else self._greet
        self._restart: _Action | None = None
        self._reading = False

    def converse(self) -> None:
        """Takes lines until the user quits or input ends."""
        try:
            while self.step():
                pass
        finally:
            self.close()

    def step(self) -> bool:
        """Takes a line, or goes on with one, and reports on it. Returns False once all is over."""
        interpreter = self._interpreter
        if interpreter.uses_states:
            interpreter.states.attend(only_taking=self._restart is not None)
        following = self._go_on if interpreter.is_restored else self._next or self._take_line
        action = self._restart or interpreter.takeover or following
        self._restart = self._next = None
        outcome = self._attempt(action)
        if outcome in (Outcome.QUIT, Outcome.WAITING):
            return False
        if outcome is Outcome.PAUSED:
            self._next = self._go_on
        elif outcome and not (self._restart or self._editing.auto):
            self._say_ok()
        return True

    def close(self) -> None:
        self._pc.outbox.send()
        self._edits.close()

    def request_restart(self, path: Path | None = None, command: bytes = b"RUN") -> None:
        """Drops what is going on, resets the devices, and loads any file for the command.

        If the file is a saved state, the machine goes on from that instead.
        """
        if path and state_files.is_state(path):
            states = self._interpreter.states
            states.request(partial(states.load, path), needs_state=False)
            return
        self._restart = partial(self._reset, path, command)
        self._pc.interrupt(Pause())

    def _completions(self, line: bytes) -> tuple[bytes, list[bytes]] | None:
        """If the line ends within a file name, returns the typed part and what it may become."""
        tokens = lexer.scan(line, self._program.parser.reserved)
        *_, before, last = lexer.COLON, lexer.COLON, *tokens
        is_open = last.kind is TokenKind.STRING and last.text.count('"') == 1
        keyword = keywords.find(before.spelling or before.text)
        takes_a_name = keyword.paths or Effect.BROWSES in keyword.effects or keyword.name == "AS"
        if not (is_open and takes_a_name):
            return None
        return self._parts.files.mounts.names_like(lexer.unquoted(last.text))

    def _greet(self) -> Outcome:
        self._say(_BANNER)
        return Outcome.ENDED

    def _begin(self) -> Outcome:
        """Runs the program. If there is none, a disk image was given, so its files are listed."""
        return self._interpreter.direct(b"RUN" if self._parts.workspace.name else b"FILES")

    def _go_on(self) -> Outcome | None:
        """Goes on from where a run was paused, or from wherever a restored state is."""
        if self._parts.run.suspended:
            return self._interpreter.resume()
        self._interpreter.is_restored = False
        return None if self._pc.editor.reading else Outcome.ENDED

    def _attempt(self, action: _Action) -> Outcome | None:
        self._reading = False
        try:
            return action()
        except (Quit, InputEnded):
            return Outcome.QUIT
        except Pause:
            return None
        except Break:
            self._pc.editor.abandon()
            self._pc.editor.fresh = True
            self._pc.sound.stop()
            self._pc.text.fresh_line()
            was_auto, self._editing.auto = self._editing.auto, None
            return Outcome.ENDED if was_auto or not self._reading else None
        except BasicError as error:
            self._report(error)
        except OSError:  # The terminal or the pipe has gone.
            raise
        except Exception as error:
            if self._reading:  # With no way to take a line, carrying on would only repeat this.
                raise
            self._say(Message("Internal error. Your program is still here."))
            self._pc.host.notify(internal_fault(error))
        return Outcome.ENDED

    def _say_ok(self) -> None:
        self._pc.text.make_legible()
        self._pc.keyboard.forget_steering()
        self._edits.keep()
        self._before_ok()
        self._edits.remind()
        if changes := self._parts.files.journal.report():
            (self._say if self._pc.host.realtime else self._pc.host.notify)(changes)
        self._pc.text.say(b"Ok", erases=False)  # The program's last screen stays as it is.
        self._pc.editor.fresh = True

    def _take_line(self) -> Outcome | None:
        auto = self._editing.auto
        if auto and not self._pc.editor.reading:
            offer = b"%d%s" % (auto[0], b"*" if auto[0] in self._program.lines else b" ")
            self._pc.editor.offer(offer, len(offer))
        self._reading, self._pc.editor.completions = True, self._completions
        line = self._read(self._edits.keep)
        self._reading = False
        if auto:
            return self._take_auto_line(line, *auto)
        if not line.strip() or self._store(line) is not None:
            return None
        return self._execute(line)

    def _store(self, line: bytes) -> int | None:
        """Stores a numbered line. A faulty one is stored too, as on the original, with a hint."""
        number = self._interpreter.store(line)
        if number is not None and self._pc.host.realtime:
            for fault in self._program.parser.parse(self._program.text(number)).faults[:1]:
                error = Error.MISSING_OPERAND if fault.missing_operand else Error.SYNTAX
                self._interpreter.explain(about(f"{error.message} in {number}", fault.detail))
        return number

    def _execute(self, line: bytes) -> Outcome:
        self._edits.keep()
        try:
            return self._commands.execute(line)
        except Pause:
            self._next = partial(self._execute, line)
            raise

    def _take_auto_line(self, line: bytes, offered: int, increment: int) -> Outcome | None:
        self._editing.auto = None
        line = re.sub(rb"^%d\*" % offered, b"%d " % offered, line)
        if line.strip() == b"%d" % offered:
            if offered not in self._program.lines:
                return Outcome.ENDED
            number: int | None = offered  # RETURN alone leaves a line that exists as it is.
        else:
            number = self._store(line)
        if number is None:
            return self._execute(line)
        if number + increment > code_address.LAST_LINE:
            return Outcome.ENDED
        self._editing.auto = number + increment, increment
        return None

    def _read_on_screen(self, before_waiting: Callable[[], None]) -> bytes:
        def await_key() -> bool:
            before_waiting()
            return self._pc.await_key()

        editor = self._pc.editor
        editor.listing, editor.on_help = self._adjacent_line, self._on_help
        return editor.read_line(await_key, whole_screen=True) or b""

    def _adjacent_line(self, number: int | None, way: int) -> tuple[int, bytes] | None:
        program = self._program
        if number is None:
            number = program.current - way if program.current else -way * code_address.DIRECT
        if way > 0:
            found = program.between(number + 1, code_address.LAST_LINE)[:1]
        else:
            found = program.between(0, number - 1)[-1:]
        return (found[0], program.listed(found[0])) if found else None

    def _on_help(self) -> None:
        self._editing.offer_fault()

    def _reset(self, path: Path | None, command: bytes) -> Outcome:
        """Resets the machine, and loads any file that was dropped or that an editor has saved."""
        pc, workspace = self._pc, self._parts.workspace
        self._editing.auto = None
        if self._interpreter.uses_states:
            self._interpreter.states.history.clear()
        if self._parts.run.suspended:
            self._parts.run.stop(None)
            self._parts.run.leave_program()
        pc.editor.abandon()
        pc.sound.stop()
        pc.clock.cancel_wait()
        self._edits.keep_all()
        if path is None:
            self._parts.state.clear()
        elif not workspace.open(path):
            return self._interpreter.direct(b"FILES")
        self._edits.keep()
        pc.power_on(pc.model)
        pc.text.graphic |= workspace.origin.graphic
        workspace.prepare_screen()
        return self._interpreter.direct(command if path else b"CLOSE")

    def _report(self, error: BasicError) -> None:
        self._editing.auto = None
        self._pc.text.make_legible()
        self._pc.text.say(str(error).encode())
        self._interpreter.explain(about(error.origin, error.detail))
        if error.line is not None:
            self._pc.host.program_failed()

    def _say(self, message: Message) -> None:
        self._pc.text.say(message.for_screen(self._pc.text.graphic))
