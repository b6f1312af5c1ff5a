"""A host gives the computer what it needs from outside. Each front end overrides what it has."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Literal, TypeVar

from n88py.runtime.errors import Pause

_Result = TypeVar("_Result")


class Host:
    """With this plain host nobody is watching, so time is simulated and no keys come.

    Only a host may block or start a thread. The rest of the computer never does.
    """

    realtime = False
    """If someone watches the program as it runs, machine time is real time."""

    takes: Literal["text", "rows", None] = None
    """With "text" the screen calls `text_printed`, and with "rows" it calls `rows_scrolled`."""

    scratch: Path | None = None
    """This folder takes all that the machine writes, so the user's files stay as they are."""

    def refresh(self) -> None:
        """Takes events and shows the screen. A run calls this every few milliseconds."""

    def sleep(self, seconds: float) -> None:
        """Waits, but not past the next event. A host that cannot wait pauses the run instead."""
        raise Pause

    def running(self) -> AbstractContextManager[None]:
        """Returns the context in which each run takes place."""
        return nullcontext()

    def compute(self, job: Callable[[], _Result]) -> _Result:
        """Does a job that may take a second. A host may go on taking events meanwhile."""
        return job()

    def compute_aside(self, job: Iterator[None]) -> None:
        """Does a slow job, one short slice for each item. A host may let the program run on."""
        self.compute(lambda: list(job))

    def supply_keys(self, wait: bool) -> bool:
        """The machine calls this when a program wants a key and the buffer is empty.

        A host that reads a stream types the next keys here, and blocks only if `wait` is set.
        Returns False once no key can ever come.
        """
        return self.realtime

    def take_picture(self) -> bool:
        """Takes the picture that COPY asks for. Returns False if the machine must save it."""
        return False

    def notify(self, message: str) -> None:
        """Tells the user something that is not the program's own output."""

    def program_failed(self) -> None:
        """The prompt calls this when it has reported an error in a line of the program."""

    def text_printed(self, text: str) -> None:
        """Takes more of the transcript, in which a move of the cursor is blanks or a new line."""

    def rows_scrolled(self, rows: bytes) -> None:
        """Takes the cells of rows that have gone off the top, laid out as on the screen."""

    def text_cleared(self) -> None:
        """The screen calls this when its scroll window or all of its text has been cleared."""
