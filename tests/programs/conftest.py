from pathlib import Path

import pytest

from tests.open_machine import OpenMachine

PROGRAMS = Path(__file__).parents[2] / "programs"


@pytest.fixture
def start():
    """Runs a bundled program for a moment. `keys` are typed first."""

    def start(name, keys="", seconds=0.3, drive=1):
        machine = OpenMachine(drives={drive: PROGRAMS})
        machine.load(PROGRAMS / f"{name}.BAS")
        machine.type(keys)
        machine.run(seconds=seconds)
        return machine

    return start
