"""Ctrl+C and the system's requests to end, turned into interruptions between two statements."""

import os
import signal
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from n88py.hardware.computer import Computer
from n88py.runtime.errors import Break, Quit

_INSISTENT_PRESSES, _INSISTENT_SECONDS = 3, 2.0
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


class StopKey:
    """A program may trap STOP, but not when it is pressed again and again."""

    def __init__(self, pc: Computer) -> None:
        self._pc = pc
        self._presses: deque[float] = deque(maxlen=_INSISTENT_PRESSES)

    def press(self) -> bool:
        """Presses STOP, and says whether the user insists. A signal handler may call this."""
        if not (insists := self.count()):
            self._pc.signal("STOP")
        return insists

    def count(self) -> bool:
        """Counts a press without sending it. If the user insists, breaks and returns True."""
        presses = self._presses
        presses.append(time.perf_counter())
        if len(presses) == presses.maxlen and presses[-1] - presses[0] < _INSISTENT_SECONDS:
            presses.clear()
            self._pc.interrupt(Break())
            return True
        return False


@contextmanager
def handled(pc: Computer) -> Iterator[None]:
    """Handles signals during a block. After a fatal one, the process exits at the block's end."""
    stop_key = StopKey(pc)
    fatal: list[int] = []

    def handle(number: int, _frame: object) -> None:
        if number != signal.SIGINT or (pc.editor.reading and pc.editor.whole_screen):
            fatal.append(number)
            pc.interrupt(Quit())
        elif not stop_key.press():
            return
        if _output_is_stuck():
            discard_output()

    numbers = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
    # A signal that is already ignored, as under nohup, stays ignored.
    wanted = [n for n in numbers if n == signal.SIGINT or signal.getsignal(n) != signal.SIG_IGN]
    before = {number: signal.signal(number, handle) for number in wanted}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)
        if fatal:
            sys.exit(128 + fatal[0])


def discard_output() -> None:
    """Sends all further standard output to the null device."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if sys.platform == "win32":  # A console's stream can write only to the console.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False)


def _output_is_stuck() -> bool:
    """Says whether the output pipe is full, which would keep a statement from ever ending."""
    from select import select

    with suppress(OSError):  # Windows cannot tell.
        return not select([], [sys.stdout], [], 0.5)[1]
    return False
