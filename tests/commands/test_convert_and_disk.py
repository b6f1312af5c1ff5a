from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from n88py.commands.convert import convert
from n88py.commands.disk import disk
from n88py.commands.restore import restore
from n88py.storage import programs
from n88py.storage.drives import volume
from n88py.storage.drives.disk import Disk
from n88py.storage.errors import StorageError
from n88py.storage.safety.changes import Changes

TEXT = '10 PRINT "漢字";1.5\n20 GOTO 10\n'.encode()


@pytest.fixture(autouse=True)
def folder(tmp_path):
    with chdir(tmp_path):
        Path("A.BAS").write_bytes(TEXT)
        yield


def call(command, line):
    result = CliRunner().invoke(command, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize("form", ["utf8", "sjis", "jis", "pc98", "pc98-disk", "pc88"])
def test_there_and_back(form):
    call(convert, f"A.BAS B --to {form}")
    assert programs.load(Path("B")).tokenised == form.startswith("pc")
    result = call(convert, "B - --to utf8")
    assert result.stdout_bytes == TEXT
    assert ("PC-88 program" in result.stderr) == (form == "pc88")


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (convert, "A.BAS B --to sjis"),
        (disk, "new B"),
        (disk, "get D A.BAS B"),
        (disk, "put D B A.BAS"),
    ],
)
def test_nothing_is_replaced_without_force(command, line):
    call(disk, "new D --type 2d")
    call(disk, "put D A.BAS")
    Path("B").write_text("precious")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(StorageError, match="--force"):
        call(command, line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    call(command, line + " --force")
    changed = Path("D" if "put" in line else "B")
    assert changed.read_bytes() != before[changed]
    call(restore, changed.name)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_form_that_would_lose_bytes_is_refused():
    Path("A.BAS").write_bytes(b'10 END\n20 A$="\xfd"\n')
    with pytest.raises(StorageError, match="cannot hold every byte of line 20"):
        call(convert, "A.BAS B --to utf8")
    assert not Path("B").exists()


@pytest.mark.parametrize(
    ("media", "free"), [("2d", 156 * 2048), ("2dd", 157 * 4096), ("2hd", 149 * 6656)]
)
def test_new_put_ls_get(media, free):
    call(disk, f"new D --type {media}")
    call(convert, "A.BAS T --to pc88")
    call(disk, "put D A.BAS")
    call(disk, "put D T ｹﾞｰﾑ")
    assert call(disk, "ls D").stdout.splitlines() == [
        "A.BAS              256  text or data",
        "ｹﾞｰﾑ               256  program",
        f"2 files, {free:,} bytes free",
    ]
    assert call(disk, "get D a.bas -").stdout_bytes == TEXT
    with pytest.raises(StorageError, match="no such file"):
        call(disk, "get D MISSING")


def test_names_on_an_image_stay_inside_the_folder():
    names = [b"../../X  ", b"/tmp/X   ", b"..\\X     ", b"CON      ", b"\x1b[2J     ", b"..       "]
    image = volume.blank(volume.GEOMETRIES["2d"])
    Path("D").write_bytes(image)
    for index in range(len(names) + 2):
        Disk(Path("D"), Changes()).write(b"N%d" % index, b"%d\n" % index)
    image = Path("D").read_bytes()
    for index, name in enumerate([*names, b"a        ", b"A        "]):
        image = image.replace(b"N%d       " % index, name)
    Path("D").write_bytes(image)
    result = call(disk, "get D --into deep/out")
    assert sorted(path.read_text() for path in Path("deep/out").iterdir()) == [
        f"{index}\n" for index in range(8)
    ]
    assert [path.name for path in Path("deep").iterdir()] == ["out"]
    assert "\x1b" not in result.output + call(disk, "ls D").output
