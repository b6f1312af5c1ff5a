import itertools
import math

import numpy as np
import pytest

OBLIQUE = ".8,.5;2;0,0,0;3,1,0;1;1,2,2;-1,0,2"
HEAD_ON = "1,1;1;0,0,0;1,1,0;1;1,1,0;0,0,0"
BALLS = range(8)


def form(answers):
    return "\r" + answers.replace(";", "\r") + "\r"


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


def press(machine, keys):
    machine.type(keys)
    machine.run(seconds=0.02 * (len(keys) + 1))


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
def test_one_collision(start, answers, first, second):
    assert velocities(start("COLLIDE", form(answers))) == pytest.approx(first + second, abs=1e-9)


@pytest.mark.parametrize(
    ("position", "wrong", "message"),
    [
        (0, "4", "must be 1, 2 or 3"),
        (0, "1.5", "must be 1, 2 or 3"),
        (1, "1.1,1", "from 0 to 1"),
        (1, "1,-.1", "from 0 to 1"),
        (0, "1-2", "Type a number"),
        (1, "1", "Type 2 numbers"),
        (2, "1E99", "too large"),
        (2, "1E", "Type a number"),
        (3, "0,1-2,0", "Type 3 numbers"),
        (4, "1,1,0,0", "Type 3 numbers"),
        (2, "0", "must be positive"),
        (5, "-2", "must be positive"),
        (6, "0,0,0", "centres must differ"),
    ],
)
def test_a_wrong_answer_is_asked_again(start, position, wrong, message):
    answers = ("1;" + HEAD_ON).split(";")
    answers.insert(position, wrong)
    machine = start("COLLIDE", form(";".join(answers)))
    assert message in machine.text()
    assert velocities(machine) == [0, 0, 0, 1, 1, 0]


def test_return_alone_keeps_the_last_answer(start):
    machine = start("COLLIDE", form("1;" + HEAD_ON) + "x" + form(";;;;2, 2 ,0;;;"))
    assert velocities(machine) == [0, 0, 0, 2, 2, 0]
    assert "apart" not in machine.text()


def test_the_form_says_what_makes_no_sense(start):
    text = start("COLLIDE", form("1;1,.5;;;-5,0,0;;;")).text()
    assert "moving apart" in text and "u has no effect" in text


def test_escape_leaves_the_form(start):
    machine = start("COLLIDE", "\r2\r.5,.5\r7\x1b")
    assert "Kinetic energy" in machine.text()
    assert [machine[name] for name in ("MODEL%", "E#", "U#")] == [1, 1, 1]


def test_the_panel_names_the_model_and_adds_up_the_momentum(start):
    machine = start("COLLIDE")
    assert "smooth spheres" in machine.text() and "u has no effect" in machine.text()
    press(machine, "2")
    assert "two tangents" in machine.text() and "no effect" not in machine.text()
    machine.run(until="*FIGURES")
    machine.run(until="*FRAME")
    x, y, _ = np.array(machine["M()"][:8]) @ np.array(machine["V()"][:8])
    assert f"x{x:8.3f}  y{y:8.3f}" in machine.text()


@pytest.mark.parametrize(("keys", "dots"), [("", 40), ("v", 120), ("vv", None)])
def test_an_arrow_is_the_velocity_or_the_momentum(start, keys, dots):
    machine = start("COLLIDE", keys, seconds=0.1)
    machine.run(until="*FRAME")
    (x, y, _), (vx, vy, _) = machine["P()"][0], machine["V()"][0]
    shown = np.frombuffer(bytes(machine.pc.graphics.displayed()), np.uint8).reshape(400, 640)
    column, row = (round(8 + 100 * p + (dots or 40) * v) for p, v in ((x, vx), (y, vy)))
    assert (shown[row, column] == 15) == bool(dots)


def test_huge_numbers_get_a_message(start):
    machine = start("COLLIDE", form("1;1,1;1;0,0,0;1E30,0,0;1;1,0,0;0,0,0"))
    assert "too large" in machine.text()


def test_the_form_leaves_the_animation_alone(start):
    machine = start("COLLIDE", form("3;" + OBLIQUE) + "x")
    assert "Kinetic energy" in machine.text()
    assert [machine.evaluate(name) for name in ("MODEL%", "E#", "U#")] == [1, 1, 1]


def test_energy_holds_and_no_sphere_sticks_or_escapes(start):
    machine = start("COLLIDE")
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


def test_keys_change_the_model_and_lose_energy(start):
    machine = start("COLLIDE")
    at_first = energy(machine)
    press(machine, "2dddejj")
    assert [machine.evaluate(name) for name in ("MODEL%", "E#", "U#")] == [2, 0.8, 0.8]
    machine.run(seconds=3)
    assert energy(machine) < at_first


def test_keys_give_the_ringed_sphere_a_new_velocity(start):
    machine = start("COLLIDE", "s\x1c\x1e", seconds=0.2)
    assert vector(machine, "V", 1) == pytest.approx([-0.7 + 0.5, -0.3 - 0.5, 0])
    press(machine, " ")
    assert math.hypot(*vector(machine, "V", 1)) == pytest.approx(3, rel=1e-6)


def test_the_mouse_picks_a_sphere_and_throws_it(start):
    machine = start("COLLIDE", seconds=0.1)
    mouse = machine.pc.mouse
    x, y, _ = (round(8 + 100 * metres) for metres in vector(machine, "P", 1))
    mouse.move(x, y)
    mouse.button(1, True)
    machine.run(seconds=0.02)
    mouse.move(x, y - 100)
    mouse.button(1, False)
    machine.run(seconds=0.02)
    assert vector(machine, "V", 1) == pytest.approx([0, -2, 0], abs=0.1)
