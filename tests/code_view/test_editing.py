"""Typing in the code view, and what the program gets."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n88py.frontends.code_view import alphabet
from n88py.frontends.code_view.numbering import numbered
from n88py.workspace import recovery


def kept():
    (copy,) = recovery.folder().glob("*.bas")
    return copy.read_text("utf-8-sig").splitlines()


def test_each_new_line_gets_a_number_and_the_indent_of_the_last(desk):
    desk = desk()
    desk.type('for i=1 to 3\n  ? "a";\nnext\n')
    assert desk.program == ["10 FOR I=1 TO 3", '20   PRINT "a";', "30   NEXT"]
    assert desk.view.text.splitlines() == [*desk.program, "40   "]
    desk.press("Up")
    assert desk.view.text.splitlines() == desk.program


def test_a_typed_number_replaces_the_offered_one_and_decides_the_place(desk):
    desk = desk()
    desk.type("100 A=1\nB=2\n50 C=3\nD=4\n")
    assert desk.program == ["50 C=3", "60 D=4", "100 A=1", "110 B=2"]


def test_enter_splits_a_line_or_opens_one_above_it(desk):
    desk = desk("10 A=1:B=2\n20 END")
    desk.press("End", "Left", "Left", "Left", "Backspace", "Enter", "Home", "Enter")
    desk.type("C=3\n")
    assert desk.program == ["10 A=1", "12 C=3", "15 B=2", "20 END"]


def test_enter_alone_moves_no_line(desk):
    desk = desk("1 A=1\n2 END")
    desk.press("End", "Enter")
    assert desk.view.text == "1 A=1\n\n2 END"
    desk.press("Down")
    assert desk.view.text == "1 A=1\n2 END"


def test_lines_move_on_when_no_number_is_free_and_jumps_follow(desk):
    desk = desk("1 A=1:GOTO 2\n2 GOSUB 3\n3 RETURN\n10 GOTO 2")
    desk.go_to(2, "F9", "Up", "End", *["Left"] * 6, "Enter")
    assert desk.program == ["1 A=1:", "2 GOTO 3", "3 GOSUB 4", "4 RETURN", "10 GOTO 3"]
    assert list(desk.machine.debugger.breakpoints) == [3]
    desk.shows("line 2 is now 3")


@pytest.mark.parametrize(
    ("typed", "said"), [("30 B=2", "There is a line 30 already"), ("70000 B=2", "up to 65529")]
)
def test_a_number_that_cannot_be_had_loses_no_line(desk, typed, said):
    desk = desk("10 A=1\n20 REM\n30 END")
    desk.press("End", "Enter")
    desk.type(typed)
    desk.press("Ctrl+Enter")
    assert desk.program == ["10 A=1", "15 B=2", "20 REM", "30 END"]
    desk.shows(said)


def test_a_copy_of_a_line_stays_where_it_is_pasted(desk):
    desk = desk("10 A=1\n20 B=2\n30 C=3")
    desk.go_to(30, "Ctrl+C")
    desk.go_to(10, "End", "Enter", "Ctrl+V", "Ctrl+Enter")
    assert desk.program == ["10 A=1", "15 C=3", "20 B=2", "30 C=3"]


def test_pasted_text_may_have_any_line_ends_and_no_numbers(desk):
    desk = desk()
    desk.paste("A=1\r\n\r\n\tB=2\r１００ Ｃ=3\nD=4")
    assert desk.program == ["10 A=1", "20  B=2", "100 Ｃ=3", "110 D=4"]


def test_selection_the_clipboard_undo_and_redo(desk):
    desk = desk("10 A=1\n20 B=2\n30 C=3")
    desk.press("Shift+Down", "Shift+Down", "Ctrl+X", "Ctrl+Enter")
    assert (desk.host.clipboard, desk.program) == ("10 A=1\n20 B=2\n", ["30 C=3"])
    desk.press("End")
    desk.type("+100")
    desk.press("Ctrl+Z")
    assert desk.view.text == "30 C=3"
    desk.press("Ctrl+Z", "Ctrl+Enter")
    assert desk.program == ["10 A=1", "20 B=2", "30 C=3"]
    desk.press("Ctrl+Y", "Ctrl+Shift+Z", "Ctrl+Backspace", "Backspace", "Ctrl+Enter")
    assert desk.program == ["30 C=3"] and desk.view.text == "30 C=3"


def test_the_mouse_places_the_cursor_and_selects(desk):
    desk = desk('10 PRINT "日本語";SCORE\n20 END')
    desk.click("語")
    desk.type("の")
    desk.click("CORE")
    desk.click("CORE")
    desk.press("Ctrl+C")
    assert desk.host.clipboard == "SCORE"
    desk.click("本")
    desk.view.drag(*desk.place("END"))
    desk.press("Ctrl+C")
    assert desk.host.clipboard == '本の語";SCORE\n20 '


def test_the_input_method_shows_its_text_before_it_is_confirmed(desk):
    desk = desk("10 REM ")
    desk.press("End")
    desk.view.compose("にほん")
    desk.shows("にほん")
    desk.view.type("日本")
    desk.press("Ctrl+Enter")
    assert desk.program[0].endswith("日本") and "にほん" not in desk.words()


def test_a_character_that_the_machine_lacks_is_named(desk):
    desk = desk()
    desk.paste('PRINT "café"')
    desk.shows("U+00E9", '10 PRINT "cafe"')


@given(st.binary(max_size=40), st.booleans())
def test_any_bytes_come_back_from_the_text(data, graphic):
    text = alphabet.decode(data, graphic)
    assert alphabet.encode(text, graphic) == data and "\n" not in text


def test_editing_a_line_keeps_bytes_that_have_no_character(desk):
    desk = desk()
    desk.machine.debugger.edit({10: b'A$="\x85\x60\x0a\xfd"'})
    desk.press("End")
    desk.type(":END\n")
    assert desk.machine.debugger.lines() == {10: b'10 A$="\x85\x60\x0a\xfd":END'}


def test_too_long_a_line_is_refused(desk):
    desk = desk("10 REM")
    desk.press("End")
    desk.paste("あ" * 500 + "\n")
    desk.shows("bytes at most")
    assert desk.view.text == "10 REM"


@given(st.lists(st.integers(0, 30) | st.integers(65510, 65529), unique=True), st.randoms())
def test_numbers_rise_and_stay_in_range(taken, random):
    wanted = sorted(taken)
    assert numbered(wanted) == wanted
    for _ in range(8):
        wanted.insert(random.randint(0, len(wanted)), None)
    numbers = numbered(wanted)
    assert len(numbers) == len(wanted) and numbers == sorted(set(numbers))
    assert numbers[0] >= 0 and numbers[-1] <= 65529


def test_renumbering_and_replacing_can_be_undone(desk):
    desk = desk("5 HIT=HIT+1\n7 GOTO 5")
    desk.press("Ctrl+L", "Ctrl+H")
    desk.type("hit\nN\n")
    assert desk.program == ["10 N=N+1", "20 GOTO 10"]
    desk.press("Ctrl+H")
    desk.type("10\n20\n")
    assert desk.program == ["10 N=N+1", "20 GOTO 20"]
    desk.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Enter")
    assert desk.program == ["5 HIT=HIT+1", "7 GOTO 5"]


def test_there_is_one_program(desk, tmp_path):
    (tmp_path / "B.BAS").write_text("1 REM B\n")
    desk = desk("10 GOTO 10")
    desk.press("End")
    desk.type(":END")
    desk.press("Esc")
    desk.enter("RENUM 100")
    desk.until(lambda: desk.view.text == "100 GOTO 100:END")
    desk.enter("UNDO")
    desk.enter("UNDO")
    desk.until(lambda: desk.view.text == "10 GOTO 10")
    desk.enter('LOAD "B.BAS"')
    desk.view.enter()
    desk.press("Ctrl+Z")
    assert desk.view.text == "1 REM B"


def test_saving_asks_for_a_name_once(desk, tmp_path):
    desk = desk()
    desk.type("A=1")
    desk.shows("New program*")
    desk.press("Ctrl+S")
    desk.type("7:A.BAS\n")
    desk.shows("Bad drive number")
    desk.press("Home", "Delete", "Delete", "Enter")
    desk.type("2")
    desk.press("Ctrl+S")
    desk.shows("A.BAS is saved", "A.BAS  Not running")
    assert (tmp_path / "A.BAS").read_text().split() == ["10", "A=12"]
    desk.view.keep()
    assert list(recovery.folder().glob("*.bas")) == []


@pytest.mark.parametrize(("answer", "saved"), [("\n", "MINE.BAS"), ("B.BAS\n", "B.BAS")])
def test_saving_asks_before_it_replaces_another_program(desk, tmp_path, answer, saved):
    (tmp_path / "MINE.BAS").write_text("10 REM MINE")
    desk = desk()
    desk.type("A=1")
    desk.press("Ctrl+S")
    desk.type("MINE.BAS\n")
    desk.shows("MINE.BAS holds other lines")
    assert (tmp_path / "MINE.BAS").read_text() == "10 REM MINE"
    desk.type(answer)
    assert (tmp_path / saved).read_text().split() == ["10", "A=1"]


@pytest.mark.parametrize(
    ("line", "back", "expected"),
    [
        ("20 IF A THEN 10", 2, ["20 IF A THEN ", "25 10"]),
        ("20 DATA 5,7,8", 3, ["20 DATA 5,", "25 7,8"]),
        ("29 DATA 5,7,8", 3, ["29 DATA 5,", "30 7,8"]),
    ],
)
def test_digits_after_a_split_are_not_taken_for_a_line_number(desk, line, back, expected):
    desk = desk(f"10 REM\n{line}\n30 END")
    desk.press("Down", "End", *["Left"] * back, "Enter")
    assert desk.program[0] == "10 REM" and desk.program[1:3] == expected
    assert desk.program[3].endswith(" END")


def test_digits_after_pasted_lines_are_not_taken_for_a_line_number(desk):
    desk = desk("20 DATA 5,7\n30 END")
    desk.press("End", "Left")
    desk.paste("6\nA=1\n")
    assert [line.partition(" ")[2] for line in desk.program] == ["DATA 5,6", "A=1", "7", "END"]


def test_a_half_typed_line_is_kept_for_recover(desk):
    desk = desk("10 A=1\n20 END")
    desk.press("End", "Enter")
    desk.type('PRINT "HAL')
    desk.view.keep()
    assert kept() == ["10 A=1", '15 PRINT "HAL', "20 END"]
    assert desk.program == ["10 A=1", "20 END"]
    desk.type('F"')
    desk.press("Ctrl+Shift+D")
    assert not desk.view.is_open
    assert desk.program == kept() == ["10 A=1", '15 PRINT "HALF"', "20 END"]


KEYS = "Enter Backspace Delete Up Down Left End Home Shift+Down Shift+Left Ctrl+X Ctrl+V Ctrl+Z"
KEYS += " Ctrl+Y Ctrl+L Ctrl+A F9 Ctrl+J Ctrl+B Ctrl+F F3 F1 F2 F4 Tab Esc Pageup Ctrl+P Shift+F4"


@pytest.mark.parametrize(("seed", "size"), [(1, (36, 12)), (2, (80, 25)), (3, (140, 30))])
def test_after_any_keys_the_view_and_the_program_agree(desk, seed, size):
    random, desk = Random(seed), desk("1 GOTO 2\n2 *A:GOSUB *A\n65529 END", *size)
    texts = ["7", "2 ", "GOTO 2", " ", "漢" * 30, '"', "A=1\nB=2", "65529"]
    for _ in range(120):
        desk.view.enter()
        desk.press(random.choice(KEYS.split()))
        desk.view.type(random.choice(texts))
        if random.random() < 0.2:
            desk.view.click(random.randrange(size[0]), random.randrange(3, size[1] // 2))
    desk.press("Ctrl+Enter")
    assert [row for row in desk.view.text.split("\n") if row.split()[1:]] == desk.program
