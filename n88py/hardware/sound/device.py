"""The sound hardware as the rest of the machine sees it."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from n88py.hardware.clock import Clock
from n88py.hardware.models import Model
from n88py.hardware.sound.timeline import RATE, SPEAKER, Change, Timeline
from n88py.hardware.sound.timers import CONTROL_REGISTER, Timers
from n88py.runtime import saved

if TYPE_CHECKING:
    from n88py.hardware.sound.music import Music
    from n88py.hardware.sound.synthesizer import Synthesizer

BEEP_SECONDS = 0.5
SHORTEST_PULSE = 0.01
"""BEEP 1:BEEP 0 was a click on the original, but takes us next to no time."""

_TIMER_HZ = 2_457_600
_RING_OUT = 0.5
"""A listener has this many seconds to notice the last change."""
_JOYSTICK_REGISTERS = (14, 15)
_SPEAKER_SWITCH, _DIVIDER, _PC88_CONTROL = 0x37, 0x3FDB, 0x40
_DIVIDER_MODE = (0x77, 0x3FDF)
_SELECT, _DATA = (0x188, 0x44), (0x18A, 0x45)


class Sound:
    RATE = RATE
    PORTS = frozenset((_SPEAKER_SWITCH, _DIVIDER, _PC88_CONTROL, *_DIVIDER_MODE, *_SELECT, *_DATA))
    SAVED = saved.Fields(
        _beeping_since=saved.Maybe(saved.MOMENT),
        _divider_low=saved.Maybe(saved.BYTE),
        _selected=saved.BYTE,
        _registers=saved.buffer(256),
        _timers=saved.PART,
        _timeline=saved.PART,
        music=saved.PART,
        derived="signal _clock _beep_pitch _synthesizer",
    )

    def __init__(self, model: Model, clock: Clock) -> None:
        self.signal: Callable[[str], object] = lambda _event: None
        """The music calls this when a buffer runs low."""
        self._clock = clock
        self._timeline = Timeline(clock)
        self._beep_pitch = model.beep_pitch
        self._beeping_since: float | None = None
        self._divider_low: int | None = None
        self._selected = 0
        self._registers = bytearray(256)
        self._timers = Timers(clock, self._registers)
        self._synthesizer: Synthesizer | None = None

    @cached_property
    def music(self) -> "Music":
        from n88py.hardware.sound.music import Music

        return Music(self._timeline, lambda: self.signal("PLAY"))

    @property
    def active(self) -> bool:
        """Returns whether anything sounds now or is due to sound."""
        return (
            self._beeping_since is not None
            or self._clock.elapsed() < self._timeline.end + _RING_OUT
            or (self._synthesizer is not None and self._synthesizer.audible)
        )

    def render(self, start_seconds: float, count: int) -> bytes:
        """Returns signed 16-bit samples for a stretch of machine time, and uses up its changes."""
        self._synthesizer = self._synthesizer or self._synthesizer_of(self._timeline)
        return self._synthesizer.render(start_seconds, count)

    def listen(self) -> "Synthesizer":
        """Returns a synthesizer for a second listener, which takes nothing from `render`."""
        return self._synthesizer_of(self._timeline.copy())

    @property
    def last_change(self) -> float:
        return self._timeline.end

    def _synthesizer_of(self, timeline: Timeline) -> "Synthesizer":
        from n88py.hardware.sound.synthesizer import Synthesizer

        return Synthesizer(timeline, self._beep_pitch)

    def bell(self) -> None:
        """Starts a beep and does not wait for it. A second bell only prolongs the beep."""
        self.switch_speaker(True)
        self.switch_speaker(False, BEEP_SECONDS)

    def switch_speaker(self, on: bool, shortest: float = SHORTEST_PULSE) -> None:
        now = self._clock.now()
        if on:
            self._beeping_since = now
            self._timeline.retract(SPEAKER, now)
            self._timeline.add(SPEAKER, Change(now, "key", SPEAKER, True))
        elif self._beeping_since is not None:
            end, self._beeping_since = max(now, self._beeping_since + shortest), None
            self._timeline.add(SPEAKER, Change(end, "key", SPEAKER, False))

    def write_register(self, register: int, value: int) -> None:
        if register == CONTROL_REGISTER:
            self._timers.control(value)
        self._registers[register] = value
        self._timeline.at_once("write", register, value)

    def write_extra_register(self, register: int, value: int) -> None:
        """Writes a register of the second square-wave chip."""
        self._timeline.at_once("write_extra", register, value)

    def set_mode(self, mode: int) -> None:
        """Sets the mode of channel 3. Mode 0 is normal, and 1 and 2 give each operator a pitch."""
        if mode << 6 != self._registers[CONTROL_REGISTER]:
            self.write_register(CONTROL_REGISTER, mode << 6)

    def out(self, port: int, value: int) -> None:
        if port in _SELECT:
            self._selected = value
        elif port in _DATA:
            self.write_register(self._selected, value)
        elif port == _PC88_CONTROL:
            self.switch_speaker(bool(value & 0x20))
        elif port == _SPEAKER_SWITCH and value in (6, 7):
            self.switch_speaker(value == 6)
        elif port in _DIVIDER_MODE:
            self._divider_low = None
        elif port == _DIVIDER and self._divider_low is None:
            self._divider_low = value
        elif port == _DIVIDER and self._divider_low is not None:
            divider, self._divider_low = (value << 8 | self._divider_low) or 0x10000, None
            self._timeline.at_once("pitch", SPEAKER, _TIMER_HZ / divider)

    def inp(self, port: int) -> int:
        if port in _SELECT:
            return self._timers.status()  # The chip is never busy.
        if port in _DATA and self._selected not in _JOYSTICK_REGISTERS:
            return self._registers[self._selected]
        return 0xFF

    def stop(self) -> None:
        """Silences everything, and drops what was still to be played."""
        if self._timeline.end >= 0:
            self.stop_music()
            self.switch_speaker(False)
            self.silence(SPEAKER)

    def stop_music(self) -> None:
        for channel in self.music.channels:
            self.silence(channel.number)

    def silence(self, channel: int) -> None:
        now = min(self._clock.now(), self._clock.elapsed())  # Break cuts a wait short.
        self._timeline.retract(channel, now)
        self._timeline.add(channel, Change(now, "silence", channel, None))
        if channel != SPEAKER:
            self.music.channels[channel].forget(now)

    def reset_music(self) -> None:
        """Stops the music, and restores the default tempo, voices and other settings."""
        self.stop_music()
        del self.music
        self.set_mode(0)
        self.write_register(7, 0x38)  # Tones on, noise off.
