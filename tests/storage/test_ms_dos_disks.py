"""FAT12 in every container. GNU mtools is the other implementation."""

import os
import random
import shutil
import struct
import subprocess

import pytest

from n88py.runtime.errors import BasicError, Error
from n88py.storage.backup.journal import Journal
from n88py.storage.files import loading
from n88py.storage.files.drives import mounting
from n88py.storage.files.drives.disk import Disk
from n88py.storage.media import Medium
from n88py.storage.media.directory import System
from n88py.storage.media.disks import formats
from tests.storage.packing import in_container

needs_mtools = pytest.mark.skipif(not shutil.which("mformat"), reason="mtools is not installed")
CONTAINERS = ["hdm", "fdi", "d88", "r0.nfd", "r1.nfd"]
PROGRAM = b"".join(b"%d REM %s\r\n" % (n, b"x" * 200) for n in range(1, 20)) + b"99 PRINT 42\r\n"
TABLE, ROOT, DATA = 1024, 5 * 1024, 11 * 1024
"""Where they start on a 2HD disk."""


def mtools(command, image, *arguments):
    (settings := image.with_name("mtoolsrc")).write_text("default_codepage=437\n")
    environment = os.environ | {"MTOOLSRC": str(settings), "LC_ALL": "C.UTF-8"}
    line = [command, "-i", image, *arguments]
    return subprocess.run(line, check=True, capture_output=True, env=environment).stdout


@pytest.fixture
def disk(tmp_path):
    (path := tmp_path / "D.HDM").write_bytes(formats.blank("2hd", Medium.RAW, System.MS_DOS))
    return path


def patch(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


@needs_mtools
@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("shape", [(77, 8, 1024), (80, 8, 512), (80, 9, 512), (80, 18, 512)])
def test_we_read_what_mtools_wrote(tmp_path, shape, container):
    cylinders, sectors, size = shape
    raw, source = tmp_path / "raw", tmp_path / "source"
    mtools(
        "mformat",
        raw,
        "-C",
        "-v",
        "LABEL",
        *f"-t {cylinders} -h 2 -s {sectors} -M {size} -S {size // 512 + 1}".split(),
    )
    source.write_bytes(PROGRAM)
    mtools("mmd", raw, "::GAMES", "::GAMES/OLD")
    for name in ("GAP", "KEPT", "GAMES/OLD/A long name.bas"):
        mtools("mcopy", raw, source, f"::{name}")
    mtools("mdel", raw, "::GAP")
    source.write_bytes(data := random.Random(0).randbytes(30_000))
    mtools("mcopy", raw, source, "::games/big.dat")
    (path := tmp_path / "image").write_bytes(
        in_container(container, raw.read_bytes(), sectors, size)
    )
    assert [entry.name for entry in Disk(path, Journal()).entries()] == [b"GAMES", b"KEPT"]
    assert mounting.read(path / "games/BIG.DAT") == data
    assert loading.load(path / "GAMES/OLD/ALONGN~1.BAS").lines[99] == b"PRINT 42"


@needs_mtools
@pytest.mark.parametrize("density", formats.DENSITIES)
def test_mtools_reads_what_we_wrote(tmp_path, density):
    (path := tmp_path / "D.HDM").write_bytes(formats.blank(density, Medium.RAW, System.MS_DOS))
    chance, files, volume = random.Random(0), {}, formats.read(path.read_bytes(), path)
    volume.make_folder(b"\\SUB")
    for _ in range(150):  # So many that the folder outgrows a cluster.
        name = f"SUB/F{chance.randrange(60)}.DAT"
        if name in files and chance.random() < 0.3:
            volume.remove(name.encode())
            del files[name]
        else:
            files[name] = chance.randbytes(chance.choice([0, 1, 1024, 1025, 3000]))
            volume.write(name.encode(), files[name], 0)
    path.write_bytes(volume.image.data)
    mtools("mcopy", path, "-s", "::SUB", tmp_path)
    assert {f"SUB/{p.name}": p.read_bytes() for p in (tmp_path / "SUB").iterdir()} == files
    assert b"%dbytesfree" % volume.room(None) in mtools("mdir", path).replace(b" ", b"")


@needs_mtools
def test_a_program_and_mtools_take_turns(run, disk, tmp_path):
    (tmp_path / "text").write_text("OLD\r\n")
    for name in ("A long name.txt", "Another long name.txt"):
        mtools("mcopy", disk, tmp_path / "text", f"::{name}")
    run(
        'MKDIR "sub":CHDIR "SUB":OPEN "HighScores.data" FOR OUTPUT AS 1\n'
        'CHDIR "..":PRINT #1,7:CLOSE\n'
        'NAME "ALONGN~1.TXT" AS "SUB\\LOG":KILL "ANOTHE~1.TXT":MKDIR "X":RMDIR "X"\n'
        'OPEN "\\SUB\\LOG" FOR APPEND AS 1:PRINT #1,"NEW":CLOSE:SET "SUB\\LOG","P":SAVE "ME"',
        drives={1: disk},
    )
    assert sorted(mtools("mdir", disk, "-/b").split()) == [
        *(b"::/ME.BAS", b"::/SUB/", b"::/SUB/HIGHSCOR.DAT", b"::/SUB/LOG")
    ]
    assert mtools("mtype", disk, "::SUB/HIGHSCOR.DAT") == b" 7 \r\n"
    assert mtools("mtype", disk, "::SUB/LOG") == b"OLD\r\nNEW\r\n"
    assert b" R " in mtools("mattrib", disk, "::SUB/LOG")


@pytest.mark.parametrize("container", [Medium.D88, Medium.FDI, Medium.NFD, Medium.RAW])
@pytest.mark.parametrize("system", [System.MS_DOS, System.DISK_BASIC])
@pytest.mark.parametrize("density", formats.DENSITIES)
def test_any_pair_of_container_and_file_system(tmp_path, container, system, density):
    (path := tmp_path / "nameless").write_bytes(formats.blank(density, container, system))
    Disk(path, Journal()).write(b"A.BAS", PROGRAM)
    assert Disk(path, Journal()).system is system
    assert loading.load(path).lines[99] == b"PRINT 42"


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_write_lands_in_the_container_s_own_sectors(disk, container):
    other = disk.with_name("other")
    other.write_bytes(in_container(container, disk.read_bytes(), 8, 1024))
    for path in (disk, other):
        Disk(path, Journal()).write(b"A", PROGRAM * 9)
    raw, stored = disk.read_bytes(), other.read_bytes()
    entry = stored[stored.index(b"A          ") :][:32]  # With its time.
    assert stored == in_container(container, raw[:ROOT] + entry + raw[ROOT + 32 :], 8, 1024)


def test_kanji_in_names(run, disk):
    """表 ends in 5Ch, and 薔 starts with E5h, which a directory holds as 05h."""
    machine = run(
        'MKDIR "表":OPEN "薔薇" FOR OUTPUT AS 1:CLOSE:SAVE "表\\ｹﾞｰﾑ表示用":FILES', drives={1: disk}
    )
    assert "薔薇" in machine.text()
    assert disk.read_bytes()[ROOT + 32 :].startswith(b"\x05" + "薔薇".encode("cp932")[1:] + b" ")
    assert loading.load(disk / "表" / "ｹﾞｰﾑ表示.BAS").form.encoding == "sjis"


def test_a_disk_of_ms_dos_2_has_no_parameters(disk):
    Disk(disk, Journal()).write(b"A.BAS", PROGRAM)
    patch(disk, 0, b"\xeb\x1c\x90".ljust(1024, b"\x07"))
    assert loading.load(disk).lines[99] == b"PRINT 42"


def test_drive_1_is_the_program_s_folder_on_the_disk(boot, disk):
    drive = Disk(disk, Journal())
    drive.make_folder(b"GAME")
    drive.write(b"GAME\\A.BAS", b'10 RUN "B"')
    drive.write(
        b"GAME\\B.BAS", b'10 OPEN "R" AS 1:FIELD 1,2 AS A$:LSET A$="HI":PUT 1,2:PRINT LOF(1)'
    )
    machine = boot(drives={})
    machine.load(disk / "GAME/A.BAS")
    machine.run()
    assert machine.text().strip() == "2"
    assert drive.read(b"GAME\\R")[256:258] == b"HI"


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ('KILL "SUB"', Error.BAD_FILE_NAME),
        ('SAVE "SUB."', Error.BAD_FILE_NAME),
        ('SAVE "..\\X"', Error.BAD_FILE_NAME),
        ('SAVE "A*B"', Error.BAD_FILE_NAME),
        ('SAVE "NONE\\X"', Error.FILE_NOT_FOUND),
        ('CHDIR "SUB\\A"', Error.FILE_NOT_FOUND),
        ('MKDIR "sub"', Error.FILE_ALREADY_EXISTS),
        ('RMDIR "SUB"', Error.FILE_ALREADY_EXISTS),
        ('RMDIR "\\"', Error.BAD_FILE_NAME),
        ('NAME "SUB\\A" AS "SUB"', Error.FILE_ALREADY_EXISTS),
        ('NAME "SUB\\A" AS "NONE\\A"', Error.FILE_NOT_FOUND),
        ('OPEN "SUB\\A" AS 1:PUT 1,5000', Error.DISK_FULL),
        ("DSKO$ 1,0,0,1", Error.FEATURE_NOT_AVAILABLE),
    ],
)
def test_what_is_refused_changes_nothing(run, disk, statement, error):
    Disk(disk, Journal()).make_folder(b"SUB")
    Disk(disk, Journal()).write(b"SUB\\A", b"1")
    before = disk.read_bytes()
    with pytest.raises(BasicError) as caught:
        run(statement, drives={1: disk})
    assert (caught.value.number, disk.read_bytes()) == (error, before)


def test_the_top_folder_holds_192_files(disk):
    volume = formats.read(disk.read_bytes(), disk)
    for number in range(192):
        volume.write(b"F%d" % number, b"", 0)
    with pytest.raises(BasicError) as caught:
        volume.write(b"MORE", b"", 0)
    assert caught.value.detail.endswith("directory is full")


@pytest.mark.parametrize(
    ("offset", "data", "cause"),
    [
        (TABLE + 6, b"\x03", "allocation table loops in the file A.BAS"),
        (TABLE + 6, b"\x00", "allocation table is broken in the file A.BAS"),
        (DATA + 64 + 28, struct.pack("<I", 2**32 - 1), "is broken"),
        (DATA + 64 + 11, b"\x10" + bytes(14) + b"\2\0", "the folder A.BAS leads back"),
        (0, bytes(2048), "no N88-BASIC or MS-DOS directory"),
        (1261568, b"more", "cut short"),
    ],
    ids=range(6),
)
def test_damage_is_named(disk, offset, data, cause):
    Disk(disk, Journal()).make_folder(b"SUB")
    Disk(disk, Journal()).write(b"SUB\\A.BAS", PROGRAM)
    patch(disk, offset, data)
    with pytest.raises(BasicError, match=cause):
        loading.load(disk)
