"""What a user does with a bundled program, and what the user sees of it."""

import csv
from pathlib import Path

import numpy as np

PROGRAMS = Path(__file__).parents[2] / "programs"
ESC = "\x1b"


def press(machine, keys, seconds=0.2):
    machine.type(keys)
    return machine.run(seconds=seconds)


def form(answers):
    """The keys that open a form and type the answers, which have semicolons between them."""
    return "\r" + answers.replace(";", "\r") + "\r"


def picture(machine):
    return np.frombuffer(bytes(machine.pc.graphics.displayed()), np.uint8).reshape(400, 640)


def table(path):
    """The names of a CSV file's columns, and its rows of numbers."""
    with path.open() as file:
        names, *rows = csv.reader(file)
    return ",".join(names), np.array(rows, float)


def bobs(machine):
    return [machine[name] for name in ("TH1", "W1", "TH2", "W2")]
