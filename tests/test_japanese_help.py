"""HELP and --help in Japanese."""

import pytest

from n88py.keywords import manual
from n88py.messages.wrapping import columns, wrap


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
