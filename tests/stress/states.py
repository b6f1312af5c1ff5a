"""Hostile states: a real one, with some of its values or bytes changed."""

import copy
import random
from functools import cache
from pathlib import Path

from n88py.storage import state_files

SAMPLE = Path(__file__).parents[1] / "states/format-1.n88s"
NUMBERS = [-1, 0, 1, 2, 3, 4, 15, 16, 24, 25, 39, 40, 79, 80, 199, 255, 256, 399, 400, 639, 640]
NUMBERS += [1023, 32767, 65534, 65535, 65536, 0x10000 + 7, 0x1FFFF, 0xA0000, 1 << 40, -(1 << 63)]
OTHERS = [None, True, False, 0.5, 1e-50, 1e38, 1e300, float("nan"), float("inf"), [], {}, [0, 0]]
OTHERS += ["", "A$", "A%()", "../X", "SCRN:", "\x81", "\x1b[", "漢", "A" * 300]
PROBE = (
    'PRINT "A漢";TAB(70);A#;B$(1):LINE(-9,-9)-(700,500),,BF:PAINT(1,1):PSET STEP(1,1):DRAW "R9T9,9"'
    ':GET@(0,0)-(9,9),S%:PUT@(630,190),S%:POKE &HC000,PEEK(&HF400):PLAY "MBC":LSET F$="Z":CLS 3'
)
"""This uses much of what native code trusts."""


@cache
def sample():
    return state_files.unpack(SAMPLE.read_bytes(), "")


def mutate(chance, holder, outside):
    """Changes one value, somewhere below a dictionary or a list."""
    key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    value = holder[key]
    if isinstance(value, dict | list) and value and chance.random() < 0.95:
        holder[key] = copy.copy(value)
        mutate(chance, holder[key], outside)
    elif chance.random() < 0.2:
        holder[key] = chance.choice([*NUMBERS, *OTHERS, str(outside)])
    elif isinstance(value, bool):
        holder[key] = not value
    elif isinstance(value, bytes | str | list) and value:
        at = chance.randrange(len(value))
        noise = chance.randbytes(50) if isinstance(value, bytes) else value[::-1]
        holder[key] = (
            value[:at] + noise[: len(value) - at] + value[at + chance.choice([50, 50, 1]) :]
        )
    else:
        holder[key] = chance.choice(NUMBERS)


def state_for(seed, outside):
    """`outside` is a file that is on no drive, and which the state may name."""
    chance = random.Random(seed)
    if seed % 8 == 7:
        data = bytearray(SAMPLE.read_bytes())
        at = chance.choice([chance.randrange(len(data)), -chance.randint(2, 400)])
        data[at : at + chance.choice([1, 1, 9999])] = chance.randbytes(1)
        return bytes(data)
    state = dict(sample())
    part = chance.choice(["basic", "computer", "computer", None])
    for _ in range(chance.randint(1, 2)):
        if part:
            state[part] = dict(state[part]) if isinstance(state[part], dict) else {"": 0}
        mutate(chance, state[part] if part else state, outside)
    return state_files.pack(state, b"", "")
