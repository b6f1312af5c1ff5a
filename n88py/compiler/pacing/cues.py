"""A cue is a place at which a frame may end. Its loop is analysed when it is reached again."""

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

_FindLoop = Callable[[Stage], "Loop | None"]
_LONGEST_REST = 20_000
"""A cue rests for at most this many statements: many frames, but only milliseconds flat out."""
_LONGEST_REST_IN_ONE_LOOP = 100_000
"""Outside a subroutine a poll is sure to stay in its loop."""
_POLLS_WORTH_A_FORECAST = 1000
"""At full speed a forecast serves only to save polls, and costs about as much as this many."""


class Cue:
    def __init__(self, context: Context, find: _FindLoop, address: CodeAddress) -> None:
        self.due = array("d", [0.0])
        """Compiled code skips the cue until the work reaches this value."""
        self._pc, self._state = context.part(Computer), context.state
        self._find, self._address = find, address
        self._visits = 0
        """Most statements are in no loop, so the first visit is not worth a forecast."""
        self._resting = 0

    def _stage(self, depth: int) -> Stage:
        return Stage(self._address, self._state.stack.returns(depth, DEEPEST))

    def _rest(self, longest: int = _LONGEST_REST) -> None:
        """Skips the cue for a while. Rests start short, since another loop may soon call here."""
        self._resting = min(self._resting * 5 // 4 + 10, longest)
        self._pc.pace.rest(self.due, self._resting)


class PollCue(Cue):
    """This cue stands before a poll, and says what the poll is for.

    A poll that can only stop a computation is made when a key comes, and otherwise now and then.
    """

    def reach(self, depth: int) -> None:
        pace = self._pc.pace
        self._visits += 1
        if self._visits <= (_POLLS_WORTH_A_FORECAST if pace.speed == "max" else 1):
            pace.next_poll = Poll.STOPS
            return
        loop = self._find(stage := self._stage(depth))
        if loop and loop.is_played:
            pace.next_poll, self._resting = Poll.STEERS, 0
        elif loop and loop.is_computation:
            pace.next_poll = Poll.STOPS
            self._rest(_LONGEST_REST if stage.returns else _LONGEST_REST_IN_ONE_LOOP)
        else:
            pace.next_poll = Poll.WAITS


class FrameCue(Cue):
    """This cue stands before a statement that may erase, read the clock or close a trap's loop."""

    def reach(self, depth: int) -> None:
        pace = self._pc.pace
        self._visits += 1
        if self._visits == 1:
            return
        if pace.speed != "auto":
            self._rest()
            return
        loop = self._find(stage := self._stage(depth))
        if loop and (loop.ends_animation_frame_at(self._address) or self._is_paced_by_trap(loop)):
            self._resting = 0
            pace.end_frame()
        elif loop and loop.is_timed_at(stage):
            self._resting = 0
            pace.end_timed_pass()
        elif stage.returns or self._state.settings.controls:
            self._rest()
        else:
            self.due[0] = math.inf

    def _is_paced_by_trap(self, loop: "Loop") -> bool:
        armed = filter(self._pc.traps.is_armed, self._state.settings.controls)
        return any(loop.may_be_delayed_at(self._address) and loop.is_paced_by(at) for at in armed)
