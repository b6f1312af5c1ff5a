"""Drives the terminal through a pseudo-terminal, and reads it as a VT100 would show it."""

import codecs
import os
import re
import select
import subprocess
import termios
import time

from tests.frontends.checkout import N88PY, environment

ROWS, COLUMNS = 24, 80
PATIENCE = 30
CODE = re.compile(r"\x1b\[([?\d;]*) ?([A-Za-z])|(.)", re.DOTALL)


class Terminal:
    def __init__(self, folder, arguments):
        self.master, self.slave = os.openpty()
        termios.tcsetwinsize(self.slave, (ROWS, COLUMNS))
        self.modes = termios.tcgetattr(self.slave)
        self.received = ""
        self.decoder = codecs.getincrementaldecoder("utf-8")()
        settings = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.process = subprocess.Popen(
            [*N88PY, *arguments],
            cwd=folder,
            env=environment() | settings,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
        )

    def type(self, keys):
        os.write(self.master, keys.encode())

    def lines(self):
        """The scroll-back, and then the screen."""
        rows, row, column = [[] for _ in range(ROWS)], 0, 0
        for numbers, command, character in CODE.findall(self.received):
            top, count = len(rows) - ROWS, int(numbers) if numbers.isdigit() else 1
            if command in ("A", "H"):
                row, column = (max(top, row - count), column) if command == "A" else (top, 0)
            elif command in ("C", "D") or character == "\b":
                column = max(0, column + (count if command == "C" else -count))
            elif command in ("K", "J"):
                del rows[row][column:]
                for below in rows[row + 1 :] * (command == "J"):
                    below.clear()
            elif character == "\r":
                column = 0
            elif character == "\n":
                row += 1
                rows += [[]] * (row == len(rows))
            elif character:
                rows[row] += " " * (column + 1 - len(rows[row]))
                rows[row][column] = character
                column += 1
        return ["".join(row).rstrip() for row in rows]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while self.receive(0) or not condition():
            assert time.monotonic() < deadline, "\n".join(self.lines())
            self.receive(0.02)

    def receive(self, seconds):
        if ready := select.select([self.master], [], [], seconds)[0]:
            self.received += self.decoder.decode(os.read(self.master, 1 << 16))
        return ready

    def shows(self, line):
        self.until(lambda: line in self.lines())

    def prompts(self):
        """The line editor turns bracketed paste on while it reads."""
        self.until(lambda: self.received.rfind("\x1b[?2004h") > self.received.rfind("\x1b[?2004l"))

    def enter(self, keys):
        self.prompts()
        count = self.received.count("\x1b[?2004l")
        self.type(keys)
        self.until(lambda: self.received.count("\x1b[?2004l") > count)

    def answer(self, line):
        """Enters a line, and returns the rows that come before the next Ok."""
        self.prompts()
        start = len("\n".join(self.lines()).rstrip().splitlines())
        self.enter(line + "\r")
        self.until(lambda: "Ok" in self.lines()[start:])
        rows = self.lines()[start:]
        return rows[rows.index(line) + 1 : rows.index("Ok")]

    def ends(self):
        self.until(lambda: self.process.poll() is not None)
        self.until(lambda: True)
        assert termios.tcgetattr(self.slave) == self.modes
        assert self.received.rfind("\x1b[?25h") >= self.received.rfind("\x1b[?25l")
        return self.process.returncode
