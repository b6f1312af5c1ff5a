"""A statement that we cannot do names what it really needs."""

import pytest

from n88py.runtime.errors import BasicError, Error
from n88py.storage.media.disks import formats


def lacking(run, line, **options):
    with pytest.raises(BasicError) as caught:
        run(line, **options)
    assert caught.value.number == Error.FEATURE_NOT_AVAILABLE
    return caught.value.detail


@pytest.mark.parametrize("line", ["DSKO$ 1,5,1", "A$=DSKI$(1,18,13)", "T=1:DSKO$ 1,T,1"])
@pytest.mark.parametrize("drive", ["", "D.D88"])
def test_a_sector_with_no_side_needs_a_one_sided_disk(run, tmp_path, line, drive):
    (tmp_path / "D.D88").write_bytes(blank := formats.blank("2d"))
    assert "one-sided disks" in lacking(run, line, drives={1: tmp_path / drive})
    assert (tmp_path / "D.D88").read_bytes() == blank


@pytest.mark.parametrize("model", ["pc98", "pc88"])
@pytest.mark.parametrize("line", ['CMD BLOAD "X"', 'CMD SAVE "X",B', "CMD RHYTHM 1", "CMD DELIMIT"])
def test_an_unknown_cmd_statement_needs_its_extension(run, line, model):
    cause = lacking(run, line, model=model)
    assert cause == "the extension that adds this CMD statement is not emulated"


@pytest.mark.parametrize("line", ["CMD DELIM=0", "CMD TIMEOUT=5", "cmd ppr=1"])
def test_the_bus_s_own_cmd_statements_need_the_bus(run, line):
    assert lacking(run, line) == "the GP-IB bus is not emulated"


def test_the_bus_s_words_are_still_free_as_names(run):
    assert run("DELIM=1:TIMEOUT=2:PPR=3").evaluate("DELIM+TIMEOUT+PPR") == 6
