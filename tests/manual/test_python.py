"""The examples of python.md assert their own results. tests/test_machine.py has the rest."""

import shlex
import sys

from tests.manual.pages import Page


def test_the_examples(shell, write, tmp_path):
    for block in Page.named("docs/python.md").blocks("python"):
        write("example.py", block)
        shell(shlex.join([sys.executable, "example.py"]))
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["circle.png", "pendulum.png"]
