"""The first things that a reader changes in the four listings."""

import itertools
import math

import numpy as np
import pytest

from tests.programs.physics import SPHERES, Pendulum, smooth_spheres
from tests.programs.using import bobs, picture, press, table

SINGLE = 1e-4
"""A constant without # has seven digits, and the motion magnifies the difference."""
PAIR = [(3, 0.6, 1.2, 1.5, 1.5, 0), (1, 0.4, 5, 2, -1, 0)]
"""These are BOUNCE's own spheres."""


def changed(rows, row, column, value):
    table = np.array(rows, float)
    table[row, column] = value
    return table.tolist()


def crowd(count, radius):
    """So many spheres, all typed at one place."""
    return [(1 + n % 3, radius, 2, 2, n % 5 - 2, n % 3 - 1) for n in range(count)]


@pytest.mark.parametrize("name", ["SWING", "PENDULUM"])
@pytest.mark.parametrize(
    ("old", "new", "pendulum"),
    [
        ("M1=2", "M1=50", Pendulum(m1=50)),
        ("M2=1", "M2=.1", Pendulum(m2=0.1)),
        ("L1=2", "L1=.5#", Pendulum(l1=0.5)),
        ("L2=1", "L2=12", Pendulum(l2=12)),
        ("TH1=2", "TH1=3.14", Pendulum(start=(3.14, 0, 1, 0))),
        ("W2=0", "W2=-5", Pendulum(start=(2, 0, 1, -5))),
        ("G=9.8#", "G=1.62", Pendulum(g=1.62)),
        ("G=9.8#", "G=0", Pendulum(g=0)),
        ("DT=.01#", "DT=.001#", Pendulum(dt=0.001)),
        ("DT=.01#", "DT=.001", Pendulum(dt=0.001)),
        ("DT=.01#", "DT=.05", Pendulum(dt=0.05)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.long("PENDULUM")
def test_a_pendulum_swings_as_edited_in_real_time(edited, name, old, new, pendulum):
    machine = edited(name, {old: new})
    machine.run(seconds=0.6)
    steps = round(machine["T"] / pendulum.dt) if name == "SWING" else machine["STEPS"]
    assert steps * pendulum.dt == pytest.approx(0.6, abs=0.06)
    assert bobs(machine) == pytest.approx(pendulum.by_the_blog(steps), abs=SINGLE)
    assert {5, 6} <= set(np.unique(picture(machine)[:, :414]))  # Both bobs are in the picture.


@pytest.mark.parametrize(
    ("old", "new", "rows", "options"),
    [
        ("M1=3", "M1=1000", changed(PAIR, 0, 0, 1000), {}),
        ("M2=1", "M2=2.5", changed(PAIR, 1, 0, 2.5), {}),
        ("R1=.6#", "R1=1.1", changed(PAIR, 0, 1, 1.1), {}),
        ("R2=.4#", "R2=.05#", changed(PAIR, 1, 1, 0.05), {}),
        ("P2(Y)=2", "P2(Y)=1.6", changed(PAIR, 1, 3, 1.6), {}),
        ("V1(X)=1.5#", "V1(X)=8.1", changed(PAIR, 0, 4, 8.1), {}),
        ("E=1", "E=0", PAIR, {"e": 0}),
        ("G=0", "G=9.8", PAIR, {"g": 9.8}),
        ("DT=.005#", "DT=.001", PAIR, {"dt": 0.001}),
        ("DT=.005#", "DT=.02#", PAIR, {"dt": 0.02}),
        ("WALL(X)=6.3#", "WALL(X)=12", PAIR, {"box": (12, 3.2)}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_two_spheres_move_as_edited_in_real_time(edited, old, new, rows, options):
    machine = edited("BOUNCE", {old: new})
    machine.run(seconds=1.6)
    options = {"dt": 0.005, "box": (6.3, 3.2), "parting": False, **options}
    expected, _ = smooth_spheres(rows, round(machine["T"] / options["dt"]), **options)
    motion = [machine[f"P{n}()"][:2] + machine[f"V{n}()"][:2] for n in (1, 2)]
    assert machine["T"] == pytest.approx(1.6, abs=0.04)
    assert np.array(motion) == pytest.approx(expected, abs=SINGLE)


def test_a_sphere_that_starts_in_a_wall_comes_out_of_it(edited):
    machine = edited("BOUNCE", {"R1=.6#": "R1=1.4", "V1(X)=1.5#": "V1(X)=-1"})
    machine.run(seconds=0.5)
    assert machine["P1()"][0] == pytest.approx(1.7, abs=0.03)


@pytest.mark.parametrize(
    ("changes", "rows", "options"),
    [
        pytest.param({}, changed(SPHERES, 0, 0, 5000), {}, id="heavy"),
        pytest.param({}, changed(SPHERES, 7, 0, 0.01), {}, id="light"),
        pytest.param({}, changed(SPHERES, 0, 1, 0.875), {}, id="larger"),
        pytest.param({}, changed(SPHERES, 7, 1, 0.004), {}, id="tiny"),
        pytest.param({}, [*SPHERES, (5, 0.3, 0.5, 2, 2, 1)], {}, id="a ninth"),
        pytest.param({}, SPHERES[:1], {}, id="only one"),
        pytest.param({"E=1": "E=.85"}, SPHERES, {"e": 0.85}, id="e"),
        pytest.param({"G=0": "G=9.8"}, SPHERES, {"g": 9.8}, id="gravity"),
        pytest.param({"DT=.005#": "DT=.002"}, SPHERES, {"dt": 0.002}, id="short dt"),
        pytest.param({"DT=.005#": "DT=.02#"}, SPHERES, {"dt": 0.02}, id="long dt"),
        pytest.param({"XMAX=4.31#": "XMAX=9"}, SPHERES, {"box": (9, 3.83)}, id="box"),
    ],
)
@pytest.mark.long("heavy", "light", "larger", "tiny", "only one", "short dt", "long dt", "box")
def test_the_spheres_move_as_edited_in_real_time(edited, changes, rows, options):
    machine = edited("COLLIDE", changes, rows)
    press(machine, "v", seconds=1)
    press(machine, "p")
    expected, hits = smooth_spheres(rows, machine["STEPS"], **options)
    motion = np.hstack([np.array(machine[name])[: len(rows), :2] for name in ("P()", "V()")])
    assert machine["STEPS"] * options.get("dt", 0.005) == pytest.approx(1, abs=0.04)
    assert motion == pytest.approx(expected, abs=SINGLE) and machine["HITS"] == hits


@pytest.mark.parametrize(
    "rows",
    [
        crowd(20, 0.3),
        changed(SPHERES, 0, 1, 1.5),
        crowd(1, 1.915),
        [*SPHERES, (1, 0.2, 9, -1, 1, 1)],
    ],
    ids=["twenty", "large", "as high as the box", "outside"],
)
def test_spheres_make_room_for_each_other_and_all_are_drawn(edited, rows):
    machine = edited("COLLIDE", spheres=rows)
    press(machine, "prvv")
    centres, radii = np.array(machine["P()"])[: len(rows), :2], np.array(rows)[:, 1:2]
    assert (radii <= centres).all() and (centres + radii <= (4.3100001, 3.8300001)).all()
    for i, j in itertools.combinations(range(len(rows)), 2):
        assert math.dist(centres[i], centres[j]) >= radii[i] + radii[j]
    area = (picture(machine)[8:392, 8:440] > 0).sum() / 100**2
    assert area == pytest.approx(math.pi * (radii**2).sum(), rel=0.06)
    assert press(machine, "p", seconds=0.5) == "paused"


@pytest.mark.parametrize(
    ("name", "changes", "rows", "message"),
    [
        ("SWING", {"L2=1": "L2=0"}, None, "must be positive"),
        ("SWING", {"W1=0": "W1=1E5"}, None, "Try a smaller DT"),
        ("PENDULUM", {"DT=.01#": "DT=0"}, None, "must be positive"),
        ("BOUNCE", {"E=1": "E=2"}, None, "E from 0 to 1"),
        ("BOUNCE", {"R1=.6#": "R1=2"}, None, "does not fit in the box"),
        ("COLLIDE", {"DT=.005#": "DT=0"}, None, "must be positive"),
        ("COLLIDE", {"MODEL%=1": "MODEL%=4"}, None, "must be 1, 2 or 3"),
        ("COLLIDE", {}, crowd(21, 0.1), "The limit is 20 spheres."),
        ("COLLIDE", {}, [], "at least one sphere"),
        ("COLLIDE", {}, changed(SPHERES, 2, 1, 2), "Sphere 3 is too large for the box."),
        ("COLLIDE", {}, crowd(2, 1.5), "There is no room in the box for sphere 2."),
        ("COLLIDE", {}, changed(SPHERES, 1, 0, 0), "Sphere 2 must have a positive mass"),
        ("COLLIDE", {}, [(1, 0.2, 1, 1, 1), *SPHERES], "needs six numbers"),
        ("COLLIDE", {}, changed(SPHERES, 0, 4, 1e30), "grown too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_impossible_edit_gets_a_plain_message(edited, name, changes, rows, message):
    machine = edited(name, changes, rows)
    assert machine.run(seconds=5) == "ended" and message in machine.text()


@pytest.mark.parametrize(
    ("name", "value", "options"),
    [("G", 1.62, {"g": 1.62}), ("M1", 9, {"m1": 9}), ("DT", 0.002, {"dt": 0.002})],
)
def test_the_pendulum_begins_anew_when_a_constant_changes_in_its_run(
    edited, tmp_path, name, value, options
):
    machine = edited("PENDULUM")
    machine.run(seconds=0.3)
    machine[name] = value
    machine.run(seconds=0.3)
    press(machine, " c")
    rows = table(tmp_path / "PEND1.CSV")[1]
    pendulum = Pendulum(start=rows[0, 1:5], **options)
    assert rows[-1, 1:5] == pytest.approx(pendulum.by_the_blog(len(rows) - 1))
    assert rows[-1, 1:5] == pytest.approx(bobs(machine))
    assert rows[-1, 0] == pytest.approx(0.3, abs=0.04)
    press(machine, "r")
    assert machine[name] == value
    assert f"{pendulum.m1:8.3f}   1.000" in machine.text()


@pytest.mark.parametrize(("name", "value"), [("E", 0.25), ("G", 5), ("DT", 0.002)])
def test_the_spheres_file_starts_where_a_constant_changed(edited, tmp_path, name, value):
    machine = edited("COLLIDE")
    machine.run(seconds=0.3)
    machine[name] = value
    machine.run(seconds=0.3)
    press(machine, "pc")
    rows = table(tmp_path / "COLL1.CSV")[1]
    assert rows[-1, 0] - rows[0, 0] == pytest.approx(0.3, abs=0.04)
    assert rows[-1, 5:7] == pytest.approx(machine["P()"][0][:2])
    assert f"Restitution e     {machine['E']:.2f}" in machine.text()


@pytest.mark.parametrize(
    ("name", "change", "pause"), [("PENDULUM", "TH1", " "), ("COLLIDE", "P()", "p")]
)
def test_no_file_is_written_of_a_motion_that_never_happened(edited, tmp_path, name, change, pause):
    machine = edited(name)
    machine.run(seconds=0.3)
    machine[change] = np.array(machine[change]) + 0.01
    press(machine, pause + "c")
    assert "No file: the run was edited" in machine.text()
    assert not list(tmp_path.glob("*.CSV"))


@pytest.mark.parametrize(
    ("name", "variable", "shown"), [("BOUNCE", "E", "e = 0.50"), ("SWING", "M1", "m1 =   0.500")]
)
def test_a_short_listing_shows_a_constant_that_changes_in_its_run(edited, name, variable, shown):
    machine = edited(name)
    machine.run(seconds=0.1)
    machine[variable] = 0.5
    machine.run(seconds=0.1)
    assert shown in machine.text()
