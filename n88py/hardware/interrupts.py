"""The PC-98's interrupt controller. Of its inputs, only the vertical sync is connected."""

from collections.abc import Callable

from n88py.hardware.clock import TICKS, Clock
from n88py.hardware.memory import BIOS_HANDLER, SYNC_VECTOR, Memory
from n88py.hardware.pace import Pace
from n88py.runtime import saved

_SYNC_BIT = 0x04
_MASK_AT_POWER_ON = 0x7D


class Interrupts:
    SAVED = saved.Fields(
        mask=saved.BYTE,
        _armed=saved.FLAG,
        _requested=saved.FLAG,
        _in_service=saved.FLAG,
        derived="_clock _pace _ram _cancel",
    )

    def __init__(self, clock: Clock, pace: Pace, memory: Memory) -> None:
        self._clock, self._pace, self._ram = clock, pace, memory.ram
        self.mask = _MASK_AT_POWER_ON
        """An input whose bit is 1 in the mask is held back."""
        self._armed = self._requested = self._in_service = False
        self._cancel: Callable[[], None] = lambda: None

    def restored(self) -> None:
        self._cancel()
        if self._armed:
            self._await_sync()

    @property
    def is_hooked(self) -> bool:
        """Returns whether the program has a handler, which may change variables at a safepoint."""
        return not self._ram.startswith(BIOS_HANDLER, SYNC_VECTOR)

    @property
    def is_due(self) -> bool:
        return self._requested and not (self._in_service or self.mask & _SYNC_BIT)

    def set_mask(self, mask: int) -> None:
        self.mask = mask
        self._clock.request_safepoint()

    def arm(self) -> None:
        """Asks for one interrupt, at the next vertical sync."""
        if not self._armed:
            self._armed = True
            self._await_sync()

    def acknowledge(self) -> tuple[int, int]:
        """Returns the handler's segment and offset, and blocks other interrupts until `end`."""
        self._requested, self._in_service = False, True
        vector = int.from_bytes(self._ram[SYNC_VECTOR : SYNC_VECTOR + 4], "little")
        return divmod(vector, 0x10000)

    def end(self) -> None:
        self._in_service = False

    def _await_sync(self) -> None:
        sync = self._pace.sync_after(round(self._clock.elapsed() * TICKS))
        self._cancel = self._clock.at(sync / TICKS, self._request)

    def _request(self) -> None:
        self._armed, self._requested = False, True
