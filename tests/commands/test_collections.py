"""`check`, `survey` and the picker on whole collections. Reads are counted, not timed."""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner

from n88py.commands import survey
from n88py.commands.check import check
from n88py.frontends.shelf import Shelf
from n88py.runtime.errors import BasicError
from tests.storage.packing import exe_of, zip_of
from tests.storage.test_archives import BY_JLHA, names
from tests.storage.test_recent_archives import collection, work  # noqa: F401


def checked(path):
    return CliRunner().invoke(check, [str(path)]).stdout.count(": 0 faults") == 1


def surveyed(path):
    return "0 waits, 0 needs, 0 fails" in CliRunner().invoke(survey.survey, [str(path)]).stdout


def picked(path):
    shelf = Shelf(path, None)
    shelf.fill(math.inf)
    for item in shelf.items:
        shelf.read_title(item)
    return shelf.matching("No.") == shelf.items != []


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("go_through", [checked, surveyed, picked])
def test_more_programs_need_no_more_reads(tmp_path, monkeypatch, work, go_through, is_nested):  # noqa: F811
    # Reads in another process could not be counted.
    monkeypatch.setattr(survey, "ProcessPoolExecutor", lambda *_, **__: ThreadPoolExecutor(1))
    monkeypatch.chdir(tmp_path)
    counts = []
    for size in (3, 12):
        data = collection(size)
        (path := Path(f"{size}.ZIP")).write_bytes(zip_of({"IN.ZIP": data}) if is_nested else data)
        work.clear()
        assert go_through(path)
        counts.append(dict(work))
    assert counts[0] == counts[1] and counts[0]["read"] == 2


def test_a_folder_s_self_extracting_archives_are_searched(tmp_path):
    (tmp_path / "GAME.EXE").write_bytes(exe_of(b"\xcd\x20") + BY_JLHA)
    (tmp_path / "OTHER.EXE").write_bytes(exe_of(b"\xcd\x20" + BY_JLHA))
    (tmp_path / "MENU.COM").write_bytes(b"10 PRINT 1\r\n")
    assert names(tmp_path) == ["GAME.EXE/GAME.BAS", "MENU.COM"]


def test_save_leaves_a_self_extracting_archive_alone(run, tmp_path):
    (tmp_path / "GAME.EXE").write_bytes(data := exe_of(b"\xcd\x20") + BY_JLHA)
    with pytest.raises(BasicError):
        run('SAVE "MENU.COM":SAVE "MENU.COM":SAVE "GAME.EXE"')
    assert (tmp_path / "GAME.EXE").read_bytes() == data and (tmp_path / "MENU.COM").exists()


def test_the_bus_s_cmd_statements_are_not_called_the_pc_8801_s(tmp_path):
    (tmp_path / "A.BAS").write_text('10 CMD DELIM=0:CMD SING "C"')
    report = CliRunner().invoke(check, ["--edition", "pc98", str(tmp_path / "A.BAS")]).stdout
    assert "CMD SING is the PC-8801's" in report and "CMD DELIM is the" not in report


def test_an_empty_file_does_not_count_as_a_program_that_runs(tmp_path):
    (tmp_path / "EMPTY.BAS").touch()
    assert "the file is empty" in CliRunner().invoke(survey.survey, [str(tmp_path)]).stdout
    assert not surveyed(tmp_path)
