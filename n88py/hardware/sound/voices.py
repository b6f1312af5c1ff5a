"""FM voices. The presets are our own; only the kind of instrument at each number is NEC's."""

from collections.abc import Sequence
from typing import NamedTuple

ROWS, COLUMNS = 5, 10
PARAMETERS = ROWS * COLUMNS
LAST_VOICE = 81

Voice = tuple[int, ...]
"""A voice holds the elements of an array `A%(4,9)` in memory order, as the chip counts them."""

_ENVELOPE_MAXIMA = (31, 31, 31, 15, 15, 127)


class Operator(NamedTuple):
    """Rows 1 to 4 of a voice."""

    attack: int
    decay: int
    sustain: int
    release: int
    sustain_level: int
    attenuation: int
    key_scale: int = 0
    multiple: int = 1
    detune: int = 0
    tremolo: int = 0


class Common(NamedTuple):
    """Row 0 of a voice."""

    wiring: int
    """This is the feedback times 8, plus the algorithm."""
    operators: int = 15
    lfo_wave: int = 2
    lfo_delay: int = 0
    lfo_speed: int = 0
    pitch_depth: int = 0
    level_depth: int = 0
    coarse_pitch_depth: int = 0
    unused: int = 0
    also_unused: int = 0


def common(voice: Voice) -> Common:
    return Common(*voice[::ROWS])


def operators(voice: Voice) -> list[Operator]:
    return [Operator(*voice[row::ROWS]) for row in range(1, ROWS)]


def changed(voice: Voice, parameter: int, value: int) -> Voice:
    return (*voice[:parameter], value, *voice[parameter + 1 :])


def flip(parameter: int, value: int) -> int:
    """Converts a value between the chip and the PC-98, which inverts envelopes and levels."""
    column, row = divmod(parameter, ROWS)
    return ~value & _ENVELOPE_MAXIMA[column] if row and column < len(_ENVELOPE_MAXIMA) else value


def flipped(values: Sequence[int]) -> Voice:
    return tuple(flip(parameter, value) for parameter, value in enumerate(values))


# Each voice is two pairs of a modulator and a carrier (algorithm 4). After its feedback come the
# operators: attack, decay, sustain, release, sustain level, attenuation, key scale, multiple and
# detune. A last group is the LFO: wave, delay, speed, pitch depth, level depth, coarse depth.
_PRESETS = {
    (0, 11, 45, 46): "5 | 31 5 3 6 2 26 1 3 0 | 31 9 6 7 2 2 1 1 0"
    "| 31 8 4 6 3 30 1 7 2 | 31 11 7 7 3 8 1 2 1",  # harpsichord
    (1, 21, 22, 23, 49, 53, 57): "6 | 15 8 0 6 1 25 0 1 0 | 19 4 0 8 1 2 0 1 0"
    "| 14 6 0 6 1 27 0 1 2 | 18 4 0 8 1 6 0 1 2",  # brass
    (2, 24, 25): "7 | 22 0 0 4 0 29 0 1 2 | 14 0 0 6 0 4 0 1 2"
    "| 20 0 0 4 0 30 0 1 -2 | 13 0 0 6 0 6 0 1 -2 | 2 15 1400 60 0 1",  # strings
    (3, 26, 27, 28): "2 | 31 14 8 6 6 46 1 14 0 | 31 8 5 7 3 8 1 1 1"
    "| 31 6 4 6 3 34 1 1 0 | 31 6 4 7 2 2 1 1 -1",  # electric piano
    (4, 30, 31): "5 | 31 13 5 8 4 24 0 1 0 | 31 7 4 9 2 0 0 1 0"
    "| 31 17 8 8 7 32 0 3 0 | 31 9 5 9 3 8 0 1 0",  # bass
    (5, 32, 33): "3 | 31 0 0 9 0 40 0 2 0 | 31 0 0 10 0 5 0 1 0"
    "| 31 16 0 9 6 36 0 3 0 | 31 0 0 10 0 9 0 2 2",  # electric organ
    (6, 34, 35): "4 | 22 0 0 5 0 34 0 3 0 | 19 0 0 6 0 4 0 1 0"
    "| 22 0 0 5 0 36 0 4 1 | 18 0 0 6 0 9 0 2 -2",  # pipe organ
    (7, 36, 37): "5 | 20 10 0 7 2 42 0 1 0 | 17 0 0 8 0 0 0 1 0"
    "| 24 18 0 8 10 30 0 2 0 | 18 14 0 8 5 22 0 2 0 | 2 18 1300 50 0 1",  # flute
    (8, 38, 50): "3 | 24 0 0 7 0 33 0 1 0 | 19 0 0 9 0 6 0 3 0"
    "| 24 0 0 7 0 34 0 1 0 | 19 0 0 9 0 6 0 1 0",  # oboe
    (9, 39): "4 | 22 6 0 7 1 32 0 2 0 | 18 0 0 9 0 2 0 1 0"
    "| 22 0 0 7 0 44 0 4 0 | 18 0 0 9 0 14 0 1 0",  # clarinet
    (10, 40, 41): "0 | 31 16 8 5 8 38 1 7 0 | 31 6 5 5 2 2 1 1 0"
    "| 31 0 0 5 0 127 0 1 0 | 31 12 9 5 5 14 1 4 0",  # vibraphone
    (12, 47): "1 | 31 6 4 3 4 30 1 7 3 | 31 8 5 4 3 4 1 2 0"
    "| 31 7 4 3 4 36 1 5 -3 | 31 6 4 4 3 4 1 1 1",  # bell
    (14, 55): "0 | 31 0 0 8 0 48 0 8 0 | 24 0 0 9 0 4 0 4 0"
    "| 31 0 0 8 0 127 0 1 0 | 31 0 0 9 0 127 0 1 0 | 0 1 4500 127 0 15",  # chirp
    (15,): "0 | 31 0 0 5 0 50 0 2 0 | 22 0 2 6 0 2 0 2 0"
    "| 31 0 0 5 0 127 0 1 0 | 31 0 0 6 0 127 0 1 0 | 0 1 100 -127 0 15",  # falling
    (16, 54): "3 | 31 0 0 5 0 38 0 2 0 | 22 0 0 6 0 2 0 1 0"
    "| 31 0 0 5 0 40 0 3 3 | 22 0 0 6 0 12 0 2 3 | 2 1 700 127 0 15",  # siren
    (17,): "7 | 31 0 0 6 0 20 0 0 0 | 20 0 0 7 0 4 0 0 0"
    "| 31 0 0 6 0 18 0 1 3 | 20 0 0 7 0 8 0 0 -3",  # engine
    (18, 19): "6 | 31 12 6 7 5 20 0 3 0 | 31 8 8 8 3 2 0 1 0"
    "| 31 10 6 7 5 24 0 5 3 | 31 8 8 8 3 8 0 2 -3 | 0 1 2500 -127 0 15",  # laser
    (20,): "0 | 31 0 0 15 0 127 0 1 0 | 31 0 0 15 0 127 0 1 0"
    "| 31 0 0 15 0 127 0 1 0 | 31 0 0 15 0 0 0 1 0",  # sine
    (29, 43, 44, 48): "4 | 31 12 5 6 4 28 1 3 0 | 31 9 6 6 2 2 1 1 0"
    "| 31 10 5 6 4 34 1 1 1 | 31 9 6 6 2 7 1 1 1",  # plucked
    (42, 51, 56, 59): "0 | 31 22 12 8 10 28 1 5 0 | 31 15 12 7 6 0 1 1 0"
    "| 31 20 12 8 10 40 1 7 0 | 31 18 14 8 8 10 1 3 0",  # mallet
    (52, 60): "3 | 31 20 10 6 9 22 0 1 0 | 31 12 10 6 4 0 0 0 0"
    "| 31 17 10 6 8 30 0 2 3 | 31 13 10 6 5 5 0 1 -3",  # drum
    (58, 61): "7 | 31 0 0 4 0 0 0 15 0 | 31 16 14 8 5 3 0 1 0"
    "| 31 22 12 8 10 26 0 1 0 | 31 18 14 8 8 3 0 0 0",  # snare
}
_PIANO = "4 | 31 6 3 4 3 31 2 1 0 | 31 9 5 7 2 2 1 1 0 | 31 11 5 4 5 38 2 4 1 | 31 9 5 7 3 7 1 1 2"
"""Every number that is not listed above is a piano."""
_TWO_PAIRS = 4


def preset(number: int) -> Voice:
    patch = next((patch for numbers, patch in _PRESETS.items() if number in numbers), _PIANO)
    (feedback,), *groups = ([int(n) for n in part.split()] for part in patch.split("|"))
    lfo = groups[4] if groups[4:] else []
    rows = [Common(feedback * 8 + _TWO_PAIRS, 15, *lfo), *(Operator(*row) for row in groups[:4])]
    return tuple(value for column in zip(*rows, strict=True) for value in column)


class Bank(dict[int, Voice]):
    """The voices by number: the presets, until a program replaces them."""

    def __missing__(self, number: int) -> Voice:
        return self.setdefault(number, preset(number))
