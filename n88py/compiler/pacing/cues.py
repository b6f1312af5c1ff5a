"""The places at which a frame may end. Each asks what its loop is when it is reached again."""

import math
from array import array
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from n88py.hardware.computer import Computer
from n88py.hardware.pace import Poll
from n88py.runtime.code_address import CodeAddress

if TYPE_CHECKING:
    from n88py.compiler.pacing.loops import Loop

Loops = Callable[[CodeAddress], list["Loop"]]
_RARE = 20_000
"""Statements: far more than a frame, yet only milliseconds when running flat out."""


class Cue:
    def __init__(self, pc: Computer, loops: Loops, address: CodeAddress) -> None:
        self.due = array("d", [0.0])
        """Until the work gets to this, compiled code passes the cue by."""
        self._pc, self._pace, self._find, self._address = pc, pc.pace, loops, address
        self._is_new = True

    @cached_property
    def _loops(self) -> list["Loop"]:
        return self._find(self._address)

    def _was_new(self) -> bool:
        """Most statements are in no loop, and are not worth a forecast."""
        was_new, self._is_new = self._is_new, False
        return was_new

    def _rest(self) -> None:
        self._pace.rest(self.due, _RARE)


class PollCue(Cue):
    def reach(self) -> None:
        """Before the poll. One that can only stop a computation is made now and then."""
        is_new = self._was_new()
        self._pace.next_poll = Poll.STOPS if is_new else self._kind
        if not is_new and self._kind is Poll.STOPS:
            self._rest()

    @cached_property
    def _kind(self) -> Poll:
        if any(loop.is_played for loop in self._loops):
            return Poll.STEERS
        computes = self._loops and all(loop.computes for loop in self._loops)
        return Poll.STOPS if computes else Poll.WAITS


class FrameCue(Cue):
    """Before a statement that may erase, or that closes a loop which a trap may steer."""

    def __init__(
        self, pc: Computer, loops: Loops, address: CodeAddress, controls: frozenset[CodeAddress]
    ) -> None:
        super().__init__(pc, loops, address)
        self._controls = controls

    def reach(self) -> None:
        if self._was_new():
            return
        if self._pace.speed != "auto":
            self._rest()
        elif self._ends_frames or any(map(self._pc.traps.is_armed, self._steering)):
            self._pace.end_frame()
        elif self._steering:
            self._rest()
        else:
            self.due[0] = math.inf

    @cached_property
    def _ends_frames(self) -> bool:
        return any(loop.shows_a_frame_at(self._address) for loop in self._loops)

    @cached_property
    def _steering(self) -> list[CodeAddress]:
        loops = (
            [loop for loop in self._loops if loop.may_wait_at(self._address)]
            if self._controls
            else []
        )
        return [trap for trap in self._controls if any(loop.is_steered_by(trap) for loop in loops)]
