"""What the computer needs from the world outside. Each front end overrides what it has."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from n88py.runtime.errors import Pause

_Result = TypeVar("_Result")


class Host:
    """Nobody is watching: machine time advances instead of passing, and no keys come.

    Only a host may block or start a thread. The rest of the computer never does.
    """

    realtime = False
    """Someone sees it as it happens, so machine time is real time."""

    def refresh(self) -> None:
        """Takes events and shows the screen. Called every few milliseconds while running."""

    def sleep(self, seconds: float) -> None:
        """Waits, but no longer than until the next event. A host that cannot, pauses the run."""
        raise Pause

    def running(self) -> AbstractContextManager[None]:
        """Surrounds each run."""
        return nullcontext()

    def compute(self, job: Callable[[], _Result]) -> _Result:
        """Does a job that may take a second. A host that can, stays alive meanwhile."""
        return job()

    def supply_keys(self, wait: bool) -> bool:
        """Called when a program wants a key and the buffer is empty.

        A host that reads a stream types the next keys here, blocking only if `wait`.
        Returns False once no key can ever come.
        """
        return self.realtime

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
