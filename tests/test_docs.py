"""The manual's examples work, and its links lead somewhere."""

import re
import shutil
from pathlib import Path

import pytest

from n88py import Machine

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"))


def test_the_python_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "programs", tmp_path / "programs")
    monkeypatch.chdir(tmp_path)
    for block in blocks("python.md", "python"):
        exec(block, {})
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["circle.png", "pendulum.png"]


@pytest.mark.parametrize("page", ["tutorial.md", "quickstart-ja.md"])
def test_the_first_program(page, tmp_path):
    machine = Machine(drives={1: tmp_path})
    for block in blocks(page, "basic"):
        machine.execute(block)
    assert machine.evaluate("POINT(330,200)") == 2
    assert "CIRCLE" in (tmp_path / "RINGS.BAS").read_text("utf-8")


def test_the_game(run):
    assert run(*blocks("games.md", "basic")).text() == "MISSED"


def test_the_routine(run):
    pytest.importorskip("unicorn")
    assert run(*blocks("machine-code.md", "basic")).text() == " 42"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
