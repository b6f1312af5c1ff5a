"""Archives as other packers made them, and as downloads left them.

The layouts are those that lhasa and libarchive read.
"""

import hashlib
import shutil
import struct
import sys

import pytest
from click.testing import CliRunner

from n88py import cli, folders
from n88py.commands.disk import disk
from n88py.runtime.errors import BasicError
from n88py.storage import media
from n88py.storage.files import loading
from n88py.storage.files.drives import mounting
from n88py.storage.media import Medium
from n88py.storage.media.directory import System
from n88py.storage.media.disks import formats
from tests.storage.packing import crc16, exe_of, lzh_member, lzh_of, zip_of
from tests.storage.test_archives import BY_JLHA, GAME, SQUARES, disk_of, names, play

CODE = b"\xeb\0" + b"\x90" * 600 + b"-lh0-\0-lh5-\0" + bytes(40) + b"PK\5\6" + b"\xcd\x20" * 20
"""An unpacker has the marks of its archives among its strings."""
BY_ZIP = zip_of({"GAME.BAS": SQUARES})
both_kinds = pytest.mark.parametrize("archive", [BY_JLHA, BY_ZIP], ids=["lzh", "zip"])


@pytest.fixture
def stored(tmp_path):
    def stored(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return stored


def windows_exe_of(section):
    """Its header says where its one section lies, as Microsoft's PE format describes."""
    header = exe_of(b"").ljust(60, b"\0") + struct.pack("<I4s2xH16x", 64, b"PE\0\0", 1)
    return header + struct.pack("<16xII16x", len(section), 128) + section


def utf16(kind, name):
    return bytes([kind]) + name.encode("utf-16-le")


@pytest.mark.parametrize(
    "prefix",
    [b"f:A.LZH\x00105 5332513760 100644".ljust(128, b"\0"), b"\r\n", CODE, bytes(255 << 10)],
    ids=["a modem's note", "a line end", "a program", "255 KB"],
)
def test_bytes_before_the_first_header(stored, prefix):
    assert mounting.read(stored("A.LZH", prefix + BY_JLHA + b"\x1a" * 9) / "GAME.BAS") == SQUARES


def test_the_search_for_the_first_header_has_a_limit(stored):
    with pytest.raises(BasicError, match="no LZH archive starts in its first 256 KB"):
        loading.load(stored("A.LZH", bytes(257 << 10) + BY_JLHA))


@pytest.mark.parametrize("prefix", [b"", bytes(128)], ids=len)
def test_a_damaged_first_header_is_not_passed_over(stored, prefix):
    data = lzh_of({b"A.BAS": b"1 END", b"B.BAS": b"1 END"}).replace(b"A.BAS", b"X.BAS")
    with pytest.raises(BasicError, match="damaged or cut short"):
        loading.load(stored("A.LZH", prefix + data))


@both_kinds
@pytest.mark.parametrize("padding", [b"", b"\x1a" * 99], ids=len)
@pytest.mark.parametrize(
    ("name", "unpacker"),
    [("A.EXE", exe_of(CODE)), ("a.com", CODE), ("W.EXE", windows_exe_of(CODE * 500))],
    ids=["exe", "com", "windows"],
)
def test_a_self_extracting_archive_runs(stored, name, unpacker, archive, padding):
    path = stored(name, unpacker + archive + padding)
    assert play(path).endswith("LINE 64")
    assert "GAME.BAS" in CliRunner().invoke(disk, ["ls", str(path)]).stdout


@both_kinds
def test_a_self_extracting_archive_on_a_disk(stored, run, archive):
    path = stored("D.FDI", disk_of({b"A.EXE": exe_of(CODE) + archive, b"B.EXE": exe_of(CODE)}))
    assert names(path) == ["A.EXE/GAME.BAS"]
    assert "LINE 64" in run('RUN "A.EXE"', drives={1: path}).text()


def test_a_self_extracting_archive_keeps_its_saves_apart(stored):
    path = stored("A.EXE", data := exe_of(CODE) + lzh_of({b"G.BAS": GAME, b"HI.DAT": b"5"}))
    assert [play(path), play(path), path.read_bytes()] == ["5", "6", data]


def test_the_manual_s_steps_for_an_archive(stored, tmp_path):
    def n88py(*arguments):
        return CliRunner().invoke(cli.n88py, list(map(str, arguments))).stdout.strip()

    path = stored("GAME.EXE", exe_of(CODE) + lzh_of({b"G.BAS": GAME, b"HI.DAT": b"5"}))
    n88py("disk", "get", path, "--into", tmp_path / "game")
    assert (tmp_path / "game/G.BAS").read_bytes() == GAME
    assert [n88py("run", path), n88py("run", path)] == ["5", "6"]
    shutil.rmtree(n88py("disk", "ls", path).partition("have saved in ")[2])
    assert n88py("run", path) == "5"


@pytest.mark.parametrize(
    ("archive", "inner"),
    [(lzh_of({b"IN.ZIP": BY_ZIP}), "IN.ZIP"), (zip_of({"IN.LZH": BY_JLHA}, 0), "IN.LZH")],
    ids=["zip in lzh", "lzh in zip"],
)
def test_a_self_extracting_archive_that_stores_the_other_kind(stored, archive, inner):
    assert names(stored("A.EXE", exe_of(CODE) + archive)) == [f"{inner}/GAME.BAS"]


def test_a_self_extracting_archive_that_is_cut_short(stored):
    with pytest.raises(BasicError, match="LZH archive is damaged or cut short"):
        loading.load(stored("A.EXE", exe_of(CODE) + BY_JLHA[:-9]))


@both_kinds
@pytest.mark.parametrize(
    ("name", "holding"),
    [
        ("A.EXE", lambda archive: exe_of(CODE + archive)),
        ("A.EXE", lambda archive: exe_of(CODE) + archive + CODE),
        ("A.EXE", lambda archive: windows_exe_of(CODE + archive)),
        ("A.COM", lambda archive: CODE + archive + CODE),
        ("A.COM", lambda archive: b""),
        ("A.BAS", lambda archive: b"10 REM " + archive),
        ("A.DAT", lambda archive: bytes(9) + archive),
    ],
    ids=["exe's data", "exe's overlay", "resource", "com's data", "empty", "listing", "data"],
)
def test_what_merely_holds_an_archive_s_bytes_is_none(stored, archive, name, holding):
    data = holding(archive)
    assert media.of_file(stored(name, data)) is media.identify(name, data, len(data)) is None


@both_kinds
@pytest.mark.parametrize("name", ["D.HDM", "D", "D.EXE", "D.LZH"])
def test_a_disk_that_holds_an_archive_is_a_disk(stored, archive, name):
    volume = formats.read(formats.blank("2hd", Medium.RAW, System.MS_DOS), "")
    volume.write(b"IN.DAT", archive, 0)
    assert names(stored(name, volume.image.data)) == ["IN.DAT/GAME.BAS"]


@pytest.mark.parametrize("level", range(4))
@pytest.mark.parametrize(
    ("method", "packed"), [(b"-lh4-", BY_JLHA[42:-1]), (b"-lz4-", SQUARES), (b"-pm0-", SQUARES)]
)
def test_methods_that_are_others_under_a_new_name(stored, method, packed, level):
    member = lzh_member(b"SUB\xffA.BAS", packed, level, method, len(SQUARES), crc16(SQUARES))
    assert mounting.read(stored("A", member * 2 + b"\0") / "SUB/A.BAS") == SQUARES


@pytest.mark.parametrize("method", ["-lh2-", "-lh3-", "-lhx-", "-lz5-", "-pm1-", "-pm2-"])
def test_another_method_is_named_and_spoils_only_its_own_file(stored, method):
    path = stored("A", lzh_member(b"A.BAS", b"?", method=method.encode()) + BY_JLHA)
    assert mounting.read(path / "GAME.BAS") == SQUARES
    with pytest.raises(BasicError, match=f"A.BAS: it is packed by method {method}"):
        loading.load(path / "A.BAS")


def test_lhark_s_method_is_not_called_damage(stored):
    with pytest.raises(BasicError, match="LHARK's own"):
        loading.load(stored("A", lzh_member(b"A.BAS", b"????", 1, b"-lh7-", system=b" ")))


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize(
    ("plain", "more", "name"),
    [
        (b"__.BAS", [utf16(0x44, "迷路.BAS")], "迷路.BAS"),
        (b"SUB\xff__.BAS", [utf16(0x44, "迷路.BAS")], "SUB/迷路.BAS"),
        (b"_\xff_\xffA.BAS", [utf16(0x45, "表\uffff裏\uffff")], "表/裏/A.BAS"),
        (b"_\xff_.BAS", [utf16(0x44, "一.BAS"), utf16(0x45, "表\uffff")], "表/一.BAS"),
    ],
    ids=["name", "name in a folder", "folders", "both"],
)
def test_names_in_utf16(stored, plain, more, name, level):
    assert names(stored("A.LZH", lzh_member(plain, SQUARES, level, more=more))) == [name]


def test_a_name_in_utf16_cannot_lead_out(stored):
    with pytest.raises(BasicError, match="leads out"):
        loading.load(stored("A", lzh_member(b"A.BAS", b"", 2, more=[utf16(0x45, "..\uffff")])))


def test_saves_from_before_utf16_names_were_read_are_still_found(stored):
    """Version 0.2.0 named the folder after a hash of the plain names, sizes and checksums."""
    key = hashlib.sha256(repr([((b"__.BAS",), len(GAME), crc16(GAME))]).encode()).hexdigest()[:16]
    (saves := folders.data() / "saves" / f"A-{key}").mkdir(parents=True)
    (saves / "HI.DAT").write_text("77")
    member = lzh_member(b"__.BAS", GAME, 2, more=[utf16(0x44, "迷路.BAS")])
    assert play(stored("A.LZH", member)) == "77"


@pytest.mark.parametrize("is_wrapped", [True, False])
def test_a_file_from_a_macintosh_loses_its_macbinary_wrapping(stored, is_wrapped):
    header = b"\0\5A.BAS".ljust(83, b"\0") + struct.pack(">II", len(SQUARES), 5)
    wrapped = header.ljust(128, b"\0") + SQUARES.ljust(256, b"\0") + b"ICONS".ljust(128, b"\0")
    member = lzh_member(b"A.BAS", wrapped if is_wrapped else SQUARES, 2, system=b"m")
    assert mounting.read(stored("A.LZH", member) / "A.BAS") == SQUARES


def test_a_web_page_says_that_it_lacks_the_decoder(stored, monkeypatch):
    monkeypatch.setitem(sys.modules, "lzhlib", None)
    monkeypatch.delitem(sys.modules, "n88py.storage.media.archives.lzh", raising=False)
    with pytest.raises(BasicError) as caught:
        mounting.read(stored("A.ZIP", zip_of({"A.COM": CODE + BY_JLHA})) / "A.COM/GAME.BAS")
    assert "a web page cannot open LZH archives" in caught.value.detail
