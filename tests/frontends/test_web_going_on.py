"""A game on the page keeps its edits and its place through Restart, a killed tab and a new tab."""

import re

from tests.frontends.browser import Tab, n88py

GAME = """\
10 CLS:LIVES=3
20 N=N+1:LOCATE 0,9:PRINT "LIVES";LIVES;"COUNT";N:WAIT &HA0,&H20,&H20:WAIT &HA0,&H20
30 IF INKEY$<>"" THEN LIVES=LIVES-1
40 GOTO 20
"""
LET_MINUTES_PASS = """() => {
  const now = performance.now.bind(performance);
  performance.now = () => now() + 600_000;
}"""
GIVE_NO_WARNING = """for (const type of ["visibilitychange", "pagehide"])
  addEventListener(type, (event) => window.isKilled && event.stopImmediatePropagation(), true);"""


def count(tab):
    return int(tab.until(lambda: re.search(r"COUNT (\d+)", tab.text()))[1])


def go_on(tab):
    tab.started().pick("Go on")
    tab.says("where you left off")


def lose_a_life(tab, left):
    tab.page.keyboard.press("a")
    tab.shows(f"LIVES {left} ")


def test_nothing_is_lost_on_the_way(context, tmp_path):
    """One story covers it all, because a page takes seconds to load."""
    (tmp_path / "GAME.BAS").write_text(GAME)
    n88py(tmp_path, "share", "--offline", "GAME.BAS", "page.html")
    context.add_init_script(GIVE_NO_WARNING)
    tab = Tab(context, tmp_path / "page.html").started()
    rewind_while_the_code_view_has_the_keys(tab)
    restart_with_an_edit(tab)

    lose_a_life(tab, 29)
    tab.page.evaluate(LET_MINUTES_PASS)
    before = count(tab)
    tab.until(lambda: count(tab) > before + 60 and not tab.ask("drives.is_busy.__bool__"))
    tab.page.evaluate("window.isKilled = true")
    tab.page.reload()
    go_on(tab)
    lose_a_life(tab, 28)

    other = Tab(context, tmp_path / "page.html")
    other.page.click("#take-over")
    go_on(other)
    other.shows("LIVES 28 ")
    other.page.click("#restart")
    other.shows("LIVES 30 ")
    restart_after_another_program(other)
    assert tab.errors == other.errors == []


def rewind_while_the_code_view_has_the_keys(tab):
    tab.until(lambda: count(tab) > 30)
    tab.page.click("#open-code")
    tab.page.hover("#rewind")
    tab.page.mouse.down()
    tab.says("as far back as it goes")
    tab.page.mouse.up()


def restart_with_an_edit(tab):
    keys = tab.page.keyboard
    keys.press("Control+Shift+D")
    keys.press("End")
    keys.type("0")
    tab.until(lambda: "LIVES=30" in tab.page.text_content("#code-spoken"))
    tab.page.click("#restart")
    tab.says("Files can bring back the original")
    tab.shows("LIVES 30 ")


def restart_after_another_program(tab):
    """Restart does not ask whether to go on, although the game's place has been kept."""
    tab.ask("keep")
    tab.page.keyboard.press("Control+c")
    tab.shows("Ok")
    tab.enter("NEW")
    tab.until(lambda: "Restart" not in tab.page.inner_text("#notice"))
    tab.page.click("#restart")
    tab.shows("LIVES 3 ")
