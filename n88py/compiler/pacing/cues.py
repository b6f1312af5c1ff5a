"""A cue is a place at which a frame may end. Its loop is analysed when it is reached again."""

import math
from array import array
from collections.abc import Callable
from typing import TYPE_CHECKING

from n88py.compiler.builder import Context
from n88py.compiler.control_flow import DEEPEST, Stage
from n88py.hardware.computer import Computer
from n88py.hardware.pace import Pace, Poll
from n88py.runtime import code_address, saved
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.state import State

if TYPE_CHECKING:
    from n88py.compiler.pacing.loops import Loop

_FindLoop = Callable[[Stage], "Loop | None"]
_LONGEST_REST = 20_000
"""A cue rests for at most this many statements: many frames, but only milliseconds flat out."""
_LONGEST_REST_IN_ONE_LOOP = 100_000
"""Outside a subroutine a poll is sure to stay in its loop."""
_POLLS_WORTH_A_FORECAST = 1000
"""At full speed a forecast serves only to save polls, and costs about as much as this many."""


class Memory:
    """What a cue has learnt. It decides when frames end, so a saved state holds it."""

    SAVED = saved.Fields(
        visits=saved.COUNT,
        resting=saved.Whole(0, _LONGEST_REST_IN_ONE_LOOP),
        due=saved.Many(saved.Shifted(saved.STATEMENTS, "work", never=math.inf), 1, 1),
    )

    def __init__(self) -> None:
        self.visits = 0
        """Most statements are in no loop, so the first visit is not worth a forecast."""
        self.resting = 0
        self.due = array("d", [0.0])
        """Compiled code skips the cue until the work reaches this value."""


Memories = dict[tuple[CodeAddress, int], Memory]
"""A cue is known by its statement, and by its number among the cues there."""
MEMORIES = saved.Table(saved.Row(saved.PLACE, saved.WORD), saved.Part(Memory))


def memories(state: State) -> Memories:
    """Returns those of the present settings. Tracing a program does not change its pace."""
    key = Memory, state.settings._replace(traced=False)
    found: Memories = state.program.derived.setdefault(key, {})
    return found


def recall(recalled: Memories, state: State, pace: Pace) -> None:
    """Gives the cues the memories from a state, in place, since compiled code refers to them."""
    pace.wake_cues()
    present = memories(state)
    for key in present.keys() | recalled.keys():
        memory, source = present.setdefault(key, Memory()), recalled.get(key) or Memory()
        memory.visits, memory.resting, memory.due[0] = source.visits, source.resting, source.due[0]
        if memory.due[0] < math.inf:
            pace.wake_later(memory.due)


class Cue:
    def __init__(
        self, context: Context, find: _FindLoop, address: CodeAddress, number: int
    ) -> None:
        self._pc, self._state = context.part(Computer), context.state
        self._find, self._address = find, address
        is_kept = code_address.line_of(address) != code_address.DIRECT
        known = memories(self._state) if is_kept else {}
        self._memory = known.setdefault((address, number), Memory())
        self.due = self._memory.due

    def _stage(self, depth: int) -> Stage:
        return Stage(self._address, self._state.stack.returns(depth, DEEPEST))

    def _rest(self, longest: int = _LONGEST_REST) -> None:
        """Skips the cue for a while. Rests start short, since another loop may soon call here."""
        self._memory.resting = min(self._memory.resting * 5 // 4 + 10, longest)
        self._pc.pace.rest(self.due, self._memory.resting)


class PollCue(Cue):
    """This cue stands before a poll, and says what the poll is for.

    A poll that can only stop a computation is made when a key comes, and otherwise now and then.
    """

    @saved.repeatable
    def reach(self, depth: int) -> None:
        pace = self._pc.pace
        self._memory.visits += 1
        if self._memory.visits <= (_POLLS_WORTH_A_FORECAST if pace.speed == "max" else 1):
            pace.next_poll = Poll.STOPS
            return
        loop = self._find(stage := self._stage(depth))
        if loop and loop.is_played:
            pace.next_poll, self._memory.resting = Poll.STEERS, 0
        elif loop and loop.is_computation:
            pace.next_poll = Poll.STOPS
            self._rest(_LONGEST_REST if stage.returns else _LONGEST_REST_IN_ONE_LOOP)
        else:
            pace.next_poll = Poll.WAITS


class FrameCue(Cue):
    """This cue stands before a statement that may erase, read the clock or close a trap's loop."""

    @saved.repeatable
    def reach(self, depth: int) -> None:
        pace = self._pc.pace
        self._memory.visits += 1
        if self._memory.visits == 1:
            return
        if pace.speed != "auto":
            self._rest()
            return
        loop = self._find(stage := self._stage(depth))
        if loop and (loop.ends_animation_frame_at(self._address) or self._is_paced_by_trap(loop)):
            self._memory.resting = 0
            pace.end_frame()
        elif loop and loop.is_timed_at(stage):
            self._memory.resting = 0
            pace.end_timed_pass()
        elif stage.returns or self._state.settings.controls:
            self._rest()
        else:
            self.due[0] = math.inf

    def _is_paced_by_trap(self, loop: "Loop") -> bool:
        armed = filter(self._pc.traps.is_armed, self._state.settings.controls)
        return any(loop.may_be_delayed_at(self._address) and loop.is_paced_by(at) for at in armed)
