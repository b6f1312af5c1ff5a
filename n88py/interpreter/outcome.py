"""Why a run is over."""

from enum import StrEnum


class Outcome(StrEnum):
    ENDED = "ended"
    STOPPED = "stopped"
    """The STOP statement or a breakpoint stopped the program."""
    BROKEN = "broken"
    """The STOP key was pressed."""
    PAUSED = "paused"
    """The run's time is up, or the program has reached the line that it was to run until."""
    WAITING = "waiting"
    """The program waits for keys."""
    QUIT = "quit"
    """SYSTEM has run, or the window was closed."""
