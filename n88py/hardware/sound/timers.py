"""The two timers of the YM2203 sound chip, whose flags a program reads at the status port."""

import math

from n88py.hardware.clock import Clock
from n88py.hardware.sound.timeline import CHIP_HZ
from n88py.runtime import saved

CONTROL_REGISTER = 0x27
"""This register's low bits are pairs for timers A and B: run, allow the flag, and clear it."""
_A_HIGH, _A_LOW, _B = 0x24, 0x25, 0x26
_TICK = 72 / CHIP_HZ


class Timers:
    SAVED = saved.Fields(
        _due=saved.Many(saved.Shifted(saved.SECONDS, "seconds", never=math.inf), 2, 2),
        _flags=saved.Whole(0, 3),
        derived="_clock _registers",
    )

    def __init__(self, clock: Clock, registers: bytearray) -> None:
        self._clock, self._registers = clock, registers
        self._due = [math.inf, math.inf]
        self._flags = 0

    def status(self) -> int:
        """Brings the timers up to the present, and gives their flags in bits 0 and 1."""
        now = self._clock.elapsed()
        for timer, due in enumerate(self._due):
            if due <= now:
                self._flags |= self._registers[CONTROL_REGISTER] >> 2 & 1 << timer
                self._due[timer] = now + self._period(timer) - (now - due) % self._period(timer)
        return self._flags

    def control(self, value: int) -> None:
        """Obeys a value that is about to be written to the control register."""
        self._flags = self.status() & ~(value >> 4)
        for timer, due in enumerate(self._due):
            if not value & 1 << timer:
                self._due[timer] = math.inf
            elif due == math.inf:
                self._due[timer] = self._clock.elapsed() + self._period(timer)

    def _period(self, timer: int) -> float:
        registers = self._registers
        if timer:
            return 16 * (256 - registers[_B]) * _TICK
        return (1024 - (registers[_A_HIGH] << 2 | registers[_A_LOW] & 3)) * _TICK
