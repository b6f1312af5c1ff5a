"""A data file that a program wrote reads back as written, in any later run and with no note."""

import gc
import shutil
import zipfile

import pytest

from n88py import folders
from n88py.storage.files import own_files
from n88py.storage.media import Medium
from n88py.storage.media.directory import System
from n88py.storage.media.disks import formats

READ = 'OPEN "T" FOR INPUT AS 1:WHILE NOT EOF(1):LINE INPUT #1,L$:A$=A$+L$+"/":WEND:CLOSE'


def writing(text, mode="OUTPUT", name="T"):
    return f'OPEN "{name}" FOR {mode} AS 1:PRINT #1,{text}:CLOSE'


def digests():
    return list(folders.data().glob("written/*/*"))


@pytest.fixture(params=["folder", "ms-dos", "disk-basic", "archive"])
def drives(request, tmp_path):
    if request.param == "folder":
        return {1: tmp_path}
    if request.param == "archive":
        with zipfile.ZipFile(path := tmp_path / "A.ZIP", "w") as archive:
            archive.writestr("A.BAS", "10 END")
    else:
        (path := tmp_path / "D.D88").write_bytes(
            formats.blank("2dd", Medium.D88, System(request.param))
        )
    return {1: path}


# The first is also good UTF-8, and the others are good EUC-JP.
@pytest.mark.parametrize("name", ["莉子", "ｽｽﾞｷ", "ﾆﾀﾅﾀ"])
def test_a_name_is_written_appended_and_read(run, drives, capsys, name):
    run(writing(f'"{name}"'), drives=drives)
    assert run(READ, drives=drives)["A$"] == f"{name}/"
    run(writing('"莉子"', "APPEND"), drives=drives)
    assert run(READ, drives=drives, encoding="utf-8")["A$"] == f"{name}/莉子/"
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("runs", "wanted"),
    [
        ([writing('"plain"'), writing('"莉子"', "APPEND")], "plain/莉子/"),
        ([writing('"莉子";'), writing('"莉子"', "APPEND")], "莉子莉子/"),
        ([writing('"莉子"', name="U"), 'NAME "U" AS "T"'], "莉子/"),
        ([writing('CHR$(27)+"K4A"+CHR$(27)+"H"')], "\x1bK4A\x1bH/"),
        (['OPEN "T" AS 1:FIELD 1,7 AS F$:LSET F$="莉子"+MKI$(&HA0D)+CHR$(26):PUT 1'], "莉子/"),
    ],
    ids=["ascii first", "unfinished line", "renamed", "escape codes", "random file"],
)
def test_other_ways_to_write(run, drives, capsys, runs, wanted):
    for program in runs:
        run(program, drives=drives)
    machine = run(READ, drives=drives, encoding="utf-8")
    assert (machine["A$"], capsys.readouterr().err) == (wanted, "")


def test_a_listing_that_was_saved_as_text(boot, run):
    boot().execute('10 \'ｽｽﾞｷ\nSAVE "S",A:NAME "S.BAS" AS "T"')
    assert run(READ, encoding="euc-jp")["A$"] == "10 'ｽｽﾞｷ/"


def test_a_late_name_in_a_flood_of_lines(run):
    run('OPEN "T" FOR OUTPUT AS 1:FOR I=1 TO 9000:PRINT #1,I:NEXT:PRINT #1,"莉子":CLOSE')
    assert run('OPEN "T" FOR INPUT AS 1:WHILE NOT EOF(1):INPUT #1,A$:WEND')["A$"] == "莉子"


def test_a_file_that_an_editor_has_converted_is_read_in_its_new_encoding(boot, tmp_path):
    machine = boot(writing('"田中さん"') + f":INPUT K:{READ}", host=None)
    machine.run()
    (tmp_path / "T").write_bytes("田中さん\r\n".encode())
    machine.type("1\n")
    machine.run()
    assert machine["A$"] == "田中さん/"


def test_a_copy_by_records_does_not_claim_the_original(run, tmp_path):
    (tmp_path / "T").write_bytes("田中さん\r\n".encode())
    run('OPEN "T" AS 1:OPEN "U" AS 2:FIELD 1,99 AS A$:FIELD 2,99 AS B$:GET 1:LSET B$=A$:PUT 2')
    assert run(READ)["A$"] == "田中さん/"


def test_appending_does_not_claim_a_stranger_s_file(run, tmp_path):
    (tmp_path / "T").write_bytes("得点\r\n".encode("euc-jp"))
    run(writing("1", "APPEND"), encoding="shift-jis")
    assert run(READ, encoding="euc-jp")["A$"] == "得点/ 1 /"


def test_floods_leave_few_digests(run):
    gc.collect()  # An earlier test's machine stores a digest when it closes its random file.
    shutil.rmtree(folders.data() / "written", ignore_errors=True)
    run("FOR I=1 TO 40:" + writing('I;"莉子"') + ":NEXT")
    assert len(digests()) <= 16
    assert run(READ)["A$"] == " 40 莉子/"
    shutil.rmtree(folders.data() / "written")
    run(writing('"莉子"'))
    for _ in range(3):
        run("FOR I=1 TO 40:" + writing('I;"莉子"', "APPEND") + ":NEXT")
    assert len(digests()) == 1


def test_the_number_of_digests_is_bounded(run, monkeypatch):
    monkeypatch.setattr(own_files, "_SHELVES", 2)
    monkeypatch.setattr(own_files, "_PER_SHELF", 8)
    run('FOR I=1 TO 99:OPEN HEX$(I) FOR OUTPUT AS 1:PRINT #1,I;"莉子":CLOSE:NEXT:NAME "63" AS "T"')
    assert len(digests()) <= 16
    assert run(READ)["A$"] == " 99 莉子/"


def test_a_data_folder_that_cannot_be_written(boot):
    folders.data().write_text("in the way")
    machine = boot()
    machine.execute(writing('"莉子"'))
    machine.execute(READ)
    assert machine["A$"] == "莉子/"
