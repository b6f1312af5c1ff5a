"""The devices, wired together."""

import time
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from n88py.hardware.clock import Clock, seconds_of_day
from n88py.hardware.editor import Editor
from n88py.hardware.graphics import Graphics
from n88py.hardware.host import Host
from n88py.hardware.interrupts import Interrupts
from n88py.hardware.keyboard import Keyboard
from n88py.hardware.memory import Memory
from n88py.hardware.models import Model
from n88py.hardware.mouse import Mouse
from n88py.hardware.pace import Pace, Speed
from n88py.hardware.sound import Sound
from n88py.hardware.text import TextScreen
from n88py.hardware.text.outbox import Outbox
from n88py.runtime import saved
from n88py.runtime.errors import Break, InputEnded, Trapped, Turn
from n88py.runtime.kernels import Fixed
from n88py.runtime.traps import Traps

_REFRESH_SECONDS = 0.004
_SHORTEST_SLEEP = 0.008
"""Waking for every short wait would keep a core busy. Later waits are shortened to match."""
_LONGEST_SLEEP = 0.05
_IDLE_LIMIT = 60.0
"""A program is stuck once it has only polled for this many seconds after its input ended."""


class BiosCursor(NamedTuple):
    """The cursor as machine code has set it. BASIC takes it back when it next reads a line."""

    shown: bool = False
    place: tuple[int, int] | None = None


class Computer:
    model: Fixed[Model]
    clock: Fixed[Clock]
    graphics: Fixed[Graphics]
    text: Fixed[TextScreen]
    memory: Fixed[Memory]

    SAVED = saved.Fields(
        clock=saved.PART,
        pace=saved.PART,
        traps=saved.PART,
        text=saved.PART,
        outbox=saved.PART,
        graphics=saved.PART,
        memory=saved.PART,
        interrupts=saved.PART,
        sound=saved.PART,
        keyboard=saved.PART,
        mouse=saved.PART,
        editor=saved.PART,
        bios_cursor=saved.Row(
            saved.FLAG, saved.Maybe(saved.Row(saved.WORD, saved.WORD)), make=BiosCursor
        ),
        _idle_since=saved.MOMENT,
        derived="host model power_cycles on_refresh on_events on_input run_handler in_machine_code "
        "deadline _interruption _turn _refreshed",
    )
    """The workspace saves the model, since that must be chosen before all else."""

    def __init__(
        self, model: Model, host: Host, speed: Speed = "auto", start: datetime | None = None
    ) -> None:
        self.host = host
        self.clock = Clock(host.realtime, start)
        self.pace = Pace(self.clock, speed)
        self.traps = Traps()
        self.outbox = Outbox(host)
        self.on_refresh: Callable[[], None] = lambda: None
        self.on_events: Callable[[bool], None] = lambda _awaits_key: None
        """This is called after the timers and the host, and is told if a key is awaited."""
        self.on_input: Callable[[], None] = lambda: None
        """This is called when a key or a button of the mouse goes down or up."""
        self.run_handler: Callable[[], None] = lambda: None
        """This runs the program's machine code for an interrupt that is due or unfinished."""
        self.keyboard = Keyboard(self.signal, self._note_input)
        self.in_machine_code = False
        self.deadline: float | None = None
        """A timer will end the run at this machine time, even if it polls for keys in vain."""
        self._interruption: Exception | None = None
        self._turn: int | None = None
        """A Turn is raised once so many more safepoints have passed."""
        self._refreshed = 0.0
        self._idle_since = 0.0
        self.power_cycles = 0
        """Compiled code refers to the devices, and is stale when this has changed."""
        self.power_on(model)

    def power_on(self, model: Model) -> None:
        """Resets the devices for a model. The clock and the keyboard keep their state."""
        self.model = model
        self.power_cycles += 1
        self.pace.rate = model.statements_per_second
        self.sound = Sound(model, self.clock)
        self.sound.signal = self.signal
        self.text = TextScreen(model, self.outbox, self.sound.bell)
        self.graphics = Graphics(model, self.clock)
        self.mouse = Mouse(self.signal, self._note_input)
        self.memory = Memory(
            model, self.text, self.graphics, self._read_key_table, self.host.notify
        )
        self.interrupts = Interrupts(self.clock, self.pace, self.memory)
        self.editor = Editor(self.text, self.keyboard)
        self.bios_cursor = BiosCursor()

    def restored(self) -> None:
        if (trap := self.traps.get("TIME$")) and trap.alarm:
            self.set_alarm(*trap.alarm)

    @property
    def cursor(self) -> tuple[int, int] | None:
        """Returns the cursor's column and row, or None if the cursor is hidden."""
        text, editor, bios = self.text, self.editor, self.bios_cursor
        if editor.reading:
            return (text.column, text.row) if text.cursor_shown or editor.whole_screen else None
        column, row = bios.place or (text.column, text.row)
        return (column, row) if bios.shown and column < text.width and row < text.height else None

    def signal(self, event: str) -> bool:
        """Returns whether a trap took the event. A STOP that no trap takes causes a Break."""
        taken = self.traps.fire(event)
        if taken:
            self.clock.request_safepoint()
        elif event == "STOP":
            self.interrupt(Break())
        return taken

    def set_alarm(self, second: int, first_check: float) -> None:
        """Signals TIME$ at a second of the day. It checks each second, as the clock may be set."""
        trap, clock = self.traps["TIME$"], self.clock

        def check() -> None:
            now = clock.calendar
            if seconds_of_day(now.time()) == second:
                self.signal("TIME$")
            self.set_alarm(second, clock.elapsed() + 1 - now.microsecond / 1e6)

        trap.cancel_timer()
        trap.alarm, trap.cancel_timer = (second, first_check), clock.at(first_check, check)

    def ask_for_turn(self, after_safepoints: int | None = 0) -> None:
        """Has Turn raised until this is called with None."""
        self._turn = after_safepoints
        if after_safepoints is not None:
            self.clock.request_safepoint()

    def interrupt(self, reason: Exception) -> None:
        """Stops the program at its next step. A signal handler may call this."""
        self._interruption = reason
        self.clock.request_safepoint()

    @property
    def is_interrupted(self) -> bool:
        return self._interruption is not None or self._turn == 0

    def safepoint(self) -> None:
        """Runs timers, the host and traps between two statements, and sleeps out any wait."""
        clock = self.clock
        self.pump_events()
        while (owed := clock.owed()) > 0:
            self.pace.wake_cues()
            if clock.realtime:
                owed = min(max(owed, _SHORTEST_SLEEP), _LONGEST_SLEEP)
            clock.idle(owed, self.host.sleep)
            self.pump_events()
        if self.traps and self.traps.ready():
            raise Trapped
        clock.set_budget(self.pace.budget)
        if self._turn:
            self.ask_for_turn(self._turn - 1)
        if self.is_interrupted:  # A signal may have come just before the budget was renewed.
            clock.request_safepoint()

    def await_key(
        self,
        deadline: float | None = None,
        count: int = 1,
        unless: Callable[[], bool] = lambda: False,
    ) -> bool:
        """Waits for `count` bytes of keys. Returns False at `deadline`, or once `unless` is true.

        After an Interruption the caller's step runs again, so the caller must keep anything that it
        has already taken from the buffer.
        """
        clock, buffer = self.clock, self.keyboard.buffer
        self.pace.settle()
        self.pace.start_afresh()
        if self.editor.reading:
            self.bios_cursor = BiosCursor()
        while (had := len(buffer)) < count:
            self.pump_events(awaits_key=True)
            if self.traps.ready() in ("STOP", "HELP"):
                raise Trapped
            if unless():
                return False
            possible = len(buffer) > had or self.host.supply_keys(wait=True)
            if len(buffer) > had:
                continue
            if not possible and deadline is None:
                raise InputEnded
            left = _LONGEST_SLEEP if deadline is None else deadline - clock.elapsed()
            if left < 1e-6:
                return False
            clock.idle(min(left, _LONGEST_SLEEP), self.host.sleep)
            clock.cancel_wait()
        return True

    def poll_keys(self) -> None:
        """Notes that the program looks at the keyboard without waiting, which paces a game."""
        idle = self.pace.poll()
        more = self.host.realtime if self.keyboard.buffer else self.host.supply_keys(wait=False)
        if more or self.deadline is not None or not idle:
            self._idle_since = self.clock.elapsed()
        elif self.clock.elapsed() - self._idle_since > _IDLE_LIMIT:
            self._idle_since = self.clock.elapsed()
            raise InputEnded

    def _note_input(self) -> None:
        self.pace.wake_cues()
        self.on_input()

    def _read_key_table(self, address: int, count: int) -> bytes:
        self.poll_keys()
        return bytes(map(self.keyboard.bios_byte, range(address, address + count)))

    def pump_events(self, awaits_key: bool = False) -> None:
        """Runs timers and the host, and raises any interruption."""
        self.outbox.send()
        self.pace.settle()
        self.clock.run_timers()
        if (now := time.perf_counter()) - self._refreshed > _REFRESH_SECONDS:
            self._refreshed = now
            self.on_refresh()
            self.host.refresh()
        self.on_events(awaits_key)
        if self._interruption:
            reason, self._interruption = self._interruption, None
            raise reason
        if self._turn == 0:
            raise Turn
        if not self.in_machine_code:  # A routine is interrupted by the processor itself.
            self.run_handler()
