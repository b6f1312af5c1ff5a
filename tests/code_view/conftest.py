"""A desk works the code view with keys and clicks, and looks at the dots that it draws."""

import time

import numpy as np
import pytest

from n88py.frontends.code_view.grid import CELL_HEIGHT, CELL_WIDTH, PALETTE, Colour
from n88py.frontends.code_view.view import CodeView
from n88py.interpreter.debugger.status import Phase
from n88py.interpreter.frontend import Frontend
from n88py.runtime.errors import Pause
from tests.frontends.window import PATIENCE


class Host(Frontend):
    """Like the page, this host cannot wait, and wants control back often."""

    realtime = True
    refreshes = 0
    clipboard = ""
    has_keyboard = has_room_for_code = lambda self: True

    def refresh(self):
        """On a slow machine, a pause at every refresh would let the program do nothing."""
        self.refreshes += 1
        if self.refreshes % 2 == 0 and not self.pc.is_interrupted:
            self.pc.interrupt(Pause())

    def copy(self, text):
        self.clipboard = text
        return ""

    def paste(self):
        self.view.type(self.clipboard)


class Desk:
    def __init__(self, machine, host, columns, rows):
        self.machine, self.host, self.prompt = machine, host, machine.prompt()
        self.view = host.view = CodeView(machine, host.pc, host)
        self.dots = np.zeros((rows * CELL_HEIGHT, columns * CELL_WIDTH), np.uint8)
        self.view.resize(columns, rows)
        self.enter("CLS")
        self.view.enter()
        self.turn()

    def turn(self):
        assert self.prompt.step()
        if self.view.is_open:
            self.view.tick()
            for top, dots in self.view.patches():
                self.dots[top : top + len(dots)] = dots

    def until(self, condition):
        deadline = time.perf_counter() + PATIENCE
        self.turn()
        while not condition():
            assert time.perf_counter() < deadline, self.words()
            self.turn()

    def shows(self, *texts):
        self.until(lambda: all(text in self.words() for text in texts))

    def stopped(self):
        self.until(lambda: self.machine.debugger.status.phase is not Phase.RUNNING)
        self.turn()

    def enter(self, line):
        """Types a line at the prompt."""
        self.machine.type(line + "\n")
        pc = self.host.pc
        self.until(lambda: pc.editor.reading and not pc.keyboard.buffer)
        self.turn()

    def press(self, *keys):
        for key in keys:
            self.view.press(key)
            self.turn()

    def step(self, *keys):
        for key in keys:
            self.press(key)
            self.stopped()

    def type(self, text):
        for character in text:
            self.view.press("Enter") if character == "\n" else self.view.type(character)
        self.turn()

    def paste(self, text):
        self.host.clipboard = text
        self.press("Ctrl+V")

    def go_to(self, line, *keys):
        self.press("Ctrl+G")
        self.type(f"{line}\n")
        self.press(*keys)

    def words(self):
        return " ".join(text for _, text in self.view.words)

    def place(self, text):
        """Returns the first cell in which some text is shown."""
        box, whole = next((box, whole) for box, whole in self.view.words if text in whole)
        return box.x + len(whole[: whole.index(text)].encode("cp932")), box.y

    def click(self, text, **modifiers):
        self.view.click(*self.place(text), **modifiers)
        self.turn()

    def colours(self, text):
        """Returns the colours of the dots in the first cell of some text."""
        return self.colours_at(*self.place(text))

    def colours_at(self, x, y):
        cell = self.dots[y * CELL_HEIGHT :, x * CELL_WIDTH :][:CELL_HEIGHT, :CELL_WIDTH]
        return {Colour(int.from_bytes(bytes(PALETTE[index]))) for index in np.unique(cell)}

    @property
    def row(self):
        """This is the row that the cursor is in."""
        return self.view.spoken.split("\n")[1]

    @property
    def program(self):
        return self.machine.listed()


@pytest.fixture
def desk(boot):
    def desk(text="", columns=80, rows=40, **options):
        host = Host()
        return Desk(boot(text, host=host, **options), host, columns, rows)

    return desk
