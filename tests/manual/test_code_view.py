"""The code view of debugging.md, in a real window."""

import numpy as np
from PIL import ImageGrab

from n88py.frontends.code_view.grid import Colour
from tests.frontends.window import until
from tests.manual.pages import Page

PAGE = Page.named("docs/debugging.md")
TYPED = PAGE.section("Writing").blocks()[0].splitlines()
PROGRAM = [f"{10 * row} {text}" for row, text in enumerate(TYPED, 1)]
OPEN = "ctrl+shift+d"
FIRST_ROW = 3


def cells(window, colour):
    """Returns the pixels of the desktop that have one of the view's colours, as (y, x)."""
    dots = np.asarray(ImageGrab.grab(xdisplay=window.display).convert("RGB"))
    return np.argwhere((dots == tuple(colour.to_bytes(3))).all(axis=2))


def has_keys(window):
    return len(cells(window, Colour.ACTIVE)) > 0


def marked_line(window, colour=Colour.NEXT):
    marked = cells(window, colour)
    return 10 * (marked[0][0] // 16 - FIRST_ROW + 1) if len(marked) else None


def opened(window):
    window.press(OPEN)
    until(lambda: has_keys(window))
    until(lambda: window.move_to_corner() or cells(window, Colour.ACTIVE)[0][0] == 0)
    return window


def click_margin(window, line):
    left = cells(window, Colour.ACTIVE)[0][1]
    top = 16 * (FIRST_ROW + line // 10 - 1)
    window.do("mousemove", str(left + 12), str(top + 8), "click", "1")


def steps_to(window, key, line):
    window.press(key)
    until(lambda: marked_line(window) == line)


def test_writing_running_and_finding_a_fault(window):
    window = opened(window())
    window.type(*TYPED)
    window.press("F5")
    window.ends_with(" 6", "Ok")
    assert not has_keys(window)

    click_margin(opened(window), 40)
    screen = window.text()
    steps_to(window, "F5", 40)
    steps_to(window, "shift+F8", 30)
    click_margin(window, 40)
    steps_to(window, "shift+F10", 10)
    window.press("Down")
    steps_to(window, "F7", 20)
    assert window.text() == screen
    window.press("F4", "Right", "Return")  # SUM comes first, as it is in the cursor's line.
    window.type("42")
    window.press("F5")
    window.ends_with(" 42", "Ok")

    opened(window).press("ctrl+s")
    window.type("SUMS.BAS")
    until((window.folder / "SUMS.BAS").exists)
    assert (window.folder / "SUMS.BAS").read_text().splitlines() == PROGRAM


def test_an_error_opens_the_view_and_the_keys_stay_with_the_prompt(window, write):
    write("A.BAS", "10 DIM A(2):I=3\n20 PRINT A(I)\n")
    window = window("A.BAS")
    until(lambda: window.move_to_corner() or marked_line(window, Colour.FAILED) == 20)
    window.type("PRINT I*11")
    window.ends_with(" 33", "Ok")
    opened(window).press("End", "Left")
    window.do("type", "--", "-1")
    window.press("F5")
    window.ends_with(" 0", "Ok")


def test_a_half_typed_line_outlasts_the_window(window):
    first = opened(window())
    first.set_clipboard('PRINT "日本')
    first.press("ctrl+v", "ctrl+a", "ctrl+c")
    until(lambda: first.clipboard() == '10 PRINT "日本')
    first.close()
    second = window()
    second.type("RECOVER", "LIST")
    second.shows('10 PRINT "日本')


def test_with_no_room_the_view_and_the_screen_take_turns(window):
    window = opened(window())
    window.do("windowsize", "--sync", window.id, "800", "500")
    until(lambda: cells(window, Colour.ACTIVE)[0][1] == 0)
    window.press("Escape")
    until(lambda: not len(cells(window, Colour.BUTTON)))
    window.type("PRINT 6*7")
    window.ends_with(" 42", "Ok")
    opened(window)
