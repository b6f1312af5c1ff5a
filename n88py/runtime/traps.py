"""Events that interrupt a program: ON KEY, STOP, HELP, TIME$, MOUSE and PLAY GOSUB."""

from collections import defaultdict
from collections.abc import Callable

from n88py.runtime.code_address import CodeAddress


class Trap:
    def __init__(self) -> None:
        self.target: CodeAddress | None = None
        self.switch = "OFF"
        """ON delivers events, STOP keeps one for the next ON, and OFF forgets them."""
        self.pending = False
        self.busy = False
        """The trap is busy from the start of its routine until RETURN."""
        self.cancel_timer: Callable[[], None] = lambda: None

    def set(self, switch: str) -> None:
        self.switch = switch
        self.busy = False
        if switch == "OFF":
            self.pending = False


class Traps(defaultdict[str, Trap]):
    """The traps by event name: `KEY1` to `KEY10`, `STOP`, `HELP`, `TIME$`, `MOUSE1` and so on."""

    def __init__(self) -> None:
        super().__init__(Trap)
        self.enabled = False
        """Only a running program is interrupted."""
        self.held = False
        """Events wait while an error is being handled."""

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
