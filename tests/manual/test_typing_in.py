import sys

from tests.frontends.checkout import ROOT
from tests.manual.pages import Page

PAGE = Page.named("docs/typing-in.md")
TRANSCRIPT = PAGE.blocks()[0].splitlines()
LISTING, NOTES = (
    TRANSCRIPT[: TRANSCRIPT.index("CHECK")],
    TRANSCRIPT[TRANSCRIPT.index("CHECK") + 1 :],
)
MENDED = ['20 PLAY "T140 O5 CDEFG"', "40 DATA DB,5A,24,42", "60 DATA 0F,F0,1E,99"]


def test_check_leads_to_each_slip_until_none_is_left(terminal):
    terminal = terminal("repl")
    for line in LISTING:
        terminal.enter(line + "\r")
    shown = "".join(terminal.answer("CHECK"))  # The screen wraps a long note.
    assert shown.replace(" ", "") == "".join(NOTES).replace(" ", "")
    for line in MENDED:
        terminal.enter(line + "\r")
    assert terminal.answer("CHECK") == ["No faults"]


def test_checking_a_listing(shell, write):
    write("GAME.BAS", "5 REM\n10 REM\n20 GOTO 99\n")
    expected = PAGE.section("Checking a listing").blocks()[0]
    assert shell("n88py check GAME.BAS", status=1).stdout.startswith(expected)
    shell("n88py check MISSING.BAS", status=2)
    write("GAME.BAS", "\n".join(LISTING))
    assert shell("n88py check GAME.BAS").stdout.endswith(f"0 faults, {len(NOTES)} notes\n")


def test_measuring_a_folder(shell, write):
    write("FOLDER/HEX.BAS", "\n".join(LISTING + MENDED))
    command = PAGE.code("python -m").replace("python", f"PYTHONPATH='{ROOT}' '{sys.executable}'")
    report = shell(command).stdout.splitlines()
    (comma,) = [row for row in report if row.startswith("slips of dropped comma")]
    assert "pointed    1 (100%)" in comma
