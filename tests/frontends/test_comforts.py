"""What the window and the page share: the menu, the pad and the user's choices."""

import hashlib
import math
from types import SimpleNamespace

import pytest

from n88py import folders
from n88py.frontends import readme
from n88py.frontends.graphical.shortcuts import Keystroke, Shortcut
from n88py.frontends.shelf import Shelf
from n88py.frontends.window.picker import Picker
from n88py.frontends.window.picker_rows import Recent, arrange
from n88py.storage.files.drives.recent import RecentArchives
from tests.frontends.plain_host import PlainHost
from tests.frontends.window import until
from tests.storage.packing import zip_of


@pytest.fixture
def host(tmp_path):
    return PlainHost(tmp_path)


def typed(host, *names):
    host.pc.keyboard.buffer.clear()
    host.hold_pad(set(names))
    host.hold_pad(set())
    return bytes(host.pc.keyboard.buffer)


def test_the_menu_has_every_shortcut_that_the_host_has(host):
    def shortcuts(page):
        for item in page.items:
            yield item.shortcut
            if item.submenu and item.label != "Keys":
                yield from shortcuts(item.submenu())

    host.obey(Shortcut.MENU)
    wanted = {one.keys[0] for one in host.commands if one.keys} - {"F12"}
    assert set(shortcuts(host.menu.page)) - {"", "Esc"} == wanted


def test_no_two_shortcuts_share_a_key():
    assert all(Keystroke.named(key).shortcut is one for one in Shortcut for key in one.keys)


def test_the_menu_holds_the_clock_and_keeps_keys_from_the_program(host):
    host.obey(Shortcut.MENU)
    host.tick()
    before = host.pc.clock.elapsed()
    host.key_down(Keystroke("v", "V", "V"))
    host.text_typed("v")
    assert host.menu.page.items[host.menu.selected].label == "Volume"
    assert (host.pc.clock.elapsed(), bytes(host.pc.keyboard.buffer)) == (before, b"")


def test_a_gamepad_works_the_menu_and_the_volume_is_remembered(host, tmp_path):
    typed(host, "start")
    while host.menu.page.items[host.menu.selected].label != "Volume":
        typed(host, "down")
    for name in "a", "up", "a", "b", "b":
        assert typed(host, name) == b""
    assert not host.is_held
    assert PlainHost(tmp_path).preferences.gain == pytest.approx(0.2**2)


@pytest.mark.parametrize("text", ["", "[", "[1]", '{"volume": [], "muted": 3, "a": {}}'])
def test_damaged_choices_give_the_usual_ones(tmp_path, text):
    folders.data().mkdir(parents=True, exist_ok=True)
    (folders.data() / "preferences.json").write_text(text)
    assert PlainHost(tmp_path).preferences.gain == 1


def test_a_speed_that_release_0_2_stored_is_found(host):
    path = folders.data() / "speeds" / hashlib.sha256(b"REM A\nEND").hexdigest()[:32]
    path.parent.mkdir(parents=True)
    path.write_text("period")
    host.load("10 REM A\n20 END")
    assert host.pc.pace.setting == "period"


@pytest.mark.parametrize("name", ["swarm", "collide", "mandel", "fourier", "menu"])
def test_the_stick_types_arrows_in_the_demos_that_read_them(host, name):
    host.machine.load_demo(name)
    host.tick()
    assert typed(host, "left") + typed(host, "down") == bytes([29, 31])


@pytest.mark.parametrize(
    ("test", "left"),
    [
        ('IF K$="4" THEN X=X-1:PRINT CHR$(28);CHR$(29)', b"4"),
        ("ON VAL(K$) GOTO 10,10", b"4"),
        ("IF ASC(K$)=&H1C OR ASC(K$)=&H1D THEN 10", b"\x1d"),
        ("ON INSTR(CHR$(28)+CHR$(29),K$) GOTO 10,10", b"\x1d"),
    ],
)
def test_the_stick_types_what_the_program_tests_for_and_holds_both_keys(host, test, left):
    host.load(f"10 K$=INKEY$:{test}")
    host.hold_pad({"left"})
    keyboard = host.pc.keyboard
    assert bytes(keyboard.buffer) == left
    assert (keyboard.matrix_row(0), keyboard.matrix_row(10)) == (255 - 16, 255 - 4)
    host.hold_pad(set())
    until(lambda: host.tick() or not keyboard.down)


def test_a_button_presses_the_key_chosen_for_the_program(host):
    game = '10 IF INKEY$="Z" THEN END\n20 REM\n30 REM'
    host.load(game)
    host.choose("Gamepad", "A", "Z")
    host.menu.close()
    assert typed(host, "a") + typed(host, "X") + typed(host, "K5") == b"Zx5"
    host.load(game + "\n40 REM edited")
    assert typed(host, "a") == b"Z"
    host.load("10 END")
    assert typed(host, "a") == b" "
    host.load(game)
    assert typed(host, "a") == b"Z"


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (['\' save "A.BAS",A', "REM *** Clock ***"], "Clock"),
        (["'SCREEN 0: CONSOLE ,,,,1", '\'PRINT"+--+"', "' X=X+1", "' LIST 1"], ""),
        (["CLS ' clears the screen", "' CLS sample"], "CLS sample"),
        (["' A.BAS - Invaders 2"], "Invaders 2"),
        (["' a.bas", "' ------", "' Version 2, 1988"], "Version 2, 1988"),
    ],
)
def test_a_title_is_never_code(tmp_path, lines, title):
    (tmp_path / "A.BAS").write_text("".join(f"{n} {line}\n" for n, line in enumerate(lines, 1)))
    shelf = Shelf(tmp_path, None)
    shelf.fill(math.inf)
    shelf.read_title(shelf.items[0])
    assert shelf.items[0].title == title


def test_the_picker_lists_recent_programs_and_then_each_folder(tmp_path):
    top = tmp_path / "old"
    (top / "M").mkdir(parents=True)
    for name in "A.BAS", "M/B.BAS", "Z.BAS":
        (top / name).write_text("10 END")
    for name in "old/Z.BAS", "elsewhere/A.BAS", "old/M/B.BAS":
        Recent().add(tmp_path / name)
    shelf = Shelf(top, None)
    shelf.fill(math.inf)
    rows = arrange(shelf.items, "old", Recent().among(shelf.items))
    shown = " ".join(item.path.stem if item else heading for heading, item in rows)
    assert shown == "Recent B Z old/ A Z M/ B"


def test_the_picker_marks_what_it_cuts_and_shows_the_end_of_a_long_heading(tmp_path):
    for last in "甲", "乙":
        (folder := tmp_path / ("長い名前" * 6) / last).mkdir(parents=True)
        (folder / "A.BAS").write_text("10 REM The title of this game is long")
    picker = Picker(Shelf(tmp_path, None), SimpleNamespace(of=lambda path: None), None)
    until(
        lambda: (
            picker.work() or (picker.draw() and "\n".join(picker._pc.text.lines()).count("…") == 4)
        )
    )
    shown = "\n".join(picker._pc.text.lines())
    assert "甲/" in shown and "乙/" in shown and " The title of this …" in shown


@pytest.mark.parametrize(
    ("texts", "found"),
    [
        (["G/説明書.TXT"], "説明書.TXT"),
        (["README.TXT"], "README.TXT"),
        (["G/B.DOC"], None),
        (["G/MAP1.TXT", "G/MAP2.TXT"], None),
    ],
)
def test_a_lone_text_or_one_in_the_folder_above_counts(tmp_path, texts, found):
    (tmp_path / "G.ZIP").write_bytes(
        zip_of(dict.fromkeys([*texts, "G/A.BAS", "G/B.BAS"], "10 END"))
    )
    text = readme.Readmes(None, RecentArchives()).beside(tmp_path / "G.ZIP/G/A.BAS")
    assert (text and text.name) == found


def test_the_text_beside_a_program_in_an_archive(tmp_path):
    texts = {
        "a.doc": "左: 4\r\n\x1b[2J\x1a\0\0".encode("cp932"),
        "READ.ME": "For all",
        "B.DOC": "a\0a",
    }
    (tmp_path / "G.ZIP").write_bytes(zip_of(texts | {"A.BAS": "10 END", "B.BAS": "10 END"}))
    own, general = (
        readme.Readmes(None, RecentArchives()).beside(tmp_path / "G.ZIP" / name)
        for name in ("A.BAS", "B.BAS")
    )
    assert own.text.startswith("左: 4\n") and "\x1b" not in own.text
    assert general == ("READ.ME", "For all")
