"""The code view on the page, in a real browser."""

import pytest

from tests.frontends.browser import PHONE, Tab, n88py

FAULTY = """\
10 DIM A(2):FOR I=1 TO 3
20 A(I)=I*I:SUM=SUM+A(I)
30 NEXT
40 PRINT "SUM";SUM
"""
DESK = {"width": 1400, "height": 700}
LONG = "".join(f"{line} REM {line}\n" for line in range(100, 300))


@pytest.fixture
def page(tmp_path):
    (tmp_path / "SUMS.BAS").write_text(FAULTY + LONG)
    n88py(tmp_path, "share", "--offline", "SUMS.BAS", "page.html")
    return tmp_path / "page.html"


def says(tab, words):
    """Waits until a screen reader would say these words."""
    tab.until(lambda: words in tab.page.text_content("#code-spoken"))


def place(tab, column, row):
    box = tab.page.locator("#code-canvas").bounding_box()
    return box["x"] + 8 * column + 4, box["y"] + 16 * row + 8


def test_on_a_desk_and_then_on_a_phone(browser, page):
    """One page serves both, because a page takes seconds to load."""
    with browser.new_context(offline=True, **PHONE | {"viewport": DESK}) as context:
        tab = Tab(context, page).started()
        mend_with_keys_and_mouse(tab)
        tab.page.set_viewport_size(PHONE["viewport"])
        step_by_touch(tab)
        assert tab.errors == []


def mend_with_keys_and_mouse(tab):
    keys, page = tab.page.keyboard, tab.page
    tab.until(lambda: FAULTY in page.text_content("#code-text"))
    assert page.is_visible("#code") and "Subscript out of range in 20" in tab.text()
    keys.press("Control+Shift+D")
    says(tab, "A!(3) is outside")
    page.mouse.click(*place(tab, 1, 6))
    says(tab, "40 PRINT")
    page.mouse.click(*place(tab, 12, 3))
    keys.press("Delete")
    keys.type("3")
    keys.press("End")
    keys.insert_text(" '日本")
    keys.press("Control+c")
    tab.until(lambda: page.evaluate("window.copied") == "10 DIM A(3):FOR I=1 TO 3 '日本\n")
    keys.press("Shift+F5")
    says(tab, "Breakpoint in 40")


def step_by_touch(tab):
    page = tab.page
    tab.until(lambda: page.locator("#code-canvas").bounding_box()["width"] < 400)
    tab.drag("#code-canvas", [(200, 400)], [(200, 100)])
    page.touchscreen.tap(*place(tab, 20, 3))
    says(tab, " REM ")
    assert page.evaluate("document.activeElement.inputMode") == "text"
    page.touchscreen.tap(*place(tab, 2, 1))
    tab.shows("SUM 14")
    tab.until(lambda: page.is_hidden("#code"))
    assert page.evaluate("document.activeElement.inputMode") == "none"
    tab.choose("Code view")
    says(tab, "Not running")
