"""How the PC-8801 differs from the PC-98, as data."""

from collections.abc import Mapping
from typing import NamedTuple


class Model(NamedTuple):
    name: str
    statements_per_second: int
    """The period speed: an estimate."""
    messages: Mapping[int, str]
    """Error messages that are not the PC-98's."""
    notices: Mapping[int, bytes]
    """What an overflow (6) or a division by zero (11) prints before the program goes on."""
    double_maths: bool
    """SIN, SQR and their kin give a double for a double."""
    documented_rnd: bool
    beep_pitch: int


PC98 = Model(
    name="pc98",
    statements_per_second=4000,
    messages={},
    notices={6: b"OV", 11: b"/0"},
    double_maths=True,
    documented_rnd=False,
    beep_pitch=2000,
)
PC88 = Model(
    name="pc88",
    statements_per_second=800,
    messages={
        11: "Division by zero",
        27: "Tape read ERROR",
        51: "Internal error",
        58: "Sequential after PUT",
        60: "File not OPEN",
        63: "Disk not mounted",
        65: "File already exists",
        67: "Disk already mounted",
        72: "Deleted record",
        74: "Unprintable error",
        **dict.fromkeys((24, 25, 28, 66), "?"),
    },
    notices={6: b"Overflow", 11: b"Division by zero"},
    double_maths=False,
    documented_rnd=True,
    beep_pitch=2400,
)
MODELS = {model.name: model for model in (PC98, PC88)}
