"""Runs and steps the program, sets its breakpoints, and shows where it has stopped."""

import time
from collections.abc import Callable
from functools import partial

from n88py.frontends.code_view.dialogue import Dialogue, Question, Remark
from n88py.frontends.code_view.grid import Colour
from n88py.frontends.code_view.inspector import Inspector
from n88py.frontends.code_view.reading import Place
from n88py.frontends.code_view.source import Source
from n88py.interpreter.debugger.status import Phase, Status
from n88py.machine import Machine
from n88py.messages import Message, translate

_BRIEF_STEP = 0.25
_STATES = {
    Phase.IDLE: Message("Not running"),
    Phase.RUNNING: Message("Running"),
    Phase.PAUSED: Message("Paused in {}"),
    Phase.BREAKPOINT: Message("Breakpoint in {}"),
    Phase.ERROR: Message("Error in {}"),
}


class Runner:
    def __init__(
        self, machine: Machine, source: Source, inspector: Inspector, dialogue: Dialogue
    ) -> None:
        self._debugger, self._source = machine.debugger, source
        self._inspector, self._dialogue = inspector, dialogue
        self._seen: Status | None = None
        self._step_ends_at = 0.0
        self._waits_to_be_seen = False

    @property
    def is_stepping(self) -> bool:
        """Keys wait while this is true, so that no step is lost when they come quickly."""
        return time.perf_counter() < self._step_ends_at

    @property
    def state(self) -> str:
        status = self._debugger.status
        return _STATES[status.phase].for_user().format(status.line)

    @property
    def remark(self) -> Remark | None:
        status = self._debugger.status
        if self._source.unsent and (faulty := self._source.faulty_line):
            waiting = translate(
                "Line {} has a syntax error, so the running program has not been changed.",
                faulty.line,
            )
            return Remark(waiting, Colour.FAULT)
        if (status.message or status.hint) and status.line == self._source.row.number:
            return Remark(": ".join(filter(None, (status.message, status.hint))), Colour.FAULT)
        return None

    def follow(self) -> bool:
        """Puts the cursor where the program has stopped. Returns True if that stop is new."""
        status, seen, self._seen = self._debugger.status, self._seen, self._debugger.status
        if status.line is None or status.phase in (Phase.IDLE, Phase.RUNNING):
            return False
        if seen and seen.stops == status.stops:
            return False
        self._step_ends_at = 0.0
        if not self._source.is_typing:  # Someone who is typing keeps their place.
            self._source.go_to(Place(status.line, status.start))
            self._source.settle()
        return True

    def start(self, run: Callable[[], str | None], stepping: bool = False) -> None:
        """Runs some of the program, with everything that has been typed in it."""
        self._source.settle()
        self._waits_to_be_seen = False
        self._inspector.note_values(stepping)
        if refusal := run():
            self._dialogue.say(refusal)
        elif stepping:
            self._step_ends_at = time.perf_counter() + _BRIEF_STEP

    def pause(self) -> None:
        self._waits_to_be_seen = False
        self._debugger.pause()

    def cover(self) -> None:
        """Has a running game wait while the view hides it."""
        if self._debugger.status.phase is Phase.RUNNING:
            self.pause()
            self._waits_to_be_seen = True

    def uncover(self) -> None:
        if self._waits_to_be_seen and self._debugger.status.phase is not Phase.IDLE:
            self.start(self._debugger.go_on)

    def run_to_cursor(self) -> None:
        self.start(lambda: self._debugger.run_to(self._source.place.line))

    def toggle_breakpoint(self) -> None:
        self._source.settle()
        if (line := self._source.place.line) in self._debugger.breakpoints:
            self._debugger.clear_breakpoint(line)
        else:
            self._debugger.set_breakpoint(line)

    def ask_for_condition(self) -> None:
        self._source.settle()
        line = self._source.place.line
        prompt = translate(
            "Which condition must hold to stop at line {}? An example is X>600.", line
        )
        question = Question(prompt, partial(self._debugger.set_breakpoint, line))
        self._dialogue.ask(question, self._debugger.breakpoints.get(line, ""))
