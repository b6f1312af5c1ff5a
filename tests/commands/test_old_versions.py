"""The store of old versions stays small, makes room when it is full, and can always be used."""

import random
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from n88py import BasicError, Machine, folders
from n88py.cli import n88py
from n88py.storage.backup import versions
from tests.storage.packing import zip_of

SIZE = 10_000


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def room_for_five(monkeypatch):
    monkeypatch.setattr(versions, "MAX_BYTES", SIZE * 59 // 10)


def call(*arguments, keys=""):
    return CliRunner().invoke(n88py, arguments, input=keys, catch_exceptions=False)


def contents(label):
    """Random bytes cannot be compressed, so each version has a known size."""
    return random.Random(label).randbytes(SIZE)


def kill(*labels):
    """Each label is a file's name and a digit. The file is made, and then deleted by a program."""
    for label in labels:
        Path(label[0]).write_bytes(contents(label))
        Machine().execute(f'KILL "{label[0]}"')


def kept():
    """The labels of the versions, oldest first."""
    labels = {contents(f"{name}{n}"): f"{name}{n}" for name in "ABCDEF" for n in range(10)}
    found = []
    for version in reversed(versions.find()):
        version.extract(Path("copy"))
        found.append(labels[Path("copy").read_bytes()])
    return " ".join(found)


def let_days_pass(monkeypatch, days):
    later = time.time_ns() + int(days * 86400e9)
    monkeypatch.setattr(time, "time_ns", lambda: later)


@pytest.mark.parametrize("drive", [".", "D.D88"])
@pytest.mark.parametrize(
    ("opening", "writing"),
    [
        ('OPEN "F" FOR OUTPUT AS 1', "PRINT #1,I"),
        ('OPEN "F" FOR APPEND AS 1', "PRINT #1,I"),
        ('OPEN "F" AS 1', "PUT 1,I+1"),
        ('KILL "F":OPEN "F" FOR OUTPUT AS 1', "PRINT #1,I"),
    ],
)
def test_a_file_that_stays_open_has_one_version(drive, opening, writing):
    call("disk", "new", "D.D88", "--type", "2d")
    machine = Machine(drives={1: drive})
    machine.execute('OPEN "F" FOR OUTPUT AS 1:PRINT #1,"old":CLOSE')
    path, earlier = Path("F" if drive == "." else drive), len(versions.find())
    before = path.read_bytes()
    machine.execute(opening)
    for _ in range(10):
        machine.execute(f"I=I+1:{writing}")
    machine.execute("CLOSE")
    assert len(versions.find()) == earlier + 1
    call("restore", str(path))
    assert path.read_bytes() == before


def test_a_new_file_that_stays_open_has_none():
    machine = Machine()
    machine.execute('OPEN "LOG.CSV" FOR OUTPUT AS 1')
    for _ in range(10):
        machine.execute("FOR I=1 TO 20:PRINT #1,I:NEXT")
    assert versions.find() == []


def test_the_printer_has_one_version():
    Path("PRINTER.TXT").write_text("old")
    machine = Machine()
    for _ in range(10):
        machine.execute("LPRINT 1")
    assert len(versions.find()) == 1


def test_a_first_write_that_changes_nothing_does_not_use_up_the_version():
    Path("F").write_bytes(bytes(256))
    machine = Machine()
    machine.execute('OPEN "F" AS 1:FIELD 1,3 AS A$:PUT 1,1')
    machine.execute('LSET A$="new":PUT 1,1:CLOSE')
    call("restore", "F")
    assert Path("F").read_bytes() == bytes(256)


def test_other_changes_to_an_image_with_an_open_file_can_be_undone():
    call("disk", "new", "D.D88", "--type", "2d")
    machine = Machine(drives={1: "D.D88"})
    machine.execute('OPEN "LOG" FOR OUTPUT AS 1:PRINT #1,1\n10 END\nSAVE "WORK"\nKILL "WORK"')
    call("restore", "D.D88")
    assert "WORK" in call("disk", "ls", "D.D88").stdout


def test_a_full_store_keeps_each_file_s_oldest_and_newest(room_for_five):
    kill("A0", *(f"B{n}" for n in range(9)))
    assert kept() == "A0 B0 B6 B7 B8"
    kill("C0", "C1")
    assert kept() == "A0 B0 B8 C0 C1"
    kill("C2")
    assert kept() == "A0 B0 B8 C0 C2"


def test_a_run_that_changes_nothing_pushes_nothing_out(room_for_five):
    kill("A0", "B0", "C0", "D0", "D1")
    Path("D").write_bytes(contents("D2"))
    Machine().execute('OPEN "D" AS 1:GET 1,1:PUT 1,1:CLOSE')
    assert kept() == "A0 B0 C0 D0 D1"


def test_a_change_is_refused_only_if_thinning_is_not_enough(room_for_five):
    kill("A0", "B0", "C0", "D0", "E0")
    with pytest.raises(BasicError, match="Disk full") as caught:
        kill("F0")
    assert "n88py restore --forget" in caught.value.detail
    assert (kept(), Path("F").exists()) == ("A0 B0 C0 D0 E0", True)
    assert "Deleted 1 old version," in call("restore", "--forget", "B").stdout
    kill("F0")
    assert kept() == "A0 C0 D0 E0 F0"


def test_on_an_image_the_refusal_comes_at_the_first_write(monkeypatch):
    call("disk", "new", "D.D88", "--type", "2d")
    machine = Machine(drives={1: "D.D88"})
    machine.execute('OPEN "F" AS 1:CLOSE')
    monkeypatch.setattr(versions, "MAX_BYTES", 2)
    with pytest.raises(BasicError, match="Disk full in 20"):
        machine.execute('10 OPEN "F" FOR APPEND AS 1\n20 PRINT #1,1\n30 CLOSE\nRUN')


def test_restore_works_when_the_store_is_full(room_for_five):
    kill("A0", "B0", "C0", "D0", "E0")
    Path("A").write_bytes(contents("A1"))
    for wanted in ("A0", "A1"):
        assert call("restore", "A").exit_code == 0
        assert Path("A").read_bytes() == contents(wanted)


def test_restoring_one_file_does_not_drop_the_version_of_the_next(monkeypatch):
    kill("A0", "B0")
    Path("A").touch()
    let_days_pass(monkeypatch, 31)
    assert call("restore", "A", "B").exit_code == 0
    assert Path("B").read_bytes() == contents("B0")


def test_restore_works_when_the_data_folder_cannot_be_written(monkeypatch):
    def refuse(version):
        raise PermissionError

    kill("A0")
    Path("A").write_text("present")
    (folders.data() / "locks").rename("locks")
    (folders.data() / "locks").write_text("in the way")
    monkeypatch.setattr(versions, "_write", refuse)
    said = call("restore", "A").stdout
    (aside,) = Path().glob("A-*")
    assert (Path("A").read_bytes(), aside.read_text()) == (contents("A0"), "present")
    assert aside.name in said


def test_forgetting_by_age(monkeypatch):
    kill("A0", "B0")
    let_days_pass(monkeypatch, 10)
    kill("A1")
    call("restore", "--forget", "--older-than", "7", "A")
    assert kept() == "B0 A1"
    call("restore", "--forget", "--older-than", "7")
    assert kept() == "A1"


def test_forget_alone_shows_what_takes_the_room():
    kill("A0", "B0", "B1")
    rows = call("restore", "--forget").stdout.splitlines()
    assert [row.split()[2:] for row in rows[:2]] == [["2", "versions", "B"], ["1", "version", "A"]]
    assert kept() == "A0 B0 B1"


@pytest.mark.parametrize(
    "options",
    ["--forget A --version 1", "--forget A --list", "--older-than 0", "--forget A NONE"],
)
def test_a_doubtful_command_forgets_nothing(options):
    kill("A0")
    assert (call("restore", *options.split()).exit_code, kept()) == (2, "A0")


@pytest.mark.parametrize(
    "command",
    [
        *("check A.BAS", "check D.D88", "survey .", "disk ls D.D88", "disk get D.D88 A -"),
        *("convert A.BAS -", "restore", "restore A.BAS --list", "restore --forget", "run A.BAS"),
    ],
)
def test_a_command_that_only_reads_changes_nothing(command):
    def snapshot():
        paths = [*Path().iterdir(), *folders.data().rglob("*")]
        return {path: path.stat().st_mtime_ns for path in paths}

    Path("A.BAS").write_text("10 END\n")
    call("disk", "new", "D.D88")
    call("disk", "put", "D.D88", "A.BAS", "A")
    call("repl", keys='10 REM\nSAVE "A"\n')
    Path(".A.BAS.0123abcd.part").write_text("half")
    before = snapshot()
    assert call(*command.split()).exit_code == 0
    assert snapshot() == before


def test_the_piped_prompt_gives_the_cause(room_for_five):
    kill("A0", "B0", "C0", "D0", "E0")
    Path("F").write_bytes(contents("F0"))
    result = call("repl", keys='KILL "F"\n')
    assert "Disk full" in result.stdout
    assert "n88py restore --forget" in result.stderr


SCORING = '10 INPUT S:OPEN "HI.DAT" FOR OUTPUT AS #1:PRINT #1,S:CLOSE'


def test_a_file_in_an_archive_is_restored_by_its_path_there():
    Path("G.ZIP").write_bytes(zip_of({"G/GAME.BAS": SCORING, "G/HI.DAT": "1"}))
    for score in "2\n", "3\n":
        call("run", "G.ZIP", keys=score)
    assert call("restore", "G.ZIP/G/HI.DAT").exit_code == 0
    machine = Machine(drives={1: "G.ZIP/G"})
    machine.execute('OPEN "HI.DAT" FOR INPUT AS #1:INPUT #1,S')
    assert machine["S"] == 2


def test_a_file_on_an_image_leads_to_the_versions_of_the_image():
    Path("GAME.BAS").write_text(SCORING)
    call("disk", "new", "A.FDI")
    call("run", "GAME.BAS", "--drive", "1=A.FDI", keys="2\n")
    assert "so restore A.FDI" in call("restore", "A.FDI/HI.DAT").output
