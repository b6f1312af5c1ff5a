"""Says how many random inputs a test takes."""

import os

is_long = False
"""conftest.py sets this if pytest was given --long."""


def rounds(count):
    """Only --long takes them all. N88PY_ROUNDS multiplies the count, to look further for faults."""
    return max(1, round(count * float(os.getenv("N88PY_ROUNDS", 1 if is_long else 0.2))))
