import csv
import math
import re

import pytest

from n88py import Machine

RESULTS = ("THETA1=", "OMEGA1=", "THETA2=", "OMEGA2=")
DEFAULTS = ",,,,,,,"
AFTER_ONE_STEP = [1.999588678305, -0.041132169473, 0.999619834555, -0.038016544488]


def form(answers):
    return "\r" + answers.replace(",", "\r") + "\r"


def results(machine):
    lines = machine.text().splitlines()
    return [
        float(line[7:].replace("D", "E")) for n in RESULTS for line in lines if line.startswith(n)
    ]


@pytest.mark.parametrize(
    ("values", "steps", "expected"),
    [
        (DEFAULTS, 1, AFTER_ONE_STEP),
        (DEFAULTS, 100, [-0.170392983588, -2.703421890604, 0.459805763948, -5.898362609472]),
        (DEFAULTS, 1000, [-0.309358482266, 3.821551684986, 14.404180589184, 1.551485285476]),
        ("1,1.5,.5,1,3,2.5,-1,0", 500,
            [0.493228700734, 3.551457379559, 0.127002978041, -1.559463748618]),
    ],
)  # fmt: skip
def test_agrees_with_the_blogs_script(start, values, steps, expected):
    machine = start("PENDULUM", "t" + form(f"{values},{steps}"), seconds=20)
    assert results(machine) == pytest.approx(expected, abs=1e-6)
    assert machine.pc.clock.elapsed() == pytest.approx(steps / 100, abs=0.1)


def test_answers_are_read_in_double_precision(start):
    assert start("PENDULUM", form(",,.1,,,,,,")).evaluate("START#(2)") == 0.1


@pytest.mark.parametrize(
    ("position", "wrong", "message"),
    [
        (0, "0", "mass must be positive"),
        (1, "-1", "length must be positive"),
        (2, "pi", "Type a number"),
        (2, "1-2", "Type a number"),
        (2, "1.2.3", "Type a number"),
        (2, "１.5", "Type a number"),
        (3, "1E99", "too large"),
        (4, "-3", "mass must be positive"),
        (5, "0", "length must be positive"),
        (8, "1.5", "whole number"),
    ],
)
def test_a_wrong_answer_is_asked_again(start, position, wrong, message):
    machine = start("PENDULUM", form("," * position + wrong))
    assert message in machine.text()
    machine.type("\r" * (8 - position) + "1\r")
    machine.run(seconds=1)
    assert results(machine) == pytest.approx(AFTER_ONE_STEP, abs=1e-11)


def test_divergence_stops_the_motion_and_offers_the_form(start):
    machine = start("PENDULUM", "t" + form(",,,10,,,,,"), seconds=13)
    assert "diverged" in machine.text()
    assert 1100 < int(re.search(r"after (\d+) steps", machine.text())[1]) < 1200
    machine.type(form(",,,0,,,,,1"))
    machine.run(seconds=1)
    assert results(machine) == pytest.approx(AFTER_ONE_STEP, abs=1e-11)


@pytest.mark.parametrize(("lengths", "dots"), [(",3,0,,,2,0,,", 180), (",6,0,,,2,0,,", 144)])
def test_the_range_widens_for_long_strings(start, lengths, dots):
    machine = start("PENDULUM", form(lengths))
    assert machine.pc.graphics.displayed()[(190 + dots) * 640 + 228 + 3] == 6  # Bob 2, at rest.


def energy(theta1, omega1, theta2, omega2):
    """Of the default bobs, from their heights and Cartesian velocities."""
    first = 2 * omega1 * complex(math.cos(theta1), math.sin(theta1))
    second = first + omega2 * complex(math.cos(theta2), math.sin(theta2))
    height = 2 - 2 * math.cos(theta1)
    return abs(first) ** 2 + abs(second) ** 2 / 2 + 9.8 * (3 * height + 1 - math.cos(theta2))


def state(machine):
    return [machine[name] for name in ("TH1", "W1", "TH2", "W2")]


def press(machine, keys):
    machine.type(keys)
    machine.run(seconds=0.3)


def test_keys_pause_and_step_and_the_energy_is_shown(start):
    machine = start("PENDULUM", seconds=1)
    press(machine, " ")
    steps = machine["STEPS"]
    press(machine, "ss")
    assert machine["STEPS"] == steps + 2
    now, at_first = energy(*state(machine)), energy(2, 0, 1, 0)
    shown = re.findall(r"(?:Energy|Drift) +(\S+)", machine.text())
    assert list(map(float, shown)) == pytest.approx([now, now - at_first], abs=1e-3)
    press(machine, " ")
    assert machine["STEPS"] > steps + 20


def test_escape_leaves_the_form_with_nothing_changed(start):
    machine = start("PENDULUM", " ")
    before = state(machine), machine["START()"]
    press(machine, "\r5\r6\x1b")
    assert "Energy" in machine.text() and (state(machine), machine["START()"]) == before


def test_backspace_corrects_an_answer(start):
    assert start("PENDULUM", form("57\b\b\b3,,,,,,,,"))["M1"] == 3


def test_a_key_writes_the_motion_to_a_new_file(tmp_path):
    (tmp_path / "PEND1.CSV").write_text("mine")
    machine = Machine(drives={1: tmp_path})
    machine.load_demo("pendulum")
    machine.run(seconds=1.2)
    press(machine, " c")
    with (tmp_path / "PEND2.CSV").open() as file:
        rows = [list(map(float, row)) for row in list(csv.reader(file))[1:]]
    assert "Wrote PEND2.CSV" in machine.text() and (tmp_path / "PEND1.CSV").read_text() == "mine"
    assert rows[1][:5] == pytest.approx([0.01, *AFTER_ONE_STEP], abs=1e-11)
    assert rows[-1][:5] == pytest.approx([machine["STEPS"] / 100, *state(machine)])
    assert [row[5] for row in rows] == pytest.approx([energy(*row[1:5]) for row in rows])


def test_a_drive_that_cannot_be_written_stops_nothing(start, tmp_path):
    machine = start("PENDULUM")
    machine.mount(1, tmp_path, read_only=True)
    press(machine, "c")
    assert "Cannot write" in machine.text() and machine["STEPS"] > 40


def test_a_key_toggles_the_trail(start):
    def trail(keys):
        shown = start("PENDULUM", keys, seconds=1).pc.graphics.displayed()
        return sum(dot >= 8 for dot in bytes(shown))

    assert trail("t") == 0 < trail("tt")
