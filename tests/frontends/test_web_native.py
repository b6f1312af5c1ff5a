"""A real browser runs native code, under the page's Content-Security-Policy."""

from tests.frontends.browser import Tab, n88py

LOOP = """\
10 I#=I#+1:S#=S#+I#:PSET(S#-INT(S#/640)*640,9),2:IF INKEY$="" THEN 10
20 PRINT "SUM IS RIGHT:";S#=I#*(I#+1)/2
30 FOR J=1 TO 1E7:X=SIN(J):NEXT:GOTO 30
"""


def test_a_loop_becomes_webassembly_and_still_hears_the_keys(context, tmp_path):
    (tmp_path / "LOOP.BAS").write_text(LOOP)
    n88py(tmp_path, "share", "--offline", "--speed", "max", "LOOP.BAS", "page.html")
    tab = Tab(context, tmp_path / "page.html").started()

    def entries():
        return tab.ask("machine._interpreter.engine.unit.native.__len__")

    first = tab.until(entries)
    tab.page.keyboard.press("a")
    tab.shows("SUM IS RIGHT:-1")
    tab.until(lambda: entries() > first)
    tab.page.keyboard.press("Control+c")
    tab.shows("Break in 30")
