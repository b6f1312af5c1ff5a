"""Starts this checkout's n88py, whether or not another is installed."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
N88PY = [sys.executable, "-m", "n88py"]


def environment():
    return os.environ | {"PYTHONPATH": str(ROOT)}
