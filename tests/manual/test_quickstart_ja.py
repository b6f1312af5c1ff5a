"""The Japanese quick start. It repeats commands and keys that the English pages have tests for."""

import re

from tests.frontends.window import until
from tests.manual.pages import Page

PAGE = Page.named("docs/quickstart-ja.md")
RED = (255, 0, 0)


def test_its_commands_and_keys_are_those_of_the_english_pages():
    readme, window = Page.named("README.md"), Page.named("docs/window.md")
    assert PAGE.commands("python3") == readme.commands("python3")[:1]
    commands = {row[0] for row in PAGE.section("起動").rows()}
    assert commands <= {row[0] for row in readme.rows()}
    keys = " ".join(row[0] for row in PAGE.section("最初のプログラム").rows()).replace("↑", "Up")
    known = {key for row in window.rows() for cell in row[:2] for key in cell.split(", ")}
    assert set(re.findall(r"[A-Z]\S+", keys)) <= known


def test_the_first_program(window, tmp_path, monkeypatch):
    monkeypatch.setenv(*PAGE.code("LANGUAGE").split("="))
    window = window()
    lines = PAGE.blocks("basic")[0].splitlines()
    for line in lines:
        if line.isascii():
            window.type(line)
        else:  # A bare X server has no input method.
            window.paste(line + "\n")
    window.ends_with("こんにちは", "Ok", lines[-1], "Ok")
    until(lambda: window.dot(2 * 330, 2 * 200) == RED)
    assert (tmp_path / "RINGS.BAS").read_text("utf-8").splitlines() == lines[:3]
    window.paste(PAGE.code("FIND").replace("文字列", "にち") + "\n")
    window.ends_with(lines[1], "Ok")
    window.type("GOTO 99")
    window.ends_with("(99 行はありません)", "Ok")
