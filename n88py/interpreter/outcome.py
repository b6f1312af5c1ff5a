"""Why a run is over."""

from enum import StrEnum


class Outcome(StrEnum):
    ENDED = "ended"
    STOPPED = "stopped"
    """By the STOP statement or a breakpoint."""
    BROKEN = "broken"
    """By the STOP key."""
    PAUSED = "paused"
    """Its time is up, or it has come to the line that it was to run until."""
    WAITING = "waiting"
    """For keys."""
    QUIT = "quit"
    """By SYSTEM, or by closing the window."""
