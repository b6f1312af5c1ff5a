"""The terminal as the computer's host: it takes keys, and decides when to paint."""

import sys
import time

from prompt_toolkit.input import Input
from prompt_toolkit.output import Output

from n88py.frontends.blocking import BlockingHost
from n88py.frontends.terminal.keys import Keys
from n88py.frontends.terminal.painter import Painter
from n88py.hardware.computer import Computer
from n88py.messages import Message, localised

_FRAME = 1 / 60
_NAP = 0.025
_MID_FRAME = 0.06
"""A program that waited this recently is drawing a frame, which is shown at its next wait."""


class TerminalHost(BlockingHost):
    realtime = True
    takes = "rows"

    def __init__(self, keys: Input, output: Output) -> None:
        self.input, self.output = keys, output
        self.prompting = False
        """While this is true, the line reader owns the terminal."""
        self._painted_at = self._slept_at = 0.0

    def connect(self, pc: Computer) -> None:
        super().connect(pc)
        self.keys = Keys(pc, self.input)
        self.painter = Painter(pc, self.output)

    def refresh(self) -> None:
        if not self.prompting:
            self.keys.take()
            if time.perf_counter() - self._slept_at > _MID_FRAME:
                self._paint()

    def sleep(self, seconds: float) -> None:
        self._paint()
        time.sleep(min(seconds, _NAP))
        self._slept_at = time.perf_counter()

    def notify(self, message: str) -> None:
        self.painter.step_aside()
        print(localised(message), file=sys.stderr)

    def close(self) -> None:
        if not hasattr(self, "pc"):
            return
        self.painter.step_aside()
        if size := self.painter.size_needed:
            self.notify(
                Message("Some of the screen did not fit: it needs a terminal of {}x{}.", *size)
            )

    def rows_scrolled(self, rows: bytes) -> None:
        self.painter.note_scrolled(rows)

    def text_cleared(self) -> None:
        self.painter.note_clearing()

    def _paint(self) -> None:
        if not self.prompting and (now := time.perf_counter()) - self._painted_at > _FRAME:
            self._painted_at = now
            self.painter.paint()
