"""The shared page on a desk, in a real browser. Making an offline one fetches Pyodide, once.

A page takes seconds to load, so most of these tests share one. Each starts at a fresh Ok.
"""

import re
import sys

import pytest
from PIL import Image

from n88py.frontends.web import runtime
from tests.frontends.browser import Tab, decoded, n88py

pytestmark = pytest.mark.xdist_group("desk")

STILL = """\
10 CONSOLE ,,0,1:COLOR 6:PRINT "漢字 </script><b>";1/3#:CIRCLE(320,200),99,5:PAINT(320,200),2,5
20 OPEN "DATA.TXT" FOR INPUT AS #1:LINE INPUT #1,A$:PRINT A$
30 SLEEP 10:GOTO 30
"""
COUNTER = '10 N=N+1:LOCATE 0,9:PRINT "COUNT";N:SLEEP 20:GOTO 10'
HIDE = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
GAMEPAD = """([axes, held]) => {
  const buttons = Array.from({ length: 17 }, (_, at) => ({ pressed: held.includes(at) }));
  navigator.getGamepads = () => [null, { axes, buttons }];
  window.dispatchEvent(new Event("gamepadconnected"));
}"""
SAFARI_CONFIRMS = """(text) => {
  const field = document.activeElement;
  field.value = text;
  field.dispatchEvent(new CompositionEvent("compositionend", { data: text }));
  const enter = { key: "Enter", code: "Enter", keyCode: 229, bubbles: true };
  for (const type of ["keydown", "keyup"]) field.dispatchEvent(new KeyboardEvent(type, enter));
}"""


@pytest.fixture(scope="module")
def desk(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    n88py(folder, "share", "--offline", "ok.html")
    assert (folder / "ok.html").stat().st_size < 20e6
    with browser.new_context(offline=True) as context:
        yield Tab(context, folder / "ok.html").started()


@pytest.fixture
def tab(desk):
    desk.start_afresh()
    return desk


def count(tab):
    return int(tab.until(lambda: re.search(r"COUNT (\d+)", tab.text()))[1])


def waits(tab):
    """Says whether the counter stands still while the host takes several more turns."""
    tab.until(lambda: "paused" in tab.page.title())
    before = count(tab)
    for _ in range(10):
        tab.text()
    return count(tab) == before


def test_a_calculation_is_stopped_and_continued(tab):
    tab.run('10 N=N+1:IF Q THEN PRINT "DONE";N>0 ELSE 10')
    tab.until(lambda: "flat out" in tab.page.title())
    tab.page.keyboard.press("Control+c")
    tab.shows("Break in 10")
    tab.enter("Q=1:CONT")
    tab.shows("DONE-1")
    assert [url for url in tab.requests if not url.startswith(("file:", "blob:", "data:"))] == []


@pytest.mark.parametrize("button", ["Files", "Menu"])
def test_a_game_waits_while_a_box_is_open_and_typing_goes_on_after_it(tab, button):
    tab.run(COUNTER)
    count(tab)
    tab.page.get_by_role("button", name=button, exact=True).click()
    assert waits(tab)
    before = count(tab)
    tab.page.dblclick("dialog[open] h2")  # This selects a word in the box.
    tab.page.get_by_role("button", name="Close").click()
    tab.until(lambda: count(tab) > before)
    tab.page.click("#stop")
    tab.shows("Break")
    tab.enter("PRINT 6*7000")
    tab.shows(" 42000")


def test_a_game_waits_in_a_hidden_tab_and_a_calculation_does_not(tab):
    tab.run(COUNTER)
    count(tab)
    tab.page.evaluate(HIDE, True)
    assert waits(tab)
    before = count(tab)
    tab.page.evaluate(HIDE, False)
    tab.until(lambda: count(tab) > before)
    tab.start_afresh()
    tab.page.evaluate(HIDE, True)
    tab.run("10 FOR I=1 TO 90000:S#=S#+I:NEXT:PRINT S#")
    tab.shows(str(90000 * 90001 // 2))
    tab.page.evaluate(HIDE, False)


def focused(tab):
    return tab.page.evaluate("document.activeElement.innerText || document.activeElement.id")


def test_every_button_is_reached_by_keyboard(tab):
    names = tab.page.locator("#bar button:visible").all_inner_texts()
    reached = []
    for _ in names:
        tab.page.keyboard.press("Shift+Tab")
        reached.insert(0, focused(tab))
    assert reached == names
    for key in "Enter", "v", "Enter", "ArrowDown", "ArrowDown", "Enter":
        tab.page.keyboard.press(key)
    assert tab.page.get_by_role("button", pressed=True).all_inner_texts() == ["80%"]
    for key in "Shift+Tab", "Space", "Escape", "Escape":
        tab.page.keyboard.press(key)
    tab.until(lambda: focused(tab) == "typing")
    tab.page.keyboard.press("Tab")
    tab.says("Shift+Tab")


def test_a_screen_reader_gets_names_and_the_text(tab):
    tab.enter('PRINT "<B>";6*7')
    tab.until(lambda: "<B> 42" in tab.page.text_content("#spoken"))
    assert "<B> 42" in tab.page.get_by_role("region", name="text on the screen").text_content()
    assert tab.unnamed_controls() == []
    tab.page.keyboard.press("F12")
    assert tab.unnamed_controls() == []


def test_an_input_method_types_only_its_text(tab):
    tab.page.keyboard.type('PRINT LEN("')
    tab.session.send(
        "Input.imeSetComposition", {"text": "かんじ", "selectionStart": 3, "selectionEnd": 3}
    )
    tab.session.send("Input.insertText", {"text": "漢字"})
    tab.page.evaluate(SAFARI_CONFIRMS, "変換")
    tab.enter('")*111')
    tab.shows('PRINT LEN("漢字変換")*111\n 888')


def test_both_mouse_buttons_are_followed(tab):
    tab.run("10 MOUSE 0", '20 LOCATE 0,9:PRINT "HELD";MOUSE(2,1);MOUSE(2,2):SLEEP 20:GOTO 20')
    tab.shows("HELD 0  0")
    mouse = tab.page.mouse
    tab.page.hover("#screen")
    for act, button, held in [
        (mouse.down, "left", "1  0"),
        (mouse.down, "right", "1  1"),
        (mouse.up, "left", "0  1"),
        (mouse.up, "right", "0  0"),
    ]:
        act(button=button)
        tab.shows(f"HELD {held}")


def test_a_right_click_opens_the_menu_which_copies_and_pastes(tab):
    tab.enter('PRINT "COPY";"ME"')
    tab.shows("COPYME")
    tab.page.click("#screen", button="right")
    tab.pick("Text", "Copy")
    assert "COPYME" in tab.page.evaluate("window.copied")
    tab.page.evaluate("window.copied = 'PRINT 6*7000\\n'")
    tab.choose("Text", "Paste")
    tab.shows(" 42000")


def test_a_gamepad_steers_and_works_the_menu(tab):
    def hold(across=0, *buttons):
        tab.page.evaluate(GAMEPAD, [[across, 0], buttons])

    tab.run(
        '10 K$=INKEY$:IF K$<>"" OR N=0 THEN N=1:LOCATE 0,9:PRINT "KEY";ASC(K$+"?")', "20 GOTO 10"
    )
    tab.shows(f"KEY {ord('?')}")
    hold(-1)
    tab.shows(f"KEY {ord('4')}")
    hold(0, 0)
    tab.shows(f"KEY {ord(' ')}")
    hold(0, 9)
    tab.until(lambda: focused(tab).startswith("Go on"))
    hold(0, 13)
    tab.until(lambda: not focused(tab).startswith("Go on"))
    hold(0, 1)
    tab.until(tab.page.locator("#menu").is_hidden)
    hold()


def test_sound_plays_at_the_chosen_volume(tab):
    tab.run('10 PLAY "T120L2C":GOTO 10')
    tab.until(lambda: tab.page.evaluate("window.heard > 0.2 && window.volume.value > 0"))
    for choice, gain in ("Mute", 0), ("40%", 0.16), ("100%", 1):
        tab.choose("Volume", choice)
        tab.page.get_by_role("button", name="Close").click()
        tab.until(lambda: tab.page.evaluate("window.volume.value") == pytest.approx(gain))  # noqa: B023


def test_a_slot_shows_its_picture_and_brings_the_game_back(tab):
    tab.run("5 LINE(0,0)-(639,399),2,BF", COUNTER)
    count(tab)
    tab.choose("Save the state")
    tab.pick("Slot 2")
    tab.says("Saved to slot 2")
    tab.page.click("#stop")
    tab.shows("Break")
    tab.enter("CLS 3")
    tab.until(lambda: tab.picture().getpixel((600, 9)) == (0, 0, 0))
    tab.choose("Load the state")
    assert decoded(tab.page.get_attribute("#items img", "src")).getpixel((600, 9)) == (255, 0, 0)
    tab.pick("Slot 2")
    loaded = count(tab)
    tab.until(lambda: count(tab) > loaded and tab.picture().getpixel((600, 9)) == (255, 0, 0))


def test_scan_lines_darken_the_screen(tab):
    tab.enter("LINE(0,0)-(639,399),7,BF")
    tab.until(lambda: tab.picture().getpixel((600, 200)) == (255, 255, 255))
    levels = []
    for _ in range(2):
        tab.choose("Scan lines")
        tab.page.keyboard.press("Escape")
        column = tab.screenshot().convert("L").crop((800, 300, 801, 340))
        levels.append(column.getextrema())
    assert levels[0][0] < 200 < levels[0][1] and levels[1] == (255, 255)


def test_a_recording_is_a_video_with_sound(tab):
    tab.run('10 PLAY "T120L2C":GOTO 10')
    tab.choose("Record picture and sound")
    tab.says("Recording")
    tab.page.evaluate("window.heard = 0")
    tab.until(lambda: tab.page.evaluate("window.heard > 0.6"))
    with tab.page.expect_download() as download:
        tab.page.keyboard.press("Control+Shift+F7")
    video = download.value.path().read_bytes()
    # The Matroska specification gives the signature, the codecs' names and the ID of a cluster.
    assert video.startswith(b"\x1a\x45\xdf\xa3")
    assert all(part in video for part in (b"V_VP", b"A_OPUS", b"\x1f\x43\xb6\x75"))


@pytest.mark.parametrize("line", ["SCREEN 4", "A=0:CALL A"])
def test_a_hint_names_nothing_that_the_page_lacks(tab, line):
    tab.enter(f"CLS:{line}")
    tab.shows(")\nOk")
    assert not re.search("--|pip", tab.text())


def test_the_menu_names_no_key_that_browsers_keep(tab):
    tab.page.keyboard.press("Control+Shift+H")
    sheet = tab.page.inner_text("#items")
    assert "Ctrl+Shift+E" in sheet
    assert not re.search(r"Ctrl\+Shift\+[TLNW]\b", sheet)


def test_the_default_page_has_the_picture_of_run(context, tmp_path):
    """Its requests are answered here, from the files that an offline page has inside."""
    name = "<i>&$title.BAS" if sys.platform != "win32" else "&$title.BAS"
    (tmp_path / name).write_text(STILL, "utf-8")
    (tmp_path / "DATA.TXT").write_text("FROM A FILE\n")
    n88py(tmp_path, "run", name, "--seconds", "1", "--screenshot", "run.png")
    n88py(tmp_path, "share", name, "page.html", "--with", "DATA.TXT")
    assert (tmp_path / "page.html").stat().st_size < 2.5e6
    files = runtime.files(print)
    context.route(
        runtime.CDN + "*",
        lambda route: route.fulfill(
            body=files[route.request.url.removeprefix(runtime.CDN)],
            headers={"Access-Control-Allow-Origin": "*"},
        ),
    )
    tab = Tab(context, tmp_path / "page.html")
    expected = Image.open(tmp_path / "run.png").tobytes()
    assert tab.poster().tobytes() == expected
    assert tab.page.text_content("h1") == name.removesuffix(".BAS")
    tab.started().until(lambda: tab.picture().tobytes() == expected)
    assert tab.page.title().startswith(name)
    tab.page.click("#open-code")
    assert tab.until(lambda: tab.page.text_content("#code-text")) == STILL.strip()


def test_a_page_that_cannot_load_says_so(context, tmp_path):
    n88py(tmp_path, "share", "page.html")
    tab = Tab(context, tmp_path / "page.html")
    tab.until(lambda: "needs the internet" in tab.page.inner_text("#message"))
