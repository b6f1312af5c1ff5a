"""The page's drives, its Files box and what it stores, with stand-ins for the browser."""

import ast
import hashlib
import json
import re
import shutil
import zipfile
from functools import cache
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import pytest

from n88py import folders
from n88py.frontends.web import boot
from n88py.frontends.web.drives import Drives
from n88py.interpreter.frontend import Frontend
from n88py.machine import Machine
from n88py.storage.media.disks import new_image
from tests.frontends.checkout import ROOT


def named(name, data, **facts):
    return SimpleNamespace(name=name, data=SimpleNamespace(to_bytes=lambda: data), **facts)


def zipped(files):
    data = BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


class Browser:
    """Stores each transaction whole, or not at all while it has an `error`."""

    def __init__(self):
        self.records, self.old_stores, self.changes, self.transactions = {}, [], {}, []
        self.error = self.warning = ""
        self.downloads = {}

    def read(self):
        old_stores, self.old_stores = self.old_stores, []
        old = [[named(*file) for file in store.items()] for store in old_stores]
        return [[self.records[name] for name in sorted(self.records)], *old]

    def touched(self):
        return True

    def put(self, name, data, mode, modified):
        self.changes[name] = named(name, data, mode=mode, modified=modified)

    def remove(self, name):
        self.changes[name] = None

    def commit(self):
        self.transactions.append(self.changes)
        self.changes = {}

    def finish(self, drives):
        while self.transactions:
            changed = self.records | self.transactions.pop(0)
            if not self.error:
                self.records = {name: record for name, record in changed.items() if record}
            drives.stored(self.error)

    def warn(self, warning):
        self.warning = warning

    def download(self, name, data):
        self.downloads[name] = data


class Page(Frontend):
    """One visit. It starts with nothing but the author's files and what the browser has stored."""

    realtime = True

    def __init__(self, top, browser, given):
        self.browser, self.notices = browser, []
        for folder in top / "drive", top / "contents", folders.data():
            shutil.rmtree(folder, ignore_errors=True)
        for name, text in given.items():
            (top / "contents/files" / name).parent.mkdir(parents=True, exist_ok=True)
            (top / "contents/files" / name).write_text(text)
        self.drives = Drives(self, browser, top / "contents", top / "drive", next(iter(given), ""))
        self.machine = Machine(drives=self.drives.mounts(), host=self, speed="max")
        self.prompt = self.machine.prompt()
        self.drives.begin()
        self.settle()

    def notify(self, message):
        self.notices.append(message)

    def open(self, path, command=b"RUN"):
        self.prompt.request_restart(path, command)

    def settle(self):
        for _ in range(5):
            self.prompt.step()
            self.drives.tick()
            self.browser.finish(self.drives)
        return self.machine.text()

    def enter(self, *lines):
        for line in "CLS", *lines:
            self.machine.type(line + "\n")
            self.settle()
        return self.machine.text()

    def drop(self, files):
        self.drives.dropped([named(*file) for file in files.items()])
        return self.settle()

    def look(self, *labels):
        """Opens rows of the Files box, and returns what the last of them holds."""
        key = ""
        for label in *labels, None:
            items = json.loads(self.drives.box.inside(key))
            if label:
                key = next(item["key"] for item in items if item["label"].startswith(label))
        return {item["label"]: item for item in items}

    def press(self, *labels):
        items = self.look(*labels[:-1]).values()
        return self.press_key(next(it["key"] for it in items if it["label"].startswith(labels[-1])))

    def press_key(self, key):
        reply = json.loads(self.drives.box.press(key))
        self.settle()
        return reply


@pytest.fixture
def visit(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "sys", SimpleNamespace(platform="emscripten"))
    monkeypatch.chdir(tmp_path)

    def visit(given=None):
        monkeypatch.chdir(tmp_path)
        return Page(tmp_path, visit.browser, given or {})

    visit.browser = Browser()
    return visit


@cache
def blank_disk():
    return new_image.named(Path("WORK.FDI"), None, None)


GAME = zipped(
    {"G/GAME.BAS": '10 OPEN "D.DAT" FOR INPUT AS #1:INPUT #1,A$:PRINT A$', "G/D.DAT": "HI"}
)
YOURS = "Your files"


def test_what_was_saved_before_and_after_an_archive_can_be_seen_loaded_and_downloaded(visit):
    page = visit()
    page.enter("10 PRINT 11", 'SAVE "FIRST"')
    assert "HI" in page.drop({"GAME.ZIP": GAME})
    assert page.notices[-1] == "GAME.ZIP is drive 1 now. Your other files are on drive 8."
    page.enter("10 PRINT 22", 'SAVE "SECOND"')
    page.drop({"LATE.CSV": b"1,2\n"})
    assert page.notices[-1] == "LATE.CSV is stored on drive 8."
    assert " 11" in page.enter('RUN "8:FIRST"')

    page = visit()
    page.press(YOURS, "GAME.ZIP", "G", "SECOND.BAS", "Download")
    assert page.browser.downloads["SECOND.BAS"].strip() == b"10 PRINT 22"
    page.press(YOURS, "GAME.ZIP", "G", "SECOND.BAS", "Run")
    assert " 22" in page.settle()
    notes = {label: item["note"] for label, item in page.look().items()}
    assert notes.items() >= {"GAME.ZIP": "Drive 1", YOURS: "Drive 8", "Demos": "Drive 9"}.items()


def test_an_image_that_is_dropped_again_has_its_saves(visit):
    page = visit()
    page.drop({"WORK.FDI": blank_disk()})
    page.enter("10 PRINT 33", 'SAVE "ONDISK"')
    page = visit()
    assert "ONDISK" in page.drop({"WORK.FDI": blank_disk()})
    assert "WORK-2.FDI" not in page.look(YOURS)
    page.enter()
    assert "ONDISK" not in page.drop({"OTHER.FDI": blank_disk()})
    page.press(YOURS, "WORK.FDI", "Use as drive 2")
    assert " 33" in page.enter('RUN "2:ONDISK"')


def test_a_demo_leaves_drive_1_where_saves_are_kept(visit):
    page = visit()
    page.press("Demos", "MENU.BAS", "Load")
    page.enter('SAVE "MINE"')
    assert "Delete" not in page.look("Demos", "MENU.BAS")
    assert "MINE.BAS" in visit().look(YOURS)


@pytest.mark.parametrize(
    "files, stored",
    [
        ({"DATA.CSV": b"10,20\n30,40\n"}, ["DATA.CSV"]),
        ({"EMPTY": b""}, ["EMPTY"]),
        ({"/SET/A.BAS": b"10 END"}, ["SET/A.BAS"]),
        ({"A.BAS": b"10 END", "a.bas": b"10 STOP", "/A.BAS": b"10 END"}, ["A-2.BAS", "A.BAS"]),
        ({"X": b"x", "/X/Y": b"y", "/X/Z": b"z"}, ["X", "X-2/Y", "X-2/Z"]),
        ({".a?b\\c": b"x", "/../한.TXT": b"y"}, ["__/_.TXT", "_a_b_c"]),
        ({"か\u3099.DAT": b"x"}, ["が.DAT"]),
    ],
)
def test_a_drop_of_data_is_stored_and_leaves_the_program_alone(visit, files, stored):
    page = visit()
    page.enter("10 REM MINE")
    page.drop(files)
    assert page.machine.listed() == ["10 REM MINE"]
    home = visit().drives.home
    assert sorted(p.relative_to(home).as_posix() for p in home.rglob("*") if p.is_file()) == stored


def test_a_dropped_state_goes_on(visit, tmp_path):
    page = visit()
    page.enter('10 A$=INPUT$(1):PRINT "WENT ";"ON"', "RUN")
    page.machine.save_state(tmp_path / "state")
    page = visit()
    page.drop({"GAME.n88s": (tmp_path / "state").read_bytes()})
    assert "WENT ON" in page.enter()
    assert "Use as drive 2" not in page.look(YOURS, "GAME.n88s")


def test_a_drop_past_a_limit_is_refused(visit):
    page = visit()
    assert page.drives.admits("A", 32 << 20, 1000, 64 << 20)
    for size, count, total in ((32 << 20) + 1, 1, 0), (0, 1001, 0), (0, 1, (64 << 20) + 1):
        assert not page.drives.admits("A", size, count, total)
        assert page.notices.pop().startswith("Nothing was stored")


@pytest.mark.parametrize("inside", [(), ("WORK.FDI",), ("TWO.ZIP",), ("ALL.ZIP", "IN.FDI")])
def test_a_file_anywhere_goes_back_to_an_older_version_and_comes_back_from_deletion(visit, inside):
    page, where = visit(), (YOURS, *inside)
    page.drop(
        {
            "WORK.FDI": blank_disk(),
            "TWO.ZIP": zipped({"A.BAS": "10 END", "B.BAS": "10 END"}),
            "ALL.ZIP": zipped({"IN.FDI": blank_disk()}),
        }
    )
    if inside:
        page.press(*where, "Use as drive 1")
    page.enter("10 PRINT 11", 'SAVE "P"', "10 PRINT 22", 'SAVE "P"', 'SAVE "Q"')
    assert "see Older versions in Files" in page.enter("10 PRINT 33", 'SAVE "P"')

    page = visit()
    page.press(*where, "P.BAS", "Older versions", "2.")
    assert " 11" in page.enter('RUN "P"')
    page.press(*where, "P.BAS", "Older versions", "1.")
    assert " 33" in page.enter('RUN "P"')
    undo = page.press(*where, "P.BAS", "Delete")["buttons"][0]
    assert "File not found" in page.enter('RUN "P"')
    page.press_key(undo["key"])
    assert " 33" in page.enter('RUN "P"')
    page.press(*where, "Q.BAS", "Delete")

    page = visit()
    page.press(*where, "Deleted files", "Q.BAS", "1.")
    page.press(*where, "Q.BAS", "Run")
    assert " 22" in page.settle()


def test_a_deleted_folder_or_mounted_image_comes_back(visit):
    page = visit()
    page.drop({"/SET/A.DAT": b"a", "/SET/IN/B.DAT": b"b"})
    page.press_key(page.press(YOURS, "SET", "Delete")["buttons"][0]["key"])
    assert "B.DAT" in page.look(YOURS, "SET", "IN")
    page.press(YOURS, "SET", "Delete")
    page.drop({"WORK.FDI": blank_disk()})
    page.press(YOURS, "WORK.FDI", "Delete")
    assert "HERE" in page.enter('SAVE "HERE"', "CLS:FILES")
    assert [*visit().look(YOURS, "Deleted files")] == ["SET/A.DAT", "SET/IN/B.DAT", "WORK.FDI"]


def test_folders_and_protection_are_kept(visit):
    visit().enter('MKDIR "EMPTY"', "10 END", 'SAVE "P"', 'SET "P.BAS","P"')
    page = visit()
    assert "EMPTY" in page.look(YOURS)
    assert "File write protected" in page.enter('KILL "P.BAS"')


def test_the_original_comes_back_and_the_visitors_version_is_kept(visit):
    given = {"GAME.BAS": "10 PRINT 11", "MAPS/A.DAT": "A"}
    visit(given).enter("10 PRINT 22", 'SAVE "GAME"', 'SET "GAME.BAS","P"', 'KILL "MAPS/A.DAT"')
    page = visit(given)
    assert " 22" in page.settle()
    assert page.press("Bring back the original")["closes"]
    assert " 11" in page.settle()
    page = visit(given)
    assert "A.DAT" in page.look(YOURS, "MAPS")
    page.press(YOURS, "GAME.BAS", "Older versions", "1.")
    assert page.enter('LOAD "GAME"', "LIST").count("10 PRINT 22") == 1


def test_a_new_edition_of_a_page_spares_what_the_visitor_changed(visit):
    page = visit({"GAME.BAS": "10 PRINT 1", "HI.DAT": "1", "GONE.DAT": "1"})
    page.enter('OPEN "HI.DAT" FOR OUTPUT AS #1:PRINT #1,"MINE";:CLOSE:KILL "GONE.DAT"')
    home = visit({"GAME.BAS": "10 PRINT 2", "HI.DAT": "2", "GONE.DAT": "2"}).drives.home
    found = {path.name: path.read_text().rstrip("\x1a") for path in home.iterdir()}
    assert found == {"GAME.BAS": "10 PRINT 2", "HI.DAT": "MINE"}


def test_each_new_edition_stays_even_if_it_is_as_long_as_the_last(visit):
    for edition in "1", "2", "3", "44":
        for _ in range(2):
            assert visit({"GAME.BAS": f"10 PRINT {edition}"}).settle().split()[0] == edition


def test_a_visitor_who_edited_the_pages_program_is_told_where_the_edits_are(visit):
    game = {"GAME.BAS": "10 PRINT 1"}
    page = visit(game)
    page.enter("20 PRINT 2")
    page.prompt.close()
    page.settle()
    page = visit(game)
    assert "type RECOVER" in page.notices[0]
    assert "20 PRINT 2" in page.enter("RECOVER", "LIST")


def test_the_latest_work_comes_back_and_an_old_scrap_is_only_offered(visit):
    visit().enter("10 REM OTHER", 'SAVE "O"', "NEW", "10 REM SCRAP", 'LOAD "O"', 'SAVE "LATEST"')
    page = visit()
    assert (page.machine.name, page.machine.listed()) == ("LATEST.BAS", ["10 REM OTHER"])
    assert "RECOVER brings them back" in page.machine.text()
    page.enter("20 REM NEWER")
    for _ in range(2):
        assert visit().machine.listed() == ["10 REM OTHER", "20 REM NEWER"]


def test_new_does_not_destroy_what_came_back_unasked(visit):
    visit().enter("10 REM MINE")
    visit().enter("NEW")
    page = visit()
    assert page.machine.listed() == []
    page.enter("RECOVER")
    assert page.machine.listed() == ["10 REM MINE"]


def test_a_save_is_one_transaction_and_the_machine_waits_for_it(visit):
    page = visit()
    page.enter("10 END", 'SAVE "P"', "20 END")
    page.machine.type('SAVE "P"\n')
    page.prompt.step()
    page.drives.tick()
    assert page.drives.is_busy
    (changes,) = page.browser.transactions
    assert b"20 END" in changes["drive/P.BAS"].data.to_bytes()
    assert any(name.startswith("data/versions/") for name in changes)
    assert any(name.startswith("data/unsaved/") and not changes[name] for name in changes)
    page.browser.finish(page.drives)
    assert not page.drives.is_busy


def test_what_full_storage_refused_can_be_downloaded_and_is_stored_later(visit):
    page = visit()
    page.enter("10 END", 'SAVE "OLD"')
    page.browser.error = "QuotaExceededError"
    page.enter('SAVE "NEW"', 'KILL "OLD.BAS"')
    assert "storage is full" in page.browser.warning and page.drives.is_at_risk()
    page.press("Download all")
    assert "drive/NEW.BAS" in zipfile.ZipFile(BytesIO(*page.browser.downloads.values())).namelist()
    page.browser.error = ""
    page.press("Make room", "Delete all")
    assert not (page.browser.warning or page.drives.is_at_risk())
    assert [path.name for path in visit().drives.home.iterdir()] == ["NEW.BAS"]


def test_blocked_storage_does_not_hold_back_one_who_only_played(visit):
    visit.browser.error = "Error"
    page = visit({"GAME.BAS": "10 END"})
    assert "does not let the page keep" in page.notices[-1]
    assert not page.drives.is_at_risk()


@pytest.mark.parametrize("order", [1, -1])
def test_both_stores_of_release_0_2_0_open_whole(visit, order):
    digest = hashlib.sha256(b"10 REM GIVEN").hexdigest()
    drive, given = "/home/pyodide/drive/", json.dumps({"GAME.BAS": digest}).encode()
    both = {"/home/pyodide/given.json": given, f"{drive}SAME": b"same"}
    visit.browser.old_stores = [
        both | {f"{drive}GAME.BAS": b"10 REM GIVEN", f"{drive}HI.DAT": b"1", f"{drive}한": b"k"},
        both | {f"{drive}GAME.BAS": b"10 REM CHANGED", f"{drive}HI.DAT": b"2"},
    ][::order]
    visit({"GAME.BAS": "10 REM GIVEN"})
    page = visit({"GAME.BAS": "10 REM GIVEN"})
    found = {path.name: path.read_bytes() for path in page.drives.home.iterdir()}
    assert {found.pop("HI.DAT"), found.pop("HI-2.DAT")} == {b"1", b"2"}
    assert found == {"GAME.BAS": b"10 REM CHANGED", "SAME": b"same", "한": b"k"}
    page.press(YOURS, "한", "Download")
    assert page.browser.downloads == {"한": b"k"}


def test_no_message_names_a_path_or_a_command_of_the_desktop(visit, tmp_path):
    page, said = visit(), ""
    several = zipped({"A.BAS": "10 END", "B.BAS": "10 END"})
    files = {"BAD.ZIP": b"PK\3\4", "BAD.FDI": b"x", "NONE.ZIP": zipped({"A.DAT": "a"})}
    files |= {"BAD.BAS": b"\0\1\2", "EMPTY.BAS": b"", "OLD.LZH": b"x", "TWO.ZIP": several}
    for name, data in files.items():
        said += page.drop({name: data}) + json.dumps(page.look(YOURS, name))
    for line in (
        *(
            "10 END",
            'SAVE "A"',
            'SAVE "A"',
            "FILES",
            "FILES 8",
            "FILES 9",
            "LPRINT 1",
            "FILES 3",
            "RECOVER 9",
        ),
        *('LOAD "8:TWO.ZIP"', 'SAVE "9:X"', 'SET "A.BAS","P"', 'KILL "A.BAS"', 'MKDIR "8:TWO.ZIP"'),
    ):
        said += page.enter(line)
    page.enter("20 END")
    page.prompt.close()
    said = said.replace("\n", "") + " ".join(page.notices)
    assert "Bad drive number" in said and "name one, as in TWO.ZIP/A.BAS" in said
    assert not re.findall(rf"n88py [a-z]+|--[a-z]+|{tmp_path.name}|{ROOT.name}/", said)


def test_storage_gives_its_advice_about_the_command_line_only_off_the_web():
    found = []
    for path in *(ROOT / "n88py/storage").rglob("*.py"), *(ROOT / "n88py/workspace").glob("*.py"):
        pending = [ast.parse(path.read_text("utf-8"))]
        while pending:
            match node := pending.pop():
                case ast.Call(func=ast.Name("off_the_web")) | ast.Expr(ast.Constant()):
                    continue
                case ast.If(test=ast.Call(func=ast.Name("in_page"))):
                    pending += node.body
                case ast.Constant(str(text)) if re.search(r"--[a-z]|n88py (restore|disk)", text):
                    found.append(text)
                case _:
                    pending += ast.iter_child_nodes(node)
    assert found == []


def test_kept_bytecode_is_used_only_for_the_same_source(tmp_path):
    first = boot.Bytecode(str(tmp_path / "kept"))
    first.compile("a.py", b"x = 1")
    (tmp_path / "kept").write_bytes(first.news())
    second, names = boot.Bytecode(str(tmp_path / "kept")), {}
    exec(second.compile("a.py", b"x = 1"), names)
    assert (names["x"], second.news()) == (1, None)
    exec(second.compile("a.py", b"x = 2"), names)
    assert names["x"] == 2 and second.news()
