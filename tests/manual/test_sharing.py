"""The commands of sharing.md, and its page in a real browser.

Typing, kept files, the Files button and the pad of a phone are in tests/frontends/test_web.py.
"""

import wave

import pytest
from PIL import Image

from tests.frontends.browser import Tab
from tests.manual.pages import Page

PAGE = Page.named("docs/sharing.md")
GAME = """\
10 OPEN "SCORES.DAT" FOR INPUT AS #1:INPUT #1,BEST:CLOSE:PRINT "BEST";BEST:PSET(600,300),2
20 A$=INKEY$:GOTO 20
"""
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_a_page_is_made_and_played(shell, write, context, tmp_path):
    write("GAME.BAS", GAME)
    write("SCORES.DAT", "42\n")
    assert "--with SCORES.DAT" in shell("n88py share GAME.BAS game.html").stderr
    (command,) = PAGE.commands("n88py share")
    assert "Included SCORES.DAT" in shell(f"{command} {PAGE.code('--offline')}").stdout
    tab = Tab(context, tmp_path / "game.html").started()
    page = tab.page
    tab.shows("BEST 42")

    def title_gets(words):
        tab.until(lambda: words in page.title())

    page.keyboard.press("Control+Shift+ArrowUp")
    title_gets("x1.5")
    for button, words in [
        ("Faster", "x2"),
        ("Slower", "x1.5"),
        ("Flat out", "full speed"),
        ("Pause", "paused"),
        ("Pause", "full speed"),
    ]:
        page.click(f"button:text-is('{button}')")
        title_gets(words)
    page.click("button:text-is('STOP')")
    tab.shows("Break in 20")
    with page.expect_download() as download:
        tab.enter("COPY")
    assert Image.open(download.value.path()).convert("RGB").getpixel((600, 300)) == (255, 0, 0)

    tab.enter("20 REM MINE")
    tab.enter("PRINT 6*7+1")
    tab.shows(" 43")
    page.reload()
    tab.started().shows("BEST 42")
    page.keyboard.press("Control+c")
    tab.shows("RECOVER")
    tab.enter(PAGE.code("RECOVER"))
    tab.enter("LIST 20")
    tab.shows("20 REM MINE")

    page.evaluate(DROP, {"ONE.BAS": '10 PRINT "DROPPED"'})
    tab.shows("DROPPED")
    page.evaluate(DROP, {"TWO.DAT": "2", "THREE.DAT": "3"})
    tab.until(lambda: tab.enter("CLS:FILES") or "THREE.DAT" in tab.text())
    page.click("button:text-is('Full screen')")
    tab.until(lambda: page.evaluate("document.fullscreenElement !== null"))


def test_pictures_and_sound_are_in_step(shell, write, tmp_path):
    write("GAME.BAS", "10 SLEEP 4000:BEEP 1:LINE(0,0)-(639,399),2,BF\n20 SLEEP 100:GOTO 20\n")
    shell(*PAGE.section("Pictures and sound").commands())
    with wave.open(str(tmp_path / "game.wav")) as sound, Image.open(tmp_path / "game.gif") as film:
        samples = sound.readframes(sound.getnframes())
        silence = (len(samples) - len(samples.lstrip(b"\0"))) / 2 / sound.getframerate()
        assert (silence, film.info["duration"] / 1000) == pytest.approx((4, 4), abs=0.05)
