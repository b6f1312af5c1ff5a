"""What the manual says of the laboratories' labels and variables."""

import pytest

from tests.manual.pages import Page
from tests.programs.physics import Pendulum
from tests.programs.using import bobs


def test_a_typed_row_adds_a_sphere(edited):
    machine = edited("COLLIDE")
    machine.execute(*Page.named("docs/programs.md").blocks("basic"))
    machine.run(until="*FRAME")
    assert (machine["BALLS%"], machine["M()"][8], machine["P()"][8]) == (9, 5, [0.5, 2, 0])


def test_the_labels_list_the_matrix(boot):
    machine = boot()
    machine.load_demo("pendulum")
    machine.execute("LIST *ADVANCE-*ENERGY")
    names = ("A11=", "A12=", "A21=", "A22=", "D1=", "D2=")
    assert all(name in machine.output.getvalue() for name in names)


def test_an_angle_set_from_python_is_the_start_of_both_twins(edited):
    machine = edited("PENDULUM", {"G=9.8#": "G=9.8#:TWIN%=1"})
    machine.run(until="*FRAME")
    machine["TH1"] = 3
    for _ in range(11):
        machine.run(until="*ADVANCE")
    assert bobs(machine) == pytest.approx(Pendulum(start=(3, 0, 1, 0)).by_the_blog(10))
    assert machine["TWIN.TH1"] == pytest.approx(machine["TH1"] + 0.001, abs=1e-4)
