import pytest

from tests.manual.pages import Page

PAGE = Page.named("docs/machine-code.md")


def test_the_routine(run):
    pytest.importorskip("unicorn")
    assert run(*PAGE.blocks("basic")).text() == " 42"


def test_peeking_at_a_large_array(run):
    segment, offset = PAGE.code("DEF SEG="), PAGE.code("VARPTR(A")
    assert run(f"10 DIM A%(30000):A%(0)=42:{segment}:PRINT PEEK({offset})").text() == " 42"
