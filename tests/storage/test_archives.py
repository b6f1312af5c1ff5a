import hashlib
import random
import zipfile

import pytest

from n88py import Machine, folders
from n88py.runtime.errors import BasicError, Error
from n88py.storage.files import catalogue, loading
from n88py.storage.files.drives import mounting
from n88py.storage.media import Medium
from n88py.storage.media.archives import lh1
from n88py.storage.media.directory import System
from n88py.storage.media.disks import formats
from tests.storage.packing import lzh_member, lzh_of, zip_of

GAME = (
    b'10 OPEN "HI.DAT" FOR INPUT AS 1:INPUT #1,H:CLOSE\r\n'
    b'20 OPEN "hi.dat" FOR OUTPUT AS 1:PRINT #1,H+1:CLOSE:PRINT H\r\n'
)
SQUARES = b"".join(b'%d PRINT "LINE";%d\r\n' % (n * 10, n * n) for n in range(1, 9))
BY_JLHA = bytes.fromhex(
    "2a002d6c68352d400000009d0000002a81376b2002efc5000500005b9f0b000147414d452e4241530000"
    "00334a769528767e0ede8ea555fb459ac0842445e4bff47300000a53943dfb3afe11f33aee3d4c8a2158"
    "8aa17245b76188ba1d2e4321d5e3e37c2f9fc21b3fb000"
)
"""SQUARES as GAME.BAS, packed by jLHA with -lh5-."""


@pytest.fixture
def stored(tmp_path):
    def stored(data, name="A.ZIP"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return stored


def play(path):
    machine = Machine()
    machine.load(path)
    machine.run()
    return machine.text().strip()


def names(path):
    return [
        found.problem.detail if found.problem else found.path.relative_to(path).as_posix()
        for found in catalogue.find(path)
    ]


def disk_of(files):
    volume = formats.read(formats.blank("2d", Medium.FDI, System.MS_DOS), "")
    for name, data in files.items():
        volume.write(name, data, 0)
    return bytes(volume.image.data)


@pytest.mark.parametrize(
    "end", [b"", b"\0", b"\0" + b"\x1a" * 99, b"\x1a" * 99, bytes(99)], ids=len
)
def test_lh5_with_any_padding(stored, end):
    assert mounting.read(stored(BY_JLHA[:-1] + end, "A") / "game.bas") == SQUARES


def test_lh1_agrees_with_lhasa():
    """Any bytes are a stream of it. These are enough for its code to be rebuilt."""
    unpacked = lh1.decode(random.Random(1).randbytes(60_000), 10**6)
    assert hashlib.md5(unpacked).hexdigest() == "cc7e5f62792905fa595fd2f6a8f09811"


@pytest.mark.parametrize("form", ["zip", "zip utf-8", "zip of a Mac", 0, 1, 2, 3])
def test_kanji_in_names(stored, form):
    """表 and ソ end in the byte of a backslash."""
    name = "表/ソフト.BAS"
    if form == "zip of a Mac":
        files = {name.encode(): SQUARES, "__MACOSX/表/._ソフト.BAS".encode(): b"\0"}
    else:
        files = {name if form == "zip utf-8" else name.encode("cp932"): SQUARES}
    if isinstance(form, int):
        path = stored(lzh_of({name.encode("cp932").replace(b"/", b"\xff"): SQUARES}, form))
    else:
        path = stored(zip_of(files))
    assert names(path) == [name]
    assert len(loading.load(path / name).lines) == 8


@pytest.mark.parametrize(
    "data",
    [
        zip_of({"GAME/G.BAS": GAME, "GAME/HI.DAT": "5", "README.DOC": "1 Press a key"}),
        lzh_of({b"G.BAS": GAME, b"HI.DAT": b"5"}),
        zip_of({"D.FDI": disk_of({b"G.BAS": GAME, b"HI.DAT": b"5"})}),
        zip_of({"IN.LZH": lzh_of({b"G.BAS": GAME, b"HI.DAT": b"5"})}),
    ],
    ids=["zip", "lzh", "image in zip", "lzh in zip"],
)
def test_a_high_score_lasts_and_the_archive_stays(stored, data):
    path = stored(data)
    assert [play(path), play(path)] == ["5", "6"]
    assert play(moved := path.rename(path.with_name("MOVED"))) == "7"
    assert {p.name: p.read_bytes() for p in moved.parent.iterdir()} == {"MOVED": data}


@pytest.mark.parametrize("image", ["", "D.FDI"])
def test_the_first_save_says_where_it_went(boot, stored, image):
    machine = boot('SAVE "MINE"', drives={1: stored(zip_of({"D.FDI": disk_of({})})) / image})
    machine.run()
    (folder,) = (folders.data() / "saves").iterdir()
    assert machine.changes.report().endswith(f"is kept in {folder}.")
    assert [path.name for path in folder.iterdir()] == [image or "MINE.BAS"]


def test_a_dropped_archive_runs(stored):
    machine = Machine()
    prompt = machine.prompt()
    prompt.request_restart(stored(BY_JLHA))
    while prompt.step():
        pass
    assert "LINE 64" in machine.text()


def test_twin_disks_in_an_archive_stay_apart(stored):
    disk = disk_of({b"G.BAS": GAME, b"HI.DAT": b"5"})
    path = stored(zip_of({"1.FDI": disk, "2.FDI": disk}))
    assert [play(path / f"{n}.FDI/G.BAS") for n in (1, 1, 2)] == ["5", "6", "5"]


def test_an_archive_is_a_drive_like_any(run, stored):
    path = stored(zip_of({"A": "1\r\n", "B": "2", "OLD/C": "3", "KEPT/D": "4"}))
    run(
        'OPEN "2:a" FOR APPEND AS 1:PRINT #1,"+":CLOSE:KILL "2:B":MKDIR "2:NEW":CHDIR "2:OLD"\n'
        'NAME "2:C" AS "..\\NEW\\E":CHDIR "2:\\":RMDIR "2:OLD":SAVE "2:KEPT\\ME"',
        drives={2: path},
    )
    drive = mounting.mount(path, None)
    assert [entry[:2] for entry in drive.entries()] == [(b"A", 6), (b"KEPT", None), (b"NEW", None)]
    assert [entry.name for entry in drive.entries(b"kept")] == [b"D", b"ME.BAS"]
    assert [mounting.read(path / name) for name in ("A", "NEW/E")] == [b"1\r\n+\r\n", b"3"]


@pytest.mark.parametrize("name", ["..\\X", "/X", ".deleted", "NUL", ""])
def test_a_program_stays_inside(run, stored, name):
    with pytest.raises(BasicError) as caught:
        run(f'OPEN "{name}" FOR OUTPUT AS 1', drives={1: stored(zip_of({"A": ""}))})
    assert caught.value.number == Error.BAD_FILE_NAME


def test_several_programs_make_it_drive_1(stored):
    path = stored(zip_of({"X/D.FDI": disk_of({b"A.BAS": b"1 PRINT 1", b"B.BAS": b"1 PRINT 2"})}))
    machine = Machine()
    machine.load(path)
    machine.execute('RUN "B"')
    assert machine.text().strip() == "2"
    with pytest.raises(BasicError, match=r"holds X.D.FDI.A.BAS, X.D.FDI.B.BAS; name one"):
        loading.load(path)


def test_load_reaches_into_an_archive(run, stored):
    stored(zip_of({"X/D.FDI": disk_of({b"A.BAS": b"1 PRINT 1", b"B.BAS": b"1 PRINT 2"})}))
    assert run('RUN "a.zip\\x\\d.fdi\\b"').text().strip() == "2"


def test_awkward_names_are_all_reached(stored):
    files = {"/abs.bas": "1'a", "C:\\dos.bas": "1'b", "a.bas": "1'c", "A.BAS": "1'd"}
    files |= {"é\x1b?.bas": "1'e", "CON.BAS": "1'f", "a.bas/x.bas": "1'g"}
    found = catalogue.find(stored(zip_of(files)))
    assert sorted(loading.load(each.path).lines[1][1] for each in found) == list(b"abcdefg")


def nested(depth, copies=1):
    data = zip_of({"A.BAS": "1 END"})
    for _ in range(depth):
        data = zip_of({f"{n}.ZIP": data for n in range(copies)})
    return data


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zip_of({"A/../../X.BAS": ""}), "the name A/../../X.BAS leads out"),
        (lambda: lzh_of({b"..\xffX.BAS": b""}, 1), "leads out"),
        (lambda: zip_of({"A/" * 40 + "X.BAS": ""}), "deeper than the limit of 32"),
        (lambda: nested(4), "nest deeper than the limit of 3"),
        (lambda: lzh_member(b"A.BAS", b"", size=2**31), "more than the limit of 512 MB"),
        (lambda: lzh_member(b"A.BAS", b"", size=2**26), "larger than the limit of 32 MB"),
        (lambda: lzh_member(b"A", b"") * 50_001, "50,000 files"),
        (lambda: lzh_member(b"A.BAS", BY_JLHA[42:-1], 0, b"-lh5-", size=9), "damaged in the"),
        (lambda: lzh_member(b"A.BAS", b"1 END", crc=1), "A.BAS: it is damaged in the archive"),
        (lambda: lzh_member(b"A.BAS", b"1 END", method=b"-lzs-"), "method -lzs-"),
        (lambda: zip_of({"A.BAS": "1 END"}, zipfile.ZIP_BZIP2), "method 12"),
        (lambda: BY_JLHA[:-9], "LZH archive is damaged or cut short"),
        (lambda: nested(0)[:-9], "ZIP archive is damaged or cut short"),
        (lambda: zip_of({"A.DOC": "", "B.DOC": ""}), "holds no BASIC program"),
    ],
)
def test_refusals(stored, make, cause):
    with pytest.raises(BasicError, match=cause):
        loading.load(stored(make()))


def test_archives_in_archives_share_one_allowance(stored, monkeypatch):
    monkeypatch.setattr(catalogue, "MAX_MEMBERS", 100)
    (problem,) = names(stored(nested(3, copies=9)))
    assert "unpacks to more than the limit" in problem
