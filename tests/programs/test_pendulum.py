import math
import re

import numpy as np
import pytest

from tests.programs.physics import Pendulum
from tests.programs.using import ESC, bobs, form, picture, press, table

RESULTS = ("THETA1=", "OMEGA1=", "THETA2=", "OMEGA2=")
DEFAULTS = ";;;;;;;"
SPINNING = ";;;10;;;;;"
AFTER_ONE_STEP = [1.999588678305, -0.041132169473, 0.999619834555, -0.038016544488]
GREEN, YELLOW = 7, 6
GRAPH = np.s_[162:271, 476:629]


def results(machine):
    lines = machine.text().splitlines()
    return [
        float(line[7:].replace("D", "E")) for n in RESULTS for line in lines if line.startswith(n)
    ]


def twin(machine):
    return [machine[f"TWIN.{name}"] for name in ("TH1", "W1", "TH2", "W2")]


def shown(machine, label):
    return float(re.search(label + r" +(-?[\d.]+)", machine.text())[1])


@pytest.mark.parametrize(
    ("values", "steps", "expected"),
    [
        (DEFAULTS, 1, AFTER_ONE_STEP),
        (DEFAULTS, 100, [-0.170392983588, -2.703421890604, 0.459805763948, -5.898362609472]),
        (DEFAULTS, 1000, [-0.309358482266, 3.821551684986, 14.404180589184, 1.551485285476]),
        ("1;1.5;.5;1;3;2.5;-1;0", 500,
            [0.493228700734, 3.551457379559, 0.127002978041, -1.559463748618]),
    ],
)  # fmt: skip
@pytest.mark.long("1000", "500")
def test_agrees_with_the_blogs_script(start, values, steps, expected):
    machine = start("PENDULUM", "t" + form(f"{values};{steps}"), seconds=20)
    assert results(machine) == pytest.approx(expected, abs=1e-6)
    assert machine.pc.clock.elapsed() == pytest.approx(steps / 100, abs=0.1)


def test_a_key_changes_to_runge_kutta_and_back(restart):
    machine = restart("PENDULUM", "m")
    assert "method: Runge-Kutta" in machine.text()
    press(machine, form(f"{DEFAULTS};500"), seconds=6)
    expected = [-0.707313419672, -4.201811511898, -0.595267993226, 9.708234664251]
    assert results(machine) == pytest.approx(expected, abs=1e-9)
    assert Pendulum().by_runge_kutta(500) == pytest.approx(expected, abs=1e-9)
    machine = restart("PENDULUM", "mm")
    assert "method: the blog's" in machine.text()
    assert bobs(machine) == pytest.approx(Pendulum().by_the_blog(machine["STEPS"]))


def test_a_key_goes_through_the_time_steps_and_real_time_holds(restart):
    machine = restart("PENDULUM")
    for dt in (0.005, 0.002, 0.001, 0.02, 0.01):
        press(machine, "d", seconds=0.5)
        assert shown(machine, "time step:") == dt
        assert machine["STEPS"] * dt == pytest.approx(0.5, abs=0.06)
        assert bobs(machine) == pytest.approx(Pendulum(dt=dt).by_the_blog(machine["STEPS"]))


@pytest.mark.parametrize(
    ("keys", "method"), [("", Pendulum.by_the_blog), ("m", Pendulum.by_runge_kutta)]
)
def test_the_twin_starts_a_thousandth_of_a_radian_away(restart, keys, method):
    machine = restart("PENDULUM", keys + "w", seconds=2)
    press(machine, " ")
    steps = machine["STEPS"]
    first, second = method(Pendulum(), steps), method(Pendulum(start=(2.001, 0, 1, 0)), steps)
    assert [*bobs(machine), *twin(machine)] == pytest.approx([*first, *second])
    assert shown(machine, "Gap to twin") == round(math.dist(first[::2], second[::2]), 3)
    assert (picture(machine)[:, :418] == GREEN).any()
    press(machine, "w")
    assert not (picture(machine) == GREEN).any()


def test_the_graph_of_the_gap_has_a_row_for_each_power_of_ten(restart):
    machine = restart("PENDULUM", "tw", seconds=7.4)
    for steps in (0, 350, 700):
        angles = (Pendulum(start=(at, 0, 1, 0)).by_the_blog(steps)[::2] for at in (2, 2.001))
        y = 200 - 16 * math.log10(math.dist(*angles))  # The label "1" is beside y = 200.
        assert picture(machine)[round(y), 476 + steps // 5] == GREEN


def test_the_graph_of_the_drift_fits_its_labels(restart):
    machine = restart("PENDULUM", "t", seconds=3)
    pendulum, top = Pendulum(), float(machine.text().splitlines()[10])
    for steps in (100, 250):
        drift = pendulum.energy(pendulum.by_the_blog(steps)) - pendulum.energy(pendulum.start)
        assert picture(machine)[round(216 - 48 * drift / top), 476 + steps // 5] == YELLOW


def test_a_key_shows_the_phase_plot(restart):
    machine = restart("PENDULUM", "g", seconds=3)
    assert "Phase plot" in machine.text()
    top = float(machine.text().splitlines()[10])
    for steps in (50, 150, 250):
        _, _, theta2, omega2 = Pendulum().by_the_blog(steps)
        x = round(552 + 76 * math.remainder(theta2, math.tau) / math.pi)
        y = round(216 - 48 * omega2 / top)
        assert (picture(machine)[y - 1 : y + 2, x - 1 : x + 2] > 8).any()
    press(machine, " ")
    pages = [picture(machine)[GRAPH].copy() for _ in range(2) if machine.run(seconds=1 / 56.42)]
    assert (pages[0] == pages[1]).all()
    press(machine, "g")
    assert "Drift of the energy" in machine.text()


@pytest.mark.parametrize(
    ("typed", "value"),
    [(".1", 0.1), (" -2.5e-3 ", -0.0025), ("2.", 2), ("1D1#", 10), ("3.141592653589793", math.pi)],
)
def test_answers_are_read_in_double_precision(restart, typed, value):
    machine = restart("PENDULUM", form(f";;{typed};;;;;;"))
    assert machine["START()"][2] == pytest.approx(value, rel=1e-15)


@pytest.mark.parametrize(
    ("position", "wrong", "message"),
    [
        (0, "0", "mass must be positive"),
        (1, "-1", "length must be positive"),
        *((2, wrong, "Type a number") for wrong in ("pi", "1-2", "1.2.3", "1,5", "１.5", "-")),
        (3, "1E99", "below 1E38"),
        (4, "-3", "mass must be positive"),
        (5, "0", "length must be positive"),
        (8, "1.5", "whole number"),
        (8, "-1", "whole number"),
    ],
)
def test_a_wrong_answer_is_asked_again(restart, position, wrong, message):
    machine = restart("PENDULUM", form(";" * position + wrong))
    assert message in machine.text()
    press(machine, "\r" * (8 - position) + "1\r")
    assert results(machine) == pytest.approx(AFTER_ONE_STEP, abs=1e-11)


def test_divergence_is_explained_and_offers_the_form(restart):
    machine = restart("PENDULUM", "t" + form(SPINNING), seconds=13)
    assert "diverged" in machine.text() and "errors added energy" in machine.text()
    assert 1100 < int(re.search(r"after (\d+) steps", machine.text())[1]) < 1200
    press(machine, form(";;;0;;;;;1"))
    assert results(machine) == pytest.approx(AFTER_ONE_STEP, abs=1e-11)


def test_after_divergence_a_key_goes_on_with_runge_kutta(edited, tmp_path):
    machine = edited("PENDULUM", {"W1=0": "W1=10"})
    press(machine, "t", seconds=13)
    offered = shown(machine, "more exact, from")
    press(machine, "m", seconds=2)
    press(machine, " c")
    changed, steps = machine["RK.FROM"], machine["STEPS"]
    spinning = Pendulum(start=(2, 10, 1, 0))
    sound = spinning.by_the_blog(changed)
    assert 1 < offered <= changed / 100 < offered + 0.1
    assert spinning.energy(sound) < 2 * spinning.energy(spinning.start)
    assert bobs(machine) == pytest.approx(Pendulum(start=sound).by_runge_kutta(steps - changed))
    assert table(tmp_path / "PEND1.CSV")[1][-1, 1:5] == pytest.approx(bobs(machine))


@pytest.mark.parametrize(("key", "then"), [("d", ".005 s"), ("r", "diverged")])
def test_when_runge_kutta_diverges_it_is_not_offered(restart, key, then):
    machine = restart("PENDULUM", "m" + form(";;;1E5;;;;;"))
    assert "diverged" in machine.text() and "go on with" not in machine.text()
    press(machine, key)
    assert then in machine.text() and press(machine, ESC) == "ended"


@pytest.mark.parametrize(("lengths", "dots"), [(";3;0;;;2;0;;", 180), (";6;0;;;2;0;;", 144)])
def test_the_range_widens_for_long_strings(restart, lengths, dots):
    machine = restart("PENDULUM", "g" + form(lengths))
    assert picture(machine)[190 + dots, 228 + 3] == YELLOW  # Bob 2 hangs at rest.


def test_keys_pause_step_and_restart_and_the_energy_is_shown(restart):
    machine = restart("PENDULUM", seconds=1)
    press(machine, " ")
    steps = machine["STEPS"]
    press(machine, "ss")
    assert machine["STEPS"] == steps + 2 and "Paused" in machine.text()
    now, at_first = Pendulum().energy(bobs(machine)), Pendulum().energy((2, 0, 1, 0))
    figures = shown(machine, "Energy"), shown(machine, "Drift")
    assert figures == pytest.approx((now, now - at_first), abs=1e-3)
    press(machine, " ")
    assert machine["STEPS"] > steps + 10
    press(machine, "r")
    assert machine["STEPS"] < 21


def test_escape_leaves_the_form_with_nothing_changed(restart):
    machine = restart("PENDULUM", " ")
    before = bobs(machine), machine["START()"]
    press(machine, "\r5\r1E99\r6" + ESC)
    assert "Paused" in machine.text() and (bobs(machine), machine["START()"]) == before


@pytest.mark.parametrize("answer", ["3.14159265358979323846", "31415926535897932E-16"])
def test_an_answer_may_have_more_digits_than_a_double_holds(restart, answer):
    assert restart("PENDULUM", form(f"{answer};;;;;;;;"))["M1"] == pytest.approx(math.pi, abs=1e-14)


def test_backspace_corrects_an_answer(restart):
    assert restart("PENDULUM", form("57\b\b\b3;;;;;;;;"))["M1"] == 3


def test_a_key_writes_the_motion_to_a_new_file(edited, tmp_path):
    (tmp_path / "PEND1.CSV").write_text("mine")
    machine = edited("PENDULUM")
    press(machine, "w", seconds=1.2)
    press(machine, " ")
    before = bobs(machine), twin(machine)
    press(machine, "c")
    names, rows = table(tmp_path / "PEND2.CSV")
    assert "Wrote PEND2.CSV" in machine.text() and (tmp_path / "PEND1.CSV").read_text() == "mine"
    assert names == "t,theta1,omega1,theta2,omega2,energy"
    assert rows[1, :5] == pytest.approx([0.01, *AFTER_ONE_STEP], abs=1e-11)
    assert rows[-1, :5] == pytest.approx([machine["STEPS"] / 100, *bobs(machine)])
    assert rows[:, 5] == pytest.approx(Pendulum().energy(rows[:, 1:5].T))
    assert (bobs(machine), twin(machine)) == before


def test_a_key_toggles_the_trail(restart):
    def has_trail(keys):
        return (picture(restart("PENDULUM", keys, seconds=1))[:, :418] >= 8).any()

    assert has_trail("tt") and not has_trail("t")
