import random
from contextlib import suppress

from n88py.storage.files import catalogue, loading
from n88py.storage.media.directory import Attribute
from n88py.storage.media.disks import formats
from tests.storage.packing import lzh_of, zip_of
from tests.storage.test_fuzzed_loaders import LISTING, PROGRAMS, T88


def found_in(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    return {
        f.path.relative_to(folder).as_posix(): f.problem.detail if f.problem else ""
        for f in catalogue.find(folder)
    }


def test_a_mixed_folder(tmp_path):
    volume = formats.read(formats.blank("2d"), "")
    volume.write(b"A/B", PROGRAMS[5], Attribute.TOKENISED)
    volume.write(b"/tmp/X", PROGRAMS[0], Attribute.NONE)
    volume.write(b"CODE", PROGRAMS[0], Attribute.MACHINE_CODE)
    volume.write(b"SCORES", b"100 ANN\r\n", Attribute.NONE)
    files = {
        "b.bas": PROGRAMS[2],
        "sub/GAMES.ZIP": zip_of(
            {"X/D.D88": volume.image.data, "I.LZH": lzh_of({b"P": PROGRAMS[4]})}
        ),
        "T.T88": T88,
        ".hidden/c.bas": PROGRAMS[2],
        "BAD.FDI": b"?",
    }
    with suppress(OSError):  # Few Windows accounts can make links.
        (tmp_path / "loop").symlink_to(tmp_path)
    found = found_in(tmp_path, files)
    assert list(found) == [
        *("b.bas", "BAD.FDI", "sub/GAMES.ZIP/I.LZH/P", "sub/GAMES.ZIP/X/D.D88/_tmp_X"),
        *("sub/GAMES.ZIP/X/D.D88/A_B", "T.T88/NAME"),
    ]
    assert "not an FDI image" in found.pop("BAD.FDI")
    assert all(loading.load(tmp_path / name).lines.keys() == LISTING.lines.keys() for name in found)


def test_programs_are_told_from_other_files_by_their_start(tmp_path):
    wanted = {f"P{index}": data for index, data in enumerate(PROGRAMS) if index != 3}
    wanted |= {"ONE": b"10 A=1", "WIDE": "10 PRINT\n20 END".encode("utf-16")}
    chance = random.Random(0)
    others = {f"R{n}": chance.randbytes(chance.choice([8, 256, 2000])) for n in range(200)}
    others |= {"EMPTY": b"", "TABLE": b"10 20\n20 30\n", "DOC": b"1 Introduction\n2 Use\n"}
    others |= {"ZEROS": bytes(32768), "RANKS": b"900 END\n800 LET\n"}
    assert found_in(tmp_path, wanted | others).keys() == wanted.keys()
