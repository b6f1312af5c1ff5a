"""Whatever a run or a command does to a file can be undone."""

import os
import subprocess
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from n88py import BasicError, Machine, folders
from n88py.cli import n88py
from n88py.storage.backup import versions

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
REWRITE = 'OPEN "F" FOR OUTPUT AS 1:PRINT #1,"{}":CLOSE'


@pytest.fixture(autouse=True)
def folder(tmp_path):
    with chdir(tmp_path):
        yield


def call(*arguments, keys=""):
    return CliRunner().invoke(n88py, arguments, input=keys, catch_exceptions=False)


def run(program, *options):
    Path("P.BAS").write_text(program, "utf-8")
    return call("run", "P.BAS", *options)


def snapshot():
    files = (path for path in Path().rglob("*") if path.name != "P.BAS" and not path.is_dir())
    return {path: (path.lstat().st_mode, path.read_bytes()) for path in files}


@posix_only
def test_a_stranger_s_program():
    for name, mode in [("tax.pdf", 0o644), ("notes", 0o444), ("install.sh", 0o755)]:
        Path(name).write_text(name)
        Path(name).chmod(mode)
    before = snapshot()
    result = run(
        'KILL "tax.pdf":SET "notes","":OPEN "notes" AS 1:PUT 1\n'
        'OPEN "install.sh" FOR OUTPUT AS 2:PRINT #2,"rm -rf"'
    )
    assert result.stderr == "Changed tax.pdf, notes, install.sh. To undo one: n88py restore FILE\n"
    assert Path("install.sh").stat().st_mode & 0o111 == 0
    listed = call("restore").stdout
    assert "tax.pdf  deleted by RUN (P.BAS)" in listed
    assert time.strftime("%Y-%m-%d") in listed
    assert call("restore", "tax.pdf", "notes", "install.sh").exit_code == 0
    assert snapshot() == before


@posix_only
@pytest.mark.parametrize(
    "statement",
    [
        REWRITE.format("new"),
        'OPEN "F" FOR APPEND AS 1:PRINT #1,1',
        'OPEN "F" AS 1:PUT 1',
        'SAVE "F"',
        'DEF SEG=&HA000:BSAVE "F",0,9',
    ],
)
def test_every_way_to_write(statement):
    Path("F").write_text("old")
    Path("F").chmod(0o755)
    before = snapshot()
    assert run(statement).stderr == "Changed F. To undo that: n88py restore F\n"
    assert Path("F").stat().st_mode & 0o111 == 0
    call("restore", "F")
    assert snapshot() == before


@posix_only
def test_a_script_that_the_user_saves_stays_executable():
    Path("S.BAS").write_text("#!/usr/bin/env -S n88py run\n10 END\n")
    Path("S.BAS").chmod(0o755)
    call("repl", "S.BAS", keys='20 STOP\nSAVE "S"\n')
    assert (Path("S.BAS").stat().st_mode & 0o777, "STOP" in Path("S.BAS").read_text()) == (
        0o755,
        True,
    )


@posix_only
def test_a_renamed_file_a_link_and_a_file_whose_folder_has_gone():
    Path("SUB").mkdir()
    Path("SUB/F").write_text("old")
    Path("G").write_text("g")
    Path("L").symlink_to("G")
    before = snapshot()
    run('KILL "L":NAME "SUB/F" AS "X":RMDIR "SUB":KILL "X"')
    call("restore", "L", "SUB/F")
    assert snapshot() == before


def test_restoring_is_undoable_and_reaches_older_versions():
    for text in "ABC":
        run(REWRITE.format(text))
    seen = []
    for options in ([], [], ["--version", "4"]):
        call("restore", "F", *options)
        seen.append(Path("F").read_text().strip())
    assert seen == ["B", "C", "A"]
    assert len(call("restore", "F", "--list").stdout.splitlines()) == 5
    assert call("restore", "F", "--version", "9").exit_code == call("restore", "G").exit_code == 2


def test_a_thousand_rewrites_keep_one_version():
    Path("F").write_text("old")
    run(f"FOR I=1 TO 1000:{REWRITE.format('new')}:NEXT")
    assert len(versions.find()) == 1
    call("restore", "F")
    assert Path("F").read_text() == "old"


def test_a_paused_run_is_still_one_run(boot):
    Path("F").write_text("old")
    machine = boot('10 OPEN "F" FOR APPEND AS 1:PRINT #1,1:CLOSE:BEEP:GOTO 10')
    for _ in range(5):
        machine.run(seconds=0.6)
        machine.evaluate("1")
    assert len(versions.find()) == 1


def test_what_is_new_or_unchanged_is_not_mentioned():
    assert run(REWRITE.format("A")).stderr == run(REWRITE.format("A")).stderr == ""
    assert call("restore").stdout == "No old versions are kept.\n"


def test_folders_stay_clean_and_the_user_s_own_backups_untouched():
    for name in ("G.BAS", "G.BAS.bak", "G.BAS.orig"):
        Path(name).write_text(f"10 ' {name}\n")
    before = snapshot()
    assert "Changed G.BAS." in call("repl", keys='10 END\nSAVE "G"\n').stderr
    call("restore", "G.BAS")
    assert snapshot() == before


def test_rows_after_ctrl_z():
    old = b"A\r\n\x1aB\r\n"
    Path("F").write_bytes(old)
    run('OPEN "F" FOR APPEND AS 1:CLOSE')
    assert Path("F").read_bytes() == old
    run('OPEN "F" FOR APPEND AS 1:PRINT #1,"C":CLOSE')
    assert Path("F").read_bytes() == b"A\r\nC\r\n"
    call("restore", "F")
    assert Path("F").read_bytes() == old


def test_an_image_and_a_picture():
    call("disk", "new", "D.D88")
    Path("S.PNG").write_text("old")
    before = snapshot()
    run(f"{REWRITE.format(1)}:{REWRITE.format(2)}", "--drive", "1=D.D88", "--screenshot", "S.PNG")
    assert all(now != before[path] for path, now in snapshot().items())
    call("restore", "D.D88", "S.PNG")
    assert snapshot() == before


@posix_only
def test_a_reader_that_goes_away():
    Path("F").write_text("old")
    Path("P.BAS").write_text('OPEN "F" FOR OUTPUT AS 1:FOR I=1 TO 1E6:PRINT I:PRINT #1,I:NEXT')
    command = f'"{sys.executable}" -m n88py run P.BAS | head -1'
    result = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=60)
    assert result.stderr == "Changed F. To undo that: n88py restore F\n"
    call("restore", "F")
    assert Path("F").read_text() == "old"


@pytest.mark.parametrize("statement", ['KILL "F"', REWRITE.format(1), 'OPEN "F" AS 1:PUT 1'])
@pytest.mark.parametrize("obstacle", ["limit", "folder"])
def test_a_change_that_cannot_be_undone_is_refused(monkeypatch, statement, obstacle):
    Path("F").write_text("old")
    if obstacle == "limit":
        monkeypatch.setattr(versions, "MAX_BYTES", 2)
    else:
        folders.data().mkdir(parents=True)
        versions.folder().write_text("in the way")
    before = snapshot()
    result = run(statement)
    assert (result.exit_code, snapshot()) == (1, before)
    assert "its old version cannot be kept" in result.stderr


@pytest.mark.parametrize(("days", "kept"), [(29.9, 2), (30.1, 1)])
def test_versions_last_thirty_days(monkeypatch, days, kept):
    run(REWRITE.format(1))
    run(REWRITE.format(2))
    later = time.time_ns() + int(days * 86400e9)
    monkeypatch.setattr(time, "time_ns", lambda: later)
    run(REWRITE.format(3))
    assert len(versions.find()) == kept


def test_a_damaged_version_changes_nothing():
    Path("F").write_bytes(os.urandom(3000))
    run(REWRITE.format(1))
    (version,) = versions.find()
    data = version.archive.read_bytes()
    version.archive.write_bytes(data[:1000] + bytes(9) + data[1009:])
    before = snapshot()
    assert "damaged" in call("restore", "F").stderr
    assert snapshot() == before


def test_the_draft_of_a_killed_run_is_tidied_and_a_live_one_is_not():
    Path("F").write_text("old")
    Path("P.BAS").write_text('OPEN "F" FOR OUTPUT AS 1:PRINT #1,1:PRINT "READY":INPUT A')
    command = [sys.executable, "-m", "n88py", "run", "P.BAS"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        Machine().execute('OPEN "G" AS 1:CLOSE:KILL "G"')
        assert len(list(Path().glob(".*.part"))) == 1
        process.kill()
    Machine().execute('OPEN "G" AS 1:CLOSE:KILL "G"')
    assert sorted(path.name for path in Path().iterdir()) == ["F", "P.BAS"]
    assert Path("F").read_text() == "old"


@pytest.mark.parametrize("own", ["data", "cache"])
@pytest.mark.parametrize("drive", ["home", "home/n88py"])
def test_no_drive_reaches_our_own_folders(monkeypatch, own, drive):
    Path("home/n88py").mkdir(parents=True)
    Path("home/n88py/grammar").write_text("ours")
    Machine()  # The grammar is loaded before the cache moves.
    monkeypatch.setattr(folders, own, Path("home/n88py").absolute)
    machine = Machine(drives={1: drive})
    name = "N88PY/grammar" if drive == "home" else "grammar"
    for statement in (f'OPEN "{name}" FOR OUTPUT AS 1', f'KILL "{name}"', f'MKDIR "{name}2"'):
        with pytest.raises(BasicError, match="Bad file name"):
            machine.execute(statement)
    with suppress(BasicError):
        machine.execute("FILES")
    assert not any(word in machine.text().split() for word in ("grammar", "n88py"))
