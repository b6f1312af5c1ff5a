import itertools
import math
import re

import numpy as np
import pytest

from tests.programs.physics import SPHERES, smooth_spheres
from tests.programs.using import ESC, form, picture, press, table

OBLIQUE = ".8,.5;2;0,0,0;3,1,0;1;1,2,2;-1,0,2"
HEAD_ON = "1,1;1;0,0,0;1,1,0;1;1,1,0;0,0,0"
BALLS = range(8)
WHITE, YELLOW, GREEN = 15, 11, 14


def velocities(machine):
    lines = [line for line in machine.text().splitlines() if line.startswith(("V1'=", "V2'="))]
    numbers = [number for line in lines for number in line[4:].split()]
    assert all(len(number.partition(".")[2]) >= 9 for number in numbers)
    return [float(number) for number in numbers]


def vector(machine, name, ball):
    return [machine.evaluate(f"{name}#({ball},{axis})") for axis in range(3)]


def energy(machine):
    return sum(
        machine.evaluate(f"M#({ball})") * math.hypot(*vector(machine, "V", ball)) ** 2 / 2
        for ball in BALLS
    )


def motion(machine):
    return np.hstack([np.array(machine[name])[:8, :2] for name in ("P()", "V()")])


def beside(machine, label):
    """The numbers that follow a label in the figure, before the collision and then after it."""
    rows = re.findall(label + r"((?: +-?[\d.]+)+)", machine.text())
    return np.array([row.split() for row in rows], float)


@pytest.mark.parametrize(
    ("answers", "first", "second"),
    [
        ("1;1,1;1;0,0,0;3,0,0;1;2,0,0;-1,0,0", [-1, 0, 0], [3, 0, 0]),
        ("1;" + OBLIQUE, [2.866666667, .733333333, -.266666667],
            [-.733333333, .533333333, 2.533333333]),
        ("2;" + OBLIQUE, [2.237037037, .640740741, .140740741],
            [.525925926, .718518519, 1.718518519]),
        ("3;" + OBLIQUE, [2.762455277, .738070215, -.219297853],
            [-.886093167, .456953417, 2.686093167]),
        ("2;.5,.25;1;0,0,0;2,0,0;3;1,0,0;0,4,0", [-.25, 2.25, 0], [.75, 3.25, 0]),
        ("1;" + HEAD_ON, [0, 0, 0], [1, 1, 0]),
        ("2;" + HEAD_ON, [0, 0, 0], [1, 1, 0]),
        ("3;" + HEAD_ON, [0, 0, 0], [1, 1, 0]),
        ("2;0,0;1;0,0,0;2,0,0;3;1,0,0;0,0,0", [.5, 0, 0], [.5, 0, 0]),
    ],
)  # fmt: skip
def test_one_collision(restart, answers, first, second):
    assert velocities(restart("COLLIDE", form(answers))) == pytest.approx(first + second, abs=1e-9)


@pytest.mark.parametrize(
    ("position", "wrong", "message"),
    [
        (0, "4", "must be 1, 2 or 3"),
        (0, "1.5", "must be 1, 2 or 3"),
        (1, "1.1,1", "from 0 to 1"),
        (1, "1,-.1", "from 0 to 1"),
        (0, "1-2", "Type a number"),
        (1, "1", "Type 2 numbers"),
        (2, "1E99", "below 1E38"),
        (2, "1E", "Type a number"),
        (3, "0,1-2,0", "Type 3 numbers"),
        (3, "0,,0", "Type 3 numbers"),
        (4, "1,1,0,0", "Type 3 numbers"),
        (2, "0", "must be positive"),
        (5, "-2", "must be positive"),
        (6, "0,0,0", "centres must differ"),
    ],
)
def test_a_wrong_answer_is_asked_again(restart, position, wrong, message):
    answers = ("1;" + HEAD_ON).split(";")
    machine = restart("COLLIDE", form(";".join([*answers[:position], wrong])))
    assert message in machine.text()
    press(machine, "\r".join(answers[position:]) + "\r")
    assert velocities(machine) == [0, 0, 0, 1, 1, 0]


def test_return_alone_keeps_the_last_answer(restart):
    machine = restart("COLLIDE", form("1;" + HEAD_ON) + "x" + form(";;;;2, 2 ,0;;;"))
    assert velocities(machine) == [0, 0, 0, 2, 2, 0]
    assert "apart" not in machine.text()


def test_keys_try_each_model_on_the_same_case(restart):
    expected = {
        model: velocities(restart("COLLIDE", form(f"{model};{OBLIQUE}"))) for model in "231"
    }
    machine = restart("COLLIDE", form("1;" + OBLIQUE))
    for model in "231":
        press(machine, model)
        assert f"Model {model}" in machine.text()
        assert velocities(machine) == expected[model]
    assert press(machine, ESC) == "ended"


def test_energy_and_momentum_stand_beside_the_figure(restart):
    machine = restart("COLLIDE", form("2;.5,.25;1;0,0,0;2,0,0;3;1,0,0;0,4,0"))
    assert beside(machine, "of sphere 1").tolist() == [[-2, 0], [0.25, 2.25]]  # N points to -x.
    assert beside(machine, "of sphere 2").tolist() == [[0, 4], [-0.75, 3.25]]
    after = (0.25**2 + 2.25**2) / 2 + 3 * (0.75**2 + 3.25**2) / 2
    assert beside(machine, "Kinetic energy").tolist() == [[26], [after]]
    assert beside(machine, "x,y,z").tolist() == [[2, 12, 0]] * 2


@pytest.mark.parametrize("axes", ["1,0,0;3,4,0", "0,0,1;0,4,3"], ids=["along x", "along z"])
def test_the_figure_draws_each_velocity_and_its_parts(restart, axes):
    """A speed of 5 is 80 dots long. Sphere 1 hands its 3 along the normal to sphere 2."""
    centre, velocity = axes.split(";")
    dots = picture(restart("COLLIDE", form(f"1;1,1;1;0,0,0;{velocity};1;{centre};0,0,0")))
    before, after, other = 100, 420, 540  # These are the centres, at y = 144.
    assert dots[144 - 64, before + 48] == dots[144 - 64, after] == dots[144, other + 48] == WHITE
    assert (dots[144, before + 48], dots[144 - 64, before]) == (GREEN, YELLOW)
    assert not np.isin(dots[:, 170:310], [WHITE, GREEN, YELLOW])[:140].any()


def test_spheres_at_rest_get_a_figure(restart):
    machine = restart("COLLIDE", form("2;1,1;1;0,0,0;0,0,0;1;0,0,1;0,0,0"))
    assert velocities(machine) == [0] * 6 and beside(machine, "energy").tolist() == [[0], [0]]


def test_the_form_says_when_model_3_changes_the_momentum(restart):
    machine = restart("COLLIDE", form("3;" + OBLIQUE))
    before, after = beside(machine, "x,y,z").tolist()
    assert before == [5, 2, 2] != after and "can change the momentum" in machine.text()


def test_the_form_says_what_makes_no_sense(restart):
    text = restart("COLLIDE", form("1;1,.5;;;-5,0,0;;;")).text()
    assert "moving apart" in text and "u has no effect" in text


def test_escape_leaves_the_form(restart):
    machine = restart("COLLIDE", "\r2\r.5,.5\r7" + ESC)
    assert "Kinetic energy" in machine.text()
    assert [machine[name] for name in ("MODEL%", "E#", "U#")] == [1, 1, 1]


def test_the_panel_names_the_model_and_adds_up_the_momentum(restart):
    machine = restart("COLLIDE")
    assert "smooth spheres" in machine.text() and "no effect" in machine.text()
    press(machine, "2")
    assert "two tangents" in machine.text() and "no effect" not in machine.text()
    press(machine, "p")
    x, y, _ = np.array(machine["M()"][:8]) @ np.array(machine["V()"][:8])
    assert f"x{x:8.3f}    y{y:8.3f}" in machine.text()


@pytest.mark.parametrize(("keys", "dots"), [("", 40), ("v", 120), ("vv", None)])
def test_an_arrow_is_the_velocity_or_the_momentum(restart, keys, dots):
    machine = restart("COLLIDE", keys, seconds=0.1)
    press(machine, "p")
    (x, y, _), (vx, vy, _) = machine["P()"][0], machine["V()"][0]
    column, row = (round(8 + 100 * p + (dots or 40) * v) for p, v in ((x, vx), (y, vy)))
    assert (picture(machine)[row - 1 : row + 2, column] == WHITE).any() == bool(dots)


def test_huge_numbers_get_a_message(restart):
    machine = restart("COLLIDE", form("1;1,1;1;0,0,0;1E30,0,0;1;1,0,0;0,0,0"))
    assert "too large" in machine.text()


def test_the_form_leaves_the_animation_alone(restart):
    machine = restart("COLLIDE", form("3;" + OBLIQUE) + "x")
    assert "Kinetic energy" in machine.text()
    assert [machine.evaluate(name) for name in ("MODEL%", "E#", "U#")] == [1, 1, 1]


def test_energy_holds_and_no_sphere_sticks_or_escapes(restart):
    machine = restart("COLLIDE")
    at_first = energy(machine)
    radii = [machine.evaluate(f"R#({ball})") for ball in BALLS]
    for _ in range(20):
        machine.run(seconds=0.7)
        centres = [vector(machine, "P", ball) for ball in BALLS]
        for (x, y, z), radius in zip(centres, radii, strict=True):
            assert (radius <= x <= 4.31 - radius, radius <= y <= 3.83 - radius, z) == (1, 1, 0)
        for i, j in itertools.combinations(BALLS, 2):
            assert math.dist(centres[i], centres[j]) > radii[i] + radii[j] - 0.03
    assert machine.evaluate("HITS#") > 30
    assert energy(machine) == pytest.approx(at_first, rel=1e-12)
    assert f"{at_first:.9f}" in machine.text()


def test_keys_change_the_model_and_lose_energy(restart):
    machine = restart("COLLIDE")
    at_first = energy(machine)
    press(machine, "32edddejjju")
    assert [machine.evaluate(name) for name in ("MODEL%", "E#", "U#")] == [2, 0.8, 0.8]
    machine.run(seconds=3)
    assert energy(machine) < 0.9 * at_first


def test_keys_give_the_circled_sphere_a_new_velocity(restart):
    machine = restart("COLLIDE", "s\x1c\x1e", seconds=0.2)
    assert vector(machine, "V", 1) == pytest.approx([-0.7 + 0.5, -0.3 - 0.5, 0])
    assert "8.000 kg" in machine.text()
    press(machine, "\x1d\x1f", seconds=0.06)
    assert vector(machine, "V", 1) == pytest.approx([-0.7, -0.3, 0])
    press(machine, " ", seconds=0.04)
    assert math.hypot(*vector(machine, "V", 1)) == pytest.approx(3, rel=1e-6)


def test_the_mouse_picks_a_sphere_and_throws_it(restart):
    machine = restart("COLLIDE", seconds=0.1)
    mouse = machine.pc.mouse
    x, y, _ = (round(8 + 100 * metres) for metres in vector(machine, "P", 1))
    mouse.move(x, y)
    mouse.button(1, True)
    machine.run(seconds=0.02)
    mouse.move(x, y - 100)
    mouse.button(1, False)
    machine.run(seconds=0.02)
    assert vector(machine, "V", 1) == pytest.approx([0, -2, 0], abs=0.1)


def test_keys_pause_step_and_restart(restart):
    machine = restart("COLLIDE", seconds=1)
    press(machine, "p")
    steps = machine["STEPS"]
    press(machine, "nn")
    assert machine["STEPS"] == steps + 2 and "Paused" in machine.text()
    assert motion(machine) == pytest.approx(smooth_spheres(SPHERES, steps + 2)[0])
    press(machine, "r")
    assert motion(machine) == pytest.approx(np.array(SPHERES)[:, 2:]) and machine["HITS"] == 0
    press(machine, "p")
    assert machine["STEPS"] > 20


def test_a_key_writes_the_motion_to_a_new_file(edited, tmp_path):
    (tmp_path / "COLL1.CSV").write_text("mine")
    machine = edited("COLLIDE")
    machine.run(seconds=1)
    press(machine, "pc", seconds=0.5)
    names, rows = table(tmp_path / "COLL2.CSV")
    assert "Wrote COLL2.CSV" in machine.text() and (tmp_path / "COLL1.CSV").read_text() == "mine"
    assert names.startswith("t,energy,px,py,collisions,x1,y1,vx1,vy1,x2,") and names.endswith("vy8")
    steps = machine["STEPS"]
    expected, hits = smooth_spheres(SPHERES, steps)
    momentum = np.array(SPHERES)[:, 0] @ expected[:, 2:]
    assert rows[:, 0] == pytest.approx(np.arange(steps + 1) * 0.005)
    assert rows[-1, 1:] == pytest.approx([energy(machine), *momentum, hits, *expected.flat])


def test_the_file_begins_at_the_last_change(edited, tmp_path):
    machine = edited("COLLIDE")
    machine.run(seconds=0.3)
    press(machine, "d \x1c", seconds=0.5)
    press(machine, "p")
    before = motion(machine)
    press(machine, "c", seconds=0.5)
    _, rows = table(tmp_path / "COLL1.CSV")
    assert 0.25 < rows[0, 0] < 0.4 and rows[-1, 5:] == pytest.approx(before.flatten())
    assert (motion(machine) == before).all()
