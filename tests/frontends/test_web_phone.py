"""The shared page on an emulated phone. The tests share one page, with SWARM and two more keys."""

import re

import pytest

from tests.frontends.browser import PHONE, SIDEWAYS, UPRIGHT, Tab, n88py
from tests.frontends.checkout import ROOT
from tests.frontends.test_web import GAMEPAD

pytestmark = pytest.mark.xdist_group("phone")

LAYOUTS = pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])
AXES = ("x", "width"), ("y", "height")
SMALLEST_TARGET = 24
"""WCAG 2.2 asks for this many CSS pixels, in its criterion 2.5.8."""


@pytest.fixture(scope="module")
def swarm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phone")
    n88py(folder, "share", "--offline", ROOT / "programs/SWARM.BAS", "swarm.html", "--pad", "Z,X")
    return folder / "swarm.html"


@pytest.fixture(scope="module")
def phone(browser, swarm):
    with browser.new_context(offline=True, **PHONE) as context:
        tab = Tab(context, swarm).loaded()
        assert tab.text() == "", "The game must wait for Play."
        tab.page.tap("#play")
        tab.shows("SPACE")
        yield tab


@pytest.fixture
def tab(phone):
    phone.page.set_viewport_size(UPRIGHT)
    phone.restart()
    phone.shows("SPACE")
    return phone


def ship(tab):
    """Returns where its white hull starts, across."""
    picture = tab.picture()
    return next((x for x in range(16, 480) if picture.getpixel((x, 376)) == (255, 255, 255)), None)


def steer_left(tab):
    """Returns where the ship was."""
    middle = tab.until(lambda: ship(tab))
    with tab.touching("[value=left]"):
        tab.until(lambda: (ship(tab) or middle) < middle - 60)
    return middle


def go_to_ok(tab):
    tab.page.tap("[value=ESC]")
    tab.shows("Ok")


def is_inside(box, screen):
    return all(-0.5 < box[at] < screen[size] - box[size] + 0.5 for at, size in AXES)


def overlap(one, other):
    return all(
        min(one[at] + one[size], other[at] + other[size]) - max(one[at], other[at]) > 0.5
        for at, size in AXES
    )


def test_the_poster_needs_nothing_from_the_rest_of_the_page(context, swarm, tmp_path):
    """So it shows at once, however slowly the other megabytes arrive."""
    (tmp_path / "start.html").write_bytes(swarm.read_bytes()[:100_000])
    page = context.new_page()
    page.goto((tmp_path / "start.html").as_uri())
    assert page.inner_text("h1") == "SWARM"
    assert page.locator("#poster img").evaluate("image => image.naturalWidth") == 640
    assert page.get_by_role("button", name="Play").is_visible()


@LAYOUTS
def test_the_screen_is_as_large_as_it_can_be_and_nothing_covers_it(tab, size):
    tab.page.set_viewport_size(size)
    widest = pytest.approx(min(size["width"], size["height"] * 640 / 400), abs=1)
    tab.until(lambda: tab.page.locator("#screen").bounding_box()["width"] == widest)
    boxes = [
        one.bounding_box() for one in tab.page.locator("button:visible, #notice, #screen").all()
    ]
    assert len(boxes) == 6 + 4 + 5 + 2
    for number, box in enumerate(boxes):
        assert is_inside(box, size)
        assert min(box["width"], box["height"]) >= SMALLEST_TARGET
        assert not any(overlap(box, other) for other in boxes[:number])
    assert tab.unnamed_controls() == []


@LAYOUTS
@pytest.mark.parametrize("name", ["Menu", "Files"])
def test_a_box_fits_the_phone(tab, size, name):
    tab.page.set_viewport_size(size)
    tab.page.get_by_role("button", name=name).tap()
    assert is_inside(tab.page.locator("dialog[open]").bounding_box(), size)
    assert tab.unnamed_controls() == []
    tab.page.get_by_role("button", name="Close").tap()


@LAYOUTS
def test_one_thumb_steers_while_the_other_fires(tab, size):
    tab.page.set_viewport_size(size)
    middle = tab.until(lambda: ship(tab))
    with tab.touching("[value=left]", "[value=SPACE]"):
        tab.until(lambda: (ship(tab) or middle) < middle - 40)
        tab.until(lambda: tab.ask("machine.__getitem__", "RELOAD%") > 0)
    with tab.touching("[value=right]"):
        tab.until(lambda: (ship(tab) or middle) > middle + 20)


def test_a_gamepads_stick_steers_the_ship(tab):
    middle = tab.until(lambda: ship(tab))
    tab.page.evaluate(GAMEPAD, [[-1, 0], []])
    tab.until(lambda: (ship(tab) or middle) < middle - 40)
    tab.page.evaluate(GAMEPAD, [[0, 0], []])


def test_down_on_the_cross_pushes_a_sphere_and_leaves_the_model_alone(tab):
    go_to_ok(tab)
    tab.enter('RUN "9:COLLIDE"')
    tab.shows("18.8425000000 J")  # This is the sum of m*v*v/2 over the program's DATA.
    with tab.touching("[value=down]"):
        tab.until(lambda: "18.8425000000 J" not in tab.text())
    assert tab.ask("machine.__getitem__", "MODEL%") == 1


def test_the_cross_steers_a_game_that_scans_the_keypad(tab):
    go_to_ok(tab)
    tab.run("NEW", '10 PRINT "SCAN";"NING"', "20 IF INP(&HE0) AND 16 THEN 20", '30 PRINT "FOUR"')
    tab.shows("SCANNING")
    with tab.touching("[value=left]"):
        tab.shows("FOUR\nOk")


def test_the_game_waits_behind_the_code_view(tab):
    """The button that closes the view lies over Files, which its tap must not reach."""
    tab.until(lambda: ship(tab))
    tab.choose("Code view")
    tab.until(lambda: "Paused" in tab.page.text_content("#code-spoken"))
    box = tab.page.locator("#code-canvas").bounding_box()
    tab.page.evaluate("addEventListener('click', () => { window.hasClicked = true; })")
    tab.page.touchscreen.tap(box["width"] - 16, 8)
    tab.until(tab.page.locator("#code").is_hidden)
    assert not tab.page.evaluate("window.hasClicked")
    steer_left(tab)


def test_a_finger_on_rewind_takes_the_ship_back(tab):
    middle = steer_left(tab)
    with tab.touching("#rewind"):
        tab.until(lambda: ship(tab) == middle)
    with tab.touching("[value=right]"):
        tab.until(lambda: (ship(tab) or middle) > middle + 20)


def test_a_reload_offers_to_go_on(tab):
    middle = steer_left(tab)
    tab.page.reload()
    tab.started().until(tab.page.locator("#items img").is_visible)
    tab.pick("Go on")
    tab.says("where you left off")
    tab.until(lambda: (ship(tab) or middle) < middle - 60)


def test_escape_says_how_to_play_again(tab):
    tab.page.tap("[value=ESC]")
    tab.says("Press Restart to play it again")
    tab.page.get_by_role("button", name="Restart").tap()
    tab.shows("SPACE")
    tab.until(lambda: "Restart" not in tab.page.inner_text("#notice"))


def test_the_pad_has_the_keys_that_the_author_named(tab):
    go_to_ok(tab)
    tab.run("NEW", '10 PRINT "KEYS ";', "20 PRINT INPUT$(1);:GOTO 20")
    tab.shows("KEYS")
    for name in "Z", "X":
        tab.page.get_by_role("button", name=name, exact=True).tap()
    tab.until(lambda: re.search("(?i)KEYS z+x+", tab.text()))


def test_the_phones_keyboard_comes_up_only_when_asked(tab):
    def keyboard():
        return tab.page.evaluate("document.activeElement.inputMode")

    tab.page.tap("#screen")
    assert keyboard() == "none"
    for expected in "text", "none":
        tab.page.get_by_role("button", name="Type").tap()
        assert keyboard() == expected


def test_a_question_points_to_the_type_button(tab):
    go_to_ok(tab)
    tab.run("NEW", '10 INPUT "NAME";A$')
    tab.says("Press Type")
    tab.page.get_by_role("button", name="Type").tap()
    tab.until(lambda: "Type" not in tab.page.inner_text("#notice"))
    tab.page.get_by_role("button", name="Type").tap()


def test_text_is_enlarged_by_a_button_or_a_pinch(tab):
    screen = tab.page.locator("#screen")
    tab.page.tap("#zoom")
    assert screen.bounding_box()["width"] == 2 * UPRIGHT["width"]
    tab.drag("#stage", [(300, 200)], [(100, 200)])
    tab.until(lambda: screen.bounding_box()["x"] < -100)
    tab.page.tap("#zoom")
    tab.drag("#screen", [(170, 100), (220, 100)], [(50, 100), (340, 100)])
    tab.until(lambda: tab.page.evaluate("visualViewport.scale") > 2)
    tab.session.send("Emulation.setPageScaleFactor", {"pageScaleFactor": 1})


def test_no_words_name_a_key_that_a_phone_lacks(tab):
    go_to_ok(tab)
    tab.enter("HELP")
    tab.shows("The Menu button")
    tab.page.tap("#open-menu")
    words = tab.page.inner_text("body") + tab.text()
    for label in "Speed", "Text":
        tab.pick(label)
        words += tab.page.inner_text("#menu")
        tab.page.tap("#back")
    assert "Faster" in words
    assert not re.search(r"F1[12]|Ctrl|Shift|Keys", words)
