"""The Ok prompt, which the window and the terminal share."""

import re
from collections.abc import Callable

from n88py import __version__, charset
from n88py.frontends import debugger
from n88py.frontends.reports import internal_fault
from n88py.frontends.unsaved import UnsavedEdits
from n88py.interpreter import Outcome
from n88py.machine import Machine
from n88py.runtime import places
from n88py.runtime.errors import BasicError, Break, InputEnded, Pause, Quit
from n88py.storage import programs
from n88py.storage.errors import printable

Read = Callable[[Callable[[], None]], bytes]
"""Reads a line at the prompt. It is given something to call before it has to wait."""

_BANNER = f"n88py {__version__}: N88-BASIC(86). Type HELP to get started.".encode()


def converse(
    machine: Machine,
    run_first: bool = False,
    read: Read | None = None,
    before_ok: Callable[[], None] = lambda: None,
) -> None:
    """Takes lines until the user quits or input ends."""
    _Prompt(machine, read, before_ok).converse(run_first)


class _Prompt:
    def __init__(self, machine: Machine, read: Read | None, before_ok: Callable[[], None]) -> None:
        self._machine = machine
        self._pc, self._basic = machine.pc, machine.basic
        self._read: Read = read or self._read_on_screen
        self._before_ok = before_ok
        self._edits = UnsavedEdits(machine.basic)
        self._reading = False

    def converse(self, run_first: bool) -> None:
        if not run_first:
            self._basic.say(_BANNER)
        try:
            going = self._attempt(self._begin if run_first else lambda: Outcome.ENDED)
            while going:
                going = self._attempt(self._restart if self._machine.requested else self._take_line)
        finally:
            self._edits.close()

    def _begin(self) -> Outcome:
        """With no program, the file was a disk image."""
        return self._machine.run() if self._machine.name else self._machine.execute("FILES")

    def _attempt(self, action: Callable[[], Outcome | None]) -> bool:
        """Does something and reports on it. Says whether to go on."""
        outcome: Outcome | None = Outcome.ENDED
        self._reading = False
        try:
            outcome = action()
        except (Quit, InputEnded):
            return False
        except Pause:
            outcome = None
        except Break:
            self._pc.editor.abandon()
            self._pc.sound.stop()
            self._pc.text.fresh_line()
            outcome, self._basic.auto = self._basic.auto and Outcome.ENDED, None
        except BasicError as error:
            self._report(error)
        except OSError:  # The terminal or the pipe has gone.
            raise
        except Exception as error:
            if self._reading:  # With no way to take a line, carrying on would only repeat this.
                raise
            self._basic.say(b"Internal error. Your program is still here.")
            self._pc.host.notify(internal_fault(error))
        if outcome in (Outcome.QUIT, Outcome.WAITING):
            return False
        if outcome and not self._machine.requested:
            self._basic.suspended = False
            if not self._basic.auto:
                self._pc.text.visible = True
                self._edits.keep()
                self._before_ok()
                self._edits.remind()
                self._report_changes()
                self._basic.say(b"Ok")
        return True

    def _take_line(self) -> Outcome | None:
        """Returns None for a line that needs no Ok."""
        basic, interpreter = self._basic, self._machine.interpreter
        if basic.auto and not self._pc.editor.reading:
            number = basic.auto[0]
            offer = b"%d%s" % (number, b"*" if number in basic.program.lines else b" ")
            self._pc.editor.offer(offer, len(offer))
        self._reading = True
        line = self._read(self._edits.keep)
        self._reading = False
        if basic.auto:
            return self._take_auto_line(line, *basic.auto)
        if not line.strip() or interpreter.store(line) is not None:
            return None
        return self._obey(line)

    def _obey(self, line: bytes) -> Outcome:
        interpreter = self._machine.interpreter
        self._edits.keep()
        if self._edits.obey(line):
            return Outcome.ENDED
        return debugger.obey(interpreter, line) or interpreter.direct(line)

    def _take_auto_line(self, line: bytes, offered: int, step: int) -> Outcome | None:
        basic = self._basic
        basic.auto = None
        line = re.sub(rb"^%d\*" % offered, b"%d " % offered, line)
        if line.strip() == b"%d" % offered:
            if offered not in basic.program.lines:
                return Outcome.ENDED
            number: int | None = offered  # RETURN alone leaves a line that exists as it is.
        else:
            number = self._machine.interpreter.store(line)
        if number is None:
            return self._obey(line)
        if number + step > places.LAST_LINE:
            return Outcome.ENDED
        basic.auto = number + step, step
        return None

    def _read_on_screen(self, before_waiting: Callable[[], None]) -> bytes:
        def await_key() -> bool:
            before_waiting()
            return self._pc.await_key()

        editor = self._pc.editor
        editor.listing, editor.on_help = self._neighbour, self._on_help
        return editor.read_line(await_key, whole_screen=True) or b""

    def _neighbour(self, number: int | None, way: int) -> tuple[int, bytes] | None:
        program = self._basic.program
        if number is None:
            number = program.current - way if program.current else -way * places.DIRECT
        found = program.between(number + 1, places.LAST_LINE)[:1] if way > 0 else []
        found = found if way > 0 else program.between(0, number - 1)[-1:]
        return (found[0], program.listed(found[0])) if found else None

    def _on_help(self) -> None:
        self._basic.offer_fault()

    def _restart(self) -> Outcome:
        """A file was dropped on the window or saved by an editor, or the user asked for a reset."""
        machine, pc = self._machine, self._pc
        assert machine.requested
        path, machine.requested, self._basic.auto = machine.requested.path, None, None
        pc.editor.abandon()
        pc.sound.stop()
        pc.clock.forgive()
        self._edits.keep()
        if path is None:
            self._basic.edit({})  # Compiled code refers to the devices that are about to go.
        else:
            machine.load(path)
            if programs.is_disk_image(path):
                return machine.execute("FILES")
            self._edits.keep()
        pc.power_on(pc.model)
        pc.text.graphic |= self._basic.origin.graphic
        return machine.run() if path else Outcome.ENDED

    def _report(self, error: BasicError) -> None:
        self._basic.auto = None
        self._basic.say(str(error).encode())
        hint = ": ".join(filter(None, (error.origin, error.detail)))
        if hint and self._pc.host.watched:
            self._say(f"({hint})")

    def _report_changes(self) -> None:
        if changes := self._basic.files.changes.report():
            (self._say if self._pc.host.watched else self._pc.host.notify)(changes)

    def _say(self, text: str) -> None:
        self._basic.say(charset.encode_lossy(printable(text), self._pc.text.graphic))
