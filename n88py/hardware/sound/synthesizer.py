"""Turns the timeline into samples. Only a listener loads this, and with it numpy."""

import math

import numpy as np

from n88py.hardware.sound.instruments import Chip, FmInstrument, Speaker, SsgInstrument, Ymfm
from n88py.hardware.sound.timeline import FM, RATE, Change, Timeline
from n88py.hardware.sound.voices import Voice
from n88py.hardware.sound.waves import Samples, SquareFm, Ssg

_LFO_BLOCK = RATE // 200
_LONGEST_BLOCK = RATE // 10
_LONGEST_LAG = 0.2
_FIRST_FM_REGISTER = 16


class Synthesizer:
    def __init__(self, timeline: Timeline, beep_pitch: float) -> None:
        self.audible = False
        """This is true if the last samples were not all silent."""
        self._timeline, self._beep_pitch = timeline, beep_pitch
        self.reset(0, None)
        self._next_start = -math.inf
        self._lag = 0.0

    def render(self, start: float, count: int) -> bytes:
        self._catch_up(start)
        self._next_start = start + count / RATE
        start -= self._lag
        mix, done = np.zeros(count), 0
        for change in self._timeline.take(start + count / RATE):
            moment = min(max(round((change.time - start) * RATE), done), count)
            self._fill(mix[done:moment])
            self._apply(change)
            done = moment
        self._fill(mix[done:])
        samples = mix.clip(-32767, 32767).astype(np.int16)
        self.audible = bool(samples.any())
        return samples.tobytes()

    def _catch_up(self, start: float) -> None:
        """Delays playback if the listener is ahead of the program, so short notes stay whole."""
        if abs(start - self._next_start) > _LONGEST_LAG:
            self._lag = 0.0
        for change in self._timeline.take(start - _LONGEST_LAG):
            self._apply(change)
        if (first := self._timeline.first_time()) is not None:
            self._lag = max(self._lag, start - first)

    def _apply(self, change: Change) -> None:
        getattr(self, change.action)(change.target, change.value)

    def _fill(self, mix: Samples) -> None:
        wavering = [instrument for instrument in self._instruments if instrument.wavers]
        size = _LFO_BLOCK if wavering else _LONGEST_BLOCK
        for offset in range(0, len(mix), size):
            block = mix[offset : offset + size]
            for instrument in wavering:
                instrument.waver(len(block) / RATE)
            for source in (self._fm, *self._ssgs, *self._speakers):
                block += source.generate(len(block))

    # Each method below is an action that a Change can name.

    def reset(self, _target: int, _value: None) -> None:
        self._fm: Chip
        try:
            self._fm = Ymfm()
        except ImportError:
            self._fm = SquareFm()
        self._ssgs = (Ssg(), Ssg())
        self._speakers = (Speaker(self._beep_pitch), Speaker(self._beep_pitch))
        self._instruments = [
            *(FmInstrument(self._fm, index) for index in FM),
            *(SsgInstrument(ssg, index) for ssg in self._ssgs for index in range(3)),
            *self._speakers,
        ]

    def write(self, register: int, value: int) -> None:
        (self._ssgs[0] if register < _FIRST_FM_REGISTER else self._fm).write(register, value)

    def write_extra(self, register: int, value: int) -> None:
        self._ssgs[1].write(register, value)

    def key(self, channel: int, down: bool) -> None:
        self._instruments[channel].press(down)

    def pitch(self, channel: int, pitch: float) -> None:
        self._instruments[channel].pitch = pitch
        self._instruments[channel].tune()

    def level(self, channel: int, level: int) -> None:
        self._instruments[channel].level = level
        self._instruments[channel].set_loudness()

    def voice(self, channel: int, voice: Voice) -> None:
        self._instruments[channel].set_voice(voice)

    def envelope(self, channel: int, envelope: tuple[int, int] | None) -> None:
        self._instruments[channel].envelope = envelope

    def lfo(self, channel: int, on: bool) -> None:
        self._instruments[channel].lfo = on

    def silence(self, channel: int, _: None) -> None:
        self._instruments[channel].silence()
