"""The shared page, in a real browser. Making an offline one fetches Pyodide, once."""

import shutil
import subprocess
import sys

from PIL import Image

from n88py.frontends.web import runtime
from tests.frontends.browser import Tab
from tests.frontends.checkout import N88PY, ROOT, environment

PROGRAMS = ROOT / "programs"
STILL = """\
10 CONSOLE ,,0,1:COLOR 6:PRINT "漢字 </script><b>";1/3#:CIRCLE(320,200),99,5:PAINT(320,200),2,5
20 OPEN "DATA.TXT" FOR INPUT AS #1:LINE INPUT #1,A$:PRINT A$
30 ON KEY GOSUB 50:KEY(1) ON
40 SLEEP 10:GOTO 40
50 PLAY "T120L2C":RETURN
"""


def n88py(folder, *arguments):
    command = [*N88PY, *map(str, arguments)]
    subprocess.run(command, cwd=folder, env=environment(), check=True, stdin=subprocess.DEVNULL)


def test_the_prompt_runs_stops_continues_and_keeps_files(context, tmp_path):
    n88py(tmp_path, "share", "--offline", "ok.html")
    assert (tmp_path / "ok.html").stat().st_size < 20e6
    tab = Tab(context, tmp_path / "ok.html").started()
    tab.enter('10 N=N+1:IF Q THEN PRINT "DONE";N>0 ELSE 10')
    tab.enter("RUN")
    tab.until(lambda: "flat out" in tab.page.title())
    tab.page.keyboard.press("Control+c")
    tab.shows("Break in 10")
    tab.enter("Q=1:CONT")
    tab.shows("DONE-1")
    tab.enter('SAVE "KEPT"')
    tab.page.keyboard.insert_text("20 REM 未保存")
    tab.enter("")
    tab.enter("PRINT 6*7")
    tab.shows(" 42")
    tab.page.reload()
    tab.started().enter("FILES:LIST")
    tab.shows("20 REM 未保存")
    assert "KEPT.BAS" in tab.text()

    tab.page.click("#files")
    with tab.page.expect_download() as download:
        tab.page.click("text=KEPT.BAS")
    assert download.value.path().read_text().startswith("10 N=N+1")
    (tmp_path / "KEPT.BAS").write_bytes('10 PRINT "落とした"'.encode("cp932"))
    tab.page.set_input_files("#chooser", tmp_path / "KEPT.BAS")
    tab.shows("落とした")
    assert "KEPT-2.BAS" in tab.page.title()
    assert [url for url in tab.requests if not url.startswith(("file:", "blob:"))] == []

    shutil.copy(tmp_path / "ok.html", tmp_path / "other.html")
    other = Tab(context, tmp_path / "other.html").started()
    other.enter("FILES:PRINT 6*7")
    other.shows(" 42")
    assert "KEPT" not in other.text()


def test_a_demo_is_stopped_and_listed(context, tmp_path):
    n88py(tmp_path, "share", "--offline", PROGRAMS / "COLLIDE.BAS", "collide.html")
    tab = Tab(context, tmp_path / "collide.html").started()
    tab.shows("nergy")
    tab.page.keyboard.press("Control+c")
    tab.shows("Break in")
    tab.enter("1 A=1")
    tab.enter("LIST 1")
    tab.shows("LIST 1\n1 A=1\nOk")


def ship(tab):
    """Where its white hull starts, across."""
    picture = tab.picture()
    row = [picture.getpixel((x, 376)) for x in range(16, 480)]
    return next((x for x, rgb in enumerate(row) if rgb == (255, 255, 255)), None)


def test_swarm_is_played_by_key_and_by_touch(browser, tmp_path):
    n88py(tmp_path, "share", "--offline", PROGRAMS / "SWARM.BAS", "swarm.html")
    phone = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
    with browser.new_context(offline=True, **phone) as context:
        tab = Tab(context, tmp_path / "swarm.html").started()
        tab.shows("SPACE")
        tab.page.tap("#type")  # Keys have brought the keyboard up, in place of the pad.
        tab.page.tap("#fire")
        middle = tab.until(lambda: ship(tab))
        tab.page.keyboard.down("ArrowLeft")
        tab.until(lambda: (ship(tab) or middle) < middle - 60)
        tab.page.keyboard.up("ArrowLeft")
        tab.page.tap("#type")
        tab.page.hover("#cross", position={"x": 140, "y": 75})
        tab.page.mouse.down()
        tab.until(lambda: (ship(tab) or middle) > middle + 60)


def test_the_default_page_has_the_picture_of_run_and_sounds(context, tmp_path):
    """Its requests are answered here, from the files that an offline page has inside."""
    name = "<i>&$title.BAS" if sys.platform != "win32" else "&$title.BAS"
    (tmp_path / name).write_text(STILL, "utf-8")
    (tmp_path / "DATA.TXT").write_text("FROM A FILE\n")
    n88py(tmp_path, "run", name, "--seconds", "1", "--screenshot", "run.png")
    n88py(tmp_path, "share", name, "page.html", "--with", "DATA.TXT")
    assert (tmp_path / "page.html").stat().st_size < 1.5e6
    files = runtime.files(print)
    context.route(
        runtime.CDN + "*",
        lambda route: route.fulfill(
            body=files[route.request.url.removeprefix(runtime.CDN)],
            headers={"Access-Control-Allow-Origin": "*"},
        ),
    )
    tab = Tab(context, tmp_path / "page.html").started()
    expected = Image.open(tmp_path / "run.png").tobytes()
    tab.until(lambda: tab.picture().tobytes() == expected)
    assert tab.page.title().startswith(name)
    assert {url for url in tab.requests if url.startswith("http")} == {
        runtime.CDN + n for n in files
    }
    tab.page.keyboard.press("F1")
    tab.until(lambda: tab.page.evaluate("window.heard > 0.5"))
    tab.page.click("#list")
    assert tab.page.inner_text("#listing") == STILL.strip()


def test_a_page_that_cannot_load_says_so(context, tmp_path):
    n88py(tmp_path, "share", "page.html")
    tab = Tab(context, tmp_path / "page.html")
    tab.until(lambda: "needs the internet" in tab.page.inner_text("#message"))
