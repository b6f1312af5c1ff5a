import re
from functools import cache

import pytest

from tests.back_ends import python_only
from tests.open_machine import OpenMachine
from tests.programs.using import PROGRAMS


def loaded(name, drive=1, **options):
    machine = OpenMachine(drives={drive: PROGRAMS}, **options)
    machine.load(PROGRAMS / f"{name}.BAS")
    return machine


@pytest.fixture
def start():
    """Runs a bundled program for a moment. `keys` are typed first."""

    def start(name, keys="", seconds=0.3, **options):
        machine = loaded(name, **options)
        machine.type(keys)
        machine.run(seconds=seconds)
        return machine

    return start


@pytest.fixture(scope="session")
def restart():
    """Works like `start`, but always rewinds the same machine, which has translated the program."""

    @cache
    def first(name):
        machine = loaded(name)
        return machine, machine.states.take()

    def restart(name, keys="", seconds=0.3):
        machine, state = first(name)
        machine.states.restore(state)
        machine.type(keys)
        machine.run(seconds=seconds)
        return machine

    return restart


@pytest.fixture
def edited(tmp_path):
    """Loads a copy of a program, with the first of each old text replaced by the new one.

    `spheres` replaces COLLIDE's rows of DATA. Drive 1 is the test's own folder. The runs are too
    short to repay native code.
    """

    def edited(name, changes=(), spheres=None):
        listing = (PROGRAMS / f"{name}.BAS").read_text("utf-8")
        for old, new in dict(changes).items():
            assert old in listing
            listing = listing.replace(old, new, 1)
        if spheres is not None:
            rows = (",".join(map(str, row)) for row in spheres)
            data = "".join(f"{1200 + 5 * n} DATA {row}\n" for n, row in enumerate(rows))
            listing = re.sub(r"(?m)(^12\d0 DATA .*\n)+", data, listing)
        (tmp_path / "EDITED.BAS").write_text(listing, "utf-8")
        machine = python_only(OpenMachine())
        machine.load(tmp_path / "EDITED.BAS")
        return machine

    return edited
