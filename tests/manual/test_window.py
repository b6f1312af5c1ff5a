"""Every key of window.md and of the F12 sheet is pressed in a real window.

A drop, an input method and a gamepad need more than a bare X server has, so they are in
tests/frontends/test_window_events.py.
"""

import re
import wave
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from n88py.frontends.graphical.shortcuts import OTHER_KEYS, Shortcut
from tests.frontends.window import NOT_COPIED, PANEL, cell, until
from tests.manual.pages import Page

PAGE = Page.named("docs/window.md")
KEY_COLUMNS = {"Shortcuts": 0, "Saving and rewinding": 0, "The speed": 0, "The editor": 0}
KEY_COLUMNS["The PC-98's keys"] = 1
X_NAMES = {
    "Page Up": "Prior",
    "Page Down": "Next",
    "Print Screen": "Print",
    "Backspace": "BackSpace",
    "Space": "space",
    "Left Alt": "Alt_L",
    "`\\`": "backslash",
}
RED, CYAN, WHITE, BLACK = (255, 0, 0), (0, 255, 255), (255, 255, 255), (0, 0, 0)
INK, SCAN_LINES_ROW = (255, 240, 190), 11
GAME = "10 A$=INKEY$:GOTO 10"


def keys_of(heading):
    cells = [row[KEY_COLUMNS[heading]] for row in PAGE.section(heading).rows()]
    return set(re.split(r"[,;] ", ", ".join(cells)))


@pytest.fixture
def untried(request):
    """The keys in the table that the test is marked with. None may be left at its end."""
    keys = keys_of(request.param)
    yield keys
    assert not keys


def table(heading):
    return pytest.mark.parametrize("untried", [heading], indirect=True)


@pytest.fixture
def key(untried):
    """Gives X's name for a key of the manual, and counts that key as tried."""

    def key(name):
        untried.discard(name)
        parts = (X_NAMES.get(part, part) for part in name.split("+"))
        return "+".join(part.lower() if len(part) == 1 else part for part in parts)

    return key


def notices_are_shown(window):
    """Their page is in the middle of the window, and is shorter than the menu."""
    return window.dot(640, 400) != BLACK and window.panel_rows() < 8


def test_the_sheet_names_only_keys_that_the_tables_have():
    named = {key for shortcut in Shortcut for key in shortcut.keys}
    named |= {key for group in OTHER_KEYS.values() for keys in group for key in keys.split(", ")}
    assert named <= set().union(*map(keys_of, KEY_COLUMNS))


@table("Shortcuts")
def test_shortcuts(window, write, key, untried, tmp_path):
    write("A.BAS", '10 FOR I=1 TO 100:PRINT I:NEXT:PSET(600,300),2\n20 PRINT "END"')
    write("A.TXT", "Press any key to win.\n" * 15)
    window = window(".")
    until(lambda: window.press("Return") or "A.BAS" in window.title())

    def top_row_is(number):
        window.until_text(lambda text: text.split()[0] == str(number))

    window.type("REM")  # Once this has run, no spare RETURN is left to scroll the screen.
    first = int(window.ends_with("REM", "Ok").split()[0])
    # A page is 23 rows, and a notch of the wheel is 3.
    window.press(key("Shift+Page Up"), key("Shift+Page Up"), key("Shift+Page Down"))
    top_row_is(first - 23)
    window.do("mousemove", *cell(40, 10), "click", "4")
    untried.remove("Mouse wheel")
    top_row_is(first - 26)
    window.press("Home")
    window.until_text(lambda text: not text)

    for number, name in enumerate(["Ctrl+V", "Ctrl+Shift+V", "Shift+Insert"], 1):
        window.paste(f"PRINT {number}*11\n", key(name))
        window.ends_with(f" {number * 11}", "Ok")
    window.set_clipboard(NOT_COPIED)
    window.press(key("Ctrl+Shift+C"))
    until(lambda: window.clipboard().endswith(" 33\nOk"))

    window.press(key("Ctrl+Shift+D"), "ctrl+a", "ctrl+c", key("Ctrl+Shift+D"))
    until(lambda: window.clipboard().endswith('20 PRINT "END"'))
    window.text()  # Once it has answered, the window has its old size again.
    window.move_to_corner()

    window.paste("REM é\n")  # The PC-98 lacks this letter, so there is a notice.
    window.press(key("F12"))
    until(lambda: window.panel_rows() > 10)
    window.press("n", "Return")
    until(lambda: notices_are_shown(window))
    window.press(key("Ctrl+Shift+H"))
    until(lambda: window.panel_rows() > 20)
    window.press("Escape")
    until(lambda: window.panel_rows() < 8)

    window.press(key("Ctrl+Shift+F1"))
    until(lambda: window.panel_rows() == 16)
    window.press("Escape", key("Ctrl+Shift+F3"))
    until(lambda: '"muted": true' in "".join(map(Path.read_text, tmp_path.rglob("pref*.json"))))

    window.press(key("Ctrl+Shift+F7"))
    window.type("BEEP:PRINT 9*9")
    window.ends_with(" 81", "Ok")
    window.press("ctrl+shift+F7")
    until((tmp_path / PAGE.code("n88py-001.gif")).exists)
    with Image.open(tmp_path / "n88py-001.gif") as gif:
        seconds = sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)) / 1000
    with wave.open(str(tmp_path / PAGE.code("n88py-001.wav"))) as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(seconds, abs=0.5)
        assert any(sound.readframes(sound.getnframes()))

    window.press(key("Ctrl+Shift+S"), key("Print Screen"))
    window.type(PAGE.code("COPY"))
    window.ends_with("COPY", "Ok")
    pictures = sorted(tmp_path.glob("*.png"))
    assert [path.name for path in pictures] == [f"n88py-00{n}.png" for n in (1, 2, 3)]
    assert {Image.open(path).convert("RGB").getpixel((600, 300)) for path in pictures} == {RED}

    opens = 'OPEN "LOG" FOR OUTPUT AS #1'
    window.paste(f"{opens}:WIDTH 40:SCREEN 3,0,1,1:COLOR=(2,1):BEEP 1:PRINT 6*7:WHILE 1:WEND\n")
    window.shows(" 42")
    window.press(key("Ctrl+Shift+R"))
    window.until_text(lambda text: text == "Ok")
    window.paste(f"{opens}:PSET(600,300),2:PRINT I:LIST 20\n")
    window.ends_with(" 0", '20 PRINT "END"', "Ok")
    until(lambda: window.dot(1200, 600) == RED)

    # With no window manager the window keeps its size, but is drawn as if it filled the display.
    for name in "F11", "Ctrl+Shift+F":
        for x, y in (1260, 650), (1200, 600):
            window.press(key(name))
            until(lambda x=x, y=y: window.move_to_corner() or window.dot(x, y) == RED)

    window.press(key("Ctrl+Shift+L"))
    until(lambda: window.move_to_corner() or window.dot(4, 4) == CYAN)


def test_the_menu_by_mouse_and_its_choices_are_remembered(window, write):
    write("A.BAS", f"5 LINE(0,0)-(639,399),7,BF:INPUT A:MOUSE 0\n{GAME}")
    start = window

    def has_scan_lines():
        return window.dot(4, 600)[0] > 240 and 100 < window.dot(4, 601)[0] < 200

    window = start("A.BAS")
    window.shows("?")
    window.do("mousemove", "20", "20", "click", "3")
    until(lambda: window.title().endswith("paused"))
    first_row = until(lambda: next((y for y in range(0, 400, 16) if window.dot(900, y) == INK), 0))
    window.do("mousemove", "640", str(first_row + 32 * SCAN_LINES_ROW), "click", "1")
    until(has_scan_lines)
    window.do("mousemove", "20", "20", "click", "1")
    until(lambda: not window.title().endswith("paused"))
    window.type("1")
    until(lambda: window.title().endswith("paced"))
    window.do("click", "3")  # The program has the mouse now.
    window.press("ctrl+shift+e")
    until(lambda: window.title().endswith("period speed"))
    window.do("keydown", "shift", "click", "3", "keyup", "shift")
    until(lambda: window.title().endswith("paused"))
    window.close()
    window = start("A.BAS")
    until(lambda: window.press("Escape") or has_scan_lines())


COUNTER = """10 A$=INKEY$:WAIT &HA0,&H20,&H20:WAIT &HA0,&H20
20 IF A$<>"" THEN T$=T$+A$:LOCATE 0,0:PRINT "GOT ";T$;"."
30 GOTO 10"""


@table("Saving and rewinding")
def test_saving_rewinding_and_going_on(window, write, key):
    write("A.BAS", COUNTER)
    start = window

    def becomes(typed, *keys):
        window.press(*keys)
        window.shows(f"GOT {typed}.")

    window = start("A.BAS")
    becomes("a", "a")
    becomes("ab", key("Ctrl+Shift+F2"), "b")
    becomes("a", key("Ctrl+Shift+F9"))
    becomes("ac", "c")
    becomes("acd", "ctrl+shift+F2", "d")
    becomes("a", "F12", "l", "Return", "r", "Return")  # This loads the state that was replaced.
    becomes("ae", "e")

    lit = window.picture().crop((0, 0, 64, 32)).getbbox()
    window.do("keydown", key("Ctrl+Shift+Z"))
    until(lambda: lit and not window.picture().crop((0, 0, 64, 32)).getbbox())
    window.do("keyup", "ctrl+shift+z")
    until(lambda: "paused" not in window.title())
    typed = window.press("f") or window.shows("f.").removeprefix("GOT ").split(".")[0]
    assert typed in ("f", "af")  # The A may have been on its way to the program.
    window.close()

    window = start("A.BAS", PAGE.code("--seconds"), "600")
    becomes("g", "g")
    window.close()
    window = start("A.BAS")
    until(lambda: window.title().endswith("paused"))
    becomes(typed, "Return")
    becomes(typed + "h", "h")


@table("The speed")
def test_the_speed(window, write, key):
    write("A.BAS", GAME)
    start = window

    def pace_becomes(pace, *names):
        if names:
            window.press(*map(key, names))
        until(lambda: window.title().removesuffix(": paced") == f"A.BAS - n88py - {pace}")

    window = start("A.BAS")
    pace_becomes("auto x1024", *["Ctrl+Shift+Up"] * 13)
    pace_becomes("auto", "Ctrl+Shift+A")
    pace_becomes("auto x0.1", *["Ctrl+Shift+Down"] * 5)
    for name in "Ctrl+Shift+Space", "Ctrl+S":
        pace_becomes("paused: press any key", name)
        pace_becomes("auto x0.1", "X")
    pace_becomes("period speed", "Ctrl+Shift+E")
    pace_becomes("auto x0.1", "Ctrl+Shift+E")
    pace_becomes("full speed", "Ctrl+Shift+T")
    pace_becomes("auto x0.1", "Ctrl+Shift+T")
    pace_becomes("full speed", "Ctrl+Shift+T")
    window.close()
    for options, pace in ((), "auto x0.1"), ((PAGE.code("--speed"), "2"), "auto x2"):
        window = start("A.BAS", *options)
        window.press("Escape")  # This declines the offer to go on.
        pace_becomes(pace)
        window.close()


@table("The PC-98's keys")
def test_the_keys_of_the_pc98(window, key, untried):
    window = window()
    window.paste('10 PRINT "IN";N:WHILE M=N:WEND:N=M:GOTO 10\nRUN\nPRINT "PASTED"\n')
    for number, name in enumerate(["Ctrl+C", "Pause"]):
        window.ends_with(f"IN {number}")
        window.press(key(name))
        assert "PASTED" not in window.ends_with("Break in 10", "Ok")
        window.type("M=M+1:" + PAGE.code("CONT"))
    window.ends_with("IN 2")
    window.press("ctrl+c")
    window.ends_with("Break in 10", "Ok")
    window.do("type", "NEW")
    window.ends_with("NEW")
    window.press("ctrl+c")
    window.type("?M")
    window.ends_with("NEW", "?M", " 2", "Ok")

    window.paste('10 ON STOP GOSUB 30:STOP ON:PRINT "ON"\n20 GOTO 20\n30 PRINT "NO":RETURN\nRUN\n')
    window.ends_with("ON")
    window.press("ctrl+c")
    window.ends_with("ON", "NO")
    window.press(*["ctrl+c"] * 3)
    window.until_text(lambda text: text.endswith("Ok"))

    for number, name in enumerate(["End", "Ctrl+A"], 1):
        window.paste(f"NEW\n10 PRINT {number}*/7\nRUN\n")
        window.press(key(name), "Delete", "Return", "F5")
        window.ends_with(f" {number * 7}", "Ok")
    window.press("ctrl+shift+d", "ctrl+shift+d")  # The errors have opened the code view.
    window.text()
    window.move_to_corner()

    window.paste("10 A\n20 B\n30 C\nCLS:LIST 20\n")
    window.press(key("Page Down"), key("Page Up"))
    window.until_text(lambda text: text == "10 A\n20 B\nOk\n30 C")
    window.press(key("Home"), "a", "Down", "Shift+Home", "Right", "b")
    window.until_text(lambda text: text == "ab")

    window.press("Home")
    window.type(PAGE.code("KEY 1"))
    window.press("F1")
    window.shows("files\n", "<DIR>")
    window.paste("CLS:FOR I=1 TO 10:KEY I,CHR$(64+I):NEXT\n")
    window.type(PAGE.code("KEY LIST"))
    window.until_text(lambda text: re.search(r"A\b.*J\nOk$", text, re.DOTALL))
    window.press(*(f"F{n}" for n in range(1, 11)), *(f"Shift+F{n}" for n in range(1, 6)))
    untried -= {"F1 to F10", "Shift+F1 to F5 for f6 to f10"}
    window.ends_with("ABCDEFGHIJFGHIJ")

    window.press("Home", "question", "7", key("`\\`"), "2", "Return")
    window.paste("?9¥2\n")
    window.ends_with(" 3", "Ok", "?9\\2", " 4", "Ok")

    window.paste("CLS:FOR I=1 TO 3:PSET(I,300),2:PRINT INPUT$(1);:NEXT\n")
    for number, letter in enumerate("abc", 1):
        until(lambda number=number: window.dot(2 * number, 600) == RED)
        window.press(*[key("Ctrl+O")] * (number > 1), letter)
    window.ends_with("ac", "Ok")

    window.type(PAGE.code("CONSOLE"))
    window.ends_with("CONSOLE ,,,,1", "Ok")
    window.press(key("Left Alt") + "+o")
    window.paste(PAGE.code("♠"))
    window.ends_with("♥♠")


@table("The editor")
def test_the_editor(window, write, key, untried):
    write("GAME1.BAS", GAME)
    write("GAME2.BAS", GAME)
    window = window()

    def edit(keys, *rows):
        """Presses the manual's keys, which have commas between them, and waits for a screen."""
        window.press(*map(key, keys.split(", ")))
        window.until_text(lambda text: text.splitlines() == list(rows))

    window.paste('CLS:PRINT "aa bb cc":PRINT "dd"\n')
    edit("Up, Up, Up, Down, Up, Right, Right, Left, 1", "a1 bb cc", "dd", "Ok")
    untried -= {"Arrows", "a click"}
    edit("Ctrl+F, 2, Ctrl+X, 3, Ctrl+B, 4", "a1 2b 4c3", "dd", "Ok")
    edit("Insert, 5, Right, 6", "a1 2b 45c6", "dd", "Ok")
    edit("Ctrl+B, Ctrl+R, 7, Backspace, Delete", "a1 2b 5c6", "dd", "Ok")
    edit("Ctrl+J", "a1 2b", "5c6", "dd", "Ok")
    edit("Up, Ctrl+D", "2b", "5c6", "dd", "Ok")
    window.click(2, 1)
    edit("Ctrl+E, Ctrl+J", "2b", "5cdd", "Ok")
    edit("Ctrl+U, Tab, 8", "2b", " " * 8 + "8", "Ok")

    window.press("Home")
    window.do("type", PAGE.code('LOAD "'))
    edit("G, Tab", 'LOAD "GAME1.BAS')
    edit("Tab", 'LOAD "GAME2.BAS')

    window.press("Home")
    window.paste(f'N=N+1:PRINT N;LEN("{"X" * 250}")\n')
    window.ends_with(" 1  250", "Ok")
    window.press(
        *["Up"] * 4, "Return"
    )  # The cursor is then in the third of the command's four rows.
    window.ends_with(" 2  250", "Ok")

    window.paste('CLS:INPUT A$:PRINT "<";A$;">"\n')
    window.until_text(lambda text: text == "?")
    edit("A, Space, B, Ctrl+B, Ctrl+B, Ctrl+B, Ctrl+D, Up, Return", "? b", "<b>", "Ok")


def test_what_a_stopped_program_left(window, write):
    panel = 'FOR Y=1 TO 22:LOCATE 60,Y:PRINT "PANEL";:NEXT:LINE(0,0)-(639,399),7,BF'
    write("A.BAS", f'10 CLS:PRINT "40 C=3":{panel}:LOCATE 0,1\n')
    window = window("A.BAS")
    window.shows("Ok")
    until(lambda: window.dot(1, 33) not in (WHITE, BLACK) and window.dot(400, 33) == WHITE)
    window.press("ctrl+shift+s")
    window.type("20 A=1")
    window.press("Up", "ctrl+x")
    window.type("2", "30 B=2")
    window.press("shift+Home", "Return", *["Down"] * 3, "ctrl+u")
    window.type("LIST 20-")
    window.ends_with("LIST 20-", "20 A=12", "30 B=2", "40 C=3", "Ok")
    assert Image.open(window.folder / "n88py-001.png").convert("RGB").getpixel((0, 16)) == WHITE


def test_selecting(window, write):
    write("A.BAS", '10 CLS:PRINT "ABCDEF":MOUSE 0:A$=INPUT$(1)')
    window = window("A.BAS")

    def drag(first, last):
        window.do("mousemove", *cell(first, 0), "mousedown", "1")
        window.do("mousemove", *cell(last, 0), "mouseup", "1")

    window.shows("ABCDEF")
    drag(0, 1)
    assert window.text() == "ABCDEF"
    window.do("keydown", "shift")
    drag(0, 1)
    window.do("keyup", "shift")
    assert window.text() == "AB"
    window.press("space")
    window.shows("Ok")
    drag(2, 4)
    window.press("ctrl+c")
    until(lambda: window.clipboard() == "CDE")


def test_a_notice_that_is_cut_short(window, write):
    write("A.BAS", GAME)
    window = window("A.BAS")
    window.set_clipboard("☃☂☄☎☑")
    # It is much wider than the greeting. It goes after a few seconds, so each look pastes again.
    until(lambda: window.press("ctrl+v") or (window.panel_rows(), window.dot(400, 2)) == (1, PANEL))
    window.press("F12")
    until(lambda: notices_are_shown(window))
