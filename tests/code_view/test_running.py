"""Running, stepping and mending a program in the code view."""

from n88py.frontends.code_view import runner
from n88py.frontends.code_view.grid import Colour

SUMS = """\
10 DIM A(3):FOR I=1 TO 3
20 GOSUB 50
30 NEXT
40 PRINT SUM:END
50 SUM=SUM+I:A(I)=SUM
60 RETURN
"""
COUNTER = "10 D=1\n20 N=N+1:V=D*2\n30 WAIT &HA0,&H20:GOTO 20\n"


def test_steps_mark_the_next_statement_and_print_nothing(desk):
    desk = desk(SUMS)
    screen = desk.machine.text()
    desk.step("F8", "F8")
    assert Colour.NEXT in desk.colours("FOR") and Colour.NEXT not in desk.colours("DIM")
    desk.step("F10", "F10")
    desk.shows("Paused in 30", "SUM! = 1")
    assert Colour.NOTE in desk.colours("SUM! =") and Colour.NOTE not in desk.colours("I! =")
    desk.step("F8", "F8")
    desk.click("Stack")
    desk.shows("Paused in 50", "GOSUB, returning to 30", "FOR I!")
    desk.step("Shift+F10")
    desk.go_to(40)
    desk.step("F7")
    desk.shows("Paused in 40")
    assert desk.machine.text() == screen


def test_steps_that_come_at_once_are_all_taken(desk, monkeypatch):
    monkeypatch.setattr(runner, "_BRIEF_STEP", 60)  # On a loaded machine, no step is brief.
    desk = desk(SUMS)
    for _ in range(4):
        desk.view.press("F8")
    desk.shows("Paused in 50")


def test_a_step_back(desk):
    desk = desk(SUMS)
    desk.go_to(60, "F9")
    desk.step("F5", "F5", "Shift+F8", "Shift+F8")
    desk.shows("Paused in 50", "SUM! = 1", "I! = 2")


def test_a_click_sets_a_breakpoint_and_a_value_can_be_changed(desk):
    desk = desk(SUMS)
    row = desk.place("40 PRINT")[1]
    desk.view.click(1, row)
    desk.click("Run")
    desk.shows("Breakpoint in 40")
    assert desk.view.has_keys and Colour.FAULT in desk.colours_at(1, row)
    desk.click("A!(3)")
    desk.click("A!(2) = 3")
    desk.type("7\n")
    desk.click("All variables")
    desk.click("SUM! = 6")
    desk.type('"X"\n')
    desk.shows("Type mismatch")
    desk.press("Ctrl+A")
    desk.type("A(2)*6\n")
    desk.step("F5")
    assert desk.machine.text().split()[-2:] == ["42", "Ok"] and not desk.view.has_keys


def test_a_condition_and_a_watch(desk):
    desk = desk(SUMS)
    desk.go_to(60, "Shift+F9")
    desk.type("I=2\n")
    desk.press("Shift+F4")
    desk.type("SUM*10\n")
    desk.step("F5")
    desk.click("Watch an")
    desk.type("RND\n")
    desk.shows("Breakpoint in 60", "SUM*10 = 30", "RND = Illegal")
    desk.click("SUM*10")
    desk.press("Delete", "Enter")
    assert "SUM*10" not in desk.words()


def test_an_error_shows_its_place_and_hint_and_the_run_goes_on_once_mended(desk):
    desk = desk(SUMS.replace("A(I)=", "A(I+1)="))
    desk.step("F5")
    desk.shows("Error in 50", "Subscript out of range in 50: ")
    assert Colour.FAILED in desk.colours("A(I+1)") and "Subscript" not in desk.machine.text()
    desk.click("+1)")
    desk.press("Delete", "Delete")
    desk.step("F5")
    assert desk.machine.text().split()[-2:] == ["6", "Ok"]


def test_the_cursor_goes_to_an_error_in_a_program_that_was_just_typed(desk):
    desk = desk()
    desk.type("A=1\nGOTO 99\nEND\n")
    desk.step("F5")
    assert desk.row == "20 GOTO 99" and desk.view.text.endswith("END")
    desk.shows("Undefined line number in 20")


def test_keys_that_were_meant_for_a_game_do_not_reach_the_text(desk, monkeypatch):
    monkeypatch.setattr("n88py.frontends.code_view.view._STRAY_KEYS_FOR", 1000)
    desk = desk("10 A=1\n20 STOP\n30 A=2")
    desk.step("F5")
    assert desk.view.has_keys
    desk.type("  ")
    desk.press("Enter", "Backspace")
    assert desk.view.text == "10 A=1\n20 STOP\n30 A=2"


def test_a_run_from_the_prompt_ends_at_the_prompt(desk):
    desk = desk("10 REM\n20 GOTO 99")
    desk.press("Esc")
    desk.enter("RUN")
    desk.shows("Error in 20", "there is no line 99", "Keys go to the screen")
    assert "Undefined line number in 20" in desk.machine.text()


def test_a_running_program_gets_a_line_when_the_cursor_leaves_it(desk):
    desk = desk(COUNTER)
    desk.press("F5")
    desk.shows("V! = 2")
    desk.until(lambda: Colour.STRING in desk.colours_at(0, desk.place("30 WAIT")[1]))
    desk.click("*2")
    desk.press("End")
    desk.type("1")
    count = desk.machine["N"]
    desk.until(lambda: desk.machine["N"] > count + 2)
    assert desk.machine["V"] == 2
    desk.press("Down")
    desk.shows("V! = 21")
    assert desk.machine["N"] > count + 2


def test_a_syntax_error_never_reaches_a_running_program(desk):
    desk = desk(COUNTER)
    desk.press("F5")
    desk.click("*2")
    desk.press("End")
    desk.type("+")
    desk.press("Down", "Down")
    desk.shows("Running", "Line 20 has a syntax error")
    assert desk.program[1] == "20 N=N+1:V=D*2"
    desk.go_to(20, "End")
    desk.type("5\n")
    desk.shows("V! = 7")


def test_moving_within_a_wrapped_line_does_not_store_it(desk):
    desk = desk(f"10 REM {'A' * 90}\n20 END")
    desk.press("End")
    desk.type("B")
    desk.press("Up")
    assert "B" not in desk.program[0]


def test_closing_the_view_lets_a_paused_program_go_on(desk):
    desk = desk(SUMS)
    desk.step("F8", "F8")
    desk.click("×")
    desk.until(lambda: desk.machine.text().split()[-2:] == ["6", "Ok"])
