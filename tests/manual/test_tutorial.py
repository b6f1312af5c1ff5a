"""The tutorial, from its first line to its last.

Pasting, dropping and rewinding are tried with the pages that describe them.
"""

from PIL import Image

from tests.frontends.window import until
from tests.manual.pages import Page, arguments
from tests.manual.test_code_view import opened

PAGE = Page.named("docs/tutorial.md")
BLACK, RED, YELLOW = (0, 0, 0), (255, 0, 0), (255, 255, 0)


def lines_of(heading):
    return PAGE.section(heading).blocks("basic")[0].splitlines()


def test_the_prompt(window):
    window = window(*arguments(PAGE.code("n88py")))
    division, circle, clear = lines_of("The prompt")

    def circle_is(colour):
        until(lambda: window.dot(2 * 420, 2 * 200) == colour)

    window.type(division.lower(), circle)
    window.shows(f" {355 / 113:.5f}\nOk")
    circle_is(YELLOW)
    window.type(PAGE.code("CLS"))
    window.until_text(lambda text: text == "Ok")
    circle_is(YELLOW)
    window.type(PAGE.code("CLS 2"))
    circle_is(BLACK)
    window.ends_with("Ok", "CLS 2", "Ok")
    window.type(circle)
    circle_is(YELLOW)
    window.type(clear)
    circle_is(BLACK)
    window.until_text(lambda text: text == "Ok")


def test_a_program_is_written_changed_and_kept(window, tmp_path):
    start, window = window, window()
    *program, run = lines_of("A program")

    def first_ring_is(colour):
        until(lambda: window.dot(2 * 330, 2 * 200) == colour)

    window.type(*program, run)
    first_ring_is(RED)
    window.type("LIST")
    window.ends_with("Ok", "LIST", *program, "Ok")
    window.click(program[2].index("+1") + 1, 4)
    window.type("5")
    window.press("Down")
    window.type("RUN")
    first_ring_is(YELLOW)
    window.type("15 STOP", "10", "LIST -15")
    window.ends_with("LIST -15", "15 STOP", "Ok")
    window.type("NEW", *["UNDO"] * 4, "CLS:LIST")
    window.ends_with(*program, "Ok")

    window.type("15 GOTO 99", "CHECK")
    window.shows("Line 15: Undefined line number")
    window.type("15", PAGE.code("HELP"))
    window.shows("CIRCLE", "radius")

    window.type("CLS 3", *lines_of("Saving your program"))
    first_ring_is(RED)
    assert (tmp_path / "RINGS.BAS").read_text("utf-8").splitlines() == program
    window.type("FILES")
    window.until_text(lambda text: str(tmp_path) in text and "RINGS.BAS" in text)

    window.type("5 REM", PAGE.code('RUN "'))
    window.shows("ESC")
    window.press("ctrl+c")
    window.shows("Break in")
    window.type("RECOVER", "6 REM", "LIST -10")
    window.shows("5 REM\n6 REM\n10 CLS 3\nOk")
    window.close()
    window = start()
    window.type("RECOVER", "LIST -10")
    window.ends_with("5 REM", "6 REM", "10 CLS 3", "Ok")
    window.type("SYSTEM")
    assert window.process.wait(30) == 0


def test_the_code_view(window):
    window = window()
    window.type(*lines_of("A program"))
    until(lambda: window.dot(2 * 510, 2 * 200) != BLACK)
    opened(window).press("ctrl+Home", "Down", "End", *["Left"] * len("90 STEP 10"), "BackSpace")
    window.press("F5")
    window.until_text(lambda text: text == "Ok")
    window.type("PRINT R")
    window.ends_with(" 100", "Ok")


def test_a_program_for_the_pc8801(window, write):
    write("GAME.BAS", '10 PRINT "A":PRINT CHR$(PEEK(&HF3C8)+1)')
    command = f"{PAGE.code('n88py GAME')} {PAGE.code('--machine')}"
    window(*arguments(command)).ends_with("A", "B", "Ok")


def test_sharing_a_result(shell, write, tmp_path):
    write("RINGS.BAS", "\n".join(lines_of("A program")[:-1]))
    for command in PAGE.commands():
        shell(command)
    assert (tmp_path / "rings.html").exists()
    assert Image.open(tmp_path / "rings.png").convert("RGB").getpixel((330, 200)) == RED
