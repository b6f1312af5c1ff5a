"""Takes lines, runs them, and decides what happens when a program is stopped."""

import sys
from enum import StrEnum
from typing import Any

from n88py import charset, keywords
from n88py.compiler.builder import Context
from n88py.compiler.declarations import Keyword
from n88py.compiler.engine import Engine, Stopped
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.keywords.basic import Basic
from n88py.runtime import places
from n88py.runtime.errors import BasicError, Break, Error, InputEnded, Pause, Quit, Stop, Trapped
from n88py.runtime.types import Value
from n88py.runtime.watcher import Breakpoint
from n88py.storage.files import Files
from n88py.storage.listing import MAX_LINE_BYTES
from n88py.syntax import tree
from n88py.syntax.words import split_number

_EVALUATE = "(evaluate)"


class Outcome(StrEnum):
    """Why a run is over."""

    ENDED = "ended"
    STOPPED = "stopped"
    """By the STOP statement or a breakpoint."""
    BROKEN = "broken"
    """By the STOP key."""
    PAUSED = "paused"
    """Its time is up."""
    WAITING = "waiting"
    """For keys."""
    QUIT = "quit"
    """By SYSTEM, or by closing the window."""


class Interpreter:
    def __init__(self, basic: Basic) -> None:
        self.basic = basic
        self._pc = pc = basic.pc
        self._value: Value | None = None
        self._suspended_under: object = None
        context = Context(basic, {Basic: basic, Computer: pc, Files: basic.files}, pc.clock.work)
        evaluate = Keyword(_EVALUATE, "statement", "", "", 0, "", _evaluate)
        known = {**keywords.all_keywords(), ("statement", _EVALUATE): evaluate}
        self.engine = Engine(context, known, pc)

    def store(self, line: bytes) -> int | None:
        """Stores or deletes a numbered line, and returns its number. Leaves any other alone."""
        if len(line) > MAX_LINE_BYTES:
            raise BasicError(Error.LINE_BUFFER_OVERFLOW, f"a line holds {MAX_LINE_BYTES} bytes")
        digits, rest = split_number(line)
        if not digits:
            return None
        number, text = int(digits), rest if rest.strip() else None
        if number > places.LAST_LINE:
            raise BasicError(Error.SYNTAX, f"line numbers go up to {places.LAST_LINE}")
        if text is None:
            self.basic.program.find(number)
        self.basic.edit({number: text})
        self.basic.program.current = number
        return number

    def direct(self, line: bytes, parsed: tree.Line | None = None) -> Outcome:
        self.basic.program.set_direct(line, parsed)
        self.basic.stack.forget_direct_line()
        self._pc.traps.enabled = False
        typed = charset.decode(line, self._pc.text.graphic).strip()
        program = f" ({self.basic.name})" if self.basic.name else ""
        self.basic.files.changes.actor = f"{typed:.40}{program}"
        return self.go(places.place(places.DIRECT))

    def evaluate(self, text: bytes) -> Value:
        statements = self.basic.program.parser.parse(b"A=" + text).statements
        if (fault := statements[0].fault) or len(statements) > 1:
            raise BasicError(Error.SYNTAX, fault.detail if fault else "one expression is needed")
        statement = tree.Statement(_EVALUATE, (statements[0].arguments[1], self._keep), 0)
        self._value = None
        handler, self.basic.handler = self.basic.handler, None
        try:
            self.direct(text, tree.Line((statement,)))
        finally:
            self.basic.handler = handler
        if self._value is None:
            raise BasicError(Error.INPUT_PAST_END, "the expression waits for a key")
        return self._value

    def _keep(self, value: Value) -> None:
        self._value = value

    def run(self) -> Outcome:
        """Carries on with a suspended program, or else starts the program."""
        basic = self.basic
        if not basic.suspended or basic.onward is None:
            return self.direct(b"RUN")
        basic.suspended = False
        self._pc.traps.enabled = places.line_of(basic.onward) != places.DIRECT
        # What a statement has worked out so far is void if a type or an array has changed since.
        intact = self._suspended_under == self._ground()
        return self.go(basic.onward if intact else places.statement_of(basic.onward))

    def _ground(self) -> object:
        return self.basic.settings, self.basic.variables.erasures

    def go(self, where: int) -> Outcome:
        for due in self.basic.glances.values():
            due.cell_contents = 0.0
        stop_heartbeat = self._pc.clock.start_heartbeat()
        try:
            while True:
                try:
                    self.engine.run(where)
                    return Outcome.ENDED
                except Stopped as stop:
                    onward = self._handle(stop)
                if isinstance(onward, Outcome):
                    return onward
                where = onward
        finally:
            stop_heartbeat()
            self._pc.traps.enabled = False
            self._secure_files()

    def _secure_files(self) -> None:
        files, in_flight = self.basic.files, sys.exception()
        try:
            files.flush()
        except BasicError:
            if in_flight is None:  # Otherwise that comes first, and closing will report this.
                raise
        finally:
            if not self.basic.suspended:
                files.end_run()

    def _handle(self, stop: Stopped) -> int | Outcome:
        basic, cause = self.basic, stop.cause
        statement = places.statement_of(stop.where)
        between = stop.ticking and places.statement_of(stop.onward) == stop.onward
        restart = stop.onward if between else statement
        if isinstance(cause, Pause | InputEnded):
            basic.onward, basic.suspended = stop.onward, True
            self._suspended_under = self._ground()
            return Outcome.PAUSED if isinstance(cause, Pause) else Outcome.WAITING
        self._pc.editor.abandon()
        match cause:
            case Trapped():
                return self._enter_trap(restart, statement)
            case Break():
                return self._break(cause, statement, restart)
            case Quit():
                return Outcome.QUIT
            case MemoryError():
                return self._fail(BasicError(Error.OUT_OF_MEMORY), statement)
            case BasicError():
                return self._fail(cause, statement)
        raise cause

    def _enter_trap(self, onward: int, statement: int) -> int:
        traps = self._pc.traps
        event = traps.ready()
        trap = traps[event or ""]
        if event is None or trap.target is None:
            trap.pending = False
            return onward
        trap.pending, trap.busy = False, True
        try:
            self.basic.stack.push_trap(event, onward)
        except BasicError as error:
            return self._fail(error, statement)
        return trap.target

    def _break(self, cause: Break, statement: int, restart: int) -> Outcome:
        basic, line = self.basic, places.line_of(statement)
        self._pc.clock.forgive()
        by_key = not isinstance(cause, Stop | Breakpoint)
        if by_key:
            self._pc.sound.stop()
        if line in basic.program.lines:
            basic.onward = basic.program.after(statement) if isinstance(cause, Stop) else restart
            basic.suspended, basic.program.current = False, line
        basic.say(b"Break in %d" % line if line in basic.program.lines else b"Break")
        if isinstance(cause, Breakpoint):
            basic.say(basic.program.listed(line, places.index_of(statement)))
        return Outcome.BROKEN if by_key else Outcome.STOPPED

    def _fail(self, error: BasicError, statement: int) -> int:
        basic = self.basic
        if error is not basic.error:
            self._describe(error, statement)
        basic.error = error
        if basic.handler is not None and basic.failed is None:
            basic.failed = statement
            self._pc.clock.spend(1)
            return basic.handler
        if places.line_of(statement) != places.DIRECT:
            basic.onward, basic.failed, basic.suspended = None, None, False
        if error.line is not None:
            basic.program.current = error.line
        basic.files.drop_failed()
        raise error.with_traceback(None)

    def _describe(self, error: BasicError, statement: int) -> None:
        """Adds where it happened. Until now, any column was an offset in the stored line."""
        program, line = self.basic.program, places.line_of(statement)
        if error.line is not None:
            line, offset = error.line, 0
        else:
            offset = program.statement(statement).offset if error.column is None else error.column
        error.line = line if line in program.lines else None
        error.message = self._pc.model.messages.get(error.number, error.message)
        error.origin = self.basic.origin_of(line)
        prefix = b"" if error.line is None else b"%d " % line
        graphic, before = self._pc.text.graphic, program.text(line)[:offset]
        error.source = charset.decode(prefix + program.parser.fold(program.text(line)), graphic)
        error.column = len(charset.decode(prefix + program.parser.fold(before), graphic))


def _evaluate(code: Translator, expression: Any, keep: Any) -> None:
    code.do(keep, code.value(expression))
