"""Records the sound as a WAV file, in step with machine time and so with a GIF of the same run."""

import wave
from typing import BinaryIO

from n88py.hardware.computer import Computer
from n88py.hardware.sound import Sound
from n88py.messages import Message

_TICK = 0.1
_MOST_SECONDS = 6 * 3600  # A WAV file holds at most 4 GB.
_RING_OUT = 0.3


class SoundRecorder:
    def __init__(self, pc: Computer, file: BinaryIO, to_the_end: bool) -> None:
        self._pc, self._to_the_end, self._samples = pc, to_the_end, 0
        self._start = pc.clock.elapsed()
        self._out = wave.Wave_write(file)
        self._out.setparams((1, 2, Sound.RATE, 0, "NONE", ""))
        self._sound, self._synthesizer = pc.sound, pc.sound.listen()
        self._tick()

    def finish(self) -> None:
        self._cancel()
        now, last = self._pc.clock.elapsed(), self._pc.sound.last_change + _RING_OUT
        self._record(max(now, last) if self._to_the_end else now)
        self._out.close()

    def _tick(self) -> None:
        now = self._pc.clock.elapsed()
        self._record(now - _TICK)  # A program in real time may be a little behind the clock.
        self._cancel = self._pc.clock.at(now + _TICK, self._tick)
        if self._samples >= _MOST_SECONDS * Sound.RATE:
            self._cancel()
            self._pc.host.notify(
                Message("The sound is recorded only for {} hours.", _MOST_SECONDS // 3600)
            )

    def _record(self, until: float) -> None:
        if self._pc.sound is not self._sound:  # The machine has been reset.
            self._sound, self._synthesizer = self._pc.sound, self._pc.sound.listen()
        end = round(min(until - self._start, _MOST_SECONDS) * Sound.RATE)
        while (count := min(end - self._samples, Sound.RATE)) > 0:
            start = self._start + self._samples / Sound.RATE
            self._out.writeframesraw(self._synthesizer.render(start, count))
            self._samples += count
