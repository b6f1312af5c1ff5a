"""The report on pace says of each loop what a run then does."""

import subprocess
import sys

import pytest

from n88py.compiler.pacing.report import describe_loops
from tests.pacing.test_labelled import programs


def report(machine):
    return describe_loops(machine.parts.context).splitlines()


def test_each_loop_has_its_lines_its_verdict_and_the_reason(boot):
    text = """
        10 DEFINT A-Z:FOR I=1 TO 99:S=S+I:NEXT
        20 FOR I=1 TO 500:NEXT
        30 IF INKEY$="" THEN 30
        40 T$=TIME$:WHILE T$=TIME$:N=N+1:WEND
        50 FOR I=1 TO 99:PSET(I,I):IF INKEY$=CHR$(27) THEN END
        55 NEXT
        60 GOSUB 100:IF INKEY$="4" THEN X=X-1
        70 IF X>0 THEN 60
        80 X=X+1:PSET(X,9):PRESET(X-1,9):GOTO 80
        100 FOR I=1 TO 9:PSET(X,I):NEXT:RETURN
    """
    assert report(boot(text)) == [
        "10           flat out: no key steers it, and it is no endless animation",
        "20           paced: it is an empty FOR loop",
        "30           paced only if a pass is short: it looks at the keys, but is not played",
        "40           paced: it ends by the clock",
        "50-55        flat out: a key can only stop it",
        "60-70        paced: it is played with the keys or the mouse",
        "80           paced: it never ends, and it erases and redraws",
    ]


def test_the_command_line_prints_the_report(tmp_path):
    (tmp_path / "WAIT.BAS").write_text("10 FOR I=1 TO 500:NEXT")
    command = [sys.executable, "-m", "n88py", "run", tmp_path / "WAIT.BAS", "--dump", "pace"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed == "10           paced: it is an empty FOR loop\n"


def test_a_trap_that_only_stops_a_computation_leaves_it_flat_out(run):
    text = (
        "10 ON KEY GOSUB 50:KEY ON\n20 FOR I=1 TO 9000:S=S+I:IF Q THEN 40\n30 NEXT\n40 END\n"
        "50 Q=1:RETURN"
    )
    machine = run(text)
    assert machine.pc.clock.skipped() == 0
    assert "flat out" in report(machine)[0]


def test_a_trap_that_steers_is_named(boot):
    text = "10 ON KEY GOSUB 30:KEY ON\n20 Y=Y+1:PSET(X,Y):GOTO 20\n30 X=X+1:RETURN"
    assert report(boot(text)) == [
        "20           paced while the trap is on: it depends on the routine at 30"
    ]


@programs("game", "animation", "computation")
def test_the_report_agrees_with_the_label(boot, path):
    rows = [row for row in report(boot(path.read_text("utf-8"))) if "paced" in row]
    if path.parent.name == "computation":
        assert all("paced only if" in row for row in rows)
    else:
        assert rows


@pytest.mark.parametrize("text", ["", "10 PRINT 1", "10 PRNT 1:GOTO 99"])
def test_a_program_with_no_loop(boot, text):
    assert report(boot(text)) == ["No loop was found."]


def test_full_speed_needs_no_forecast_for_a_poll_that_is_seldom_made(run, monkeypatch):
    monkeypatch.delattr("n88py.compiler.pacing.loops.Loops")
    text = '10 FOR I=1 TO 500:CLS:PSET(X,9),0:T$=TIME$:IF INKEY$="4" THEN X=X+1\n20 NEXT'
    assert run(text, speed="max").evaluate("I") == 501
