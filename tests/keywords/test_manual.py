"""The declarations' help, their examples, and the pages that are made from them."""

import pytest

from n88py import keywords
from n88py.frontends.prompt import converse
from n88py.keywords import manual
from tests import write_docs

DECLARED = list(keywords.all_keywords().values())
WORKING = [keyword for keyword in DECLARED if not keyword.missing]


@pytest.mark.parametrize("keyword", WORKING, ids=lambda keyword: f"{keyword.kind} {keyword.name}")
def test_the_example_runs(boot, keyword, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert keyword.meaning and keyword.example
    if keyword.example[0].isdigit() and not keyword.example.splitlines()[-1][0].isdigit():
        machine = boot()  # It is typed at the prompt.
        outcome = machine.execute(keyword.example)
    else:
        outcome = boot(keyword.example, keys="1\n").run(seconds=60)
    assert outcome in ("ended", "stopped", "quit")


@pytest.mark.parametrize("word", sorted(keywords.parser().reserved))
def test_every_reserved_word_has_help(word):
    assert "is not a keyword" not in manual.explain(word)


def test_help_at_the_prompt(boot):
    machine = boot(keys="HELP left$\nhelp PRNT\n")
    converse(machine)
    assert "LEFT$(text$,count)" in machine.text()
    assert "did you mean PRINT?" in machine.text()


@pytest.mark.parametrize("path", write_docs.pages(), ids=lambda path: path.name)
def test_the_generated_pages_are_current(path):
    assert path.read_text("utf-8") == write_docs.pages()[path], "run: python -m tests.write_docs"
