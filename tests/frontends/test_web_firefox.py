"""The main paths of a shared page in Firefox. Playwright cannot drive its usual builds."""

import shutil
import time

import pytest

from tests.frontends.browser import PATIENCE, n88py

pytestmark = pytest.mark.long

GAME = """\
10 ON ERROR GOTO 90:OPEN "SCORE" FOR INPUT AS #1:INPUT #1,BEST:CLOSE
20 PRINT "BEST";BEST:LINE(600,300)-(620,320),2,BF:BEEP
30 IF INKEY$<>CHR$(29) THEN 30
40 OPEN "SCORE" FOR OUTPUT AS #1:PRINT #1,BEST+7:CLOSE:PRINT "STEERED":END
90 RESUME 20
"""
FRAME = """<iframe src="game.html" allow="gamepad 'none'" width="1100" height="600"></iframe>"""


@pytest.fixture
def firefox(tmp_path):
    driver = pytest.importorskip("marionette_driver.marionette")
    if not (binary := shutil.which("firefox-esr")) or not shutil.which("npm"):
        pytest.skip("needs firefox-esr and npm")
    # With port 0 Firefox is given a free one. Its own profile for tests turns off updates.
    firefox = driver.Marionette(
        bin=binary, headless=True, port=0, workspace=str(tmp_path), gecko_log=str(tmp_path / "log")
    )
    firefox.start_session()
    yield firefox
    firefox.quit(in_app=False, clean=True)


def test_a_game_is_played_in_a_frame_that_forbids_gamepads(firefox, tmp_path):
    from marionette_driver.keys import Keys

    def value(expression):
        return firefox.execute_script(f"return {expression}", sandbox=None)

    def until(condition):
        deadline = time.monotonic() + 2 * PATIENCE
        while not condition():
            assert time.monotonic() < deadline, value("document.body.innerText")
            time.sleep(0.05)

    def shows(text):
        until(lambda: text in value("document.getElementById('text').textContent"))

    def click(selector):
        firefox.find_element("css selector", selector).click()

    def keys():
        return firefox.actions.sequence("key", "keyboard")

    def play():
        firefox.navigate((tmp_path / "frame.html").as_uri())
        firefox.switch_to_frame(0)
        until(lambda: value("document.getElementById('progress')?.hidden"))
        click("#play")

    (tmp_path / "GAME.BAS").write_text(GAME)
    (tmp_path / "frame.html").write_text(FRAME)
    n88py(tmp_path, "share", "--offline", "GAME.BAS", "game.html")
    play()
    shows("BEST 0")
    dot = "document.getElementById('screen').getContext('2d').getImageData(610, 310, 1, 1).data"
    until(lambda: value(f"[...{dot}]") == [255, 0, 0, 255])
    keys().send_keys(Keys.ARROW_LEFT).perform()
    shows("STEERED\nOk")

    for button in "#open-menu", "#files":
        click(button)
        click("dialog[open] form button")
        until(lambda: value("document.activeElement.id") == "typing")
    value("addEventListener('keyup', (event) => { window.isKept = event.defaultPrevented; })")
    keys().send_keys('PRINT ASC("').key_down(Keys.ALT).send_keys("z").key_up(Keys.ALT).perform()
    assert value("window.isKept")
    keys().send_keys('")' + Keys.RETURN).perform()
    shows(f" {0x80}\nOk")  # GRPH and Z type the first of the graphic characters.

    click("#restart")
    shows("BEST 7")
    play()
    until(lambda: value("document.querySelector('#items img')"))
    click("#items button:last-child")  # This declines the offer to go on.
    shows("BEST 7")
