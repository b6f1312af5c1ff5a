"""Stepping back shows the variables and the picture as they were."""

import math
from datetime import datetime

import pytest

from n88py.interpreter.debugger.status import Phase
from n88py.interpreter.states import history
from tests.debugger.conftest import Window

NO_FURTHER = "The program cannot go back any further."


def moment(session):
    status, machine = session.debugger.status, session.machine
    values = [each for each in session.debugger.variables() if each.value not in ("0", '""')]
    picture = machine.text(), bytes(machine.pc.graphics.vram)
    return status.line, status.end, values, session.debugger.stack(), picture


def back(session):
    assert session.debugger.step_back() == ""
    return session.marked(session.settle())


DRAWING = """\
10 SCREEN 3:FOR I=1 TO 3
20 READ A:X=RND*600:PSET(X,A),I:GOSUB 50
30 NEXT
40 PRINT "END":END
50 ' This prints.
60 PRINT I;:RETURN
70 DATA 10,20,30
"""


def test_each_statement_of_a_run_is_taken_back(debug):
    stepped, moments = debug(DRAWING), []
    while stepped.do("step_into") != "END":
        moments.append(moment(stepped))
    session = debug(DRAWING)
    session.do("run_to", 40), session.do("step_into")
    for expected in reversed(moments):
        back(session)
        assert moment(session) == expected
    assert session.debugger.step_back() == NO_FURTHER
    session.do("go_on"), stepped.do("go_on")
    assert moment(session) == moment(stepped)


def test_an_error_that_came_while_the_view_was_closed(debug):
    session = debug('10 FOR I=3 TO -1 STEP -1\n20 PRINT "R";SQR(I)\n30 NEXT\n')
    session.debugger.close()
    assert session.enter("RUN").phase is Phase.ERROR
    session.debugger.open()
    assert back(session) == 'PRINT "R";SQR(I)' and session.machine.text().endswith("R 0")
    assert back(session) == "NEXT" and session.values("I") == ["0"]
    assert back(session) == 'PRINT "R";SQR(I)' and session.machine.text().endswith("R 1")


def test_keys_are_read_again_as_they_were(debug, monkeypatch):
    monkeypatch.setattr(history, "_SHARE_OF_TIME", math.inf)  # A slow machine would skip keys.
    program = (
        '10 INPUT "N";N\n20 K$=INKEY$:IF K$="" THEN 20\n30 T$=T$+K$:IF K$<>"Q" THEN 20\n40 STOP'
    )
    session = debug(program, host=Window)
    session.debugger.go_on()
    for key, condition in ("4", "1"), ("2\n", "N"), ("A", 'T$="A"'), ("Q", 'T$="AQ"'):
        session.until(lambda: session.machine.text().count("N?"))
        session.machine.type(key)
        session.until(lambda: not session.keys_waiting and session.values(condition) != ["0"])  # noqa: B023
    session.settle()
    assert [back(session), back(session)] == ['IF K$<>"Q" THEN', "T$=T$+K$"]
    assert session.values("T$", "K$") == ['"A"', '"Q"']
    back(session)
    assert back(session) == "K$=INKEY$" and session.values("K$") == ['""']
    assert session.do("go_on") == "STOP" and session.values("T$", "N") == ['"AQ"', "42"]


def test_input_is_taken_back_as_one_statement_however_slow_snapshots_are(debug, monkeypatch):
    monkeypatch.setattr(history, "_SHARE_OF_TIME", 1e-6)
    session = debug('10 A=1:INPUT "N";N:STOP\n')
    session.debugger.go_on()
    for key, shown in ("", "N?"), ("4", "N? 4"), ("2", "N? 42"), ("\n", "N? 42"):
        session.machine.type(key)
        session.until(lambda: session.machine.text().endswith(shown))  # noqa: B023
    session.settle()
    assert back(session) == 'INPUT "N";N' and "N?" not in session.machine.text()
    assert back(session) == "A=1"


def test_the_clock_is_read_again_as_it_was(debug):
    program = "10 A$=TIME$\n20 N#=N#+1:B$=TIME$:IF B$=A$ THEN 20\n30 STOP\n"
    session = debug(program, clock=datetime(1985, 4, 1, 12), speed="max")
    session.run_until("N#>9")
    clock = session.machine.pc.clock
    clock.calendar = clock.calendar.replace(hour=15)
    session.settle()
    count, before, after = session.values("N#", "A$", "B$")
    assert back(session) == "IF B$=A$ THEN" and session.values("N#", "B$") == [count, after]
    assert back(session) == "B$=TIME$" and session.values("N#", "B$") == [count, before]


def test_no_file_is_written_on_the_way_back(debug, tmp_path):
    (tmp_path / "LOG").write_bytes(b"OLD\r\n")
    (tmp_path / "IN").write_bytes(b"7,8\r\n")
    program = '10 OPEN "IN" FOR INPUT AS #2:INPUT #2,A\n'
    program += '20 OPEN "LOG" FOR APPEND AS #1:PRINT #1,A:CLOSE #1\n'
    session = debug(program + "30 INPUT #2,B\n40 STOP\n")
    session.do("go_on")
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert back(session) == "INPUT #2,B" and session.values("A", "B") == ["7", "0"]
    assert session.do("go_on") == "STOP" and session.values("B") == ["8"]
    while not session.debugger.step_back():
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files
    assert session.marked(session.debugger.status).startswith('OPEN "IN"')


def test_the_end_of_a_long_computation(debug, back_end):
    session = debug("10 FOR I=1 TO 50000:S#=S#+I:NEXT\n20 STOP\n", back_end)
    session.do("go_on")
    assert [back(session), back(session)] == ["NEXT", "S#=S#+I"]
    assert session.values("I", "S#") == ["50000", str(49999 * 25000)]


def test_a_changed_value_is_taken_back_but_an_edit_is_not(debug):
    session = debug("10 A=1\n20 B=A\n30 C=B\n40 STOP\n")
    session.do("run_to", 20)
    session.debugger.assign("A", "5")
    session.do("run_to", 30)
    assert back(session) == "B=A" and session.values("A") == ["5"]
    assert back(session) == "A=1" and session.values("A") == ["0"]
    session.do("run_to", 30)
    session.debugger.edit({30: b"C=B*2"})
    session.do("go_on")
    assert back(session) == "C=B*2" and session.debugger.step_back() == NO_FURTHER


def test_a_replay_that_arrives_elsewhere_is_not_trusted(debug):
    session = debug("10 A=1\n20 B=A\n30 STOP\n")
    session.debugger.set_breakpoint(20, "1")
    # The condition stands in for something from outside of which the history knows nothing.
    session.machine.parts.state.tracer.holds = lambda _: session.machine.__setitem__("A", 9)
    session.do("go_on")
    before = moment(session)
    assert "could not be repeated" in session.debugger.step_back() and moment(session) == before


def test_the_way_back_ends_at_the_start_of_the_latest_run(debug):
    session = debug("10 CLS\n20 STOP\n")
    session.do("go_on"), session.do("restart")
    assert back(session) == "CLS" and session.debugger.step_back() == NO_FURTHER


def test_a_way_that_is_too_long_is_given_up(debug, monkeypatch):
    session = debug("10 FOR I=1 TO 50000:S=S+I:NEXT\n20 STOP\n")
    session.do("go_on")
    with monkeypatch.context() as patch:
        patch.setattr("n88py.interpreter.debugger.stepping_back._LONGEST", 0)
        assert "too long" in session.debugger.step_back()
    assert back(session) == "NEXT"


def test_a_key_that_came_in_the_middle_of_machine_code(debug):
    pytest.importorskip("unicorn")
    # The routine counts in the first byte of the picture, 16 times 65,535 times.
    code = "B8 00 A8 8E C0 BA 10 00 B9 FF FF E2 FE 26 FE 06 00 00 4A 75 F3 CF"
    pokes = ":".join(f"POKE {at},&H{byte}" for at, byte in enumerate(code.split()))
    session = debug(f"10 DEF SEG=&H7000:{pokes}\n20 A=1:CALL R\n30 STOP\n", speed="max")
    session.debugger.go_on()
    session.until(lambda: any(session.machine.pc.graphics.vram))
    session.machine.type("K")
    session.settle()
    assert [back(session), back(session)] == ["CALL R", "A=1"]
    assert not any(session.machine.pc.graphics.vram)
