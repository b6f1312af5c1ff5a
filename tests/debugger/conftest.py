"""A session drives the debugger as the code view does, through the prompt."""

import time

import pytest

from n88py.interpreter.debugger.status import Phase
from n88py.interpreter.frontend import Frontend
from n88py.runtime.errors import Pause


class Page(Frontend):
    """This host cannot wait, and wants control back often."""

    realtime = True
    refreshes = 0

    def refresh(self):
        """On a slow machine, a pause at every refresh would let the program do nothing."""
        self.refreshes += 1
        if self.refreshes % 2 == 0 and not self.pc.is_interrupted:
            self.pc.interrupt(Pause())


class Window(Frontend):
    """This host waits. It looks in the middle of a run, which goes on until the test is done."""

    realtime = True
    refreshes = 0

    def refresh(self):
        """Like the code view, it leaves the program time to run between two looks."""
        self.refreshes += 1
        if self.refreshes % 4 == 0:
            self.debugger.soon(self.look)

    def look(self):
        if self.is_done() and not self.pc.is_interrupted:
            self.pc.interrupt(Pause())

    def sleep(self, seconds):
        time.sleep(min(seconds, 0.001))


class Session:
    def __init__(self, machine):
        self.machine, self.debugger, self.prompt = machine, machine.debugger, machine.prompt()
        machine.pc.host.debugger = self.debugger
        self.enter("CLS")
        self.debugger.open()

    def until(self, condition):
        deadline = time.perf_counter() + 30
        self.machine.pc.host.is_done = lambda: condition() or time.perf_counter() > deadline
        while not condition():
            assert self.prompt.step() and time.perf_counter() < deadline

    def settle(self):
        """Waits until the program is held or the prompt waits, and returns the status."""
        control, editor = self.debugger._control, self.machine.pc.editor
        self.until(lambda: self.debugger.status.phase is not Phase.RUNNING)
        self.until(lambda: control.is_held or (editor.reading and not self.keys_waiting))
        return self.debugger.status

    @property
    def keys_waiting(self):
        return self.machine.pc.keyboard.buffer

    def enter(self, line):
        self.machine.type(line + "\n")
        self.until(lambda: not self.keys_waiting)
        return self.settle()

    def do(self, command, *arguments):
        """Gives a command, and returns the statement that is then marked."""
        getattr(self.debugger, command)(*arguments)
        return self.marked(self.settle())

    def marked(self, status):
        return (
            status.line and self.debugger.lines()[status.line].decode()[status.start : status.end]
        )

    def run_until(self, condition):
        self.debugger.go_on()
        self.until(lambda: self.debugger.value_of(condition) != "0")

    def values(self, *expressions):
        return [self.debugger.value_of(expression) for expression in expressions]


@pytest.fixture
def debug(boot):
    """Loads a program, and opens the debugger on it."""

    def debug(text, back_end=lambda machine: machine, host=Page, **options):
        return Session(back_end(boot(text, host=host(), **options)))

    return debug
