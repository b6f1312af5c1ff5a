"""What the computer needs from the world outside. Each front end overrides what it has."""

import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from n88py.hardware.computer import Computer


class Host:
    """Nobody is watching: machine time advances instead of passing, and no keys come."""

    watched = False
    """Someone sees it as it happens, so machine time is real time."""

    def connect(self, pc: "Computer") -> None:
        """Called once, by the computer that this host serves."""
        self.pc = pc

    def refresh(self) -> None:
        """Takes events and shows the screen. Called every few milliseconds while running."""

    def sleep(self, seconds: float) -> None:
        """Waits, but no longer than until the next event."""
        time.sleep(seconds)

    def supply_keys(self, wait: bool) -> bool:
        """Called when a program wants a key and the buffer is empty.

        A host that reads a stream types the next keys here, blocking only if `wait`.
        Returns False once no key can ever come.
        """
        return self.watched

    def notify(self, message: str) -> None:
        """Tells the user something that is not the program's own output."""

    # The text screen reports each change here, for hosts that show text as a stream.

    def text_written(self, text: str) -> None:
        """Printable characters went to the cursor, in the screen's present style."""

    def line_ended(self) -> None:
        """The cursor went to the start of the next row, by a newline or by wrapping."""

    def cursor_moved(self) -> None:
        """The cursor went anywhere else."""

    def text_cleared(self) -> None:
        """The scroll window or the whole text screen was cleared."""
