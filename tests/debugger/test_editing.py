"""An edit through the debugger keeps the run."""

import pytest

from n88py import BasicError, demos
from n88py.interpreter.debugger.status import Phase
from tests.debugger.conftest import Window


def edit(session, lines, moved=None):
    changes = {number: text and text.encode() for number, text in lines.items()}
    return session.debugger.edit(changes, moved or {})


def printed(session):
    """Runs to the end, and returns the words on the screen."""
    session.debugger._tracer.breakpoints.clear()
    assert session.do("go_on") is None
    return session.machine.text().removeprefix("Ok").removesuffix("Ok").split()


NESTED = """\
10 DEF FNF(X)=X*2:ON ERROR GOTO 90
20 FOR I=1 TO 2:WHILE N<I:N=N+1
30 GOSUB 60
40 WEND:NEXT
50 ERROR 5:END
60 READ D:PRINT FNF(D)
70 RETURN
80 DATA 1,2
90 PRINT "TRAP":RESUME NEXT
"""


def test_loops_subroutines_functions_data_and_traps_are_kept(debug, back_end):
    session = debug(NESTED, back_end)
    session.do("run_to", 70)
    lines = {
        10: "A=0:DEF FNF(X)=X*2:ON ERROR GOTO 90",
        20: "A=0:FOR I=1 TO 2:A=0:WHILE N<I:N=N+1",
        35: 'PRINT "BACK"',
        80: "A=0:DATA 1,7",
    }
    (notice,) = edit(session, lines)
    assert notice.startswith("DATA that has been read keeps its old value")
    assert printed(session) == ["2", "BACK", "14", "BACK", "TRAP"]


def test_the_run_and_the_breakpoints_follow_new_numbers(debug):
    session = debug(NESTED)
    session.debugger.set_breakpoint(70)
    session.do("go_on")
    old = {
        number: text.decode().split(" ", 1)[1] for number, text in session.debugger.lines().items()
    }
    new = {
        n + 10: t.replace("GOSUB 60", "GOSUB 70").replace("TO 90", "TO 100") for n, t in old.items()
    }
    assert edit(session, {10: None, **new}, {number: number + 10 for number in old}) == []
    assert session.debugger.status.line == 80 and session.debugger.breakpoints == {80: ""}
    assert printed(session) == ["2", "4", "TRAP"]
    session.enter("UNDO")
    assert session.machine.listed() == NESTED.splitlines()


@pytest.mark.parametrize(
    ("lines", "output"),
    [
        ({10: "DEF FNF(X)=X*10:ON ERROR GOTO 90"}, "2 20 TRAP"),
        ({15: "DEF FNG(X)=-X", 60: "READ D:PRINT FNG(D)"}, "2 -2 TRAP"),
        ({15: "DEF FNF(X)=-X"}, "2 4 TRAP"),
        ({20: "FOR I=1 TO 1:WHILE N<I:N=N+1"}, "2 TRAP"),
        ({20: "FOR I=1 TO N+2:WHILE N<I:N=N+1", 80: "DATA 1,2,3"}, "2 4 6 TRAP"),
        ({20: "FOR I=1 TO:WHILE N<I:N=N+1"}, "2 4 TRAP"),
        ({30: None}, "2 TRAP"),
        ({30: 'GOSUB 60:PRINT "X"'}, "2 X 4 X TRAP"),
        ({70: 'PRINT "Y":RETURN'}, "2 Y 4 Y TRAP"),
        ({80: None, 85: "DATA 9"}, "2 18 TRAP"),
    ],
)
def test_what_a_change_does_to_the_rest_of_the_run(debug, lines, output):
    session = debug(NESTED)
    session.do("run_to", 70)
    edit(session, lines)
    assert printed(session) == output.split()


def test_a_loop_with_step_0_can_be_given_a_step(debug):
    session = debug("10 FOR I=1 TO 1 STEP 0\n20 PRINT I\n30 NEXT\n")
    session.do("run_to", 30)
    edit(session, {10: "FOR I=1 TO 1"})
    assert printed(session) == ["1"]


def test_a_place_that_is_gone_is_told(debug):
    session = debug("10 FOR I=1 TO 3\n20 PRINT I\n30 NEXT\n40 PRINT 9\n")
    session.do("run_to", 20)
    assert edit(session, {10: None, 20: " ", 30: None}) == [
        "The loop in line 10 is gone, so it has ended.",
        "Line 20 is gone, so the program goes on at line 40.",
    ]
    assert session.debugger.stack() == [] and session.debugger.status.line == 40
    assert edit(session, {40: None}) == [
        "Line 40 is gone, and the program has no line left to go on at."
    ]
    assert printed(session) == []


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize(
    ("lines", "output"),
    [
        ({20: "IF I<3 THEN A(I,1)=I"}, "1 2"),
        ({20: "A(I MOD 3,1)=I"}, "1 2"),
        ({10: "DIM A(5,2):FOR I=1 TO 3"}, "1 2"),
    ],
)
def test_a_program_is_mended_after_an_error(debug, is_open, lines, output):
    session = debug("10 DIM A(2,1):FOR I=1 TO 3\n20 A(I,1)=I\n30 NEXT:PRINT A(1,1);A(2,1)\n")
    if not is_open:
        session.debugger.close()
    assert session.enter("RUN").phase is Phase.ERROR
    session.debugger.open()
    edit(session, lines)
    assert session.debugger.status[:2] == (Phase.PAUSED, 20)
    assert printed(session)[-2:] == output.split()


def test_a_dim_that_is_too_large_loses_nothing(debug):
    session = debug('10 A$(3)="X":A(2)=5\n20 END\n')
    session.do("run_to", 20)
    assert edit(session, {5: "DIM A$(20),A(30000)"}) == [
        "The array A$ is larger now, and keeps its values."
    ]
    assert session.values("A$(3)", "A$(20)", "A(2)") == ['"X"', '""', "5"]


@pytest.mark.parametrize(
    ("lines", "notices", "values"),
    [
        ({10: 'G=1.6#:N=0:T$="A":K=G'}, ["G# is now 1.6."], ["1.6", "1", '"A"', "9.8"]),
        ({10: 'G=9.8#:N=0:T$="B":K=G'}, ['T$ is now "B".'], ["9.8", "1", '"B"', "9.8"]),
        ({10: 'G=9.8#:N=5:T$="A":K=2*G'}, [], ["9.8", "1", '"A"', "9.8"]),
        ({10: 'G=RND:N=0:T$="A":K=G'}, [], ["9.8", "1", '"A"', "9.8"]),
        ({40: "N=7"}, [], ["9.8", "1", '"A"', "9.8"]),
    ],
)
def test_a_changed_constant_changes_a_variable_that_it_has_set(debug, lines, notices, values):
    session = debug('5 DEFDBL G,K\n10 G=9.8#:N=0:T$="A":K=G\n20 N=1\n30 END\n40 N=1\n')
    session.do("run_to", 30)
    assert edit(session, lines) == notices
    assert session.values("G", "N", "T$", "K") == values


def test_an_edit_while_input_waits_keeps_the_half_typed_answer(debug):
    session = debug('10 PRINT "HI";:INPUT "N";N\n20 PRINT N\n')
    session.debugger.go_on()
    session.machine.type("2")
    session.until(lambda: session.machine.text().endswith("N? 2"))
    edit(session, {10: 'A=1:PRINT "HI";:INPUT "N";N', 20: "PRINT N*2"})
    session.machine.type("1\n")
    assert printed(session) == ["HIN?", "21", "42"]


def test_a_removed_stop_skips_no_statement(debug):
    session = debug("10 STOP:PRINT 1\n")
    session.do("go_on")
    edit(session, {10: "PRINT 1"})
    assert printed(session) == ["1"]


def test_there_is_one_program_and_a_bad_edit_changes_nothing(debug, tmp_path):
    session = debug("10 A=1\n20 GOTO 20\n")
    session.run_until("A")
    for bad in {70000: "A=2", 10: None}, {10: "'" * 70000}:
        with pytest.raises(BasicError):
            edit(session, bad)
    edit(session, {20: "a=a+1:end"})
    session.debugger.save("NEW.BAS")
    assert printed(session) == [] and session.values("A") == ["2"]
    assert "20 a=a+1:end" in (tmp_path / "NEW.BAS").read_text().lower()
    assert session.debugger.lines() == {10: b"10 A=1", 20: b"20 A=A+1:END"}


def test_an_edit_at_the_prompt_still_ends_the_run(debug):
    session = debug("10 A=1\n20 B=1\n")
    session.do("run_to", 20)
    session.do("stop")
    assert session.enter("20 B=2").phase is Phase.IDLE and session.values("A") == ["0"]


def test_gravity_changes_while_the_pendulum_swings(debug):
    session = debug(demos.find("pendulum").read_bytes(), host=Window, speed="max")
    session.run_until("STEPS>0")
    line = session.debugger.lines()[1130].decode().split(" ", 1)[1]
    assert edit(session, {1130: line.replace("9.8", "0")}) == ["G# is now 0."]
    session.debugger.set_breakpoint(1380)
    session.do("go_on"), session.do("go_on")
    # Without gravity, only the other bob's swing is left in the equation of line 1360.
    assert session.values("D1=S*L1*W1*W1", "STEPS>0") == ["-1", "-1"]


@pytest.mark.parametrize("typed_since", ["", "A=1"])
def test_a_loop_that_was_typed_at_the_prompt_survives_an_edit(debug, typed_since):
    session = debug("10 STOP\n20 RETURN\n")
    session.debugger.close()
    session.enter("FOR I=1 TO 2:GOSUB 10:NEXT")
    session.enter(typed_since)
    assert edit(session, {15: "PRINT 7"}) == [] and len(session.debugger.stack()) == 2
    session.do("go_on")
    assert " 7" in session.machine.text()
