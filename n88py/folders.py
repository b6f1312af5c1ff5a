"""The folders that n88py keeps for the user. No BASIC program may reach them."""

import os
import sys
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def in_page() -> bool:
    """A web page has no command line, and its visitors see none of its paths."""
    return sys.platform == "emscripten"


def data() -> Path:
    if chosen := os.getenv("N88PY_DATA"):
        return Path(chosen).absolute()
    return user_data_path("n88py", appauthor=False)


def cache() -> Path:
    return user_cache_path("n88py", appauthor=False)
