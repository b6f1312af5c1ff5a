"""Square waves: the speaker, the SSG, and a stand-in for FM."""

from random import Random

import numpy as np
from numpy.typing import NDArray

from n88py.hardware.sound.timeline import CHIP_HZ, RATE

Samples = NDArray[np.float64]

SSG_HZ = CHIP_HZ / 32
"""A tone's pitch is this divided by its period."""
MIXER, LEVELS, ENVELOPE_PERIOD, ENVELOPE_SHAPE = 7, 8, 11, 13
USE_ENVELOPE = 16
KEY, ATTENUATIONS, PITCH_LOW, PITCH_HIGH, WIRING = 0x28, 0x40, 0xA0, 0xA4, 0xB0
SLOTS = (0, 8, 4, 12)
"""The registers of the four operators are at these offsets."""
CARRIERS = ((3,), (3,), (3,), (3,), (1, 3), (1, 2, 3), (1, 2, 3), (0, 1, 2, 3))
"""These operators are heard in each algorithm."""
FM_HZ = CHIP_HZ / 72 / 2**21
"""An FM pitch is this times its F-number, doubled for each block."""

_NOISE_PERIOD = 6
_BIAS_SAMPLES = RATE / 20
_SSG_LOUDNESS = 5000 * np.append(0, 10 ** (np.arange(-14, 1) / 8))
_STAND_IN_LOUDNESS = 4500


class Square:
    def __init__(self) -> None:
        self._phase = 0.0

    def generate(self, pitch: float, count: int) -> Samples:
        """Returns samples from -1 to 1. Each is the mean over its time, which reduces aliasing."""
        if not 0 < pitch < RATE / 2:
            return np.zeros(count)
        step = pitch / RATE
        phases = (self._phase + step * np.arange(count + 1)) % 1
        self._phase = phases[-1]
        wave: Samples = np.diff(np.minimum(phases, 1 - phases)) / step
        return wave


class Ssg:
    """The square-wave part of the chip: three tones that share one noise and one envelope."""

    def __init__(self) -> None:
        self._registers = bytearray(16)
        self._registers[MIXER] = 0x38
        self._tones = [Square() for _ in range(3)]
        self._noise = np.unpackbits(np.frombuffer(Random(0).randbytes(1 << 12), np.uint8)) * 2.0 - 1
        self._noise_position = 0.0
        self._envelope_position = self._bias = 0.0

    def write(self, register: int, value: int) -> None:
        self._registers[register] = value
        if register == ENVELOPE_SHAPE:
            self._envelope_position = 0.0

    def generate(self, count: int) -> Samples:
        registers, mix = self._registers, np.zeros(count)
        if not any(registers[LEVELS : LEVELS + 3]):
            self._bias = 0.0
            return mix
        bare = np.zeros(count)
        envelope, noise = self._next_envelope(count), self._next_noise(count)
        for channel, tone in enumerate(self._tones):
            level, off = registers[LEVELS + channel], registers[MIXER] >> channel
            if not level:
                continue
            loudness = _SSG_LOUDNESS[envelope if level & USE_ENVELOPE else level & 15]
            if off & 9 == 9:  # The output stays high, so only a change of level is heard.
                bare += 2 * loudness
                continue
            if off & 1:
                wave = noise
            else:
                wave = tone.generate(SSG_HZ / (self._word(2 * channel) & 0xFFF or 1), count)
                if not off & 8:
                    wave = wave * (noise > 0)
            mix += wave * loudness
        return mix + self._unbiased(bare)

    def _unbiased(self, wave: Samples) -> Samples:
        """Removes a constant offset, as the capacitor in front of a speaker does."""
        before, share = self._bias, 1 - np.exp(-len(wave) / _BIAS_SAMPLES)
        self._bias += (wave.mean() - before) * share
        return wave - np.linspace(before, self._bias, len(wave))

    def _word(self, register: int) -> int:
        return int.from_bytes(self._registers[register : register + 2], "little")

    def _next_noise(self, count: int) -> Samples:
        step = SSG_HZ / (self._registers[_NOISE_PERIOD] & 31 or 1) / RATE
        positions = (self._noise_position + step * np.arange(count + 1)) % len(self._noise)
        self._noise_position = positions[-1]
        noise: Samples = self._noise[positions[:-1].astype(int)]
        return noise

    def _next_envelope(self, count: int) -> NDArray[np.int64]:
        step = SSG_HZ / (self._word(ENVELOPE_PERIOD) or 1) / RATE
        positions = self._envelope_position + step * np.arange(count + 1)
        self._envelope_position = positions[-1]
        ramp, level = np.divmod(positions[:-1].astype(np.int64), 16)
        hold, alternate, attack, repeat = (
            self._registers[ENVELOPE_SHAPE] >> bit & 1 for bit in range(4)
        )
        levels = np.where(attack ^ (ramp & alternate), level, 15 - level)
        if hold or not repeat:
            levels[ramp > 0] = 15 * (repeat & (attack ^ alternate))
        return levels


class SquareFm:
    """This stands in for the library ymfm. It follows only each channel's pitch, key and level."""

    def __init__(self) -> None:
        self._registers = bytearray(256)
        self._keys = [False] * 4
        self._tones = [Square() for _ in range(3)]

    def write(self, register: int, value: int) -> None:
        self._registers[register] = value
        if register == KEY:
            self._keys[value & 3] = value >= 16

    def generate(self, count: int) -> Samples:
        registers, mix = self._registers, np.zeros(count)
        for channel, tone in enumerate(self._tones):
            if self._keys[channel]:
                block, high = divmod(registers[PITCH_HIGH + channel] & 63, 8)
                pitch = FM_HZ * ((high << 8 | registers[PITCH_LOW + channel]) << block)
                decibels = -0.75 * min(
                    registers[ATTENUATIONS + SLOTS[carrier] + channel] & 127
                    for carrier in CARRIERS[registers[WIRING + channel] & 7]
                )
                mix += tone.generate(pitch, count) * _STAND_IN_LOUDNESS * 10 ** (decibels / 20)
        return mix
