"""Variables from Python, running until a line, and the demos."""

import math

import numpy as np
import pytest

from n88py import BasicError, Machine

COUNT = "10 FOR I=1 TO 5\n20 *ADD\n30 S=S+I\n40 NEXT"


def test_variables_come_and_go_exactly():
    machine = Machine()
    machine.execute("DEFDBL X")
    machine["x"], machine["Y"], machine["N%"], machine["A$"] = math.pi, 0.1, np.int64(7), '猫"\r'
    assert machine["X#"] == machine.evaluate("X") == math.pi
    assert machine["Y!"] == float(np.float32(0.1))
    assert (machine["N%"], machine["A$"], machine.evaluate("LEN(A$)")) == (7, '猫"\r', 4)
    assert machine["UNSET"] == 0


def test_arrays_are_nested_in_the_order_of_their_subscripts():
    machine = Machine()
    machine.execute("OPTION BASE 1:DIM A#(2,3):A#(2,1)=5")
    assert machine["A#()"] == [[0, 0, 0], [5, 0, 0]]
    machine["B%()"] = cube = np.arange(24).reshape(2, 3, 4)
    assert machine.evaluate("B%(2,1,3)") == 14
    assert machine["B%()"] == cube.tolist()
    machine["C$()"] = ["ab", "c"]
    assert machine.evaluate("C$(1)") == "ab"


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("A%()", [1, 40000], BasicError),
        ("A%()", [1, "2"], BasicError),
        ("A%()", [1, 2, 3], ValueError),
        ("A%()", [[1], [2, 3]], ValueError),
        ("A%()", 1, TypeError),
        ("X", math.nan, BasicError),
        ("X#", 10**400, BasicError),
        ("X$", "x" * 256, BasicError),
        ("X$", "😀", BasicError),
        ("A%(1)", 1, KeyError),
        ("PRINT", 1, KeyError),
    ],
    ids=lambda value: f"{value!r:.12}",
)
def test_what_does_not_fit_changes_nothing(name, value, error):
    machine = Machine()
    machine["A%()"] = [8, 9]
    with pytest.raises(error):
        machine[name] = value
    assert (machine["A%()"], machine["X"], machine["X$"]) == ([8, 9], 0, "")


@pytest.mark.parametrize("place", [30, "*add"])
def test_until_stops_before_each_arrival(boot, back_end, place):
    machine = boot(COUNT)
    back_end(machine)
    sums = []
    while machine.run(until=place) == "paused":
        sums.append(machine["S"])
    assert (sums, machine["S"]) == ([0, 1, 3, 6, 10], 15)


def test_a_run_goes_on_with_what_was_set(boot):
    machine = boot(COUNT)
    machine.run(until=30)
    machine["S"] = 100
    assert (machine.paused_in, machine.run(), machine["S"]) == (30, "ended", 115)


def test_until_repeats_nothing_of_a_statement_that_was_under_way():
    machine = Machine()
    machine.execute('10 PRINT "A";INPUT$(1);"B";INPUT$(1)\n20 PRINT "C"')
    assert machine.run() == "waiting"
    machine.type("x")
    assert machine.run(until=20) == "waiting"
    machine.execute("Q=1")
    machine.type("y")
    assert (machine.run(until=20), machine.text()) == ("paused", "AxBy")


def test_until_and_seconds_in_turn_lose_no_pass(boot, back_end):
    machine = boot("10 FOR I=1 TO 3000:FOR J=1 TO 3:NEXT\n20 S#=S#+I*J:NEXT")
    back_end(machine)
    while machine.run(seconds=0.0007) == "paused" == machine.run(until=20):
        pass
    assert machine["S#"] == 4 * 3000 * 3001 / 2


def test_until_needs_a_line_that_exists(boot):
    for place, number in [(35, 8), ("*NONE", 32)]:
        with pytest.raises(BasicError) as caught:
            boot(COUNT).run(until=place)
        assert caught.value.number == number


def test_load_demo(tmp_path):
    machine = Machine(drives={1: tmp_path})
    with pytest.raises(ValueError, match="pendulum"):
        machine.load_demo("../README")
    machine.load_demo("Menu")
    machine.type("2")
    machine.run(seconds=0.5)
    assert "DOUBLE PENDULUM" in machine.text()
