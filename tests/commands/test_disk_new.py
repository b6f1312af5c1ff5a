"""`disk new` against the rules of NP2kai's loaders, in `diskimage/fddfile.c` and `diskimage/fd`."""

import struct
from itertools import product

import pytest
from click.testing import CliRunner

from n88py.commands.disk import disk
from n88py.runtime.errors import BasicError
from n88py.storage.files import loading
from n88py.storage.files.drives import mounting
from n88py.storage.media.disks import formats
from tests.storage.test_ms_dos_disks import PROGRAM, mtools, needs_mtools

# Tracks, sectors a track and bytes a sector. The first of the right size is taken.
NP2KAI_RAW = [
    (160, 15, 512), (154, 8, 1024), (160, 18, 512), (160, 21, 512), (154, 26, 256), (154, 9, 1024),
    (160, 8, 512), (160, 9, 512), (160, 16, 256),
]  # fmt: skip
NP2KAI_HDB_SIZE = 154 * 26 * 256 - 26 * 128
NP2KAI_DRIVES = (0x10, 0x30, 0x90)
"""Its controller has no mode for 2D, which is 50h."""
OWN_SHAPES = {
    "DD6": (160, 8, 512), "DD9": (160, 9, 512), "DDB": (160, 16, 256), "HD4": (160, 18, 512),
    "HD5": (160, 15, 512), "HD9": (154, 9, 1024), "HDB": (154, 26, 256),
}  # fmt: skip


def call(*arguments):
    result = CliRunner().invoke(disk, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def shape_here(path):
    image = formats.read(path.read_bytes(), path).image
    tracks = sum(bool(image.sector_size(track, 1)) for track in range(164))
    return tracks, sum(bool(image.sector_size(1, n)) for n in range(27)), image.sector_size(1, 1)


def raw_shape_in_np2kai(path):
    size = path.stat().st_size
    for tracks, sectors, length in NP2KAI_RAW:
        if tracks * sectors * length == size and (path.suffix, sectors) != (".DDB", 8):
            return tracks, sectors, length
    return (154, 26, 256) if size == NP2KAI_HDB_SIZE else None


def is_read_by_np2kai(path):
    data = path.read_bytes()
    if path.suffix == ".D88":
        return struct.unpack_from("<I", data, 0x1C) == (len(data),)
    if path.suffix == ".NFD":
        return data[288 + 10] in NP2KAI_DRIVES
    if path.suffix == ".FDI":
        _, drive, start, _, length, sectors, sides, cylinders = struct.unpack_from("<8I", data)
        return drive in NP2KAI_DRIVES and len(data) == start + length * sectors * sides * cylinders
    return raw_shape_in_np2kai(path) == shape_here(path)


@pytest.mark.parametrize("ending", ["D88", "FDI", "NFD", "HDM", "XDF", "IMG", "ZIP", *OWN_SHAPES])
def test_np2kai_reads_what_is_made_and_what_a_refusal_suggests(tmp_path, ending):
    for density, system in product(["2d", "2dd", "2hd"], ["ms-dos", "disk-basic"]):
        path, options = tmp_path / f"A.{ending}", ["--type", density, "--system", system]
        try:
            call("new", path, *options)
        except BasicError as refusal:
            assert not path.exists()
            call("new", path := path.with_suffix(refusal.detail.split()[-1]), *options)
        assert is_read_by_np2kai(path), (density, system)
        assert formats.read(path.read_bytes(), path).system.value == system
        path.unlink()


@pytest.mark.parametrize(
    ("line", "endings"),
    [
        ("A.NFD --type 2d", ".D88"),
        ("A.HDM --type 2d", ".D88"),
        ("A.FDI --type 2d", ".D88"),
        ("A.HDM --type 2dd --system disk-basic", ".D88, .FDI, .NFD or .DDB"),
        ("A.HD4 --system disk-basic", ".D88, .FDI, .NFD, .HDM or .DDB"),
        ("A.DD6 --type 2hd", ".D88, .FDI, .NFD or .HDM"),
    ],
)
def test_a_refusal_says_what_to_use(tmp_path, line, endings):
    name, *options = line.split()
    with pytest.raises(BasicError, match=f"end the name in {endings}$"):
        call("new", tmp_path / name, *options)


@pytest.mark.parametrize("ending", OWN_SHAPES)
def test_each_name_means_its_own_shape(tmp_path, ending):
    (tmp_path / "A.BAS").write_bytes(PROGRAM)
    call("new", path := tmp_path / f"A.{ending}")
    call("put", path, tmp_path / "A.BAS")
    assert shape_here(path) == raw_shape_in_np2kai(path) == OWN_SHAPES[ending]
    assert loading.load(path).lines[99] == b"PRINT 42"


def test_the_manual_s_steps_for_a_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.bas").write_bytes(PROGRAM)
    for line in (
        "new WORK.FDI",
        "new WORK.D88 --type 2dd --system ms-dos",
        "put WORK.FDI game.bas GAMES/GAME.BAS --to pc98",
        "ls WORK.FDI",
        "get WORK.FDI GAMES/GAME.BAS copy.bas",
        "get WORK.FDI --into everything",
    ):
        call(*line.split())
    for copy in ("copy.bas", "everything/GAMES/GAME.BAS"):
        assert loading.load(tmp_path / copy).lines[99] == b"PRINT 42"


def test_an_hdb_has_the_small_first_track(tmp_path):
    call("new", path := tmp_path / "a.hdb")
    assert path.stat().st_size == NP2KAI_HDB_SIZE


@needs_mtools
@pytest.mark.parametrize("ending", ["DD6", "DD9", "HD4", "HD5", "HD9"])
def test_mtools_fills_each_ms_dos_shape(tmp_path, ending):
    call("new", path := tmp_path / f"A.{ending}")
    room = formats.read(path.read_bytes(), path).room(None)
    (tmp_path / "BIG").write_bytes(data := (PROGRAM * 400)[:room])
    mtools("mcopy", path, tmp_path / "BIG", "::")
    assert len(data) == room and mounting.read(path / "BIG") == data


@needs_mtools
@pytest.mark.parametrize("shape", ["-t 77 -s 9 -S 3 -M 1024", "-t 80 -s 21"])
def test_np2kai_s_larger_raw_sizes_open(tmp_path, shape):
    (tmp_path / "A.BAS").write_bytes(PROGRAM)
    mtools("mformat", path := tmp_path / "A.HDM", "-C", "-h", "2", *shape.split())
    mtools("mcopy", path, tmp_path / "A.BAS", "::")
    assert loading.load(path).lines[99] == b"PRINT 42"
