"""What the computer needs from the world outside. Each front end overrides what it has."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Literal, TypeVar

from n88py.runtime.errors import Pause

_Result = TypeVar("_Result")


class Host:
    """Nobody is watching: machine time advances instead of passing, and no keys come.

    Only a host may block or start a thread. The rest of the computer never does.
    """

    realtime = False
    """Someone sees it as it happens, so machine time is real time."""

    takes: Literal["text", "rows", None] = None
    """Whether `text_printed` or `rows_scrolled` is called."""

    scratch: Path | None = None
    """A folder that takes all that the machine writes, and leaves the user's files as they are."""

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

    def compute_aside(self, job: Callable[[], None]) -> None:
        """Does such a job too. A host that can, returns at once and lets the program run on."""
        self.compute(job)

    def supply_keys(self, wait: bool) -> bool:
        """Called when a program wants a key and the buffer is empty.

        A host that reads a stream types the next keys here, blocking only if `wait`.
        Returns False once no key can ever come.
        """
        return self.realtime

    def take_picture(self) -> bool:
        """For COPY. Returns False if it is for the machine to save one."""
        return False

    def notify(self, message: str) -> None:
        """Tells the user something that is not the program's own output."""

    def text_printed(self, text: str) -> None:
        """More of the transcript, in which a move of the cursor is blanks or a new line."""

    def rows_scrolled(self, rows: bytes) -> None:
        """The cells of rows that have gone off the top of the screen, laid out as it has them."""

    def text_cleared(self) -> None:
        """The scroll window or the whole text screen was cleared."""
