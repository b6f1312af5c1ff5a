"""Events that interrupt a program: ON KEY, STOP, HELP, TIME$, MOUSE and PLAY GOSUB."""

from collections import defaultdict
from collections.abc import Callable

from n88py.runtime import saved
from n88py.runtime.code_address import CodeAddress

EVENT = saved.Text(r"KEY([1-9]|10)|MOUSE[1-9]|STOP|HELP|PLAY|TIME\$|")


class Trap:
    SAVED = saved.Fields(
        target=saved.Maybe(saved.PLACE),
        switch=saved.OneOf("ON", "OFF", "STOP"),
        pending=saved.FLAG,
        busy=saved.FLAG,
        alarm=saved.Maybe(saved.Row(saved.Whole(0, 24 * 3600 - 1), saved.MOMENT)),
        derived="cancel_timer",
    )

    def __init__(self) -> None:
        self.target: CodeAddress | None = None
        self.switch = "OFF"
        """ON delivers events, STOP keeps one for the next ON, and OFF forgets them."""
        self.pending = False
        self.busy = False
        """The trap is busy from the start of its routine until RETURN."""
        self.alarm: tuple[int, float] | None = None
        """ON TIME$ sets this to its second of the day, with the time of the next check."""
        self.cancel_timer: Callable[[], None] = lambda: None

    def set(self, switch: str) -> None:
        self.switch = switch
        self.busy = False
        if switch == "OFF":
            self.pending = False


class Traps(defaultdict[str, Trap]):
    """The traps by event name: `KEY1` to `KEY10`, `STOP`, `HELP`, `TIME$`, `MOUSE1` and so on."""

    SAVED = saved.Fields(
        enabled=saved.FLAG, held=saved.FLAG, _events=saved.Table(EVENT, saved.Part(Trap))
    )

    def __init__(self) -> None:
        super().__init__(Trap)
        self.enabled = False
        """Only a running program is interrupted."""
        self.held = False
        """Events wait while an error is being handled."""

    @property
    def _events(self) -> dict[str, Trap]:
        return self

    @_events.setter
    def _events(self, events: dict[str, Trap]) -> None:
        self.clear()
        self.update(events)

    def clear(self) -> None:
        for trap in self.values():
            trap.cancel_timer()
        super().clear()

    def fire(self, event: str) -> bool:
        """Notes an event, and says whether a trap took it."""
        trap = self.get(event)
        if not self.enabled or trap is None or trap.target is None or trap.switch == "OFF":
            return False
        trap.pending = True
        return True

    def is_armed(self, routine: CodeAddress) -> bool:
        return any(trap.target == routine and trap.switch != "OFF" for trap in self.values())

    def ready(self) -> str | None:
        """Returns the event whose routine should run now."""
        if self.enabled and not self.held:
            for event, trap in self.items():
                if trap.pending and trap.switch == "ON" and not trap.busy:
                    return event
        return None
