"""Stopping, stepping and going on."""

import pytest

from n88py import BasicError
from n88py.interpreter.debugger.status import Phase
from tests.debugger.conftest import Window

CALLS = """\
10 FOR I=1 TO 2:GOSUB *ADD:NEXT
20 PRINT "SUM";SUM:END
30 *ADD ' This adds.
40 SUM=SUM+I:GOSUB 60
50 RETURN
60 N=N+1:RETURN
"""
ENDLESS = "5 DEFDBL M-N\n10 N=N+1\n20 M=M+1\n30 GOTO 10\n"


def test_stepping_into_visits_each_statement_and_prints_nothing(debug):
    session = debug(CALLS)
    screen = session.machine.text()
    visited = [session.do("step_into") for _ in range(9)]
    assert visited == [
        *("FOR I=1 TO 2", "GOSUB *ADD", "SUM=SUM+I", "GOSUB 60", "N=N+1"),
        *("RETURN", "RETURN", "NEXT", "GOSUB *ADD"),
    ]
    assert session.machine.text() == screen and session.machine.pc.cursor is None
    assert session.do("go_on") is None and session.machine.text().endswith("SUM 3\nOk")


def test_stepping_over_and_out(debug):
    session = debug(CALLS)
    assert [session.do("step_over") for _ in range(4)][1:] == ["GOSUB *ADD", "NEXT", "GOSUB *ADD"]
    assert session.do("run_to", 60) == "N=N+1"
    assert [frame.line for frame in session.debugger.stack()] == [50, 10, 10]
    assert [session.do("step_out"), session.do("step_out")] == ["RETURN", "NEXT"]
    assert session.do("step_out") is None and session.debugger.status.phase is Phase.IDLE


def test_a_step_off_the_end_does_not_stop_the_next_run(debug):
    session = debug("10 PRINT 1\n")
    assert [session.do("step_into"), session.do("step_into")] == ["PRINT 1", None]
    assert session.enter("RUN").phase is Phase.IDLE


def test_breakpoints_come_and_go_while_a_program_runs(debug, back_end):
    session = debug(ENDLESS, back_end, Window)
    session.run_until("N>5")
    session.debugger.set_breakpoint(20)
    first, count = session.settle(), float(session.values("N")[0])
    assert (first.phase, first.line) == (Phase.BREAKPOINT, 20)
    assert session.do("go_on") == "M=M+1" and session.debugger.status != first
    assert float(session.values("N")[0]) == count + 1
    session.debugger.clear_breakpoint(20)
    session.run_until(f"N>{count}+5")
    session.debugger.pause()
    assert session.settle().phase is Phase.PAUSED


def test_a_condition_chooses_the_pass_and_one_that_fails_has_a_hint(debug):
    session = debug(ENDLESS)
    session.debugger.set_breakpoint(20, "N=7")
    assert session.do("go_on") and session.values("N", "M") == ["7", "6"]
    session.debugger.set_breakpoint(20, "1/(N-9)>5")
    assert session.do("go_on") and session.values("N") == ["9"]
    assert "condition failed; Division by Zero" in session.debugger.status.hint
    assert "Division" not in session.machine.text()
    for line, condition in (25, ""), (20, "N="):
        with pytest.raises(BasicError):
            session.debugger.set_breakpoint(line, condition)


def test_a_pause_inside_input_keeps_what_was_typed(debug):
    session = debug('10 INPUT "AGE";A\n20 PRINT A*2\n', host=Window)
    session.debugger.go_on()
    session.machine.type("2")
    session.until(lambda: session.machine.text().endswith("AGE? 2"))
    assert session.do("pause") == 'INPUT "AGE";A'
    session.machine.type("1\n")
    assert session.do("step_into") == "PRINT A*2"
    assert session.values("A") == ["21"] and session.machine.text().count("AGE") == 1


def test_the_clock_stands_still_while_the_program_is_held(debug):
    session = debug(ENDLESS)
    session.do("step_into")
    before = session.machine.pc.clock.elapsed()
    assert all(session.prompt.step() for _ in range(5))
    assert session.machine.pc.clock.elapsed() == before
    session.run_until("N>0")
    assert session.machine.pc.clock.elapsed() > before


def test_an_error_is_held_with_its_place_and_hint(debug, back_end):
    session = debug("10 DIM A(3):I=4\n20 B=1:C=2+A(I):PRINT C\n", back_end)
    assert session.do("go_on") == "A(I)"
    status = session.debugger.status
    assert (status.phase, status.message) == (Phase.ERROR, "Subscript out of range in 20")
    assert status.hint == "A!(4) is outside DIM A!(3)" and "Subscript" not in session.machine.text()
    session.debugger.assign("I", "I-1")
    session.debugger.assign("A(I)", "40")
    assert session.do("go_on") is None and session.machine.text().endswith(" 42\nOk")


def test_an_error_that_the_program_passes_on_is_held_where_it_arose(debug):
    session = debug("10 ON ERROR GOTO 30:I=-4\n20 PRINT SQR(I):END\n30 ON ERROR GOTO 0\n")
    assert session.do("go_on") and session.debugger.status.line == 20
    session.debugger.assign("I", "4")
    assert session.do("go_on") is None and session.machine.text().endswith(" 2\nOk")


@pytest.mark.parametrize(
    ("statement", "ending"),
    [("A=1", " 2\nOk"), ("STOP", "Break in 20\nOk"), ("ERROR 5", "Illegal function call in 20")],
)
def test_closing_goes_on_or_reports_at_the_prompt(debug, statement, ending):
    session = debug(f"10 A=0\n20 {statement}\n30 PRINT 2\n")
    session.do(*(("run_to", 20) if statement == "A=1" else ("go_on",)))
    assert session.debugger.status.line == 20
    session.do("close")
    assert ending in session.machine.text() and session.machine.text().endswith("Ok")


@pytest.mark.parametrize("statement", ["STOP", "A=SQR(I)"])
def test_a_stop_that_came_while_the_view_was_closed_can_be_gone_on_from(debug, statement):
    session = debug(f"10 I=-1:FOR J=1 TO 2\n20 IF J=1 THEN {statement}\n30 NEXT:PRINT J\n")
    session.debugger.close()
    session.enter("RUN")
    assert session.enter("I=1").line == 20
    session.debugger.open()
    assert session.do("go_on") is None and session.machine.text().endswith(" 3\nOk")


def test_the_stop_key_leads_from_a_held_program_to_the_prompt(debug):
    session = debug(CALLS, host=Window)
    session.do("run_to", 50)
    session.machine.pc.signal("STOP")
    session.until(lambda: session.machine.text().endswith("Break in 50\nOk"))
    assert session.enter("STEP").line == 10 and session.machine.text().endswith("NEXT\nOk")
    assert session.do("step_into") == "GOSUB *ADD"
    session.do("go_on")
    assert session.machine.text().endswith("SUM 3\nOk")


def test_a_reset_or_a_restart_ends_the_hold(debug):
    session = debug(CALLS)
    session.do("run_to", 50)
    assert session.do("restart") is None and session.machine.text().endswith("SUM 3\nOk")
    session.do("run_to", 50)
    session.prompt.request_restart()
    assert session.prompt.step() and session.settle().phase is Phase.IDLE


def test_the_busy_lines_are_those_of_the_inner_loop_and_its_subroutine(debug, back_end):
    program = "10 A=1\n20 FOR I=1 TO 500\n30 GOSUB 60\n40 NEXT\n50 B=1:GOTO 20\n60 X=X+1\n70 RETURN"
    session = debug(program, back_end, Window, speed="max")
    session.run_until("X>0")
    busy = session.debugger.busy_lines
    session.until(lambda: {30, 40, 60, 70} <= busy().keys())
    assert 10 not in busy() and max(busy().values()) == 1


@pytest.mark.parametrize(("statement", "ending"), [("GOTO 20", "Break"), ("ERROR 6", "Overflow")])
@pytest.mark.parametrize("is_held", [False, True])
def test_stop_leads_to_the_prompt(debug, statement, ending, is_held):
    session = debug(f"10 ON STOP GOSUB 30:STOP ON:A=1\n20 {statement}\n30 RETURN\n")
    session.run_until("A")
    if is_held or ending == "Overflow":
        session.do("pause" if ending == "Break" else "open")
    session.do("stop")
    assert f"{ending} in 20" in session.machine.text() and not session.debugger.status.is_held


def test_a_breakpoint_traces_only_its_own_line(debug):
    session = debug(ENDLESS + "40 END\n")
    session.debugger.set_breakpoint(40)
    session.machine.parts.state.tracer.statement_starts = lambda _: pytest.fail("It was traced.")
    session.run_until("N>100")
