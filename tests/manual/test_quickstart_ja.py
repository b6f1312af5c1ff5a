"""The Japanese quick start. It repeats commands and keys that the English pages have tests for."""

import re

from tests.frontends.window import until
from tests.manual.pages import Page

PAGE, TUTORIAL = Page.named("docs/quickstart-ja.md"), Page.named("docs/tutorial.md")
RED = (255, 0, 0)


def keys_in(*pages):
    text = " ".join(page.text for page in pages).replace("↑", "Up")
    return set(re.findall(r"\b(?:Ctrl\+[\w+]+|F\d+|Esc)\b", text, re.ASCII))


def code_in(*pages):
    return {piece for page in pages for piece in re.findall(r"(?<!`)`([^`\n]+)`", page.text)}


def test_it_covers_the_tutorial():
    assert "".join(PAGE.blocks("basic")).replace(':PRINT "こんにちは"', "") == "".join(
        TUTORIAL.blocks("basic")
    )
    assert PAGE.commands() == TUTORIAL.commands()
    assert code_in(TUTORIAL) <= code_in(PAGE)
    assert keys_in(TUTORIAL) <= keys_in(PAGE)


def test_its_other_commands_and_keys_are_those_of_the_english_pages():
    readme, *pages = map(Page.named, ("README.md", "docs/window.md", "docs/debugging.md"))
    assert PAGE.commands("python3") == readme.commands("python3")[:1]
    assert {row[0] for row in PAGE.rows() if "n88py " in row[0] and "`" in row[0]} <= {
        row[0] for row in readme.rows()
    }
    assert keys_in(PAGE) <= keys_in(TUTORIAL, *pages)


def test_the_first_program(window, tmp_path, monkeypatch):
    monkeypatch.setenv(*PAGE.code("LANGUAGE").split("="))
    window = window()
    first, *rest, run = PAGE.section("最初のプログラム").blocks("basic")[0].splitlines()
    window.paste(first + "\n")  # A bare X server has no input method.
    window.type(*rest, *PAGE.section("プログラムの保存").blocks("basic")[0].splitlines())
    window.ends_with("こんにちは", "Ok")
    until(lambda: window.dot(2 * 330, 2 * 200) == RED)
    assert (tmp_path / "RINGS.BAS").read_text("utf-8").splitlines() == [first, *rest]
    window.type("15 GOTO 99", PAGE.code("CHECK"))
    window.ends_with("行 15: Undefined line number: 99 行はありません", "Ok")
    window.type(run)
    window.ends_with("Undefined line number in 15", "(99 行はありません)", "Ok")
    window.type(PAGE.code("HELP"))
    window.shows("半径")
    window.press("F12")
    until(lambda: window.title().endswith("一時停止中"))
