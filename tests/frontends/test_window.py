"""A real window. What happened in it is seen in its text, its dots and the files it writes."""

import pytest

from tests.frontends.window import until

RED = (255, 0, 0)


@pytest.fixture
def start(window, tmp_path):
    def start(program=None, *options):
        if not program:
            return window()
        (tmp_path / "TEST.BAS").write_text(program, "utf-8")
        return window("TEST.BAS", *options)

    return start


def write(name, items):
    return f'OPEN "{name}" FOR OUTPUT AS #1:PRINT #1,{items}:CLOSE'


def test_a_program_is_typed_corrected_run_broken_and_continued(start):
    window = start()
    window.type("10 A=1", "20 LINE(0,301)-(98,350),2,BF", "30 IF B=0 THEN 30")
    window.type("40 " + write("RESULT", "A;B"), "CLS", "LIST")
    window.press("shift+Home", "Down", "Right", "Down", "ctrl+x", "Insert")
    window.type(":A=A+41")
    window.press("Home")
    window.type("RUN")
    until(lambda: window.dot(100, 650) == RED and "auto: " in window.title())
    window.press("ctrl+c")
    until(lambda: window.title().endswith("auto"))
    window.type("B=7", "CONT")
    assert window.written("RESULT") == ["42", "7"]
    assert "Unsaved edits are kept" in window.close()


def test_a_long_paste_loses_nothing(start):
    window = start()
    listing = "".join(f"{number} S=S+{number}\r\n" for number in range(1, 1001))
    window.paste(listing + "1001 REM ☃\n1002 " + write("SUM", 'S;"猫"') + "\nRUN\n")
    assert window.written("SUM") == ["500500", "猫"]
    assert "☃ (U+2603) as ?: the PC-98 has no such character (first on line 1001)" in window.close()


def test_selecting_copying_and_saving_a_picture(start):
    window = start('CLS:PRINT "AB猫CD":PSET(50,300),2')
    until(lambda: window.dot(100, 600) == RED)
    window.do("mousemove", "20", "8", "mousedown", "1", "mousemove", "70", "8", "mouseup", "1")
    window.press("ctrl+shift+c", "ctrl+shift+s")
    until(lambda: window.clipboard() == "B猫C")
    until((window.folder / "n88py-001.png").exists)


def test_a_slow_game_sees_the_shortest_tap_and_the_mouse(start):
    window = start(
        "10 MOUSE 0:PSET(50,300),2:BEEP 1\n"
        "20 FOR I=1 TO 300:NEXT:IF INP(&HE0)<>239 THEN 20\n"
        "30 " + write("SEEN", "MOUSE(0);MOUSE(1)")
    )
    until(lambda: window.dot(100, 600) == RED)
    window.do("mousemove", "200", "120")
    until(lambda: window.press("Left") or (window.folder / "SEEN").exists())
    assert window.written("SEEN") == ["100", "60"]


def test_speed_resizing_and_watching(start):
    window = start("10 LINE(0,0)-(639,399),2,BF\n20 A$=INKEY$:GOTO 20", "--watch")
    until(lambda: window.title() == "TEST.BAS - n88py - auto: paced")
    window.press("ctrl+shift+t")
    until(lambda: "full speed" in window.title())
    window.do("windowsize", window.id, "1000", "400")
    until(lambda: [window.dot(x, 200) == RED for x in (179, 180, 819, 820)] == [0, 1, 1, 0])
    (window.folder / "TEST.BAS").write_text(write("AGAIN", "2"))
    assert window.written("AGAIN") == ["2"]


@pytest.mark.parametrize(("demo", "sign"), [("collide", "nergy"), ("swarm", "SPACE")])
def test_a_demo_is_stopped_listed_and_edited(window, demo, sign):
    window = window("demo", demo)
    window.shows(sign)
    window.press("ctrl+c")
    window.shows("Break in")
    window.type("1 A=1", "2 A=2", "LIST 1-2")
    window.type('SAVE "MINE"')
    text = window.shows("1 A=1\n2 A=2\nOk")
    assert "error" not in text
    until((window.folder / "MINE.BAS").exists)
    assert (window.folder / "MINE.BAS").read_text("utf-8").splitlines()[:2] == ["1 A=1", "2 A=2"]


def test_saving_a_watched_file_stays_at_the_prompt(start):
    window = start('10 OPEN "RUNS" FOR OUTPUT AS 1:PRINT #1,A+1:CLOSE:PRINT "RAN"', "--watch")
    window.shows("RAN")
    window.type('KILL "RUNS"', "5 A=1", 'SAVE "TEST"', "SLEEP 700:PRINT 6*7")
    window.shows('SAVE "TEST"', " 42")
    assert not (window.folder / "RUNS").exists()
    (window.folder / "TEST.BAS").write_text(write("RUNS", "3"))
    assert window.written("RUNS") == ["3"]


def test_shortcuts_work_while_it_is_paused(start):
    window = start("10 A$=INKEY$:GOTO 10")
    until(lambda: "auto: " in window.title())
    window.press("ctrl+shift+space")
    until(lambda: "paused" in window.title())
    window.press("ctrl+shift+s")
    until((window.folder / "n88py-001.png").exists)
    assert "paused" in window.title()
    window.press("ctrl+shift+space")
    until(lambda: "auto: " in window.title())


def test_the_picker_shows_the_keys_and_is_reached_from_a_pause(window, tmp_path):
    (tmp_path / "GAME.BAS").write_text("10 A$=INKEY$:GOTO 10")
    window = window(".")
    until(lambda: window.dot(4, 4) != (0, 0, 0))
    window.press("F12")
    until(lambda: window.panel_rows() > 10)
    window.press("Return")
    until(lambda: window.panel_rows() < 3)
    assert "GAME" not in window.title()
    until(lambda: window.press("Return") or "GAME.BAS - n88py - auto: " in window.title())
    window.press("ctrl+shift+space", "ctrl+shift+l")
    until(lambda: window.dot(4, 4) != (0, 0, 0) and "paused" not in window.title())


def test_saving_recovered_edits_over_an_outside_edit_is_told(start):
    window = start('10 PRINT "FIRST"', "--watch")
    window.shows("FIRST")
    window.type("20 REM MINE", "PRINT 6*7")
    window.shows(" 42")
    (window.folder / "TEST.BAS").write_text('10 PRINT "OUTSIDE"')
    window.shows("OUTSIDE")
    window.type("RECOVER", 'SAVE "TEST"', "SLEEP 700:PRINT 7*7")
    window.shows("To undo that: n88py restore TEST.BAS", " 49")
    assert "SAVE has replaced other lines in TEST" in window.close()
