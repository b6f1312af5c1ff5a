"""Text that a program left on the screen is never part of a line typed at a new Ok."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n88py.hardware.host import Host
from tests.hardware.test_editor import strike
from tests.open_machine import OpenMachine

PANEL = 'FOR Y=0 TO 22:LOCATE 60,Y:PRINT "PANEL";:NEXT:LOCATE 0,5'
SCREENS = {
    "a panel": PANEL,
    "rows that wrap": 'CLS:FOR I=1 TO 9:PRINT STRING$(200,"X");:NEXT:LOCATE 0,2',
    "hidden text": f"CONSOLE ,,,1:COLOR 0:{PANEL}",
    "kanji": 'CLS:FOR I=1 TO 800:PRINT "猫";:NEXT:LOCATE 1,2',
    "40 columns": 'WIDTH 40:FOR Y=0 TO 22:LOCATE 30,Y:PRINT "PANEL";:NEXT:LOCATE 0,5',
    "a window below": f"CONSOLE 15,8:{PANEL}",
    "a window above": f"{PANEL}:CONSOLE 0,4:LOCATE 0,10",
    "poked text": "DEF SEG=&HA000:FOR I=0 TO 3600 STEP 6:POKE I,65:NEXT:LOCATE 0,5",
    "numbered rows": 'CLS:FOR Y=0 TO 20:PRINT "10 END":NEXT:LOCATE 0,2',
}
ENDINGS = ["END", "STOP", "ERROR 5"]


class Desk:
    """Someone at the keyboard of a machine whose program has just stopped."""

    def __init__(self, folder, *lines):
        self.machine = OpenMachine(host=Host(), drives={1: folder})
        self.lines = self.machine.parts.program.lines
        self.machine.execute("\n".join(lines))
        self.prompt = self.machine.prompt()
        self.type("RUN{RETURN}")

    def type(self, keys):
        strike(self.machine.pc, keys)
        self.machine.pc.keyboard.down.clear()
        while self.prompt.step():
            pass


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_lines_are_stored_as_they_are_typed(screen, ending, tmp_path):
    desk, long = Desk(tmp_path, f"10 {screen}:{ending}"), "REM " + "ABC" * 40
    before = dict(desk.lines)
    desk.type(f"{{RETURN}}20 A=1{{RETURN}}30 {long}{{RETURN}}40 B=3{{LEFT}}2{{RETURN}}")
    desk.type("{BS}50 C=3{RETURN}")
    assert desk.lines == before | {20: b"A=1", 30: long.encode(), 40: b"B=2", 50: b"C=3"}


@pytest.mark.parametrize("command", ["LIST 20", 'FIND "A=1"'])
def test_a_listed_line_can_be_corrected_and_run(command, tmp_path):
    desk = Desk(tmp_path, f"10 {PANEL}", "20 A=1")
    desk.type(command + "{RETURN}{UP}{UP}{^X}2{RETURN}{DOWN}RUN{RETURN}")
    assert (desk.lines[20], desk.machine["A"]) == (b"A=12", 12)


def test_a_line_at_a_breakpoint_can_be_corrected(tmp_path):
    desk = Desk(tmp_path, f"10 {PANEL}", "20 A=1")
    desk.type("BREAK 20{RETURN}RUN{RETURN}{UP}{UP}{^X}2{RETURN}")
    assert desk.lines[20] == b"A=12"


@pytest.mark.parametrize("keys", ["EDIT 20{RETURN}{^X}2", "AUTO 20{RETURN}A=12"])
def test_a_line_that_is_offered_has_its_row_alone(keys, tmp_path):
    desk = Desk(tmp_path, f"10 {SCREENS['rows that wrap']}", "20 A=1")
    desk.type(keys + "{RETURN}")
    assert desk.lines[20] == b"A=12"


def test_a_line_that_is_pasted_and_then_typed_on(tmp_path):
    desk = Desk(tmp_path, f"10 {PANEL}")
    desk.machine.type("20 REM " + "P" * 90)
    desk.type("T{RETURN}")
    assert desk.lines[20] == b"REM " + b"P" * 90 + b"T"


def test_stop_at_the_prompt_gives_a_fresh_line(tmp_path):
    desk = Desk(tmp_path, f"10 {PANEL}")
    desk.type("{DOWN}{STOP}")
    desk.type("20 A=1{RETURN}")
    assert desk.lines[20] == b"A=1"


@pytest.mark.parametrize(
    "keys",
    [
        "{UP}{DOWN}",
        "20 A=1{RETURN}{UP}{^X}2{RETURN}",
        "{ROLLDOWN}{RETURN}",
        "20 A=1{RETURN}BREAK 20{RETURN}RUN{RETURN}{UP}{UP}{^X}2{RETURN}",
    ],
    ids=["a move and back", "a correction", "a line that was rolled in", "a breakpoint's line"],
)
@pytest.mark.parametrize("screen", ["a panel", "hidden text", "numbered rows", "poked text"])
def test_a_line_that_is_typed_after_moving_about(screen, keys, tmp_path):
    desk = Desk(tmp_path, "5 REM", f"10 {SCREENS[screen]}")
    desk.type(keys + "30 B{RETURN}")
    assert desk.lines[30] == b"B"


def test_the_next_line_of_a_listing_can_be_typed_over(tmp_path):
    desk = Desk(tmp_path, f"10 {PANEL}", "20 A=1", "30 B=2")
    desk.type("LIST 20-{RETURN}{UP}{UP}{UP}25{RETURN}35{RETURN}")
    assert (desk.lines[25], desk.lines[35]) == (b"A=1", b"B=2")


def test_printed_rows_can_be_given_numbers_one_after_another(tmp_path):
    desk = Desk(tmp_path, '10 CLS:PRINT "A=1":PRINT "B=2"')
    desk.type("{UP}{UP}{UP}{INS}20 {RETURN}{INS}30 {RETURN}")
    assert (desk.lines[20], desk.lines[30]) == (b"A=1", b"B=2")


REWRITER = '10 CLS:LOCATE 0,3:PRINT "20 DATA 7":PRINT "30 DATA 8":LOCATE 0,{}'


@pytest.mark.parametrize(
    ("row", "keys"), [(5, "{UP}{UP}{UP}"), (0, "{DOWN}{DOWN}"), (2, "{RIGHT}")]
)
def test_return_enters_the_rows_that_the_user_moves_to(row, keys, tmp_path):
    desk = Desk(tmp_path, REWRITER.format(row))
    desk.type(keys + "{RETURN}{RETURN}")
    assert (desk.lines[20], desk.lines[30]) == (b"DATA 7", b"DATA 8")


def test_return_enters_a_row_that_is_clicked(tmp_path):
    desk = Desk(tmp_path, REWRITER.format(2))
    desk.machine.pc.editor.point_at(0, 3)
    desk.type("{RETURN}")
    assert desk.lines[20] == b"DATA 7"


def test_the_last_screen_stays_until_something_is_typed(tmp_path):
    desk = Desk(tmp_path, f"10 CLS:{PANEL}")
    assert desk.machine.text().count("PANEL") == 23
    desk.type("P")
    assert desk.machine.text().count("PANEL") == 22


@settings(max_examples=60)
@given(st.binary(min_size=200, max_size=900), st.integers(0, 20), st.integers(3, 25))
def test_whatever_a_program_printed(tmp_path_factory, clutter, top, rows):
    desk = Desk(tmp_path_factory.getbasetemp(), "10 REM")
    text = desk.machine.pc.text
    text.set_window(top, rows)
    text.write(clutter * 3)
    text.locate(len(clutter) % 80, len(clutter) % 23)
    desk.type("{STOP}")
    desk.type("20 A=1{RETURN}30 REM " + "X" * 80 + "{RETURN}")
    assert (desk.lines[20], desk.lines[30]) == (b"A=1", b"REM " + b"X" * 80)
