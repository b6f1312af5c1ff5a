"""What the README tells a new user to do. `.ci/run` installs the package as it says."""

from PIL import Image

from tests.frontends.window import until
from tests.manual.pages import Page, arguments

PAGE = Page.named("README.md")
GAME = '10 OPEN "SCORE" FOR OUTPUT AS #1:PRINT #1,"new":CLOSE\n20 PRINT "猫";6*7\n'


def test_the_demo_starts_and_plays_what_is_chosen(window):
    command = PAGE.commands("python3")[0].rpartition("&&")[2]
    window = window(*arguments(command))
    window.shows("ESC")
    until(lambda: window.press("Return") or "MENU" not in window.title())
    assert ".BAS - n88py" in window.title()


def test_a_listing_runs_in_the_window(window, write):
    write("GAME.BAS", GAME.encode("cp932"))
    window(*arguments(PAGE.code("n88py GAME"))).ends_with("猫 42", "Ok")


def test_the_table_of_commands(shell, write, tmp_path):
    write("GAME.BAS", GAME)
    write("FOLDER/GAME.BAS", GAME)
    score = write("SCORE", "old")
    assert shell(PAGE.code("n88py run")).stdout == "猫 42 \n"
    assert score.read_text() == "new\n"
    shell(PAGE.code("n88py restore").replace("FILE", "SCORE"))
    assert score.read_text() == "old"
    assert shell(PAGE.code("n88py survey")).stdout.split()[:2] == ["runs", "FOLDER/GAME.BAS"]
    shell(PAGE.code("n88py share"))
    assert (tmp_path / "game.html").read_text("utf-8").startswith("<!doctype html>")
    Image.new("RGB", (8, 8), "red").save(tmp_path / "SHIP.PNG", "PNG")
    shell(PAGE.code("n88py picture"))
    assert "DIM SHIP%(13)" in (tmp_path / "SHIP.BAS").read_text()
    write("GAME.BAS", "10 PRNT 1\n20 GOTO 99\n")
    mistakes = shell(PAGE.code("n88py check"), status=1).stdout
    assert "(line 10)" in mistakes and "(line 20)" in mistakes
