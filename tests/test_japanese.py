"""n88py as a Japanese user meets it. tests/test_hints.py checks the catalogue itself."""

import re
import subprocess

import click
import pytest

from n88py import cli
from n88py.frontends.graphical import panels
from n88py.frontends.graphical.shortcuts import Shortcut
from n88py.frontends.window.menu_view import MenuView
from n88py.keywords import manual
from n88py.messages import Message, joined
from n88py.messages.wrapping import columns, wrap
from n88py.storage.backup import causes
from n88py.storage.backup.journal import quoted
from tests.frontends.browser import Tab
from tests.frontends.checkout import N88PY, environment
from tests.frontends.plain_host import PlainHost

ENGLISH_WORD = re.compile(r"\b(?!Ctrl|Shift|Tab|Mac|Cmd|Return|Select|Start)[A-Za-z][a-z]{2,}")
"""The names of keys and of a gamepad's buttons stay as they are printed."""


@pytest.fixture(autouse=True)
def japanese(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ja")


@pytest.mark.parametrize("width", [39, 79])
def test_help_fits_the_screen(width):
    for topic in "", "DEBUG", "OPERATORS", "GAME", *manual.words():
        assert max(map(columns, manual.explain(topic, width).splitlines())) <= width


def test_help_is_english_on_a_screen_that_has_no_kanji(boot):
    machine = boot()
    machine.execute("HELP SQR")
    assert "平方根" in machine.text()
    machine.execute("CONSOLE ,,,,1:HELP SQR")
    assert "square root" in machine.text()


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("one two three", ["one two", " three"]),
        ("あいうえ。おか", ["あいう", " え。お", " か"]),
        ("あい PRINT で", ["あい", " PRINT", " で"]),
        ("ABCDEFGHIJ", ["ABCDEFGH", " IJ"]),
    ],
)
def test_wrapping(text, rows):
    assert wrap(text, 8, " ") == rows


def test_thousands_of_clauses_can_be_translated():
    assert joined(*[Message("the file is empty")] * 3000).for_user().count("空です") == 3000


@pytest.fixture
def n88py(tmp_path):
    """Runs a command in the test's folder, and gives all that it prints."""

    def n88py(line, keys="", **variables):
        done = subprocess.run(
            [*N88PY, *line.split()],
            cwd=tmp_path,
            env=environment() | variables,
            input=keys.encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return done.stdout.decode().replace("\r\n", "\n")

    return n88py


def test_the_help_of_each_command_fits_a_terminal(n88py):
    names = cli.n88py.list_commands(click.Context(cli.n88py))
    for command in *names, "disk ls", "disk get", "disk put", "disk new":
        text = n88py(f"{command} --help")
        assert text.startswith("使い方: ")
        assert not re.search(r"\b(the|and|of)\b", text), text
        assert max(map(columns, text.splitlines())) <= 80, text


def test_a_usage_error_is_japanese_even_if_the_locale_has_no_kanji(n88py):
    said = n88py("A.BAS --seconds -1", LC_ALL="C", PYTHONIOENCODING="ascii", PYTHONUTF8="0")
    assert said.startswith("使い方: n88py [OPTIONS] [FILE]\n        n88py COMMAND")
    assert "エラー: '--seconds' の値が正しくありません: 0 から" in said


def test_what_a_script_parses_stays_english(n88py, tmp_path):
    (tmp_path / "A.BAS").write_text("A title\n10 GOTO 99\n20 FOR I=1 TO 2:PRINT I\n")
    loading, fault, *_, totals = n88py("check A.BAS").splitlines()
    assert loading == "A.BAS:1: ファイルの 1 行目: プログラムには含めませんでした"
    assert fault == "A.BAS:2:9: Undefined line number: 99 行はありません（10 行）"
    assert totals.startswith("プログラム 1 本: 誤り")
    assert n88py("survey A.BAS --html g.html").splitlines() == [
        "fails  A.BAS  Undefined line number in 10: 99 行はありません",
        "プログラム 1 本: 0 runs, 0 waits, 0 needs, 1 fails",
    ]
    gallery = (tmp_path / "g.html").read_text("utf-8")
    assert '<html lang="ja">' in gallery
    assert "<b>エラー</b> Undefined line number in 10: 99 行はありません" in gallery


def test_a_hint_beside_a_screen_that_has_no_kanji_is_japanese(n88py):
    assert "(99 行はありません)" in n88py("repl --machine pc88", "GOTO 99\n")


def test_an_old_version_reads_in_either_language(n88py, tmp_path):
    (tmp_path / "A.BAS").write_text("10 END\n")
    assert f"元に戻すには: n88py restore {quoted('A.BAS')}" in n88py(
        "convert A.BAS A.BAS --force --to pc98"
    )
    assert "replaced by n88py convert" in n88py("restore", LANGUAGE="en")
    assert "（n88py convert による置き換えの前）に戻しました。" in n88py("restore A.BAS")


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("replaced by a screenshot", "画面の保存 による置き換え"),
        ("deleted by {0} by X", "{0} by X による削除"),
        ("Menu", "Menu"),
    ],
)
def test_a_stored_cause_is_translated_only_if_it_is_known(stored, shown):
    assert causes.as_message(stored).for_user() == shown


def test_each_page_of_the_menu_is_japanese_and_whole(tmp_path):
    host = PlainHost(tmp_path)
    host.load("10 GOTO 10")
    host.notify(Message("The sound is off"))
    host.obey(Shortcut.MENU)
    view, makers = MenuView(host.menu), [lambda page=host.menu.page: page]
    for make in makers:
        host.menu.open(make)
        view.point(0, 0)
        drawn = b"".join(row for _, row in view._rows).decode("cp932")
        for item in (page := host.menu.page).items:
            assert not ENGLISH_WORD.search(
                f"{page.title} {item.label} {item.value}".replace("n88py", "")
            )
            assert item.label in drawn
            makers += [item.submenu] if item.submenu else []
    assert len(makers) > 15


def test_a_panel_wraps_by_the_width_of_the_machine_s_font():
    """Unicode calls the circle narrow, but the machine gives it two columns."""
    assert list(map(len, panels.wrap("●" * 50, 40))) == [40, 40, 20]


def test_a_page_is_the_same_for_every_author(n88py, tmp_path):
    (tmp_path / "A.BAS").write_text("10 HELP SQR\n")
    n88py("share A.BAS ja.html --pad K5")
    n88py("share A.BAS en.html --pad K5", LANGUAGE="en")
    assert (tmp_path / "ja.html").read_bytes() == (tmp_path / "en.html").read_bytes()


def test_a_page_follows_the_browser_before_python_has_loaded(n88py, browser, tmp_path):
    """With no network, this page never gets its Python. The program's own words stay."""
    (tmp_path / "Play.BAS").write_text("10 ' Full screen\n")
    n88py("share Play.BAS page.html --pad K5", LANGUAGE="en")
    with browser.new_context(offline=True, locale="ja-JP") as context:
        tab = Tab(context, tmp_path / "page.html")
        tab.until(lambda: "ページを開始できませんでした" in tab.page.inner_text("#message"))
        assert tab.page.get_attribute("html", "lang") == "ja"
        assert tab.page.locator("#card [translate=no]").all_inner_texts() == ["Play", "Full screen"]
        words = tab.page.evaluate(
            """() => {
              const others = "script, noscript, [translate=no], #message";
              for (const other of document.querySelectorAll(others)) other.remove();
              const names = [...document.querySelectorAll("*")].map((e) => e.ariaLabel ?? e.title);
              return document.body.textContent + names.join(" ");
            }"""
        )
    assert "テンキー 5" in words
    assert ENGLISH_WORD.findall(words) == []


@pytest.mark.parametrize(("width", "shown"), [(6, b"one   four  six"), (8, b"one foursix")])
def test_no_word_of_a_hint_is_split_between_rows_of_the_screen(width, shown):
    assert Message("one four six").for_screen(False, width) == shown
