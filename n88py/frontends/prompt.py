"""The Ok prompt, which the window and the terminal share."""

import re
from collections.abc import Callable

from n88py import __version__
from n88py.frontends import debugger
from n88py.frontends.reports import internal_fault
from n88py.hardware import charset
from n88py.interpreter import Outcome
from n88py.machine import Machine
from n88py.runtime import places
from n88py.runtime.errors import BasicError, Break, InputEnded, Pause, Quit
from n88py.storage import recovery

LineReader = Callable[[Callable[[], bool]], bytes | None]
"""Reads a line at the prompt. It is given the way to wait for a key."""

_BANNER = f"n88py {__version__}: N88-BASIC(86) in Python. Type HELP to get started.".encode()


def converse(machine: Machine, run_first: bool = False, read: LineReader | None = None) -> None:
    """Takes lines until the user quits or input ends."""
    _Prompt(machine, read).converse(run_first)


class _Prompt:
    def __init__(self, machine: Machine, read: LineReader | None) -> None:
        self._machine = machine
        self._pc, self._basic = machine.pc, machine.basic
        self._read: LineReader = read or self._read_on_screen
        self._recovery = recovery.Recovery(self._pc.host.notify)
        self._kept = -1

    def converse(self, run_first: bool) -> None:
        if not run_first:
            self._basic.say(_BANNER)
        self._mention_leftovers(on_screen=not run_first)
        try:
            going = self._attempt(self._machine.run if run_first else lambda: Outcome.ENDED)
            while going:
                going = self._attempt(
                    self._run_file if self._machine.requested else self._take_line
                )
        finally:
            self._safeguard()
            self._recovery.close()

    def _attempt(self, action: Callable[[], Outcome | None]) -> bool:
        """Does something and reports on it. Says whether to go on."""
        outcome: Outcome | None = Outcome.ENDED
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
        except Exception as error:
            self._basic.say(b"Internal error. Your program is still here.")
            self._pc.host.notify(internal_fault(error))
        if outcome in (Outcome.QUIT, Outcome.WAITING):
            return False
        if outcome and not self._machine.requested:
            self._basic.suspended = False
            if not self._basic.auto:
                self._basic.say(b"Ok")
        return True

    def _take_line(self) -> Outcome | None:
        """Returns None for a line that needs no Ok."""
        basic, interpreter = self._basic, self._machine.interpreter
        if basic.auto and not self._pc.editor.reading:
            number = basic.auto[0]
            offer = b"%d%s" % (number, b"*" if number in basic.program.lines else b" ")
            self._pc.editor.offer(offer, len(offer))
        line = self._read(self._await_key) or b""
        if basic.auto:
            return self._take_auto_line(line, *basic.auto)
        if not line.strip() or interpreter.store(line) is not None:
            return None
        self._safeguard()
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
            return self._machine.interpreter.direct(line)
        if number + step > places.LAST_LINE:
            return Outcome.ENDED
        basic.auto = number + step, step
        return None

    def _read_on_screen(self, await_key: Callable[[], bool]) -> bytes | None:
        editor = self._pc.editor
        editor.listing, editor.on_help = self._neighbour, self._on_help
        return editor.read_line(await_key, whole_screen=True)

    def _await_key(self) -> bool:
        if self._pc.host.watched:  # The program is safe before anyone can walk away.
            self._safeguard()
        return self._pc.await_key()

    def _neighbour(self, number: int | None, way: int) -> tuple[int, bytes] | None:
        program = self._basic.program
        if number is None:
            number = program.current - way if program.current else -way * places.DIRECT
        found = program.between(number + 1, places.LAST_LINE)[:1] if way > 0 else []
        found = found if way > 0 else program.between(0, number - 1)[-1:]
        return (found[0], program.listed(found[0])) if found else None

    def _on_help(self) -> None:
        self._basic.offer_fault()

    def _run_file(self) -> Outcome:
        """A file was dropped on the window, or saved by an editor."""
        path, self._machine.requested = self._machine.requested, None
        assert path
        self._pc.editor.abandon()
        self._pc.sound.stop()
        self._pc.clock.forgive()
        self._safeguard()
        unsaved, edits = self._basic.unsaved, self._basic.program.edits
        self._machine.load(path)
        if self._basic.program.edits == edits:
            return self._machine.execute("FILES")
        if unsaved and self._pc.host.watched:
            self._pc.host.notify(f"The edits that this replaces are kept in {self._recovery.path}")
            self._recovery.close()
            self._recovery = recovery.Recovery(self._pc.host.notify)
        self._pc.power_on(self._pc.model)
        self._pc.text.graphic |= self._basic.origin.graphic
        return self._machine.run()

    def _safeguard(self) -> None:
        if not self._pc.host.watched:
            return
        if not self._basic.unsaved:
            self._recovery.discard()
        elif self._kept != self._basic.program.edits:
            self._kept = self._basic.program.edits
            self._recovery.keep(self._basic.listing)

    def _mention_leftovers(self, on_screen: bool) -> None:
        for path in recovery.leftovers()[:3] if self._pc.host.watched else []:
            message = f'Unsaved edits were kept. To get them back: n88py repl "{path}"'
            self._pc.host.notify(message)
            if on_screen and message.isascii():
                self._basic.say(message.encode())

    def _report(self, error: BasicError) -> None:
        self._basic.auto = None
        self._basic.say(str(error).encode())
        if error.detail and self._pc.host.watched:
            self._basic.say(charset.encode_lossy(f"({error.detail})", self._pc.text.graphic))
