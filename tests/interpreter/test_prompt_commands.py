"""What someone at the prompt sees."""

import pytest

from n88py.interpreter.frontend import Frontend
from tests.open_machine import OpenMachine

LOOP = "10 FOR I=1 TO 9\n20 S=S+I\n30 NEXT\n"


class Watched(Frontend):
    realtime = True


@pytest.fixture
def enter(tmp_path):
    """Types lines, and gives the rows that the last of them printed before Ok."""
    machine = OpenMachine(host=Watched(), drives={1: tmp_path})
    prompt = machine.prompt()
    prompt.step()

    def enter(lines):
        for line in lines.splitlines():
            machine.pc.text.clear()
            machine.pc.editor.abandon()
            machine.type(line + "\n")
            while machine.pc.keyboard.buffer or not machine.pc.editor.reading:
                assert prompt.step()
        return [row for row in machine.text().splitlines()[1:] if row != "Ok"]

    enter.machine, enter.prompt = machine, prompt
    return enter


def test_a_breakpoint_with_a_condition(enter):
    assert enter(LOOP + "break 20 if i mod 4=0\nRUN") == ["Break in 20", "20 S=S+I"]
    assert enter("PRINT I;S") == [" 4  6"]
    assert enter("CONT\nPRINT I") == [" 8"]
    assert enter("RENUM 100\nBREAK") == ["110 S=S+I", "  (if i mod 4=0)"]
    assert enter("UNDO\nRUN")[0] == "Break in 20"


def test_a_condition_that_fails_stops_and_is_not_the_programs_error(enter):
    shown = enter('5 ON ERROR GOTO 40\n40 PRINT "CAUGHT"\n' + LOOP + 'BREAK 20 IF I="A"\nRUN')
    assert shown[0] == "Break in 20" and "condition failed; Type mismatch" in shown[2]
    assert enter("BREAK 20 IF I=") == ["Syntax error", "(a value is missing after =)"]


@pytest.mark.parametrize(
    "condition", ["RND<0", "FNR(1)<0", 'INKEY$="Q"', 'INPUT$(1)="Q"', "USR1(0)", "A(1)<0"]
)
def test_a_condition_never_changes_the_run(enter, condition):
    program = "10 DEF FNR(X)=FNS(X):DEF FNS(X)=RND(X)\n20 DIM A(3):PRINT RND\n"
    undisturbed = enter(program + "RUN")
    shown = enter(f"BREAK 20 IF {condition}\nRUN")
    assert shown[0] == "Break in 20" and "condition failed; Illegal function call" in shown[2]
    assert enter("CONT") == undisturbed


def test_a_condition_may_use_arrays_and_functions(enter):
    program = "5 DEFINT A-F:DIM A(9):DEF FNF(X)=A(X-1)\n10 FOR I=1 TO 9\n20 A(I)=I*I\n30 NEXT\n"
    assert enter(program + "BREAK 20 IF FNF(I)=16\nRUN\nPRINT I") == [" 5"]


def test_each_run_stops_at_a_breakpoint_on_the_first_line(enter):
    assert enter(LOOP + "BREAK 10\nRUN\nRUN")[0] == "Break in 10"


def test_vars_with_a_name(enter):
    enter('A=0:A$="X":AB=3:DIM A%(1,8):A%(1,0)=5:A%(0,8)=7')
    assert enter("VARS A$") == ['A$ = "X"']
    assert enter("vars a") == [
        "A! = 0",
        'A$ = "X"',
        "A%(0,0...) = 0, 0, 0, 0, 0, 0, 0, 0",
        "A%(0,8...) = 7",
        "A%(1,0...) = 5, 0, 0, 0, 0, 0, 0, 0",
        "A%(1,8...) = 0",
    ]
    assert enter("VARS Q") == ["Q has no value yet"]


def test_find_ignores_case_and_the_halves_of_kanji(enter):
    enter('10 ?"ア"\n20 a=1')  # The second byte of ア is that of A.
    assert enter('FIND "a"') == ["20 A=1"]
    assert enter('find "print"') == ['10 PRINT"ア"']
    assert enter('FIND "Z"') == ["No line has that"]


def test_check_leaves_a_stopped_program_as_it_is(enter):
    assert enter(LOOP + "CHECK") == ["No faults"]
    assert enter("25 STOP\n40 GOTO 99\nRUN\nCHECK") == [
        "Line 40: Undefined line number: there is no line 99"
    ]
    assert enter("CONT\nPRINT S") == [" 3"]


@pytest.mark.parametrize("edit", ["20 X=1", "25 X=1", "20", "DELETE 10-20", "RENUM 5,,1", "NEW"])
def test_undo(enter, edit):
    assert enter(f"{LOOP}{edit}\nLIST") != LOOP.splitlines()
    assert enter("RUN\nUNDO\nLIST") == LOOP.splitlines()
    assert enter("UNDO") == ["Line 30 is gone"]


def test_undo_brings_back_the_name_and_stops_at_a_load(enter):
    enter(LOOP + 'SAVE "MINE"\nNEW\nUNDO')
    assert (enter.machine.name, enter.machine.parts.workspace.unsaved) == ("MINE", False)
    assert enter('LOAD "MINE"\nUNDO') == ["Nothing to undo"]


def test_the_commands_reserve_no_word(enter):
    assert enter("FIND=1:CHECK=2:UNDO=3\nDIR=4:EXIT=5\nPRINT FIND+CHECK+UNDO+DIR+EXIT") == [" 15"]
    assert enter("CHECKSUM")[1].startswith("(CHECKSUM is not a statement")


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("dir *.bas", "FILES lists"),
        ("ls", "FILES lists"),
        ("EXIT", "SYSTEM leaves"),
        ("QUIT", "SYSTEM leaves"),
        ("FIND", 'the form is FIND "text"'),
        ("FIND X", 'the form is FIND "text"'),
        ("BREAK X", "the form is BREAK [line"),
        ("UNDO 2", "the form is UNDO"),
        ("STEP X", "the form is STEP [count]"),
        ("SAVE GAME", "the form is SAVE file$"),
        ("LIST ALL", "the form is LIST [first]"),
    ],
)
def test_a_misused_command_shows_the_way(enter, line, hint):
    assert hint in " ".join(enter(line))


def test_a_faulty_line_is_stored_and_its_hint_covers_nothing(enter):
    machine = enter.machine
    enter(LOOP + "LIST")
    machine.pc.editor.point_at(8, 2)
    machine.pc.keyboard.strike(b"+")
    machine.pc.keyboard.press("RETURN")
    enter.prompt.step()
    assert machine.text().splitlines()[2:5] == [
        "20 S=S+I+",
        "(Missing operand in 20: a value is missing after +)",
        "30 NEXT",
    ]
    assert enter("LIST 20") == ["20 S=S+I+"]


def test_hints_follow_the_language_where_the_screen_has_kanji(enter, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ja")
    assert enter("10 PRINT (1") == ["(Syntax error in 10: 閉じかっこが足りません)"]
    assert enter("CHECK") == ["行 10: Syntax error: 閉じかっこが足りません"]
    assert enter("CONSOLE ,,,,1\nGOTO 5")[1] == "(there is no line 5)"


def test_help_points_to_a_menu_that_is_there(enter):
    assert 'RUN "9:MENU"' in "".join(enter("HELP"))
    enter('LOAD "9:MENU"')
    assert "MENU.BAS" in enter("LIST 1000")[0]
