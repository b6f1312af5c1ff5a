"""The images here are built from the format's description, without the code that reads them."""

import struct

import pytest

from n88py.runtime.errors import BasicError, Error
from n88py.storage.backup.journal import Journal
from n88py.storage.files import loading
from n88py.storage.files.drives.disk import Disk

# Media byte, tracks, sectors a track, sectors a cluster, system track.
SHAPES = {"2d": (0, 80, 16, 8, 37), "2dd": (0x10, 160, 16, 16, 80), "2hd": (0x20, 154, 26, 26, 70)}
TEXT = b"".join(b"%d REM %s\r\n" % (n, b"x" * 200) for n in range(1, 33)) + b"99 PRINT 42\r\n\x1a"


def image(media="2d", links=None, protected=0, header_size=0x2B0, size=256):
    """A disk with interleaved sectors, and TEXT as GAME.N88 from cluster 9 downwards."""
    code, tracks, per_track, per_cluster, system = SHAPES[media]
    sectors = {}
    table = bytearray(b"\xff" * 256)
    for index, start in enumerate(range(0, len(TEXT), 256)):
        step, within = divmod(index, per_cluster)
        sectors[(9 - step) * per_cluster + within] = TEXT[start : start + 256]
        table[9 - step] = 0xC1 + within
        if step:
            table[10 - step] = 9 - step
    for cluster, link in (links or {}).items():
        table[cluster] = link
    sectors[system * per_track] = b"\0LD   BAS\x80\x20".ljust(16) + b"GAME  N88\0\x09"
    sectors[(system + 1) * per_track - 4] = bytes(256)
    sectors |= {(system + 1) * per_track - copy: bytes(table) for copy in (1, 2, 3)}
    offsets, body = b"", bytearray()
    for track in range(tracks):
        offsets += struct.pack("<I", header_size + len(body))
        for index in [*range(0, per_track, 2), *range(1, per_track, 2)]:
            body += struct.pack("<4BH8xH", track // 2, track % 2, index + 1, 1, per_track, size)
            body += sectors.get(track * per_track + index, b"").ljust(size, b"\xff")
    header = bytes(26) + struct.pack("<BBI", protected, code, header_size + len(body)) + offsets
    return header.ljust(header_size, b"\0") + body


@pytest.fixture
def disk(tmp_path):
    def disk(data):
        (tmp_path / "D.D88").write_bytes(data)
        return tmp_path / "D.D88"

    return disk


@pytest.mark.parametrize("media", SHAPES)
def test_a_program_loads_and_others_can_join_it(disk, media):
    path = disk(image(media))
    assert loading.load(path).lines[99] == b"PRINT 42"
    data = bytes(range(256)) * 40
    Disk(path, Journal()).write(b"LongName", data)
    assert [entry.name for entry in Disk(path, Journal()).entries()] == [b"LongNa.me", b"GAME.N88"]
    assert Disk(path, Journal()).read(b"longname") == data
    assert len(loading.load(path / "game.n88").lines) == 33


@pytest.mark.parametrize("name", ["d.d88", "D.D88\\game.n88"])
def test_load_reaches_into_an_image_in_a_folder(run, disk, name):
    disk(image())
    assert run(f'RUN "{name}"').text().strip() == "42"


def test_a_new_file_is_open_under_each_of_its_names(run, disk):
    with pytest.raises(BasicError) as caught:
        run('OPEN "LongName" AS 1:OPEN "LONGNA.ME" AS 2', drives={1: disk(image())})
    assert caught.value.number == Error.FILE_ALREADY_OPEN


def test_a_short_header_and_a_second_disk(disk):
    second = image()
    path = disk(image(header_size=0x2A0) + second)
    Disk(path, Journal()).remove(b"GAME.N88")
    assert Disk(path, Journal()).free_clusters() == 158
    assert path.read_bytes().endswith(second)


def test_a_write_changes_the_directory_the_tables_and_the_cluster(run, disk):
    m = run(
        'OPEN "T" FOR OUTPUT AS 1:PRINT #1,"HI":CLOSE:E$=LEFT$(DSKI$(1,1,18,1),11)\n'
        "C=ASC(MID$(E$,11)):D$=DSKI$(1,C\\2 MOD 2,C\\4,(C MOD 2)*8+1)\n"
        "FOR S=14 TO 16:F$=F$+HEX$(ASC(MID$(DSKI$(1,1,18,S),C+1))):NEXT",
        drives={1: disk(image())},
    )
    values = [m.evaluate(e) for e in ("LEFT$(E$,10)", "LEFT$(D$,5)", "F$", "DSKF(1)", "DSKF(1,5)")]
    assert values == ["T        \0", "HI\r\n\x1a", "C1C1C1", 158 - 4 - 1, 18]


def test_a_sector_through_file_0(run, disk):
    m = run(
        'FIELD #0,3 AS A$:LSET A$="SEC":DSKO$ 1,0,5,2:LSET A$="":B$=DSKI$(1,0,5,2)',
        drives={1: disk(image())},
    )
    assert m.evaluate("A$+LEFT$(B$,3)") == "SECSEC"


@pytest.mark.parametrize(
    "statement",
    [
        'SAVE "X"',
        'KILL "GAME.N88"',
        'NAME "GAME.N88" AS "X"',
        'OPEN "GAME.N88" FOR OUTPUT AS 1',
        'OPEN "GAME.N88" FOR APPEND AS 1',
        'OPEN "GAME.N88" AS 1:GET 1:PUT 1',
        'SET 1,""',
        "DSKO$ 1,0,0,1",
    ],
)
def test_write_protection(run, disk, statement):
    data = image(protected=0x10)
    path = disk(data)
    with pytest.raises(BasicError) as caught:
        run(statement, drives={1: path})
    assert caught.value.number == Error.WRITE_PROTECTED
    assert path.read_bytes() == data


def test_filling_the_disk_leaves_the_old_file(run, disk):
    path = disk(image())
    m = run(
        '10 ON ERROR GOTO 30:OPEN "GAME.N88" FOR OUTPUT AS 1\n'
        "20 PRINT #1,SPACE$(254):N=N+1:GOTO 20\n30 E=ERR:CLOSE:END",
        drives={1: path},
    )
    assert (m.evaluate("E"), m.evaluate("N")) == (Error.DISK_FULL, 158 * 8)
    assert Disk(path, Journal()).read(b"GAME.N88").startswith(TEXT)


def test_two_users_of_one_image_keep_each_other_s_files(disk):
    path = disk(image())
    first, second = Disk(path, Journal()), Disk(path, Journal())
    first.write(b"ONE", b"1")
    second.write(b"TWO", b"2")
    assert [first.read(name)[:1] for name in (b"ONE", b"TWO")] == [b"1", b"2"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: image(links={8: 9}), "allocation table loops in the file GAME.N88"),
        (lambda: image(links={8: 0xFF}), "allocation table is broken"),
        (lambda: image(links={75: 0xE5}), "no N88-BASIC or MS-DOS directory"),
        (lambda: image()[:100_000], "cut short"),
        (lambda: image(size=512), "boots its own system"),
        (lambda: b"T98FDDIMAGE.R0".ljust(999, b"\0"), "NFD"),
        (lambda: b"", "not a D88 disk image"),
    ],
)
def test_what_cannot_be_read_is_named(disk, make, cause):
    with pytest.raises(BasicError, match=cause):
        loading.load(disk(make()))


@pytest.mark.parametrize("oddity", ["no sizes", "protect 01h", "media 21h", "all"])
def test_what_other_tools_write_loosely(disk, oddity):
    data = bytearray(image("2hd"))
    if oddity in ("no sizes", "all"):
        position = 0x2B0
        while position < len(data):
            size = int.from_bytes(data[position + 14 : position + 16], "little")
            data[position + 14 : position + 16] = bytes(2)
            position += 16 + size
    data[0x1A] = oddity in ("protect 01h", "all")
    data[0x1B] |= oddity in ("media 21h", "all")
    assert loading.load(disk(data)).lines[99] == b"PRINT 42"
