from contextlib import suppress

import pytest

from n88py import Machine
from n88py.runtime.errors import BasicError, Error

STATEMENTS = [
    *(f"OPEN N$ {mode} AS 1" for mode in ("", "FOR INPUT", "FOR OUTPUT", "FOR APPEND")),
    *(
        f"{word} N$"
        for word in ["LOAD", "SAVE", "MERGE", "RUN", "CHAIN", "KILL", "CHDIR", "MKDIR", "RMDIR"]
    ),
    'NAME N$ AS "MINE"',
    'NAME "OWN.BAS" AS N$',
    'SET N$,"P"',
    "PRINT ATTR$(N$)",
    'FILES N$+"/*"',
    'LFILES N$+"/*"',
    "DEF SEG=&HA000:BLOAD N$,0",
    "DEF SEG=&HA000:BSAVE N$,0,1",
]
NAMES = [
    *("..", "../S.BAS", "..\\S.BAS", "1:..\\S.BAS", "SUB/../../S.BAS", "\\..\\S.BAS", "/S.BAS"),
    *("\\\\HOST\\S", ".HIDDEN", "SUB\\.X", ".. ", "NUL", "con.txt", "OWN.BAS:STREAM", "SCRN:X"),
]


def snapshot(folder):
    return {
        path: (path.lstat().st_mode, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


@pytest.fixture
def drive(tmp_path):
    drive = tmp_path / "drive"
    (drive / "SUB").mkdir(parents=True)
    for path in (tmp_path / "S.BAS", drive / "OWN.BAS", drive / ".HIDDEN"):
        path.write_text("10 END\n")
    return drive


def assert_refused(drive, statement, names):
    before = snapshot(drive.parent)
    machine = Machine(drives={1: drive})
    for name in names:
        if name.startswith("SCRN") and statement.startswith("OPEN"):
            continue
        with pytest.raises(BasicError) as caught:
            machine.execute(f'N$="{name}":{statement}')
        assert caught.value.number == Error.BAD_FILE_NAME, name
    assert snapshot(drive.parent) == before


def link(path, target):
    with suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():  # Wine fails silently.
        pytest.skip("this account cannot make links")


@pytest.mark.parametrize("statement", STATEMENTS)
def test_names_do_not_lead_out(drive, statement):
    assert_refused(drive, statement, NAMES)


@pytest.mark.parametrize("statement", STATEMENTS)
def test_links_do_not_lead_out(drive, statement):
    link(drive / "OUT", drive.parent)
    link(drive / "L.BAS", drive.parent / "S.BAS")
    link(drive / "DANGLING", drive.parent / "NEW")
    link(drive / "DOT", drive / ".HIDDEN")
    assert_refused(drive, statement, ["out", "OUT/S.BAS", "l.bas", "DANGLING", "DOT"])


def test_the_printer_and_backups_follow_no_link(drive):
    link(drive / "PRINTER.TXT", drive.parent / "S.BAS")
    link(drive / "OWN.BAS.bak", drive.parent / "S.BAS")
    assert_refused(drive, "LPRINT 1", [""])
    machine = Machine(drives={1: drive})
    machine.execute("10 STOP")
    machine.execute('SAVE "OWN"')
    machine.execute('SAVE "TWO"')
    assert (drive.parent / "S.BAS").read_text() == "10 END\n"


def test_kill_removes_a_link_and_not_its_target(drive):
    link(drive / "ALIAS", drive / "OWN.BAS")
    Machine(drives={1: drive}).execute('KILL "alias"')
    assert sorted(path.name for path in drive.iterdir()) == [".HIDDEN", "OWN.BAS", "SUB"]


def test_files_shows_no_dot_file(drive):
    machine = Machine(drives={1: drive})
    machine.execute("FILES")
    assert "OWN.BAS" in machine.text()
    assert "HIDDEN" not in machine.text()
