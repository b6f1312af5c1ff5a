import re

import pytest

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


def test_a_key_toggles_the_trail(start):
    def trail(keys):
        shown = start("PENDULUM", keys, seconds=1).pc.graphics.displayed()
        return sum(dot >= 8 for dot in bytes(shown))

    assert trail("t") == 0 < trail("tt")
