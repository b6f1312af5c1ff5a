"""Chooses the seeds of a test of random inputs."""

import os

import pytest


def seeds(quick, long, step=1):
    """The seeds from `quick` up to `long` need --long. N88PY_SEEDS replaces both numbers."""
    if chosen := os.getenv("N88PY_SEEDS"):
        quick = long = int(chosen)
    return [
        pytest.param(seed, marks=[pytest.mark.long] * (seed >= quick))
        for seed in range(0, long, step)
    ]
