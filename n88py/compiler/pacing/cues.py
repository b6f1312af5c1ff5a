"""The places at which a frame may end. Each asks what its loop is when it is reached again."""

import math
from array import array
from collections.abc import Callable
from typing import TYPE_CHECKING

from n88py.compiler.builder import Context
from n88py.compiler.control_flow import DEEPEST, Stage
from n88py.hardware.computer import Computer
from n88py.hardware.pace import Poll
from n88py.runtime.code_address import CodeAddress

if TYPE_CHECKING:
    from n88py.compiler.pacing.loops import Loop

_LONGEST_REST = 20_000
"""Statements: far more than a frame, yet only milliseconds when running flat out."""
_LONGEST_REST_IN_ONE_LOOP = 100_000
"""Outside a subroutine a poll is sure to stay in its loop."""


class Cue:
    def __init__(
        self, context: Context, find: Callable[[Stage], "Loop | None"], address: CodeAddress
    ) -> None:
        self.due = array("d", [0.0])
        """Until the work gets to this, compiled code passes the cue by."""
        self._pc, self._state = context.part(Computer), context.state
        self._find, self._address = find, address
        self._is_new = True
        self._resting = 0

    def reach(self, depth: int) -> None:
        """Most statements are in no loop, and are not worth a forecast."""
        if self._is_new:
            self._is_new = False
            self._first()
        else:
            stage = Stage(self._address, self._state.stack.returns(depth, DEEPEST))
            self._again(self._find(stage), in_subroutine=bool(stage.returns))

    def _first(self) -> None:
        pass

    def _again(self, loop: "Loop | None", in_subroutine: bool) -> None:
        raise NotImplementedError

    def _rest(self, longest: int = _LONGEST_REST) -> None:
        """Briefly at first, since a subroutine may soon be called from another loop."""
        self._resting = min(self._resting * 5 // 4 + 10, longest)
        self._pc.pace.rest(self.due, self._resting)


class PollCue(Cue):
    """Before a poll. One that can only stop a computation is made when a key comes, and
    otherwise now and then."""

    def _first(self) -> None:
        self._pc.pace.next_poll = Poll.STOPS

    def _again(self, loop: "Loop | None", in_subroutine: bool) -> None:
        pace = self._pc.pace
        if loop and loop.is_played:
            pace.next_poll, self._resting = Poll.STEERS, 0
        elif loop and loop.computes:
            pace.next_poll = Poll.STOPS
            self._rest(_LONGEST_REST if in_subroutine else _LONGEST_REST_IN_ONE_LOOP)
        else:
            pace.next_poll = Poll.WAITS


class FrameCue(Cue):
    """Before a statement that may erase, or that closes a loop which a trap may steer."""

    def _again(self, loop: "Loop | None", in_subroutine: bool) -> None:
        pc, controls = self._pc, self._state.settings.controls
        if pc.pace.speed != "auto":
            self._rest()
        elif loop and (loop.shows_a_frame_at(self._address) or self._is_steered(loop)):
            self._resting = 0
            pc.pace.end_frame()
        elif in_subroutine or controls:
            self._rest()
        else:
            self.due[0] = math.inf

    def _is_steered(self, loop: "Loop") -> bool:
        armed = filter(self._pc.traps.is_armed, self._state.settings.controls)
        return any(loop.may_wait_at(self._address) and loop.is_steered_by(trap) for trap in armed)
