"""Damaged images and archives give their files or a clear error, and nothing else."""

import random
from contextlib import suppress

import pytest

from n88py.runtime.errors import BasicError
from n88py.storage.files import catalogue
from n88py.storage.files.drives import mounting
from n88py.storage.media import Medium
from n88py.storage.media.directory import Attribute, System
from n88py.storage.media.disks import formats
from tests.rounds import rounds
from tests.storage.packing import exe_of, in_container, lzh_member, lzh_of, zip_of
from tests.storage.test_archives import BY_JLHA, SQUARES

ROUNDS = rounds(60)
FILES = {b"A.BAS": SQUARES * 20, b"SUB\\B.BAS": SQUARES, b"SUB\\C": SQUARES * 9}


def disk(system):
    volume = formats.read(formats.blank("2d", Medium.RAW, system), "")
    if system is System.MS_DOS:
        volume.make_folder(b"SUB")
    for name, data in FILES.items():
        volume.write(name, data, Attribute.NONE)
    return bytes(volume.image.data)


def fuzz(path, original, places):
    """Stops at each damaged file, having read all that it seems to hold."""
    chance, readable = random.Random(0), 0
    for _ in range(ROUNDS):
        data = bytearray(original)
        for place in chance.choices(places, k=chance.choice([1, 1, 3, 20])):
            data[place] = chance.choice([0, 0xFF, data[place] ^ 1, chance.randrange(256)])
        path.write_bytes(data[: chance.randrange(len(data))] if chance.random() < 0.05 else data)
        for found in catalogue.find(path):
            assert found.path.is_relative_to(path)
            assert not found.problem or found.problem.detail.isprintable()
            with suppress(BasicError):
                readable += bool(mounting.read(found.path))
        yield
    assert readable


@pytest.mark.parametrize("container", ["hdm", "fdi", "d88", "r0.nfd", "r1.nfd"])
@pytest.mark.parametrize("system", [System.MS_DOS, System.DISK_BASIC])
def test_disk_images(tmp_path, container, system):
    is_dos = system is System.MS_DOS
    data = in_container(container, disk(system), *((8, 512) if is_dos else (16, 256)))
    marks = [b"\xeb\x3c", b"\xff\xff\xff\xff\x4f", b"SUB    ", b".       "]
    starts = [0, 272, 960, *map(data.index, marks if is_dos else [b"A     BAS", b"\xfe\xfe"])]
    places = [start + offset for start in starts for offset in range(-16, 100)]
    for _ in fuzz(path := tmp_path / f"D.{container}", data, places):
        with suppress(BasicError):
            volume = formats.read(path.read_bytes(), path)
            volume.write(b"SUB\\NEW", bytes(5000), Attribute.NONE)
            assert len(volume.image.data) == path.stat().st_size


@pytest.mark.parametrize(
    "data",
    [
        zip_of({"A.BAS": SQUARES, "表\\B".encode("cp932"): SQUARES}),
        *(lzh_of({b"SUB\xffA.BAS": b"1 END", b"B": b"1 END"}, level) for level in range(4)),
        lzh_member(b"A.BAS", b"1 END") + lzh_member(b"B", SQUARES, 0, b"-lh1-", 900) + BY_JLHA,
        bytes(16) + lzh_member(b"_.BAS", b"1 END", 2, more=[b"\x44A\0.\0B\0A\0S\0"], system=b"m"),
    ],
    ids=["zip", "level 0", "level 1", "level 2", "level 3", "packed", "odd"],
)
def test_archives(tmp_path, data):
    for _ in fuzz(path := tmp_path / "A.LZH", data, range(len(data))):
        assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("archive", [BY_JLHA, zip_of({"A.BAS": SQUARES})], ids=["lzh", "zip"])
def test_self_extracting_archives(tmp_path, archive):
    data = exe_of(b"\xcd\x20") + archive
    for _ in fuzz(path := tmp_path / "A.EXE", data, range(len(data))):
        assert list(tmp_path.iterdir()) == [path]
