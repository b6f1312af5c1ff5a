"""The survey's gallery on a narrow phone."""

from tests.frontends.browser import PHONE, UPRIGHT, n88py


def test_cards_keep_their_width_and_a_filter_starts_at_the_top(browser, tmp_path):
    for number in range(10):
        (tmp_path / f"P{number}.BAS").write_text('10 PRINT "TEXT"' + ":INPUT A" * (number % 2))
    n88py(tmp_path, "survey", ".", "--html", "gallery.html")
    with browser.new_context(offline=True, **PHONE) as context:
        page = context.new_page()
        page.goto((tmp_path / "gallery.html").as_uri())
        page.get_by_text("Its text").first.tap()
        (width,) = {card.bounding_box()["width"] for card in page.locator("figure").all()}
        assert 0.8 * UPRIGHT["width"] < width < UPRIGHT["width"]
        for name, count in ("waits", 5), ("all", 10):
            page.locator("figure:visible").last.scroll_into_view_if_needed()
            page.get_by_role("link", name=name).tap()
            page.wait_for_function("() => scrollY === 0")
            assert page.locator("figure:visible").count() == count
