"""The commands of sharing.md, and its page in a real browser.

The menu, the keys, the files and a phone's controls are in tests/frontends/test_web*.py.
"""

import wave

import pytest
from PIL import Image

from tests.frontends.browser import Tab
from tests.manual.pages import Page

PAGE = Page.named("docs/sharing.md")
GAME = """\
5 ' The best game
10 OPEN "SCORES.DAT" FOR INPUT AS #1:INPUT #1,BEST:CLOSE:PRINT "BEST";BEST:PSET(600,300),2
20 A$=INKEY$:GOTO 20
"""


def test_a_page_is_made_and_played(shell, write, context, tmp_path):
    write("GAME.BAS", GAME)
    write("SCORES.DAT", "42\n")
    assert "--with SCORES.DAT" in shell("n88py share GAME.BAS game.html").stderr
    (command,) = PAGE.commands("n88py share")
    options = f"{PAGE.code('--offline')} {PAGE.code('--pad')}"
    assert "Included SCORES.DAT" in shell(f"{command} {options}").stdout
    tab = Tab(context, tmp_path / "game.html")
    page = tab.page
    assert "The best game" in page.inner_text("#poster")
    assert tab.poster().getpixel((600, 300)) == (255, 0, 0)
    page.keyboard.press("Enter")  # Play has the focus, and may be pressed while the page loads.
    tab.loaded().shows("BEST 42")

    page.keyboard.press("Control+Shift+ArrowUp")
    tab.says("x1.5")
    tab.choose("Speed", "Faster")
    tab.says("x2")
    tab.pick("Pause")
    tab.says("Paused")
    page.get_by_role("button", name="Stop").click()
    tab.shows("Break in 20")
    with page.expect_download() as download:
        tab.enter("COPY")
    assert Image.open(download.value.path()).convert("RGB").getpixel((600, 300)) == (255, 0, 0)
    page.get_by_role("button", name="Full screen").click()
    tab.until(lambda: page.evaluate("document.fullscreenElement !== null"))


def test_pictures_and_sound_are_in_step(shell, write, tmp_path):
    write("GAME.BAS", "10 SLEEP 4000:BEEP 1:LINE(0,0)-(639,399),2,BF\n20 SLEEP 100:GOTO 20\n")
    shell(*PAGE.section("Pictures and sound").commands())
    with wave.open(str(tmp_path / "game.wav")) as sound, Image.open(tmp_path / "game.gif") as film:
        samples = sound.readframes(sound.getnframes())
        silence = (len(samples) - len(samples.lstrip(b"\0"))) / 2 / sound.getframerate()
        assert (silence, film.info["duration"] / 1000) == pytest.approx((4, 4), abs=0.05)
