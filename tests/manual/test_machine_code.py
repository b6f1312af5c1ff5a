import pytest

from tests.manual.pages import Page


def test_the_routine(run):
    pytest.importorskip("unicorn")
    assert run(*Page.named("docs/machine-code.md").blocks("basic")).text() == " 42"
