"""Whatever fails, and whoever else is writing, the old or the new contents survive."""

import errno
import io
import itertools
import os
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from n88py import BasicError, Machine
from n88py.cli import n88py
from n88py.storage import retries
from n88py.storage.backup.journal import Journal
from n88py.storage.files.drives.disk import Disk
from n88py.storage.media.disks import formats

OLD = b"10 ' old\r\n".ljust(256)
LINES = b"".join(b"LINE %d \r\n" % number for number in (1, 2, 3))
RETRY = "900 E=E+1:IF E<9 THEN RESUME ELSE ON ERROR GOTO 0"
PRINTS = 'FOR I=1 TO 3:PRINT #1,"LI";:PRINT #1,"NE";I:NEXT:CLOSE'
JOBS = {
    "output": (f'OPEN "F" FOR OUTPUT AS 1:{PRINTS}', LINES),
    "append": (f'OPEN "F" FOR APPEND AS 1:{PRINTS}', OLD + LINES),
    "put": ('OPEN "F" AS 1:FIELD 1,3 AS A$:LSET A$="NEW":PUT 1,2:CLOSE', OLD + b"NEW" + bytes(253)),
    "save": ('SAVE "F",A', None),
}


class Saboteur:
    """Makes the host's file operations fail, from the nth on, for so many."""

    def __init__(self, monkeypatch, chance):
        self.failing, self.count, self._chance = range(0), 0, chance
        for name in ("fsync", "replace", "rename", "open", "mkdir"):
            monkeypatch.setattr(os, name, self._wrap(getattr(os, name)))
        real_open, saboteur = Path.open, self

        class File(io.FileIO):
            def write(self, data):
                if saboteur.count + 1 in saboteur.failing and len(data) > 1:
                    saboteur.count += 1  # A disk that is filling takes a part first.
                    return super().write(data[: len(data) // 2])
                return saboteur._wrap(super().write)(data)

        def open_file(path, mode="r", buffering=-1, *more, **options):
            if mode not in ("wb", "r+b", "a+b"):
                return self._wrap(real_open)(path, mode, buffering, *more, **options)
            file = self._wrap(File)(path, mode.replace("b", ""))
            return io.BufferedWriter(file) if buffering else file

        monkeypatch.setattr(Path, "open", open_file)

    def arm(self, first, length):
        self.failing, self.count = range(first, first + length), 0

    def disarm(self):
        """Says whether it got as far as failing."""
        reached, self.failing = self.count > self.failing.start, range(0)
        return reached

    def _wrap(self, operation):
        def attempt(*arguments, **options):
            self.count += 1
            if self.count - 1 in self.failing:
                number = self._chance.choice([errno.ENOSPC, errno.EIO])
                raise OSError(number, os.strerror(number))
            return operation(*arguments, **options)

        return attempt


class Drive:
    def __init__(self, folder, is_image):
        self.path, self._is_image = folder / "D.D88" if is_image else folder, is_image
        if is_image:
            self.path.write_bytes(formats.blank("2d"))
        self.write(OLD)

    def write(self, data):
        if self._is_image:
            Disk(self.path, Journal()).write(b"F", data)
        else:
            (self.path / "F").write_bytes(data)

    def read(self, name="F"):
        if self._is_image:
            return Disk(self.path, Journal()).read(name.encode()).partition(b"\x1a")[0]
        return (self.path / name).read_bytes()


@pytest.fixture(params=["folder", "image"])
def drive(request, tmp_path):
    return Drive(tmp_path, request.param == "image")


@pytest.fixture
def saboteur(monkeypatch):
    return Saboteur(monkeypatch, random.Random(11))


@pytest.mark.parametrize("lasting", [False, True], ids=["passing", "lasting"])
@pytest.mark.parametrize("job", JOBS)
@pytest.mark.long("image")
def test_a_failure_at_each_operation(drive, saboteur, tmp_path, job, lasting):
    statements, new = JOBS[job]
    program = f"10 ON ERROR GOTO 900\n20 {statements}:END\n{RETRY}\n"
    new = new or program.replace("\n", "\r\n").encode()
    for first in itertools.count():
        drive.write(OLD)
        machine = Machine(drives={1: drive.path})
        machine.execute(program)
        saboteur.arm(first, 10**6 if lasting else 1)
        try:
            machine.run()
            failed = False
        except BasicError:
            failed = True
        with suppress(BasicError):
            machine.execute("NEW")
        reached, found = saboteur.disarm(), drive.read()
        assert failed <= lasting, first
        # An appended file grows by whole lines.
        partly = job == "append" and found.startswith(OLD) and new.startswith(found)
        assert found == new or (failed and (found == OLD or (partly and found.endswith(b"\n")))), (
            first
        )
        assert not list(tmp_path.glob(".*"))
        if not reached:
            assert first > 4
            break


@pytest.mark.long("image")
def test_a_failure_at_each_operation_of_disk_put(tmp_path, saboteur):
    drive = Drive(tmp_path, is_image=True)
    (tmp_path / "NEW").write_bytes(LINES)
    for first in itertools.count():
        drive.write(OLD)
        saboteur.arm(first, 10**6)
        arguments = ["disk", "put", str(drive.path), str(tmp_path / "NEW"), "F", "--force"]
        status = CliRunner().invoke(n88py, arguments).exit_code
        reached = saboteur.disarm()
        assert (status, drive.read()) in [(0, LINES), (2, OLD)]
        if not reached:
            assert first > 4
            break


@pytest.fixture
def nearly_full(monkeypatch, drive):
    """Room for F's new contents comes with KILL "JUNK"."""
    if drive.path.is_file():
        Disk(drive.path, Journal()).write(b"JUNK", bytes(156 * 2048))
        return drive
    junk = drive.path / "JUNK"
    junk.touch()

    class Limit(int):
        def __lt__(self, size):
            return size > 3000 and junk.exists()

    monkeypatch.setattr("n88py.storage.os_files.MAX_FILE_BYTES", Limit(10**6))
    return drive


FILL = '10 ON ERROR GOTO 30:OPEN "F" FOR OUTPUT AS 1\n20 FOR I=1 TO 999:PRINT #1,I:NEXT:CLOSE:END\n'


def test_a_handler_that_frees_space_and_resumes_gets_the_new_data(run, nearly_full):
    run(FILL + '30 KILL "JUNK":RESUME', drives={1: nearly_full.path})
    assert nearly_full.read() == b"".join(b" %d \r\n" % number for number in range(1, 1000))


def test_one_that_skips_a_line_cannot_close_the_file(boot, nearly_full):
    machine = boot(
        FILL + '30 IF E=0 THEN KILL "JUNK"\n40 E=E+1:RESUME NEXT', drives={1: nearly_full.path}
    )
    machine.run()
    with pytest.raises(BasicError, match="Disk full"):
        machine.execute("ON ERROR GOTO 0:CLOSE")
    machine.execute("CLOSE")
    assert nearly_full.read() == OLD


def test_one_that_gives_up_keeps_the_old_file(run, nearly_full):
    assert run(FILL + "30 E=ERR:CLOSE:END", drives={1: nearly_full.path}).evaluate("E") == 68
    assert nearly_full.read() == OLD


def side_by_side(folder, commands):
    options = {"cwd": folder, "stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    processes = [subprocess.Popen([sys.executable, "-m", "n88py", *c], **options) for c in commands]
    assert [process.wait(120) for process in processes] == [0] * len(commands)


def test_eight_puts_to_one_image(tmp_path):
    drive = Drive(tmp_path, is_image=True)
    names = [f"N{number}" for number in range(8)]
    for name in names:
        (tmp_path / name).write_text(name)
    side_by_side(tmp_path, [["disk", "put", "D.D88", name] for name in names])
    assert [drive.read(name).decode() for name in names] == names


@pytest.mark.parametrize("way", ['OPEN "F" FOR APPEND AS 1', 'OPEN "LPT1:" FOR OUTPUT AS 1'])
def test_every_line_of_three_appending_processes(tmp_path, drive, way):
    drive.write(b"")
    for name in "ABC":
        body = f'{way}:FOR J=1 TO 20:PRINT #1,"{name}";I;J:NEXT:CLOSE'
        (tmp_path / f"{name}.BAS").write_text(f"FOR I=1 TO 20:{body}:NEXT")
    side_by_side(tmp_path, [["run", f"{n}.BAS", "--drive", f"1={drive.path}"] for n in "ABC"])
    written = drive.read() if "APPEND" in way else (tmp_path / "PRINTER.TXT").read_bytes()
    wanted = itertools.product("ABC", range(1, 21), range(1, 21))
    assert sorted(written.decode().splitlines()) == sorted("{} {}  {} ".format(*w) for w in wanted)


def test_two_machines_with_one_file_open(drive):
    drive.write(b"")
    machines = [Machine(drives={1: drive.path}) for _ in range(2)]
    for machine in machines:
        machine.execute('OPEN "F" FOR APPEND AS 1:OPEN "R" AS 2:FIELD 2,1 AS A$')
    for turn in range(1, 5):
        machines[turn % 2].execute(f'PRINT #1,"{turn}":LSET A$="{turn}":PUT 2,{turn}')
    assert (drive.read().split(), drive.read("R")[::256]) == ([b"1", b"2", b"3", b"4"], b"1234")


@pytest.fixture
def other_program(monkeypatch, tmp_path):
    """It has F open, with the effect that this has on Windows."""

    def unless_open(operation):
        def attempt(*paths, **options):
            if not file.closed and any(Path(path).name == "F" for path in paths):
                raise PermissionError(errno.EACCES, "Access is denied")
            return operation(*paths, **options)

        return attempt

    if sys.platform != "win32":
        monkeypatch.setattr(retries, "sys", SimpleNamespace(platform="win32"))
        for name in ("replace", "rename", "unlink"):
            monkeypatch.setattr(os, name, unless_open(getattr(os, name)))
    (tmp_path / "F").write_bytes(OLD)
    with (tmp_path / "F").open("rb") as file:
        yield file


CHANGES = ['OPEN "F" FOR OUTPUT AS 1:CLOSE', 'BSAVE "F",0,1', 'KILL "F"', 'NAME "F" AS "G"']


@pytest.mark.parametrize("change", CHANGES)
def test_a_file_that_is_open_for_a_moment(run, monkeypatch, tmp_path, other_program, change):
    monkeypatch.setattr(retries, "time", SimpleNamespace(sleep=lambda _: other_program.close()))
    run(f"DEF SEG=&HA000:{change}")
    assert not (tmp_path / "F").exists() or (tmp_path / "F").read_bytes() != OLD


@pytest.mark.parametrize("change", CHANGES)
def test_a_file_that_stays_open(boot, monkeypatch, tmp_path, other_program, change):
    monkeypatch.setattr(retries, "time", SimpleNamespace(sleep=lambda _: None))
    machine = boot(f"DEF SEG=&HA000:{change}")
    with pytest.raises(BasicError) as caught:
        machine.run()
    with suppress(BasicError):
        machine.close_files()
    assert "another program may have it open" in caught.value.detail
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("F", OLD)]
