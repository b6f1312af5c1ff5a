"""The profile's times for the original, beside what the same program takes at period speed."""

import re

import pytest

SYNC = "WAIT &HA0,&H20,&H20:WAIT &HA0,&H20"
WORK = "FOR I=1 TO 40:A(1)=A(1)+SIN(I):NEXT"
KEYS = 'IF INKEY$="4" THEN X=X-1\n35 IF INKEY$="6" THEN X=X+1'


def report_of(machine, seconds=None):
    report = machine.start_profile()
    machine.run(seconds)
    return report().partition("On a real ")[2]


@pytest.mark.parametrize("wait", [SYNC, KEYS, "SLEEP 20", "CLS 1", f"{KEYS}:FOR D=1 TO 900:NEXT"])
def test_a_frame_takes_as_long_as_at_period_speed(boot, wait):
    setup = "10 FOR S=1 TO 3000:PSET(S,9):NEXT\n"
    game = "20 N=N+1:{}\n30 {}\n40 PSET(X,N MOD 9):GOTO 20"
    report = report_of(boot(setup + game.format(WORK, wait)), 6)
    period = boot(game.format(WORK, "REM" if wait.startswith(("WAIT", "SLEEP")) else wait))
    period.pc.pace.set("period")
    period.run(20)
    seconds = float(re.search(r"one frame would take about ([\d.]+) seconds", report)[1])
    assert seconds == pytest.approx(20 / period["N"], rel=0.1)
    assert "FOR S=" not in report


def test_a_title_screen_is_not_the_game(boot):
    machine = boot(f'10 IF INKEY$="" THEN 10\n20 {WORK}\n30 {SYNC}:GOTO 20')
    report = machine.start_profile()
    machine.run(5)
    machine.type(" ")
    machine.run(0.2)
    _, rates, _, slowest, *_ = report().partition("On a real ")[2].splitlines()
    assert rates.endswith("56.4 here.") and "20 FOR I" in slowest


@pytest.mark.parametrize(("model", "time"), [("pc98", "PC-98.*5.0"), ("pc88", "PC-8801.*27 sec")])
def test_a_computation_gets_the_time_of_its_run(boot, model, time):
    """The machines ran 4,000 and 750 statements a second, and this runs 20,000."""
    report = report_of(boot("10 FOR I=1 TO 5000\n20 A=1:B=2:C=3\n30 NEXT", model=model))
    assert re.match(time, report)
    assert [row.split()[0] for row in report.splitlines()[2:4]] == ["75%", "25%"]
