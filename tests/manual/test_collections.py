"""The commands of collections.md, and its picker in a real window and a real terminal."""

import re
import shutil
from pathlib import Path

import pytest

from tests.frontends.window import cell, until
from tests.manual.pages import Page, arguments
from tests.storage.packing import exe_of, lzh_of, zip_of

PAGE = Page.named("docs/collections.md")


@pytest.fixture
def old(write):
    """A collection with the names that the page uses. In the list, INVADER is the first."""
    games = {"INVADER.BAS": '10 \' Aliens\n20 PRINT "RAN INVADER"'}
    games |= {f"P{n}.BAS": f'10 \' Title{n}\n20 PRINT "RAN P{n}"' for n in range(10, 40)}
    write("old/GAMES.LZH", lzh_of({name.encode(): text.encode() for name, text in games.items()}))


def test_a_survey_and_its_gallery(shell, write, context, tmp_path):
    games = {b"OTHELLO.BAS": b"1340 INPUT A", b"TERM.BAS": b'120 OPEN "COM:" AS #1'}
    write("old/GAMES.LZH", lzh_of(games))
    write("old/PIC.BAS", "110 READ A")
    write("game.bas", "10 END")
    shell("n88py disk new MINE.FDI && n88py disk put MINE.FDI game.bas --to pc98")
    write("old/DISKS.ZIP", zip_of({"A.FDI": (tmp_path / "MINE.FDI").read_bytes()}))
    shell("n88py run old/DISKS.ZIP/a.fdi/game.bas")
    rows = shell(PAGE.commands("n88py survey old --html")[0]).stdout.splitlines()
    assert [row.split()[:2] for row in rows[:4]] == [
        ["runs", "old/DISKS.ZIP/A.FDI/GAME.BAS"],
        ["waits", "old/GAMES.LZH/OTHELLO.BAS"],
        ["needs", "old/GAMES.LZH/TERM.BAS"],
        ["fails", "old/PIC.BAS"],
    ]
    page = context.new_page()
    page.goto((tmp_path / "gallery.html").as_uri())
    assert page.locator("img:visible").count() == 4
    page.get_by_role("link", name="fails").click()
    assert page.locator("img:visible").count() == 1


def test_a_path_into_an_archive_plays(window, old):
    window(*arguments(PAGE.commands("n88py old/")[0])).shows("RAN INVADER")


def test_the_picker_in_a_window(window, old):
    window = window(*arguments(PAGE.commands("n88py old ")[0]))

    def runs(name):
        window.ends_with(f"RAN {name}", "Ok")
        window.press("ctrl+shift+l")

    window.press("3", "9")
    until(lambda: window.press("Return") or "P39" in window.title())  # The list is complete now.
    runs("P39")
    window.press("Escape")
    for keys, name in [
        ("End Up", "P38"),
        ("Prior", "P17"),
        ("Home Down", "P38"),  # The programs that were run lately come first.
        ("Home Next Down", "P27"),
    ]:
        window.press(*keys.split(), "Return")
        runs(name)
    window.do("mousemove", *cell(5, 5), "click", "5")
    window.press("Return")
    runs("P30")
    window.press("Home")
    window.click(5, 10)  # Two headings, five recent programs and INVADER come before this row.
    window.press("Return")
    runs("P10")
    until(lambda: window.click(5, 11, times=2) or "P11" in window.title())
    runs("P11")
    window.press("3", "3", "Tab")
    window.ends_with('20 PRINT "RAN P33"', "Ok")
    window.press("ctrl+shift+l", "Escape", "Escape")
    window.type("FILES")
    window.shows("GAMES.LZH")


def test_the_picker_in_a_terminal(terminal, old, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "absent")
    terminal = terminal("old")
    terminal.until(lambda: "A number to run" in terminal.received)
    terminal.type("title33\r1\r")
    terminal.shows("RAN P33")
    terminal.enter(PAGE.code("SYSTEM") + "\r")
    terminal.until(lambda: terminal.received.count("A number to run") == 3)
    terminal.type("\r")
    assert terminal.ends() == 0


def test_a_self_extracting_archive(shell, write, window, tmp_path):
    program = b'10 PRINT "RAN"'
    write("GAME.EXE", exe_of(b"") + lzh_of({b"GAME.BAS": program}))
    window(*arguments(PAGE.commands("n88py GAME.EXE")[0])).shows("RAN")
    assert "GAME.BAS" in shell(*PAGE.commands("n88py disk ls GAME.EXE")).stdout
    shell(*PAGE.commands("n88py disk get GAME.EXE"))
    assert (tmp_path / "game" / "GAME.BAS").read_bytes() == program


def test_what_a_program_in_an_archive_saves(shell, write, tmp_path):
    counter = '10 OPEN "N" FOR APPEND AS #1:PRINT #1,"X";:CLOSE:OPEN "N" FOR INPUT AS #1\n'
    packed = zip_of({"GAME.BAS": counter + "20 INPUT #1,A$:PRINT A$", "N": ""})
    write("A.ZIP", packed)
    assert shell("n88py run A.ZIP").stdout == "X\n"
    assert shell("mv A.ZIP B.ZIP && n88py run B.ZIP").stdout == "XX\n"
    assert (tmp_path / "B.ZIP").read_bytes() == packed
    done = shell("n88py disk ls B.ZIP")
    shutil.rmtree(Path(re.search(r"/\S*/saves/[\w.-]*\w", done.stdout + done.stderr)[0]))
    assert shell("n88py run B.ZIP").stdout == "X\n"
