"""Nothing is lost when two programs use one file, or two files share one image."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from n88py import BasicError, Machine
from n88py.runtime.errors import Error
from n88py.storage.backup import locks, versions
from n88py.storage.backup.journal import Journal
from n88py.storage.files import open_files
from n88py.storage.files.drives.disk import Disk
from n88py.storage.files.drives.folder_file import FolderFile
from n88py.storage.media import Medium
from n88py.storage.media.directory import System
from n88py.storage.media.disks import formats

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows cannot replace an open file")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("L").touch()


def test_two_appending_processes_write_whole_lines():
    program = 'OPEN "L" FOR APPEND AS 1:FOR I=1 TO 200000:PRINT #1,K;I;:PRINT #1,"end":NEXT'
    for k in "12":
        Path(f"{k}.BAS").write_text(f"K={k}:{program}")
    processes = [subprocess.Popen([sys.executable, "-m", "n88py", "run", f"{k}.BAS"]) for k in "12"]
    assert [process.wait(120) for process in processes] == [0, 0]
    wanted = [f" {k}  {i} end" for k in (1, 2) for i in range(1, 200001)]
    assert sorted(Path("L").read_text().splitlines()) == sorted(wanted)


@pytest.mark.parametrize(
    "program",
    [
        'OPEN "L" FOR APPEND AS 1:FOR I=1 TO 9000:PRINT #1,I;:PRINT #1,"end":NEXT',
        'OPEN "L" FOR APPEND AS 1:FOR I=1 TO 9:FOR J=1 TO 4000:PRINT #1,J;:NEXT:PRINT #1,"":NEXT',
        'LPRINT "A":LPRINT "B";:OPEN "L" FOR INPUT AS 1:LPRINT "C"',
    ],
    ids=["batches", "long lines", "printer"],
)
def test_every_write_ends_a_line(boot, back_end, monkeypatch, program):
    ends, append = set(), FolderFile.append

    def spy(file, data):
        ends.add(data[-1:])
        append(file, data)

    monkeypatch.setattr(FolderFile, "append", spy)
    back_end(boot(program)).run()
    assert ends == {b"\n"}


@posix_only
@pytest.mark.parametrize(
    ("change", "left"),
    [
        ('OPEN "L" FOR OUTPUT AS 1:PRINT #1,"new":CLOSE', b"new\r\n"),
        ('OPEN "L" FOR OUTPUT AS 1:PRINT #1,"new":PRINT #1,CHR$(26);:CLOSE', b"new\r\n"),
        ('KILL "L"', b""),
        ('NAME "L" AS "OLD"', b""),
        ('10 END\nSAVE "L",A', b"10 END\r\n"),
    ],
)
@pytest.mark.parametrize("earlier", ["", ':PRINT #1,"earlier"'])
def test_an_appender_goes_on_in_the_file_that_has_the_name(change, left, earlier):
    appender = Machine()
    appender.execute(f'OPEN "L" FOR APPEND AS 1{earlier}')
    Machine().execute(change)
    appender.execute('PRINT #1,"later":CLOSE')
    assert Path("L").read_bytes() == left + b"later\r\n"


@posix_only
def test_an_appender_follows_no_link_out_of_its_drive(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "F"
    outside.touch()
    appender = Machine()
    appender.execute('OPEN "L" FOR APPEND AS 1')
    Path("L").unlink()
    Path("L").symlink_to(outside)
    with pytest.raises(BasicError):
        appender.execute("PRINT #1,1")
    assert outside.read_bytes() == b""


WRITERS = [('OPEN "L" AS 1', "PUT 1,1"), ('OPEN "L" FOR OUTPUT AS 1', 'PRINT #1,"A"')]


@posix_only
@pytest.mark.parametrize("change", ['OPEN "L" FOR OUTPUT AS 1:CLOSE', 'KILL "L"', 'SAVE "L"'])
@pytest.mark.parametrize(("opening", "writing"), WRITERS)
def test_any_other_writer_learns_that_its_file_has_gone(opening, writing, change):
    writer = Machine()
    writer.execute(opening)
    Machine().execute(change)
    with pytest.raises(BasicError) as caught:
        writer.execute(writing)
    assert "another program has replaced or deleted" in caught.value.detail


@posix_only
@pytest.mark.parametrize(("opening", "writing"), WRITERS)
def test_such_a_writer_keeps_a_file_that_is_only_renamed(opening, writing):
    writer = Machine()
    writer.execute(opening)
    Machine().execute('NAME "L" AS "M"')
    writer.execute(f"{writing}:CLOSE")
    assert Path("M").stat().st_size in (256, 3)


def test_what_another_program_adds_between_open_and_close_is_kept(monkeypatch):
    def append_meanwhile(file):
        Path("L").write_text("added")
        commit(file)

    commit = FolderFile.commit
    monkeypatch.setattr(FolderFile, "commit", append_meanwhile)
    Machine().execute('OPEN "L" FOR OUTPUT AS 1:CLOSE')
    Journal().restore(versions.find()[0])
    assert Path("L").read_text() == "added"


def test_the_web_page_tells_a_draft_in_use_from_an_abandoned_one(monkeypatch):
    monkeypatch.setattr(locks, "sys", SimpleNamespace(platform="emscripten"))
    Path("SUB").mkdir()
    Path("SUB/.X.0123abcd.part").touch()
    Machine().execute('10 END\nSAVE "SUB/X":SAVE "SUB/X"')
    assert list(Path("SUB").iterdir()) == [Path("SUB/X.BAS")]


@pytest.fixture(params=[System.MS_DOS, System.DISK_BASIC])
def image(request):
    Path("D.FDI").write_bytes(formats.blank("2hd", Medium.FDI, request.param))
    return Path("D.FDI")


def stored(image, name):
    return Disk(image, Journal()).read(name).partition(b"\x1a")[0]


@pytest.mark.parametrize("second", ["B", "2:B"], ids=["one drive", "two drives"])
@pytest.mark.parametrize("end", ["", ";"], ids=["lines", "no line ends"])
def test_two_files_fill_an_image(run, image, second, end):
    machine = run(
        f'10 ON ERROR GOTO 40:OPEN "A" FOR OUTPUT AS 1:OPEN "{second}" FOR OUTPUT AS 2\n'
        f'20 FOR I=1 TO 2600:FOR F=1 TO 2:PRINT #F,STRING$(254,"x"){end}:N=N+1:NEXT:NEXT\n'
        "30 CLOSE:END\n"
        "40 E=ERR:L=ERL:CLOSE:END",
        drives={1: image, 2: image},
    )
    assert (machine["E"], machine["L"]) == (Error.DISK_FULL, 20)
    assert (stored(image, b"A") + stored(image, b"B")).count(b"x") == machine["N"] * 254
    assert Disk(image, Journal()).free_clusters() == 0


def test_bsave_does_not_take_the_room_of_an_open_file(run, image):
    records = Disk(image, Journal()).volume().room(None) // 256 - 100
    machine = run(
        f'10 ON ERROR GOTO 30:OPEN "R" AS 1:PUT 1,{records}:DEF SEG=&HA800\n'
        '20 BSAVE "PIC",0,32000:END\n'
        "30 L=ERL:CLOSE:END",
        drives={1: image},
    )
    assert (machine["L"], len(stored(image, b"R"))) == (20, records * 256)


def test_a_close_that_another_program_has_left_no_room_for_can_be_tried_again(boot, image):
    machine = boot(drives={1: image})
    files = machine.parts.files
    files.open(1, b"MINE", "OUTPUT")
    files.output(1).write(b"x" * 9000 + b"\r\n")
    files.output(1).end_statement()
    other = Disk(image, Journal())
    other.write(b"JUNK", bytes(other.volume().room(None)))
    with pytest.raises(BasicError, match="Disk full"):
        machine.execute("CLOSE")
    machine.execute('KILL "JUNK":CLOSE')
    assert stored(image, b"MINE") == b"x" * 9000 + b"\r\n"


def test_an_image_gets_its_lines_while_the_program_runs(boot, image, monkeypatch):
    monkeypatch.setattr(open_files, "_CHECKPOINT_SECONDS", -1)
    Disk(image, Journal()).write(b"OLD", b"old")
    machine = boot(drives={1: image})
    files = machine.parts.files
    for number, name in enumerate([b"NEW", b"OLD"], 1):
        files.open(number, name, "OUTPUT")
        files.output(number).write(b"line\r\n")
        files.output(number).end_statement()
    machine.pc.on_refresh()
    assert (stored(image, b"NEW"), stored(image, b"OLD")) == (b"line\r\n", b"old")
