"""The page's files in a real browser: drops, tabs, reloads, failing storage and the CDN."""

import zipfile
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import pytest

from n88py.frontends.web import runtime
from n88py.storage.media.disks import new_image
from tests.frontends.browser import Tab, n88py
from tests.frontends.site import serving

pytestmark = pytest.mark.xdist_group("web_files")

# Release 0.2.0 made just such a database for each spelling of a page's address.
STORE_AS_0_2_0 = """(stores) => Promise.all(Object.entries(stores).map(([address, files]) =>
  new Promise((resolve) => {
    const request = indexedDB.open(`n88py ${address}`);
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore("files", { keyPath: "name" });
      for (const [name, text] of Object.entries(files))
        store.put({ name: `/home/pyodide/${name}`, data: new TextEncoder().encode(text) });
    };
    request.onsuccess = () => resolve(request.result.close());
  })))"""
DROP_AND_RELOAD = """async () => {
  const { send } = await import("bridge.js");
  const late = [{ name: "LATE.DAT", data: new Uint8Array(1) }];
  addEventListener("pagehide", () => send("drives.dropped", late), { capture: true });
  window.isOld = true;
  setTimeout(() => location.reload());
}"""
BLOCK_STORAGE = """Object.defineProperty(window, "indexedDB",
  { get() { throw new DOMException("denied", "SecurityError"); } });"""
_MARKS = count(1)


def share(folder, *arguments):
    n88py(folder, "share", *arguments)
    return folder / arguments[-1]


@pytest.fixture(scope="module")
def prompt_page(browser, tmp_path_factory):
    top = tmp_path_factory.mktemp("site")
    (top / "play").mkdir()
    return share(top, "--offline", "play/index.html")


@pytest.fixture
def site(browser, prompt_page):
    """Yields a browser's context, and the address of a site with the prompt's page at /play/."""
    with serving(prompt_page.parents[1]) as address, browser.new_context() as context:
        yield context, address


def drop(tab, *paths):
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in "dragEnter", "dragOver", "drop":
        tab.session.send(
            "Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 200, "data": data}
        )


def do(tab, *lines):
    """Types lines on a clear screen, and returns the screen once they are done."""
    mark = next(_MARKS)
    for line in "CLS", *lines, f'PRINT "DONE";{mark}':
        tab.page.keyboard.insert_text(line)
        tab.page.keyboard.press("Enter")
    tab.shows(f"DONE {mark}\nOk")
    return tab.text()


def press(tab, *labels):
    """Opens Files and each of these rows in it, and clicks the button that is named last."""
    if not tab.page.is_visible("#drive"):
        tab.page.click("#files")
    place = tab.page.locator("#tree")
    for label in labels[:-1]:
        row = place.locator(f"xpath=details[summary/bdi='{label}']")
        if row.get_attribute("open") is None:
            row.locator("> summary").click()
        place = row.locator("> div")
    place.locator("> button", has_text=labels[-1]).click()


def close_files(tab):
    tab.page.click("#drive button:text-is('Close')")
    tab.until(lambda: not tab.ask("is_held.__bool__"))


def downloaded(tab, *labels):
    with tab.page.expect_download() as download:
        press(tab, *labels)
    close_files(tab)
    return download.value.path()


def take_over(tab):
    tab.page.click("#take-over")
    return tab


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "SET/MAPS").mkdir(parents=True)
    for name in "MAPS/ONE.MAP", ".hidden":
        (tmp_path / "SET" / name).write_text("MAP")
    return tmp_path / "SET"


@pytest.fixture
def disk(tmp_path):
    (path := tmp_path / "WORK.FDI").write_bytes(new_image.named(path, None, None))
    return path


def test_drops_are_stored_and_every_save_can_be_found_again(
    context, prompt_page, tmp_path, folder, disk
):
    (tmp_path / "DATA.CSV").write_text("10,20\n")
    (tmp_path / "&lt;b&gt;.TXT").write_text("text")
    with zipfile.ZipFile(tmp_path / "GAME.ZIP", "w") as archive:
        archive.writestr("GAME.BAS", '10 OPEN "D.DAT" FOR INPUT AS #1:INPUT #1,A$:PRINT A$')
        archive.writestr("D.DAT", "FROM THE ARCHIVE")
    tab = Tab(context, prompt_page).started()
    said = do(tab, "10 PRINT 11", 'SAVE "FIRST"', "10 PRINT 12", 'SAVE "FIRST"', "FILES 3")
    assert "see Older versions in Files" in said
    assert not any(word in said for word in ("n88py restore", "--drive", "pyodide"))

    drop(tab, tmp_path / "DATA.CSV")
    tab.says("DATA.CSV is stored on drive 1")
    drop(tab, folder, tmp_path / "&lt;b&gt;.TXT")
    tab.says("2 files are stored")
    for name, text in ("TWICE.DAT", "1"), ("TWICE-2.DAT", "2"):
        (tmp_path / "TWICE.DAT").write_text(text)
        tab.page.click("#files")
        with tab.page.expect_file_chooser() as chooser:
            tab.page.click("#add")
        chooser.value.set_files(tmp_path / "TWICE.DAT")
        tab.says(f"{name} is stored")
    tab.until(lambda: not tab.ask("is_held.__bool__"))
    assert "10 PRINT 12" in do(tab, "LIST")

    drop(tab, tmp_path / "GAME.ZIP")
    tab.shows("FROM THE ARCHIVE")
    assert " 12" in do(tab, 'SAVE "SECOND"', 'RUN "8:FIRST"')
    drop(tab, disk)
    tab.says("WORK.FDI is drive 1")
    do(tab, "10 REM SCRAP", 'LOAD "8:FIRST"', "10 PRINT 33", 'SAVE "ONDISK"')

    tab.page.reload()
    assert "10 PRINT 33" in do(tab.started(), "LIST")
    drop(tab, disk)
    tab.says("WORK.FDI is drive 1")
    tab.shows("ONDISK.BAS")
    assert (
        b"D.DAT" in downloaded(tab, "Your files", "GAME.ZIP", "SECOND.BAS", "Download").read_bytes()
    )
    assert downloaded(tab, "Your files", "SET", "MAPS", "ONE.MAP", "Download").read_text() == "MAP"
    assert downloaded(tab, "Your files", "&lt;b&gt;.TXT", "Download").read_text() == "text"
    press(tab, "Your files", "FIRST.BAS", "Older versions…", "1. Go back")
    press(tab, "Your files", "FIRST.BAS", "Run")
    tab.shows(" 11\nOk")
    assert [url for url in tab.requests if not url.startswith(("file:", "blob:", "data:"))] == []


def test_a_second_tab_takes_over_and_nothing_is_lost(site, folder, disk):
    context, address = site
    first = Tab(context, f"{address}/play/").started()
    drop(first, folder)
    first.says("SET/MAPS/ONE.MAP is stored")
    drop(first, disk)
    first.says("WORK.FDI is drive 1")
    do(first, "10 PRINT 11", 'SAVE "ONE"', 'SAVE "8:SAME"', 'LPRINT "FIRST"', "20 REM UNSAVED")

    second = take_over(Tab(context, f"{address}/play/index.html")).started()
    first.page.keyboard.press("Escape")
    first.until(first.page.locator("#elsewhere").is_visible)
    drop(second, disk)
    second.says("WORK.FDI is drive 1")
    do(second, "NEW", "10 PRINT 22", 'SAVE "TWO"', 'SAVE "8:SAME"', 'LPRINT "SECOND"')

    with first.page.expect_navigation():
        take_over(first)
    assert "20 REM UNSAVED" in do(first.started(), "RECOVER", "LIST")
    assert second.page.is_visible("#elsewhere")
    press(first, "Your files", "WORK.FDI", "Use as drive 2")
    close_files(first)
    files = do(first, "FILES 2")
    assert "ONE.BAS" in files and "TWO.BAS" in files
    printed = downloaded(first, "Your files", "PRINTER.TXT", "Download").read_text()
    assert printed.split() == ["FIRST", "SECOND"]
    press(first, "Your files", "SAME.BAS", "Older versions…", "1. Go back")
    assert downloaded(first, "Your files", "SAME.BAS", "Download").read_text() == "10 PRINT 11\n"


def test_a_frozen_tab_loses_the_files_and_cannot_overwrite_them(context, prompt_page):
    # No tab gets news of another, so only the database itself can stop one.
    context.add_init_script("BroadcastChannel = class { postMessage() {} }")
    frozen = Tab(context, prompt_page)
    do(frozen.started(), "10 PRINT 11", 'SAVE "P"')
    other = Tab(context, prompt_page).started()
    do(other, "10 PRINT 22", 'SAVE "P"')

    frozen.enter('KILL "P.BAS"')
    frozen.until(frozen.page.locator("#elsewhere .unkept").is_visible)
    frozen.page.on("dialog", lambda question: question.accept())
    with frozen.page.expect_navigation():
        take_over(frozen)
    assert " 22" in do(frozen.started(), 'RUN "P"')
    other.page.evaluate("dispatchEvent(new Event('focus'))")
    other.until(other.page.locator("#elsewhere").is_visible)


def test_the_files_of_0_2_0_outlive_full_and_cleared_storage(site, tmp_path):
    context, address = site
    (blank := context.new_page()).goto(f"{address}/")
    old = {
        "/play/": {"drive/A.BAS": "10 PRINT 11", "drive/HI.DAT": "1", "given.json": "{}"},
        "/play/index.html": {
            "drive/HI.DAT": "2",
            ".local/share/n88py/unsaved/20260101-120000-abcd.bas": "10 REM 未保存\n",
        },
    }
    blank.evaluate(STORE_AS_0_2_0, old)
    quota = partial(context.new_cdp_session(blank).send, "Storage.overrideQuotaForOrigin")
    quota({"origin": address, "quotaSize": 2 << 20})
    tab = Tab(context, f"{address}/play/").started()
    assert "10 REM 未保存" in do(tab, "LIST")

    tab.session.send("Storage.clearDataForOrigin", {"origin": address, "storageTypes": "indexeddb"})
    tab.says("storage was cleared")

    (tmp_path / "LARGE.DAT").write_bytes(Random(0).randbytes(3 << 20))
    drop(tab, tmp_path / "LARGE.DAT")
    tab.says("storage is full")
    do(tab, 'SAVE "FULL"')
    assert "drive/FULL.BAS" in zipfile.ZipFile(downloaded(tab, "Download all")).namelist()
    quota({"origin": address, "quotaSize": 100 << 20})
    tab.enter('SAVE "LAST":PRINT "SA";"VED"')
    tab.page.wait_for_selector("#text:has-text('SAVED')", state="attached")
    # This change is made as the page closes, so only its last transaction can store it.
    tab.page.evaluate(DROP_AND_RELOAD)
    tab.page.wait_for_function("!window.isOld")
    files = do(tab.started(), "FILES").split()
    assert "LATE.DAT" in files
    assert {"A.BAS", "HI.DAT", "HI-2.DAT", "LARGE.DAT", "FULL.BAS", "LAST.BAS"} <= set(files)


def test_on_a_phone_with_no_storage_the_cdn_page_plays_and_gives_the_original_back(
    browser, tmp_path
):
    """Its requests are answered here, from the files that an offline page has inside."""
    (tmp_path / "GAME.BAS").write_text('10 PRINT "ORIG";"INAL"')
    path, files = share(tmp_path, "GAME.BAS", "game.html"), runtime.files(print)

    def answer(route):
        body = files[route.request.url.removeprefix(runtime.CDN)]
        route.fulfill(body=body, headers={"Access-Control-Allow-Origin": "*"})

    with browser.new_context(offline=True, viewport={"width": 320, "height": 560}) as context:
        context.route(runtime.CDN + "*", answer)
        context.add_init_script(BLOCK_STORAGE)
        tab = Tab(context, path).started()
        tab.shows("ORIGINAL")
        fetched = sorted(url for url in tab.requests if url.startswith("http"))
        assert fetched == sorted(runtime.CDN + name for name in files)
        assert "22" in do(tab, "10 PRINT 22", 'SAVE "GAME"', "RUN")
        tab.says("does not let the page keep")

        # From here on only the keyboard is used, and only the names that a screen reader says.
        def reach(role, name):
            wanted = tab.page.get_by_role(role, name=name, exact=True) if role else name
            for _ in range(30):
                if wanted.and_(tab.page.locator(":focus")).count():
                    return tab.page.keyboard.press("Enter")
                tab.page.keyboard.press("Tab")
            pytest.fail(f"Tab never reaches {name}")

        tab.page.click("#files")
        reach(None, tab.page.locator("summary", has_text="GAME.BAS"))
        reach("button", "Delete: GAME.BAS")
        assert tab.page.inner_text("#done").startswith("GAME.BAS is deleted.")
        reach("button", "Undo: GAME.BAS")
        assert tab.page.evaluate("drive.offsetLeft + drive.scrollWidth <= innerWidth")
        reach("button", "Bring back the original")
        tab.shows("ORIGINAL")


def test_a_file_from_the_cdn_that_is_missing_is_reported(context, tmp_path):
    files = runtime.files(print)

    def answer(route):
        name = route.request.url.removeprefix(runtime.CDN)
        status = 404 if Path(name).suffix == ".wasm" else 200
        route.fulfill(status=status, body=files[name], headers={"Access-Control-Allow-Origin": "*"})

    context.route(runtime.CDN + "*", answer)
    tab = Tab(context, share(tmp_path, "page.html"))
    tab.page.wait_for_selector("#message:has-text('pyodide.asm.wasm: 404')")
