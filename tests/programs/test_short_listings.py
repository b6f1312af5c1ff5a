"""SWING and BOUNCE fit on a page, and agree with their laboratories."""

import numpy as np
import pytest

from tests.programs.using import PROGRAMS, bobs, picture

SHORT = ["SWING", "BOUNCE"]


@pytest.mark.parametrize("name", SHORT)
def test_it_fits_on_a_page(name):
    lines = (PROGRAMS / f"{name}.BAS").read_text("utf-8").splitlines()
    assert len(lines) <= 60 and max(len(line.encode("cp932")) for line in lines) < 80


@pytest.mark.parametrize("name", SHORT)
def test_it_shows_several_frames_a_second_at_period_speed(start, name):
    machine = start(name, seconds=2, speed="period")
    before = machine["NOW"]
    machine.run(seconds=4)
    assert (machine["NOW"] - before) * 56.42 / 4 > 3


def test_swing_takes_the_same_steps_as_the_laboratory(start):
    swing, laboratory = start("SWING", seconds=3), start("PENDULUM", seconds=2.9)
    while laboratory["STEPS"] < round(swing["T"] * 100):
        laboratory.run(until="*ADVANCE")
    assert bobs(swing) == bobs(laboratory)


def test_swing_draws_the_bobs_where_they_are(start):
    machine = start("SWING", seconds=1)
    machine.run(until="*FRAME")
    theta1, _, theta2, _ = bobs(machine)
    first = 212 + 184j + 64j * np.exp(-1j * theta1)
    second = first + 32j * np.exp(-1j * theta2)
    assert [picture(machine)[round(at.imag), round(at.real)] for at in (first, second)] == [5, 6]


@pytest.mark.parametrize("e", ["1", ".6#"])
def test_bounce_gives_the_same_velocities_as_the_laboratory(edited, e):
    bounce = edited("BOUNCE", {"E=1": f"E={e}"})
    laboratory = edited(
        "COLLIDE",
        {"E=1": f"E={e}", "XMAX=4.31#:YMAX=3.83#": "XMAX=6.3#:YMAX=3.2#"},
        spheres=[(3, 0.6, 1.2, 1.5, 1.5, 0), (1, 0.4, 5, 2, -1, 0)],
    )
    for machine in (bounce, laboratory):
        machine.run(seconds=1.4)
    velocities = np.array([bounce["V1()"][:2], bounce["V2()"][:2]])
    assert laboratory["HITS"] == 1
    assert velocities == pytest.approx(np.array(laboratory["V()"])[:2, :2], abs=1e-14)
