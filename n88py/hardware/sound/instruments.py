"""The kinds of channel, each of which turns notes into writes to its chip's registers."""

import math
import random
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from n88py.hardware.sound import voices, waves
from n88py.hardware.sound.timeline import CHIP_HZ
from n88py.hardware.sound.waves import Samples

_SEPARATE_PITCHES = (0xA8, 0xA9, 0xAA)
"""Channel 3's other operators take these in the effect modes."""
_OVERSAMPLING = 24
_SPEAKER_LOUDNESS = 2500
_LFO_STEPS_PER_HZ = 250
_LFO_DELAY_SECONDS = 1 / 60


class Chip(Protocol):
    def write(self, register: int, value: int) -> None: ...
    def generate(self, count: int) -> Samples: ...


class Ymfm:
    """The FM half of a YM2203. Creating one raises ImportError without the `fm` extra."""

    def __init__(self) -> None:
        import ymfm

        self._chip = ymfm.YM2203(clock=CHIP_HZ)

    def write(self, register: int, value: int) -> None:
        self._chip.write(0, register)
        self._chip.write(1, value)

    def generate(self, count: int) -> Samples:
        # ymfm wants the C type int, and on Windows np.int32 is a long.
        outputs = np.empty((count * _OVERSAMPLING, self._chip.outputs), np.intc)
        self._chip.generate_into(outputs.ravel())  # Its `generate` never frees what it gives.
        samples: Samples = outputs[:, 0].reshape(count, _OVERSAMPLING).mean(axis=1)
        return samples


class Instrument:
    def __init__(self) -> None:
        self.pitch = 440.0
        self.level = 0
        self.envelope: tuple[int, int] | None = None
        self.lfo = True
        self.down = False
        self.common = voices.Common(0)
        self._lfo_seconds = self._swing = 0.0

    @property
    def wavers(self) -> bool:
        return self.down and self.lfo and self.common.lfo_speed > 0

    def set_voice(self, voice: voices.Voice) -> None:
        self.common = voices.common(voice)
        self._swing = 0.0

    def press(self, down: bool) -> None:
        if down and not self.down and self.common.lfo_delay:
            self._lfo_seconds, self._swing = (1 - self.common.lfo_delay) * _LFO_DELAY_SECONDS, 0.0
        self.down = down

    def silence(self) -> None:
        self.press(False)

    def tune(self) -> None:
        """Tells the chip of the present pitch."""

    def set_loudness(self) -> None:
        """Tells the chip of the present level."""

    def waver(self, seconds: float) -> None:
        """Advances the low-frequency oscillator (LFO), which makes vibrato and tremolo."""
        self._lfo_seconds += seconds
        if self._lfo_seconds > 0:
            turn, phase = divmod(self._lfo_seconds * self.common.lfo_speed / _LFO_STEPS_PER_HZ, 1)
            self._swing = _lfo_wave(self.common.lfo_wave, int(turn), phase)
            self.tune()
            if self.common.level_depth:
                self.set_loudness()

    def _bent_pitch(self) -> float:
        depth = self._swung(self.common.pitch_depth)
        return self.pitch * math.exp2(depth * ((self.common.coarse_pitch_depth & 15) + 1) / 96)

    def _swung(self, depth: int) -> float:
        return self._swing * max(-1, min(depth / 127, 1)) if self.lfo else 0.0


def _lfo_wave(wave: int, turn: int, phase: float) -> float:
    """Samples a wave: sawtooth, square, triangle, random, single sawtooth or single triangle."""
    if wave in (4, 5) and turn:
        return float(wave == 4)
    if wave in (0, 4):
        return 2 * phase - 1
    if wave == 1:
        return 1 if phase < 0.5 else -1
    if wave == 3:
        return random.Random(turn).uniform(-1, 1)
    return abs((4 * phase - 1) % 4 - 2) - 1


class _ChipInstrument(Instrument):
    def __init__(self, chip: Chip, index: int) -> None:
        super().__init__()
        self._chip, self._index = chip, index


class FmInstrument(_ChipInstrument):
    _operators: Sequence[voices.Operator] = ()

    def set_voice(self, voice: voices.Voice) -> None:
        super().set_voice(voice)
        self._operators = voices.operators(voice)
        self._write(waves.WIRING, self.common.wiring & 63)
        for slot, op in zip(waves.SLOTS, self._operators, strict=True):
            detune = abs(op.detune) & 3 | 4 if op.detune < 0 else op.detune & 7
            self._write(0x30 + slot, detune << 4 | op.multiple & 15)
            self._write(0x50 + slot, (op.key_scale & 3) << 6 | op.attack & 31)
            self._write(0x60 + slot, op.decay & 31)
            self._write(0x70 + slot, op.sustain & 31)
            self._write(0x80 + slot, (op.sustain_level & 15) << 4 | op.release & 15)
        self.set_loudness()

    def press(self, down: bool) -> None:
        super().press(down)
        operators = self.common.operators & 15 if down else 0
        self._chip.write(waves.KEY, operators << 4 | self._index)

    def silence(self) -> None:
        super().silence()
        for slot in waves.SLOTS:
            self._write(0x80 + slot, 0xFF)  # The quickest release.

    def tune(self) -> None:
        steps = self._bent_pitch() / waves.FM_HZ
        block = min(max(int(steps).bit_length() - 11, 0), 7)
        high, low = divmod(block << 11 | min(round(steps / 2**block), 2047), 256)
        others = _SEPARATE_PITCHES if self._index == 2 else ()
        for register in (waves.PITCH_LOW + self._index, *others):
            self._chip.write(register + 4, high)
            self._chip.write(register, low)

    def set_loudness(self) -> None:
        carriers = waves.CARRIERS[self.common.wiring & 7]
        for number, op in enumerate(self._operators):
            tremolo = round(self._swung(self.common.level_depth) * (op.tremolo & 15))
            volume = 127 - self.level if number in carriers else 0
            attenuation = min(max((op.attenuation & 127) + volume + tremolo, 0), 127)
            self._write(waves.ATTENUATIONS + waves.SLOTS[number], attenuation)

    def _write(self, register: int, value: int) -> None:
        self._chip.write(register + self._index, value)


class SsgInstrument(_ChipInstrument):
    def press(self, down: bool) -> None:
        if down and not self.down and self.envelope:
            shape, period = self.envelope
            self._write_word(waves.ENVELOPE_PERIOD, period)
            self._chip.write(waves.ENVELOPE_SHAPE, shape)
        super().press(down)
        self.set_loudness()

    def tune(self) -> None:
        self._write_word(2 * self._index, min(round(waves.SSG_HZ / self._bent_pitch()), 0xFFF))

    def set_loudness(self) -> None:
        level = waves.USE_ENVELOPE if self.envelope else self.level
        self._chip.write(waves.LEVELS + self._index, level if self.down else 0)

    def _write_word(self, register: int, value: int) -> None:
        self._chip.write(register, value & 255)
        self._chip.write(register + 1, value >> 8)


class Speaker(Instrument):
    def __init__(self, pitch: float) -> None:
        super().__init__()
        self.pitch = pitch
        self._tone = waves.Square()

    def generate(self, count: int) -> Samples:
        return self._tone.generate(self.pitch if self.down else 0, count) * _SPEAKER_LOUDNESS
