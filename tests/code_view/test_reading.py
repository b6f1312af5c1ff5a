"""Reading a program in the code view."""

import subprocess
import sys

import pytest

from n88py.frontends.code_view.grid import CELL_HEIGHT, Colour
from n88py.frontends.code_view.reading import Row

LONG = "".join(f"{line} A{line}=1\n" for line in range(1, 301))
CALLS = """\
10 GOSUB 40:ON N GOSUB *TWO,50
20 END
30 *TWO:RETURN
40 RETURN
50 DEF FNA(X)=X
60 REM GOSUB 20
"""


def test_colours_come_from_the_lexer(desk):
    desk = desk('10 REM\n20 *TOP:FOR I=7 TO 9:FILES "漢 GOTO":NEXT \'PRINT')
    inks = {"TOP": Colour.LABEL, "FOR": Colour.KEYWORD, "I=": Colour.TEXT, "7": Colour.NUMBER}
    inks |= {"GOTO": Colour.STRING, "NEXT": Colour.KEYWORD, "PRINT": Colour.COMMENT}
    assert {text: desk.colours(text) - {Colour.PAPER} for text in inks} == {
        text: {ink} for text, ink in inks.items()
    }


def test_only_the_rows_that_change_are_drawn(desk):
    desk = desk(LONG)
    desk.press("End")
    desk.type("2")
    assert desk.view.patches() == []
    desk.view.type("3")
    assert [(top, len(dots)) for top, dots in desk.view.patches()] == [(48, CELL_HEIGHT)]


def test_keys_the_wheel_and_the_bar_scroll(desk):
    desk = desk(LONG)
    desk.press("Ctrl+End")
    desk.shows("300 A300=1")
    desk.press("Pageup", "Pageup")
    assert "A300" not in desk.words() and desk.row in desk.words()
    desk.view.scroll(10, 10, -1000)
    desk.shows("1 A1=1")
    desk.view.click(79, 3)
    desk.view.drag(79, 39)
    desk.shows("300 A300=1")


def test_a_long_line_wraps_and_the_arrows_follow_what_is_shown(desk):
    desk = desk(f"10 REM {'あ' * 25}Z\n20 END", columns=40)
    desk.click("あ")
    desk.press("Down")
    assert desk.view.caret[1] == desk.place("Z")[1] == 4
    desk.press("Down", "Up", "Up")
    assert desk.view.caret == desk.place("あ")


def test_finding_goes_round_in_any_letter_case(desk):
    desk = desk(CALLS)
    desk.press("Ctrl+F")
    desk.type("retu")
    assert Colour.SELECTED in desk.colours("RETURN")
    desk.press("Enter", "Esc")
    assert desk.row == "40 RETURN"
    desk.press("F3")
    assert desk.row == "30 *TWO:RETURN"
    desk.press("Shift+F3")
    assert desk.row == "40 RETURN"
    desk.press("Ctrl+F")
    desk.type("PSET")
    desk.shows('The program has no "PSET".')


def test_a_jump_to_the_target_and_back(desk):
    desk = desk(CALLS)
    desk.press("Ctrl+J")
    assert desk.row == "40 RETURN"
    desk.click("TWO,", control=True)
    assert desk.row == "30 *TWO:RETURN"
    desk.press("Ctrl+B")
    assert desk.view.caret == desk.place("TWO,")
    desk.go_to("*two")
    assert desk.row == "30 *TWO:RETURN"
    desk.go_to("*three")
    desk.shows("There is no label *THREE.")


def test_the_outline_has_labels_subroutines_and_functions(desk):
    desk = desk(CALLS)
    desk.press("F2")
    desk.until(lambda: desk.row == "30 *TWO:RETURN")
    desk.press("Down")
    assert desk.row == "40 RETURN"
    desk.press("End", "Enter", "Down")
    assert desk.row == "60 REM GOSUB 20"


def test_help_for_the_keyword_under_the_cursor(desk):
    desk = desk('10 PRINT LEFT$("B$",2)')
    desk.click("B$")
    desk.shows("LEFT$(text$")
    desk.press("F1")
    desk.shows("Example:")


def test_findings_are_marked_where_they_stand(desk):
    desk = desk("10 REM\n20 GOTO 99\n30 END")
    desk.until(lambda: Colour.FAULT in desk.colours("99"))
    assert Colour.FAULT not in desk.colours("GOTO")
    desk.click("Problems")
    desk.click("20: Undefined line number")
    assert desk.view.caret == desk.place("99") and "there is no line 99" in desk.view.spoken
    desk.press("Delete", "Delete")
    desk.type("30\n")
    desk.shows("No problems were found.")


def test_a_very_long_program_is_checked_only_when_that_is_asked_for(desk, monkeypatch):
    monkeypatch.setattr("n88py.frontends.code_view.study._MOST_LINES", 2)
    desk = desk("10 REM\n20 GOTO 99\n30 PRINT 6*/7")
    assert Colour.FAULT in desk.colours("/") and Colour.FAULT not in desk.colours("99")
    desk.click("Problems")
    desk.shows("there is no line 99")


def test_every_command_can_be_reached_by_touch_on_a_phone(desk, monkeypatch):
    monkeypatch.setattr(type(desk().host), "has_keyboard", lambda _host: False)
    desk = desk("5 END", columns=45, rows=36)
    desk.shows("Run", "Step", "Back")
    desk.click("More")
    assert "Ctrl" not in desk.words() and "F5" not in desk.words()
    desk.view.scroll(5, 30, 100)
    desk.turn()
    desk.click("Renumber the lines")
    assert desk.program == ["10 END"]


def test_nothing_of_the_view_is_imported_until_it_is_opened():
    names = "'prompt_toolkit', 'n88py.frontends.code_view', 'n88py.interpreter.debugger.debugger'"
    script = f"import sys, n88py.frontends.graphical.host; print(sys.modules.keys() & {{{names}}})"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"


@pytest.mark.parametrize(
    ("line", "syntax"),
    [
        ("PUT@(X,Y),G,XOR", "PUT@(x,y),array"),
        ("LINE INPUT A$", "LINE INPUT[;]"),
        ('PRINT USING "#";A', "PRINT [#file,]"),
        ("MID$(A$,1)=B$", "MID$(v$"),
        ("A$=MID$(B$,1)", "MID$(text$"),
        ("POINT(1,1)", "POINT [STEP]"),
        ("A=POINT(1,1)", "POINT("),
    ],
)
def test_the_syntax_is_that_of_the_form_in_use(line, syntax):
    assert Row(f"10 {line}", graphic=False).topic_at(99).syntax.startswith(syntax)
