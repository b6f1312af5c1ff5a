"""The declarations' help, their examples, and the pages that are made from them."""

import re

import pytest

from n88py import keywords
from n88py.compiler.declarations import Effect
from n88py.keywords import manual
from n88py.keywords.guides import GUIDES
from tests import write_docs
from tests.keywords.example_outputs import OUTPUTS

DECLARED = [keyword for keyword in keywords.all_keywords().values() if keyword.kind != "command"]
WORKING = [keyword for keyword in DECLARED if not keyword.missing]


each_keyword = pytest.mark.parametrize("keyword", WORKING, ids=lambda k: f"{k.kind} {k.name}")


@pytest.fixture
def tried(boot, keyword, tmp_path, monkeypatch):
    """A machine on which the keyword's example has run."""
    monkeypatch.chdir(tmp_path)
    if keyword.name in ("CALL", "DEF USR", "USR"):
        pytest.importorskip("unicorn")
    assert keyword.meaning and keyword.example
    if keyword.example[0].isdigit() and not keyword.example.splitlines()[-1][0].isdigit():
        machine = boot()  # It is typed at the prompt.
        outcome = machine.execute(keyword.example)
    else:
        machine = boot(keyword.example, keys="1\n")
        outcome = machine.run(seconds=60)
    assert outcome in ("ended", "stopped", "quit")
    return machine


@each_keyword
def test_the_example(tried, keyword):
    printed = " ".join(tried.output.getvalue().split())
    expected = OUTPUTS[keyword.kind].get(keyword.name, "")
    assert printed == expected if isinstance(expected, str) else expected.fullmatch(printed)
    if Effect.DRAWS in keyword.effects and keyword.name != "PRESET":
        assert any(tried.pc.graphics.vram)


@pytest.mark.parametrize("word", sorted(keywords.parser().reserved))
def test_every_reserved_word_has_help(word):
    assert word.split()[0] in manual.explain(word)


def test_help_at_the_prompt(boot):
    machine = boot(keys="HELP left$\nhelp PRNT\n")
    machine.prompt().converse()
    assert "LEFT$(text$,count)" in machine.text()
    assert "did you mean PRINT?" in machine.text()


@pytest.mark.parametrize("path", write_docs.pages(), ids=lambda path: path.name)
def test_the_generated_pages_are_current(path):
    assert path.read_text("utf-8") == write_docs.pages()[path], "run: python -m tests.write_docs"


@pytest.mark.parametrize(
    ("word", "keyword"),
    [("sprites", "GET@"), ("GAME", "INKEY$"), ("MUSIC", "PLAY"), ("SOUND", "BEEP"), ("sprit", "")],
)
def test_a_beginners_word_leads_to_keywords(boot, word, keyword):
    machine = boot()
    machine.execute(f"HELP {word}")
    assert (keyword or "SPRITE") in machine.text()


def test_a_guide_names_only_what_help_explains():
    """The other words in capitals are a file's format, a program's name and a tune."""
    words = {word for guide in GUIDES.values() for word in re.findall(r"[A-Z]{2,}[$@#]?", guide)}
    for word in words - {"BASIC", "PNG", "SWARM", "CDEFG"}:
        assert manual.explain(word)
